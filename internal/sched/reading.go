package sched

import (
	"math"
	"sync/atomic"
	"time"
)

// Copying a container must see it at one moment, yet threads that took its lock for that would take turns. So a
// Lock that is often taken just to read becomes open: any thread may then read until its next poll, with no atomic
// operation. A writer closes it again, by a handshake with every thread.

// These words are tokens of no thread. Each closing has one of its own.
const (
	// OpenLock is the word of an open Lock.
	OpenLock     = tokenTag | 1
	firstClosing = OpenLock + 1
	closingWords = 1<<EpochBits - 2
)

const (
	// openAfter is how many uses of ReleaseRead make a thread open a lock.
	openAfter = 61
	// After a closing no lock opens for leastRest, and restFactor times as long as the closing took.
	leastRest, restFactor = 200 * time.Microsecond, 50
)

var (
	closings atomic.Uint64
	// restEnd is counted from processStart.
	restEnd      atomic.Int64
	processStart = time.Now()
)

// MayRead reports whether no other thread will write under l before t polls or waits for a lock.
func (t *Thread) MayRead(l *Lock) bool {
	w := atomic.LoadUint64(&l.word)
	return w == t.token || w == OpenLock
}

// AcquireToRead is Acquire for a section that changes nothing. ReleaseRead ends it.
func (t *Thread) AcquireToRead(l *Lock) {
	if atomic.LoadUint64(&l.word) != t.token {
		t.acquireSlow(l, true)
	}
}

// ReleaseRead undoes AcquireToRead.
func (t *Thread) ReleaseRead(l *Lock) {
	if atomic.LoadUint64(&l.word) == locked {
		t.releaseOrOpen(l)
	}
}

func (t *Thread) releaseOrOpen(l *Lock) {
	if t.sharedReads++; t.sharedReads%openAfter == 0 && t.gil == nil && int64(time.Since(processStart)) > restEnd.Load() {
		StoreWord(&l.word, OpenLock)
	} else {
		StoreWord(&l.word, t.streakIn(t.beforeRead))
	}
}

// AcquireWithSource locks l, and source to read. They may be the same.
func (t *Thread) AcquireWithSource(l, source *Lock) { t.acquirePair(l, source, false, l != source) }

// ReleaseWithSource undoes AcquireWithSource.
func (t *Thread) ReleaseWithSource(l, source *Lock) {
	if t.Release(l); l != source {
		t.ReleaseRead(source)
	}
}

// AcquireBothToRead is AcquireToRead for two locks, which may be the same.
func (t *Thread) AcquireBothToRead(a, b *Lock) { t.acquirePair(a, b, true, true) }

// ReleaseBothRead undoes AcquireBothToRead.
func (t *Thread) ReleaseBothRead(a, b *Lock) {
	if t.ReleaseRead(a); a != b {
		t.ReleaseRead(b)
	}
}

// close unlocks l, whose word has been w, once all threads have stopped reading.
func (t *Thread) close(l *Lock, w uint64) {
	if w == OpenLock {
		if w = firstClosing + closings.Add(1)%closingWords; !atomic.CompareAndSwapUint64(&l.word, OpenLock, w) {
			return
		}
	}
	began := time.Since(processStart)
	restEnd.Store(math.MaxInt64)
	var pending []*visit
	for _, reader := range tokenHolders.Range {
		if v := reader.(*Thread).startVisit(t, func() {}); v != nil {
			pending = append(pending, v)
		}
	}
	for _, v := range pending {
		v.await(t)
	}
	atomic.CompareAndSwapUint64(&l.word, w, unlocked)
	now := time.Since(processStart)
	restEnd.Store(int64(now + leastRest + restFactor*(now-began)))
}

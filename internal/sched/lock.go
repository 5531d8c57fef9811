package sched

import (
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"
)

// Lock is the one-word lock inside a mutable object. The zero Lock is free.
//
// The word starts as its creator's token, and the holder of that token writes
// with no atomic operation. Another thread that wants to write asks the holder
// to take a new token, which frees all of its objects in one handshake.
// ownership.go says who owns them next.
//
// So a Lock guards short sections only: while holding one, a thread must not
// poll, block, run Python code or take another, except as one of a pair.
type Lock struct{ word uint64 }

// Every word but unlocked has the bits of an immediate int on top, so that a
// Lock can lie in memory that the collector scans.
const (
	unlocked = 0
	locked   = tokenTag
	// A token is tokenTag, then the serial number of its thread, then an epoch.
	tokenTag = 1 << 62
	// EpochBits is the length of the epoch.
	EpochBits = 26
	// A word with streakTag is free too. It has the serial number of the last writer, and counts its writes in a row.
	streakTag = 1 << 61
)

// serialOf keeps streakTag, so that no free word passes for a token.
func serialOf(w uint64) uint64 { return w &^ tokenTag >> EpochBits }

func isFree(w uint64) bool { return w == unlocked || w&streakTag != 0 }

// NewLock returns the lock for an object that t is creating.
func (t *Thread) NewLock() Lock { return Lock{t.stamp} }

// Owns reports whether t may write without calling Acquire and Release.
func (t *Thread) Owns(l *Lock) bool { return atomic.LoadUint64(&l.word) == t.token }

// MayWrite is Owns, but first takes l over if that needs no waiting.
func (t *Thread) MayWrite(l *Lock) bool { return t.Owns(l) || t.TakeOver(l) }

// Acquire locks l.
func (t *Thread) Acquire(l *Lock) {
	if atomic.LoadUint64(&l.word) != t.token {
		t.acquireSlow(l, false)
	}
}

// Release unlocks l.
func (t *Thread) Release(l *Lock) {
	if atomic.LoadUint64(&l.word) == locked {
		t.releaseOrAdopt(l)
	}
}

// acquirePair locks a and b, which may be the same, each perhaps only to read.
func (t *Thread) acquirePair(a, b *Lock, readsA, readsB bool) {
	if t.Owns(a) && t.Owns(b) {
		return
	} else if uintptr(unsafe.Pointer(a)) > uintptr(unsafe.Pointer(b)) {
		a, b, readsA, readsB = b, a, readsB, readsA
	}
	for t.acquireSlow(a, readsA); a != b && !t.tryAcquire(b, readsB); t.acquireSlow(a, readsA) {
		t.abandon(a) // claiming can block
		t.claim(b, readsB)
	}
	if readsA == readsB {
		t.beforeWrite, t.beforeRead = unlocked, unlocked // which only one of the two could have back
	}
}

func (t *Thread) abandon(l *Lock) {
	if atomic.LoadUint64(&l.word) == locked {
		StoreWord(&l.word, unlocked)
	}
}

func (t *Thread) acquireSlow(l *Lock, toRead bool) {
	for !t.tryAcquire(l, toRead) {
		t.claim(l, toRead)
	}
}

func (t *Thread) tryAcquire(l *Lock, toRead bool) bool {
	if toRead {
		return t.MayRead(l) || t.lockUnowned(l, &t.beforeRead)
	}
	return t.AcquireUnowned(l)
}

// AcquireUnowned locks l, unless it holds a token other than t's current one. It never blocks.
func (t *Thread) AcquireUnowned(l *Lock) bool { return t.lockUnowned(l, &t.beforeWrite) }

func (t *Thread) lockUnowned(l *Lock, before *uint64) bool {
	for tries := 0; ; tries++ {
		switch w := atomic.LoadUint64(&l.word); {
		case w == locked:
			backOff(tries)
		case !isFree(w):
			return w == t.token
		case atomic.CompareAndSwapUint64(&l.word, w, locked):
			*before = w
			return true
		}
	}
}

// backOff waits for a holder that cannot block, so the wait is short unless
// the holder has lost its core.
func backOff(tries int) {
	switch {
	case tries < 200:
	case tries < 220:
		runtime.Gosched()
	default:
		time.Sleep(20 * time.Microsecond)
	}
}

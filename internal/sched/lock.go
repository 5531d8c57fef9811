package sched

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// Lock is the one-word lock inside a mutable object. The zero Lock is unlocked.
//
// The word starts as its creator's token, and the holder of that token writes
// with no atomic operation. Another thread that wants to write asks the holder
// to take a new token, which frees all of its objects in one handshake.
//
// So a Lock guards short sections only: while holding one, a thread must not
// poll, block, run Python code or take another, except as one of a pair.
type Lock struct{ word uint64 }

// Every word but unlocked has the bits of an immediate int on top, so that a
// Lock can lie in memory that the collector scans.
const (
	unlocked  = 0
	tokenTag  = 1 << 62
	locked    = tokenTag
	epochBits = 26
)

// A token is tokenTag, then the serial number of its thread, then an epoch.
func serialOf(token uint64) uint64 { return token &^ tokenTag >> epochBits }

var (
	lastSerial   atomic.Uint64
	tokenHolders sync.Map // serial → *Thread
)

// NewLock returns the lock for an object that t is creating.
func (t *Thread) NewLock() Lock { return Lock{t.stamp} }

// Owns reports whether t may write without calling Acquire and Release.
func (t *Thread) Owns(l *Lock) bool { return atomic.LoadUint64(&l.word) == t.token }

// Acquire locks l.
func (t *Thread) Acquire(l *Lock) {
	if atomic.LoadUint64(&l.word) != t.token {
		t.acquireSlow(l, false)
	}
}

// Release unlocks l.
func (t *Thread) Release(l *Lock) {
	if atomic.LoadUint64(&l.word) == locked {
		StoreWord(&l.word, unlocked)
	}
}

// adoptAfter is how many uses of ReleaseOrAdopt make a thread take a lock for its own.
const adoptAfter = 256

// ReleaseOrAdopt is Release for an object that threads tend to write in long
// turns. One that keeps writing comes to own it, unless it has been interrupted
// by a handshake since it last waited: then another is writing at the same time.
func (t *Thread) ReleaseOrAdopt(l *Lock) {
	if atomic.LoadUint64(&l.word) != locked {
		return
	}
	if t.sharedWrites++; t.sharedWrites%adoptAfter == 0 && !t.contested {
		StoreWord(&l.word, t.stamp)
	} else {
		StoreWord(&l.word, unlocked)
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
		t.Release(a) // claiming can block
		t.claim(b, readsB)
	}
}

func (t *Thread) acquireSlow(l *Lock, toRead bool) {
	for !t.tryAcquire(l, toRead) {
		t.claim(l, toRead)
	}
}

func (t *Thread) tryAcquire(l *Lock, toRead bool) bool {
	return toRead && t.MayRead(l) || t.AcquireUnowned(l)
}

// AcquireUnowned locks l, unless it holds a token other than t's current one. It never blocks.
func (t *Thread) AcquireUnowned(l *Lock) bool {
	for tries := 0; ; tries++ {
		switch w := atomic.LoadUint64(&l.word); w {
		case unlocked:
			if atomic.CompareAndSwapUint64(&l.word, unlocked, locked) {
				return true
			}
		case locked:
			backOff(tries)
		default:
			return w == t.token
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

// claim replaces a token in l that is not t's current one.
func (t *Thread) claim(l *Lock, toRead bool) {
	w := atomic.LoadUint64(&l.word)
	if w == t.token || w == unlocked || w == locked || w == OpenLock && toRead {
		return
	} else if serialOf(w) == 0 {
		t.close(l, w)
		return
	}
	if serialOf(w) == serialOf(t.token) {
		// No other thread has written to this object, so it stays t's own.
		atomic.CompareAndSwapUint64(&l.word, w, t.token)
		return
	}
	if found, ok := tokenHolders.Load(serialOf(w)); ok {
		if holder := found.(*Thread); holder.currentToken() == w {
			holder.Visit(t, func() {
				holder.retire(w)
				atomic.CompareAndSwapUint64(&l.word, w, unlocked) // before the holder can take it back
			})
		}
	}
	atomic.CompareAndSwapUint64(&l.word, w, unlocked)
}

func (t *Thread) currentToken() uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.token
}

func (t *Thread) takeFirstToken() {
	t.token = newToken()
	t.stamp = t.token
	tokenHolders.Store(serialOf(t.token), t)
}

func newToken() uint64 { return tokenTag | lastSerial.Add(1)<<epochBits }

// retire gives t a new token if it still holds old. It runs in a Visit.
func (t *Thread) retire(old uint64) {
	if t.token != old {
		return
	}
	if serialOf(old+1) == serialOf(old) {
		t.token++
	} else {
		t.takeFirstToken()
		tokenHolders.Delete(serialOf(old))
	}
	t.stamp, t.contested = t.token, !t.blocked
	if !t.blocked && t.askedOften() {
		t.stamp = unlocked
	}
}

// wariness decides when a thread's new objects start out lockable, because
// handing them over one handshake at a time would cost more than locking.
type wariness struct {
	windowStart time.Time
	asked       int
	// For ReleaseOrAdopt.
	sharedWrites uint
	contested    bool
	// For ReleaseRead.
	sharedReads uint
}

const (
	waryWindow = 50 * time.Millisecond
	waryAfter  = 8
)

func (w *wariness) askedOften() bool {
	if now := time.Now(); now.Sub(w.windowStart) > waryWindow {
		w.windowStart, w.asked = now, 0
	}
	w.asked++
	return w.asked >= waryAfter
}

// relax follows a wait. It ends a wary spell that has lasted long enough.
func (t *Thread) relax() {
	t.contested = false
	if t.stamp == unlocked && time.Since(t.windowStart) > 4*waryWindow {
		t.stamp = t.token
	}
}

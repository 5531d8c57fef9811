package sched

import (
	"sync"
	"sync/atomic"
	"time"
)

// A thread adopts an object that another has left behind with a retired token, and one that it has
// written many times in a row. If that only brings it handshakes, it adopts nothing for a while.
//
// Whoever owns a place when `place += n` ends takes it that nobody has written there since it was read.
// That holds after a streak of writes, and for a token that was known to be retired at the last switch point.

const (
	// adoptAfter is how many writes in a row make a thread the owner.
	adoptAfter = 32
	// A thread is pestered if it is asked for a token pesteredAfter times in pesterWindow.
	pesteredAfter, pesterWindow = 8, 8 * time.Millisecond
	// One that has been adopting then rests from that, twice as long each time, and puts up with more handshakes.
	firstAdoptionRest, longestAdoptionRest = 2 * time.Millisecond, 64 * time.Millisecond
	handshakesAtRest                       = 256
	// Any other becomes wary: it creates its objects free, as handing each over would cost more than locking.
	warySpell = 200 * time.Millisecond
	// writesPerLook spaces a wary thread's looks at the clock.
	writesPerLook = 1024
	// manyHandovers is how many retired tokens a thread replaces before HandoversAreCommon.
	manyHandovers = 100
	// NumRetired is for how many threads one remembers a retired token.
	NumRetired = 8
	// noneRetired is far from every word of a lock.
	noneRetired = 1 << 63
)

var (
	lastSerial         atomic.Uint64
	tokenHolders       sync.Map // serial → *Thread
	handoversAreCommon atomic.Bool
)

// ownership is what a thread needs to decide which objects are to be its own. Times are counted from processStart.
type ownership struct {
	// The words that the locks which it holds had before.
	beforeWrite, beforeRead uint64
	// retired holds, by serial number, the latest tokens known to be retired. newlyRetired is to join them.
	retired      [NumRetired]uint64
	newlyRetired uint64

	hasAdopted, resting       bool
	rest, restEnd             time.Duration
	windowStart, waryEnd      time.Duration
	asked                     int
	sharedWrites, sharedReads uint
	handovers                 uint
}

// HandoversAreCommon reports whether some thread has met many objects with retired tokens.
func HandoversAreCommon() bool { return handoversAreCommon.Load() }

func (o *ownership) countHandover() {
	if o.handovers++; o.handovers == manyHandovers {
		handoversAreCommon.Store(true)
	}
}

func (o *ownership) knowsRetired(w uint64) bool {
	return o.retired[serialOf(w)%NumRetired]-w < 1<<EpochBits
}

// TakeOver makes t the owner of l if l has a retired token, and reports whether it has. It never blocks.
func (t *Thread) TakeOver(l *Lock) bool {
	w := atomic.LoadUint64(&l.word)
	if serialOf(w) != serialOf(t.token) {
		if t.resting || !t.knowsRetired(w) {
			return false
		}
		t.hasAdopted = true
	}
	t.countHandover()
	return atomic.CompareAndSwapUint64(&l.word, w, t.token)
}

// Settle is for a switch point, where no update is under way.
func (t *Thread) Settle() {
	if w := t.newlyRetired; w != 0 {
		t.retired[serialOf(w)%NumRetired], t.newlyRetired = w, 0
	}
}

func (t *Thread) releaseOrAdopt(l *Lock) {
	next := t.streakIn(t.beforeWrite) + 1
	if t.sharedWrites++; t.sharedWrites%writesPerLook == 0 {
		t.relax()
	}
	if next == t.streakIn(unlocked)+adoptAfter {
		if next = unlocked; !t.resting {
			next, t.hasAdopted = t.token, true
		}
	}
	StoreWord(&l.word, next)
}

// streakIn returns the free word w if t was its last writer, or else the one with which t starts a streak.
func (t *Thread) streakIn(w uint64) uint64 {
	start := t.token>>EpochBits<<EpochBits | streakTag
	if serialOf(w) == serialOf(start) {
		return w
	}
	return start
}

// claim replaces a token in l that is not t's current one.
func (t *Thread) claim(l *Lock, toRead bool) {
	w := atomic.LoadUint64(&l.word)
	switch {
	case w == t.token, w == locked, isFree(w), w == OpenLock && toRead:
	case serialOf(w) == 0:
		t.close(l, w)
	case (!toRead || serialOf(w) == serialOf(t.token)) && t.TakeOver(l):
	default:
		t.free(l, w)
	}
}

// free frees l if it still holds another thread's token w, which it has retired first if need be.
func (t *Thread) free(l *Lock, w uint64) {
	if found, ok := tokenHolders.Load(serialOf(w)); ok {
		if holder := found.(*Thread); holder.currentToken() == w {
			holder.Visit(t, func() {
				holder.retire(w)
				atomic.CompareAndSwapUint64(&l.word, w, unlocked) // before the holder can take it back
			})
		}
	}
	atomic.CompareAndSwapUint64(&l.word, w, unlocked)
	if t.countHandover(); !t.knowsRetired(w) {
		t.newlyRetired = w
		t.requests.Or(uint32(handshake)) // which brings it to a switch point
	}
}

func (t *Thread) currentToken() uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.token
}

func newToken() uint64 { return tokenTag | lastSerial.Add(1)<<EpochBits }

func (t *Thread) takeFirstToken() {
	t.token = newToken()
	t.stamp = t.token
	tokenHolders.Store(serialOf(t.token), t)
}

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
	if t.stamp = t.token; !t.blocked {
		t.countHandshake(time.Since(processStart))
	}
	if t.waryEnd != 0 {
		t.stamp = unlocked
	}
}

func (o *ownership) countHandshake(now time.Duration) {
	if now-o.windowStart > pesterWindow && !o.resting {
		o.windowStart, o.asked = now, 0
	}
	switch o.asked++; {
	case o.asked < pesteredAfter:
	case o.hasAdopted:
		o.rest = min(max(2*o.rest, firstAdoptionRest), longestAdoptionRest)
		o.hasAdopted, o.resting, o.restEnd = false, true, now+o.rest
		o.asked = -handshakesAtRest
	default:
		o.waryEnd = now + warySpell
	}
}

// relax ends a rest or a wary spell that has lasted long enough.
func (t *Thread) relax() {
	if !t.resting && t.waryEnd == 0 {
		return
	}
	now := time.Since(processStart)
	if t.resting = now < t.restEnd; now > t.waryEnd {
		t.waryEnd, t.stamp = 0, t.token
	}
}

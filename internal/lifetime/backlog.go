package lifetime

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Garbage that awaits a finalizer looks alive to Go's collector, which then lets the heap grow by as much
// again. So when the heap or the number of watched objects passes a limit, that garbage is finalized,
// whatever the budgets say. The limits are multiples of what is left, which spreads the cost over the growth.

type backlog struct {
	mostBytes atomic.Int64 // of the live heap
	// The counts of the objects ever watched and ever finalized, when the limits were set.
	watched, finalized atomic.Uint64
}

const (
	// fewObjects cannot make a backlog.
	fewObjects = 16
	// The least by which the limits exceed what is left.
	spareBytes, spareObjects = 16 << 20, 1 << 15

	searchTries, retryDelay = 3, 200 * time.Microsecond
)

func init() {
	object.Hooks.Crowded = func(r *object.Runtime) { startCatchUp(r, 0) }
}

// looseLimit is for a heap that has grown for other reasons.
func looseLimit(live int64) int64 { return 3*live + spareBytes }

// limitCount allows more objects where a search takes longer.
func limitCount(r *object.Runtime) {
	r.LimitWatched(4*r.CountWatched() + int(states.Of(r).lastReached.Load()) + spareObjects)
}

// check follows each of Go's collections.
func (b *backlog) check(r *object.Runtime) {
	if live, limit := liveBytes(), max(b.mostBytes.Load(), 2*spareBytes); live <= limit {
		b.mostBytes.Store(min(limit, looseLimit(live)))
	} else if r.EverWatched()-b.watched.Load() >= fewObjects {
		startCatchUp(r, live)
	}
}

// A catchUp works off a backlog. Each step is a job, so that the thread first
// empties the queue of what Go has found dead, which keeps that alive.
type catchUp struct {
	*backlog
	// heap is the live heap that passed the limit, or 0 if the count did.
	heap          int64
	tries, rounds int // left for the search, and for Go's collector
}

func startCatchUp(r *object.Runtime, heap int64) {
	if r.StartCatchingUp() {
		r.EndRespite()
		r.Enqueue((&catchUp{&states.Of(r).backlog, heap, searchTries, 1}).search)
	}
}

func (c *catchUp) search(t *object.Thread) {
	r, complete := t.Runtime, true
	if r.CountWatched() >= fewObjects {
		_, complete = settle(t, search{suspects: r.Watched(math.MaxUint64), cycles: Automatic(t)})
	}
	switch c.tries--; {
	case !complete && c.tries > 0: // the next poll may be in a better place
		later(r, c.search)
	case complete || c.heap == 0:
		r.Enqueue(c.review)
	default: // Go finalizes one link of a chain in each collection
		c.rounds = maxRounds
		c.collect(t)
	}
}

func (c *catchUp) collect(t *object.Thread) {
	c.rounds--
	awaitGoCollector(t)
	t.Runtime.Enqueue(c.review)
}

// review has Go free what has been finalized, if that is worth a collection, and otherwise ends the work.
func (c *catchUp) review(t *object.Thread) {
	r := t.Runtime
	if r.OthersAreFinalizing() { // what they have in hand would count as alive
		later(r, c.review)
		return
	}
	if c.heap > 0 {
		if finalized := r.EverFinalized(); finalized-c.finalized.Swap(finalized) >= fewObjects && c.rounds > 0 {
			c.collect(t)
			return
		}
		c.limitBytes(r)
	}
	limitCount(r)
	r.EndCatchingUp()
}

func (c *catchUp) limitBytes(r *object.Runtime) {
	if live := liveBytes(); live < c.heap-c.heap/4 {
		c.mostBytes.Store(live + live/2 + spareBytes)
	} else {
		c.mostBytes.Store(looseLimit(live))
	}
	c.watched.Store(r.EverWatched())
}

func later(r *object.Runtime, step func(*object.Thread)) {
	time.AfterFunc(retryDelay, func() { r.Enqueue(step) })
}

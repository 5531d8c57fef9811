package lifetime

import (
	"cmp"
	"math"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/goroutine"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Garbage that awaits a finalizer looks alive to Go's collector, which then lets the heap grow by as much
// again. So when the heap or the number of watched objects passes a limit, that garbage is finalized,
// whatever the budgets say. The limits are multiples of what is left, which spreads the cost over the growth.

type backlog struct {
	mostBytes atomic.Int64 // of the live heap
	// The counts of the objects ever watched and ever finalized, when the heap was last looked into.
	births, deaths atomic.Uint64
	excessive      atomic.Int64 // a live heap over the limit that no thread has looked into yet, or 0
	allocated      atomic.Int64 // by the time of the last search
	// lingering is the bytes that each finalized object keeps for a while, as when an event loop has yet to close
	// an async generator, or 0. Only the catchUp uses it.
	lingering int64
}

const (
	// fewObjects cannot make a backlog.
	fewObjects = 16
	// The least by which the limits exceed what is left.
	spareBytes, spareObjects = 16 << 20, 1 << 15

	// An event loop hides values at about half of its polls, so a search may have to pass over many.
	searchTries, pollTries, retryDelay = 3, 24, 200 * time.Microsecond
	// usualRounds allows for what the finalizers of one collection drop.
	usualRounds = 2
)

func init() {
	object.Hooks.Crowded = func(r *object.Runtime) {
		if c := startCatchUp(r, 0); c != nil {
			r.Enqueue(c.search)
		}
	}
}

// looseLimit is for a heap that has grown for other reasons.
func looseLimit(live int64) int64 { return 3*live + spareBytes }

func everDied(r *object.Runtime) uint64 { return r.EverFinalized() + goroutine.EverStopped() }

func (b *backlog) limit() int64 { return max(b.mostBytes.Load(), 2*spareBytes) }

// check follows each of Go's collections.
func (b *backlog) check(r *object.Runtime) {
	if live, limit := liveBytes(), b.limit(); live <= limit {
		b.mostBytes.Store(min(limit, looseLimit(live)))
	} else if b.excessive.Swap(live) == 0 {
		r.Enqueue(b.explain)
	}
}

// explain asks whether finalizers may be why the heap has grown.
func (b *backlog) explain(t *object.Thread) {
	t.ReleaseHeld()
	r, live := t.Runtime, b.excessive.Swap(0)
	births, deaths := r.EverWatched()-b.births.Load(), everDied(r)-b.deaths.Load()
	if live <= b.limit() || births+deaths < fewObjects {
		return
	}
	if c := startCatchUp(r, live); c != nil && 2*deaths >= births { // Go keeps up, and costs less than a search
		r.Enqueue(c.review)
	} else if c != nil {
		r.Enqueue(c.search)
	}
}

// A catchUp works off a backlog. Each step is a job, so that the thread first
// empties the queue of what Go has found dead, which keeps that alive.
type catchUp struct {
	*backlog
	// heap is the live heap that passed the limit, or 0 if the count did.
	heap            int64
	polls, searches int
	rounds          int // left for Go's collector
	// bytesEach is the garbage that the search found for each object that it dealt with, or 0 if those were few.
	// guessedEach stands in for it if Go found them first, and only brings on one search that can weigh the next ones.
	bytesEach, guessedEach int64
}

// startCatchUp returns nil if one is under way.
func startCatchUp(r *object.Runtime, heap int64) *catchUp {
	if !r.StartCatchingUp() {
		return nil
	}
	r.EndRespite()
	return &catchUp{backlog: &states.Of(r).backlog, heap: heap, rounds: usualRounds}
}

func (c *catchUp) search(t *object.Thread) {
	r, complete := t.Runtime, true
	if r.CountWatched() >= fewObjects {
		if c.polls++; c.polls < pollTries && hidesValues() {
			later(r, c.search)
			return
		}
		complete = c.finalize(t)
	}
	switch c.searches++; {
	case !complete && c.searches < searchTries: // other threads may move to a better place
		later(r, c.search)
	case complete || c.heap == 0:
		c.rounds = usualRounds
		r.Enqueue(c.review)
	default: // Go finalizes one link of a chain in each collection
		c.rounds = maxRounds
		c.collect(t)
	}
}

func (c *catchUp) finalize(t *object.Thread) (complete bool) {
	var weight int64
	found, complete := settle(t, search{suspects: t.Runtime.Watched(math.MaxUint64), cycles: Automatic(t), weight: &weight})
	if allocated := allocatedBytes(); found >= fewObjects {
		// Garbage may refer to large strs that are old and alive.
		c.bytesEach = min(weight, allocated-c.allocated.Swap(allocated)) / int64(found)
	}
	return complete
}

func (c *catchUp) collect(t *object.Thread) {
	c.rounds--
	awaitGoCollector(t)
	t.Runtime.Enqueue(c.review)
}

// review has Go free what has been finalized, if that is worth a collection, and otherwise sets the next limits.
func (c *catchUp) review(t *object.Thread) {
	r := t.Runtime
	if r.OthersAreFinalizing() { // what they have in hand would count as alive
		later(r, c.review)
		return
	}
	if c.heap > 0 {
		ever := everDied(r)
		if deaths := int64(ever - c.deaths.Swap(ever)); deaths >= fewObjects {
			if c.guessedEach = cmp.Or(c.guessedEach, c.heap/deaths); c.rounds > 0 {
				c.collect(t)
				return
			}
		}
		c.births.Store(r.EverWatched())
	}
	if c.searches > 0 { // without one the limits stay, or dead cycles would raise them
		c.setLimits(r)
	} else if liveBytes() > c.limit()-c.limit()/4 {
		c.search(t)
		return
	}
	r.EndCatchingUp()
}

func (c *catchUp) setLimits(r *object.Runtime) {
	// One search may meet the small objects of a backlog and the next its large ones, so an estimate falls in steps.
	estimate := max(c.bytesEach, c.lingering/2)
	switch live := liveBytes(); {
	case c.heap == 0:
		if c.lingering > 0 {
			c.lingering = estimate
		}
		if r.CountWatched() > spareObjects { // so many that are alive explain the heap too
			c.mostBytes.Store(looseLimit(live))
		}
		limitCount(r, c.lingering)
	case live >= c.heap-c.heap/4:
		c.lingering = max(estimate, 1)
		c.mostBytes.Store(looseLimit(live))
		limitCount(r, max(estimate, cmp.Or(c.bytesEach, c.guessedEach)))
	default:
		c.lingering = 0
		c.mostBytes.Store(live + live/2 + spareBytes)
		limitCount(r, 0)
	}
}

// limitCount allows more objects where a search takes longer, and fewer if each is known to linger with many bytes.
func limitCount(r *object.Runtime, bytesEach int64) {
	const bytesPerReached = 64
	waiting, reached := int64(r.CountWatched()), states.Of(r).lastReached.Load()
	more := 3*waiting + reached + spareObjects
	if bytesEach > 0 {
		more = min(more, max((spareBytes+reached*bytesPerReached)/bytesEach, fewObjects))
	}
	r.LimitWatched(int(waiting + more))
}

func later(r *object.Runtime, step func(*object.Thread)) {
	time.AfterFunc(retryDelay, func() { r.Enqueue(step) })
}

package lifetime

import (
	"math"
	"slices"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A search asks whether any of its suspects is garbage. If one is, all garbage is dealt with.
type search struct {
	suspects []object.Value
	// stalled makes the first round suspect everything that is observed, and give way to Collect,
	// since the search would keep that garbage alive through Go's collection.
	stalled bool
	// cycles extends it to what reference counts would not free.
	cycles bool
	budget *budget // or nil
	// weight, if not nil, receives the bytes of the garbage.
	weight *int64
	round  int
	// waiting is the garbage that the first round found and no round has dealt with, in order.
	waiting []doomed
}

// settle carries out a search, and returns how many objects it finalized or
// cleared the weak references to. complete is false if it had to give up.
func settle(t *object.Thread, s search) (found int, complete bool) {
	if t.Runtime.Finalizing.Load() {
		return 0, false
	}
	// A finalizer may bring what it refers to back to life, so each round
	// finalizes only what no other finalizer can reach, and then looks again.
	for ; s.round < maxRounds; s.round++ {
		due, v := s.nextBatch(t)
		if v != someDead {
			return found, v == allLive
		}
		found += due.run(t)
		if len(s.waiting) == 0 {
			return found, true
		}
		s.suspects = make([]object.Value, len(s.waiting))
		for i, d := range s.waiting {
			s.suspects[i] = d.value
		}
	}
	return found, false
}

// patience is how often an explicit collection tries again when another thread hides values.
const patience = 5

func (s *search) nextBatch(t *object.Thread) (due batch, v verdict) {
	for try := 0; ; try++ {
		due, v = s.examine(t)
		if v != undecided || s.budget != nil || try == patience || hidesValues() {
			return due, v
		}
		t.Block(sched.Wait{Kind: sched.ForSleep})
		time.Sleep(100 * time.Microsecond << try)
		t.Unblock()
	}
}

func (s *search) examine(t *object.Thread) (due batch, v verdict) {
	everything := s.stalled && s.round == 0
	if len(s.suspects) == 0 && !everything {
		return due, allLive
	}
	limit, cost, outOfTime := time.Duration(-1), threadCost, false
	if s.budget != nil {
		limit = max(s.budget.Left(), 0)
		defer func() { s.budget.charge(cost, !outOfTime) }()
	}
	if hidesValues() {
		return due, undecided
	}
	t.StopWorld(func() {
		suspects := s.suspects
		if everything {
			if states.Get(t).collectors.Load() > 0 {
				v = undecided
				return
			}
			suspects = everythingObserved(t)
		}
		m, threads := startMarking(t), len(t.Runtime.Threads())
		switch v = m.judge(suspects, limit); {
		case v != someDead:
			outOfTime = v == undecided
		case threads > 1 && othersHideValues():
			v = undecided
		default:
			if s.round == 0 {
				g := findGarbage(t, m)
				if s.plan(g); s.weight != nil {
					*s.weight = g.scale.Total
				}
				cost += time.Duration(len(g.nodes)) * nodeCost
			}
			due = s.choose(m)
			due.clearWeakRefs(t, m)
		}
		cost += m.cost() + time.Duration(threads)*threadCost
		states.Get(t).lastReached.Store(int64(len(m.order)))
	})
	return due, v
}

// The estimated costs of pausing a thread and reading its stack, and of a dead object.
const (
	threadCost = 50 * time.Microsecond
	nodeCost   = 300 * time.Nanosecond
)

// findGarbage returns the graph of what the dead objects that somebody observes can reach.
func findGarbage(t *object.Thread, m *marking) *graph {
	VM.WatchGenerators(t)
	dead := slices.DeleteFunc(t.Runtime.Watched(math.MaxUint64), m.isLive)
	g := newGraph(m, len(dead))
	for _, v := range dead {
		g.node(v).finalizes = true
	}
	object.EachWeakRef(t, func(_ *object.WeakRef, referent object.Value) {
		if !m.isLive(referent) {
			g.node(referent)
		}
	})
	g.complete()
	return g
}

// carefulRounds is the number of rounds after which the rest of the garbage is
// finalized in one, as a cycle is. A search for each link of a chain would take quadratic time.
const carefulRounds = 10

// plan keeps what the rounds need of the graph, which would hold on to all the garbage until the last.
func (s *search) plan(g *graph) {
	order := g.peel()
	s.waiting = make([]doomed, 0, len(order))
	for _, n := range order {
		if s.cycles || !n.inCycle {
			s.waiting = append(s.waiting, n.doomed)
		}
	}
}

// choose picks the objects to deal with before looking again, and forgets those that have come back to life.
func (s *search) choose(m *marking) (due batch) {
	postponed, mayResurrect := s.waiting[:0], false
	for i, d := range s.waiting {
		switch {
		case m.isLive(d.value):
		case d.inCycle && !mayResurrect:
			due.addCycles(slices.DeleteFunc(s.waiting[i:], func(d doomed) bool { return m.isLive(d.value) }))
			s.waiting = nil
			return due
		case d.inCycle || d.depth > s.round && s.round < carefulRounds:
			postponed, mayResurrect = append(postponed, d), true
		default:
			due = append(due, death{doomed: d})
			mayResurrect = mayResurrect || d.finalizes
		}
	}
	clear(s.waiting[len(postponed):])
	s.waiting = postponed
	return due
}

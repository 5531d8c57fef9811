package lifetime

import (
	"math"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A search asks whether any of its suspects is garbage. If one is, all garbage is dealt with.
type search struct {
	suspects []object.Value
	// cycles extends it to what reference counts would not free.
	cycles bool
	budget *budget // or nil
	// rounds counts, by class, the rounds that its finalizer has run in.
	rounds map[*object.Type]int
}

// settle carries out a search, and returns how many objects it finalized or
// cleared the weak references to. complete is false if it had to give up.
func settle(t *object.Thread, s search) (found int, complete bool) {
	if t.Runtime.Finalizing.Load() {
		return 0, false
	}
	// A finalizer may bring what it refers to back to life, so each round
	// finalizes only what no other finalizer can reach, and then looks again.
	s.rounds = map[*object.Type]int{}
	for range maxRounds {
		due, v := s.nextBatch(t)
		if v != someDead {
			return found, v == allLive
		}
		found += due.run(t)
		if len(due.postponed) == 0 {
			return found, true
		}
		s.suspects = due.postponed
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
	if len(s.suspects) == 0 {
		return due, allLive
	}
	start, deadline, outOfTime := time.Now(), time.Time{}, false
	if s.budget != nil {
		deadline = start.Add(s.budget.left())
		defer func() { s.budget.charge(time.Since(start), !outOfTime) }()
	}
	if hidesValues() {
		return due, undecided
	}
	t.StopWorld(func() {
		m := startMarking(t)
		switch v = m.judge(s.suspects, deadline); {
		case v != someDead:
			outOfTime = v == undecided
		case len(t.Runtime.Threads()) > 1 && othersHideValues():
			v = undecided
		default:
			due = s.choose(findGarbage(t, m))
			due.clearWeakRefs(t, m)
		}
	})
	return due, v
}

// findGarbage returns the graph of what the dead objects that somebody observes can reach.
func findGarbage(t *object.Thread, m *marking) *graph {
	g := newGraph(m)
	for _, v := range t.Runtime.Watched(math.MaxUint64) {
		if !m.isLive(v) {
			g.node(v).finalizes = true
		}
	}
	object.EachWeakRef(t, func(_ *object.WeakRef, referent object.Value) {
		if !m.isLive(referent) {
			g.node(referent)
		}
	})
	g.complete()
	return g
}

// trustAfter is the number of rounds after which a class's finalizer is taken
// not to resurrect what it refers to, so that a long chain takes linear time.
const trustAfter = 8

// choose picks the objects to deal with before looking again.
func (s *search) choose(g *graph) (due batch) {
	acyclic, cyclic := g.peel()
	depth := math.MaxInt
	for _, n := range acyclic {
		if n.finalizes && s.rounds[n.value.Type()] < trustAfter {
			depth = min(depth, n.depth)
		}
	}
	ran := map[*object.Type]bool{}
	for _, n := range acyclic {
		if n.depth > depth {
			due.postponed = append(due.postponed, n.value)
			continue
		}
		due.add(n)
		if class := n.value.Type(); n.finalizes && !ran[class] {
			ran[class] = true
			s.rounds[class]++
		}
	}
	switch {
	case !s.cycles:
	case len(ran) == 0:
		due.addCycles(cyclic)
	default:
		for _, n := range cyclic {
			due.postponed = append(due.postponed, n.value)
		}
	}
	return due
}

package race

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A clock holds, by slot, the last tick of each thread that is known to have
// passed. A thread replaces its clock and never changes it, so moments share it.
type clock []uint64

func (c clock) at(slot int) uint64 {
	if slot < len(c) {
		return c[slot]
	}
	return 0
}

// A moment is a point in one thread's run.
type moment struct {
	known *clock
	tick  uint64
	slot  int
}

// precedes reports whether m happened before other.
func (m moment) precedes(other moment) bool {
	if m.slot == other.slot {
		return m.tick <= other.tick
	}
	return m.tick <= other.known.at(m.slot)
}

// include advances a gate's clock to m.
func (c *clock) include(m moment) {
	if missing := max(len(*m.known), m.slot+1) - len(*c); missing > 0 {
		*c = append(*c, make(clock, missing)...)
	}
	for slot, tick := range *m.known {
		(*c)[slot] = max((*c)[slot], tick)
	}
	(*c)[m.slot] = m.tick
}

// A Gate orders what threads did before releasing it before what others do after acquiring it.
type Gate struct {
	mu     sync.Mutex
	passed clock
}

// Release precedes the freeing of g's lock.
func (t *Thread) Release(g *Gate) {
	t.settle()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.passed.include(t.moment)
	t.tick++
}

// Acquire follows the taking of g's lock.
func (t *Thread) Acquire(g *Gate) {
	g.mu.Lock()
	defer g.mu.Unlock()
	t.acquisitions++
	var next clock
	for slot, tick := range g.passed {
		if slot != t.slot && tick > t.known.at(slot) {
			if next == nil {
				next = make(clock, max(len(*t.known), len(g.passed)))
				copy(next, *t.known)
			}
			next[slot] = tick
		}
	}
	if next != nil {
		replacement := next
		t.known = &replacement
	}
}

// A Mailbox orders the putting of each item of a queue before its taking. The queue's mutex guards it.
type Mailbox struct{ sent []moment }

// Send precedes the putting of an item.
func (t *Thread) Send(m *Mailbox) {
	t.settle()
	m.sent = append(m.sent, t.moment)
	t.tick++
}

// Receive follows the taking of the oldest item.
func (t *Thread) Receive(m *Mailbox) {
	if len(m.sent) > 0 {
		var g Gate
		g.passed.include(m.sent[0])
		m.sent = m.sent[1:]
		t.Acquire(&g)
	}
}

// Join follows the sight of a thread's end.
func (t *Thread) Join(end *Gate) {
	t.Acquire(end)
	t.joins++
}

// settle acquires the gate of a handover that has run by now.
func (t *Thread) settle() {
	if g := t.receiving; g != nil {
		t.receiving = nil
		t.Acquire(g)
	}
}

// slots hands out the places in clocks, and reuses them so that clocks stay short.
type slots struct {
	mu      sync.Mutex
	count   int
	vacated []moment // the ends of threads, oldest first
	// several is set once there is a second thread. Until then, everything is in order.
	several atomic.Bool
}

// maxVacated is how many ended threads are told apart from later ones that don't know of their ends.
const maxVacated = 256

// take returns the first moment of a thread that knows what known does.
func (s *slots) take(known *clock) moment {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.vacated, func(end moment) bool { return end.tick <= known.at(end.slot) })
	if i < 0 && len(s.vacated) < maxVacated {
		s.count++
		s.several.Store(s.count > 1)
		return moment{known, 1, s.count - 1}
	}
	i = max(i, 0)
	end := s.vacated[i]
	s.vacated = slices.Delete(s.vacated, i, i+1)
	return moment{known, end.tick + 1, end.slot}
}

// NewThread returns the state of t, which parent is starting, unless that is nil.
func (d *Detector) NewThread(t *object.Thread, who *observe.Thread, parent *Thread) *Thread {
	var start Gate
	if parent != nil {
		parent.Release(&start)
	}
	return &Thread{Detector: d, moment: d.slots.take(&start.passed), python: t, who: who}
}

// End releases the gate that joining t acquires.
func (t *Thread) End(end *Gate) {
	last := t.moment
	t.Release(end)
	t.memory = nil
	t.slots.mu.Lock()
	defer t.slots.mu.Unlock()
	t.slots.vacated = append(t.slots.vacated, last)
}

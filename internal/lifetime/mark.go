package lifetime

import (
	"slices"
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Frames drops the dead temporaries of a paused thread's frames, and visits
// what the frames hold. Package vm sets it.
var Frames func(t *object.Thread, visit func(object.Value))

// IsContainer reports whether v can refer to objects that could refer back to it.
func IsContainer(v object.Value) bool {
	if !v.IsObject() {
		return false
	}
	switch v.Type() {
	case object.StrType, object.BytesType, object.IntType, object.FloatType, object.BoolType, object.NoneType,
		object.ObjectType, object.EllipsisType, object.NotImplementedType, object.ComplexType, object.RangeType, object.ByteArrayType:
		return false
	case object.TypeType:
		return object.Unchecked[object.Type](v).Has(object.Heap)
	}
	return v != object.EmptyTuple.Value()
}

// marking is a breadth-first search of the containers that the program can reach. The world is stopped.
type marking struct {
	walker  *object.Walker
	reached objectSet
	order   []object.Value
	scanned int
	// followed counts the references so far.
	followed int
}

func startMarking(t *object.Thread) *marking {
	// Growing would take as long as the search, but a search that ends early needs little.
	room := min(int(states.Get(t).lastReached.Load()), 1<<16)
	m := &marking{reached: objectSet{}, order: make([]object.Value, 0, room)}
	m.walker = object.NewWalker(m.reach)
	for _, thread := range t.Runtime.Threads() {
		Frames(thread, m.walker.Visit)
		m.walker.Stack(thread)
		m.walker.Thread(thread)
	}
	m.walker.Runtime(t.Runtime)
	return m
}

func (m *marking) reach(v object.Value) {
	if m.followed++; IsContainer(v) && m.reached.add(v) {
		m.order = append(m.order, v)
	}
}

// isLive reports whether v has been reached, or needs no search.
func (m *marking) isLive(v object.Value) bool { return !IsContainer(v) || m.reached.has(v) }

// advance scans up to n more objects, and reports whether any remain.
func (m *marking) advance(n int) bool {
	for ; n > 0 && m.scanned < len(m.order); n-- {
		m.walker.Object(m.order[m.scanned])
		m.scanned++
	}
	return m.scanned < len(m.order)
}

// cost estimates the processor time so far. Unlike a clock, it gives the same
// result in every run, so that a busy machine does not change when finalizers run.
func (m *marking) cost() time.Duration {
	return time.Duration(m.followed)*5*time.Nanosecond + time.Duration(len(m.order))*60*time.Nanosecond
}

type verdict int

const (
	allLive verdict = iota
	someDead
	undecided
)

// judge searches until it has reached all the suspects, or everything, or limit if that is not negative.
func (m *marking) judge(suspects []object.Value, limit time.Duration) verdict {
	for more := true; ; more = m.advance(256) {
		for len(suspects) > 0 && m.isLive(suspects[0]) {
			suspects = suspects[1:]
		}
		switch {
		case len(suspects) == 0:
			return allLive
		case !more:
			return someDead
		case limit >= 0 && m.cost() > limit:
			return undecided
		}
	}
}

func markAll(t *object.Thread) []object.Value {
	m := startMarking(t)
	m.advance(object.MaxItems)
	return m.order
}

// Reachable returns the containers that the program can reach.
func Reachable(t *object.Thread) (found []object.Value) {
	t.StopWorld(func() { found = markAll(t) })
	return found
}

// Referents returns what the objects refer to.
func Referents(t *object.Thread, objects []object.Value) (found []object.Value) {
	w := object.NewWalker(func(v object.Value) { found = append(found, v) })
	t.StopWorld(func() {
		for _, v := range objects {
			if IsContainer(v) {
				w.Object(v)
			}
		}
	})
	return found
}

// Referrers returns the reachable objects that refer to any of the targets.
func Referrers(t *object.Thread, targets []object.Value) (found []object.Value) {
	refers := false
	w := object.NewWalker(func(v object.Value) { refers = refers || slices.Contains(targets, v) })
	t.StopWorld(func() {
		found = slices.DeleteFunc(markAll(t), func(v object.Value) bool {
			refers = false
			w.Object(v)
			return !refers
		})
	})
	return found
}

// immortalCount is what CPython reports for an object that it never frees.
const immortalCount = 3 << 30

// RefCount counts the references to v from variables, operands and reachable objects.
func RefCount(t *object.Thread, v object.Value) (n int) {
	class, isClass := object.AsType(v)
	if !v.IsObject() || v.IsNone() || v.Is(object.BoolType) || isClass && !class.Has(object.Heap) {
		return immortalCount
	}
	w := object.NewWalker(func(referent object.Value) {
		if referent == v {
			n++
		}
	})
	t.StopWorld(func() {
		for _, container := range markAll(t) {
			w.Object(container)
		}
		for _, thread := range t.Runtime.Threads() {
			Frames(thread, w.Visit)
			w.Thread(thread)
		}
		w.Runtime(t.Runtime)
	})
	return max(n, 1)
}

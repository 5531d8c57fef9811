package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A sink is where a generator's machine code puts items in place of yielding them,
// while its frame is marked as draining. `yield from` passes the mark on.
type sink struct {
	floor     uint64  // the least word that it takes, bools apart
	next, end uintptr // within the value stack
}

func init() { object.Generators.Type, object.Generators.RunAhead = GeneratorType, runAhead }

func runAhead(ot *object.Thread, v object.Value, ahead object.Ahead, room []object.Value) (n int, ended bool, err error) {
	t, start := own(ot), uintptr(unsafe.Pointer(&room[0]))
	outer := t.sink
	t.sink = sink{pick(ahead == object.AheadOfNumbers, object.SmallInt(object.MinSmall).Word(), 0), start, uintptr(unsafe.Pointer(&room[len(room)-1]))}
	step, err := object.Unchecked[Generator](v).advance(t, object.None, true)
	n, t.sink = int((t.sink.next-start)/unsafe.Sizeof(v)), outer
	if ended = err != nil || step.Returned; !ended {
		room[n] = step.Value
		n++
	}
	if n > 0 && ahead == object.AheadOfNumbers && !room[0].IsSmall() {
		if u, class := lowered(object.Unchecked[Generator](v).Code), uint32(classOf(room[0])); u.yields.Load()&class == 0 {
			u.yields.Or(class)
		}
	}
	return n, ended, err
}

// allowDraining marks f, a generator's frame that is about to resume.
func (f *Frame) allowDraining() {
	if f.draining = true; !f.unit.drained.Load() {
		f.unit.drained.Store(true)
	}
}

package vm

import (
	"github.com/gorgon-py/gorgon/internal/object"
)

// In `for x in make():`, nothing but the loop refers to a generator that make
// has just created, so leaving the loop closes it, as reference counting would.
// Such a loop has no use for its counter, and keeps the generator there too.

// closingLoop is the loops over a call's result whose iterators are at one depth of the stack.
type closingLoop struct {
	depth   int
	counter reg
}

// feedsLoop reports whether the result of f's call goes to a for loop and nowhere else.
func (f *Frame) feedsLoop() bool {
	next := f.pc.next()
	if next.opcode() == OpObserve {
		next = next.next()
	}
	return next.opcode() == OpGetIter && next.b == f.pc.a && int(next.b) >= f.unit.firstTemp
}

// leaveLoop is OpLeaveLoop's handler.
func leaveLoop(t *thread, f *Frame, in *instr) error {
	if v := f.regs.get(in.b); v == f.regs.get(in.c) && v.Is(GeneratorType) {
		t.closeLoop(f, in.c)
		f.regs.set(in.b, Reuse(&t.Thread, object.Unchecked[Generator](v)))
	}
	return nil
}

// leaveLoops closes the generators of the loops whose iterators are at depth or above.
func (t *thread) leaveLoops(f *Frame, depth int) {
	for i := len(f.unit.closingLoops) - 1; i >= 0; i-- {
		if loop := f.unit.closingLoops[i]; loop.depth >= depth {
			t.closeLoop(f, loop.counter)
		}
	}
}

func (t *thread) closeLoop(f *Frame, counter reg) {
	if v := f.regs.get(counter).OrNone(); v.Is(GeneratorType) {
		_ = object.Unchecked[Generator](v).finalize(&t.Thread) // it reports its own errors
		f.regs.set(counter, object.SmallInt(0))
	}
}

// lowerPop pops a slot, which may be the iterator of a loop that is being left.
func (l *lowering) lowerPop() {
	if s := l.top(1); s.inherited {
		for _, loop := range l.closingLoops {
			if s.reg == l.home(loop.depth) {
				l.emit(instr{op: OpLeaveLoop, b: s.reg, c: loop.counter})
			}
		}
	}
	l.pop()
}

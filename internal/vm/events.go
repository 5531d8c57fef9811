package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// EventKind is an event of PEP 669, numbered as the bits in sys.monitoring.events are.
type EventKind uint8

// The events. Those up to StopIteration can be asked for one code object at a time.
const (
	PyStart EventKind = iota
	PyResume
	PyReturn
	PyYield
	Call
	Line
	Instruction
	Jump
	BranchLeft
	BranchRight
	StopIteration
	Raise
	ExceptionHandled
	PyUnwind
	PyThrow
	Reraise
	CReturn
	CRaise
	Branch
	NumEvents
)

// EventSet has a bit for each EventKind.
type EventSet uint32

// Events returns the set of kinds.
func Events(kinds ...EventKind) (set EventSet) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether kind is in s.
func (s EventSet) Has(kind EventKind) bool { return s&(1<<kind) != 0 }

// Event is something that has happened in a thread's top frame.
type Event struct {
	Kind   EventKind
	Offset int
	// Target is the line of a Line, or the offset that a jump or branch leads to.
	Target int
	// Value is a result, an exception or a callee. First is a callee's first argument, or Nil.
	Value, First object.Value
}

// Observer receives the events that have been asked for. Code that it runs is not observed.
var Observer func(t *object.Thread, f *Frame, e Event) error

func (t *thread) notify(f *Frame, e Event) error {
	if !t.events().Has(e.Kind) {
		return nil
	}
	t.notifying = true
	err := Observer(&t.Thread, f, e)
	t.notifying = false
	return err
}

// Observed runs fn with events reported, even from inside an Observer.
func Observed(ot *object.Thread, fn func()) {
	t := own(ot)
	was := t.notifying
	t.notifying = false
	fn()
	t.notifying = was
}

// nativeCall is a call of something other than a Python function that has yet to end.
type nativeCall struct {
	frame *Frame
	Event
}

// report sends the events between the bytecode instruction previous, which has
// run, and the one at index, which is about to, unless an observer makes the frame jump.
func (t *thread) report(f *Frame, o *observation, previous, index int) error {
	in, before := &o.listing.Instrs[index], &o.listing.Instrs[previous]
	if previous != index {
		if err := t.reportJump(f, o, previous, index); err != nil || int(f.observedAt) != index {
			return err
		}
	}
	if p := &o.places[index]; p.startsLine && (p.line != o.places[previous].line || before.Op == bytecode.Resume && before.Arg&3 == bytecode.ResumeAtStart) {
		if err := t.notify(f, Event{Kind: Line, Offset: in.Offset, Target: p.line}); err != nil || int(f.observedAt) != index {
			return err
		}
	}
	if in.Op != bytecode.Resume && in.Op != bytecode.EndFor && in.Offset > f.unit.resumeOffset {
		if err := t.notify(f, Event{Kind: Instruction, Offset: in.Offset}); err != nil {
			return err
		}
	}
	return t.reportInstruction(f, in, f.regs.slice(f.unit.firstTemp + o.listing.Depth[index])[f.unit.firstTemp:])
}

func (t *thread) reportJump(f *Frame, o *observation, previous, index int) error {
	from, to := &o.listing.Instrs[previous], &o.listing.Instrs[index]
	switch {
	case from.Op == bytecode.EndSend && to.Op == bytecode.NotTaken: // an `async for` goes on
		return t.notify(f, Event{Kind: BranchLeft, Offset: from.Offset, Target: to.End()})
	case from.Op == bytecode.EndAsyncFor && index == previous+1:
		return t.notify(f, Event{Kind: BranchRight, Offset: o.listing.Instrs[from.Target].Offset, Target: to.Start})
	case !from.Op.Jumps():
		return nil
	}
	taken := from.Target == index
	if !taken && index != previous+1 { // an exception has come in between
		return nil
	}
	e := Event{Kind: pick(taken, BranchRight, BranchLeft), Offset: from.Offset, Target: to.Start}
	switch from.Op {
	case bytecode.JumpForward, bytecode.JumpBackward:
		e.Kind = Jump
	case bytecode.JumpBackwardNoInterrupt, bytecode.Send:
		return nil
	case bytecode.ForIter:
		if taken {
			e.Target = o.listing.Instrs[index+1].End()
		}
	default:
		if to.Op == bytecode.NotTaken {
			e.Target = to.End()
		}
	}
	return t.notify(f, e)
}

func (t *thread) reportInstruction(f *Frame, in *bytecode.Instr, stack []object.Value) error {
	e, top := Event{Offset: in.Offset}, len(stack)-1
	switch in.Op {
	case bytecode.Resume:
		e.Kind = pick(in.Arg&3 == bytecode.ResumeAtStart, PyStart, PyResume)
	case bytecode.ReturnValue, bytecode.YieldValue:
		e.Kind, e.Value = pick(in.Op == bytecode.ReturnValue, PyReturn, PyYield), stack[top]
		if e.Kind == PyReturn && f.exit&^exitSeen == exitForIter && !e.Value.IsNone() {
			*loopResults.Get(&t.Thread) = loopResult{f.back, e.Value}
		}
	case bytecode.EndFor:
		return t.reportLoopResult(f, in)
	case bytecode.EndSend:
		if _, ok := AsGenerator(stack[top-1]); !ok || !t.events().Has(StopIteration) {
			return nil
		}
		e.Kind, e.Value = StopIteration, object.AsError(Stop(stack[top])).Value()
	case bytecode.LoadSuperAttr:
		return t.reportCall(f, in, []object.Value{stack[top-2], pick(in.Arg&2 != 0, stack[top-1], object.Nil), object.Nil})
	case bytecode.Call, bytecode.CallKw, bytecode.CallFunctionEx:
		pops, _ := in.Op.Stack(in.Arg)
		return t.reportCall(f, in, stack[len(stack)-pops:])
	default:
		return nil
	}
	return t.notify(f, e)
}

// loopResult is what a generator has returned to the frame whose for loop it has ended.
type loopResult struct {
	frame *Frame
	value object.Value
}

var loopResults = object.NewPerThread[loopResult]()

// reportLoopResult shows the StopIteration that the loop has had no need of.
func (t *thread) reportLoopResult(f *Frame, in *bytecode.Instr) error {
	pending := loopResults.Get(&t.Thread)
	result := *pending
	if *pending = (loopResult{}); result.frame != f {
		return nil
	}
	return t.notify(f, Event{Kind: StopIteration, Offset: in.Offset, Value: object.AsError(Stop(result.value)).Value()})
}

// reportCall takes the callee, its receiver or Nil, and its arguments.
func (t *thread) reportCall(f *Frame, in *bytecode.Instr, operands []object.Value) error {
	e := Event{Kind: Call, Offset: in.Offset, Value: operands[0], First: operands[1]}
	if in.Op == bytecode.CallFunctionEx {
		if args, ok := object.AsTuple(operands[2]); ok {
			e.First = args.Get(0)
		}
	} else if e.First.IsNil() && in.Arg > 0 {
		e.First = operands[2]
	}
	if method, ok := object.AsMethod(e.Value); ok && in.Op != bytecode.CallFunctionEx {
		e.Value, e.First = method.Func, method.Self
	}
	err := t.notify(f, e)
	if err == nil && t.events().Has(Call) && !e.Value.Is(object.FunctionType) {
		t.nativeCalls = append(t.nativeCalls, nativeCall{f, e})
	}
	return err
}

func (t *thread) endNativeCall(f *Frame, kind EventKind) error {
	n := len(t.nativeCalls) - 1
	if n < 0 || t.nativeCalls[n].frame != f {
		return nil
	}
	e := t.nativeCalls[n].Event
	t.nativeCalls[n], t.nativeCalls, e.Kind = nativeCall{}, t.nativeCalls[:n], kind
	return t.notify(f, e)
}

// reportException sends an event about e, and returns e or the exception that the observer has raised instead.
func (t *thread) reportException(f *Frame, kind EventKind, offset int, e *object.Exception) *object.Exception {
	if t.observing.Load() == 0 && len(t.nativeCalls) == 0 {
		return e
	}
	err := t.endNativeCall(f, CRaise)
	if err == nil {
		err = t.notify(f, Event{Kind: kind, Offset: offset, Value: e.Value()})
	}
	if err != nil {
		return object.AsError(err)
	}
	return e
}

// LineAt returns the line of the instruction at an offset in f's code, or -1.
func (f *Frame) LineAt(offset int) int {
	if o := f.unit.observation; o != nil {
		if i := bytecode.IndexAt(o.listing.Instrs, offset); i < len(o.places) && o.listing.Instrs[i].Start <= offset && offset > 0 {
			return o.places[i].line
		}
	}
	return f.Code().LineAt(offset)
}

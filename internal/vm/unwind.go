package vm

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// reraised is what a handler returns for an exception whose traceback has this frame already.
type reraised struct{ *object.Exception }

// reraisedFrom is reraised for an instruction whose c holds the offset where the frame first raised it.
type reraisedFrom struct{ *object.Exception }

func raise(t *thread, f *Frame, in *instr) error {
	switch in.n {
	case 1:
		return ops.Raise(&t.Thread, f.regs.get(in.b), object.Nil)
	case 2:
		return ops.Raise(&t.Thread, f.regs.get(in.b), f.regs.get(in.c))
	}
	if e := Handled(&t.Thread); e != nil {
		return reraised{e}
	}
	return object.RuntimeError.Errorf("No active exception to reraise")
}

func reraise(_ *thread, f *Frame, in *instr) error {
	if e, ok := object.AsException(f.regs.get(in.b)); ok && in.n != 0 && f.regs.get(in.c).IsSmall() {
		return reraisedFrom{e}
	}
	return raiseAgain(f.regs.get(in.b))
}

func raiseAgain(v object.Value) error {
	e, ok := object.AsException(v)
	if !ok {
		return wrongOperand(v)
	}
	return reraised{e}
}

// unwind pops frames until one catches err, and returns nil, or until it has
// popped one that Go entered, and returns the exception.
func (t *thread) unwind(err error) error {
	var e *object.Exception
	lasti, isAgain, unshared := -1, true, false
	t.catchUp()
	switch again := err.(type) {
	case reraised:
		e = again.Exception
	case reraisedFrom:
		e, lasti = again.Exception, t.frame.regs.get(t.frame.pc.c).Small()
	default:
		e, isAgain = object.AsError(err), false
		unshared = isUnshared(e) && !t.SkipsHandlers
		t.setContext(e)
	}
	for {
		f := t.frame
		origin := f.unit.originOf(f.pc)
		if lasti < 0 {
			lasti = int(origin.offset)
		}
		if !isAgain {
			t.trace(f, e, lasti, unshared)
		}
		if t.reportsExceptions() {
			e = t.reportException(f, pick(isAgain, Reraise, Raise), int(origin.offset), e)
		}
		if origin.catcher >= 0 && !t.SkipsHandlers {
			t.catch(f, &f.unit.catchers[origin.catcher], e, lasti)
			return nil
		}
		t.leaveLoops(f, 0)
		if f.object != nil {
			f.object.lasti.Store(lasti)
		}
		if t.reportsExceptions() {
			e = t.reportException(f, PyUnwind, lasti, e)
		}
		exit := f.exit &^ exitSeen
		t.pop(f)
		if exit == exitToGo || exit == exitResumed {
			return e
		} else if exit == exitSpecial && t.frame.pc.opcode() >= OpForIter && e.Value().IsA(object.StopIteration) {
			return nil // the loop has ended
		} else if caller := t.frame; exit == exitSpecial && caller.pc.opcode() == OpGetAttr {
			_ = object.NoteAttribute(e, caller.regs.get(caller.pc.b), caller.name(caller.pc)) // it returns e
		}
		isAgain, lasti, unshared = false, -1, false
	}
}

// reportsExceptions saves a call of reportException, which mostly has nothing to do.
func (t *thread) reportsExceptions() bool { return t.observing.Load() != 0 || len(t.nativeCalls) > 0 }

// setContext links a newly raised exception to the one being handled.
func (t *thread) setContext(e *object.Exception) {
	if e.Fresh.Load() == 0 {
		return
	}
	e.Fresh.Store(0)
	if handled := Handled(&t.Thread); handled != nil {
		e.SetContext(handled)
	}
}

// addTraceback returns an entry for f, to go before e's others. f.pc says whether f will catch e.
func (f *Frame) addTraceback(t *thread, e *object.Exception, lasti int) *object.Traceback {
	o, next := f.objectOn(t), e.Traceback.Load()
	entry := &o.entry
	// A frame that goes on running must not keep the frames that e has ended alive.
	if !entry.Frame.IsNil() || !next.IsNil() && f.unit.originOf(f.pc).catcher >= 0 {
		entry = object.NewPlain[object.Traceback](object.TracebackType)
	}
	entry.Header, entry.Frame, entry.Lasti, entry.Line = object.TracebackType.ObjectHeader(), o.Value(), lasti, -1
	entry.Next.Store(object.Unchecked[object.Traceback](next))
	return entry
}

// catch makes the top frame, f, go on at the handler c.
func (t *thread) catch(f *Frame, c *catcher, e *object.Exception, lasti int) {
	t.leaveLoops(f, int(c.slot)-f.unit.firstTemp)
	if t.reportsExceptions() {
		e = t.reportException(f, ExceptionHandled, int(f.unit.origins[c.start].offset), e)
	}
	f.resume = 0
	slot := c.slot
	if c.lasti {
		f.regs.set(slot, object.SmallInt(lasti))
		slot++
	}
	f.regs.set(slot, e.Value())
	unseen(&f.pc, &f.unit.instrs[c.start-1])
	t.enterCatcher()
}

// TracebackLine returns the line of a traceback's entry, or -1.
func TracebackLine(tb *object.Traceback) int {
	if tb.Line >= 0 {
		return tb.Line
	}
	return FrameCode(tb.Frame).LineAt(tb.Lasti)
}

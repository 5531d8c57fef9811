package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A traceback needs an object for its frame, which then needs one for each caller
// as the calls end. Most exceptions that a built-in raises are caught in the same
// frame by a clause with no `as`, so their traceback waits until somebody can see it.

// untraced is an exception that a frame is handling, and has not been added to the traceback of.
type untraced struct {
	exception *object.Exception
	frame     *Frame
	lasti     int
}

// trace adds f, the top frame, to the traceback of e, now or later. unshared says that only the VM has e.
func (t *thread) trace(f *Frame, e *object.Exception, lasti int, unshared bool) {
	catcher := f.unit.originOf(f.pc).catcher
	if unshared && catcher >= 0 && f.unit.catchers[catcher].discards && !f.isGenerator() && t.observing.Load() == 0 {
		t.untraced = untraced{e, f, lasti}
	} else {
		e.Traceback.Store(f.addTraceback(t, e, lasti).Value())
	}
}

func isUnshared(e *object.Exception) bool {
	return e.Fresh.Load() != 0 && e.Fresh.Load() != ops.RaisedInstance && e.Traceback.Load().IsNil()
}

// catchUp completes the traceback that is waiting, if any.
func (t *thread) catchUp() {
	if u := t.untraced; u.exception != nil {
		t.untraced = untraced{}
		u.exception.Traceback.Store(u.frame.addTraceback(t, u.exception, u.lasti).Value())
	}
}

// discardsException reports whether a handler starts with an except clause that has no `as`.
func discardsException(handler []bytecode.Instr) bool {
	matched := false
	for i, in := range handler {
		switch op := in.Op; {
		case i == 0 && op != bytecode.PushExcInfo:
			return false
		case op == bytecode.PopTop:
			return matched || i == 1
		case op == bytecode.CheckExcMatch:
			matched = true
		case i == 0, op == bytecode.LoadGlobal, op == bytecode.LoadName, op == bytecode.LoadAttr, op == bytecode.BuildTuple:
		case !matched || op != bytecode.PopJumpIfFalse && op != bytecode.NotTaken:
			return false
		}
	}
	return false
}

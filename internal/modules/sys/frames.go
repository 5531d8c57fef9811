package sys

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func addFrameFunctions(t *object.Thread, m *object.Module) {
	m.Add(t,
		bind.F1("_getframe(depth=0, /)", getFrame),
		bind.F1("_getframemodulename(depth=0)", frameModuleName),
		bind.F0("_current_frames()", currentFrames),
		bind.F0("_current_exceptions()", currentExceptions),
		bind.F0("exception()", exception),
		bind.F0("exc_info()", func(t *object.Thread) (object.Value, error) {
			return object.NewTuple(excInfo(vm.Handled(t))...).Value(), nil
		}),
	)
}

func getFrame(t *object.Thread, depth int32) (object.Value, error) {
	frame := vm.Caller(t, max(int(depth), 0))
	if frame == nil {
		return object.Nil, object.ValueError.Errorf("call stack is not deep enough")
	}
	v := frame.Object(t)
	return v, audit(t, "sys._getframe", v)
}

func frameModuleName(t *object.Thread, depth int32) (object.Value, error) {
	if err := audit(t, "sys._getframemodulename", object.Int(int(depth))); err != nil {
		return object.Nil, err
	}
	frame := vm.Caller(t, max(int(depth), 0))
	if frame == nil {
		return object.None, nil
	}
	return frame.Globals().GetStr(object.Intern("__name__")).OrNone(), nil
}

func currentFrames(t *object.Thread) (object.Value, error) {
	frames := object.NewDict(t)
	for _, other := range t.Runtime.Threads() {
		if frame := vm.TopFrameOf(t, other); !frame.IsNil() {
			if err := frames.Set(t, object.Uint64(other.Ident), frame); err != nil {
				return object.Nil, err
			}
		}
	}
	return frames.Value(), nil
}

func currentExceptions(t *object.Thread) (object.Value, error) {
	exceptions := object.NewDict(t)
	for _, other := range t.Runtime.Threads() {
		var handled *object.Exception
		other.Visit(&t.Thread, func() { handled = vm.Handled(other) })
		if err := exceptions.Set(t, object.Uint64(other.Ident), handled.Value().OrNone()); err != nil {
			return object.Nil, err
		}
	}
	return exceptions.Value(), nil
}

func exception(t *object.Thread) (object.Value, error) {
	return vm.Handled(t).Value().OrNone(), nil
}

// excInfo returns the class, value and traceback of e, which may be nil.
func excInfo(e *object.Exception) []object.Value {
	if e == nil {
		return []object.Value{object.None, object.None, object.None}
	}
	return []object.Value{e.Type().Value(), e.Value(), e.Traceback.Load().OrNone()}
}

func setRecursionLimit(t *object.Thread, limit int32) (object.Value, error) {
	if limit < 1 {
		return object.Nil, object.ValueError.Errorf("recursion limit must be greater or equal than 1")
	}
	if depth := vm.Depth(t); depth >= int(limit) {
		return object.Nil, object.RecursionError.Errorf("cannot set the recursion limit to %d at the recursion depth %d: the limit is too low", limit, depth)
	}
	vm.SetRecursionLimit(t.Runtime, int(limit))
	return object.None, nil
}

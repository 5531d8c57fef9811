package monitor

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// occasion is the event that a thread is reporting. Its frame is nil if there is none.
type occasion struct {
	frame *vm.Frame
	kind  vm.EventKind
}

var (
	occasions  = object.NewPerThread[occasion]()
	jumpEvents = vm.Events(vm.Line, vm.PyResume, vm.PyYield, vm.Jump, vm.BranchLeft, vm.BranchRight)
)

// SetLine sets f_lineno to an int.
func SetLine(t *object.Thread, frame *vm.FrameObject, v object.Value) error {
	now := occasions.Get(t)
	line, fits := object.AsInt64(v)
	switch {
	case now.frame == nil || now.frame.Object(t) != frame.Value():
		return object.ValueError.Errorf("f_lineno can only be set in a trace function")
	case now.kind == vm.PyStart:
		return object.ValueError.Errorf("can't jump from the 'call' trace event of a new frame")
	case now.kind == vm.Call || now.kind == vm.CReturn:
		return object.ValueError.Errorf("can't jump during a call")
	case !jumpEvents.Has(now.kind):
		return object.ValueError.Errorf("can only jump from a 'line' trace event")
	case !fits || line < math.MinInt32 || line > math.MaxInt32:
		return object.ValueError.Errorf("lineno out of range")
	}
	return now.frame.JumpToLine(t, int(line))
}

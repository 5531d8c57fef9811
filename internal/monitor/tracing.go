// Package monitor hands the VM's events to those who asked for them: a thread's
// trace and profile functions, and the tools of sys.monitoring.
package monitor

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func init() {
	vm.Observer = func(t *object.Thread, f *vm.Frame, e vm.Event) error {
		now := occasions.Get(t)
		defer func(outer occasion) { *now = outer }(*now)
		*now = occasion{f, e.Kind}
		if err := trace(t, f, e); err != nil {
			return err
		}
		if err := profile(t, f, e); err != nil {
			return err
		}
		return runtimeTools.Get(t).notify(t, f, e)
	}
}

// Role is what a function is to a thread.
type Role uint8

// The roles that sys.settrace and sys.setprofile give.
const (
	Tracer Role = iota
	Profiler
)

var (
	frameEvents = vm.Events(vm.PyStart, vm.PyResume, vm.PyThrow, vm.PyReturn, vm.PyYield, vm.PyUnwind)
	roleEvents  = [...]vm.EventSet{
		Tracer:   frameEvents | vm.Events(vm.Line, vm.Instruction, vm.Jump, vm.Raise, vm.StopIteration),
		Profiler: frameEvents | vm.Events(vm.Call, vm.CReturn, vm.CRaise),
	}
)

func (r Role) field(t *object.Thread) *object.Field {
	if r == Tracer {
		return &t.TraceFunc
	}
	return &t.ProfileFunc
}

// Get returns t's function in this role, or Nil.
func (r Role) Get(t *object.Thread) object.Value { return r.field(t).Load() }

// Set gives a thread, which need not be the caller's, a function in this role, or Nil.
func (r Role) Set(t *object.Thread, function object.Value) {
	r.field(t).Store(function)
	var events vm.EventSet
	for role, wanted := range roleEvents {
		if !Role(role).Get(t).IsNil() {
			events |= wanted
		}
	}
	vm.WatchThread(t, events)
}

// The names of the events that trace and profile functions get.
var (
	nameCall       = object.Intern("call")
	nameReturn     = object.Intern("return")
	nameLine       = object.Intern("line")
	nameOpcode     = object.Intern("opcode")
	nameException  = object.Intern("exception")
	nameCCall      = object.Intern("c_call")
	nameCReturn    = object.Intern("c_return")
	nameCException = object.Intern("c_exception")
)

// frameEvent returns the name and argument for an event that enters or leaves a frame, or nil.
func frameEvent(e vm.Event) (*object.Str, object.Value) {
	switch e.Kind {
	case vm.PyStart, vm.PyResume, vm.PyThrow:
		return nameCall, object.None
	case vm.PyReturn, vm.PyYield:
		return nameReturn, e.Value
	case vm.PyUnwind:
		return nameReturn, object.None
	}
	return nil, object.None
}

func trace(t *object.Thread, f *vm.Frame, e vm.Event) error {
	function := Tracer.Get(t)
	if function.IsNil() || !roleEvents[Tracer].Has(e.Kind) {
		return nil
	}
	frame := object.Unchecked[vm.FrameObject](f.Object(t))
	name, arg := frameEvent(e)
	if name != nameCall {
		if function = frame.Details().Trace.Load(); function.IsNilOrNone() {
			return nil
		}
	}
	switch e.Kind {
	case vm.Line, vm.Jump:
		// A loop within one line shows that line on each turn.
		if frame.Details().TraceLines.Load() == 0 || e.Kind == vm.Jump && (e.Target > e.Offset || f.LineAt(e.Offset) != f.LineAt(e.Target) || f.Line() < 0) {
			return nil
		}
		name = nameLine
	case vm.Instruction:
		if frame.Details().TraceOpcodes.Load() == 0 {
			return nil
		}
		name = nameOpcode
	case vm.Raise, vm.StopIteration:
		traceback := object.Unchecked[object.Exception](e.Value).Traceback.Load().OrNone()
		name, arg = nameException, object.NewTuple(e.Value.Type().Value(), e.Value, traceback).Value()
	}
	next, err := object.Call(t, function, frame.Value(), name.Value(), arg)
	if err != nil {
		Tracer.Set(t, object.Nil)
		frame.Details().Trace.Store(object.Nil)
	} else if !next.IsNone() {
		frame.Details().Trace.Store(next)
	}
	return err
}

// NativeProfiler begins the struct of a profile function written in Go, which takes events as they are.
type NativeProfiler struct {
	object.Header
	Notify func(t *object.Thread, f *vm.Frame, e vm.Event)
}

// NativeProfilerType is the base of the types whose struct begins with NativeProfiler.
var NativeProfilerType = object.NewType[NativeProfiler]("_lsprof._BaseProfiler", object.ObjectType, 0)

var nativeCallNames = map[vm.EventKind]*object.Str{vm.Call: nameCCall, vm.CReturn: nameCReturn, vm.CRaise: nameCException}

func profile(t *object.Thread, f *vm.Frame, e vm.Event) error {
	function := Profiler.Get(t)
	if function.IsNil() || !roleEvents[Profiler].Has(e.Kind) {
		return nil
	}
	name, arg := frameEvent(e)
	if name == nil {
		if e.Value = builtinCallee(t, e); e.Value.IsNil() {
			return nil
		}
		name, arg = nativeCallNames[e.Kind], e.Value
	}
	if native, ok := object.Cast[NativeProfiler](function, NativeProfilerType); ok {
		native.Notify(t, f, e)
		return nil
	}
	_, err := object.Call(t, function, f.Object(t), name.Value(), arg)
	if err != nil {
		Profiler.Set(t, object.Nil)
	}
	return err
}

// builtinCallee returns the built-in function or bound method that e calls, or Nil.
func builtinCallee(t *object.Thread, e vm.Event) object.Value {
	if e.Value.Is(object.BuiltinType) {
		return e.Value
	}
	if e.Value.Is(object.MethodDescriptorType) && !e.First.IsNil() {
		if bound, err := object.BindFound(t, e.Value, e.First); err == nil {
			return bound
		}
	}
	return object.Nil
}

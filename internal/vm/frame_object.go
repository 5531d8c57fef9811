package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// FrameObject is a frame as Python code sees it. It is made on demand, and takes
// a copy of the variables when the call ends. Every frame that an exception
// passes needs one, so the variables and a traceback entry share its allocation.
type FrameObject struct {
	object.Header
	Code     *object.Code
	Function *object.Function

	// While the call lasts, one of these says who may touch frame; afterwards, lock guards the variables.
	owner     object.Ref[thread]
	generator object.Ref[Generator]
	lock      object.Lock
	frame     *Frame

	back    *FrameObject // once the call has ended
	lasti   object.Word  // where the call ended, or -1
	extra   object.Ref[object.Dict]
	details object.Ref[FrameDetails]
	entry   object.Traceback // unused while its Frame is Nil
}

// FrameDetails is the part of a FrameObject that few need.
type FrameDetails struct {
	// Trace, TraceLines and TraceOpcodes are f_trace and its settings.
	Trace                    object.Field
	TraceLines, TraceOpcodes object.Word
	locals                   object.Value // of a module or class body that has ended
}

// Details returns o's, which it makes on first use.
func (o *FrameObject) Details() *FrameDetails {
	if o.details.Load() == nil {
		o.details.CompareAndSwap(nil, &FrameDetails{TraceLines: object.WordOf(1)})
	}
	return o.details.Load()
}

// FrameType is the type of FrameObjects.
var FrameType = object.NewType[FrameObject]("frame", object.ObjectType, 0)

func init() {
	FrameType.Define(object.Spec{Slots: object.Slots{Traverse: func(v object.Value, visit func(object.Value)) {
		o := object.Unchecked[FrameObject](v)
		if details := o.details.Load(); details != nil {
			visit(details.Trace.Load())
			visit(details.locals)
		}
		if extra := o.extra.Load(); extra != nil {
			visit(extra.Value())
		}
		if o.back != nil {
			visit(o.back.Value())
		}
		if g := o.generator.Load(); g != nil {
			visit(g.Value())
		} else if o.owner.Load() == nil {
			visit(o.Function.Value())
			for _, v := range o.variables() {
				visit(v)
			}
		}
	}}})
}

func (f *Frame) variables() []object.Value { return f.regs.slice(len(f.unit.localNames)) }

func (f *Frame) traverse(visit func(object.Value)) {
	visit(f.fn.Value())
	visit(f.locals)
	if f.handled != nil {
		visit(f.handled.Value())
	}
	for i, v := range f.regs.slice(f.unit.size) {
		if f.isLive(i) {
			visit(v)
		}
	}
}

// Object returns the frame object of f, one of t's frames.
func (f *Frame) Object(t *object.Thread) object.Value { return f.objectOn(own(t)).Value() }

// objectOn returns the frame object of f, which runs on t or is a generator's.
func (f *Frame) objectOn(t *thread) *FrameObject {
	if f.object != nil {
		return f.object
	}
	// None of its plain words can pass for a pointer.
	o := (*FrameObject)(blocks.Words(frameObjectWords + len(f.unit.localNames)))
	o.Header, o.Code, o.Function = FrameType.ObjectHeader(), f.Code(), f.fn
	o.frame, o.lasti = f, object.WordOf(-1)
	if f.isGenerator() {
		o.generator.Store(f.generator())
	} else {
		o.owner.Store(t)
	}
	f.object, f.exit = o, f.exit|exitSeen
	return o
}

const frameObjectWords = int(unsafe.Sizeof(FrameObject{}) / unsafe.Sizeof(object.Nil))

// variables returns the copy that follows o.
func (o *FrameObject) variables() []object.Value {
	n := len(o.Code.LocalsPlusNames)
	if n == 0 {
		return nil // a pointer past the end would keep a neighbour alive
	}
	return unsafe.Slice((*object.Value)(unsafe.Pointer(o)), frameObjectWords+n)[frameObjectWords:]
}

// ended returns a frame whose only registers are the variables of the call, which has ended.
func (o *FrameObject) ended() *Frame {
	f := &Frame{fn: o.Function, unit: lowered(o.Code), object: o, regs: registers{unsafe.Pointer(unsafe.SliceData(o.variables()))}}
	if details := o.details.Load(); details != nil {
		f.locals = details.locals
	}
	return f
}

// detach gives o its own copy of f, whose call is ending on t.
func (o *FrameObject) detach(t *thread, f *Frame) {
	if o.lasti.Load() < 0 {
		o.lasti.Store(f.Lasti())
	}
	if !f.locals.IsNil() {
		o.Details().locals = f.locals
	}
	copy(o.variables(), f.variables())
	o.frame = nil
	if f.back != nil && !f.isGenerator() {
		o.back = f.back.objectOn(t)
	}
	o.owner.Store(nil)
	o.generator.Store(nil)
}

// runsOn reports whether t may use o's frame directly, as it is one of t's own and no generator's.
func (o *FrameObject) runsOn(t *object.Thread) bool { return o.owner.Load() == own(t) }

// visit runs fn on the frame while nothing else touches it. runner is the thread
// that the frame is running on, or nil. fn must be short, and take no lock.
func (o *FrameObject) visit(t *object.Thread, fn func(f *Frame, runner *thread)) {
	for done := false; !done; {
		if g := o.generator.Load(); g != nil {
			done = g.visit(t, func(runner *thread) { fn(&g.frame, runner) })
		} else if owner := o.owner.Load(); owner != nil {
			owner.Visit(&t.Thread, func() {
				if done = o.owner.Load() == owner; done {
					fn(o.frame, owner)
				}
			})
		} else if o.generator.Load() == nil {
			t.Acquire(&o.lock)
			fn(o.ended(), nil)
			t.Release(&o.lock)
			return
		}
	}
}

// FrameCode returns the code of a frame object.
func FrameCode(frame object.Value) *object.Code { return object.Unchecked[FrameObject](frame).Code }

// TopFrameOf returns the frame object that another thread is running, or Nil.
func TopFrameOf(t, other *object.Thread) (frame object.Value) {
	other.Visit(&t.Thread, func() {
		if f := own(other).frame; f != nil {
			frame = f.Object(other)
		}
	})
	return frame
}

// Lasti returns f_lasti.
func (o *FrameObject) Lasti(t *object.Thread) int {
	if lasti := o.lasti.Load(); lasti >= 0 {
		return lasti
	} else if o.runsOn(t) {
		return o.frame.Lasti()
	}
	var lasti int
	o.visit(t, func(f *Frame, _ *thread) {
		if lasti = o.lasti.Load(); f.pc != nil && lasti < 0 {
			lasti = f.Lasti()
		}
	})
	return lasti
}

// Line returns f_lineno, or -1.
func (o *FrameObject) Line(t *object.Thread) int { return o.Code.LineAt(o.Lasti(t)) }

// Back returns f_back, or nil.
func (o *FrameObject) Back(t *object.Thread) *FrameObject {
	if o.runsOn(t) && o.frame.back != nil {
		return o.frame.back.objectOn(own(t))
	}
	var back *FrameObject
	o.visit(t, func(f *Frame, runner *thread) {
		if back = o.back; runner != nil && f.back != nil {
			back = f.back.objectOn(runner)
		}
	})
	return back
}

// Generator returns the generator that the frame is part of, or nil.
func (o *FrameObject) Generator() *Generator { return o.generator.Load() }

// Namespace returns the mapping that is f_locals in a module or class body, or Nil if a proxy is.
func (o *FrameObject) Namespace(t *object.Thread) (namespace object.Value) {
	o.visit(t, func(f *Frame, _ *thread) {
		if needsNamespace(o.Code) && !f.hasHiddenLocals() {
			namespace, _ = f.namespace()
		}
	})
	return namespace
}

// Variables returns the values of the frame's variables, in the order of the code's names.
func (o *FrameObject) Variables(t *object.Thread) []object.Value {
	values := make([]object.Value, len(o.Code.LocalsPlusNames))
	o.visit(t, func(f *Frame, _ *thread) {
		for i := range values {
			values[i], _ = f.variable(i)
		}
	})
	return values
}

// SetVariable binds the variable with the index.
func (o *FrameObject) SetVariable(t *object.Thread, i int, v object.Value) {
	var cell *object.Cell
	o.visit(t, func(f *Frame, _ *thread) {
		if _, cell = f.variable(i); cell == nil && o.Code.LocalsPlusKinds[i]&bytecode.KindFree == 0 {
			f.regs.set(reg(i), v)
			f.resume = 0 // machine code may have assumed things of the old value
		}
	})
	if cell != nil {
		cell.Set(t, v)
	}
}

// Extra returns the dict of the names in f_locals that are no variables. Unless create is set, it may be nil.
func (o *FrameObject) Extra(create bool) *object.Dict {
	if create && o.extra.Load() == nil {
		o.extra.CompareAndSwap(nil, object.NewSharedDict())
	}
	return o.extra.Load()
}

// Clear is frame.clear().
func (o *FrameObject) Clear(t *object.Thread) (err error) {
	if g := o.generator.Load(); g != nil && !g.Running() {
		if g.Suspended(t) {
			return object.RuntimeError.Errorf("cannot clear a suspended frame")
		}
		if err := g.finalize(t); err != nil {
			return err
		}
	}
	o.visit(t, func(f *Frame, runner *thread) {
		if runner != nil || f.isGenerator() {
			err = object.RuntimeError.Errorf("cannot clear an executing frame")
			return
		}
		clear(f.variables())
		o.extra.Store(nil)
		o.Details().Trace.Store(object.Nil)
	})
	return err
}

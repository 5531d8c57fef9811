package object

import (
	"reflect"
	"unsafe"
)

func init() {
	TupleType.Define(Spec{Slots: Slots{Traverse: func(v Value, visit func(Value)) {
		for _, item := range (*Tuple)(v.p).Items() {
			visit(item)
		}
	}}})
	TypeType.Define(Spec{Slots: Slots{Traverse: traverseType}})
}

// A Walker finds the values that objects and threads refer to. They must not be
// changing: other threads are stopped, or leave them alone.
type Walker struct {
	visit func(Value)
	// The Go memory that the current object owns, which may be a long list or have cycles.
	pending []owned
	seen    map[owned]bool
}

type owned struct {
	p     unsafe.Pointer
	trace *tracer
}

// NewWalker returns a walker that calls visit once for each reference. Nil is no reference.
func NewWalker(visit func(Value)) *Walker {
	return &Walker{visit: func(v Value) {
		if !v.IsNil() {
			visit(v)
		}
	}}
}

// Visit reports one reference.
func (w *Walker) Visit(v Value) { w.visit(v) }

// Object visits the values that v refers to.
func (w *Walker) Object(v Value) {
	if !v.IsObject() {
		return
	}
	s := v.Shape()
	typ := s.Type
	if typ.Has(Heap) {
		w.visit(typ.Value())
	}
	for i := range typ.numSlots {
		w.visit(slotField(v, i).Load())
	}
	for i := range s.names {
		w.visit(v.FieldAt(s.offsetOf(i)).Load())
	}
	if typ.Has(HasDict) {
		w.visit(dictRef(v).Load().Value())
	}
	if traverse := typ.StaticBase().Slots().Traverse; traverse != nil {
		traverse(v, w.visit)
		return
	}
	w.drain(v.p, typ.layout.tracer())
	if s.kind == kindException {
		if first := (*Exception)(v.p).fields.Load(); first != nil {
			w.fields(unsafe.Slice(first, len(typ.layout.fields)))
		}
	}
}

// Thread visits what t holds outside its frames and its value stack.
func (w *Walker) Thread(t *Thread) {
	w.drain(unsafe.Pointer(t), tracerOfFields(reflect.TypeFor[Thread]()))
}

// Stack visits the words of t's value stack.
func (w *Walker) Stack(t *Thread) {
	for c, top := t.chunk, t.Top; c != nil; {
		for _, v := range c.words[:(top-uintptr(unsafe.Pointer(&c.words[0])))/wordSize] {
			w.visit(v)
		}
		if c = c.prev; c != nil {
			top = c.top
		}
	}
}

// Runtime visits what r holds outside its threads.
func (w *Walker) Runtime(r *Runtime) {
	w.drain(unsafe.Pointer(r), tracerOfFields(reflect.TypeFor[Runtime]()))
}

func (w *Walker) fields(fields []Field) {
	for i := range fields {
		w.visit(fields[i].Load())
	}
}

func (w *Walker) drain(p unsafe.Pointer, trace *tracer) {
	trace.run(w, p)
	for len(w.pending) > 0 {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		next.trace.run(w, next.p)
	}
	if len(w.seen) > 8 {
		w.seen = nil // clearing it would cost its peak size for every later object
	} else if len(w.seen) > 0 {
		clear(w.seen)
	}
}

func (w *Walker) follow(p unsafe.Pointer, trace *tracer) {
	if o := (owned{p, trace}); !w.seen[o] {
		if w.seen == nil {
			w.seen = map[owned]bool{}
		}
		w.seen[o] = true
		w.pending = append(w.pending, o)
	}
}

func traverseType(v Value, visit func(Value)) {
	typ := (*Type)(v.p)
	if !typ.Has(Heap) {
		return
	}
	visit(typ.Dict().Value())
	a := typ.ancestry.Load()
	if bases := a.basesTuple.Load(); bases != nil {
		visit(bases.Value())
	} else {
		for _, base := range a.bases {
			visit(base.Value())
		}
	}
	for _, ancestor := range a.mro {
		visit(ancestor.Value())
	}
}

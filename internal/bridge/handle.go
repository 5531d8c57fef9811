// Package bridge carries calls and values between Go and an embedded runtime.
// docs/embedding.md has the table of conversions.
package bridge

import (
	"reflect"
	"slices"
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Public describes the types of the root package, which sets it in its init function.
var Public struct {
	// Object is a pointer type that converts to and from *Handle.
	Object reflect.Type
	// Error returns the error that stands for a Python exception.
	Error func(*Failure) error
	// Failure is its inverse. It returns nil for any other error.
	Failure func(error) *Failure
}

// A Handle is Go's reference to a Python object.
type Handle struct {
	runtime *interp.Embedded
	value   object.Value
}

// state is what the bridge keeps for each runtime.
type state struct {
	classes sync.Map // reflect.Type of a struct → *object.Type
	roots   object.Ref[roots]
	fields  fieldLock
}

var states = object.NewPerRuntime[state]()

// roots shows the live handles to the search for garbage. It holds them weakly,
// so that Go alone decides how long they live.
type roots struct {
	object.Header
	mu      sync.Mutex
	handles []weak.Pointer[Handle]
}

var rootsType = object.NewType[roots]("gorgon.Handles", object.ObjectType, 0)

func init() {
	rootsType.Define(object.Spec{Slots: object.Slots{Traverse: func(v object.Value, visit func(object.Value)) {
		for _, pointer := range object.Unchecked[roots](v).handles {
			if h := pointer.Value(); h != nil {
				visit(h.value)
			}
		}
	}}})
}

func newHandle(c *interp.Caller, v object.Value) *Handle {
	h, s := &Handle{c.Runtime(), v}, states.Get(c.T)
	if s.roots.Load() == nil {
		s.roots.CompareAndSwap(nil, &roots{Header: rootsType.ObjectHeader()})
		h.runtime.HasHandles.Store(true)
	}
	r, pointer := s.roots.Load(), weak.Make(h)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.handles) == cap(r.handles) {
		r.handles = slices.DeleteFunc(r.handles, func(p weak.Pointer[Handle]) bool { return p.Value() == nil })
		r.handles = slices.Grow(r.handles, len(r.handles))
	}
	r.handles = append(r.handles, pointer)
	return h
}

var handleType = reflect.TypeFor[*Handle]()

func publicHandle(c *interp.Caller, v object.Value) reflect.Value {
	return reflect.ValueOf(newHandle(c, v)).Convert(Public.Object)
}

// Main returns a handle that stands for a runtime's global namespace.
func Main(e *interp.Embedded) *Handle { return &Handle{runtime: e} }

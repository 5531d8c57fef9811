package gorgon

import (
	"context"
	"reflect"
	"time"

	"github.com/gorgon-py/gorgon/internal/bridge"
)

func init() {
	bridge.Public.Object, bridge.Public.Error, bridge.Public.Failure = reflect.TypeFor[*Object](), errorOf, failureOf
}

// An Object refers to a Python object of one runtime, and keeps it alive. It needs no release.
type Object bridge.Handle

// A Namespace is where a name is looked up: among the globals and built-ins of a
// [*Runtime], or the attributes of an [*Object]. A name may be dotted, and the
// empty name means the object itself.
type Namespace interface{ handle() *bridge.Handle }

func (rt *Runtime) handle() *bridge.Handle { return rt.globals }
func (o *Object) handle() *bridge.Handle   { return (*bridge.Handle)(o) }

// Kwargs, as the last argument of [Call], holds keyword arguments.
type Kwargs map[string]any

// Call calls what a name means, and converts the result to T.
// With *Object the result is left as it is, and with struct{} it is dropped.
func Call[T any](ctx context.Context, in Namespace, name string, args ...any) (T, error) {
	if last := len(args) - 1; last >= 0 {
		if kwargs, ok := args[last].(Kwargs); ok {
			return bridge.Call[T](ctx, in.handle(), name, args[:last], kwargs)
		}
	}
	return bridge.Call[T](ctx, in.handle(), name, args, nil)
}

// Get converts what a name means to T.
//
// If T is a function type, the function calls the object. It passes on a first
// parameter that is a context, and reports failure through a last result that is
// an error, or else by a panic. If T is iter.Seq2[V, error] or another sequence,
// that iterates over the object under ctx, and reports failure likewise.
func Get[T any](ctx context.Context, in Namespace, name string) (T, error) {
	return bridge.Get[T](ctx, in.handle(), name)
}

// Set sets an attribute.
func (o *Object) Set(ctx context.Context, name string, value any) error {
	return o.handle().Set(ctx, name, value)
}

// String returns str(o), or a description of why that failed or took over a second.
func (o *Object) String() string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	text, err := o.handle().Text(ctx)
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

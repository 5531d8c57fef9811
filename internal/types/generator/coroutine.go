package generator

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// wrapper is the iterator that a coroutine's __await__ returns.
type wrapper struct {
	object.Header
	coroutine *generator
}

var wrapperType = object.NewType[wrapper]("coroutine_wrapper", object.ObjectType, 0)

func init() {
	vm.CoroutineType.Define(object.Spec{
		Slots: object.Slots{Repr: repr, Await: func(_ *object.Thread, v object.Value) (object.Value, error) {
			return (&wrapper{wrapperType.ObjectHeader(), object.Unchecked[generator](v)}).Value(), nil
		}},
		Members: func() []object.Member {
			members := append(commonMembers("cr", "await"), protocol(func(g *generator) *generator { return g })...)
			return append(members, running("cr"), bind.ReadOnly("cr_origin", func(g *generator) object.Value { return g.Extra.Load() }))
		},
	})
	wrapperType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: func(t *object.Thread, v object.Value) (object.Value, error) {
			return next(t, object.Unchecked[wrapper](v).coroutine.Value())
		}},
		Members: func() []object.Member { return protocol(func(w *wrapper) *generator { return w.coroutine }) },
	})
}

// trackOrigin sets cr_origin, if the thread has asked for it.
func trackOrigin(t *object.Thread, g *generator) {
	depth := t.CoroutineOriginDepth
	if depth == 0 {
		return
	}
	var frames []object.Value
	for f := vm.Caller(t, 1); f != nil && len(frames) < depth; f = f.Back() {
		entry := object.NewTuple(object.NewStr(f.Code().Filename).Value(), object.Int(f.Line()), object.NewStr(f.Code().Name).Value())
		frames = append(frames, entry.Value())
	}
	g.Extra.Store(object.NewTuple(frames...).Value())
}

func warnUnawaited(t *object.Thread, g *generator) {
	warn, err := object.ImportFrom(t, "warnings", "_warn_unawaited_coroutine")
	if err == nil {
		_, err = object.Call(t, warn, g.Value())
	}
	if err == nil {
		return
	}
	report := func(err error) {
		object.Hooks.Unraisable(t, err, "Exception ignored while finalizing coroutine "+object.SafeRepr(t, g.Value()), object.Nil)
	}
	if !warn.IsNil() {
		report(err)
	}
	// The program may have broken the warnings module, or turned the warning into an error.
	if !object.ErrorIs(err, object.RuntimeWarning) {
		if err = object.Warn(t, object.RuntimeWarning, "coroutine '%s' was never awaited", object.Unchecked[object.Str](qualName(g))); err != nil {
			report(err)
		}
	}
}

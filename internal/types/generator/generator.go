// Package generator is the Python face of generators, coroutines and asynchronous generators.
package generator

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

type generator = vm.Generator

func init() {
	vm.GeneratorHooks.Created = trackOrigin
	vm.GeneratorHooks.Abandoned = abandoned
	vm.GeneratorHooks.WrapYield = wrapYield
	vm.GeneratorType.Define(object.Spec{
		Slots: object.Slots{Repr: repr, Iter: object.Self, Next: next},
		Members: func() []object.Member {
			return append(commonMembers("gi", "yieldfrom"), append(protocol(func(g *generator) *generator { return g }), running("gi"))...)
		},
	})
}

// commonMembers returns what all three types have. Their attributes differ in prefix.
func commonMembers(prefix, delegate string) []object.Member {
	attr := func(name string, get func(*object.Thread, *generator) object.Value) bind.Attr {
		return bind.Getter(prefix+"_"+name, func(t *object.Thread, g *generator) (object.Value, error) { return get(t, g).OrNone(), nil })
	}
	return []object.Member{
		nameAttr("__name__", name, func(g *generator) *object.Field { return &g.Name }),
		nameAttr("__qualname__", qualName, func(g *generator) *object.Field { return &g.QualName }),
		attr("code", func(_ *object.Thread, g *generator) object.Value { return g.Code.Value() }),
		attr("frame", func(t *object.Thread, g *generator) object.Value { return g.FrameObject(t) }),
		attr("suspended", func(t *object.Thread, g *generator) object.Value { return object.Bool(g.Suspended(t)) }),
		attr(delegate, func(t *object.Thread, g *generator) object.Value { return g.Delegate(t) }),
		bind.ClassGetItem(),
	}
}

func running(prefix string) object.Member {
	return bind.Getter(prefix+"_running", func(_ *object.Thread, g *generator) (object.Value, error) { return object.Bool(g.Running()), nil })
}

// protocol returns send, throw and close for a T that stands for a generator.
func protocol[T any](of func(T) *generator) []object.Member {
	return []object.Member{
		bind.F2("send($self, value, /)", func(t *object.Thread, self T, v object.Value) (object.Value, error) {
			return yielded(of(self).Send(t, v))
		}).Doc("Resume with a value, and return the next one that is yielded."),
		bind.F4("throw($self, typ, val=?, tb=?, /)", func(t *object.Thread, self T, typ, val, tb object.Value) (object.Value, error) {
			thrown, err := newThrown(t, "throw", typ, val, tb)
			if err != nil {
				return object.Nil, err
			}
			return yielded(thrown.into(t, of(self), true))
		}),
		bind.F1("close($self, /)", func(t *object.Thread, self T) (object.Value, error) { return of(self).Close(t) }),
	}
}

func name(g *generator) object.Value     { return nameOr(&g.Name, g.Code.Name) }
func qualName(g *generator) object.Value { return nameOr(&g.QualName, g.Code.QualName) }

func nameOr(field *object.Field, otherwise string) object.Value {
	if v := field.Load(); !v.IsNil() {
		return v
	}
	return object.Intern(otherwise).Value()
}

func nameAttr(attr string, get func(*generator) object.Value, field func(*generator) *object.Field) bind.Attr {
	return bind.GetSet(attr,
		func(_ *object.Thread, g *generator) (object.Value, error) { return get(g), nil },
		func(_ *object.Thread, g *generator, v object.Value) error {
			if !object.IsStr(v.OrNone()) {
				return object.TypeError.Errorf("%s must be set to a string object", attr)
			}
			field(g).Store(v)
			return nil
		})
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Sprintf(t, "<%s object %s at %#x>", v.TypeName(), qualName(object.Unchecked[generator](v)), v.ID())
}

func next(t *object.Thread, v object.Value) (object.Value, error) {
	step, err := object.Unchecked[generator](v).Send(t, object.None)
	if err == nil && step.Returned && step.Value.IsNone() {
		return object.Nil, nil
	}
	return yielded(step, err)
}

// yielded turns a return into StopIteration.
func yielded(step vm.Step, err error) (object.Value, error) {
	if err == nil && step.Returned {
		return object.Nil, vm.Stop(step.Value)
	}
	return step.Value, err
}

// thrown holds the one to three arguments of throw().
type thrown []object.Value

func newThrown(t *object.Thread, method string, typ, val, tb object.Value) (thrown, error) {
	if val.IsNil() {
		return thrown{typ}, nil
	}
	err := object.Warn(t, object.DeprecationWarning,
		"the (type, exc, tb) signature of %s() is deprecated, use the single-arg signature instead.", method)
	if tb.IsNil() {
		return thrown{typ, val}, err
	}
	return thrown{typ, val, tb}, err
}

// into throws into g. If closes is set, GeneratorExit closes g's delegate.
func (args thrown) into(t *object.Thread, g *generator, closes bool) (vm.Step, error) {
	class, ok := object.AsType(args[0])
	if !ok {
		class = args[0].Type()
	}
	return g.Throw(t, args, closes && class.IsSubtype(object.GeneratorExit), func() (*object.Exception, error) { return args.exception(t) })
}

func (args thrown) exception(t *object.Thread) (*object.Exception, error) {
	padded := append(args[:len(args):len(args)], object.None, object.None)
	typ, val, tb := padded[0], padded[1], padded[2]
	if !tb.IsNone() && !tb.Is(object.TracebackType) {
		return nil, object.TypeError.Errorf("throw() third argument must be a traceback object")
	}
	e, isInstance := object.AsException(typ)
	if class, ok := object.AsExceptionClass(typ); ok {
		e = instanceOf(t, class, val)
	} else if !isInstance {
		return nil, object.TypeError.Errorf("exceptions must be classes or instances deriving from BaseException, not %s", typ.TypeName())
	} else if !val.IsNone() {
		return nil, object.TypeError.Errorf("instance exception may not have a separate value")
	}
	if !tb.IsNone() {
		e.Traceback.Store(tb)
	}
	return e, nil
}

// instanceOf returns the instance of class that val describes, or the exception from making it.
func instanceOf(t *object.Thread, class *object.Type, val object.Value) *object.Exception {
	if e, ok := object.AsException(val); ok && val.IsA(class) {
		return e
	}
	args := []object.Value{val}
	if tuple, ok := object.AsTuple(val); ok {
		args = tuple.Items()
	} else if val.IsNone() {
		args = nil
	}
	return object.AsError(object.Raise(t, class.Value(), args...))
}

// abandoned deals with a coroutine that was never awaited, and with an
// asynchronous generator that an event loop has asked to finalize.
func abandoned(t *object.Thread, g *generator) (handled bool, err error) {
	switch g.Type() {
	case vm.CoroutineType:
		if !g.Suspended(t) {
			warnUnawaited(t, g)
		}
	case vm.AsyncGeneratorType:
		if s := stateOf(g); !s.finalizer.Load().IsNilOrNone() && s.closed.Load() == 0 {
			_, err = object.Call(t, s.finalizer.Load(), g.Value())
			return true, err
		}
	}
	return false, nil
}

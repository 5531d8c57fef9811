package asyncio

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// awaiter is what `await future` drives. It yields the future to the task if that
// has to wait, and then returns its result.
type awaiter struct {
	object.Header
	future object.Ref[future] // nil once closed
}

var awaiterType = object.NewType[awaiter]("_asyncio.FutureIter", object.ObjectType, 0)

func init() {
	vm.AddStepper(awaiterType, advance)
	awaiterType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: func(t *thread, v value) (value, error) { return send(t, v, object.None) }},
		Members: func() []object.Member {
			return []object.Member{
				bind.F2("send($self, value, /)", send),
				bind.F4("throw($self, type, value=?, traceback=?, /)", throw),
				bind.F1("close($self, /)", func(_ *thread, a *awaiter) (value, error) {
					a.future.Store(nil)
					return object.None, nil
				}),
			}
		},
	})
}

func awaitFuture(_ *thread, v value) (value, error) {
	f := object.Unchecked[future](v)
	a := object.NewWords[awaiter]()
	a.Header, a.future = awaiterType.ObjectHeader(), object.RefOf(f)
	return a.Value(), f.checkInitialized()
}

func send(t *thread, self, sent value) (value, error) { return vm.AsSent(advance(t, self, sent)) }

func advance(t *thread, v, _ value) (vm.Step, error) {
	switch f := object.Unchecked[awaiter](v).future.Load(); {
	case f == nil:
		return vm.Step{Value: object.None, Returned: true}, nil
	case !f.isPending():
		result, err := futureResult(t, f)
		return vm.Step{Value: result, Returned: true}, err
	case f.blocking.Load() != 0:
		return vm.Step{}, object.RuntimeError.Errorf("await wasn't used with future")
	default:
		f.blocking.Store(1)
		return vm.Step{Value: f.Value()}, nil
	}
}

func throw(t *thread, a *awaiter, thrown, argument, traceback value) (_ value, err error) {
	if !argument.IsNil() {
		const message = "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead."
		if err := object.Warn(t, object.DeprecationWarning, message); err != nil {
			return object.Nil, err
		}
	}
	if !traceback.IsNilOrNone() && !traceback.Is(object.TracebackType) {
		return object.Nil, object.TypeError.Errorf("throw() third argument must be a traceback")
	}
	if thrown, err = instantiate(t, thrown, argument.OrNone()); err != nil {
		return object.Nil, err
	}
	if e, ok := object.AsException(thrown); ok && !traceback.IsNilOrNone() {
		e.Traceback.Store(traceback)
	}
	a.future.Store(nil)
	return object.Nil, raise(thrown, nil)
}

func instantiate(t *thread, thrown, argument value) (value, error) {
	switch class, isClass := object.AsExceptionClass(thrown); {
	case isClass && argument.IsA(class):
		return argument, nil
	case isClass && argument.IsNone():
		return object.Call(t, thrown)
	case isClass:
		return object.Call(t, thrown, argument)
	case !thrown.IsA(object.BaseException):
		return object.Nil, object.TypeError.Errorf("exceptions must be classes deriving BaseException or instances of such a class")
	case !argument.IsNone():
		return object.Nil, object.TypeError.Errorf("instance exception may not have a separate value")
	}
	return thrown, nil
}

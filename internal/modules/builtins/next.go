package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func nextMembers() []object.Member {
	return []object.Member{
		bind.F2("next(iterator, default=?, /)", next).Doc("Return the iterator's next item, or default if it is exhausted."),
		bind.F1("aiter(async_iterable, /)", asyncIter).Doc("Return an asynchronous iterator over an asynchronous iterable."),
		bind.F2("anext(aiterator, default=?, /)", asyncNext).Doc("Return an awaitable for the iterator's next item, or for default if it is exhausted."),
	}
}

func next(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	item, err := object.Advance(t, iterator)
	switch {
	case err == nil && !item.IsNil():
		return item, nil
	case !fallback.IsNil() && (err == nil || object.ErrorIs(err, object.StopIteration)):
		return fallback, nil
	case err == nil:
		err = object.NewException(object.StopIteration)
	}
	return object.Nil, err
}

func asyncIter(t *object.Thread, iterable object.Value) (object.Value, error) {
	aiter := iterable.Type().Slots().AIter
	if aiter == nil {
		return object.Nil, object.TypeError.Errorf("'%s' object is not an async iterable", iterable.TypeName())
	}
	it, err := aiter(t, iterable)
	if err == nil && it.Type().Slots().ANext == nil {
		err = object.TypeError.Errorf("aiter() returned not an async iterator of type '%s'", it.TypeName())
	}
	return it, err
}

func asyncNext(t *object.Thread, iterator, fallback object.Value) (object.Value, error) {
	anext := iterator.Type().Slots().ANext
	if anext == nil {
		return object.Nil, object.TypeError.Errorf("'%s' object is not an async iterator", iterator.TypeName())
	}
	awaitable, err := anext(t, iterator)
	if err != nil || fallback.IsNil() {
		return awaitable, err
	}
	return (&awaitWithDefault{Header: awaitWithDefaultType.ObjectHeader(), awaitable: awaitable, fallback: fallback}).Value(), nil
}

// awaitWithDefault awaits an awaitable, and turns its StopAsyncIteration into a result.
type awaitWithDefault struct {
	object.Header
	awaitable, fallback object.Value
	iterator            object.Field
}

var awaitWithDefaultType = object.NewType[awaitWithDefault]("anext_awaitable", object.ObjectType, 0)

func init() {
	awaitWithDefaultType.Define(object.Spec{
		Slots: object.Slots{Await: object.Self, Iter: object.Self, Next: func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Unchecked[awaitWithDefault](v).step(t, func(it object.Value) (object.Value, error) { return object.Advance(t, it) })
		}},
		Members: func() []object.Member {
			return []object.Member{forwarded("send", "($self, arg, /)"), forwarded("throw", "($self, *args)"), forwarded("close", "($self, /)")}
		},
	})
}

func forwarded(name, signature string) object.Member {
	return bind.Raw(name+signature, func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return object.Unchecked[awaitWithDefault](args[0]).step(t, func(it object.Value) (object.Value, error) {
			method, err := object.GetAttr(t, it, object.Intern(name))
			if err != nil {
				return object.Nil, err
			}
			return object.CallKw(t, method, args[1:], kw)
		})
	})
}

func (a *awaitWithDefault) step(t *object.Thread, advance func(iterator object.Value) (object.Value, error)) (result object.Value, err error) {
	it := a.iterator.Load()
	if it.IsNil() {
		if it, err = vm.Awaitable(t, a.awaitable); err == nil && !object.IsIterator(it) {
			it, err = it.Type().Slots().Await(t, it) // a coroutine
		}
		if err != nil {
			return object.Nil, err
		}
		a.iterator.Store(it)
	}
	if result, err = advance(it); object.ErrorIs(err, object.StopAsyncIteration) {
		err = object.NewException(object.StopIteration, a.fallback)
	}
	return result, err
}

package collection

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type callableIterator struct {
	object.Header
	callable object.Field // Nil once exhausted
	sentinel object.Value
	// direct, if set, does what calling callable does, given the callable's receiver.
	direct object.UnaryFunc
}

var callableIteratorType = object.NewType[callableIterator]("callable_iterator", object.ObjectType, 0)

func init() {
	callableIteratorType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: nextByCalling},
		Members: func() []object.Member {
			return []object.Member{bind.F1("__reduce__($self, /)", reduceCallableIterator)}
		},
	})
}

// NewCallableIterator returns iter(callable, sentinel).
func NewCallableIterator(callable, sentinel object.Value) object.Value {
	return (&callableIterator{callableIteratorType.ObjectHeader(), object.FieldOf(callable), sentinel, nil}).Value()
}

// NewMethodIterator returns iter(method, None) for a bound built-in method, which direct implements.
func NewMethodIterator(method *object.Builtin, direct object.UnaryFunc) object.Value {
	return (&callableIterator{callableIteratorType.ObjectHeader(), object.FieldOf(method.Value()), object.None, direct}).Value()
}

func nextByCalling(t *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[callableIterator](v)
	callable := it.callable.Load()
	if callable.IsNil() {
		return object.Nil, nil
	}
	if it.direct != nil {
		item, err := it.direct(t, object.Unchecked[object.Builtin](callable).Self)
		if err == nil && item.IsNone() {
			it.callable.Store(object.Nil)
			return object.Nil, nil
		}
		return item, err
	}
	item, err := object.Call(t, callable)
	ended := object.ErrorIs(err, object.StopIteration)
	if err == nil {
		if ended = it.callable.Load().IsNil(); !ended {
			ended, err = object.Equal(t, it.sentinel, item)
		}
	}
	if ended {
		it.callable.Store(object.Nil)
		return object.Nil, nil
	}
	return item, err
}

func reduceCallableIterator(t *object.Thread, it *callableIterator) (object.Value, error) {
	iter, err := Builtin(t, "iter")
	if err != nil {
		return object.Nil, err
	}
	if callable := it.callable.Load(); !callable.IsNil() {
		return Tuple(iter, Tuple(callable, it.sentinel)), nil
	}
	return Tuple(iter, Tuple(Tuple())), nil
}

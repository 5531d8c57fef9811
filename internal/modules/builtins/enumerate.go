package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

type enumerator struct {
	object.Header
	source object.Value
	count  collection.Counter
}

var enumerateType = object.NewType[enumerator]("enumerate", object.ObjectType, object.Subclassable)

func init() {
	ops.AddQuickCall("enumerate", 1, quickEnumerate)
	ops.AddQuickCall("enumerate", 2, quickEnumerate)
	enumerateType.Define(object.Spec{
		Doc:   "An iterator of (count, item) pairs, counting from start.",
		Slots: object.Slots{Iter: object.Self, Next: collection.PairsAsTuples(nextCounted), NextPair: nextCounted, Fill: fillCounted},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("enumerate($type, /, iterable, start=0)", newEnumerator)),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, e *enumerator) (object.Value, error) {
					return collection.Tuple(e.Type().Value(), collection.Tuple(e.source, e.count.Peek())), nil
				}),
				bind.ClassGetItem(),
			}
		},
	})
}

// quickEnumerate makes the commonest enumerate in one allocation.
func quickEnumerate(t *object.Thread, iterable, start, _, _ object.Value) (_ object.Value, err error) {
	if start.IsNil() {
		start = object.SmallInt(0)
	} else if !start.IsSmall() {
		return object.Nil, nil
	}
	e := object.NewWords[struct {
		enumerator
		room object.SeqIterator
	}]()
	e.Header = enumerateType.ObjectHeader()
	e.count.Init(t, start, object.SmallInt(1))
	e.source, err = ops.IterIn(t, iterable, &e.room)
	return e.Value(), err
}

func newEnumerator(t *object.Thread, cls *object.Type, iterable, start object.Value) (object.Value, error) {
	start, err := object.Index(t, start)
	if err != nil {
		return object.Nil, err
	}
	e := object.New[enumerator](t, cls)
	e.count.Init(t, object.ExactInt(start), object.SmallInt(1))
	e.source, err = object.Iter(t, iterable)
	return e.Value(), err
}

func nextCounted(t *object.Thread, v object.Value) (count, item object.Value, err error) {
	e := object.Unchecked[enumerator](v)
	if item, err = object.Advance(t, e.source); err != nil || item.IsNil() {
		return object.Nil, object.Nil, err
	}
	count, err = e.count.Next(t)
	return count, item, err
}

func fillCounted(t *object.Thread, v object.Value, into []object.Value) int {
	e := object.Unchecked[enumerator](v)
	n := object.Fill(t, e.source, into)
	for i, item := range into[:n] {
		count, _ := e.count.Next(t) // adding ints cannot fail
		into[i] = object.NewPair(count, item)
	}
	return n
}

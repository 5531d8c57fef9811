// Package itertools implements itertools.
//
// Threads that share one of these iterators cannot corrupt it. count, repeat and the combinatoric
// iterators give each item once; with the others, an item may be seen twice or missed.
package itertools

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("itertools", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			accumulateType, batchedType, chainType, combinationsType, multisetsType, compressType, countType, cycleType,
			dropWhileType, filterFalseType, groupByType, groupType, isliceType, pairwiseType, permutationsType,
			productType, repeatType, starMapType, takeWhileType, teeType, zipLongestType,
			bind.F2("tee(iterable, n=2, /)", makeTees).Doc("Return a tuple of n independent iterators over an iterable."),
		)
		return nil
	})
}

func declare[T any](name string) *object.Type {
	return object.NewType[T]("itertools."+name, object.ObjectType, object.Subclassable)
}

// create is object.New for a T that object.NewWords can make.
func create[T any](t *object.Thread, cls *object.Type) *T {
	if cls.Has(object.Heap) {
		return object.New[T](t, cls)
	}
	it := object.NewWords[T]()
	*(*object.Header)(unsafe.Pointer(it)) = cls.ObjectHeader()
	return it
}

// define gives an iterator type its behaviour. A constructor's first parameter is $type.
func define(typ *object.Type, next object.UnaryFunc, constructor bind.Def, doc string, members ...object.Member) {
	typ.Define(object.Spec{
		Doc:     doc,
		Slots:   object.Slots{Iter: object.Self, Next: next},
		Members: func() []object.Member { return append(members, bind.New(constructor)) },
	})
}

// byPosition declares a constructor of typ that takes from least to most arguments, and no keywords.
func byPosition(typ *object.Type, parameters string, least, most int, construct func(*object.Thread, *object.Type, []object.Value) (object.Value, error)) bind.Def {
	return bind.Raw("new($type, "+parameters+")", func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		cls, args, err := collection.NewArgs(typ, args, kw, least, most)
		if err != nil {
			return object.Nil, err
		}
		return construct(t, cls, args)
	})
}

// defineFill gives an iterator type its Fill slot.
func defineFill[T any](typ *object.Type, fill func(*T, *object.Thread, []object.Value) int) {
	typ.Define(object.Spec{Slots: object.Slots{Fill: func(t *object.Thread, v object.Value, into []object.Value) int {
		return fill(object.Unchecked[T](v), t, into)
	}}})
}

package builtins

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A lockstep is a zip or a map: it takes an item from each of its sources at a time.
type lockstep struct {
	object.Header
	function object.Value // Nil in a zip
	sources  []object.Value
	strict   object.Word
}

var (
	zipType = object.NewType[lockstep]("zip", object.ObjectType, object.Subclassable)
	mapType = object.NewType[lockstep]("map", object.ObjectType, object.Subclassable)
)

func init() {
	ops.AddQuickCall("zip", 2, zipTwo)
	ops.AddQuickCall("map", 2, mapOne)
	ops.AddQuickCall("map", 3, mapTwo)
	const strictDoc = "\nIt ends with the shortest iterable; with strict, one that ends early is a ValueError."
	zipType.Define(object.Spec{
		Doc:     "An iterator of tuples that hold an item from each iterable." + strictDoc,
		Slots:   object.Slots{Iter: object.Self, Next: nextZipped, NextPair: nextZippedPair},
		Members: lockstepMembers(bind.Raw("zip($type, /, *iterables, strict=False)", newZip)),
	})
	mapType.Define(object.Spec{
		Doc:     "An iterator of what a function returns for an item from each iterable." + strictDoc,
		Slots:   object.Slots{Iter: object.Self, Next: nextMapped, Fill: fillMapped},
		Members: lockstepMembers(bind.Raw("map($type, function, iterable, /, *iterables, strict=False)", newMap)),
	})
}

func lockstepMembers(constructor bind.Def) func() []object.Member {
	return func() []object.Member {
		return []object.Member{
			bind.New(constructor),
			bind.F1("__reduce__($self, /)", reduceLockstep),
			bind.F2("__setstate__($self, state, /)", func(_ *object.Thread, l *lockstep, strict bool) (object.Value, error) {
				l.setStrict(strict)
				return object.None, nil
			}),
		}
	}
}

func (l *lockstep) setStrict(strict bool) {
	if l.strict.Store(0); strict {
		l.strict.Store(1)
	}
}

// newLockstep makes one with no sources yet, and returns the positional arguments.
func newLockstep(t *object.Thread, name string, args []object.Value, kw *object.Tuple) (*lockstep, []object.Value, error) {
	l := object.New[lockstep](t, object.Unchecked[object.Type](args[0]))
	given, keywords := object.SplitArgs(args[1:], kw)
	for i, v := range keywords {
		if keyword := object.Unchecked[object.Str](kw.At(i)).String(); keyword != "strict" {
			return nil, nil, collection.UnexpectedKeyword(name, keyword, "strict")
		}
		strict, err := object.Truth(t, v)
		if err != nil {
			return nil, nil, err
		}
		l.setStrict(strict)
	}
	return l, given, nil
}

func newZip(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	l, args, err := newLockstep(t, "zip", args, kw)
	if err != nil {
		return object.Nil, err
	}
	l.sources, err = collection.Iterators(t, args)
	return l.Value(), err
}

func zipTwo(t *object.Thread, a, b, _, _ object.Value) (object.Value, error) {
	return lockstepOfTwo(t, zipType, object.Nil, a, b)
}

func mapTwo(t *object.Thread, function, a, b, _ object.Value) (object.Value, error) {
	return lockstepOfTwo(t, mapType, function, a, b)
}

// lockstepOfTwo takes one allocation.
func lockstepOfTwo(t *object.Thread, typ *object.Type, function, a, b object.Value) (_ object.Value, err error) {
	z := object.NewWords[struct {
		lockstep
		pair [2]object.Value
		room [2]object.SeqIterator
	}]()
	z.Header, z.function, z.sources = typ.ObjectHeader(), function, z.pair[:]
	if z.pair[0], err = ops.IterIn(t, a, &z.room[0]); err == nil {
		z.pair[1], err = ops.IterIn(t, b, &z.room[1])
	}
	return z.Value(), err
}

// mapOne makes the commonest map in one allocation.
func mapOne(t *object.Thread, function, iterable, _, _ object.Value) (_ object.Value, err error) {
	m := object.NewWords[struct {
		lockstep
		one  [1]object.Value
		room object.SeqIterator
	}]()
	m.Header, m.function, m.sources = mapType.ObjectHeader(), function, m.one[:]
	m.one[0], err = ops.IterIn(t, iterable, &m.room)
	return m.Value(), err
}

func newMap(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	l, args, err := newLockstep(t, "map", args, kw)
	if err != nil {
		return object.Nil, err
	} else if len(args) < 2 {
		return object.Nil, object.TypeError.Errorf("map() must have at least two arguments.")
	}
	l.function = args[0]
	l.sources, err = collection.Iterators(t, args[1:])
	return l.Value(), err
}

// fill stores an item from each source, and reports whether all had one.
func (l *lockstep) fill(t *object.Thread, items []object.Value) (bool, error) {
	for i, source := range l.sources {
		item, err := object.Advance(t, source)
		if err != nil || item.IsNil() {
			if l.strict.Load() != 0 && (err == nil || object.ErrorIs(err, object.StopIteration)) {
				err = l.checkAllEnded(t, i)
			}
			return false, err
		}
		items[i] = item
	}
	return len(l.sources) > 0, nil
}

func (l *lockstep) checkAllEnded(t *object.Thread, first int) error {
	if first > 0 {
		return l.unevenError(first, "shorter")
	}
	for i := 1; i < len(l.sources); i++ {
		if item, err := object.Next(t, l.sources[i]); err != nil {
			return err
		} else if !item.IsNil() {
			return l.unevenError(i, "longer")
		}
	}
	return nil
}

func (l *lockstep) unevenError(i int, how string) error {
	name, others := "map", "argument 1"
	if l.function.IsNil() {
		name = "zip"
	}
	if i > 1 {
		others = fmt.Sprintf("arguments 1-%d", i)
	}
	return object.ValueError.Errorf("%s() argument %d is %s than %s", name, i+1, how, others)
}

func nextZipped(t *object.Thread, v object.Value) (object.Value, error) {
	l := object.Unchecked[lockstep](v)
	if len(l.sources) == 2 {
		a, b, err := nextZippedPair(t, v)
		if b.IsNil() {
			return object.Nil, err
		}
		return object.NewPair(a, b), nil
	}
	tuple := object.MakeTuple(len(l.sources))
	defer t.Pop(t.Hold(tuple.Value()))
	if ok, err := l.fill(t, tuple.Items()); !ok {
		return object.Nil, err
	}
	return tuple.Value(), nil
}

func nextZippedPair(t *object.Thread, v object.Value) (a, b object.Value, err error) {
	l := object.Unchecked[lockstep](v)
	if len(l.sources) != 2 {
		a, err = nextZipped(t, v)
		return a, object.Nil, err
	}
	pair := t.Push(2)
	ok, err := l.fill(t, pair)
	if ok {
		a, b = pair[0], pair[1]
	}
	t.Pop(pair)
	return a, b, err
}

func nextMapped(t *object.Thread, v object.Value) (result object.Value, err error) {
	l := object.Unchecked[lockstep](v)
	if len(l.sources) == 1 {
		item, err := object.Advance(t, l.sources[0])
		if err != nil || item.IsNil() {
			return object.Nil, err
		}
		return object.Call1(t, l.function, item)
	}
	args := t.Push(len(l.sources))
	ok, err := l.fill(t, args)
	if ok && len(args) == 2 {
		result, err = object.Call2(t, l.function, args[0], args[1])
	} else if ok {
		result, err = object.CallKw(t, l.function, args, nil)
	}
	t.Pop(args)
	return result, err
}

func reduceLockstep(_ *object.Thread, l *lockstep) (object.Value, error) {
	args := l.sources
	if !l.function.IsNil() {
		args = append([]object.Value{l.function}, args...)
	}
	if l.strict.Load() != 0 {
		return collection.Tuple(l.Type().Value(), collection.Tuple(args...), object.True), nil
	}
	return collection.Tuple(l.Type().Value(), collection.Tuple(args...)), nil
}

package itertools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A stage applies a function to the items of an iterator.
type stage struct {
	object.Header
	function object.Value
	source   object.Source
	switched object.Word // 1 once the predicate of dropwhile or takewhile has been false
}

type compress struct {
	object.Header
	data, selectors object.Source
}

type islice struct {
	object.Header
	source      object.Source
	stop, step  int         // stop is -1 for no end
	taken, next object.Word // indexes in the source
}

var (
	dropWhileType   = declare[stage]("dropwhile")
	takeWhileType   = declare[stage]("takewhile")
	filterFalseType = declare[stage]("filterfalse")
	compressType    = declare[compress]("compress")
	isliceType      = declare[islice]("islice")
)

func init() {
	defineFill(isliceType, (*islice).fill)
	defineStage(dropWhileType, "predicate", nextAfterDropping, "Give the items from the first for which predicate is false.")
	defineStage(takeWhileType, "predicate", nextWhileTaking, "Give the items before the first for which predicate is false.")
	defineStage(filterFalseType, "function", nextFalse, "Give the items for which function is false, or the false items if it is None.")
	define(compressType, nextSelected, bind.F3("compress($type, /, data, selectors)", newCompress), "Give the items of data whose selectors are true.")
	define(isliceType, nextInSlice, byPosition(isliceType, "iterable, /, *bounds", 2, 4, newISlice), "Give the items that slice(*bounds) selects. No bound may be negative.")
}

func defineStage(typ *object.Type, parameter string, next object.UnaryFunc, doc string) {
	define(typ, next, byPosition(typ, parameter+", iterable, /", 2, 2, newStage), doc)
}

func newStage(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	s := create[stage](t, cls)
	s.function = args[0]
	return s.Value(), s.source.Open(t, args[1])
}

// nextTested returns the next item, and switches if the predicate is false for it.
func (s *stage) nextTested(t *object.Thread) (item object.Value, holds bool, err error) {
	if item, err = s.source.Next(t); item.IsNil() {
		return item, false, err
	}
	verdict, err := object.Call1(t, s.function, item)
	if err == nil {
		holds, err = object.Truth(t, verdict)
	}
	if !holds && err == nil {
		s.switched.Store(1)
	}
	return item, holds && err == nil, err
}

func nextAfterDropping(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[stage](v)
	for s.switched.Load() == 0 {
		item, holds, err := s.nextTested(t)
		if !holds {
			return item, err
		} else if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
	return s.source.Next(t)
}

func nextWhileTaking(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[stage](v)
	if s.switched.Load() != 0 {
		return object.Nil, nil
	}
	item, holds, err := s.nextTested(t)
	if !holds {
		item = object.Nil
	}
	return item, err
}

func nextFalse(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[stage](v)
	for {
		item, err := s.source.Next(t)
		if item.IsNil() {
			return object.Nil, err
		} else if holds, err := collection.Holds(t, s.function, item); !holds {
			return item, err
		} else if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
}

func newCompress(t *object.Thread, cls *object.Type, data, selectors object.Source) (object.Value, error) {
	c := create[compress](t, cls)
	c.data, c.selectors = data, selectors
	return c.Value(), nil
}

func nextSelected(t *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[compress](v)
	for {
		item, err := c.data.Next(t)
		if item.IsNil() {
			return object.Nil, err
		}
		selector, err := c.selectors.Next(t)
		if selector.IsNil() {
			return object.Nil, err
		}
		if selected, err := collection.Holds(t, object.None, selector); selected || err != nil {
			return item, err
		} else if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
}

// sliceBound converts a bound that is None or at least least, and otherwise raises message.
func sliceBound(t *object.Thread, v object.Value, absent, least int, message string) (int, error) {
	if v.IsNone() {
		return absent, nil
	}
	if n, err := object.Size(t, v, object.OverflowError); err == nil && n >= least {
		return n, nil
	}
	return 0, object.ValueError.Errorf("%s", message)
}

func newISlice(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	const valid = " for islice() must be None or an integer: 0 <= x <= sys.maxsize."
	bounds := [3]object.Value{object.None, args[1], object.None}
	if len(args) > 2 {
		copy(bounds[:], args[1:])
	}
	var start, step int
	var source object.Source
	stop, err := sliceBound(t, bounds[1], -1, 0, "Stop argument"+valid)
	if err == nil {
		start, err = sliceBound(t, bounds[0], 0, 0, "Indices"+valid)
	}
	if err == nil {
		step, err = sliceBound(t, bounds[2], 1, 1, "Step for islice() must be a positive integer or None.")
	}
	if err == nil {
		err = source.Open(t, args[0])
	}
	if err != nil {
		return object.Nil, err
	}
	s := object.New[islice](t, cls)
	s.source, s.next, s.stop, s.step = source, object.WordOf(start), stop, step
	return s.Value(), nil
}

func nextInSlice(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[islice](v)
	for s.taken.Load() < s.next.Load() {
		if skipped, err := s.source.NextOrDrop(t); skipped.IsNil() {
			return object.Nil, err
		}
		s.taken.Store(s.taken.Load() + 1)
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
	if s.stop >= 0 && s.taken.Load() >= s.stop {
		s.source.Drop()
	}
	item, err := s.source.NextOrDrop(t)
	s.taken.Store(s.taken.Load() + 1)
	next := s.next.Load() + s.step
	if next < 0 || s.stop >= 0 && next > s.stop {
		next = s.stop
	}
	s.next.Store(next)
	return item, err
}

func (s *islice) fill(t *object.Thread, into []object.Value) int {
	taken := s.taken.Load()
	if s.step != 1 || taken != s.next.Load() {
		return 0
	} else if s.stop >= 0 {
		into = into[:max(min(len(into), s.stop-taken), 0)]
	}
	n := s.source.Fill(t, into)
	s.taken.Store(taken + n)
	s.next.Store(taken + n)
	return n
}

package pickle

import (
	"bytes"
	"strconv"

	"github.com/gorgon-py/gorgon/internal/object"
)

// batchSize bounds how many items wait on the loader's stack.
const batchSize = 1000

// An entry is an item of a container. key is Nil unless that is a mapping, and value is Nil at the end.
type entry struct{ key, value object.Value }

// saveEntries adds what next yields to owner, which is on top of the stack, with
// the opcodes for one entry, if there is one, and for a batch.
func (s *saver) saveEntries(owner object.Value, one, batch byte, next func() (entry, error)) error {
	e, err := next()
	for index, pending := 0, 0; err == nil && !e.value.IsNil(); index++ {
		var following entry
		if following, err = next(); err != nil {
			break
		}
		last := following.value.IsNil()
		alone := pending == 0 && one != 0 && (last || s.protocol == 0)
		if pending == 0 && !alone {
			s.op(opMark)
		}
		if err = s.saveEntry(owner, e, index); alone {
			s.op(one)
		} else if pending++; last || pending == batchSize {
			s.op(batch)
			pending = 0
		}
		e = following
	}
	return err
}

func (s *saver) saveEntry(owner object.Value, e entry, index int) error {
	if !e.key.IsNil() {
		if err := s.save(e.key); err != nil {
			return err
		}
	}
	switch err := s.save(e.value); {
	case err == nil:
		return nil
	case !e.key.IsNil():
		return s.note(err, owner, "item "+object.SafeRepr(s.t, e.key))
	case owner.Is(object.SetType) || owner.Is(object.FrozenSetType):
		return s.note(err, owner, "element")
	default:
		return s.note(err, owner, "item "+strconv.Itoa(index))
	}
}

func (s *saver) saveItems(owner object.Value, items []object.Value) error {
	for i, item := range items {
		if err := s.saveEntry(owner, entry{value: item}, i); err != nil {
			return err
		}
	}
	return nil
}

// startContainer makes an empty v, with one of the opcodes that take a mark or nothing.
func (s *saver) startContainer(v object.Value, marked, empty byte) {
	if s.protocol == 0 {
		s.op(opMark, marked)
	} else {
		s.op(empty)
	}
	s.remember(v)
}

func (s *saver) saveList(list *object.List) error {
	s.startContainer(list.Value(), opList, opEmptyList)
	i := -1
	return s.saveEntries(list.Value(), opAppend, opAppends, func() (entry, error) {
		i++
		return entry{value: list.Get(i)}, nil
	})
}

func (s *saver) saveDict(d *object.Dict) error {
	s.startContainer(d.Value(), opDict, opEmptyDict)
	size, position := d.Len(), 0
	err := s.saveEntries(d.Value(), opSetItem, opSetItems, func() (entry, error) {
		if d.Len() != size {
			return entry{}, nil
		}
		var pair object.Pair
		pair, position = d.Next(position)
		return entry{pair.Key, pair.Value}, nil
	})
	if err == nil && d.Len() != size {
		err = object.RuntimeError.Errorf("dictionary changed size during iteration")
	}
	return err
}

func (s *saver) saveTuple(tuple *object.Tuple) error {
	n := tuple.Len()
	short := s.protocol >= 2 && n <= 3
	switch {
	case n == 0 && s.protocol == 0:
		s.op(opMark, opTuple)
		return nil
	case n == 0:
		s.op(opEmptyTuple)
		return nil
	case !short:
		s.op(opMark)
	}
	if err := s.saveItems(tuple.Value(), tuple.Items()); err != nil {
		return err
	}
	build, cleanup := byte(opTuple), []byte{opPopMark}
	if short {
		build, cleanup = byte(opTuple1+n-1), []byte{opPop, opPop, opPop}[:n]
	} else if s.protocol == 0 {
		cleanup = bytes.Repeat([]byte{opPop}, n+1)
	}
	s.finishImmutable(tuple.Value(), build, cleanup...)
	return nil
}

// finishImmutable builds v from its items on the stack, or discards them if saving them has built it.
func (s *saver) finishImmutable(v object.Value, build byte, cleanup ...byte) {
	if !s.recall(v, cleanup...) {
		s.op(build)
		s.remember(v)
	}
}

func (s *saver) saveSet(set *object.Set) error {
	v, items := set.Value(), set.Keys(s.t)
	if s.protocol < 4 {
		return s.saveCall(v, v.Type().Value(), object.NewList(s.t, items...).Value())
	}
	if set.Frozen() {
		s.op(opMark)
		err := s.saveItems(v, items)
		s.finishImmutable(v, opFrozenSet, opPopMark)
		return err
	}
	s.op(opEmptySet)
	s.remember(v)
	return s.saveEntries(v, 0, opAddItems, func() (e entry, _ error) {
		if len(items) > 0 {
			e.value, items = items[0], items[1:]
		}
		return e, nil
	})
}

package set

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func mutatingMembers() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("set($type, iterable=(), /)", construct)),
		bind.Init(bind.Raw("set($self, iterable=(), /)", initialize)),
		bind.F2("add($self, object, /)", add).Doc("Add an item, unless an equal one is there."),
		bind.F1("clear($self, /)", removeAll).Doc("Remove every item."),
		bind.F2("discard($self, object, /)", discard).Doc("Remove an item if it is there."),
		bind.F1("pop($self, /)", pop).Doc("Remove and return some item, or raise KeyError."),
		bind.F2("remove($self, object, /)", remove).Doc("Remove an item, or raise KeyError."),
		bind.F2("update($self, /, *others)", changeByAll((*object.Set).Update)).Doc("Add the items of the others."),
		bind.F2("difference_update($self, /, *others)", changeByAll((*object.Set).DifferenceUpdate)).Doc("Remove the items of the others."),
		bind.F2("intersection_update($self, /, *others)", func(t *object.Thread, s *object.Set, others *object.Tuple) (object.Value, error) {
			return object.None, s.IntersectionUpdate(t, others.Items()...)
		}).Doc("Keep only the items that are in all of the others."),
		bind.F2("symmetric_difference_update($self, other, /)", func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
			return object.None, s.SymmetricDifferenceUpdate(t, other)
		}).Doc("Remove the items that other has too, and add the rest of its items."),
	}
}

func construct(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	return object.NewSetOf(t, object.Unchecked[object.Type](args[0])).Value(), nil
}

func initialize(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, collection.NoKeywords("set")
	}
	s := setOf(args[0])
	if len(args) > 2 {
		return object.Nil, object.CheckArgCount(s.Type().Name(), len(args)-1, 0, 1)
	}
	if s.Clear(t); len(args) == 1 {
		return object.None, nil
	}
	return object.None, s.Update(t, args[1])
}

func add(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
	return object.None, s.Add(t, key)
}

func removeAll(t *object.Thread, s *object.Set) (object.Value, error) {
	s.Clear(t)
	return object.None, nil
}

func discard(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
	_, err := s.Discard(t, key)
	return object.None, err
}

func remove(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
	found, err := s.Discard(t, key)
	if !found && err == nil {
		err = object.KeyErrorFor(key)
	}
	return object.None, err
}

func pop(t *object.Thread, s *object.Set) (object.Value, error) {
	if key := s.Pop(t); !key.IsNil() {
		return key, nil
	}
	return object.Nil, object.KeyError.Errorf("pop from an empty set")
}

func changeByAll(update change) func(*object.Thread, *object.Set, *object.Tuple) (object.Value, error) {
	return func(t *object.Thread, s *object.Set, others *object.Tuple) (object.Value, error) {
		for _, other := range others.Items() {
			if err := update(s, t, other); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	}
}

func inplaceOperator(update change) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if _, ok := object.AsSet(b); !ok {
			return object.NotImplemented, nil
		}
		return a, update(setOf(a), t, b)
	}
}

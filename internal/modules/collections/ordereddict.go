package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// An OrderedDict's order is that of the dict that it is.
type orderedDict struct{ object.Dict }

var orderedDictType = object.NewType[orderedDict]("collections.OrderedDict", object.DictType, object.Subclassable|object.HasDict|object.WeakRefable)

func init() {
	slots := object.Slots{Repr: orderedRepr, Compare: compareOrdered}
	slots.Iter = func(t *object.Thread, v object.Value) (object.Value, error) {
		return newOrderedIterator(t, dictOf(v), object.DictKeys, false), nil
	}
	slots.Snapshot = func(t *object.Thread, v object.Value) []object.Value { return object.DictKeys.Snapshot(t, dictOf(v)) }
	slots.Binary[object.Or] = orderedUnion
	slots.Inplace[object.Or] = func(t *object.Thread, a, b object.Value) (object.Value, error) { return a, updateFrom(t, a, b) }
	orderedDictType.Define(object.Spec{Doc: "A dict that can reorder its keys, and whose equality depends on their order.", Slots: slots, Members: orderedMembers})
}

func orderedMembers() []object.Member {
	return []object.Member{
		bind.Init(bind.Raw("OrderedDict($self, /, *args, **kwargs)", orderedUpdater("expected at most 1 argument, got %d"))),
		bind.Raw("update($self, /, *args, **kwargs)", orderedUpdater("update() takes at most 1 positional argument (%d given)")).Doc("Set the entries of a mapping or the pairs of an iterable, and then the keyword arguments."),
		bind.F3("fromkeys($type, /, iterable, value=None)", collection.FromKeys).Doc("Return a new one that maps each item of an iterable to value."),
		bind.F1("copy($self, /)", copyOrdered).Doc("Return a new one with the same entries."),
		bind.F1("keys($self, /)", orderedViewMaker(object.DictKeys)).Doc("Return a live, set-like view of the keys."),
		bind.F1("values($self, /)", orderedViewMaker(object.DictValues)).Doc("Return a live view of the values."),
		bind.F1("items($self, /)", orderedViewMaker(object.DictItems)).Doc("Return a live, set-like view of the (key, value) pairs."),
		bind.F3("move_to_end($self, /, key, last=True)", moveToEnd).Doc("Make an existing key the last, or the first."),
		bind.F3("pop($self, /, key, default=?)", popOrdered).Doc("Remove key and return its value. If it is missing, return default or raise KeyError."),
		bind.F2("popitem($self, /, last=True)", popOrderedItem).Doc("Remove and return the last (key, value) pair, or the first."),
		bind.F3("setdefault($self, /, key, default=None)", setOrderedDefault).Doc("Return the value of key, first setting it to default if it is missing."),
		bind.F1("__reversed__($self, /)", func(t *object.Thread, d *object.Dict) (object.Value, error) {
			return newOrderedIterator(t, d, object.DictKeys, true), nil
		}),
		bind.F1("__reduce__($self, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			state, err := collection.State(t, v)
			if err != nil {
				return object.Nil, err
			}
			return reduceMapping(t, v, collection.Tuple(), state)
		}),
		bind.DictAttr(),
	}
}

func dictOf(v object.Value) *object.Dict { return object.Unchecked[object.Dict](v) }

func orderedUpdater(tooMany string) object.NativeFunc {
	return func(t *object.Thread, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
		sources, keywords := object.SplitArgs(args[1:], kw)
		if len(sources) > 1 {
			err = object.TypeError.Errorf(tooMany, len(sources))
		} else if len(sources) == 1 {
			err = updateFrom(t, args[0], sources[0])
		}
		for i := 0; err == nil && i < len(keywords); i++ {
			err = object.SetItem(t, args[0], kw.At(i), keywords[i])
		}
		return object.None, err
	}
}

// updateFrom goes through the methods of both, which a subclass may have replaced.
func updateFrom(t *object.Thread, mapping, source object.Value) error {
	set := func(key, value object.Value) error { return object.SetItem(t, mapping, key, value) }
	if source.Is(object.DictType) {
		return object.EachItem(t, source, set)
	}
	keys, err := callIfPresent(t, source, nameKeys)
	if err != nil {
		return err
	} else if !keys.IsNil() {
		return object.Each(t, keys, func(key object.Value) error {
			value, err := object.GetItem(t, source, key)
			if err != nil {
				return err
			}
			return set(key, value)
		})
	}
	if items, err := callIfPresent(t, source, nameItems); err != nil {
		return err
	} else if !items.IsNil() {
		source = items
	}
	return object.Each(t, source, func(item object.Value) error {
		key, value, err := unpackPair(t, item)
		if err != nil {
			return err
		}
		return set(key, value)
	})
}

func callIfPresent(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	method, err := object.LookupAttr(t, v, name)
	if err != nil || method.IsNil() {
		return object.Nil, err
	}
	return object.Call(t, method)
}

func unpackPair(t *object.Thread, item object.Value) (key, value object.Value, err error) {
	parts := make([]object.Value, 0, 2)
	err = object.Each(t, item, func(part object.Value) error {
		if len(parts) == 2 {
			return object.ValueError.Errorf("too many values to unpack (expected 2)")
		}
		parts = append(parts, part)
		return nil
	})
	if err == nil && len(parts) < 2 {
		err = object.ValueError.Errorf("need more than %d value%s to unpack", len(parts), object.Plural(len(parts)))
	}
	return parts[:2][0], parts[:2][1], err
}

func copyOrdered(t *object.Thread, d *object.Dict) (object.Value, error) {
	if d.Type() == orderedDictType {
		result := object.NewDictOf(t, orderedDictType)
		return result.Value(), result.Merge(t, d.Copy(t).Value())
	}
	result, err := object.Call(t, d.Type().Value())
	order := d.Order()
	for _, key := range object.DictKeys.Snapshot(t, d) {
		var value object.Value
		if err == nil {
			value, err = object.GetItem(t, d.Value(), key)
		}
		if err == nil {
			err = object.SetItem(t, result, key, value)
		}
		if err == nil && d.Order() != order {
			err = reorderedError()
		}
	}
	return result, err
}

func orderedUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	self, other := a, b
	if !orderedDictType.Accepts(a) {
		self, other = b, a
	}
	if _, ok := object.AsDict(other); !ok {
		return object.NotImplemented, nil
	}
	result, err := object.Call(t, self.Type().Value(), a)
	if err != nil {
		return object.Nil, err
	}
	return result, updateFrom(t, result, b)
}

func orderedRepr(t *object.Thread, v object.Value) (object.Value, error) {
	if !t.EnterRepr(v) {
		return object.NewStr("...").Value(), nil
	}
	defer t.LeaveRepr()
	name, entries := v.Type().ShortName().String(), object.NewDict(t)
	if n, err := object.Len(t, v); err != nil || n == 0 {
		return object.NewStr(name + "()").Value(), err
	}
	if err := entries.Merge(t, v); err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%s(%v)", name, entries.Value())
}

func compareOrdered(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsDict(b)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := collection.DictsEqual(t, dictOf(a), other)
	if equal && orderedDictType.Accepts(b) {
		equal, err = sameOrder(t, dictOf(a), other)
	}
	return object.Bool(equal == (op == object.Eq)), err
}

func sameOrder(t *object.Thread, a, b *object.Dict) (bool, error) {
	aOrder, bOrder := a.Order(), b.Order()
	x, i := a.Next(0)
	y, j := b.Next(0)
	for !x.Key.IsNil() && !y.Key.IsNil() {
		equal, err := object.Equal(t, x.Key, y.Key)
		if err == nil && (aOrder != a.Order() || bOrder != b.Order()) {
			err = reorderedError()
		}
		if !equal || err != nil {
			return false, err
		}
		x, i = a.Next(i)
		y, j = b.Next(j)
	}
	return x.Key == y.Key, nil
}

func moveToEnd(t *object.Thread, d *object.Dict, key object.Value, last bool) (object.Value, error) {
	hash, err := object.Hash(t, key)
	if err != nil {
		return object.Nil, err
	}
	value, err := d.MoveToEnd(t, key, hash, last)
	if value.IsNil() && err == nil {
		err = object.KeyErrorFor(key)
	}
	return object.None, err
}

func popOrdered(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	value, err := d.Delete(t, key)
	if value.IsNil() && err == nil {
		if value = fallback; value.IsNil() {
			err = object.KeyErrorFor(key)
		}
	}
	return value, err
}

func popOrderedItem(t *object.Thread, d *object.Dict, last bool) (object.Value, error) {
	pop := d.PopFirst
	if last {
		pop = d.PopLast
	}
	if pair := pop(t); !pair.Key.IsNil() {
		return object.DictItems.Of(pair), nil
	}
	return object.Nil, object.KeyError.Errorf("dictionary is empty")
}

func setOrderedDefault(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	if d.Type() == orderedDictType {
		return d.SetDefault(t, key, fallback)
	}
	if found, err := object.Contains(t, d.Value(), key); err != nil {
		return object.Nil, err
	} else if found {
		return object.GetItem(t, d.Value(), key)
	}
	return fallback, object.SetItem(t, d.Value(), key, fallback)
}

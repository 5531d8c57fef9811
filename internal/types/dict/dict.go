// Package dict is the Python face of dict, its views and its iterators.
package dict

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

var nameMissing = object.Intern("__missing__")

func init() {
	ops.AddQuickCall("dict", 0, func(t *object.Thread, _, _, _, _ object.Value) (object.Value, error) {
		return object.NewDict(t).Value(), nil
	})
	ops.AddQuickCall("dict", 1, quickDict)
	slots := object.Slots{
		Repr: repr, Len: length, Compare: compare, Iter: iterate, Snapshot: snapshot,
		GetItem: getItem, SetItem: setItem, Contains: contains,
	}
	slots.Binary[object.Or], slots.Inplace[object.Or] = union, inplaceUnion
	object.DictType.Define(object.Spec{
		Doc:   "A mapping that keeps its keys in order of insertion. It starts with the entries of a\nmapping or the pairs of an iterable, and then the keyword arguments.",
		Slots: slots, Members: members,
	})
}

func members() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("dict($type, /, *args, **kwargs)", construct)),
		bind.Init(bind.Raw("dict($self, /, *args, **kwargs)", updater("dict"))),
		bind.F1("clear($self, /)", removeAll).Doc("Remove every entry."),
		bind.F1("copy($self, /)", clone).Doc("Return a new dict with the same entries."),
		bind.F3("fromkeys($type, iterable, value=None, /)", collection.FromKeys).Doc("Return a new dict that maps each item of an iterable to value."),
		bind.F3("get($self, key, default=None, /)", get).Doc("Return the value of key, or default."),
		bind.F1("items($self, /)", viewMaker(object.DictItems)).Doc("Return a live, set-like view of the (key, value) pairs."),
		bind.F1("keys($self, /)", viewMaker(object.DictKeys)).Doc("Return a live, set-like view of the keys."),
		bind.F1("values($self, /)", viewMaker(object.DictValues)).Doc("Return a live view of the values."),
		bind.F3("pop($self, key, default=?, /)", pop).Doc("Remove key and return its value. If it is missing, return default or raise KeyError."),
		bind.F1("popitem($self, /)", popItem).Doc("Remove and return the newest (key, value) pair."),
		bind.F3("setdefault($self, key, default=None, /)", setDefault).Doc("Return the value of key, first setting it to default if it is missing."),
		bind.Raw("update($self, /, *args, **kwargs)", updater("update")).Doc("Set the entries of a mapping or the pairs of an iterable, and then the keyword arguments."),
		bind.F1("__reversed__($self, /)", reversed),
		bind.F1("__sizeof__($self, /)", sizeOf),
		bind.ClassGetItem(),
	}
}

func dictOf(v object.Value) *object.Dict { return object.Unchecked[object.Dict](v) }

func construct(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if cls := object.Unchecked[object.Type](args[0]); cls != object.DictType {
		return object.NewDictOf(t, cls).Value(), nil
	}
	return object.NewDict(t).Value(), nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	return collection.GuardedRepr(t, v, "{...}", func(b *collection.Text) {
		b.Add("{")
		separator := ""
		for key, value := range dictOf(v).All {
			if b.Add(separator).Repr(key).Add(": ").Repr(value).Failed() {
				break
			}
			separator = ", "
		}
		b.Add("}")
	})
}

func length(_ *object.Thread, v object.Value) (int, error) { return dictOf(v).Len(), nil }

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsDict(b)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := collection.DictsEqual(t, dictOf(a), other)
	return object.Bool(equal == (op == object.Eq)), err
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	return newIterator(dictOf(v), object.DictKeys), nil
}

func reversed(t *object.Thread, d *object.Dict) (object.Value, error) {
	return newReverseIterator(t, d, object.DictKeys), nil
}

func snapshot(t *object.Thread, v object.Value) []object.Value {
	return object.DictKeys.Snapshot(t, dictOf(v))
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	value, err := dictOf(v).Get(t, key)
	if value.IsNil() && err == nil && v.Type() == collection.DefaultDict.Type {
		return collection.DefaultDict.Missing(t, v, key)
	} else if value.IsNil() && err == nil && !v.Is(object.DictType) {
		value, err = object.CallSpecial(t, v, nameMissing, key)
	}
	if value.IsNil() && err == nil {
		err = object.KeyErrorFor(key)
	}
	return value, err
}

func setItem(t *object.Thread, v, key, x object.Value) error {
	if !x.IsNil() {
		return dictOf(v).Set(t, key, x)
	}
	old, err := dictOf(v).Delete(t, key)
	if old.IsNil() && err == nil {
		err = object.KeyErrorFor(key)
	}
	return err
}

func contains(t *object.Thread, v, key object.Value) (bool, error) {
	value, err := dictOf(v).Get(t, key)
	return !value.IsNil(), err
}

func union(t *object.Thread, a, b object.Value) (object.Value, error) {
	left, leftOK := object.AsDict(a)
	if _, rightOK := object.AsDict(b); !leftOK || !rightOK {
		return object.NotImplemented, nil
	}
	result, err := clone(t, left)
	if err != nil {
		return object.Nil, err
	}
	return inplaceUnion(t, result, b)
}

func inplaceUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	return a, collection.UpdateDict(t, dictOf(a), b)
}

func removeAll(t *object.Thread, d *object.Dict) (object.Value, error) {
	d.Clear(t)
	return object.None, nil
}

func clone(t *object.Thread, d *object.Dict) (object.Value, error) {
	if d.Type() == object.DictType || d.Len() == 0 {
		return d.Copy(t).Value(), nil
	}
	result := object.NewDict(t)
	return result.Value(), result.Merge(t, d.Value())
}

func get(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	value, err := d.Get(t, key)
	if value.IsNil() {
		value = fallback
	}
	return value, err
}

func pop(t *object.Thread, d *object.Dict, key, fallback object.Value) (value object.Value, err error) {
	if d.Len() > 0 {
		if value, err = d.Delete(t, key); err != nil || !value.IsNil() {
			return value, err
		}
	}
	if fallback.IsNil() {
		err = object.KeyErrorFor(key)
	}
	return fallback, err
}

func popItem(t *object.Thread, d *object.Dict) (object.Value, error) {
	pair := d.PopLast(t)
	if pair.Key.IsNil() {
		return object.Nil, object.KeyError.Errorf("popitem(): dictionary is empty")
	}
	return object.DictItems.Of(pair), nil
}

func setDefault(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	return d.SetDefault(t, key, fallback)
}

func sizeOf(_ *object.Thread, d *object.Dict) (object.Value, error) {
	return collection.SizeOf(d.Value(), d.StorageSize())
}

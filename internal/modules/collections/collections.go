// Package collections implements _collections.
package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameGet     = object.Intern("get")
	nameItems   = object.Intern("items")
	nameKeys    = object.Intern("keys")
	nameSetItem = object.Intern("__setitem__")
)

func init() {
	object.RegisterModule("_collections", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			dequeType, dequeIteratorType, dequeReverseIteratorType, defaultDictType, orderedDictType, object.TupleGetterType,
			bind.F2("_count_elements(mapping, iterable, /)", countElements).Doc("Add 1 to the mapping's value for each item."),
		)
		return nil
	})
}

func countElements(t *object.Thread, mapping, iterable object.Value) (object.Value, error) {
	d, direct := object.AsDict(mapping)
	for _, name := range []*object.Str{nameGet, nameSetItem} {
		direct = direct && mapping.Type().Lookup(name) == object.DictType.Lookup(name)
	}
	return object.None, object.EachAtOnce(t, iterable, func(key object.Value) error {
		if direct && d.CountSimple(t, key) {
			return nil
		} else if direct {
			return countInDict(t, d, key)
		}
		count, err := object.CallMethod(t, mapping, nameGet, key, object.Int(0))
		if err != nil {
			return err
		}
		return storeNext(t, mapping, key, count)
	})
}

func countInDict(t *object.Thread, d *object.Dict, key object.Value) error {
	var unusual object.Value
	_, err := d.Update(t, key, func(count object.Value) object.Value {
		if count.IsNil() {
			return object.Int(1)
		} else if count.IsSmall() {
			return object.Int(count.Small() + 1)
		}
		unusual = count
		return object.Nil
	})
	if err != nil || unusual.IsNil() {
		return err
	}
	return storeNext(t, d.Value(), key, unusual)
}

func storeNext(t *object.Thread, mapping, key, count object.Value) error {
	count, err := object.Binary(t, count, object.Int(1), object.Add)
	if err != nil {
		return err
	}
	return object.SetItem(t, mapping, key, count)
}

package collection

import "github.com/gorgon-py/gorgon/internal/object"

var nameKeys = object.Intern("keys")

// DefaultDict is set by the module collections, so that a dict can reach its __missing__ directly.
var DefaultDict struct {
	Type    *object.Type
	Missing object.BinaryFunc
}

// UpdateDict sets in d the entries of a mapping or the pairs of an iterable.
func UpdateDict(t *object.Thread, d *object.Dict, source object.Value) error {
	if typ := source.Type(); !typ.Has(object.Heap|object.HasDict) && (typ == object.ListType || typ == object.TupleType || typ.Slots().NextPair != nil) {
		return setPairs(t, d, source)
	} else if typ != object.DictType {
		if keys, err := object.LookupAttr(t, source, nameKeys); err != nil {
			return err
		} else if keys.IsNil() {
			return setPairs(t, d, source)
		}
	}
	return d.Merge(t, source)
}

// sequenceLength returns the length of a list or tuple, and 0 for anything else.
func sequenceLength(v object.Value) int {
	if list, ok := object.ExactList(v); ok {
		return list.Len()
	} else if tuple, ok := object.ExactTuple(v); ok {
		return tuple.Len()
	}
	return 0
}

func setPairs(t *object.Thread, d *object.Dict, iterable object.Value) error {
	d.Expect(t, sequenceLength(iterable))
	var pairs object.Source
	held := t.Push(2)
	defer t.Pop(held)
	held[0] = d.Value()
	err := pairs.Open(t, object.Settled(t, iterable))
	held[1] = pairs.Followed()
	for i := 0; err == nil; i++ {
		var key, value object.Value
		if key, value, err = pairs.NextPair(t); err != nil || key.IsNil() {
			break
		}
		if value.IsNil() {
			key, value, err = splitPair(t, key, i)
		}
		if err == nil {
			err = d.Set(t, key, value)
		}
		if err == nil {
			err = t.Poll()
		}
	}
	return err
}

func splitPair(t *object.Thread, item object.Value, index int) (key, value object.Value, err error) {
	if pair, ok := object.ExactTuple(item); ok && pair.Len() == 2 {
		return pair.At(0), pair.At(1), nil
	}
	var parts []object.Value
	if object.IsIterable(item) {
		parts, err = object.Collect(t, item)
	} else {
		err = object.TypeError.Errorf("object is not iterable")
	}
	switch {
	case object.ErrorIs(err, object.TypeError):
		err = object.AddNote(t, err, "Cannot convert dictionary update sequence element #%d to a sequence", index)
	case err != nil:
	case len(parts) != 2:
		err = object.ValueError.Errorf("dictionary update sequence element #%d has length %d; 2 is required", index, len(parts))
	default:
		key, value = parts[0], parts[1]
	}
	return key, value, err
}

// FromKeys is cls.fromkeys(iterable, value).
func FromKeys(t *object.Thread, cls, iterable, value object.Value) (object.Value, error) {
	result, err := object.Call0(t, cls)
	if err != nil {
		return object.Nil, err
	}
	defer t.Pop(t.Hold(result)) // where a memory limit sees it grow
	if d, ok := object.ExactDict(result); ok {
		if iterable.Is(object.DictType) || iterable.Is(object.SetType) || iterable.Is(object.FrozenSetType) {
			return result, object.EachHashed(t, iterable, func(key object.Value, hash int64) error {
				return d.SetHashed(t, key, hash, value)
			})
		}
		d.Expect(t, sequenceLength(iterable))
		return result, object.EachAtOnce(t, iterable, func(key object.Value) error { return d.Set(t, key, value) })
	}
	return result, object.EachAtOnce(t, iterable, func(key object.Value) error { return object.SetItem(t, result, key, value) })
}

// DictsEqual reports whether two dicts have equal entries, in any order.
func DictsEqual(t *object.Thread, a, b *object.Dict) (bool, error) {
	if equal, sure := a.QuicklyEqual(t, b); sure {
		return equal, nil
	}
	for pair, pos := a.Next(0); !pair.Key.IsNil(); pair, pos = a.Next(pos) {
		other, err := b.GetHashed(t, pair.Key, pair.Hash)
		if err != nil || other.IsNil() {
			return false, err
		}
		if equal, err := object.Equal(t, pair.Value, other); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

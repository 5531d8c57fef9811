package ops

import "github.com/gorgon-py/gorgon/internal/object"

// Unpack fills out with the items of v, which must be as many.
func Unpack(t *object.Thread, v object.Value, out []object.Value) error {
	if l, ok := object.ExactList(v); ok {
		t.AcquireToRead(&l.Lock)
		n := l.Len()
		copy(out, l.LockedItems())
		t.ReleaseRead(&l.Lock)
		if n == len(out) {
			return nil
		}
	}
	if text, ok := object.ExactStr(v); ok && text.Len() == len(out) {
		text.FillWithChars(out)
		return nil
	} else if data := object.Unchecked[object.Bytes](v); v.Is(object.BytesType) && len(data.Bytes()) == len(out) {
		for i, b := range data.Bytes() {
			out[i] = object.SmallInt(int(b))
		}
		return nil
	}
	it, err := unpackFirst(t, v, out, "", len(out))
	if err != nil {
		return err
	}
	if extra, err := object.Next(t, it); extra.IsNil() || err != nil {
		return err
	}
	if v.Is(object.ListType) || v.Is(object.TupleType) || v.Is(object.DictType) {
		if n, _ := object.Len(t, v); n > len(out) {
			return object.ValueError.Errorf("too many values to unpack (expected %d, got %d)", len(out), n)
		}
	}
	return object.ValueError.Errorf("too many values to unpack (expected %d)", len(out))
}

// UnpackStar is Unpack with a list of the surplus items at the index star.
func UnpackStar(t *object.Thread, v object.Value, out []object.Value, star int) error {
	if items, ok := object.StableItems(t, v); ok && len(items) >= len(out)-1 {
		copy(out[:star], items)
		spread(t, items[star:], out[star:])
		return nil
	}
	it, err := unpackFirst(t, v, out[:star], "at least ", len(out)-1)
	if err != nil {
		return err
	}
	rest, err := object.Collect(t, it)
	if err != nil {
		return err
	}
	if len(rest) < len(out[star+1:]) {
		return tooFew("at least ", len(out)-1, star+len(rest))
	}
	spread(t, rest, out[star:])
	return nil
}

// spread fills out with a list of the surplus items, and then the last ones.
func spread(t *object.Thread, items, out []object.Value) {
	surplus := len(items) - len(out[1:])
	out[0] = object.NewList(t, items[:surplus]...).Value()
	copy(out[1:], items[surplus:])
}

func unpackFirst(t *object.Thread, v object.Value, out []object.Value, qualifier string, expected int) (object.Value, error) {
	if !object.IsIterable(v) {
		return object.Nil, object.TypeError.Errorf("cannot unpack non-iterable %s object", v.TypeName())
	}
	it, err := object.Iter(t, v)
	for i := 0; err == nil && i < len(out); i++ {
		if out[i], err = object.Next(t, it); err == nil && out[i].IsNil() {
			err = tooFew(qualifier, expected, i)
		}
	}
	return it, err
}

func tooFew(qualifier string, expected, got int) error {
	return object.ValueError.Errorf("not enough values to unpack (expected %s%d, got %d)", qualifier, expected, got)
}

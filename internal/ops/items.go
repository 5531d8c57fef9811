package ops

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

func fromEnd(i, length int) int {
	if i < 0 {
		return i + length
	}
	return i
}

// QuickItem is container[key] for the commonest built-in pairs. It returns Nil
// and no error for others, and for a key that is missing.
func QuickItem(t *object.Thread, container, key object.Value) (object.Value, error) {
	if d, ok := object.ExactDict(container); ok {
		return d.Get(t, key)
	}
	if start, stop, ok := PlainSlice(key); ok {
		return QuickSlice(t, container, start, stop), nil
	} else if !key.IsSmall() {
		return object.Nil, nil
	}
	if l, ok := object.ExactList(container); ok {
		return l.Get(fromEnd(key.Small(), l.Len())), nil
	}
	if tuple, ok := object.ExactTuple(container); ok {
		return tuple.Get(fromEnd(key.Small(), tuple.Len())), nil
	}
	if s, ok := object.ExactStr(container); ok {
		if i := fromEnd(key.Small(), s.Len()); uint(i) < uint(s.Len()) {
			return object.Char(s.At(i)).Value(), nil
		}
	}
	return object.Nil, nil
}

// SetItem is container[key] = x.
func SetItem(t *object.Thread, container, key, x object.Value) error {
	if d, ok := object.ExactDict(container); ok {
		return d.Set(t, key, x)
	}
	if l, ok := object.ExactList(container); ok && key.IsSmall() && l.Set(t, key.Small(), x) {
		return nil
	}
	return object.SetItem(t, container, key, x)
}

// PlainSlice returns the bounds of v if it is a slice with no step.
func PlainSlice(v object.Value) (start, stop object.Value, ok bool) {
	if s := object.Unchecked[object.Slice](v); v.Is(object.SliceType) && s.Step.IsNone() {
		return s.Start, s.Stop, true
	}
	return object.Nil, object.Nil, false
}

// Slice is container[start:stop].
func Slice(t *object.Thread, container, start, stop object.Value) (object.Value, error) {
	if part := QuickSlice(t, container, start, stop); !part.IsNil() {
		return part, nil
	}
	return object.GetItem(t, container, object.NewSlice(start, stop, object.None).Value())
}

// QuickSlice is Slice for a str, a tuple or a list that t may read, and plain bounds. It returns Nil for anything else.
func QuickSlice(t *object.Thread, container, start, stop object.Value) object.Value {
	if !start.IsSmall() && !start.IsNone() || !stop.IsSmall() && !stop.IsNone() {
		return object.Nil
	}
	if l, ok := object.ExactList(container); ok && t.MayRead(&l.Lock) {
		items := l.LockedItems()
		from, to := ClipBounds(start, stop, len(items))
		return object.NewList(t, items[from:to]...).Value()
	} else if s, ok := object.ExactStr(container); ok {
		return s.Slice(ClipBounds(start, stop, s.Len())).Value()
	} else if tuple, ok := object.ExactTuple(container); ok {
		if from, to := ClipBounds(start, stop, tuple.Len()); to-from < tuple.Len() {
			return object.NewTuple(tuple.Items()[from:to]...).Value()
		}
		return container
	}
	return object.Nil
}

// ClipBounds converts the bounds of a slice, each an immediate int or None.
func ClipBounds(start, stop object.Value, length int) (from, to int) {
	to = length
	if start.IsSmall() {
		from = min(max(fromEnd(start.Small(), length), 0), length)
	}
	if stop.IsSmall() {
		to = min(fromEnd(stop.Small(), length), length)
	}
	return from, max(from, to)
}

// Iter is iter(v).
func Iter(t *object.Thread, v object.Value) (object.Value, error) {
	if typ := seqIteratorFor(v); typ != nil {
		return object.NewSeqIterator(typ, v), nil
	}
	return object.Iter(t, v)
}

// IterIn is Iter, but uses room, which must be zero, where that saves an allocation.
func IterIn(t *object.Thread, v object.Value, room *object.SeqIterator) (object.Value, error) {
	typ := seqIteratorFor(v)
	if typ == nil {
		return object.Iter(t, v)
	}
	room.Header, room.Seq = typ.ObjectHeader(), object.FieldOf(v)
	return room.Value(), nil
}

// IteratesPlainly reports whether iter(v) cannot fail, run Python code or wait.
func IteratesPlainly(v object.Value) bool { return seqIteratorFor(v) != nil }

func seqIteratorFor(v object.Value) *object.Type {
	switch typ := v.Type(); {
	case typ == object.ListType:
		return object.ListIteratorType
	case typ == object.TupleType:
		return object.TupleIteratorType
	case typ == object.StrType && object.Unchecked[object.Str](v).IsASCII():
		return Iterators.ASCII
	case typ == object.StrType:
		return Iterators.Text
	}
	return nil
}

// ListFor returns an empty list with room for the items of a loop that is about to start.
func ListFor(t *object.Thread, iterable, counter object.Value) object.Value {
	const mostRoom = 1 << 16
	return object.NewListSized(t, min(turnsOf(iterable, counter), mostRoom)).Value()
}

// DictFor is ListFor for a dict. It leaves less room, as the keys may repeat.
func DictFor(t *object.Thread, iterable, counter object.Value) object.Value {
	const mostRoom = 64
	return object.NewDictSized(t, min(turnsOf(iterable, counter), mostRoom)).Value()
}

func turnsOf(iterable, counter object.Value) int {
	if iterable.IsSmall() {
		return max(iterable.Small()-counter.Small(), 0)
	}
	return max(itemsLeft(iterable, 2), 0)
}

// itemsLeft returns how many items a built-in sequence or iterator has to give, or 0 if it takes a look through more than depth others.
func itemsLeft(v object.Value, depth int) int {
	layouts, it := &Iterators, object.Unchecked[object.SeqIterator](v)
	switch v.Type() {
	case object.ListType, object.TupleType:
		return len(object.ItemsOf(v))
	case object.RangeType:
		return object.Unchecked[object.Range](v).Length.Small()
	case object.StrType:
		return object.Unchecked[object.Str](v).Len()
	case object.BytesType:
		return object.Unchecked[object.Bytes](v).Len()
	case object.ListIteratorType, object.TupleIteratorType, layouts.ASCII, layouts.Bytes:
		return itemsLeft(it.Seq.Load().OrNone(), 0) - it.Index.Load()
	case layouts.Dict.Types[0], layouts.Dict.Types[1], layouts.Dict.Types[2]:
		return wordAt(v, layouts.Dict.Remaining)
	case layouts.Set.Type:
		return wordAt(v, layouts.Set.Remaining)
	case layouts.Enumerate.Type:
		if depth > 0 {
			return itemsLeft(v.FieldAt(layouts.Enumerate.Source).Load(), depth-1)
		}
	case layouts.Zip.Type:
		if sources := ZipSources(v); depth > 0 && len(sources) > 0 {
			return min(itemsLeft(sources[0], depth-1), itemsLeft(sources[len(sources)-1], depth-1))
		}
	}
	return 0
}

func wordAt(v object.Value, offset uintptr) int {
	return (*object.Word)(unsafe.Add(v.Pointer(), offset)).Load()
}

// Extend appends the items of `*iterable` to a list that is being built.
func Extend(t *object.Thread, l *object.List, iterable object.Value) error {
	if !object.IsIterable(iterable) {
		return object.TypeError.Errorf("Value after * must be an iterable, not %s", iterable.TypeName())
	}
	return l.Extend(t, iterable)
}

var nameKeys = object.Intern("keys")

func hasKeys(t *object.Thread, v object.Value) (bool, error) {
	if v.IsA(object.DictType) {
		return true, nil
	}
	keys, err := object.LookupAttr(t, v, nameKeys)
	return !keys.IsNil(), err
}

// Merge adds the items of `**mapping` to a dict that is being built.
func Merge(t *object.Thread, d *object.Dict, mapping object.Value) error {
	err := d.Merge(t, mapping)
	if object.ErrorIs(err, object.AttributeError) {
		return object.TypeError.Errorf("'%s' object is not a mapping", mapping.TypeName())
	}
	return err
}

// MergeKeywords adds the items of `**mapping` to the keyword arguments for callee.
func MergeKeywords(t *object.Thread, d *object.Dict, mapping, callee object.Value) error {
	if other, ok := object.ExactDict(mapping); ok && (d.Len() == 0 || other.Len() == 0) {
		return d.Merge(t, mapping)
	}
	if ok, err := hasKeys(t, mapping); err != nil {
		return err
	} else if !ok {
		return object.TypeError.Errorf("%s argument after ** must be a mapping, not %s", CalleeName(t, callee), mapping.TypeName())
	}
	return object.EachItem(t, mapping, func(key, v object.Value) error {
		before := d.Len()
		if err := d.Set(t, key, v); err != nil || d.Len() > before {
			return err
		}
		return object.Raisef(t, object.TypeError, "%s got multiple values for keyword argument '%s'", CalleeName(t, callee), key)
	})
}

// CalleeName describes a callable for an error about its arguments.
func CalleeName(t *object.Thread, callee object.Value) string {
	text := func(v object.Value) string {
		if s, err := object.StrOf(t, v); err == nil {
			return s.String()
		}
		return object.DefaultRepr(v).String()
	}
	name, err := object.LookupAttr(t, callee, object.Intern("__qualname__"))
	if name.IsNil() || err != nil {
		return text(callee)
	}
	module, err := object.LookupAttr(t, callee, object.Intern("__module__"))
	if err != nil || module.IsNilOrNone() || text(module) == "builtins" {
		return text(name) + "()"
	}
	return text(module) + "." + text(name) + "()"
}

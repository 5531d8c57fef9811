package list

import (
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	l := listOf(v)
	if slice, ok := object.AsSlice(key); ok {
		return getSlice(t, l, slice)
	}
	i, err := collection.Position(t, key, "list")
	if err != nil {
		return object.Nil, err
	}
	if item := l.At(i); !item.IsNil() {
		return item, nil
	}
	return object.Nil, object.IndexError.Errorf("list index out of range")
}

func getSlice(t *object.Thread, l *object.List, slice *object.Slice) (object.Value, error) {
	span, err := slice.Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	t.AcquireToRead(&l.Lock)
	defer t.ReleaseRead(&l.Lock)
	return lockedSlice(t, l, span), nil
}

func lockedSlice(t *object.Thread, l *object.List, span object.Span) object.Value {
	result, items := object.MakeList(t, span.Clip(l.Len()))
	collection.Select(items, l.LockedItems(), span)
	return result.Value()
}

func setItem(t *object.Thread, v, key, x object.Value) error {
	l := listOf(v)
	if slice, ok := object.AsSlice(key); ok {
		span, err := slice.Unpack(t)
		if err != nil {
			return err
		} else if x.IsNil() {
			deleteSlice(t, l, span)
			return nil
		}
		return setSlice(t, l, span, x)
	}
	i, err := collection.Position(t, key, "list")
	if err != nil {
		return err
	}
	if x.IsNil() && l.Pop(t, i).IsNil() || !x.IsNil() && !l.Set(t, i, x) {
		return object.IndexError.Errorf("list assignment index out of range")
	}
	return nil
}

func setSlice(t *object.Thread, l *object.List, span object.Span, iterable object.Value) error {
	if !object.IsIterable(iterable) {
		return object.TypeError.Errorf("must assign iterable to extended slice")
	}
	if source, ok := object.ExactList(iterable); ok && source != l {
		t.AcquireWithSource(&l.Lock, &source.Lock)
		defer t.ReleaseWithSource(&l.Lock, &source.Lock)
		return lockedSetSlice(l, span, source.LockedItems())
	}
	items, err := object.Collect(t, iterable)
	if err != nil {
		return err
	}
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	return lockedSetSlice(l, span, items)
}

func lockedSetSlice(l *object.List, span object.Span, items []object.Value) error {
	n := span.Clip(l.Len())
	if span.Step == 1 {
		l.LockedSplice(span.Start, span.Start+n, items)
		return nil
	}
	if len(items) != n {
		return object.ValueError.Errorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), n)
	}
	own := l.LockedItems()
	for i, item := range items {
		(*object.Field)(&own[span.Start+i*span.Step]).Store(item)
	}
	return nil
}

func deleteSlice(t *object.Thread, l *object.List, span object.Span) {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	n := span.Clip(l.Len())
	if n == 0 {
		return
	}
	first, step := span.Start, span.Step
	if step < 0 {
		first, step = first+(n-1)*step, -step
	}
	end := first + (n-1)*step + 1
	kept := make([]object.Value, 0, end-first-n)
	for i := first; step > 1 && i < end-1; i += step {
		kept = append(kept, l.LockedItems()[i+1:i+step]...)
	}
	l.LockedSplice(first, end, kept)
}

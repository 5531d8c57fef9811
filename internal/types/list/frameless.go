package list

import (
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("list.pop", 1, ops.Frameless{Func: quickPop, Writes: true})
	ops.AddFrameless("list.pop", 2, ops.Frameless{Func: quickPop, Writes: true})
	ops.AddFrameless("list.__delitem__", 2, ops.Frameless{Func: quickPop, Writes: true})
	ops.AddFrameless("list.extend", 2, ops.Frameless{Func: quickExtend, Writes: true})
	ops.AddFrameless("list.insert", 3, ops.Frameless{Func: quickInsert, Writes: true})
	ops.AddFrameless("list.__iadd__", 2, ops.Frameless{Func: quickConcat, Writes: true, Returns: object.ListType})
	ops.AddFrameless("list.__mul__", 2, ops.Frameless{Func: quickRepeat, Returns: object.ListType})
	ops.AddFrameless("list.__getitem__[::]", 4, ops.Frameless{Func: quickSlice, Returns: object.ListType})
	ops.AddFrameless("list.__setitem__[:]", 4, ops.Frameless{Func: quickSetSlice, Writes: true})
	ops.AddFrameless("list.count", 2, ops.Frameless{Func: collection.QuickCount})
	ops.AddFrameless("list.index", 2, ops.Frameless{Func: quickIndex})
	ops.AddFrameless("list.copy", 1, ops.Frameless{Func: quickCopy, Returns: object.ListType})
}

// owned returns v if it is a plain list that t may write with no lock, or else nil.
func owned(t *object.Thread, v object.Value) *object.List {
	if l, ok := object.ExactList(v); ok && t.MayWrite(&l.Lock) {
		return l
	}
	return nil
}

// readable is owned for reading.
func readable(t *object.Thread, v object.Value) *object.List {
	if l, ok := object.ExactList(v); ok && t.MayRead(&l.Lock) {
		return l
	}
	return nil
}

func quickPop(t *object.Thread, v, index, _, _ object.Value) object.Value {
	if l := owned(t, v); l != nil && index.IsNil() {
		return l.LockedPop(-1)
	} else if l != nil && index.IsSmall() {
		return l.LockedPop(index.Small())
	}
	return object.Nil
}

func quickExtend(t *object.Thread, v, iterable, _, _ object.Value) object.Value {
	l := owned(t, v)
	items, ok := object.StableItems(t, iterable)
	if l == nil || !ok || v == iterable {
		return object.Nil
	}
	l.LockedSplice(l.Len(), l.Len(), items)
	return object.None
}

func quickInsert(t *object.Thread, v, index, item, _ object.Value) object.Value {
	if l := owned(t, v); l != nil && index.IsSmall() {
		l.Insert(t, index.Small(), item)
		return object.None
	}
	return object.Nil
}

func quickIndex(_ *object.Thread, v, x, _, _ object.Value) object.Value {
	if l, ok := object.ExactList(v); ok {
		items := l.LockedItems() // read as Peek reads them
		if i, sure := object.QuickIndex(items, x); sure && i < len(items) {
			return object.SmallInt(i)
		}
	}
	return object.Nil
}

func quickCopy(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if l := readable(t, v); l != nil {
		return object.NewList(t, l.LockedItems()...).Value()
	}
	return object.Nil
}

func quickConcat(t *object.Thread, v, iterable, _, _ object.Value) object.Value {
	if quickExtend(t, v, iterable, object.Nil, object.Nil).IsNil() {
		return object.Nil
	}
	return v
}

func quickRepeat(t *object.Thread, v, times, _, _ object.Value) object.Value {
	const most = object.LargeAlloc / 16 // a memory limit is not asked about so few
	l := readable(t, v)
	if l == nil || uint(times.Small()) > most || l.Len()*times.Small() > most {
		return object.Nil
	}
	result, _ := repeat(t, v, times.Small())
	return result
}

func quickSlice(t *object.Thread, v, start, stop, step object.Value) object.Value {
	span, plain := object.PlainSpan(start, stop, step)
	if l := readable(t, v); l != nil && plain {
		return lockedSlice(t, l, span)
	}
	return object.Nil
}

func quickSetSlice(t *object.Thread, v, start, stop, iterable object.Value) object.Value {
	l := owned(t, v)
	span, plain := object.PlainSpan(start, stop, object.None)
	items, ok := object.StableItems(t, iterable)
	if l == nil || !plain || !ok || v == iterable {
		return object.Nil
	}
	n := span.Clip(l.Len())
	l.LockedSplice(span.Start, span.Start+n, items)
	return object.None
}

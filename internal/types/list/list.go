// Package list is the Python face of list.
package list

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.ListType.Define(object.Spec{
		Doc: "A mutable sequence: empty, or holding the items of an iterable.",
		Slots: object.Slots{
			Repr: repr, Len: length, Compare: compare, Iter: iterate, Contains: contains,
			GetItem: getItem, SetItem: setItem,
			Concat: concat, InplaceConcat: inplaceConcat, Repeat: repeat, InplaceRepeat: inplaceRepeat,
		},
		Members: members,
	})
}

func members() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("list($type, iterable=(), /)", construct)),
		bind.Init(bind.Raw("list($self, iterable=(), /)", initialize)),
		bind.F2("append($self, object, /)", appendItem).Doc("Add an item at the end."),
		bind.F1("clear($self, /)", removeAll).Doc("Remove every item."),
		bind.F1("copy($self, /)", clone).Doc("Return a new list with the same items."),
		bind.F2("count($self, value, /)", count).Doc("Return how many items equal value."),
		bind.F2("extend($self, iterable, /)", extend).Doc("Add the items of an iterable at the end."),
		bind.F4("index($self, value, start=0, stop=sys.maxsize, /)", index).Doc("Return the position of the first item that equals value, or raise ValueError."),
		bind.F3("insert($self, index, object, /)", insert).Doc("Add an item before a position."),
		bind.F2("pop($self, index=-1, /)", pop).Doc("Remove and return the item at a position, by default the last."),
		bind.F2("remove($self, value, /)", remove).Doc("Remove the first item that equals value, or raise ValueError."),
		bind.F1("reverse($self, /)", reverse).Doc("Reverse the items in place."),
		bind.F3("sort($self, /, *, key=None, reverse=False)", sort).Doc("Sort the items in place. Equal items keep their order."),
		bind.F1("__reversed__($self, /)", reversed),
		bind.F1("__sizeof__($self, /)", sizeOf),
		bind.ClassGetItem(),
	}
}

func listOf(v object.Value) *object.List { return object.Unchecked[object.List](v) }

func construct(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if cls := object.Unchecked[object.Type](args[0]); cls != object.ListType {
		return object.NewListOf(t, cls).Value(), nil
	}
	return object.NewList(t).Value(), nil
}

func initialize(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	l := listOf(args[0])
	args, err := collection.InitArgs(object.ListType, args, kw, 0, 1)
	if err == nil && l.Len() > 0 {
		_, err = removeAll(t, l)
	}
	if err == nil && len(args) > 0 {
		err = l.Extend(t, args[0])
	}
	return object.None, err
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	return collection.GuardedRepr(t, v, "[...]", func(b *collection.Text) { b.Add("[").Items(listOf(v).Get).Add("]") })
}

func length(_ *object.Thread, v object.Value) (int, error) { return listOf(v).Len(), nil }

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsList(b)
	if !ok {
		return object.NotImplemented, nil
	}
	if op.IsEquality() && listOf(a).Len() != other.Len() {
		return object.Bool(op == object.Ne), nil
	}
	if order, ok := object.QuickOrder(a, b); ok {
		return object.Bool(op.Holds(order)), nil
	}
	return collection.Compare(t, listOf(a).Get, other.Get, op)
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.NewSeqIterator(object.ListIteratorType, v), nil
}

func reversed(_ *object.Thread, l *object.List) (object.Value, error) {
	return object.NewReverseIterator(l), nil
}

func contains(t *object.Thread, v, x object.Value) (bool, error) {
	i, err := collection.FindInList(t, listOf(v), x, 0, math.MaxInt)
	return i >= 0 && err == nil, err
}

func concat(t *object.Thread, a, b object.Value) (object.Value, error) {
	left := listOf(a)
	right, ok := object.AsList(b)
	if !ok {
		return object.Nil, object.TypeError.Errorf(`can only concatenate list (not "%s") to list`, b.TypeName())
	}
	t.AcquireBothToRead(&left.Lock, &right.Lock)
	defer t.ReleaseBothRead(&left.Lock, &right.Lock)
	if left.Len()+right.Len() > min(object.MaxItems, t.Runtime.MaxAlloc/8) {
		return object.Nil, object.NoMemory()
	}
	result, items := object.MakeList(t, left.Len()+right.Len())
	copy(items[copy(items, left.LockedItems()):], right.LockedItems())
	return result.Value(), nil
}

func inplaceConcat(t *object.Thread, a, b object.Value) (object.Value, error) {
	return a, listOf(a).Extend(t, b)
}

func repeat(t *object.Thread, v object.Value, times int) (object.Value, error) {
	l := listOf(v)
	t.AcquireToRead(&l.Lock)
	defer t.ReleaseRead(&l.Lock)
	n, err := collection.RepeatedLength(l.Len(), times)
	result, items := object.MakeList(t, n)
	collection.Repeat(items, l.LockedItems())
	return result.Value(), err
}

func inplaceRepeat(t *object.Thread, v object.Value, times int) (object.Value, error) {
	l := listOf(v)
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	n, err := collection.RepeatedLength(l.Len(), times)
	if err == nil {
		items := make([]object.Value, n)
		collection.Repeat(items, l.LockedItems())
		l.LockedReplace(items)
	}
	return v, err
}

func appendItem(t *object.Thread, l *object.List, item object.Value) (object.Value, error) {
	l.Append(t, item)
	return object.None, nil
}

func removeAll(t *object.Thread, l *object.List) (object.Value, error) {
	t.Acquire(&l.Lock)
	l.LockedSplice(0, l.Len(), nil)
	t.Release(&l.Lock)
	return object.None, nil
}

func clone(t *object.Thread, l *object.List) (object.Value, error) {
	t.AcquireToRead(&l.Lock)
	defer t.ReleaseRead(&l.Lock)
	return object.NewList(t, l.LockedItems()...).Value(), nil
}

func count(t *object.Thread, l *object.List, x object.Value) (object.Value, error) {
	return collection.Count(t, l.Get, x)
}

func extend(t *object.Thread, l *object.List, iterable object.Value) (object.Value, error) {
	return object.None, l.Extend(t, iterable)
}

func index(t *object.Thread, l *object.List, x object.Value, start, stop collection.Bound) (object.Value, error) {
	i, err := collection.FindInList(t, l, x, start.In(l.Len()), stop.In(l.Len()))
	if i < 0 {
		err = object.ValueError.Errorf("list.index(x): x not in list")
	}
	return object.Int(i), err
}

func insert(t *object.Thread, l *object.List, i int, item object.Value) (object.Value, error) {
	l.Insert(t, i, item)
	return object.None, nil
}

func pop(t *object.Thread, l *object.List, i int) (object.Value, error) {
	if item := l.Pop(t, i); !item.IsNil() {
		return item, nil
	} else if i == -1 || i == 0 || l.Len() == 0 {
		return object.Nil, object.IndexError.Errorf("pop from empty list")
	}
	return object.Nil, object.IndexError.Errorf("pop index out of range")
}

func remove(t *object.Thread, l *object.List, x object.Value) (object.Value, error) {
	removed := false
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	for i, _ := object.QuickIndex(l.LockedItems(), x); !removed; i++ {
		item := l.Get(i)
		if item.IsNil() {
			return object.Nil, object.ValueError.Errorf("list.remove(x): x not in list")
		}
		equal, err := object.EqualUnlocking(t, &l.Lock, item, x)
		if err != nil {
			return object.Nil, err
		}
		if l.Get(i) != item && !t.Owns(&l.Lock) {
			// Another thread may have moved the item, so follow it. When only the comparison
			// can have, Python goes on by position.
			i = slices.Index(l.LockedItems(), item)
			equal = equal && i >= 0
		}
		if removed = equal; removed {
			l.LockedSplice(min(i, l.Len()), min(i+1, l.Len()), nil)
		}
	}
	return object.None, nil
}

func reverse(t *object.Thread, l *object.List) (object.Value, error) {
	t.Acquire(&l.Lock)
	l.LockedReverse()
	t.Release(&l.Lock)
	return object.None, nil
}

func sort(t *object.Thread, l *object.List, key object.Value, reverse bool) (object.Value, error) {
	return object.None, collection.SortList(t, l, key, reverse)
}

func sizeOf(_ *object.Thread, l *object.List) (object.Value, error) {
	return collection.SizeOf(l.Value(), 8*l.Capacity())
}

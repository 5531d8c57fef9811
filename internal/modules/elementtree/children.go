package elementtree

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

func (e *element) append(t *object.Thread, child object.Value) {
	if e.children.Load() != nil || !e.children.CompareAndSwap(nil, object.NewList(t, child)) {
		e.list(t).Append(t, child)
	}
}

func (e *element) list(t *object.Thread) *object.List {
	return ensure(&e.children, func() *object.List { return object.NewList(t) })
}

func (e *element) len() int {
	if children := e.children.Load(); children != nil {
		return children.Len()
	}
	return 0
}

// child returns nil for an index that is out of range.
func (e *element) child(i int) *element {
	if children := e.children.Load(); children != nil {
		// gc.get_referents shows the list, so it may hold anything.
		if child := children.At(i); !child.IsNil() && (child.Is(elementType) || elementType.Accepts(child)) {
			return elementOf(child)
		}
	}
	return nil
}

func (e *element) snapshot(t *object.Thread) []object.Value {
	if children := e.children.Load(); children != nil {
		return children.Snapshot(t)
	}
	return nil
}

func checkElement(v object.Value) error {
	if !v.IsA(elementType) {
		return object.TypeError.Errorf("expected an Element, not %s", v.TypeName())
	}
	return nil
}

// elementsOf returns a new list of the items of an iterable, which must be elements.
func elementsOf(t *object.Thread, iterable object.Value) (*object.List, error) {
	list := object.NewList(t)
	return list, object.Each(t, iterable, func(v object.Value) error {
		list.Append(t, v)
		return checkElement(v)
	})
}

func position(t *object.Thread, key object.Value) (int, error) {
	if !object.HasIndex(key) {
		return 0, object.TypeError.Errorf("element indices must be integers")
	}
	return object.Size(t, key, object.IndexError)
}

func getChild(t *object.Thread, v, key object.Value) (object.Value, error) {
	if key.Is(object.SliceType) {
		return object.GetItem(t, elementOf(v).list(t).Value(), key)
	}
	i, err := position(t, key)
	if err != nil {
		return object.Nil, err
	}
	if child := elementOf(v).child(i); child != nil {
		return child.Value(), nil
	}
	return object.Nil, object.IndexError.Errorf("child index out of range")
}

func setChild(t *object.Thread, v, key, x object.Value) error {
	e := elementOf(v)
	if key.Is(object.SliceType) {
		return setSlice(t, e, key, x)
	}
	i, err := position(t, key)
	if err == nil && !x.IsNil() && e.child(i) != nil {
		err = checkElement(x)
	}
	if err != nil {
		return err
	}
	if x.IsNil() && !e.list(t).Pop(t, i).IsNil() || !x.IsNil() && x.IsA(elementType) && e.list(t).Set(t, i, x) {
		return nil
	}
	return object.IndexError.Errorf("child assignment index out of range")
}

func setSlice(t *object.Thread, e *element, slice, iterable object.Value) error {
	if !iterable.IsNil() {
		if !object.IsIterable(iterable) {
			return object.TypeError.Errorf("assignment expects an iterable")
		}
		checked, err := elementsOf(t, iterable)
		if err != nil {
			return err
		}
		iterable = checked.Value()
	}
	return object.SetItem(t, e.list(t).Value(), slice, iterable)
}

func extend(t *object.Thread, e *element, iterable object.Value) (object.Value, error) {
	checked, err := elementsOf(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	return object.None, e.list(t).Extend(t, checked.Value())
}

var nameInsert = object.Intern("insert")

func insert(t *object.Thread, e *element, i int, child *element) (object.Value, error) {
	return object.CallMethod(t, e.list(t).Value(), nameInsert, object.Int(i), child.Value())
}

func remove(t *object.Thread, e, wanted *element) (object.Value, error) {
	for i := 0; ; i++ {
		child := e.child(i)
		if child == nil {
			return object.Nil, object.ValueError.Errorf("Element.remove(x): element not found")
		}
		if equal, err := object.Equal(t, child.Value(), wanted.Value()); err != nil {
			return object.Nil, err
		} else if equal {
			e.discard(t, child)
			return object.None, nil
		}
	}
}

// discard looks for child again, as comparing it may have moved it.
func (e *element) discard(t *object.Thread, child *element) {
	children := e.list(t)
	t.Acquire(&children.Lock)
	defer t.Release(&children.Lock)
	if i := slices.Index(children.LockedItems(), child.Value()); i >= 0 {
		children.LockedSplice(i, i+1, nil)
	}
}

// childIterator spares a loop the IndexError that would end it.
type childIterator struct {
	object.Header
	parent object.Ref[element] // nil at the end
	next   object.Word
}

var childIteratorType = object.NewType[childIterator]("_elementtree._child_iterator", object.ObjectType, 0)

func init() {
	childIteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: func(_ *object.Thread, v object.Value) (object.Value, error) {
		it := object.Unchecked[childIterator](v)
		if parent, i := it.parent.Load(), it.next.Load(); parent != nil {
			if child := parent.child(i); child != nil {
				it.next.Store(i + 1)
				return child.Value(), nil
			}
		}
		it.parent.Store(nil)
		return object.Nil, nil
	}}})
}

func iterateChildren(_ *object.Thread, v object.Value) (object.Value, error) {
	if !v.Is(elementType) { // a subclass may have its own __getitem__
		return object.NewSeqIterator(object.SeqIteratorType, v), nil
	}
	return (&childIterator{Header: childIteratorType.ObjectHeader(), parent: object.RefOf(elementOf(v))}).Value(), nil
}

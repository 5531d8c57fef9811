// Package heapq implements _heapq.
//
// Each function holds the list's lock, and so is atomic, except while it compares items by their
// methods. Items are then only swapped, so a comparison that fails loses none.
package heapq

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("_heapq", func(t *object.Thread, m *object.Module) error {
		for _, o := range []order{{"", false}, {"_max", true}} {
			m.Add(t,
				bind.F1("heapify"+o.suffix+"(heap, /)", o.heapify).Doc("Arrange a list as a heap, in linear time."),
				bind.F2("heappush"+o.suffix+"(heap, item, /)", o.push).Doc("Add an item to a heap."),
				bind.F1("heappop"+o.suffix+"(heap, /)", o.pop).Doc("Remove and return the top of a heap."),
				bind.F2("heapreplace"+o.suffix+"(heap, item, /)", o.replace).Doc("Remove and return the top of a heap, then add an item."),
				bind.F2("heappushpop"+o.suffix+"(heap, item, /)", o.pushPop).Doc("Add an item to a heap, then remove and return its top."),
			)
		}
		return nil
	})
}

// An order says which item a heap keeps on top.
type order struct {
	suffix   string
	greatest bool
}

// A heap is a list whose lock t holds.
type heap struct {
	t        *object.Thread
	list     *object.List
	greatest bool
}

func (o order) lock(t *object.Thread, list *object.List) heap {
	t.Acquire(&list.Lock)
	return heap{t, list, o.greatest}
}

func (h heap) unlock() { h.t.Release(&h.list.Lock) }

// above reports whether a belongs above b.
func (h heap) above(a, b object.Value) (bool, error) {
	if h.greatest {
		a, b = b, a
	}
	if object.ComparesInertly(a) && object.ComparesInertly(b) {
		return object.Less(h.t, a, b)
	}
	h.unlock()
	less, err := object.Less(h.t, a, b)
	h.t.Acquire(&h.list.Lock)
	return less, err
}

// outranks is above for two positions in a heap that must stay n long.
func (h heap) outranks(i, j, n int) (bool, error) {
	items := h.list.LockedItems()
	above, err := h.above(items[i], items[j])
	if err == nil && h.list.Len() != n {
		err = object.RuntimeError.Errorf("list changed size during iteration")
	}
	return above, err
}

// raise moves the item at pos up to its place, no higher than top.
func (h heap) raise(pos, top int) error {
	for n := h.list.Len(); pos > top; {
		parent := (pos - 1) / 2
		if above, err := h.outranks(pos, parent, n); !above || err != nil {
			return err
		}
		h.list.LockedSwap(pos, parent)
		pos = parent
	}
	return nil
}

// sink moves the item at top down to its place. Most belong near the bottom, so it takes fewer
// comparisons to go all the way down and come back up.
func (h heap) sink(top int) error {
	if items := h.list.LockedItems(); top < len(items) && sinkQuickly(items, top, items[top], h.greatest) {
		return nil
	}
	pos := top
	for n := h.list.Len(); 2*pos+1 < n; {
		child := 2*pos + 1
		if child+1 < n {
			if above, err := h.outranks(child, child+1, n); err != nil {
				return err
			} else if !above {
				child++
			}
		}
		h.list.LockedSwap(pos, child)
		pos = child
	}
	return h.raise(pos, top)
}

func emptyError() error { return object.IndexError.Errorf("index out of range") }

func (h heap) replaceTop(item object.Value) (object.Value, error) {
	top := h.list.Get(0)
	if top.IsNil() {
		return object.Nil, emptyError()
	}
	h.list.LockedSet(0, item)
	return top, h.sink(0)
}

func (o order) heapify(t *object.Thread, list *object.List) (_ object.Value, err error) {
	h := o.lock(t, list)
	defer h.unlock()
	for pos := list.Len()/2 - 1; pos >= 0 && err == nil; pos-- {
		err = h.sink(pos)
	}
	return object.None, err
}

func (o order) push(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	h := o.lock(t, list)
	defer h.unlock()
	if !pushQuickly(list, item, o.greatest).IsNil() {
		return object.None, nil
	}
	n := list.Len()
	list.LockedAppend(item)
	return object.None, h.raise(n, 0)
}

func (o order) pop(t *object.Thread, list *object.List) (object.Value, error) {
	h := o.lock(t, list)
	defer h.unlock()
	n := list.Len()
	if n == 0 {
		return object.Nil, emptyError()
	}
	last := list.LockedPop(n - 1)
	if n == 1 {
		return last, nil
	}
	return h.replaceTop(last)
}

func (o order) replace(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	h := o.lock(t, list)
	defer h.unlock()
	return h.replaceTop(item)
}

func (o order) pushPop(t *object.Thread, list *object.List, item object.Value) (object.Value, error) {
	h := o.lock(t, list)
	defer h.unlock()
	if top := pushPopQuickly(list, item, o.greatest); !top.IsNil() {
		return top, nil
	}
	if above, err := h.above(list.Get(0), item); !above || err != nil {
		return item, err
	}
	return h.replaceTop(item)
}

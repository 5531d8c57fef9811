package heapq

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The functions here work on a locked heap, and make all of their comparisons before they move
// anything. So they can decline, having changed nothing, where one might run Python code.

func init() {
	ops.AddFrameless("_heapq.heappush", 2, ops.Frameless{Func: owned(pushQuickly), Writes: true})
	ops.AddFrameless("_heapq.heappop", 1, ops.Frameless{Func: owned(popQuickly), Writes: true})
	ops.AddFrameless("_heapq.heapreplace", 2, ops.Frameless{Func: owned(replaceQuickly), Writes: true})
	ops.AddFrameless("_heapq.heappushpop", 2, ops.Frameless{Func: owned(pushPopQuickly), Writes: true})
}

func owned(change func(list *object.List, item object.Value, greatest bool) object.Value) ops.FramelessFunc {
	return func(t *object.Thread, heap, item, _, _ object.Value) object.Value {
		if list, ok := object.ExactList(heap); ok && t.MayWrite(&list.Lock) {
			return change(list, item, false)
		}
		return object.Nil
	}
}

func store(items []object.Value, i int, v object.Value) { (*object.Field)(&items[i]).Store(v) }

// isAbove is heap.above, and reports whether it could tell.
func isAbove(a, b object.Value, greatest bool) (above, ok bool) {
	if greatest {
		a, b = b, a
	}
	x, y := a.Word(), b.Word()
	if a.IsObject() {
		x, y = object.FirstItem(a).Word(), object.FirstItem(b).Word()
	}
	if object.IsIntWord(x&y) && x != y {
		return x < y, true
	} else if f, g := object.WordFloat(x), object.WordFloat(y); object.IsFloatWord(x&y) && math.Abs(f-g) > 0 {
		return f < g, true
	}
	return object.QuickLess(a, b)
}

// pushQuickly returns None, or Nil.
func pushQuickly(list *object.List, item object.Value, greatest bool) object.Value {
	items := list.LockedItems()
	last, place := len(items), len(items)
	for ; place > 0; place = (place - 1) >> 1 {
		if above, ok := isAbove(item, items[(place-1)>>1], greatest); !ok {
			return object.Nil
		} else if !above {
			break
		}
	}
	if !list.LockedAppendInRoom(item) {
		list.LockedAppend(item)
	}
	items = list.LockedItems()
	for pos := last; pos > place; pos = (pos - 1) >> 1 {
		store(items, pos, items[(pos-1)>>1])
	}
	store(items, place, item)
	return object.None
}

// popQuickly returns the top, or Nil.
func popQuickly(list *object.List, _ object.Value, greatest bool) object.Value {
	items := list.LockedItems()
	if len(items) == 0 {
		return object.Nil
	}
	top, last := items[0], len(items)-1
	if last > 0 && !sinkQuickly(items[:last], 0, items[last], greatest) {
		return object.Nil
	}
	list.LockedPop(last)
	return top
}

// replaceQuickly returns the top, or Nil.
func replaceQuickly(list *object.List, item object.Value, greatest bool) object.Value {
	if items := list.LockedItems(); len(items) > 0 {
		if top := items[0]; sinkQuickly(items, 0, item, greatest) {
			return top
		}
	}
	return object.Nil
}

// pushPopQuickly returns the top, which may be item, or Nil.
func pushPopQuickly(list *object.List, item object.Value, greatest bool) object.Value {
	if list.Len() == 0 {
		return item
	} else if above, ok := isAbove(list.Get(0), item, greatest); !ok {
		return object.Nil
	} else if !above {
		return item
	}
	return replaceQuickly(list, item, greatest)
}

// sinkQuickly is sink for an item that replaces the one at top, and reports whether it has.
func sinkQuickly(items []object.Value, top int, item object.Value, greatest bool) bool {
	pos, ok := leafBelow(items, top, greatest)
	for ; ok && pos > top; pos = (pos - 1) >> 1 {
		var above bool
		if above, ok = isAbove(item, items[pos], greatest); !above {
			break
		}
	}
	for ; ok && pos > top; pos = (pos - 1) >> 1 {
		moved := items[pos]
		store(items, pos, item)
		item = moved
	}
	if ok {
		store(items, top, item)
	}
	return ok
}

// leafBelow follows the higher child from pos to the bottom.
func leafBelow(items []object.Value, pos int, greatest bool) (leaf int, ok bool) {
	for child := 2*pos + 1; child < len(items); pos, child = child, 2*child+1 {
		if child+1 == len(items) {
			return child, true
		}
		a, b := items[child], items[child+1]
		x, y := a.Word(), b.Word()
		if a.IsObject() {
			x, y = object.FirstItem(a).Word(), object.FirstItem(b).Word()
		}
		above := (x < y) != greatest
		if f, g := object.WordFloat(x), object.WordFloat(y); object.IsFloatWord(x&y) && math.Abs(f-g) > 0 {
			above = (f < g) != greatest
		} else if !object.IsIntWord(x&y) || x == y {
			if above, ok = isAbove(a, b, greatest); !ok {
				return 0, false
			}
		}
		step := 0
		if above { // unpredictable, so written to take no branch
			step = 1
		}
		child += 1 - step
	}
	return pos, true
}

package heapq

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
)

// The functions here move an item of a locked heap for as long as that needs no Python code.

func store(items []object.Value, i int, v object.Value) { (*object.Field)(&items[i]).Store(v) }

// sinkQuickly starts sink's way down from pos, and returns where the item then is.
func sinkQuickly(items []object.Value, pos int, greatest bool) int {
	item, left := items[pos], 0
	if greatest {
		left = 1
	}
	for child := 2*pos + 1; child+1 < len(items); pos, child = child, 2*child+1 {
		a, b := items[child+left], items[child+1-left]
		x, y := a.Word(), b.Word()
		if a.IsObject() {
			x, y = object.FirstItem(a).Word(), object.FirstItem(b).Word()
		}
		var above bool
		if object.IsIntWord(x&y) && x != y {
			above = x < y
		} else if f, g := object.WordFloat(x), object.WordFloat(y); object.IsFloatWord(x&y) && math.Abs(f-g) > 0 {
			above = f < g
		} else if order, ok := object.QuickOrder(a, b); ok {
			above = order < 0
		} else {
			break
		}
		step := 0
		if above { // unpredictable, so written to take no branch
			step = 1
		}
		child += 1 - step
		store(items, pos, items[child])
	}
	store(items, pos, item)
	return pos
}

// raiseQuickly is raise. It returns where the item then is, and whether that is its place.
func raiseQuickly(items []object.Value, pos, top int, greatest bool) (_ int, done bool) {
	item := items[pos]
	for done = true; pos > top; pos = (pos - 1) / 2 {
		parent := items[(pos-1)/2]
		a, b := item, parent
		if greatest {
			a, b = b, a
		}
		above, ok := object.LessImmediate(a, b)
		if !ok {
			var order int
			order, done = object.QuickOrder(a, b)
			above = done && order < 0
		}
		if !above {
			break
		}
		store(items, pos, parent)
	}
	store(items, pos, item)
	return pos, done
}

// Package collection holds the logic that Python's containers and iterators share:
// searching, comparing, showing, sorting and pickling.
package collection

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Items gives a sequence's item by index, and Nil past its end, which may move.
type Items = func(i int) object.Value

const pollMask = 1<<10 - 1

// Find returns the index of the first item from start to stop that equals x, or -1.
func Find(t *object.Thread, items Items, x object.Value, start, stop int) (int, error) {
	for i := start; i < stop; i++ {
		item := items(i)
		if item == x {
			return i, nil
		} else if item.IsNil() {
			break
		} else if item.IsSmall() && x.IsSmall() {
			continue
		}
		equal, err := object.Equal(t, item, x)
		if err == nil && i&pollMask == pollMask {
			err = t.Poll()
		}
		if equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

// FindInList is Find for the items of a list.
func FindInList(t *object.Thread, l *object.List, x object.Value, start, stop int) (int, error) {
	if items := l.LockedItems(); start < min(stop, len(items)) { // read as Peek reads them
		items = items[start:min(stop, len(items))]
		passed, sure := object.QuickIndex(items, x)
		if start += passed; sure && passed < len(items) {
			return start, nil
		}
	}
	return Find(t, l.Get, x, start, stop)
}

// Contains reports whether an item equals x.
func Contains(t *object.Thread, items Items, x object.Value) (bool, error) {
	i, err := Find(t, items, x, 0, math.MaxInt)
	return i >= 0 && err == nil, err
}

// Count returns how many items equal x.
func Count(t *object.Thread, items Items, x object.Value) (object.Value, error) {
	for count, start := 0, 0; ; count++ {
		i, err := Find(t, items, x, start, math.MaxInt)
		if i < 0 || err != nil {
			return object.Int(count), err
		}
		start = i + 1
	}
}

// Bound is the start or stop argument of an index method.
type Bound int

// FromValue converts an argument, clipping it to Go's int.
func (b *Bound) FromValue(t *object.Thread, v object.Value, _ string) error {
	if !object.HasIndex(v) {
		return object.TypeError.Errorf("slice indices must be integers or have an __index__ method")
	}
	n, err := object.Size(t, v, nil)
	*b = Bound(n)
	return err
}

// In resolves a bound that counts from the end of a sequence.
func (b Bound) In(length int) int {
	if b < 0 {
		return max(int(b)+length, 0)
	}
	return int(b)
}

// Compare compares two sequences item by item.
func Compare(t *object.Thread, a, b Items, op object.CompareOp) (object.Value, error) {
	for i := 0; ; i++ {
		x, y := a(i), b(i)
		if x == y && !x.IsNil() {
			continue
		} else if !x.IsNil() && !y.IsNil() {
			equal, err := object.Equal(t, x, y)
			if err != nil {
				return object.Nil, err
			} else if equal {
				continue
			}
			x, y = a(i), b(i) // comparing may have changed them
		}
		switch {
		case x.IsNil() && y.IsNil():
			return object.Bool(op.Holds(0)), nil
		case x.IsNil():
			return object.Bool(op.Holds(-1)), nil
		case y.IsNil():
			return object.Bool(op.Holds(1)), nil
		case op.IsEquality():
			return object.Bool(op == object.Ne), nil
		}
		return object.Compare(t, x, y, op)
	}
}

// Position converts a subscript of the named type that is not a slice.
func Position(t *object.Thread, key object.Value, typeName string) (int, error) {
	if key.IsSmall() {
		return key.Small(), nil
	}
	if !object.HasIndex(key) {
		return 0, object.TypeError.Errorf("%s indices must be integers or slices, not %s", typeName, key.TypeName())
	}
	return object.Size(t, key, object.IndexError)
}

// Select fills dst with the items that a clipped span selects.
func Select(dst, items []object.Value, span object.Span) {
	if span.Step == 1 && len(dst) > 4 {
		copy(dst, items[span.Start:])
		return
	}
	for i, from, step := 0, span.Start, span.Step; i < len(dst); i, from = i+1, from+step {
		dst[i] = items[from]
	}
}

// RepeatedLength returns the length of a sequence after multiplying it.
func RepeatedLength(length, times int) (int, error) {
	if times <= 0 {
		return 0, nil
	} else if length > object.MaxItems/times {
		return 0, object.NoMemory()
	}
	if err := object.CheckAlloc(length*times, 8); err != nil {
		return 0, err
	}
	return length * times, nil
}

// Repeat fills dst with copies of items.
func Repeat(dst, items []object.Value) {
	if len(items) == 1 && len(dst) <= 32 {
		for i := range dst {
			dst[i] = items[0]
		}
		return
	}
	for n := copy(dst, items); n < len(dst); {
		n += copy(dst[n:], dst[:n])
	}
}

// QuickCount is Count for a list or a tuple, as a Frameless.
func QuickCount(t *object.Thread, sequence, x, _, _ object.Value) object.Value {
	const most = 1 << 16
	items, ok := object.StableItems(t, sequence)
	if !ok || len(items) > most {
		return object.Nil
	}
	count := 0
	for _, item := range items {
		if item == x {
			count++
		} else if object.IsIntWord(item.Word() & x.Word()) {
			continue
		} else if equal, sure := object.QuickEqual(item, x); !sure {
			return object.Nil
		} else if equal {
			count++
		}
	}
	return object.SmallInt(count)
}

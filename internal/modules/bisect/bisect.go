// Package bisect implements _bisect.
package bisect

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var nameInsert = object.Intern("insert")

func init() {
	object.RegisterModule("_bisect", func(t *object.Thread, m *object.Module) error {
		const parameters = "(a, x, lo=0, hi=None, *, key=None)"
		m.Add(t,
			bind.F5("bisect_left"+parameters, left.bisect).Doc("Return where x belongs in the sorted a[lo:hi], before any equal items."),
			bind.F5("bisect_right"+parameters, right.bisect).Doc("Return where x belongs in the sorted a[lo:hi], after any equal items."),
			bind.F5("insort_left"+parameters, left.insort).Doc("Insert x in the sorted a[lo:hi], before any equal items."),
			bind.F5("insort_right"+parameters, right.insort).Doc("Insert x in the sorted a[lo:hi], after any equal items."),
		)
		return nil
	})
}

// A side says where an item goes among its equals.
type side bool

const (
	left  side = false
	right side = true
)

func upperBound(t *object.Thread, seq, hi object.Value) (n int, err error) {
	if n = -1; !hi.IsNone() {
		if !object.HasIndex(hi) {
			return 0, object.TypeError.Errorf("argument should be integer or None, not '%s'", hi.TypeName())
		}
		n, err = object.Size(t, hi, object.OverflowError)
	}
	if n == -1 && err == nil {
		return object.Len(t, seq)
	}
	return n, err
}

func keyOf(t *object.Thread, key, item object.Value) (object.Value, error) {
	if key.IsNone() {
		return item, nil
	}
	return object.Call(t, key, item)
}

// precedes reports whether x goes before the item at index i.
func (s side) precedes(t *object.Thread, x, seq object.Value, i int, key object.Value) (bool, error) {
	var item object.Value
	var err error
	if list, ok := object.ExactList(seq); ok {
		item = list.Peek(i)
	}
	if item.IsNil() {
		item, err = object.GetItem(t, seq, object.Int(i))
	}
	if err == nil && !key.IsNone() {
		item, err = keyOf(t, key, item)
	}
	if err != nil {
		return false, err
	} else if s == right {
		return object.Less(t, x, item)
	}
	after, err := object.Less(t, item, x)
	return !after, err
}

// narrow bisects for as long as x and the items are immediate numbers of one type.
func (s side) narrow(list *object.List, x object.Value, lo, hi int) (int, int) {
	for lo < hi {
		middle := lo + (hi-lo)/2
		a, b := list.Peek(middle), x
		if s == right {
			a, b = b, a
		}
		less, ok := object.LessImmediate(a, b)
		if !ok {
			break
		} else if less == bool(s) {
			hi = middle
		} else {
			lo = middle + 1
		}
	}
	return lo, hi
}

func (s side) bisect(t *object.Thread, seq, x object.Value, lo int, bound, key object.Value) (object.Value, error) {
	if lo < 0 {
		return object.Nil, object.ValueError.Errorf("lo must be non-negative")
	}
	hi, err := upperBound(t, seq, bound)
	if list, ok := object.ExactList(seq); ok && key.IsNone() && err == nil {
		lo, hi = s.narrow(list, x, lo, hi)
	}
	for err == nil && lo < hi {
		middle := lo + (hi-lo)/2
		var before bool
		if before, err = s.precedes(t, x, seq, middle, key); before {
			hi = middle
		} else {
			lo = middle + 1
		}
	}
	return object.Int(lo), err
}

func (s side) insort(t *object.Thread, seq, x object.Value, lo int, hi, key object.Value) (object.Value, error) {
	sought, err := keyOf(t, key, x)
	if err != nil {
		return object.Nil, err
	}
	index, err := s.bisect(t, seq, sought, lo, hi, key)
	if err == nil {
		_, err = object.CallMethod(t, seq, nameInsert, index, x)
	}
	return object.None, err
}

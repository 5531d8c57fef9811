// Package bisect implements _bisect.
package bisect

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

var nameInsert = object.Intern("insert")

func init() {
	for n := 2; n <= 4; n++ {
		ops.AddQuickCall("_bisect.bisect_left", n, left.quickly)
		ops.AddQuickCall("_bisect.bisect_right", n, right.quickly)
		ops.AddFrameless("_bisect.bisect_left", n, ops.Frameless{Func: left.frameless})
		ops.AddFrameless("_bisect.bisect_right", n, ops.Frameless{Func: right.frameless})
	}
	ops.AddFrameless("_bisect.insort_right", 2, ops.Frameless{Func: insortFrameless, Writes: true})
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
	if hi.IsSmall() && hi.Small() != -1 {
		return hi.Small(), nil
	} else if n = -1; !hi.IsNone() {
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
	return object.Call1(t, key, item)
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
		item, err = object.Call1(t, key, item)
	}
	if err != nil {
		return false, err
	} else if object.IsIntWord(x.Word() & item.Word()) {
		return x.Word() < item.Word() || x == item && s == left, nil
	} else if s == right {
		return object.Less(t, x, item)
	}
	after, err := object.Less(t, item, x)
	return !after, err
}

func isPlain(seq object.Value) bool { return seq.Is(object.ListType) || seq.Is(object.TupleType) }

// narrow bisects a plain sequence for as long as that needs no Python code.
func (s side) narrow(seq, x object.Value, lo, hi int) (int, int) {
	items := object.ItemsOf(seq)
	if hi > len(items) {
		return lo, hi
	} else if !x.IsObject() {
		lo, hi = s.narrowAmongNumbers(items, x, lo, hi)
	}
	for lead := object.FirstItem(x); lo < hi; {
		middle := int(uint(lo+hi) / 2)
		item := (*object.Field)(&items[middle]).Load()
		if item.IsNil() {
			break
		}
		var order int
		if a, b := object.FirstItem(item), lead; a != b && object.IsIntWord(a.Word()&b.Word()) {
			order = a.Small() - b.Small()
		} else if quick, ok := object.QuickOrder(item, x); ok {
			order = quick
		} else if less, sure := s.less(item, x); sure {
			lo, hi = halve(lo, middle, hi, less != (s == right))
			continue
		} else {
			break
		}
		if s == right {
			order--
		}
		lo, hi = halve(lo, middle, hi, order < 0)
	}
	return lo, hi
}

// less makes the comparison that the side asks for.
func (s side) less(item, x object.Value) (less, sure bool) {
	if s == right {
		return object.QuickLess(x, item)
	}
	return object.QuickLess(item, x)
}

// narrowAmongNumbers bisects for as long as the items are immediate numbers of x's type.
func (s side) narrowAmongNumbers(items []object.Value, x object.Value, lo, hi int) (int, int) {
	if x.IsSmall() {
		limit := x.Word()
		if s == right {
			limit++
		}
		for lo < hi {
			middle := int(uint(lo+hi) / 2)
			item := (*object.Field)(&items[middle]).Load()
			if !item.IsSmall() {
				break
			}
			lo, hi = halve(lo, middle, hi, item.Word() < limit)
		}
		return lo, hi
	}
	for f := object.WordFloat(x.Word()); lo < hi; {
		middle := int(uint(lo+hi) / 2)
		word := (*object.Field)(&items[middle]).Load().Word()
		if !object.IsFloatWord(word) {
			break
		} else if s == right {
			lo, hi = halve(lo, middle, hi, !(f < object.WordFloat(word)))
		} else {
			lo, hi = halve(lo, middle, hi, object.WordFloat(word) < f)
		}
	}
	return lo, hi
}

// halve keeps what is after the middle, or else what is before. That is unpredictable, so it takes no branch.
func halve(lo, middle, hi int, after bool) (int, int) {
	var mask int
	if after {
		mask = 1
	}
	mask = -mask
	return lo + (middle+1-lo)&mask, middle + (hi-middle)&mask
}

func (s side) frameless(_ *object.Thread, seq, x, lo, hi object.Value) object.Value {
	if !isPlain(seq) {
		return object.Nil
	}
	if lo.IsNil() {
		lo = object.SmallInt(0)
	}
	if hi.IsNilOrNone() {
		hi = object.SmallInt(len(object.ItemsOf(seq)))
	}
	if lo.IsSmall() && hi.IsSmall() && lo.Small()|hi.Small() >= 0 {
		if from, to := s.narrow(seq, x, lo.Small(), hi.Small()); from >= to {
			return object.SmallInt(from)
		}
	}
	return object.Nil
}

func insortFrameless(t *object.Thread, seq, x, _, _ object.Value) object.Value {
	index := right.frameless(t, seq, x, object.Nil, object.Nil)
	if list, ok := object.ExactList(seq); ok && !index.IsNil() && t.MayWrite(&list.Lock) {
		list.Insert(t, index.Small(), x)
		return object.None
	}
	return object.Nil
}

// quickly is bisect for positional arguments. It returns Nil unless lo is plain.
func (s side) quickly(t *object.Thread, seq, x, lo, hi object.Value) (object.Value, error) {
	if lo.IsNil() {
		lo = object.SmallInt(0)
	}
	if !lo.IsSmall() {
		return object.Nil, nil
	}
	return s.bisect(t, seq, x, lo.Small(), hi.OrNone(), object.None)
}

func (s side) bisect(t *object.Thread, seq, x object.Value, lo int, bound, key object.Value) (object.Value, error) {
	if lo < 0 {
		return object.Nil, object.ValueError.Errorf("lo must be non-negative")
	}
	hi, err := upperBound(t, seq, bound)
	if isPlain(seq) && key.IsNone() && err == nil {
		lo, hi = s.narrow(seq, x, lo, hi)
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
	if list, ok := object.ExactList(seq); ok && err == nil && index.IsSmall() {
		list.Insert(t, index.Small(), x)
	} else if err == nil {
		_, err = object.CallMethod(t, seq, nameInsert, index, x)
	}
	return object.None, err
}

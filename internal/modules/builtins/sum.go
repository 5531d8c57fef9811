package builtins

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A summation adds ints, then floats, then complex numbers unboxed, and then anything.
type summation struct {
	items collection.Cursor
	total object.Value
	held  []object.Value
	done  bool
	err   error
}

func sum(t *object.Thread, iterable, start object.Value) (object.Value, error) {
	if items, ok := object.StableItems(t, iterable); ok && start == object.SmallInt(0) && len(items) <= mostReduced {
		if total := sumOfRuns(items, nil); !total.IsNil() {
			return total, nil
		}
	}
	s := summation{total: start}
	if err := s.items.OpenSnapshot(t, iterable); err != nil {
		return object.Nil, err
	}
	if err := refuseText(start); err != nil {
		return object.Nil, err
	}
	s.held = s.items.Hold(t)
	s.run(t)
	s.items.Close(t)
	t.Pop(s.held)
	return s.total, s.err
}

func (s *summation) run(t *object.Thread) {
	if !s.total.IsObject() {
		s.items.Ahead = object.AheadOfNumbers
		s.items.Refill(t)
	}
	if s.total.Is(object.IntType) {
		s.addInts(t)
	}
	if !s.done && s.total.Is(object.FloatType) {
		s.addFloats(t)
	}
	if s.items.Ahead = object.NotAhead; !s.done && s.total.Is(object.ComplexType) {
		s.addComplexes(t)
	}
	for !s.done {
		s.add(t, s.next(t))
	}
}

func refuseText(start object.Value) error {
	switch {
	case !start.IsObject():
	case object.IsStr(start):
		return object.TypeError.Errorf("sum() can't sum strings [use ''.join(seq) instead]")
	case start.IsA(object.BytesType):
		return object.TypeError.Errorf("sum() can't sum bytes [use b''.join(seq) instead]")
	case start.IsA(object.ByteArrayType):
		return object.TypeError.Errorf("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	return nil
}

func (s *summation) next(t *object.Thread) (item object.Value) {
	item, s.err = s.items.Next(t)
	return item
}

// add adds an item by the + operator. Nil ends the summation.
func (s *summation) add(t *object.Thread, item object.Value) {
	if s.err == nil && !item.IsNil() {
		s.total, s.err = ops.Binary(t, s.total, item, object.Add, false)
		s.held[1] = s.total
	}
	s.done = s.err != nil || item.IsNil()
}

func (s *summation) addInts(t *object.Thread) {
	wide, fits := object.AsInt64(s.total)
	for total := int(wide); fits; {
		var taken int
		total, taken = addSmallInts(total, s.items.Rest())
		if s.items.Skip(taken); s.items.Exhausted() {
			s.total, s.done = object.Int(total), true
			return
		}
		item := s.next(t)
		n := 0
		switch {
		case item.IsSmall():
			n = item.Small()
		case item == object.True:
			n = 1
		case item != object.False:
			fits = false
		}
		if next := total + n; fits && (next < total) == (n < 0) {
			total = next
			continue
		}
		s.total = object.Int(total)
		s.add(t, item)
		return
	}
}

// addSmallInts adds leading items for as long as they are immediate ints or bools, and nothing
// overflows. It also returns how many it has taken.
func addSmallInts(total int, items []object.Value) (_, taken int) {
	for ; taken < len(items) && object.MinSmall <= total && total <= object.MaxSmall; taken++ {
		item := load(items, taken)
		if item.IsSmall() {
			total += item.Small()
			continue
		}
		// Which bool it is is unpredictable, so this takes no branch on that.
		one := 0
		if item == object.True {
			one = 1
		}
		if min(item.Word()^object.True.Word(), item.Word()^object.False.Word()) != 0 {
			break
		}
		total += one
	}
	return total, taken
}

// compensated is a float sum with Neumaier's correction for rounding.
type compensated struct{ sum, lost float64 }

// plus finds the rounding error by Knuth's two-sum, which takes no branch on the magnitudes.
func (c compensated) plus(x float64) compensated {
	next := c.sum + x
	part := next - c.sum
	return compensated{next, c.lost + ((c.sum - (next - part)) + (x - part))}
}

func (c *compensated) add(x float64) { *c = c.plus(x) }

// addImmediates adds the leading items that are immediate floats, and returns how many.
func (c *compensated) addImmediates(items []object.Value) (n int) {
	local := *c // stays in registers
	for ; n < len(items); n++ {
		word := load(items, n).Word()
		if !object.IsFloatWord(word) {
			break
		}
		local = local.plus(object.WordFloat(word))
	}
	*c = local
	return n
}

func (c compensated) total() float64 {
	// A correction would spoil an infinity, or the sign of a zero.
	if c.lost == 0 || math.IsInf(c.lost, 0) || math.IsNaN(c.lost) {
		return c.sum
	}
	return c.sum + c.lost
}

// realOf returns a float or an int as a float.
func (s *summation) realOf(item object.Value) (f float64, ok bool) {
	switch {
	case item.IsNil():
		return 0, false
	case item.Is(object.FloatType):
		return object.AsFloat(item)
	case object.IsInt(item):
		f, s.err = object.IntToFloat(item)
		return f, s.err == nil
	}
	return 0, false
}

func (s *summation) addFloats(t *object.Thread) {
	var c compensated
	c.sum, _ = object.AsFloat(s.total)
	for {
		s.items.Skip(c.addImmediates(s.items.Rest()))
		item := s.next(t)
		f, ok := s.realOf(item)
		if !ok {
			s.total = object.Float(c.total())
			s.add(t, item)
			return
		}
		c.add(f)
	}
}

func (s *summation) addComplexes(t *object.Thread) {
	start := object.Unchecked[object.Complex](s.total).Number
	re, im := compensated{sum: real(start)}, compensated{sum: imag(start)}
	for {
		item := s.next(t)
		if f, ok := s.realOf(item); ok {
			re.add(f)
		} else if !item.IsNil() && item.Is(object.ComplexType) {
			z := object.Unchecked[object.Complex](item).Number
			re.add(real(z))
			im.add(imag(z))
		} else {
			s.total = object.NewComplex(complex(re.total(), im.total()))
			s.add(t, item)
			return
		}
	}
}

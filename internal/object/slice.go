package object

import (
	"math"
	"math/big"
)

// Slice is a slice object.
type Slice struct {
	Header
	Start, Stop, Step Value
}

// NewSlice returns slice(start, stop, step).
func NewSlice(start, stop, step Value) *Slice {
	s := NewWords[Slice]()
	s.Header, s.Start, s.Stop, s.Step = SliceType.ObjectHeader(), start, stop, step
	return s
}

// AsSlice returns v if it is a slice.
func AsSlice(v Value) (*Slice, bool) {
	if v.Is(SliceType) {
		return (*Slice)(v.p), true
	}
	return nil, false
}

// Span is a slice's bounds as Go ints.
type Span struct{ Start, Stop, Step int }

// Unpack converts the bounds, which may run Python code. Clip must follow, once
// the sequence's length is known.
func (s *Slice) Unpack(t *Thread) (span Span, err error) {
	if span.Step, err = SliceIndex(t, s.Step, 1); err != nil {
		return span, err
	}
	first, last := 0, math.MaxInt
	if span.Step == 0 {
		return span, zeroStep()
	} else if span.Step < 0 {
		first, last, span.Step = math.MaxInt, math.MinInt, max(span.Step, -math.MaxInt)
	}
	if span.Start, err = SliceIndex(t, s.Start, first); err == nil {
		span.Stop, err = SliceIndex(t, s.Stop, last)
	}
	return span, err
}

// PlainSpan is Unpack for bounds that are None or immediate ints. It reports false for any others, or a step of 0.
func PlainSpan(start, stop, step Value) (span Span, ok bool) {
	span = Span{Start: 0, Stop: math.MaxInt, Step: 1}
	if step.IsSmall() {
		if span.Step = step.Small(); span.Step < 0 {
			span.Start, span.Stop = math.MaxInt, math.MinInt
		}
	}
	if start.IsSmall() {
		span.Start = start.Small()
	}
	if stop.IsSmall() {
		span.Stop = stop.Small()
	}
	return span, span.Step != 0 && isPlainBound(start) && isPlainBound(stop) && isPlainBound(step)
}

func isPlainBound(v Value) bool { return v.IsSmall() || v.IsNone() }

// SliceIndex converts a bound, clipping it to Go's int. Nil and None give absent.
func SliceIndex(t *Thread, v Value, absent int) (int, error) {
	switch {
	case v.IsSmall():
		return v.Small(), nil
	case v.IsNilOrNone():
		return absent, nil
	case !HasIndex(v):
		return 0, badSliceIndex()
	}
	return Size(t, v, nil)
}

// Clip fits the span to a sequence, and returns how many items it selects.
func (s *Span) Clip(length int) int {
	low, high := 0, length
	if s.Step < 0 {
		low, high = -1, length-1
	}
	clip := func(i int) int {
		if i < 0 {
			i += length
		}
		return min(max(i, low), high)
	}
	s.Start, s.Stop = clip(s.Start), clip(s.Stop)
	switch {
	case s.Step == 1:
		return max(s.Stop-s.Start, 0)
	case s.Step > 0 && s.Start < s.Stop:
		return (s.Stop-s.Start-1)/s.Step + 1
	case s.Step < 0 && s.Stop < s.Start:
		return (s.Start-s.Stop-1)/-s.Step + 1
	}
	return 0
}

// Range is a range. Its fields are plain ints.
type Range struct {
	Header
	Start, Stop, Step, Length Value
}

// Indices is the slice's indices(length), for a length of any size.
func (s *Slice) Indices(t *Thread, length *big.Int) (start, stop, step *big.Int, err error) {
	if step, err = bigSliceIndex(t, s.Step); err != nil {
		return nil, nil, nil, err
	}
	if step == nil {
		step = big.NewInt(1)
	}
	if step.Sign() == 0 {
		return nil, nil, nil, zeroStep()
	}
	low, high := new(big.Int), length
	first, last := low, high
	if step.Sign() < 0 {
		low, high = big.NewInt(-1), new(big.Int).Sub(length, big.NewInt(1))
		first, last = high, low
	}
	clip := func(bound Value, absent *big.Int) (*big.Int, error) {
		i, err := bigSliceIndex(t, bound)
		if i == nil {
			return absent, err
		}
		if i.Sign() < 0 {
			i = new(big.Int).Add(i, length)
		}
		if i.Cmp(low) < 0 {
			return low, nil
		} else if i.Cmp(high) > 0 {
			return high, nil
		}
		return i, nil
	}
	if start, err = clip(s.Start, first); err == nil {
		stop, err = clip(s.Stop, last)
	}
	return start, stop, step, err
}

// bigSliceIndex returns nil for None.
func bigSliceIndex(t *Thread, v Value) (*big.Int, error) {
	if v.IsNone() {
		return nil, nil
	}
	if !HasIndex(v) {
		return nil, badSliceIndex()
	}
	index, err := Index(t, v)
	if err != nil {
		return nil, err
	}
	return BigOf(index), nil
}

func zeroStep() error { return ValueError.Errorf("slice step cannot be zero") }

func badSliceIndex() error {
	return TypeError.Errorf("slice indices must be integers or None or have an __index__ method")
}

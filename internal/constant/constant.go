// Package constant represents Python's literal values for the front end, which
// knows no run-time objects.
package constant

// Value is one of None, Ellipsis, bool, int64, *big.Int (only outside int64's
// range), float64, complex128, string, Bytes, Tuple, FrozenSet, Slice or, in
// compiled code, *bytecode.Code.
//
// A string is a Python str: UTF-8, with each lone surrogate encoded on its own.
type Value = any

type (
	// None is the constant None.
	None struct{}
	// Ellipsis is the constant `...`.
	Ellipsis struct{}
	// Bytes is a bytes literal.
	Bytes string
	// Tuple is a tuple of constants.
	Tuple []Value
	// FrozenSet is a frozenset of distinct constants.
	FrozenSet []Value
	// Slice is a slice whose bounds are constants.
	Slice struct{ Start, Stop, Step Value }
)

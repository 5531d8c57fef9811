// Package binfmt describes and encodes the binary items that struct, array and
// memoryview name by format characters. It knows no Python objects.
//
// Native items are those of a little-endian system with 64-bit longs.
package binfmt

import (
	"math"
	"math/bits"
	"unsafe"
)

// Kind is how an item's bytes are interpreted.
type Kind uint8

// The kinds of item.
const (
	Signed Kind = iota + 1
	Unsigned
	Float
	Complex // two floats
	Bool
	Char   // a bytes of length one
	String // a byte of an 's' or 'p' field
	Padding
)

// Item is the encoding of one value.
type Item struct {
	Code      byte
	Kind      Kind
	Size      uint8
	BigEndian bool
}

// A standard size of 0 marks an item that is only native.
var items = [128]struct {
	kind             Kind
	native, standard uint8
}{
	'c': {Char, 1, 1}, '?': {Bool, 1, 1},
	's': {String, 1, 1}, 'p': {String, 1, 1}, 'x': {Padding, 1, 1},
	'b': {Signed, 1, 1}, 'B': {Unsigned, 1, 1},
	'h': {Signed, 2, 2}, 'H': {Unsigned, 2, 2},
	'i': {Signed, 4, 4}, 'I': {Unsigned, 4, 4},
	'l': {Signed, 8, 4}, 'L': {Unsigned, 8, 4},
	'q': {Signed, 8, 8}, 'Q': {Unsigned, 8, 8},
	'n': {Signed, 8, 0}, 'N': {Unsigned, 8, 0}, 'P': {Unsigned, 8, 0},
	'e': {Float, 2, 2}, 'f': {Float, 4, 4}, 'd': {Float, 8, 8},
	'F': {Complex, 8, 8}, 'D': {Complex, 16, 16},
}

// Native is the item that code names in native mode.
func Native(code byte) (Item, bool) {
	if int(code) >= len(items) {
		return Item{}, false
	}
	return Item{Code: code, Kind: items[code].kind, Size: items[code].native}, items[code].native != 0
}

// Standard is the item that code names with standard sizes.
func Standard(code byte, bigEndian bool) (Item, bool) {
	if int(code) >= len(items) {
		return Item{}, false
	}
	return Item{code, items[code].kind, items[code].standard, bigEndian}, items[code].standard != 0
}

// Part is the item for each half of a Complex item.
func (it Item) Part() Item {
	it.Kind, it.Size = Float, it.Size/2
	return it
}

// Align is the item's native alignment.
func (it Item) Align() int {
	if it.Kind == Complex {
		return int(it.Size) / 2
	}
	return int(it.Size)
}

// Limits are the least and greatest values of an integer item.
func (it Item) Limits() (least int64, greatest uint64) {
	width := uint(it.Size) * 8
	if it.Kind == Signed {
		return -1 << (width - 1), 1<<(width-1) - 1
	}
	return 0, 1<<width - 1
}

// Holds reports whether n is within an integer item's limits.
func (it Item) Holds(n int64) bool {
	least, greatest := it.Limits()
	return n >= least && (n < 0 || uint64(n) <= greatest)
}

// Uint reads the item at the start of b as an unsigned integer. Like PutUint it
// makes one access, so threads may race on an aligned item and never see half of it.
//
//go:norace
func (it Item) Uint(b []byte) uint64 {
	var n uint64
	p := it.address(b)
	switch it.Size {
	case 1:
		return uint64(*(*uint8)(p))
	case 2:
		n = uint64(*(*uint16)(p))
	case 4:
		n = uint64(*(*uint32)(p))
	default:
		n = *(*uint64)(p)
	}
	return it.reorder(n)
}

// address checks that b holds the item.
func (it Item) address(b []byte) unsafe.Pointer {
	_ = b[it.Size-1]
	return unsafe.Pointer(unsafe.SliceData(b))
}

// reorder converts between little-endian order and the item's.
func (it Item) reorder(n uint64) uint64 {
	if it.BigEndian {
		return bits.ReverseBytes64(n) >> (64 - it.Size*8)
	}
	return n
}

// Int reads the item at the start of b as a signed integer.
func (it Item) Int(b []byte) int64 {
	spare := 64 - it.Size*8
	return int64(it.Uint(b)<<spare) >> spare
}

// PutUint writes the low bits of n at the start of b.
//
//go:norace
func (it Item) PutUint(b []byte, n uint64) {
	p := it.address(b)
	switch n = it.reorder(n); it.Size {
	case 1:
		*(*uint8)(p) = uint8(n)
	case 2:
		*(*uint16)(p) = uint16(n)
	case 4:
		*(*uint32)(p) = uint32(n)
	default:
		*(*uint64)(p) = n
	}
}

// Float reads a Float item.
func (it Item) Float(b []byte) float64 {
	word := it.Uint(b)
	switch it.Size {
	case 2:
		return halfToFloat(uint16(word))
	case 4:
		if f := math.Float32frombits(uint32(word)); !math.IsNaN(float64(f)) {
			return float64(f)
		}
		return widenNaN(word, 32, singleFraction)
	}
	return math.Float64frombits(word)
}

// FloatBits encodes f for PutUint. A finite f that is too large for the item
// becomes an infinity, and fits is false.
func (it Item) FloatBits(f float64) (word uint64, fits bool) {
	switch {
	case it.Size == 8:
		return math.Float64bits(f), true
	case it.Size == 2:
		return floatToHalf(f)
	case math.IsNaN(f):
		return narrowNaN(f, 32, singleFraction), true
	}
	single := float32(f)
	return uint64(math.Float32bits(single)), math.IsInf(f, 0) || !math.IsInf(float64(single), 0)
}

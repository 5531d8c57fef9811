// Package object defines values, the layouts of the core types, types, threads
// and the protocols between them. It holds no Python-visible methods: those
// live in internal/types and internal/modules. docs/builtins.md is its guide.
package object

import (
	"math"
	"math/bits"
	"unsafe"
)

// Value is any Python value in one machine word, so a racing reader sees an old
// or a new value and never half of each. Values compare with == as Python's
// `is`. The zero Value, Nil, is no value at all.
//
// The top two bits are the tag: 00 a Go pointer to an object, 01 a 62-bit int,
// 10 a float. This relies on Go's collector ignoring words outside its heap.
// Tag 11 stays unused, as Go aborts on the word 0xdeaddeaddeaddead.
type Value struct{ p unsafe.Pointer }

// Nil is the absence of a value: an unbound variable, an omitted argument.
var Nil Value

const (
	// IntBias is the word of the int 0. The words of ints order as the ints do.
	IntBias   = 0x6000_0000_0000_0000
	floatBias = 1<<59 | 2<<60

	// MinSmall and MaxSmall bound the ints that need no allocation.
	MinSmall = -1 << 61
	MaxSmall = 1<<61 - 1
)

// Word returns v's bits.
func (v Value) Word() uint64 { return uint64(uintptr(v.p)) }

// FromWord takes only words with the int or float tag: any other could pass for a pointer.
func FromWord(w uint64) Value { return Value{unsafe.Add(nil, w)} }

// IsIntWord reports whether w has the int tag.
func IsIntWord(w uint64) bool { return w>>62 == 1 }

// IsFloatWord reports whether w has the float tag.
func IsFloatWord(w uint64) bool { return w>>62 == 2 }

// FloatWord is lossless. Its result has the float tag for zero, infinities and
// magnitudes from about 1e-38 to 1e38; most other floats need a box.
func FloatWord(f float64) uint64 { return bits.RotateLeft64(math.Float64bits(f)+floatBias, 2) }

// WordFloat inverts FloatWord.
func WordFloat(w uint64) float64 { return math.Float64frombits(bits.RotateLeft64(w, -2) - floatBias) }

// IsNil reports whether v is Nil.
func (v Value) IsNil() bool { return v.p == nil }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.p == unsafe.Pointer(&noneObject) }

// IsNilOrNone reports whether an optional argument was left out or is None.
func (v Value) IsNilOrNone() bool { return v.IsNil() || v.IsNone() }

// IsObject reports whether v is not an immediate number.
func (v Value) IsObject() bool { return uintptr(v.p)>>62 == 0 }

// IsSmall reports whether v is an immediate int.
func (v Value) IsSmall() bool { return uintptr(v.p)>>62 == 1 }

// Small returns the int in v, which must be immediate.
func (v Value) Small() int { return int(uintptr(v.p) - IntBias) }

// SmallInt returns n, which must lie between MinSmall and MaxSmall.
func SmallInt(n int) Value { return Value{unsafe.Add(nil, uint64(n)+IntBias)} }

// Pointer returns the address of the object v. Cast is the checked way.
func (v Value) Pointer() unsafe.Pointer { return v.p }

// ID returns v's identity, as id() does.
func (v Value) ID() uint64 { return v.Word() }

// Shape returns v's shape.
func (v Value) Shape() *Shape {
	if v.IsObject() {
		return (*Header)(v.p).shape.Load()
	}
	return immediateShapes[uintptr(v.p)>>62]
}

var immediateShapes = [4]*Shape{1: &intType.root, 2: &floatType.root}

// Type returns v's type.
func (v Value) Type() *Type { return v.Shape().Type }

// TypeName returns the name of v's type as error messages give it.
func (v Value) TypeName() string { return v.Type().Name() }

// Is reports whether v's type is exactly typ, a built-in type.
func (v Value) Is(typ *Type) bool { return v.Shape() == &typ.root }

// IsA reports whether v's type is typ or a subclass. It runs no Python code.
func (v Value) IsA(typ *Type) bool { return v.Type().IsSubtype(typ) }

func (v Value) hasKind(k kind) bool { return v.IsObject() && (*Header)(v.p).shape.Load().kind == k }

func (v Value) hasShape(s *Shape) bool { return v.IsObject() && (*Header)(v.p).shape.Load() == s }

// Header is the first field of every object.
type Header struct{ shape Ref[Shape] }

// Value returns the object that h begins.
func (h *Header) Value() Value { return Value{unsafe.Pointer(h)} }

// Type returns the object's type.
func (h *Header) Type() *Type { return h.shape.Load().Type }

func staticHeader(s *Shape) Header { return Header{Ref[Shape]{p: unsafe.Pointer(s)}} }

var (
	noneObject           = Header{Ref[Shape]{p: unsafe.Pointer(&noneType.root)}}
	ellipsisObject       = Header{Ref[Shape]{p: unsafe.Pointer(&ellipsisType.root)}}
	notImplementedObject = Header{Ref[Shape]{p: unsafe.Pointer(&notImplementedType.root)}}

	boolObjects = [2]BoxedInt{
		{Header: Header{Ref[Shape]{p: unsafe.Pointer(&boolType.root)}}},
		{Header: Header{Ref[Shape]{p: unsafe.Pointer(&boolType.root)}}, small: 1},
	}
)

// The singletons.
var (
	None           = Value{unsafe.Pointer(&noneObject)}
	Ellipsis       = Value{unsafe.Pointer(&ellipsisObject)}
	NotImplemented = Value{unsafe.Pointer(&notImplementedObject)}
	False          = Value{unsafe.Pointer(&boolObjects[0])}
	True           = Value{unsafe.Pointer(&boolObjects[1])}
)

// Bool returns True or False.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// OrNone returns v, or None if v is Nil.
func (v Value) OrNone() Value {
	if v.IsNil() {
		return None
	}
	return v
}

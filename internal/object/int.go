package object

import (
	"math"
	"math/big"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
)

// BoxedInt is an int that is not immediate: a large one, a bool, or an instance
// of a subclass.
type BoxedInt struct {
	Header
	small int64
	big   *big.Int // nil if the value fits small
}

// Int returns the int n.
func Int(n int) Value {
	if w := uint64(n) + IntBias; IsIntWord(w) {
		return FromWord(w)
	}
	return boxInt(int64(n))
}

// Int64 returns the int n.
func Int64(n int64) Value { return Int(int(n)) }

//go:noinline
func boxInt(n int64) Value {
	boxed := (*BoxedInt)(allocBytes(int(unsafe.Sizeof(BoxedInt{})))) // it points only at a static shape
	boxed.Header, boxed.small = staticHeader(&intType.root), n
	return boxed.Value()
}

// Uint64 returns the int n.
func Uint64(n uint64) Value { return Uint128(0, n) }

// Uint128 returns the int high<<64 | low.
func Uint128(high, low uint64) Value {
	if high == 0 && low <= math.MaxInt64 {
		return Int(int(low))
	}
	n := 2
	if high == 0 {
		n = 1
	}
	boxed, words := makeInlineInt(n)
	words[0] = big.Word(low)
	if high != 0 {
		words[1] = big.Word(high)
	}
	boxed.big.SetBits(words)
	return boxed.Value()
}

// AsUint128 returns v if IsInt(v) and it fits.
func AsUint128(v Value) (high, low uint64, ok bool) {
	if v.IsSmall() {
		return 0, uint64(v.Small()), v.Small() >= 0
	} else if !v.hasKind(kindInt) {
		return 0, 0, false
	}
	boxed := (*BoxedInt)(v.p)
	if boxed.big == nil {
		return 0, uint64(boxed.small), boxed.small >= 0
	}
	words := boxed.big.Bits()
	if len(words) > 1 {
		high = uint64(words[1])
	}
	return high, uint64(words[0]), len(words) <= 2 && boxed.big.Sign() > 0
}

// Big returns the int x, which must not be changed afterwards.
func Big(x *big.Int) Value {
	if x.IsInt64() {
		return Int64(x.Int64())
	}
	blocks.Pace()
	return (&BoxedInt{Header: staticHeader(&intType.root), big: x}).Value()
}

// NewIntOf returns the int v as an instance of cls, which is int or a subclass.
func NewIntOf(t *Thread, cls *Type, v Value) Value {
	if cls == IntType {
		return ExactInt(v)
	}
	boxed := New[BoxedInt](t, cls)
	if n, ok := AsInt64(v); ok {
		boxed.small = n
	} else {
		boxed.big = BigOf(v)
	}
	return boxed.Value()
}

// IsInt reports whether v is an int, a bool or an instance of another subclass.
func IsInt(v Value) bool { return v.IsSmall() || v.hasKind(kindInt) }

// AsInt64 returns v if IsInt(v) and it fits.
func AsInt64(v Value) (int64, bool) {
	if v.IsSmall() {
		return int64(v.Small()), true
	}
	return unboxInt64(v)
}

func unboxInt64(v Value) (int64, bool) {
	if !v.hasKind(kindInt) {
		return 0, false
	}
	boxed := (*BoxedInt)(v.p)
	return boxed.small, boxed.big == nil
}

// BigOf returns the value of v, for which IsInt holds. The result must not be changed.
func BigOf(v Value) *big.Int {
	if n, ok := AsInt64(v); ok {
		return big.NewInt(n)
	}
	return (*BoxedInt)(v.p).big
}

// Sign returns -1, 0 or 1 for v, for which IsInt holds.
func Sign(v Value) int {
	if n, ok := AsInt64(v); ok {
		return int(min(max(n, -1), 1))
	}
	return BigOf(v).Sign()
}

// ExactInt returns v, for which IsInt holds, as a plain int.
func ExactInt(v Value) Value {
	if v.Is(IntType) {
		return v
	}
	if n, ok := AsInt64(v); ok {
		return Int64(n)
	}
	return Big(BigOf(v))
}

// HasIndex reports whether v has __index__.
func HasIndex(v Value) bool { return IsInt(v) || v.Type().Slots().Index != nil }

// Index is operator.index(v). Its result is a plain int.
func Index(t *Thread, v Value) (Value, error) {
	if IsInt(v) {
		return ExactInt(v), nil
	}
	index := v.Type().Slots().Index
	if index == nil {
		return Nil, TypeError.Errorf("'%s' object cannot be interpreted as an integer", v.TypeName())
	}
	result, err := index(t, v)
	switch {
	case err != nil:
		return Nil, err
	case !IsInt(result):
		return Nil, TypeError.Errorf("__index__ returned non-int (type %s)", result.TypeName())
	case !result.Is(IntType):
		err = WarnStrictSubclass(t, "__index__", IntType, result)
	}
	return ExactInt(result), err
}

// Size returns operator.index(v) as a Go int. If that is too large, it raises
// the class overflow, or clips the value if overflow is nil.
func Size(t *Thread, v Value, overflow *Type) (int, error) {
	if v.IsSmall() {
		return v.Small(), nil
	}
	index, err := Index(t, v)
	if err != nil {
		return 0, err
	}
	switch n, ok := AsInt64(index); {
	case ok:
		return int(n), nil
	case overflow != nil:
		return 0, overflow.Errorf("cannot fit '%s' into an index-sized integer", v.TypeName())
	case Sign(index) < 0:
		return math.MinInt, nil
	}
	return math.MaxInt, nil
}

// TakeBig returns the int in spare, which is left to be used again.
func TakeBig(spare *big.Int) Value {
	words := spare.Bits()
	if len(words) > mostInlineWords && cap(words) <= 2*len(words) {
		taken := new(big.Int)
		*taken, *spare = *spare, *taken
		return Big(taken)
	}
	return IntOfWords(words, spare.Sign() < 0)
}

// ComputeBig returns the int that compute stores in its argument, which has room for n words. If that
// is about what it needs, the result takes one allocation and is never copied. spare is left as it was.
func ComputeBig(n int, spare *big.Int, compute func(z *big.Int)) Value {
	if n > mostInlineWords {
		z := new(big.Int)
		compute(z)
		return TakeBig(z)
	}
	boxed, room := makeInlineInt(n)
	kept := *spare
	compute(spare.SetBits(room[:0]))
	result := *spare
	*spare = kept
	if words := result.Bits(); len(words) < max(n/2, 2) || &words[0] != &room[0] {
		return TakeBig(&result)
	}
	*boxed.big = result
	return boxed.Value()
}

// makeInlineInt returns an int and room for its n words, which the caller gives to SetBits. It points only into itself and at a static
// shape, so it can be one allocation that the collector does not scan.
func makeInlineInt(n int) (*BoxedInt, []big.Word) {
	type whole struct {
		BoxedInt
		value big.Int
	}
	const size = int(unsafe.Sizeof(whole{}))
	p := allocBytes(size + n*int(wordSize))
	inline := (*whole)(p)
	inline.Header, inline.big = staticHeader(&intType.root), &inline.value
	return &inline.BoxedInt, unsafe.Slice((*big.Word)(unsafe.Add(p, size)), n)
}

// mostInlineWords is the longest int that is cheaper to copy than to allocate in parts.
const mostInlineWords = 256

// Uint converts an integer for C's uint8_t, uint16_t and so on.
func Uint(t *Thread, v Value, bits int) (uint64, error) { return Unsigned(t, v, bits, "") }

// Unsigned converts an integer for a C type of that many bits. tooLarge is the message for one that does not fit, if not Uint's.
func Unsigned(t *Thread, v Value, bits int, tooLarge string) (uint64, error) {
	index, err := Index(t, v)
	switch {
	case err != nil:
		return 0, err
	case Sign(index) < 0:
		return 0, ValueError.Errorf("Cannot convert negative int")
	case index.IsSmall() && index.Small()>>bits == 0:
		return uint64(index.Small()), nil
	case BigOf(index).BitLen() <= bits:
		return BigOf(index).Uint64(), nil
	case tooLarge == "":
		return 0, OverflowError.Errorf("Python int too large for C uint%d_t", bits)
	}
	return 0, OverflowError.Errorf("%s", tooLarge)
}

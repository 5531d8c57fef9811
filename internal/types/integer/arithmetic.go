package integer

import (
	"math/big"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/longmath"
	"github.com/gorgon-py/gorgon/internal/object"
)

func bothInt64(a, b object.Value) (x, y int64, ok bool) {
	if a.IsSmall() && b.IsSmall() {
		return int64(a.Small()), int64(b.Small()), true
	}
	if x, ok = object.AsInt64(a); ok {
		y, ok = object.AsInt64(b)
	}
	return x, y, ok
}

func bothInts(a, b object.Value) bool { return object.IsInt(a) && object.IsInt(b) }

// bigOp applies a method of big.Int to operands of any type.
func bigOp(t *object.Thread, a, b object.Value, op func(z, x, y *big.Int) *big.Int) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	w, x, y := operands(t, a, b)
	op(&w.result, x, y)
	return w.take(), nil
}

// linearOp is bigOp for an operator whose result has at most one word more than the longer operand.
// One that masks has no more than the shorter, unless that is negative.
func linearOp(t *object.Thread, a, b object.Value, op func(z, x, y *big.Int) *big.Int, masks bool) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	w, x, y := operands(t, a, b)
	n := max(len(x.Bits()), len(y.Bits())) + 1
	if masks && x.Sign() >= 0 && y.Sign() >= 0 {
		n = min(len(x.Bits()), len(y.Bits()))
	}
	if n <= fewWords {
		op(&w.result, x, y)
		return w.take(), nil
	}
	return w.compute(n, func(z *big.Int) { op(z, x, y) }), nil
}

// fewWords are cheap to copy, and may turn out to need no allocation.
const fewWords = 4

func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothInt64(a, b); ok && (x+y > x) == (y > 0) {
		return object.Int64(x + y), nil
	}
	if sum := addShort(a, b, false); !sum.IsNil() {
		return sum, nil
	}
	return linearOp(t, a, b, (*big.Int).Add, false)
}

func subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothInt64(a, b); ok && (x-y < x) == (y > 0) {
		return object.Int64(x - y), nil
	}
	if difference := addShort(a, b, true); !difference.IsNil() {
		return difference, nil
	}
	return linearOp(t, a, b, (*big.Int).Sub, false)
}

func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothUint128(a, b); ok && x.High|y.High == 0 {
		return object.Uint128(bits.Mul64(x.Low, y.Low)), nil
	}
	if product := multiplyShort(a, b); !product.IsNil() {
		return product, nil
	} else if !bothInts(a, b) {
		return object.NotImplemented, nil
	} else if m, n := bitLength(a), bitLength(b); m+n > maxBits(t) {
		return object.Nil, object.NoMemory()
	} else if t.NeedsSteps(m, n) {
		return object.InSteps(t, func(j *longmath.Job) *big.Int { return j.Mul(object.BigOf(a), object.BigOf(b)) })
	}
	if a.IsSmall() || b.IsSmall() {
		return linearOp(t, a, b, (*big.Int).Mul, false)
	} else if a == b {
		// big.Int squares faster if it sees that the operands are the same.
		return bigOp(t, a, b, func(z, x, _ *big.Int) *big.Int { return z.Mul(x, x) })
	}
	return bigOp(t, a, b, (*big.Int).Mul)
}

// maxBits is the size of the largest int.
func maxBits(t *object.Thread) int { return min(8*t.Runtime.MaxAlloc, object.MaxAlloc) }

func and(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothUint128(a, b); ok {
		return object.Uint128(x.High&y.High, x.Low&y.Low), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int64(x & y), nil
	}
	for range 2 {
		if high, low, ok := object.AsUint128(a); ok && object.IsInt(b) {
			y := wrapped(b)
			return object.Uint128(high&y.High, low&y.Low), nil
		}
		a, b = b, a
	}
	return linearOp(t, a, b, (*big.Int).And, true)
}

func or(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothUint128(a, b); ok {
		return object.Uint128(x.High|y.High, x.Low|y.Low), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int64(x | y), nil
	}
	return linearOp(t, a, b, (*big.Int).Or, false)
}

func xor(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothUint128(a, b); ok {
		return object.Uint128(x.High^y.High, x.Low^y.Low), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int64(x ^ y), nil
	}
	return linearOp(t, a, b, (*big.Int).Xor, false)
}

func negate(t *object.Thread, v object.Value) (object.Value, error) {
	return subtract(t, object.Int(0), v)
}

func invert(t *object.Thread, v object.Value) (object.Value, error) {
	return subtract(t, object.Int(-1), v)
}

func absolute(t *object.Thread, v object.Value) (object.Value, error) {
	if object.Sign(v) < 0 {
		return negate(t, v)
	}
	return object.ExactInt(v), nil
}

func negativeShift() error { return object.ValueError.Errorf("negative shift count") }

func shiftLeft(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, n, ok := bothInt64(a, b); ok && uint64(n) < 64 && x<<n>>n == x {
		return object.Int64(x << n), nil
	}
	if shifted := shiftShort(a, b, object.Lshift); !shifted.IsNil() {
		return shifted, nil
	}
	n, fits := object.AsInt64(b)
	switch {
	case !bothInts(a, b):
		return object.NotImplemented, nil
	case object.Sign(b) < 0:
		return object.Nil, negativeShift()
	case object.Sign(a) == 0:
		return object.Int(0), nil
	case !fits:
		return object.Nil, object.OverflowError.Errorf("too many digits in integer")
	case n > int64(maxBits(t)-bitLength(a)):
		return object.Nil, object.NoMemory()
	}
	w, x, _ := operands(t, a, b)
	return w.compute(len(x.Bits())+int(n/64)+1, func(z *big.Int) { z.Lsh(x, uint(n)) }), nil
}

func shiftRight(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, n, ok := bothInt64(a, b); ok && n >= 0 {
		return object.Int64(x >> n), nil
	}
	if shifted := shiftShort(a, b, object.Rshift); !shifted.IsNil() {
		return shifted, nil
	}
	n, fits := object.AsInt64(b)
	switch {
	case !bothInts(a, b):
		return object.NotImplemented, nil
	case object.Sign(b) < 0:
		return object.Nil, negativeShift()
	case !fits:
		return object.Int(min(object.Sign(a), 0)), nil
	}
	w, x, _ := operands(t, a, b)
	w.result.Rsh(x, uint(n))
	return w.take(), nil
}

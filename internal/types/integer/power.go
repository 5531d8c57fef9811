package integer

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/longmath"
	"github.com/gorgon-py/gorgon/internal/object"
)

func power(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, n, ok := bothInt64(a, b); ok && n >= 0 {
		if result, fits := arith.Pow(x, n); fits {
			return object.Int64(result), nil
		}
	}
	switch {
	case !bothInts(a, b):
		return object.NotImplemented, nil
	case object.Sign(b) < 0:
		return floatPower(a, b)
	case b == object.SmallInt(2):
		return multiply(t, a, a)
	case bitLength(a) <= 1:
		// Only the parity of so large an exponent matters to -1, 0 and 1.
		return power(t, a, object.Int(2+int(object.BigOf(b).Bit(0))))
	}
	n, fits := object.AsInt64(b)
	if !fits || n > int64(maxBits(t)/bitLength(a)) {
		return object.Nil, object.NoMemory()
	}
	if half := int(n) * bitLength(a) / 2; t.NeedsSteps(half, half) && !isPowerOfTwo(a) {
		return object.InSteps(t, func(j *longmath.Job) *big.Int { return j.Exp(object.BigOf(a), object.BigOf(b), nil) })
	}
	// The base's factors of two are a shift, which big.Int.Exp would multiply out.
	w, x, y := operands(t, a, b)
	twos := x.TrailingZeroBits()
	w.result.Exp(w.spare.Rsh(x, twos), y, nil)
	w.result.Lsh(&w.result, twos*uint(n))
	return w.take(), nil
}

func isPowerOfTwo(v object.Value) bool {
	return int(object.BigOf(v).TrailingZeroBits()) == bitLength(v)-1
}

func floatPower(a, b object.Value) (object.Value, error) {
	x, err := object.IntToFloat(a)
	if err != nil {
		return object.Nil, err
	}
	y, err := object.IntToFloat(b)
	if err != nil {
		return object.Nil, err
	}
	return object.FloatPow(x, y)
}

func powMod(t *object.Thread, a, b, mod object.Value) (object.Value, error) {
	if !bothInts(a, b) || !object.IsInt(mod) {
		return object.NotImplemented, nil
	}
	if n, m, ok := bothUint128(b, mod); ok && n.High == 0 && fitsWord(m) {
		return object.Uint64(arith.PowMod(modWord(a, m.Low), n.Low, m.Low)), nil
	}
	if object.Sign(mod) == 0 {
		return object.Nil, object.ValueError.Errorf("pow() 3rd argument cannot be 0")
	}
	const widest = 1 << 24 // keeps the estimate from overflowing
	if width := min(bitLength(mod), widest) + 192; object.Sign(b) >= 0 && t.NeedsSteps(width, width*min(bitLength(b), widest)/2) {
		return object.InSteps(t, func(j *longmath.Job) *big.Int { return j.Exp(object.BigOf(a), object.BigOf(b), object.BigOf(mod)) })
	}
	modulus := new(big.Int).Abs(object.BigOf(mod))
	result := new(big.Int).Exp(new(big.Int).Mod(object.BigOf(a), modulus), object.BigOf(b), modulus)
	if result == nil {
		return object.Nil, object.ValueError.Errorf("base is not invertible for the given modulus")
	}
	if object.Sign(mod) < 0 && result.Sign() != 0 {
		result.Sub(result, modulus)
	}
	return object.Big(result), nil
}

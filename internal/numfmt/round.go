package numfmt

import (
	"math"
	"math/big"
	"strconv"
)

// Round is round(f, digits): the float nearest to the multiple of 10**-digits
// that is nearest to f, with ties going to the even multiple.
func Round(f float64, digits int) (float64, error) {
	// Beyond these, no float changes, or every float becomes zero.
	const mostDigits, fewestDigits = 323, -308
	switch {
	case digits > mostDigits || math.IsInf(f, 0) || math.IsNaN(f):
		return f, nil
	case digits < fewestDigits:
		return math.Copysign(0, f), nil
	case digits < 0:
		return roundWhole(f, -digits)
	}
	if rounded, ok := roundScaled(f, digits); ok {
		return rounded, nil
	}
	var buf [40]byte
	return strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], f, 'f', digits, 64)), 64)
}

// roundScaled rounds in floating point where that is exact: the scale and the
// multiple are representable, and rounding the product did not make a tie.
func roundScaled(f float64, digits int) (float64, bool) {
	const lastExactPower = 22
	scale := math.Pow10(digits)
	scaled := float64(f * scale)
	nearest := math.RoundToEven(scaled)
	return nearest / scale, digits <= lastExactPower && math.Abs(scaled) < 1<<52 && math.Abs(scaled-nearest) != 0.5
}

func roundWhole(f float64, zeros int) (float64, error) {
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(zeros)), nil))
	exact := new(big.Rat).SetFloat64(math.Abs(f))
	exact.Quo(exact, unit)
	rounded, _ := exact.Mul(exact.SetInt(QuoNearest(exact.Num(), exact.Denom())), unit).Float64()
	if math.IsInf(rounded, 0) {
		return 0, &Error{OverflowError, "rounded value too large to represent"}
	}
	return math.Copysign(rounded, f), nil
}

// QuoNearest is the integer nearest to a/b, the even one in a tie. b is positive.
func QuoNearest(a, b *big.Int) *big.Int {
	q, r := new(big.Int).DivMod(a, b, new(big.Int))
	if order := r.Lsh(r, 1).Cmp(b); order > 0 || order == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return q
}

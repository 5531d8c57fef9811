package longmath

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

// Words of all zeros and all ones are where estimates go wrong.
var integers = rapid.Custom(func(t *rapid.T) *big.Int {
	word := rapid.OneOf(rapid.SampledFrom([]uint{0, 1, math.MaxUint}), rapid.Uint())
	digits := make([]big.Word, rapid.IntRange(0, 60).Draw(t, "words"))
	for i := range digits {
		digits[i] = big.Word(word.Draw(t, "word"))
	}
	return negatedIf(rapid.Bool().Draw(t, "negative"), new(big.Int).SetBits(digits))
})

func TestAgreesWithMathBig(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j := &Job{Stop: func() error { return nil }, stepWords: 3}
		x, y, n := integers.Draw(t, "x"), integers.Draw(t, "y"), big.NewInt(rapid.Int64Range(0, 9).Draw(t, "n"))
		agree := func(name string, got, want *big.Int) {
			if got.Cmp(want) != 0 {
				t.Fatalf("%s: got %x, want %x", name, got, want)
			}
		}
		product, magnitude := new(big.Int).Mul(x, y), new(big.Int).Abs(x)
		agree("product", j.Mul(x, y), product)
		agree("power", j.Exp(x, n, nil), new(big.Int).Exp(x, n, nil))
		agree("root", j.Sqrt(magnitude), new(big.Int).Sqrt(magnitude))
		agree("exact root", j.Sqrt(j.Mul(x, x)), magnitude)
		next := new(big.Int).Add(magnitude, big.NewInt(1))
		agree("root below a square", j.Sqrt(next.Sub(j.Mul(next, next), big.NewInt(1))), magnitude)
		agree("divisor", j.GCD(x, y), new(big.Int).GCD(nil, nil, x, y))
		if y.Sign() == 0 {
			return
		}
		for _, dividend := range []*big.Int{x, product, new(big.Int).Sub(product, n)} {
			q, r := j.DivMod(dividend, y)
			agree("division", q.Add(q.Mul(q, y), r), dividend)
			if r.Sign() == -y.Sign() || r.CmpAbs(y) >= 0 {
				t.Fatalf("the remainder %x is out of range", r)
			}
		}
		modulus := new(big.Int).Abs(y)
		agree("modular power", j.Exp(x, n, modulus), new(big.Int).Exp(new(big.Int).Mod(x, modulus), n, modulus))
	})
}

func TestStopsAtAnyStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left, stop := rapid.IntRange(0, 300).Draw(t, "steps"), errors.New("stop")
		j := &Job{stepWords: 3, Stop: func() error {
			if left--; left < 0 {
				return stop
			}
			return nil
		}}
		x, y := integers.Draw(t, "x"), integers.Draw(t, "y")
		for j.Err == nil {
			j.Exp(j.GCD(x, y), j.Sqrt(new(big.Int).Abs(x)), new(big.Int).SetBit(y, 0, 1))
			j.Mul(x, y)
		}
		if j.Err != stop || left != -1 {
			t.Fatalf("got %v, with %d steps left", j.Err, left)
		}
	})
}

package arith

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// awkwardInt favours the words that make carries ripple and guessed digits wrong.
func awkwardInt(r *rand.Rand, mostWords int) *big.Int {
	words := make([]big.Word, 1+r.IntN(mostWords))
	for i := range words {
		words[i] = big.Word([]uint64{0, 1, 1 << 63, 1<<63 - 1, 1<<64 - 1, 1<<64 - 2, r.Uint64(), r.Uint64() >> r.IntN(64)}[r.IntN(8)])
	}
	return new(big.Int).SetBits(words)
}

func TestShortIntsAgreeWithMathBig(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	products, quotients := 0, 0
	for range 100_000 {
		x, y := awkwardInt(r, 1+r.IntN(ShortWords)), awkwardInt(r, 1+r.IntN(ShortWords))
		check := func(op string, got []big.Word, want *big.Int) {
			if !slices.Equal(Trimmed(got), want.Bits()) {
				t.Fatalf("%#x %s %#x gave the words %#x", x, op, y, got)
			}
		}
		check("+", new(ShortResult).Add(x.Bits(), y.Bits()), new(big.Int).Add(x, y))
		distance, less := new(ShortResult).Distance(x.Bits(), y.Bits())
		if check("-", distance, new(big.Int).Sub(x, y)); less != (x.Cmp(y) < 0) {
			t.Fatalf("%#x < %#x gave %v", x, y, less)
		}
		if product, ok := new(ShortResult).Mul(x.Bits(), y.Bits()); ok {
			products++
			check("*", product, new(big.Int).Mul(x, y))
		}
		n := r.UintN(64 * (1 + r.UintN(ShortWords+2)))
		check(">>", new(ShortResult).ShiftRight(x.Bits(), n), new(big.Int).Rsh(x, n))
		if shifted, ok := new(ShortResult).ShiftLeft(x.Bits(), n); ok {
			check("<<", shifted, new(big.Int).Lsh(x, n))
		}
		if y.Sign() == 0 {
			continue
		} else if quotient, remainder, ok := new(ShortResult).DivMod(new(ShortResult), x.Bits(), y.Bits()); ok {
			quotients++
			check("//", quotient, new(big.Int).Quo(x, y))
			check("%", remainder, new(big.Int).Rem(x, y))
		}
	}
	if min(products, quotients) < 10_000 {
		t.Errorf("only %d products and %d quotients were short", products, quotients)
	}
}

func TestGCDsAgreeWithMathBig(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	wide := func(x *big.Int) Uint128 { return Uint128{x.Uint64(), uint64(wordAt(x.Bits(), 1))} }
	for range 50_000 {
		x, y := awkwardInt(r, 2), awkwardInt(r, 2)
		if factor := awkwardInt(r, 1); max(x.BitLen(), y.BitLen())+factor.BitLen() <= 128 {
			x.Mul(x, factor)
			y.Mul(y, factor)
		}
		want := new(big.Int).GCD(nil, nil, x, y)
		if x.Sign()*y.Sign() != 0 && GCD128(wide(x), wide(y)) != wide(want) || x.IsInt64() && y.IsInt64() && GCD(x.Int64(), y.Int64()) != want.Int64() {
			t.Fatalf("the greatest common divisor of %#x and %#x is wrong", x, y)
		}
	}
}

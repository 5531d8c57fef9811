package decimal

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// edgy returns a word that is likely to cause a carry.
func edgy(random *rand.Rand) uint64 {
	return [...]uint64{0, 1, 1<<64 - 1, 1 << 63, 1<<64 - 2, random.Uint64(), random.Uint64() >> random.IntN(64)}[random.IntN(7)]
}

func TestWideDivisionUndoesProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		quotient, divisor := natural{lo: edgy(random), hi: edgy(random)}, natural{lo: edgy(random), hi: edgy(random)}
		if divisor.isZero() {
			continue
		}
		remainder := naturalOf(new(big.Int).Mod(natural{lo: edgy(random), hi: edgy(random)}.big(), divisor.big()))
		if q, r := wideProduct(quotient, divisor).addSigned(remainder, false).divMod(divisor); q != quotient || r != remainder {
			t.Fatalf("%v * %v + %v gives %v and %v", quotient, divisor, remainder, q, r)
		}
	}
}

func TestDigitsAtEveryEdge(t *testing.T) {
	for i := 1; i < 1500; i++ {
		for _, edge := range []natural{powerOfTen(i), naturalOf(fixedOne(uint(i)))} {
			for _, n := range []natural{edge, edge.sub(word(1))} {
				if want := n.big().String(); n.digits() != len(want) || string(n.appendDigits(nil)) != want {
					t.Fatalf("%s has %d digits, and is written %s", want, n.digits(), n.appendDigits(nil))
				}
			}
		}
	}
}

func FuzzTextRoundTrips(f *testing.F) {
	for _, seed := range []string{"-0.000001230", "1e-7", ".5E+99999", "sNaN012", "-inf", "123456789012345678901234567890123456789.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x, ok := Parse(text)
		if !ok || max(x.Exponent, -x.Exponent) > MaxEmax {
			return
		}
		written := string(x.Append(nil, 'E', false))
		if again, ok := Parse(written); !ok || CompareTotal(x, again) != 0 {
			t.Errorf("%q is written %q", text, written)
		}
	})
}

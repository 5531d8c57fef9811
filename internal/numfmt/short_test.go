package numfmt

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestShortNumbersAgreeWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		// Powers of two as divisors make ties, and those of ten short reprs.
		f := float64(rng.Uint64()>>rng.IntN(65)) / math.Pow([]float64{2, 3, 10}[rng.IntN(3)], float64(rng.IntN(20)))
		decimals := rng.IntN(22)
		fixed := strconv.FormatFloat(f, 'f', decimals, 64)
		if got := string(AppendFloat(nil, f, 'f', decimals, 0)); got != fixed {
			t.Fatalf("%v to %d decimals is %s, not %s", f, decimals, fixed, got)
		}
		want, _ := strconv.ParseFloat(fixed, 64)
		if got, err := ParseFloat(fixed); got != want || err != nil {
			t.Fatalf("%s is read as %v, %v", fixed, got, err)
		}
		if got := FloatRepr(f); !strings.Contains(got, "e") && strings.TrimSuffix(got, ".0") != strconv.FormatFloat(f, 'f', -1, 64) {
			t.Fatalf("the repr of %v is %s", f, got)
		}
	}
}

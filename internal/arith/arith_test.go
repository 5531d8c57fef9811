package arith

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// checkLines prints the lines whose expression and value disagree.
const checkLines = `
import sys
F = lambda text: float.fromhex(text.replace("+Inf", "inf"))
for line in sys.stdin:
    expression, got = line.split(" => ")
    try:
        want = eval(expression)
    except OverflowError:
        want = None
    if repr(eval(got)) != repr(want):
        print(line.strip(), "but want", want)
`

func randomBig(r *rand.Rand, maxBits int) *big.Int {
	x := new(big.Int).Lsh(big.NewInt(r.Int64()>>r.IntN(63)*int64(1-2*r.IntN(2))), uint(r.IntN(maxBits-62)))
	return x.Add(x, big.NewInt(r.Int64N(3)-1))
}

func float(f float64, ok bool) string {
	if !ok {
		return "None"
	}
	return fmt.Sprintf("F('%x')", f)
}

func TestAgreesWithCPython(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var lines strings.Builder
	check := func(format string, args ...any) { fmt.Fprintf(&lines, format+"\n", args...) }
	for range 1500 {
		x, y := randomBig(r, 1200), randomBig(r, 1200)
		a, b := randomBig(r, 63).Int64(), randomBig(r, 63).Int64()|1
		f, g := math.Ldexp(r.NormFloat64(), r.IntN(140)-70), math.Ldexp(float64(r.IntN(99)*2-99), r.IntN(20)-10)
		check("hash(%d), hash(%d), hash(%s) => %d, %d, %d", x, a, float(f, true), HashBig(x), HashInt(a), HashFloat(f))
		check("divmod(%d, %d) => %d, %d", a, b, FloorDiv(a, b), Mod(a, b))
		check("%d / %d => %s", a, b, float(TrueDiv(a, b), true))
		check("float(%d) => %s", x, float(BigToFloat(x)))
		check("divmod(%s, %s) => %s, %s", float(f, true), float(g, true), float(FloatFloorDiv(f, g), true), float(FloatMod(f, g), true))
		check("(%d > float(%[1]d)) - (%[1]d < float(%[1]d)) => %d", a, CompareIntFloat(a, float64(a)))
		if y.Sign() != 0 {
			q, rem := BigDivMod(x, y)
			check("divmod(%d, %d) => %d, %d", x, y, q, rem)
			check("%d / %d => %s", x, y, float(BigTrueDiv(x, y)))
		}
		if a >= 0 && b > 0 {
			check("pow(-7, %d, %d) => %d", a, b, PowMod(uint64(Mod(-7, b)), uint64(a), uint64(b)))
		}
	}
	if wrong := oracle.Run(t, checkLines, []byte(lines.String())); len(wrong) > 0 {
		t.Errorf("%.2000s", wrong)
	}
}

func TestOverflowIsReported(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		a, b := randomBig(r, 63), randomBig(r, 63)
		want := new(big.Int).Mul(a, b)
		if got, ok := Mul(a.Int64(), b.Int64()); ok != want.IsInt64() || ok && got != want.Int64() {
			t.Fatalf("Mul(%d, %d) = %d, %t", a, b, got, ok)
		}
		n := r.Int64N(8)
		want.Exp(a, big.NewInt(n), nil)
		if got, ok := Pow(a.Int64(), n); ok != want.IsInt64() || ok && got != want.Int64() {
			t.Fatalf("Pow(%d, %d) = %d, %t", a, n, got, ok)
		}
	}
}

func TestModWordAgreesWithMathBig(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		words := make([]big.Word, rng.IntN(12))
		for i := range words {
			words[i] = big.Word([]uint64{rng.Uint64(), math.MaxUint64, 0}[rng.IntN(3)])
		}
		x, m := new(big.Int).SetBits(words), max([]uint64{rng.Uint64(), math.MaxUint64}[rng.IntN(2)]>>rng.IntN(64), 1)
		if got, want := ModWord(x, m), new(big.Int).Mod(x, new(big.Int).SetUint64(m)).Uint64(); got != want {
			t.Fatalf("%d %% %d gave %d, not %d", x, m, got, want)
		}
	}
}

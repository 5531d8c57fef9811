package libm

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

type sampler func(*rand.Rand) float64

func between(low, high float64) sampler {
	return func(r *rand.Rand) float64 { return low + (high-low)*r.Float64() }
}

func anyMagnitude(r *rand.Rand) float64 { return math.Ldexp(1+r.Float64(), r.IntN(2096)-1074) }

func wholeBetween(low, high int) sampler {
	return func(r *rand.Rand) float64 { return float64(low + r.IntN(high-low+1)) }
}

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// The C library under CPython differs between systems, so the bounds are loose.
var cases = []struct {
	python  string
	f       func(x, y float64) float64
	x, y    sampler
	maxUlps int64
	inexact float64 // the share of results that may differ at all
}{
	{"exp(x)", unary(Exp), between(-750, 709), nil, 1, 0.01},
	{"exp(x)", unary(Exp), between(-1, 1), nil, 1, 0.01},
	{"exp2(x)", unary(Exp2), between(-1080, 1023), nil, 1, 0.01},
	{"log(x)", unary(Log), anyMagnitude, nil, 1, 0.01},
	{"log(x)", unary(Log), between(0.9, 1.1), nil, 1, 0.01},
	{"log2(x)", unary(Log2), between(0, 100), nil, 1, 0.01},
	{"log10(x)", unary(Log10), between(0, 100), nil, 2, 0.2},
	{"x ** y", Pow, between(0, 100), between(-150, 150), 1, 0.01},
	{"x ** y", Pow, between(-100, 100), wholeBetween(-10, 10), 1, 0.01},
	{"x ** y", Pow, between(0.999, 1.001), between(-6e5, 6e5), 1, 0.01},
	{"x ** y", Pow, wholeBetween(10, 10), wholeBetween(-325, 308), 1, 0.01},
	{"sin(x)", unary(Sin), between(-10, 10), nil, 1, 0.01},
	{"sin(x)", unary(Sin), anyMagnitude, nil, 1, 0.01},
	{"cos(x)", unary(Cos), between(-1e12, 1e12), nil, 1, 0.01},
	{"tan(x)", unary(Tan), between(-10, 10), nil, 1, 0.01},
	{"asin(x)", unary(Asin), between(-1, 1), nil, 1, 0.01},
	{"acos(x)", unary(Acos), between(-1, 1), nil, 1, 0.01},
	{"atan(x)", unary(Atan), between(-10, 10), nil, 1, 0.01},
	{"atan2(x, y)", Atan2, between(-10, 10), between(-10, 10), 1, 0.01},
	{"atan2(x, y)", Atan2, anyMagnitude, anyMagnitude, 1, 0.01},
	{"sinh(x)", unary(Sinh), between(-30, 30), nil, 2, 0.3},
	{"cosh(x)", unary(Cosh), between(-30, 30), nil, 2, 0.3},
	{"tanh(x)", unary(Tanh), between(-3, 3), nil, 3, 0.3},
	{"hypot(x, y)", func(x, y float64) float64 { return Norm(x, y) }, between(-10, 10), between(-10, 10), 1, 0.01},
	{"hypot(x, y)", func(x, y float64) float64 { return Norm(x, y) }, anyMagnitude, anyMagnitude, 1, 0.01},
	{"gamma(x)", unary(Gamma), wholeBetween(1, 23), nil, 0, 0},
	{"gamma(x)", unary(Gamma), between(-180, 171), nil, 12, 1},
	{"lgamma(x)", unary(Lgamma), between(5, 1000), nil, 8, 1},
}

const evaluate = `
import array, math, sys
for expression in sys.argv[1:]:
    f = eval("lambda x, y: " + expression, vars(math))
    data = array.array("d", sys.stdin.buffer.read(16 * 4000))
    sys.stdout.buffer.write(array.array("d", map(f, data[::2], data[1::2])))
`

func TestAgreesWithCPython(t *testing.T) {
	const samples = 4000
	r := rand.New(rand.NewPCG(1, 2))
	inputs := make([][samples][2]float64, len(cases))
	var expressions []string
	for i, c := range cases {
		expressions = append(expressions, c.python)
		for j := range samples {
			inputs[i][j][0] = c.x(r)
			if c.y != nil {
				inputs[i][j][1] = c.y(r)
			}
		}
	}
	stdin, err := binary.Append(nil, binary.NativeEndian, inputs)
	if err != nil {
		t.Fatal(err)
	}
	wants := make([][samples]float64, len(cases))
	if err := binary.Read(bytes.NewReader(oracle.Run(t, evaluate, stdin, expressions...)), binary.NativeEndian, wants); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		differing := 0
		for j, in := range inputs[i] {
			got, want := c.f(in[0], in[1]), wants[i][j]
			ulps := int64(math.Float64bits(got) - math.Float64bits(want))
			if max(ulps, -ulps) > c.maxUlps {
				t.Errorf("%s at %v = %v, want %v", c.python, in, got, want)
				break
			}
			if ulps != 0 {
				differing++
			}
		}
		t.Logf("%s: %d of %d differ", c.python, differing, samples)
		if float64(differing) > c.inexact*samples {
			t.Errorf("%s differs too often", c.python)
		}
	}
}

func TestExactResults(t *testing.T) {
	for n := range 23 {
		power := math.Pow10(n)
		if got := Pow(10, float64(n)); got != power {
			t.Errorf("Pow(10, %d) = %v", n, got)
		}
		if got := Log10(power); got != float64(n) {
			t.Errorf("Log10(%v) = %v", power, got)
		}
	}
	for n := -1074; n < 1024; n++ {
		if power := math.Ldexp(1, n); Exp2(float64(n)) != power || Log2(power) != float64(n) {
			t.Errorf("Exp2(%d) = %v, Log2(%v) = %v", n, Exp2(float64(n)), power, Log2(power))
		}
	}
}

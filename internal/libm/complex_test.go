package libm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// checkComplex prints the results that are off, in value or in the sign of a zero.
const checkComplex = `
import cmath, math, sys
cmath.polar_to_rect = lambda z: cmath.rect(z.real, z.imag)
def same(a, b):
    return repr(a) == repr(b) or a != b and math.isclose(a, b, rel_tol=1e-15, abs_tol=5e-324)
for line in sys.stdin:
    name, *parts = line.split()
    x, y, re, im = map(float, parts)
    z, got = complex(x, y), complex(re, im)
    try:
        want = getattr(cmath, name)(z)
    except (ValueError, OverflowError) as e:
        if cmath.isfinite(got) or cmath.isnan(z) or isinstance(e, OverflowError) and cmath.isnan(got):
            print(name, z, got, repr(e))
    else:
        if not (same(re, want.real) and same(im, want.imag)):
            print(name, z, got, want)
`

func TestComplexAgreesWithCPython(t *testing.T) {
	functions := map[string]func(complex128) complex128{
		"sqrt": CSqrt, "exp": CExp, "log": CLog,
		"cosh": CCosh, "sinh": CSinh, "tanh": CTanh, "acosh": CAcosh, "asinh": CAsinh, "atanh": CAtanh,
		"cos": CCos, "sin": CSin, "tan": CTan, "acos": CAcos, "asin": CAsin, "atan": CAtan,
		"polar_to_rect": func(z complex128) complex128 { return Rect(real(z), imag(z)) },
	}
	parts := []float64{math.NaN()}
	for _, x := range []float64{0, 1e-320, 1e-200, 0.3, 1, 2, 4, 710, 1e200, 1.7e308, math.Inf(1)} {
		parts = append(parts, x, -x)
	}
	var lines strings.Builder
	for name, f := range functions {
		for _, x := range parts {
			for _, y := range parts {
				w := f(complex(x, y))
				fmt.Fprintln(&lines, name, x, y, real(w), imag(w))
			}
		}
	}
	if wrong := oracle.Run(t, checkComplex, []byte(lines.String())); len(wrong) > 0 {
		t.Errorf("function, argument, got, want:\n%.6000s", wrong)
	}
}

// Package libm has the elementary functions that Go's math package computes too
// loosely for Python programs, whose printed results show every last bit.
//
// Most work in about 68 bits and round once. They are thus almost always
// correctly rounded, and so agree with a good C library. Special values follow
// C99's Annex F; the caller turns a NaN or an infinity into an exception.
package libm

import "math"

// wide is the unevaluated sum of a float and a much smaller one.
//
// Products are written float64(x*y) where fusing them into a following addition
// would lose the rounding error that the code goes on to recover.
type wide struct{ hi, lo float64 }

// exactSum is a + b without rounding.
func exactSum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for |a| >= |b| or a == 0.
func orderedSum(a, b float64) wide {
	s := a + b
	return wide{s, b - (s - a)}
}

// exactProduct is a * b without rounding.
func exactProduct(a, b float64) wide {
	p := float64(a * b)
	return wide{p, math.FMA(a, b, -p)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := exactSum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a wide) mul(b wide) wide {
	p := exactProduct(a.hi, b.hi)
	return orderedSum(p.hi, p.lo+(a.hi*b.lo+a.lo*b.hi))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return orderedSum(q, (math.FMA(-q, b.hi, a.hi)+a.lo-q*b.lo)/b.hi)
}

// sqrt needs a > 0.
func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	return orderedSum(root, (math.FMA(-root, root, a.hi)+a.lo)/(2*root))
}

// round is a * 2**exponent, rounded once even if it is subnormal.
func (a wide) round(exponent int) float64 {
	if exponent > -900 && exponent < 900 {
		return a.hi * powerOfTwo(exponent)
	}
	f := math.Ldexp(a.hi, exponent)
	if math.Abs(f) > 0x1p-1022 {
		return f
	}
	rest := a.hi - math.Ldexp(f, -exponent) + a.lo
	return f + math.Ldexp(rest, exponent)
}

// powerOfTwo needs a normal result.
func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// roundingShift rounds what is added to it to an integer, kept in its low bits.
const roundingShift = 0x1.8p52

// nearestInt rounds x, which must be below 2**51 in magnitude.
func nearestInt(x float64) (float64, int) {
	shifted := x + roundingShift
	return shifted - roundingShift, int(math.Float64bits(shifted) - math.Float64bits(roundingShift))
}

// Accumulator sums floats and products in about twice a float's precision.
type Accumulator struct{ hi, lo float64 }

// Add adds x.
func (a *Accumulator) Add(x float64) {
	s := exactSum(a.hi, x)
	a.hi, a.lo = s.hi, a.lo+s.lo
}

// AddProduct adds x * y.
func (a *Accumulator) AddProduct(x, y float64) {
	p := exactProduct(x, y)
	a.Add(p.hi)
	a.lo += p.lo
}

// Sum is the total, rounded.
func (a *Accumulator) Sum() float64 { return a.hi + a.lo }

// Norm is the Euclidean length of a vector. An infinity outranks a NaN.
func Norm(vector ...float64) float64 {
	largest, hasNaN := 0.0, false
	for _, x := range vector {
		if x = math.Abs(x); x > largest {
			largest = x
		}
		hasNaN = hasNaN || math.IsNaN(x)
	}
	switch {
	case math.IsInf(largest, 0):
		return largest
	case hasNaN:
		return math.NaN()
	case largest == 0:
		return 0
	}
	exponent := 0
	if largest > 0x1p400 {
		exponent = 600
	} else if largest < 0x1p-400 {
		exponent = -700
	}
	var squares Accumulator
	for _, x := range vector {
		x *= powerOfTwo(-exponent)
		squares.AddProduct(x, x)
	}
	return orderedSum(squares.hi, squares.lo).sqrt().round(exponent)
}

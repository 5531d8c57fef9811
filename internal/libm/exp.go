package libm

import "math"

const (
	ln2Hi = 0x1.62e42fefa39efp-1
	ln2Lo = math.Ln2 - ln2Hi

	expStepBits = 7
	expSteps    = 1 << expStepBits
	// Beyond expLimit in either direction, e**x is infinite or zero.
	expLimit = 760
)

// stepPowers[i] is 2**(i/expSteps).
var stepPowers = func() (table [expSteps]wide) {
	step := wide{2, 0}
	for range expStepBits {
		step = step.sqrt()
	}
	table[0] = wide{1, 0}
	for i := 1; i < expSteps; i++ {
		table[i] = table[i-1].mul(step)
	}
	return table
}()

// exp is e**x, rounded.
func (x wide) exp() float64 {
	switch {
	case x.hi > expLimit:
		return math.Inf(1)
	case x.hi < -expLimit:
		return 0
	case math.IsNaN(x.hi):
		return x.hi
	}
	steps, n := nearestInt(x.hi * (expSteps / math.Ln2))
	rest := exactSum(math.FMA(-steps, ln2Hi/expSteps, x.hi), x.lo-steps*(ln2Lo/expSteps))
	r, r2 := rest.hi, rest.hi*rest.hi
	tail := rest.lo + r2*(1.0/2+r*(1.0/6)+r2*(1.0/24+r*(1.0/120)+r2*(1.0/720)))
	base := stepPowers[n&(expSteps-1)]
	linear := exactProduct(base.hi, r)
	sum := orderedSum(base.hi, linear.hi)
	return orderedSum(sum.hi, sum.lo+linear.lo+(base.lo+base.lo*r+base.hi*tail)).round(n >> expStepBits)
}

// Exp is e**x.
func Exp(x float64) float64 { return wide{x, 0}.exp() }

// Exp2 is 2**x.
func Exp2(x float64) float64 { return Pow(2, x) }

// Pow is x**y, and a NaN for a negative x and a fractional y.
func Pow(x, y float64) float64 {
	magnitude := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case x == 0 || magnitude == 1 || !isFinite(magnitude) || !(math.Abs(y) < 0x1p63):
		return math.Pow(x, y) // exact: zero, one, infinite or a NaN
	case y == 0.5:
		return math.Sqrt(x)
	}
	n := int64(y)
	isWhole := float64(n) == y
	if x < 0 && !isWhole {
		return math.NaN()
	}
	var power float64
	if isWhole && n > 0 && n <= 8 && magnitude > 0x1p-100 && magnitude < 0x1p100 {
		power = multiplyOut(magnitude, n)
	} else {
		power = logWide(magnitude).mul(wide{y, 0}).exp()
	}
	if x < 0 && n&1 != 0 {
		return -power
	}
	return power
}

func multiplyOut(x float64, n int64) float64 {
	power := wide{x, 0}
	for range n - 1 {
		power = power.mul(wide{x, 0})
	}
	return power.hi
}

// Beyond hyperbolicLimit, e**-x is too small to affect a sum with e**x.
const hyperbolicLimit = 22

// halfExp is e**x / 2, which is finite for longer than e**x.
func halfExp(x float64) float64 {
	if x > expLimit {
		return math.Inf(1)
	}
	return wide{x, 0}.add(wide{-ln2Hi, -ln2Lo}).exp()
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	if a >= hyperbolicLimit {
		return math.Copysign(halfExp(a), x)
	}
	t := math.Expm1(a)
	if a < 1 {
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	}
	return math.Copysign((t+t/(t+1))/2, x)
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a >= hyperbolicLimit:
		return halfExp(a)
	case a < math.Ln2/2:
		t := math.Expm1(a)
		return 1 + t*t/(2*(1+t))
	}
	t := Exp(a)
	return t/2 + 0.5/t
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	a := math.Abs(x)
	switch {
	case a >= hyperbolicLimit:
		return math.Copysign(1, x)
	case a >= 1:
		return math.Copysign(1-2/(math.Expm1(2*a)+2), x)
	}
	t := math.Expm1(-2 * a)
	return math.Copysign(t/(t+2), x)
}

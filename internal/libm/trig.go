package libm

import (
	"math"
	"math/big"
	"sync"
)

const (
	piHi  = 0x1.921fb54442d18p1
	piMid = 0x1.1a62633145c07p-53
	piLo  = math.Pi - piHi - piMid

	// An angle is a whole number of steps plus a remainder.
	quarterTurn = 64
	halfTurn    = 2 * quarterTurn
	fullTurn    = 4 * quarterTurn
)

// stepSines[i] is the sine of i steps.
var stepSines = func() (table [fullTurn]wide) {
	one, half := wide{1, 0}, wide{0.5, 0}
	var cos, sin wide
	for steps := quarterTurn; steps > 1; steps /= 2 {
		cos, sin = one.add(cos).mul(half).sqrt(), one.add(cos.neg()).mul(half).sqrt()
	}
	table[1], table[quarterTurn] = sin, one
	for i := 2; i < quarterTurn; i++ {
		table[i] = table[i-1].mul(cos.add(cos)).add(table[i-2].neg())
	}
	for i := 1; i <= quarterTurn; i++ {
		table[halfTurn-i] = table[i]
		table[halfTurn+i], table[fullTurn-i] = table[i].neg(), table[i].neg()
	}
	return table
}()

// reduce splits a finite angle into steps and a remainder of at most half a step.
func reduce(x float64) (int, wide) {
	if math.Abs(x) > 0x1p36 {
		return reduceHuge(x)
	}
	steps, n := nearestInt(x * (halfTurn / math.Pi))
	mid := exactProduct(-steps, piMid/halfTurn)
	rest := exactSum(math.FMA(-steps, piHi/halfTurn, x), mid.hi)
	return n, wide{rest.hi, rest.lo + mid.lo - steps*(piLo/halfTurn)}
}

// hugeBits is enough of π to reduce the largest float.
const hugeBits = 1280

// stepsPerRadian is halfTurn/π, in fixed point with hugeBits after the point.
var stepsPerRadian = sync.OnceValue(func() *big.Int {
	// Machin's formula: π = 16 atan(1/5) - 4 atan(1/239).
	pi := scaledArctanOfInverse(16, 5)
	pi.Sub(pi, scaledArctanOfInverse(4, 239))
	return pi.Quo(new(big.Int).Lsh(big.NewInt(halfTurn), 2*hugeBits), pi)
})

func scaledArctanOfInverse(scale, n int64) *big.Int {
	power := new(big.Int).Lsh(big.NewInt(scale), hugeBits)
	power.Quo(power, big.NewInt(n))
	sum := new(big.Int)
	for k := int64(1); power.Sign() != 0; k += 2 {
		sum.Add(sum, new(big.Int).Quo(power, big.NewInt(k)))
		power.Quo(power, big.NewInt(-n*n))
	}
	return sum
}

func reduceHuge(x float64) (int, wide) {
	const fractionBits = 192
	fraction, exponent := math.Frexp(x)
	steps := big.NewInt(int64(fraction * (1 << 53)))
	steps.Mul(steps, stepsPerRadian()).Rsh(steps, uint(hugeBits+53-exponent-fractionBits))
	whole := new(big.Int).Rsh(steps, fractionBits)
	whole.Add(whole, big.NewInt(int64(steps.Bit(fractionBits-1))))
	rest := new(big.Float).SetInt(steps.Sub(steps, new(big.Int).Lsh(whole, fractionBits)))
	rest.SetMantExp(rest, -fractionBits)
	hi, _ := rest.Float64()
	lo, _ := rest.Sub(rest, big.NewFloat(hi)).Float64()
	n := whole.And(whole, big.NewInt(fullTurn-1)).Int64()
	return int(n), wide{hi, lo}.mul(wide{piHi / halfTurn, piMid / halfTurn})
}

// sine is the sine of a reduced angle.
func sine(steps int, rest wide) wide {
	sin, cos := stepSines[steps&(fullTurn-1)], stepSines[(steps+quarterTurn)&(fullTurn-1)]
	r, r2 := rest.hi, rest.hi*rest.hi
	sinTail := rest.lo + r*r2*(-1.0/6+r2*(1.0/120-r2*(1.0/5040)))
	cosTail := r2*(-1.0/2+r2*(1.0/24-r2*(1.0/720))) - r*rest.lo
	linear := exactProduct(cos.hi, r)
	sum := orderedSum(sin.hi, linear.hi)
	return orderedSum(sum.hi, sum.lo+linear.lo+sin.lo+cos.lo*r+cos.hi*sinTail+sin.hi*cosTail)
}

// Sin is the sine.
func Sin(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return math.Sin(x)
	}
	return sine(reduce(x)).hi
}

// Cos is the cosine.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	steps, rest := reduce(x)
	return sine(steps+quarterTurn, rest).hi
}

// Tan is the tangent.
func Tan(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return math.Tan(x)
	}
	steps, rest := reduce(x)
	return sine(steps, rest).div(sine(steps+quarterTurn, rest)).hi
}

// refineAngle corrects an estimate of the angle of the point (x, y), by the
// angle that is left after rotating the point back.
func refineAngle(estimate float64, y, x wide) float64 {
	if math.Abs(estimate) < 0x1p-60 {
		return estimate
	}
	steps, rest := reduce(estimate)
	sin, cos := sine(steps, rest), sine(steps+quarterTurn, rest)
	return estimate + y.mul(cos).add(x.mul(sin).neg()).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// Atan2 is the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	// math.Atan2 loses the sign when y/x underflows.
	estimate := math.Copysign(math.Atan2(y, x), y)
	largest := max(math.Abs(x), math.Abs(y))
	if y == 0 || !isFinite(largest) {
		return estimate
	}
	if largest > 0x1p500 {
		x, y = x*0x1p-500, y*0x1p-500
	} else if largest < 0x1p-500 {
		x, y = x*0x1p600, y*0x1p600
	}
	return refineAngle(estimate, wide{y, 0}, wide{x, 0})
}

// Atan is the arc tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// otherLeg is sqrt(1 - x*x), for |x| < 1.
func otherLeg(x float64) wide { return exactSum(1, -x).mul(exactSum(1, x)).sqrt() }

// Asin is the arc sine.
func Asin(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Asin(x)
	}
	leg := otherLeg(x)
	return refineAngle(math.Atan2(x, leg.hi), wide{x, 0}, leg)
}

// Acos is the arc cosine.
func Acos(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	leg := otherLeg(x)
	return refineAngle(math.Atan2(leg.hi, x), leg, wide{x, 0})
}

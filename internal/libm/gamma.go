package libm

import "math"

// Gamma is the gamma function. At a pole it is an infinity or a NaN.
func Gamma(x float64) float64 {
	if isGammaSpecial(x) || x > 200 {
		return math.Gamma(x)
	}
	magnitude := logGamma(x).exp()
	if x < 0 && math.Mod(math.Floor(x), 2) != 0 {
		return -magnitude
	}
	return magnitude
}

// Lgamma is the natural logarithm of the gamma function's magnitude.
func Lgamma(x float64) float64 {
	if isGammaSpecial(x) || x > 0x1p900 || x == 1 || x == 2 {
		f, _ := math.Lgamma(x)
		return math.Abs(f)
	}
	return logGamma(x).hi
}

func isGammaSpecial(x float64) bool {
	return !isFinite(x) || x <= 0 && x == math.Floor(x)
}

func (a wide) log() wide { return logWide(a.hi).add(wide{a.lo / a.hi, 0}) }

// stirlingFrom is where Stirling's series becomes accurate enough.
const stirlingFrom = 24

func logGamma(x float64) wide {
	pi := wide{piHi, piMid}
	if x < -stirlingFrom {
		// Γ(x) Γ(1-x) = π / sin(πx)
		turns := math.Abs(x-math.Round(x)) * halfTurn
		steps, n := nearestInt(turns)
		sin := sine(n, pi.mul(wide{(turns - steps) / halfTurn, 0}))
		return pi.div(sin).log().add(stirling(exactSum(1, -x)).neg())
	}
	if x >= stirlingFrom {
		return stirling(wide{x, 0})
	}
	// Γ(x) = Γ(x+n) / (x (x+1) ... (x+n-1)), where x alone may be subnormal.
	product, n := wide{1, 0}, 1.0
	for ; x+n < stirlingFrom; n++ {
		product = product.mul(exactSum(x, n))
	}
	if product.hi < 0 {
		product = product.neg()
	}
	return stirling(exactSum(x, n)).add(product.log().add(logWide(math.Abs(x))).neg())
}

func stirling(x wide) wide {
	const (
		logRoot2Pi   = 0.91893853320467274178032973640561763986
		logRoot2PiHi = 0x1.d67f1cp-1
	)
	z := 1 / (x.hi * x.hi)
	tail := z / x.hi * (-1.0/360 + z*(1.0/1260+z*(-1.0/1680+z*(1.0/1188+z*(-691.0/360360+z/156)))))
	series := wide{1, 0}.div(x.mul(wide{12, 0})).add(wide{tail, 0})
	constant := orderedSum(logRoot2PiHi, logRoot2Pi-logRoot2PiHi)
	return x.add(wide{-0.5, 0}).mul(x.log()).add(x.neg()).add(constant).add(series)
}

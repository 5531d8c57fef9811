package libm

import "math"

// A logarithm's argument is scaled into [0.75, 1.5), and then divided by the
// nearest multiple of 1/logSteps.
const (
	logSteps     = 128
	firstLogStep = logSteps * 3 / 4
)

type logStep struct {
	inverse float64
	log     wide // of 1/inverse
}

var logTable = func() (table [firstLogStep + 1]logStep) {
	for i := range table {
		inverse := logSteps / float64(firstLogStep+i)
		table[i] = logStep{inverse, logBySeries(inverse).neg()}
	}
	return table
}()

// logBySeries sums 2*atanh((x-1)/(x+1)), for an x near 1.
func logBySeries(x float64) wide {
	z := wide{x - 1, 0}.div(exactSum(x, 1))
	var sum wide
	for n, power, square := 1.0, z, z.mul(z); math.Abs(power.hi) > 0x1p-85; n += 2 {
		sum = sum.add(power.div(wide{n / 2, 0}))
		power = power.mul(square)
	}
	return sum
}

// logWide needs a positive, finite x.
func logWide(x float64) wide {
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = x*0x1p60, -60
	}
	word := math.Float64bits(x)
	shift := int64(word-math.Float64bits(0.75)) >> 52
	scaled := math.Float64frombits(word - uint64(shift)<<52)
	twos := float64(exponent + int(shift))

	_, i := nearestInt(scaled * logSteps)
	step := &logTable[i-firstLogStep]
	ratio := exactProduct(scaled, step.inverse)
	r := ratio.hi - 1
	square := exactProduct(r, r)
	r2 := square.hi
	tail := r * r2 * (1.0/3 - r*(1.0/4) + r2*(1.0/5-r*(1.0/6)+r2*(1.0/7-r*(1.0/8)+r2*(1.0/9))))
	series := orderedSum(r, -r2/2)

	whole := exactProduct(twos, ln2Hi)
	coarse := orderedSum(whole.hi, step.log.hi)
	sum := exactSum(coarse.hi, series.hi)
	small := twos*ln2Lo + whole.lo + step.log.lo + coarse.lo + sum.lo + series.lo + ratio.lo*(1-r+r2) - square.lo/2
	return orderedSum(sum.hi, small+tail)
}

func hasFiniteLog(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !hasFiniteLog(x) {
		return math.Log(x)
	}
	return logWide(x).hi
}

// Log2 is the binary logarithm.
func Log2(x float64) float64 {
	if !hasFiniteLog(x) {
		return math.Log(x)
	}
	return logWide(x).div(wide{ln2Hi, ln2Lo}).hi
}

// Log10 is the decimal logarithm. It scales the logarithms of the exponent and
// the fraction separately, which rounds as C libraries do.
func Log10(x float64) float64 {
	if !hasFiniteLog(x) {
		return math.Log(x)
	}
	// The high part is short enough for its product with an exponent to be exact.
	const log2Hi = 0x1.34413509f6p-2
	const log2Lo = math.Ln2/math.Ln10 - log2Hi
	fraction, exponent := math.Frexp(x)
	if exponent > 0 {
		fraction, exponent = fraction*2, exponent-1
	}
	twos := float64(exponent)
	return float64(twos*log2Lo) + float64(Log(fraction)*math.Log10E) + twos*log2Hi
}

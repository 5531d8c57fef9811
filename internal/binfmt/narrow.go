package binfmt

import "math"

// The widths of the fraction fields of IEEE 754's binary formats.
const (
	halfFraction   = 10
	singleFraction = 23
	doubleFraction = 52

	halfInf = 0x7C00
)

// widenNaN keeps a NaN's sign and payload. The processor's conversion would
// make a signalling NaN quiet.
func widenNaN(word uint64, width, fraction uint) float64 {
	payload := word & (1<<fraction - 1)
	return math.Float64frombits(word>>(width-1)<<63 | 0x7FF<<doubleFraction | payload<<(doubleFraction-fraction))
}

// narrowNaN is the inverse of widenNaN. If no payload is left, the NaN is quiet.
func narrowNaN(f float64, width, fraction uint) uint64 {
	word := math.Float64bits(f)
	payload := word & (1<<doubleFraction - 1) >> (doubleFraction - fraction)
	if payload == 0 {
		payload = 1 << (fraction - 1)
	}
	return word>>63<<(width-1) | (1<<(width-1) - 1<<fraction) | payload
}

func halfToFloat(half uint16) float64 {
	magnitude := int(half &^ (1 << 15))
	f := math.Inf(1)
	switch {
	case magnitude > halfInf:
		return widenNaN(uint64(half), 16, halfFraction)
	case magnitude < halfInf:
		scale := max(magnitude>>halfFraction-1, 0)
		f = math.Ldexp(float64(magnitude-scale<<halfFraction), scale-24)
	}
	return math.Copysign(f, float64(int16(half)))
}

func floatToHalf(f float64) (word uint64, fits bool) {
	const roundsToInf = 65520
	sign, magnitude := math.Float64bits(f)>>63<<15, math.Abs(f)
	switch {
	case math.IsNaN(f):
		return narrowNaN(f, 16, halfFraction), true
	case magnitude >= roundsToInf:
		return sign | halfInf, math.IsInf(f, 0)
	}
	// The leading bit of the rounded significand carries into the exponent field.
	_, exponent := math.Frexp(max(magnitude, 0x1p-14))
	scale := exponent + 13
	return sign | (uint64(scale)<<halfFraction + uint64(math.RoundToEven(math.Ldexp(magnitude, 24-scale)))), true
}

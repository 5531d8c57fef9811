package numfmt

import (
	"fmt"
	"math"
	"strconv"
)

// FloatHex is f.hex().
func FloatHex(f float64) string {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return FloatRepr(f)
	}
	sign := ""
	if math.Signbit(f) {
		sign = "-"
	}
	if f == 0 {
		return sign + "0x0.0p+0"
	}
	word := math.Float64bits(math.Abs(f))
	biased := int(word >> 52)
	return fmt.Sprintf("%s0x%d.%013xp%+d", sign, min(biased, 1), word&(1<<52-1), max(biased, 1)-1023)
}

// ParseFloatHex is float.fromhex(text).
func ParseFloatHex(text string) (float64, error) {
	text, negative := cutSign(trimSpace(text))
	f, rest, found := scanNonFinite(text)
	if !found || rest != "" {
		var err error
		if f, err = parseHexMagnitude(text); err != nil {
			return 0, err
		}
	}
	if negative {
		f = -f
	}
	return f, nil
}

func parseHexMagnitude(text string) (float64, error) {
	if hasPrefixFold(text, "0x") {
		text = text[2:]
	}
	n := mantissaLength(text, 16)
	if n == 0 || n+exponentLength(text[n:], 'p') < len(text) {
		return 0, valueErrorf("invalid hexadecimal floating-point string")
	}
	if n == len(text) {
		text += "p0"
	}
	f, err := strconv.ParseFloat("0x"+text, 64)
	if err != nil {
		return 0, &Error{OverflowError, "hexadecimal value too large to represent as a float"}
	}
	return f, nil
}

package numfmt

import (
	"math"
	"strconv"
	"strings"
)

// ParseFloat reads ASCII text as float(text) does, or fails with ErrSyntax.
func ParseFloat(text string) (float64, error) {
	unsigned, negative := cutSign(text)
	if n, size := ScanShort(unsigned); size > 0 && size == len(unsigned) {
		if f, ok := n.Float(); ok && negative {
			return -f, nil
		} else if ok {
			return f, nil
		}
	}
	text, ok := stripUnderscores(trimSpace(text), 10)
	if f, rest, found := scanFloat(text); ok && found && rest == "" {
		return f, nil
	}
	return 0, ErrSyntax
}

// scanFloat reads the longest prefix of text that is a float.
func scanFloat(text string) (f float64, rest string, found bool) {
	unsigned, negative := cutSign(text)
	if n := decimalLength(unsigned); n > 0 {
		f, rest = ParseDecimal(unsigned[:n]), unsigned[n:]
	} else if f, rest, found = scanNonFinite(unsigned); !found {
		return 0, text, false
	}
	if negative {
		f = -f
	}
	return f, rest, true
}

// decisiveDigits is more than the digits of any number halfway between two floats.
const decisiveDigits = 780

// ParseDecimal returns the float nearest to a well-formed decimal, which may be an infinity.
func ParseDecimal(text string) float64 {
	if len(text) > decisiveDigits {
		text = shorten(text)
	}
	f, _ := strconv.ParseFloat(text, 64) // the only possible error is an overflow
	return f
}

// shorten returns a decimal that rounds as text does. Package strconv misplaces
// the point of a longer one, and saturates the exponent that makes up for it.
func shorten(text string) string {
	mantissa, power, _ := strings.Cut(strings.ToLower(text), "e")
	exponent, _ := strconv.ParseInt(power, 10, 62) // it is 0 if missing, and saturates
	unsigned, _ := cutSign(mantissa)
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	exponent += int64(len(digits) - len(fraction))
	if digits = strings.TrimRight(digits, "0"); len(digits) > decisiveDigits {
		digits = digits[:decisiveDigits] + "1"
	}
	return mantissa[:len(mantissa)-len(unsigned)] + "0." + digits + "e" + strconv.FormatInt(exponent, 10)
}

// quietNaN has no payload, unlike math.NaN().
const quietNaN = 0x7FF8 << 48

func scanNonFinite(text string) (f float64, rest string, found bool) {
	switch {
	case hasPrefixFold(text, "infinity"):
		return math.Inf(1), text[len("infinity"):], true
	case hasPrefixFold(text, "inf"):
		return math.Inf(1), text[len("inf"):], true
	case hasPrefixFold(text, "nan"):
		return math.Float64frombits(quietNaN), text[len("nan"):], true
	}
	return 0, text, false
}

// decimalLength is the length of the unsigned decimal that text starts with.
func decimalLength(text string) int {
	n := mantissaLength(text, 10)
	if n == 0 {
		return 0
	}
	return n + exponentLength(text[n:], 'e')
}

func mantissaLength(text string, base int) int {
	whole := countDigits(text, base)
	if whole == len(text) || text[whole] != '.' {
		return whole
	}
	if digits := whole + countDigits(text[whole+1:], base); digits > 0 {
		return digits + 1
	}
	return 0
}

func exponentLength(text string, marker byte) int {
	if text == "" || text[0]|0x20 != marker {
		return 0
	}
	unsigned, _ := cutSign(text[1:])
	if n := countDigits(unsigned, 10); n > 0 {
		return len(text) - len(unsigned) + n
	}
	return 0
}

// ParseComplex reads ASCII text as complex(text) does. A misplaced underscore
// gives ErrSyntax.
func ParseComplex(text string) (complex128, error) {
	text, ok := stripUnderscores(trimSpace(text), 10)
	if !ok {
		return 0, ErrSyntax
	}
	if len(text) >= 2 && text[0] == '(' && text[len(text)-1] == ')' {
		text = trimSpace(text[1 : len(text)-1])
	}
	if im, ok := parseImaginary(text); ok {
		return complex(0, im), nil
	}
	re, rest, found := scanFloat(text)
	if found && rest == "" {
		return complex(re, 0), nil
	}
	if im, ok := parseImaginary(rest); found && ok && (rest[0] == '+' || rest[0] == '-') {
		return complex(re, im), nil
	}
	return 0, valueErrorf("complex() arg is a malformed string")
}

// parseImaginary reads a term such as "2j" or "-j".
func parseImaginary(text string) (float64, bool) {
	f, rest, found := scanFloat(text)
	if !found {
		var negative bool
		f = 1
		if rest, negative = cutSign(text); negative {
			f = -1
		}
	}
	return f, strings.EqualFold(rest, "j")
}

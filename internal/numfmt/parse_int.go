package numfmt

import (
	"math"
	"math/big"
	"math/bits"
	"strings"
)

// ParseInt reads ASCII text as int(text, base) does, with base 0 or 2 to 36.
// The result is small unless large is non-nil. Malformed text gives ErrSyntax.
// A maxDigits other than 0 limits the digits in bases that are not powers of two.
func ParseInt(text string, base, maxDigits int) (small int64, large *big.Int, err error) {
	if n, ok := plainDecimal(text); ok && base == 10 {
		return n, nil, nil
	}
	text, negative := cutSign(trimSpace(text))
	text, base, zeroOnly := cutBasePrefix(text, base)
	digits, ok := stripUnderscores(text, base)
	if !ok || digits == "" || countDigits(digits, base) < len(digits) {
		return 0, nil, ErrSyntax
	}
	if maxDigits > 0 && len(digits) > maxDigits && base&(base-1) != 0 {
		return 0, nil, valueErrorf("Exceeds the limit (%d digits) for integer string conversion: value has %d digits; %s",
			maxDigits, len(digits), limitAdvice)
	}
	if zeroOnly && strings.Trim(digits, "0") != "" {
		return 0, nil, ErrSyntax
	}
	if n, fits := parseSmall(digits, base); fits {
		if negative {
			n = -n
		}
		return n, nil, nil
	}
	large = parseLarge(digits, base, map[int]*big.Int{})
	if negative {
		large.Neg(large)
	}
	if large.IsInt64() {
		return large.Int64(), nil, nil
	}
	return 0, large, nil
}

// plainDecimal reads what most ints look like: only digits, too few to overflow.
func plainDecimal(text string) (n int64, ok bool) {
	if text == "" || len(text) > 18 {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	return n, true
}

// cutBasePrefix removes a prefix that agrees with base, and settles base 0.
// A literal that then starts with a zero may only be zero.
func cutBasePrefix(text string, base int) (rest string, actual int, zeroOnly bool) {
	leadingZero := len(text) > 1 && text[0] == '0'
	if leadingZero {
		named := 0
		switch text[1] {
		case 'b', 'B':
			named = 2
		case 'o', 'O':
			named = 8
		case 'x', 'X':
			named = 16
		}
		if named != 0 && (base == 0 || base == named) {
			return strings.TrimPrefix(text[2:], "_"), named, false
		}
	}
	if base == 0 {
		return text, 10, leadingZero
	}
	return text, base, false
}

// stripUnderscores removes underscores, each of which must be between two digits.
func stripUnderscores(text string, base int) (string, bool) {
	if strings.IndexByte(text, '_') < 0 {
		return text, true
	}
	for i := range len(text) {
		if text[i] == '_' && (i == 0 || i == len(text)-1 || digitValue(text[i-1]) >= base || digitValue(text[i+1]) >= base) {
			return "", false
		}
	}
	return strings.ReplaceAll(text, "_", ""), true
}

func parseSmall(digits string, base int) (int64, bool) {
	var n uint64
	for i := range len(digits) {
		high, low := bits.Mul64(n, uint64(base))
		n = low + uint64(digitValue(digits[i]))
		if high != 0 || low|n > math.MaxInt64 {
			return 0, false
		}
	}
	return int64(n), true
}

// parseLarge halves long text, because big.Int.SetString takes quadratic time.
// The powers of the base that join the halves are kept by exponent.
func parseLarge(digits string, base int, powers map[int]*big.Int) *big.Int {
	const directDigits = 2000
	if len(digits) <= directDigits {
		x, _ := new(big.Int).SetString(digits, base)
		return x
	}
	half := len(digits) / 2
	x := parseLarge(digits[:len(digits)-half], base, powers)
	if base&(base-1) == 0 {
		x.Lsh(x, uint(half*bits.TrailingZeros(uint(base))))
	} else {
		if powers[half] == nil {
			powers[half] = new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(half)), nil)
		}
		x.Mul(x, powers[half])
	}
	return x.Add(x, parseLarge(digits[len(digits)-half:], base, powers))
}

package numfmt

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// BigRepr is x in decimal. It fails if that takes more than maxDigits digits,
// unless maxDigits is 0.
func BigRepr(x *big.Int, maxDigits int) (string, error) {
	if words := x.Bits(); len(words) == 1 || len(words) == 2 && words[1] < decimalWord {
		return shortRepr(words, x.Sign() < 0), nil // no limit is so low
	}
	// The estimate spares converting a number that is far too long.
	if maxDigits == 0 || float64(x.BitLen()-1)*(math.Ln2/math.Ln10) <= float64(maxDigits)+1 {
		digits := x.Text(10)
		if maxDigits == 0 || len(strings.TrimPrefix(digits, "-")) <= maxDigits {
			return digits, nil
		}
	}
	return "", valueErrorf("Exceeds the limit (%d digits) for integer string conversion; %s", maxDigits, limitAdvice)
}

// decimalWord is the greatest power of ten that fits a word.
const decimalWord, decimalWordDigits = 1e19, 19

// shortRepr is BigRepr for what is under decimalWord times 2**64.
func shortRepr(words []big.Word, negative bool) string {
	digits := make([]byte, 0, 2*decimalWordDigits+2)
	if negative {
		digits = append(digits, '-')
	}
	if len(words) == 1 {
		return string(strconv.AppendUint(digits, uint64(words[0]), 10))
	}
	high, low := bits.Div64(uint64(words[1]), uint64(words[0]), decimalWord)
	rest := strconv.AppendUint(make([]byte, 0, decimalWordDigits), low, 10)
	digits = append(strconv.AppendUint(digits, high, 10), "0000000000000000000"[len(rest):]...)
	return string(append(digits, rest...))
}

const limitAdvice = "use sys.set_int_max_str_digits() to increase the limit"

// IsFloatType reports whether the spec formats an int by converting it to float.
func (s *Spec) IsFloatType() bool {
	lower := s.Type | 0x20
	return lower >= 'e' && lower <= 'g' || s.Type == '%'
}

// AppendInt formats n, of the named type, with an integer presentation type.
func (s *Spec) AppendInt(dst []byte, n int64, typeName string) ([]byte, error) {
	if s.Type == 'd' && n >= 0 && s.Precision < 0 && s.Sign|s.Grouping == 0 && !s.NoNegZero && s.Width <= shortNumber {
		if count := text.CountDigits(uint64(n)); s.Width <= count || s.Align == '=' && s.Fill == "0" {
			return text.AppendDigits(dst, uint64(n), max(count, s.Width)), nil
		} else if s.Align == '>' {
			return text.AppendDigits(text.AppendRepeated(dst, s.Fill, s.Width-count), uint64(n), count), nil
		}
	}
	base, err := s.intBase(typeName)
	if err != nil {
		return nil, err
	}
	if s.Type == 'c' {
		if n < 0 || n > unicode.MaxRune {
			return nil, &Error{OverflowError, "%c arg not in range(0x110000)"}
		}
		return s.pad(dst, "", wtf8.FromRune(rune(n)), 1)
	}
	return s.layOutInt(dst, strconv.AppendInt(make([]byte, 0, shortNumber), n, base), base)
}

// AppendBig is AppendInt for an int of any size, with BigRepr's digit limit.
func (s *Spec) AppendBig(dst []byte, x *big.Int, typeName string, maxDigits int) ([]byte, error) {
	if x.IsInt64() {
		return s.AppendInt(dst, x.Int64(), typeName)
	}
	base, err := s.intBase(typeName)
	switch {
	case err != nil:
		return nil, err
	case s.Type == 'c':
		return nil, &Error{OverflowError, "Python int too large to convert to C long"}
	case base != 10:
		return s.layOutInt(dst, x.Append(nil, base), base)
	}
	digits, err := BigRepr(x, maxDigits)
	if err != nil {
		return nil, err
	}
	return s.layOutInt(dst, []byte(digits), base)
}

// intBase checks that the spec suits an int, and returns the base it asks for.
func (s *Spec) intBase(typeName string) (int, error) {
	base := 10
	switch s.Type {
	case 'd', 'n', 'c':
	case 'b':
		base = 2
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	default:
		return 0, s.unknownType(typeName)
	}
	switch {
	case s.Precision >= 0:
		return 0, valueErrorf("Precision not allowed in integer format specifier")
	case s.NoNegZero:
		return 0, valueErrorf("Negative zero coercion (z) not allowed in integer format specifier")
	case s.Type == 'c' && s.Sign != 0:
		return 0, valueErrorf("Sign not allowed with integer format specifier 'c'")
	case s.Type == 'c' && s.Alternate:
		return 0, valueErrorf("Alternate form (#) not allowed with integer format specifier 'c'")
	}
	return base, nil
}

func (s *Spec) layOutInt(dst, number []byte, base int) ([]byte, error) {
	if s.Type == 'X' {
		number = text.Bytes.AppendCase(number[:0], text.View(number), text.Upper)
	}
	digits, negative := cutSign(text.View(number))
	head := s.signText(negative)
	if base == 10 {
		return s.layOut(dst, head, digits, "", 3)
	}
	if s.Alternate {
		head += "0" + string(s.Type)
	}
	return s.layOut(dst, head, digits, "", 4)
}

package numfmt

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/text"
)

// FloatFlags adjust AppendFloat's output.
type FloatFlags uint8

const (
	// Alternate keeps the decimal point, and the trailing zeros of 'g'.
	Alternate FloatFlags = 1 << iota
	// DotZero adds ".0" to what would read as an int.
	DotZero
	// NoNegZero drops the sign of what rounds to zero.
	NoNegZero
)

// FloatRepr is repr(f).
func FloatRepr(f float64) string {
	var buf [32]byte
	return string(AppendFloat(buf[:0], f, 'r', 0, DotZero))
}

// AppendFloat appends f in the presentation type e, E, f, F, g or G, or as 'r':
// the shortest text that reads back as f. The only sign it writes is '-'.
func AppendFloat(dst []byte, f float64, verb byte, precision int, flags FloatFlags) []byte {
	start := len(dst)
	if math.Signbit(f) && !math.IsNaN(f) {
		dst = append(dst, '-')
	}
	magnitude := len(dst)
	dst = appendMagnitude(dst, math.Abs(f), verb|0x20, precision, flags)
	if flags&NoNegZero != 0 && len(bytes.Trim(dst[magnitude:], "0.e+")) == 0 {
		dst = append(dst[:start], dst[magnitude:]...)
	}
	if verb < 'a' {
		copy(dst[start:], bytes.ToUpper(dst[start:]))
	}
	return dst
}

func appendMagnitude(dst []byte, f float64, verb byte, precision int, flags FloatFlags) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 0):
		return append(dst, "inf"...)
	}
	start := len(dst)
	switch verb {
	case 'r':
		if n, ok := shortest(f); ok {
			if dst = n.append(dst); n.Decimals > 0 {
				return dst
			}
			break
		}
		verb = 'f'
		if f >= 1e16 || f != 0 && f < 1e-4 {
			verb = 'e'
		}
		dst = strconv.AppendFloat(dst, f, verb, -1, 64)
	case 'g':
		dst = appendGeneral(dst, f, max(precision, 1), flags)
	case 'f':
		if n, ok := rounded(f, precision); ok {
			dst = n.append(dst)
			break
		}
		fallthrough
	default:
		dst = strconv.AppendFloat(dst, f, verb, precision, 64)
	}
	if flags&(Alternate|DotZero) == 0 || bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	// Without a point, an exponent follows a single digit.
	hasExponent := len(dst) > start+1 && dst[start+1] == 'e'
	switch {
	case hasExponent && flags&Alternate != 0:
		dst = append(dst, 0)
		copy(dst[start+2:], dst[start+1:])
		dst[start+1] = '.'
	case hasExponent:
	case flags&DotZero != 0:
		dst = append(dst, ".0"...)
	default:
		dst = append(dst, '.')
	}
	return dst
}

// maxSignificant is more digits than any float's exact decimal expansion has.
const maxSignificant = 800

// appendGeneral rounds f to significant digits, in the notation that suits its size.
func appendGeneral(dst []byte, f float64, significant int, flags FloatFlags) []byte {
	if flags&Alternate == 0 {
		significant = min(significant, maxSignificant)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'e', significant-1, 64)
	end := start + bytes.LastIndexByte(dst[start:], 'e')
	exponent, _ := strconv.Atoi(string(dst[end+1:]))
	limit := significant
	if flags&DotZero != 0 {
		limit-- // the added zero must not pass for a significant digit
	}
	if exponent >= -4 && exponent < limit {
		dst = strconv.AppendFloat(dst[:start], f, 'f', significant-1-exponent, 64)
		end = len(dst)
	}
	mantissa := dst[start:end]
	if flags&Alternate != 0 || bytes.IndexByte(mantissa, '.') < 0 {
		return dst
	}
	mantissa = bytes.TrimSuffix(bytes.TrimRight(mantissa, "0"), []byte("."))
	return append(dst[:start+len(mantissa)], dst[end:]...)
}

// AppendFloat formats f, of the named type.
func (s *Spec) AppendFloat(dst []byte, f float64, typeName string) ([]byte, error) {
	if s.Type != 0 && s.Type != 'n' && !s.IsFloatType() {
		return nil, s.unknownType(typeName)
	}
	if s.Precision > math.MaxInt32 {
		return nil, valueErrorf("precision too big")
	}
	return s.layOutFloat(dst, f, DotZero)
}

// layOutFloat formats f; the flags apply only if the spec has no type.
func (s *Spec) layOutFloat(dst []byte, f float64, untyped FloatFlags) ([]byte, error) {
	verb, precision, flags := byte(s.Type), s.Precision, FloatFlags(0)
	switch s.Type {
	case 0:
		verb, flags = 'g', untyped
		if precision < 0 {
			verb = 'r'
		}
	case 'n':
		verb = 'g'
	case '%':
		verb, f = 'f', f*100
	}
	if precision < 0 {
		precision = 6
	}
	if s.Alternate {
		flags |= Alternate
	}
	if s.NoNegZero {
		flags |= NoNegZero
	}
	raw := AppendFloat(make([]byte, 0, shortNumber), f, verb, precision, flags)
	if s.Type == '%' {
		raw = append(raw, '%')
	}
	if s.Width <= len(raw) && s.Sign|s.Grouping|s.FracGrouping == 0 {
		return append(dst, raw...), nil
	}
	magnitude, negative := cutSign(text.View(raw))
	whole := countDigits(magnitude, 10)
	return s.layOut(dst, s.signText(negative), magnitude[:whole], magnitude[whole:], 3)
}

// ComplexRepr is repr(c).
func ComplexRepr(c complex128) string {
	repr, _ := (&Spec{Fill: " ", Width: -1, Precision: -1}).FormatComplex(c, "complex")
	return repr
}

// FormatComplex formats c, of the named type.
func (s *Spec) FormatComplex(c complex128, typeName string) (string, error) {
	switch {
	case s.Type != 0 && !strings.ContainsRune("eEfFgGn", s.Type):
		return "", s.unknownType(typeName)
	case s.Precision > math.MaxInt32:
		return "", valueErrorf("precision too big")
	case s.Fill == "0":
		return "", valueErrorf("Zero padding is not allowed in complex format specifier")
	case s.Align == '=':
		return "", valueErrorf("'=' alignment flag is not allowed in complex format specifier")
	}
	// The parts have no width of their own, so laying them out cannot fail.
	part := *s
	part.Width = -1
	var number []byte
	opener, closer := "", "j"
	if s.Type != 0 || math.Float64bits(real(c)) != 0 {
		number, _ = part.layOutFloat(number, real(c), 0)
		if part.Sign = '+'; s.Type == 0 {
			opener, closer = "(", "j)"
		}
	}
	number, _ = part.layOutFloat(number, imag(c), 0)
	body := string(number) + closer
	padded, err := s.pad(nil, opener, body, len(opener)+len(body))
	return string(padded), err
}

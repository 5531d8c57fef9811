package text

import "math"

// A Directive is one conversion of a % template, from its flags on.
type Directive struct {
	Width, Precision int // a number, Absent or Star
	Verb             rune

	LeftAlign, Plus, Space, Alternate, ZeroPad bool
}

// Values of a width or precision that is not a number.
const (
	Absent = -1
	Star   = -2
)

// CutKey parses the mapping key, in balanced parentheses, at the start of s.
func CutKey(s string) (key, rest string, err error) {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return s[1:i], s[i+1:], nil
			}
		}
	}
	return "", "", TemplateError("incomplete format key")
}

// ParseDirective parses what follows a % and its mapping key. On failure, d
// holds what was read, since a star takes its argument even then.
func (k Kind) ParseDirective(d *Directive, s string) (rest string, err error) {
	*d = Directive{Precision: Absent}
	var ok bool
	if d.Width, s, ok = cutCount(d.cutFlags(s), math.MaxInt); !ok {
		return "", TemplateError("width too big")
	}
	if s != "" && s[0] == '.' {
		if d.Precision, s, ok = cutCount(s[1:], math.MaxInt32); !ok && k == Bytes {
			return "", TemplateError("prec too big")
		} else if !ok {
			return "", TemplateError("precision too big")
		}
		if d.Precision == Absent {
			d.Precision = 0
		}
	}
	if s != "" && (s[0] == 'h' || s[0] == 'l' || s[0] == 'L') {
		s = s[1:]
	}
	if s == "" {
		return "", TemplateError("incomplete format")
	}
	verb, size := k.First(s)
	d.Verb = verb
	return s[size:], nil
}

func (d *Directive) cutFlags(s string) string {
	for ; s != ""; s = s[1:] {
		switch s[0] {
		case '-':
			d.LeftAlign = true
		case '+':
			d.Plus = true
		case ' ':
			d.Space = true
		case '#':
			d.Alternate = true
		case '0':
			d.ZeroPad = true
		default:
			return s
		}
	}
	return s
}

func cutCount(s string, limit int) (count int, rest string, ok bool) {
	if s != "" && s[0] == '*' {
		return Star, s[1:], true
	}
	for count = Absent; s != "" && isASCIIDigit(s[0]); s = s[1:] {
		digit := int(s[0] - '0')
		if count > (limit-digit)/10 {
			return Absent, "", false
		}
		count = max(count, 0)*10 + digit
	}
	return count, s, true
}

// AppendText appends s, which is length characters long, padded to the width.
func (d *Directive) AppendText(b []byte, s string, length int) []byte {
	if d.Width <= length {
		return append(b, s...)
	}
	left, right := Margins(length, d.Width, d.paddedSide())
	return AppendPadded(b, s, " ", left, right)
}

func (d *Directive) paddedSide() Sides {
	if d.LeftAlign {
		return Right
	}
	return Left
}

// AppendNumber appends a number, given as digits with an optional minus sign.
// It puts prefix after the sign, and pads to minDigits and to the width.
func (d *Directive) AppendNumber(b []byte, prefix, digits string, minDigits int) []byte {
	sign := ""
	switch {
	case digits[0] == '-':
		sign, digits = "-", digits[1:]
	case d.Plus:
		sign = "+"
	case d.Space:
		sign = " "
	}
	if sign == "" && prefix == "" && minDigits <= len(digits) && !d.ZeroPad {
		return d.AppendText(b, digits, len(digits))
	}
	zeros := max(minDigits-len(digits), 0)
	left, right := Margins(len(sign)+len(prefix)+zeros+len(digits), d.Width, d.paddedSide())
	if d.ZeroPad {
		zeros, left = zeros+left, 0
	}
	b = append(append(AppendRepeated(b, " ", left), sign...), prefix...)
	return AppendRepeated(AppendPadded(b, digits, "0", zeros, 0), " ", right)
}

// Package numfmt converts Python's numbers to and from text, and implements
// the format-spec mini-language. It knows no Python objects.
//
// Strings are UTF-8 with each lone surrogate encoded on its own. The locale is
// always "C". Every error is an *Error, except where ErrSyntax is documented.
package numfmt

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Spec is a parsed format specification. A zero byte field means "not given".
type Spec struct {
	Fill         string // one character
	Width        int    // -1 if not given
	Precision    int    // -1 if not given
	Type         rune
	Align        byte // '<', '>', '^' or '='
	Sign         byte // '+', '-' or ' '
	Grouping     byte // ',' or '_'
	FracGrouping byte // ',' or '_', after the decimal point
	NoNegZero    bool // the z option
	Alternate    bool // the # option
}

// Parse sets s from text, for an object of the named type. A str has the
// defaults 's' and '<', an int 'd' and '>', a float or complex 0 and '>'.
func (s *Spec) Parse(text, typeName string, defaultType rune, defaultAlign byte) error {
	*s = Spec{Fill: " ", Width: -1, Precision: -1, Type: defaultType, Align: defaultAlign}
	rest, err := s.parseSizes(s.parseFlags(text))
	if err != nil {
		return err
	}
	if rest != "" {
		r, size := wtf8.Decode(rest)
		if size < len(rest) {
			return valueErrorf("Invalid format specifier '%s' for object of type '%s'", text, typeName)
		}
		s.Type = r
	}
	return s.checkGrouping()
}

// parseFlags consumes everything before the width.
func (s *Spec) parseFlags(text string) string {
	if text == "" {
		return text
	}
	hasFill, hasAlign := false, false
	if _, size := wtf8.Decode(text); size < len(text) && isAlign(text[size]) {
		s.Fill, s.Align, text = text[:size], text[size], text[size+1:]
		hasFill, hasAlign = true, true
	} else if isAlign(text[0]) {
		s.Align, text, hasAlign = text[0], text[1:], true
	}
	if text != "" && (text[0] == '+' || text[0] == '-' || text[0] == ' ') {
		s.Sign, text = text[0], text[1:]
	}
	text, s.NoNegZero = strings.CutPrefix(text, "z")
	text, s.Alternate = strings.CutPrefix(text, "#")
	if !hasFill && strings.HasPrefix(text, "0") {
		s.Fill, text = "0", text[1:]
		if !hasAlign && s.Align == '>' {
			s.Align = '='
		}
	}
	return text
}

// parseSizes consumes the width and the precision, each with its grouping.
func (s *Spec) parseSizes(text string) (rest string, err error) {
	if s.Width, text, err = parseCount(text); err != nil {
		return "", err
	}
	if s.Grouping, text, err = parseGrouping(text); err != nil {
		return "", err
	}
	text, hasPoint := strings.CutPrefix(text, ".")
	if !hasPoint {
		return text, nil
	}
	if s.Precision, text, err = parseCount(text); err != nil {
		return "", err
	}
	if s.FracGrouping, text, err = parseGrouping(text); err != nil {
		return "", err
	}
	if s.Precision < 0 && s.FracGrouping == 0 {
		return "", valueErrorf("Format specifier missing precision")
	}
	return text, nil
}

// parseCount consumes decimal digits of any script. Without any, n is -1.
func parseCount(text string) (n int, rest string, err error) {
	n = -1
	for text != "" {
		digit, size := int(text[0]-'0'), 1
		if text[0] >= utf8.RuneSelf {
			var r rune
			r, size = wtf8.Decode(text)
			digit = ucd.Decimal(r)
		}
		if digit < 0 || digit > 9 {
			break
		}
		if n = max(n, 0); n > (math.MaxInt-digit)/10 {
			return 0, "", valueErrorf("Too many decimal digits in format string")
		}
		n, text = n*10+digit, text[size:]
	}
	return n, text, nil
}

func parseGrouping(text string) (separator byte, rest string, err error) {
	if text == "" || text[0] != ',' && text[0] != '_' {
		return 0, text, nil
	}
	if strings.HasPrefix(text, ",_") || strings.HasPrefix(text, "_,") {
		return 0, "", valueErrorf("Cannot specify both ',' and '_'.")
	}
	return text[0], text[1:], nil
}

func (s *Spec) checkGrouping() error {
	separator := s.Grouping
	switch s.Type {
	case 0, 'd', 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return nil
	case 'b', 'o', 'x', 'X':
		if separator == '_' {
			return nil
		}
	case 'n':
		if separator == 0 {
			separator = s.FracGrouping
		}
	}
	if separator == 0 {
		return nil
	}
	return valueErrorf("Cannot specify '%c' with '%s'.", separator, s.typeCode())
}

// unknownType is the error for a presentation type that typeName lacks.
func (s *Spec) unknownType(typeName string) error {
	return valueErrorf("Unknown format code '%s' for object of type '%s'", s.typeCode(), typeName)
}

func (s *Spec) typeCode() string {
	if s.Type > ' ' && s.Type < utf8.RuneSelf {
		return string(s.Type)
	}
	return fmt.Sprintf(`\x%x`, s.Type)
}

// AppendStr appends text, which is length characters long and already cut to the precision.
func (s *Spec) AppendStr(dst []byte, text string, length int, typeName string) ([]byte, error) {
	var option string
	switch {
	case s.Type != 's':
		return nil, s.unknownType(typeName)
	case s.Sign == ' ':
		option = "Space"
	case s.Sign != 0:
		option = "Sign"
	case s.NoNegZero:
		option = "Negative zero coercion (z)"
	case s.Alternate:
		option = "Alternate form (#)"
	case s.Align == '=':
		option = "'=' alignment"
	default:
		return s.pad(dst, "", text, length)
	}
	return nil, valueErrorf("%s not allowed in string format specifier", option)
}

func isAlign(c byte) bool { return c == '<' || c == '>' || c == '^' || c == '=' }

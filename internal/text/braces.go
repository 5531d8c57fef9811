package text

import (
	"math"
	"math/bits"
	"strings"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A TemplateError is a malformed format template. Its text is that of the ValueError.
type TemplateError string

func (e TemplateError) Error() string { return string(e) }

// A Piece is literal text from a str.format template and the replacement field after it, if any.
type Piece struct {
	Literal       string
	HasField      bool
	Name          string
	Conversion    rune // zero if there is none
	Spec          string
	SpecHasFields bool
}

// FirstBrace returns the offset of the first brace in template, or its length.
func FirstBrace(template string) int {
	for i := 0; i < len(template); i += 8 {
		word := wordFrom(template, i)
		if found := equalBytes(word, '{') | equalBytes(word, '}'); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return len(template)
}

// Parse fills the zero Piece p from the start of template, which must not be empty.
func (p *Piece) Parse(template string) (rest string, err error) {
	i := FirstBrace(template)
	if p.Literal = template[:i]; i == len(template) {
		return "", nil
	}
	brace, rest := template[i], template[i+1:]
	switch {
	case rest != "" && rest[0] == brace:
		p.Literal = template[:i+1]
		return rest[1:], nil
	case rest == "" || brace == '}':
		return "", TemplateError("Single '" + string(brace) + "' encountered in format string")
	}
	p.HasField = true
	return p.parseField(rest)
}

// parseField parses what follows an opening brace.
func (p *Piece) parseField(s string) (rest string, err error) {
	end, err := fieldNameEnd(s)
	if err != nil {
		return "", err
	}
	p.Name, s = s[:end], s[end:]
	if s[0] == '!' {
		if s = s[1:]; s == "" {
			return "", TemplateError("end of string while looking for conversion specifier")
		}
		conversion, size := wtf8.Decode(s)
		p.Conversion, s = conversion, s[size:]
		if s != "" && s[0] != ':' && s[0] != '}' {
			return "", TemplateError("expected ':' after conversion specifier")
		}
	}
	s = strings.TrimPrefix(s, ":")
	for i, depth := 0, 1; i < len(s); i++ {
		switch s[i] {
		case '{':
			depth, p.SpecHasFields = depth+1, true
		case '}':
			if depth--; depth == 0 {
				p.Spec = s[:i]
				return s[i+1:], nil
			}
		}
	}
	return "", TemplateError("unmatched '{' in format spec")
}

func fieldNameEnd(s string) (int, error) {
	inBrackets := false
	for i := range len(s) {
		switch c := s[i]; {
		case inBrackets || c == '[':
			inBrackets = c != ']'
		case c == '{':
			return 0, TemplateError("unexpected '{' in field name")
		case c == '}' || c == ':' || c == '!':
			return i, nil
		}
	}
	return 0, TemplateError("expected '}' before end of string")
}

// A Step is a part of a field name: the argument, or an attribute or item of what comes before.
type Step struct {
	Name        string
	Index       int // Name as a number, or -1
	IsAttribute bool
}

// FirstStep parses the part of a field name that selects the argument.
func FirstStep(name string) (step Step, rest string, err error) {
	end := stepEnd(name)
	index, err := stepIndex(name[:end])
	return Step{Name: name[:end], Index: index}, name[end:], err
}

// NextStep parses the attribute or item at the start of s, which must not be empty.
func NextStep(s string) (step Step, rest string, err error) {
	switch first, s := s[0], s[1:]; first {
	case '.':
		end := stepEnd(s)
		step, rest = Step{Name: s[:end], Index: -1, IsAttribute: true}, s[end:]
	case '[':
		var closed bool
		if step.Name, rest, closed = strings.Cut(s, "]"); !closed {
			return step, "", TemplateError("Missing ']' in format string")
		}
		step.Index, err = stepIndex(step.Name)
	default:
		return step, "", TemplateError("Only '.' or '[' may follow ']' in format field specifier")
	}
	if step.Name == "" {
		err = TemplateError("Empty attribute in format string")
	}
	return step, rest, err
}

func stepEnd(s string) int {
	for i := range len(s) {
		if s[i] == '.' || s[i] == '[' {
			return i
		}
	}
	return len(s)
}

func stepIndex(name string) (int, error) {
	index := -1
	for _, r := range wtf8.Runes(name) {
		digit := ucd.Decimal(r)
		if digit < 0 {
			return -1, nil
		}
		if index > (math.MaxInt-digit)/10 {
			return 0, TemplateError("Too many decimal digits in format string")
		}
		index = max(index, 0)*10 + digit
	}
	return index, nil
}

// Package bind turns Go functions into Python's built-in functions, methods and
// attributes. A function declares one signature, in Python's syntax; argument
// parsing, error messages and __text_signature__ follow from it.
package bind

import (
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

type param struct {
	name     *object.Str
	optional bool
	fallback object.Value // Nil for a default that Python cannot write
}

// signature is a parsed declaration such as "split($self, /, sep=None, maxsplit=-1)".
type signature struct {
	name, text string
	qualName   string
	receiver   string // "$self", "$type" or ""
	// params holds the receiver, the positional parameters, then the keyword-only ones.
	params                     []param
	posOnly, positional, needs int // counts that include the receiver
	varArgs, varKeywords       bool
}

func parseSignature(declaration string) *signature {
	name, list, _ := strings.Cut(strings.TrimSuffix(declaration, ")"), "(")
	s := &signature{name: name, qualName: name, text: strings.ReplaceAll(declaration[len(name):], "=?", "=<unrepresentable>")}
	s.params = make([]param, 0, strings.Count(list, ",")+1-strings.Count(list, ", /"))
	for item, keywordOnly := "", false; list != ""; {
		switch item, list = cutParam(list); {
		case item == "/":
			s.posOnly = len(s.params)
		case strings.HasPrefix(item, "**"):
			s.varKeywords = true
		case strings.HasPrefix(item, "*"):
			keywordOnly, s.varArgs = true, item != "*"
		default:
			s.addParam(item, keywordOnly)
		}
	}
	return s
}

func (s *signature) addParam(item string, keywordOnly bool) {
	name, literal, optional := strings.Cut(item, "=")
	if strings.HasPrefix(name, "$") {
		s.receiver, s.posOnly = name, 1
	}
	s.params = append(s.params, param{object.Intern(name), optional, parseDefault(literal)})
	if !keywordOnly {
		s.positional++
		if !optional {
			s.needs++
		}
	}
}

// cutParam splits at the first comma outside quotes.
func cutParam(list string) (item, rest string) {
	quoted := false
	for i := range len(list) {
		if list[i] == '\'' {
			quoted = !quoted
		} else if list[i] == ',' && !quoted {
			return strings.TrimSpace(list[:i]), strings.TrimSpace(list[i+1:])
		}
	}
	return strings.TrimSpace(list), ""
}

func parseDefault(literal string) object.Value {
	switch literal {
	case "", "?":
		return object.Nil
	case "None":
		return object.None
	case "True", "False":
		return object.Bool(literal == "True")
	case "()":
		return object.EmptyTuple.Value()
	case "sys.maxsize":
		return object.Int(1<<63 - 1)
	}
	if !strings.HasSuffix(literal, "'") {
		if n, err := strconv.ParseInt(literal, 0, 64); err == nil {
			return object.Int64(n)
		} else if f, err := strconv.ParseFloat(literal, 64); err == nil {
			return object.Float(f)
		}
	}
	quoted, isBytes := strings.CutPrefix(literal, "b")
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(strings.Trim(quoted, "'"), `"`, `\"`) + `"`)
	if err != nil || !strings.HasPrefix(quoted, "'") {
		panic("bind: cannot read the default " + literal)
	}
	if isBytes {
		return object.NewBytesFromString(text).Value()
	}
	return object.Intern(text).Value()
}

// receivers returns 1 if the first parameter is self or the class.
func (s *signature) receivers() int { return min(len(s.receiver), 1) }

// width returns how many values the Go function takes.
func (s *signature) width() int {
	n := len(s.params)
	if s.varArgs {
		n++
	}
	if s.varKeywords {
		n++
	}
	return n
}

// describe names the Go function's i'th value for an error message.
func (s *signature) describe(i int) string {
	if s.varArgs && i > s.positional {
		i--
	}
	switch own := len(s.params) - s.receivers(); {
	case i >= s.posOnly:
		return s.name + "() argument '" + s.params[i].name.String() + "'"
	case own == 1 && s.needs == len(s.params):
		return s.name + "() argument"
	}
	return s.name + "() argument " + strconv.Itoa(i+1-s.receivers())
}

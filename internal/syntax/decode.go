package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/codec"
)

const (
	byteOrderMark = "\xef\xbb\xbf"
	nullInString  = "source code string cannot contain null bytes"
)

// A DecodeFunc decodes data with a named codec.
type DecodeFunc func(data, encoding string) (string, error)

// Decode turns the bytes of a source into text, as its byte order mark or its
// coding line says. script is the name of the file if it is the main program,
// for which CPython words its errors differently.
func Decode(data, script string, decode DecodeFunc) (string, error) {
	data, marked := strings.CutPrefix(normalizeNewlines(data), byteOrderMark)
	if i := strings.IndexByte(data, 0); i >= 0 {
		if script == "" {
			return "", &Error{Class: SyntaxError, Msg: nullInString}
		}
		e := errorAtByte(data[:i], i, "source code cannot contain null bytes")
		e.Offset, e.EndOffset = 0, 0
		return "", e
	}
	switch encoding, line := declaredEncoding(data); {
	case encoding == "" || encoding == "utf-8":
		return data, checkUTF8(data, script)
	case marked:
		text := strings.ToValidUTF8(strings.TrimSuffix(Line(data, line), "\n"), "\uFFFD")
		return "", &Error{
			Class: SyntaxError, Msg: "encoding problem: " + encoding + " with BOM",
			Line: line, EndLine: line, EndOffset: len(text), Text: text, HasText: true,
		}
	case encoding == "iso-8859-1":
		return codec.DecodeLatin1(data), nil
	default:
		return decode(data, encoding)
	}
}

// declaredEncoding finds the coding line (PEP 263) and its number.
func declaredEncoding(data string) (encoding string, line int) {
	for text := range strings.Lines(data) {
		text = strings.TrimLeft(text, " \t\f")
		if line++; line > 2 || text != "\n" && !strings.HasPrefix(text, "#") {
			break
		}
		if name := codingName(text); name != "" {
			return canonicalEncoding(name), line
		}
	}
	return "", 0
}

func codingName(comment string) string {
	for {
		_, rest, found := strings.Cut(comment, "coding")
		if !found || rest == "" {
			return ""
		}
		if comment = rest; rest[0] != ':' && rest[0] != '=' {
			continue
		}
		rest = strings.TrimLeft(rest[1:], " \t")
		n := 0
		for n < len(rest) && (isLetter(rest[n]) || isDigit(rest[n]) || strings.IndexByte("-_.", rest[n]) >= 0) {
			n++
		}
		if n > 0 {
			return rest[:n]
		}
	}
}

// canonicalEncoding recognizes UTF-8 and Latin-1 even with a suffix such as Emacs's "-unix".
func canonicalEncoding(name string) string {
	key := strings.ReplaceAll(strings.ToLower(name), "_", "-") + "-"
	if strings.HasPrefix(key, "utf-8-") {
		return "utf-8"
	}
	for _, latin1 := range [...]string{"latin-1-", "iso-8859-1-", "iso-latin-1-"} {
		if strings.HasPrefix(key, latin1) {
			return "iso-8859-1"
		}
	}
	return name
}

func checkUTF8(data, script string) error {
	if utf8.ValidString(data) {
		return nil
	}
	i := 0
	for {
		r, size := utf8.DecodeRuneInString(data[i:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		i += size
	}
	if script != "" {
		script = " in file " + script
	}
	e := errorAtByte(data, i, "")
	e.Msg = fmt.Sprintf("Non-UTF-8 code starting with '\\x%02x'%s on line %d, but no encoding declared; "+
		"see https://peps.python.org/pep-0263/ for details", data[i], script, e.Line)
	return e
}

func errorAtByte(data string, i int, msg string) *Error {
	start := strings.LastIndexByte(data[:i], '\n') + 1
	text, _, _ := strings.Cut(data[start:], "\n")
	line, offset := strings.Count(data[:i], "\n")+1, utf8.RuneCountInString(data[start:i])+1
	return &Error{
		Class: SyntaxError, Msg: msg, Text: string([]rune(text)), HasText: true,
		Line: line, Offset: offset, EndLine: line, EndOffset: offset,
	}
}

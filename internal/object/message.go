package object

import (
	"strconv"
	"strings"
)

// appendMessage is the quick part of Sprintf: bare verbs for strings, ints and, unless
// t is nil, Values. It reports false, having run no Python code, for any other format.
func appendMessage(t *Thread, out []byte, format string, args []any) (_ []byte, ok bool, err error) {
	if !isSimpleMessage(format, args, t != nil) {
		return nil, false, nil
	}
	for _, arg := range args {
		at := strings.IndexByte(format, '%')
		out = append(out, format[:at]...)
		switch arg := arg.(type) {
		case string:
			out = append(out, arg...)
		case int:
			out = strconv.AppendInt(out, int64(arg), 10)
		case Value:
			text, err := showAs(t, arg, rune(format[at+1]))
			if err != nil {
				return nil, true, err
			}
			out = append(out, text.s...)
		}
		format = format[at+2:]
	}
	return append(out, format...), true, nil
}

func isSimpleMessage(format string, args []any, takesValues bool) bool {
	for _, arg := range args {
		at := strings.IndexByte(format, '%')
		if at < 0 || at+1 == len(format) {
			return false
		}
		verb, fits := format[at+1], false
		switch arg.(type) {
		case string:
			fits = verb == 's'
		case int:
			fits = verb == 'd'
		case Value:
			fits = takesValues && (verb == 's' || verb == 'v')
		}
		if format = format[at+2:]; !fits {
			return false
		}
	}
	return strings.IndexByte(format, '%') < 0
}

func showAs(t *Thread, v Value, verb rune) (*Str, error) {
	if verb == 'v' {
		return Repr(t, v)
	}
	return StrOf(t, v)
}

package armor

import (
	"fmt"
	"strings"
)

// Package mime/quotedprintable cannot serve: it rewrites line ends, trims
// white space, rejects malformed input and has none of these options.

// QuotedPrintable holds the options of the encoder.
type QuotedPrintable struct {
	QuoteTabs bool // quote all spaces and tabs
	IsText    bool // keep line breaks
	Header    bool // write spaces as underscores
}

const maxQuotedLine = 76

// Encode quotes data. All line breaks take the style of its first.
func (q QuotedPrintable) Encode(data string) []byte {
	newline := "\n"
	if i := strings.IndexByte(data, '\n'); i > 0 && data[i-1] == '\r' {
		newline = "\r\n"
	}
	out := make([]byte, 0, len(data))
	for column := 0; data != ""; data = data[1:] {
		c := data[0]
		switch quote := q.mustQuote(data, column); {
		case quote:
			if column += 3; column >= maxQuotedLine {
				out, column = append(append(out, '='), newline...), 3
			}
			out = appendQuoted(out, c)
		case q.IsText && (c == '\n' || strings.HasPrefix(data, "\r\n")):
			if last := len(out) - 1; last >= 0 && isBlank(out[last]) {
				out = appendQuoted(out[:last], out[last])
			}
			out, column, data = append(out, newline...), 0, strings.TrimPrefix(data, "\r")
		default:
			if column++; column >= maxQuotedLine && len(data) > 1 && data[1] != '\n' {
				out, column = append(append(out, '='), newline...), 1
			}
			if q.Header && c == ' ' {
				c = '_'
			}
			out = append(out, c)
		}
	}
	return out
}

func appendQuoted(out []byte, c byte) []byte { return fmt.Appendf(out, "=%02X", c) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// mustQuote reports whether the first byte of rest needs quoting.
func (q QuotedPrintable) mustQuote(rest string, column int) bool {
	switch c := rest[0]; c {
	case '_':
		return q.Header
	case '.': // alone on a line, it would end an SMTP message
		return column == 0 && (len(rest) == 1 || strings.IndexByte("\r\n\x00", rest[1]) >= 0)
	case '\r', '\n':
		return !q.IsText
	case ' ', '\t':
		return q.QuoteTabs || len(rest) == 1
	default:
		return c < ' ' || c > '~' || c == '='
	}
}

// DecodeQuotedPrintable unquotes s, keeping what is malformed. In a header, an underscore is a space.
func DecodeQuotedPrintable(s string, header bool) []byte {
	out := make([]byte, 0, len(s))
	for s != "" {
		c := s[0]
		switch s = s[1:]; {
		case c == '_' && header:
			out = append(out, ' ')
		case c != '=':
			out = append(out, c)
		case s == "" || s[0] == '\n' || s[0] == '\r':
			_, s, _ = strings.Cut(s, "\n")
		case len(s) >= 2 && hexDigit(s[0]) >= 0 && hexDigit(s[1]) >= 0:
			out, s = append(out, byte(hexDigit(s[0])<<4|hexDigit(s[1]))), s[2:]
		default:
			out, s = append(out, '='), strings.TrimPrefix(s, "=")
		}
	}
	return out
}

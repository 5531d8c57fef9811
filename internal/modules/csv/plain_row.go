package csv

import (
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// isPlain reports whether plainRow suits d.
func (d *dialect) isPlain() bool {
	return uint32(d.delimiter|d.quote) < utf8.RuneSelf && d.escape == unset && !d.skipSpace && d.doubleQuote &&
		(d.quoting == quoteMinimal || d.quoting == quoteAll)
}

// plainRow reads a line that is a well-formed row, without the state machine. It returns nil for any other.
func (d *dialect) plainRow(t *object.Thread, line *object.Str) *object.List {
	s := strings.TrimSuffix(strings.TrimSuffix(line.String(), "\n"), "\r")
	if s == "" || text.IndexLineEnd(s) >= 0 {
		return nil
	}
	delimiter, quote := byte(d.delimiter), byte(d.quote)
	fields, doubled := make([]text.Span, 0, 16), make([]int, 0, 4)
	for at := 0; at <= len(s); at++ {
		if at == len(s) || s[at] != quote {
			end := at + text.Until(s[at:], delimiter)
			fields, at = append(fields, text.Span{Start: at, End: end}), end
			continue
		}
		end, hasQuotes := closingQuote(s, at+1, quote)
		if end == len(s) || end+1 < len(s) && s[end+1] != delimiter {
			return nil
		} else if hasQuotes {
			doubled = append(doubled, len(fields))
		}
		fields, at = append(fields, text.Span{Start: at + 1, End: end}), end+1
	}
	row, items := object.MakeList(t, len(fields))
	line.FillWithParts(items, fields)
	for _, i := range doubled {
		items[i] = undoubled(s[fields[i].Start:fields[i].End], quote).Value()
	}
	return row
}

// closingQuote returns the offset of the first quote from at on that is not doubled, or the length of s.
func closingQuote(s string, at int, quote byte) (end int, passedAny bool) {
	for end = at; ; end, passedAny = end+2, true {
		if end += text.Until(s[end:], quote); end+1 >= len(s) || s[end+1] != quote {
			return end, passedAny
		}
	}
}

func undoubled(s string, quote byte) *object.Str {
	out := make([]byte, 0, 64)
	for i := 0; i < len(s); i++ {
		if out = append(out, s[i]); s[i] == quote {
			i++
		}
	}
	return object.NewStrFromBytes(out)
}

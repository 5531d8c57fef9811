package sre

import (
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// span matches up to limit members from pos, and returns where they end and their number.
func (c *class) span(text string, pos, limit int) (end, count int) {
	if c.hasStop {
		count = min(limit, len(text)-pos)
		if i := strings.IndexByte(text[pos:pos+count], c.stop); i >= 0 {
			count = i
		}
		return pos + count, count
	}
	for count < limit {
		window := text[pos : pos+min(limit-count, len(text)-pos)]
		n := 0
		for n < len(window) && c.verdicts[window[n]] == accepted {
			n++
		}
		pos, count = pos+n, count+n
		if n == len(window) || c.verdicts[window[n]] == rejected {
			break
		}
		size := c.decodedWidth(text[pos:])
		if size == 0 {
			break
		}
		pos, count = pos+size, count+1
	}
	return pos, count
}

// plainEnd is span for a plain class, small enough to be inlined.
func (c *class) plainEnd(text string, pos, limit int) int {
	text = text[:pos+min(limit, len(text)-pos)]
	for uint(pos) < uint(len(text)) && c.verdicts[text[pos]] == accepted {
		pos++
	}
	return pos
}

// charAt returns the character at pos, which is inside the subject.
func (m *Matcher) charAt(pos int) (r rune, size int) {
	if b := m.text[pos]; b < utf8.RuneSelf || m.enc == Narrow {
		return rune(b), 1
	}
	return wtf8.Decode(m.text[pos:])
}

// back returns the position count characters before pos, or a negative number.
func (m *Matcher) back(pos, count int) int {
	if m.enc == Narrow || count > pos {
		return pos - count
	}
	for count > 0 {
		if pos--; pos < 0 {
			break
		}
		if utf8.RuneStart(m.text[pos]) {
			count--
		}
	}
	return pos
}

// isAt reports whether pos is a position of the given kind.
func (m *Matcher) isAt(kind, pos int) bool {
	text := m.text
	switch kind {
	case atBeginning, atBeginningString:
		return pos == 0
	case atBeginningLine:
		return pos == 0 || text[pos-1] == '\n'
	case atEnd:
		return pos == len(text) || pos == len(text)-1 && text[pos] == '\n'
	case atEndLine:
		return pos == len(text) || text[pos] == '\n'
	case atEndString:
		return pos == len(text)
	}
	unicode := kind >= atUniBoundary
	before := pos > 0 && m.isWord(m.back(pos, 1), unicode)
	after := pos < len(text) && m.isWord(pos, unicode)
	return (before != after) == wantsBoundary(kind)
}

func wantsBoundary(kind int) bool {
	return kind == atBoundary || kind == atLocBoundary || kind == atUniBoundary
}

func (m *Matcher) isWord(pos int, unicode bool) bool {
	if b := m.text[pos]; b < utf8.RuneSelf || !unicode {
		return isASCIIWord(rune(b))
	}
	r, _ := m.charAt(pos)
	return isUnicodeWord(r)
}

// backref matches a group's text at pos, and returns where it ends, or -1.
func (m *Matcher) backref(in *instruction, pos int) int {
	from, to := m.Span(in.arg/2 + 1)
	if from < 0 {
		return -1
	}
	m.work += to - from
	if in.rule == exactCase {
		if !strings.HasPrefix(m.text[pos:], m.text[from:to]) {
			return -1
		}
		return pos + to - from
	}
	for from < to {
		if pos == len(m.text) {
			return -1
		}
		want, wantSize := m.charAt(from)
		got, gotSize := m.charAt(pos)
		if in.rule.lower(want) != in.rule.lower(got) {
			return -1
		}
		from, pos = from+wantSize, pos+gotSize
	}
	return pos
}

package syntax

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func (p *parser) numberValue(t token) constant.Value {
	text := p.text(t)
	if strings.Contains(text, "_") {
		p.since(6, "Underscores in numeric literals are")
		text = strings.ReplaceAll(text, "_", "")
	}
	base := 10
	if len(text) > 2 && text[0] == '0' {
		base, _ = radix(text[1])
	}
	switch {
	case base != 10:
		text = text[2:]
	case text[len(text)-1]|0x20 == 'j':
		return complex(0, floatValue(text[:len(text)-1]))
	case strings.ContainsAny(text, ".eE"):
		return floatValue(text)
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return n
	}
	if limit := p.opts.MaxDigits; base == 10 && limit > 0 && len(text) > limit {
		p.failAt(Span{t.Line, -1, t.Line, -1}, "Exceeds the limit (%d digits) for integer string conversion: "+
			"value has %d digits; use sys.set_int_max_str_digits() to increase the limit - "+
			"Consider hexadecimal for huge integer literals to avoid decimal conversion limits.", limit, len(text))
	}
	n, _ := new(big.Int).SetString(text, base)
	return n
}

func floatValue(text string) float64 {
	f, _ := strconv.ParseFloat(text, 64) // The lexer checked the form, and overflow gives infinity.
	return f
}

func (p *parser) stringValue(t token) constant.Value {
	text := p.text(t)
	i := 0
	for isLetter(text[i]) {
		i++
	}
	pre, _ := parsePrefix(text[:i])
	n := len(leadingQuote(text[i:]))
	body := text[i+n : len(text)-n]
	if pre&prefixB == 0 {
		return p.unescape(t, int(t.start)+i+n, body, pre)
	}
	if !wtf8.IsASCII(body) {
		p.failAt(t.Span, "bytes can only contain ASCII literal characters")
	}
	return constant.Bytes(p.unescape(t, int(t.start)+i+n, body, pre))
}

// An unescaper decodes the body of a string or bytes literal.
type unescaper struct {
	body  string
	bytes bool
	out   []byte

	// The first escape that deserves a warning, without its backslash.
	dubious   string
	dubiousAt int
}

// unescape decodes the body of token t, which starts at an offset in the source.
func (p *parser) unescape(t token, offset int, body string, pre prefix) string {
	if pre&prefixR != 0 || !strings.Contains(body, `\`) {
		return body
	}
	u := unescaper{body: body, bytes: pre&prefixB != 0, out: make([]byte, 0, len(body))}
	for i := 0; i < len(body); {
		if body[i] != '\\' || i+1 == len(body) {
			u.out = append(u.out, body[i])
			i++
			continue
		}
		end, problem := u.escape(i)
		if problem != "" {
			p.failAtLast("%s", u.message(i, end, problem))
		}
		i = end
	}
	if u.dubious != "" && t.start >= p.warnedUpTo && p.memo == nil {
		p.warnedUpTo = t.end
		p.warnOfEscape(t, offset+u.dubiousAt, u.dubious)
	}
	return string(u.out)
}

func (p *parser) warnOfEscape(t token, offset int, escape string) {
	before := p.lex.src[t.start-t.Col : offset]
	line := t.Line + int32(strings.Count(before, "\n"))
	col := int32(len(before) - strings.LastIndexByte(before, '\n') - 1)
	if at := (Span{line, col, line, col + 2}); p.lex.warnAt(at, escapeWarning(escape)) {
		p.failAt(at, "%s", escapeError(escape))
	}
}

func escapeWarning(escape string) string {
	return escapeMessage(escape, "Such sequences will not work in the future. ")
}

func escapeError(escape string) string { return escapeMessage(escape, "") }

func escapeMessage(escape, outlook string) string {
	what := "escape"
	if len(escape) > 1 {
		what = "octal escape"
	}
	return fmt.Sprintf(`"\%s" is an invalid %s sequence. %sDid you mean "\\%[1]s"? A raw string is also an option.`, escape, what, outlook)
}

func (u *unescaper) put(r rune) {
	if u.bytes {
		u.out = append(u.out, byte(r))
	} else {
		u.out = wtf8.Append(u.out, r)
	}
}

func (u *unescaper) doubt(start, end int) {
	if u.dubious == "" {
		u.dubious, u.dubiousAt = u.body[start+1:end], start
	}
}

// escape decodes the escape at i and returns its end.
func (u *unescaper) escape(i int) (end int, problem string) {
	c := u.body[i+1]
	if k := strings.IndexByte(`\'"abfnrtv`, c); k >= 0 {
		u.out = append(u.out, "\\'\"\a\b\f\n\r\t\v"[k])
		return i + 2, ""
	}
	switch {
	case c == '\n':
		return i + 2, ""
	case digitValue(c) < 8:
		r, end := u.number(i+1, 8, 3)
		if u.put(rune(r)); r > 0xff {
			u.doubt(i, end)
		}
		return end, ""
	case c == 'x':
		return u.hex(i, `\xXX`)
	case c == 'u' && !u.bytes:
		return u.hex(i, `\uXXXX`)
	case c == 'U' && !u.bytes:
		return u.hex(i, `\UXXXXXXXX`)
	case c == 'N' && !u.bytes:
		return u.named(i)
	case c < utf8.RuneSelf:
		u.doubt(i, i+2)
	}
	u.out = append(u.out, '\\')
	return i + 1, ""
}

// number reads at most width digits.
func (u *unescaper) number(start, base, width int) (n, end int) {
	for end = start; end < min(start+width, len(u.body)) && digitValue(u.body[end]) < base; end++ {
		n = n*base + digitValue(u.body[end])
	}
	return n, end
}

func (u *unescaper) hex(i int, form string) (end int, problem string) {
	r, end := u.number(i+2, 16, len(form)-2)
	switch {
	case end < i+len(form):
		return end, "truncated " + form + " escape"
	case r > unicode.MaxRune:
		return end, "illegal Unicode character"
	}
	u.put(rune(r))
	return end, ""
}

func (u *unescaper) named(i int) (end int, problem string) {
	const malformed = `malformed \N character escape`
	rest, ok := strings.CutPrefix(u.body[i+2:], "{")
	if !ok {
		return i + 2, malformed
	}
	name, _, closed := strings.Cut(rest, "}")
	if end = i + 3 + len(name); !closed || name == "" {
		return end, malformed
	}
	r, ok := ucd.Lookup(name)
	if !ok {
		return end + 1, "unknown Unicode character name"
	}
	u.put(r)
	return end + 1, ""
}

func (u *unescaper) message(start, end int, problem string) string {
	if u.bytes {
		return fmt.Sprintf(`(value error) invalid \x escape at position %d`, start)
	}
	return fmt.Sprintf("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s",
		escapedLength(u.body[:start]), escapedLength(u.body[:end])-1, problem)
}

// escapedLength is the length of s with each non-ASCII character written as \UXXXXXXXX.
func escapedLength(s string) (n int) {
	for _, r := range s {
		if n++; r >= utf8.RuneSelf {
			n += len(`UXXXXXXXX`)
		}
	}
	return n
}

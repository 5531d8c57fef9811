package xmlpush

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// input is text being parsed: a piece of the document, or an entity's value.
type input struct {
	text    string
	at      int
	partial bool // more may follow
	// floor is how many elements were open when the entity began.
	floor int
}

const spaces = " \t\r\n"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (in *input) done() bool { return in.at >= len(in.text) }

func (in *input) rest() string { return in.text[in.at:] }

// starve ends the parse of a token that runs off the end of the input.
func (p *Parser) starve(in *input, code Code) {
	if in.partial {
		panic(stop{})
	}
	p.fail(code)
}

// peek returns the next byte, which must exist.
func (p *Parser) peek(in *input) byte {
	if in.done() {
		p.starve(in, ErrUnclosedToken)
	}
	return in.text[in.at]
}

// take consumes word if it comes next.
func (p *Parser) take(in *input, word string) bool {
	rest := in.rest()
	if len(rest) < len(word) && strings.HasPrefix(word, rest) {
		p.starve(in, ErrUnclosedToken)
	}
	found := strings.HasPrefix(rest, word)
	if found {
		in.at += len(word)
	}
	return found
}

func (p *Parser) expect(in *input, word string, code Code) {
	if !p.take(in, word) {
		p.failAt(in, in.at, code)
	}
}

func (in *input) skipSpace() bool {
	start := in.at
	for !in.done() && isSpace(in.text[in.at]) {
		in.at++
	}
	return in.at > start
}

// The ASCII characters that need no closer look in some place.
var (
	plainName    = asciiSet(isNameChar)
	plainText    = asciiSet(func(r rune) bool { return r >= ' ' && r != '<' && r != '&' && r != ']' })
	plainLiteral = asciiSet(func(r rune) bool { return r >= ' ' && r != '<' && r != '&' && r != '"' && r != '\'' })
)

func asciiSet(has func(rune) bool) (set [256]bool) {
	for r := range rune(utf8.RuneSelf) {
		set[r] = has(r)
	}
	return set
}

func (in *input) skip(set *[256]bool) {
	text, at := in.text, in.at
	for at < len(text) && set[text[at]] {
		at++
	}
	in.at = at
}

func (p *Parser) requireSpace(in *input, code Code) {
	if p.peek(in); !in.skipSpace() {
		p.failAt(in, in.at, code)
	}
}

func isChar(r rune) bool {
	return r >= ' ' && r < 0xD800 || r == '\n' || r == '\t' || r == '\r' || r >= 0xE000 && r <= 0xFFFD || r >= 0x10000 && r <= unicode.MaxRune
}

// char returns the next character, which XML must allow, without consuming it.
func (p *Parser) char(in *input) (r rune, size int) {
	if c := p.peek(in); c >= ' ' && c < utf8.RuneSelf {
		return rune(c), 1
	}
	if !utf8.FullRuneInString(in.rest()) {
		p.starve(in, ErrPartialChar)
	}
	r, size = utf8.DecodeRuneInString(in.rest())
	if !isChar(r) || r == utf8.RuneError && size == 1 {
		p.failAt(in, in.at, ErrInvalidToken)
	}
	return r, size
}

// until consumes characters and then end, and returns the former.
func (p *Parser) until(in *input, end string) string {
	for start := in.at; ; {
		if p.peek(in) == end[0] && p.take(in, end) {
			return in.text[start : in.at-len(end)]
		}
		_, size := p.char(in)
		in.at += size
	}
}

func (p *Parser) quoted(in *input, code Code) string {
	if c := p.peek(in); c != '"' && c != '\'' {
		p.failAt(in, in.at, code)
	}
	in.at++
	return p.until(in, in.text[in.at-1:in.at])
}

var nameStart = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0xC0, Hi: 0xD6, Stride: 1}, {Lo: 0xD8, Hi: 0xF6, Stride: 1}, {Lo: 0xF8, Hi: 0x2FF, Stride: 1},
		{Lo: 0x370, Hi: 0x37D, Stride: 1}, {Lo: 0x37F, Hi: 0x1FFF, Stride: 1}, {Lo: 0x200C, Hi: 0x200D, Stride: 1},
		{Lo: 0x2070, Hi: 0x218F, Stride: 1}, {Lo: 0x2C00, Hi: 0x2FEF, Stride: 1}, {Lo: 0x3001, Hi: 0xD7FF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFDCF, Stride: 1}, {Lo: 0xFDF0, Hi: 0xFFFD, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: 0x10000, Hi: 0xEFFFF, Stride: 1}},
}

func isNameStart(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r == '_' || r == ':'
	}
	return unicode.Is(nameStart, r)
}

func isNameChar(r rune) bool {
	return isNameStart(r) || r >= '0' && r <= '9' || r == '-' || r == '.' ||
		r == 0xB7 || r >= 0x300 && r <= 0x36F || r == 0x203F || r == 0x2040
}

func (p *Parser) name(in *input, code Code) string {
	if r, _ := p.char(in); !isNameStart(r) {
		p.failAt(in, in.at, code)
	}
	return p.nameToken(in, code)
}

// nameToken is a name that may start with any of a name's characters.
func (p *Parser) nameToken(in *input, code Code) string {
	start := in.at
	in.skip(&plainName)
	for r, size := p.char(in); isNameChar(r); r, size = p.char(in) {
		in.at += size
	}
	if in.at == start {
		p.failAt(in, start, code)
	}
	return in.text[start:in.at]
}

// reference consumes what follows an '&'. It gives an entity's name, or else a character.
func (p *Parser) reference(in *input) (name, char string) {
	start := in.at - 1
	if !p.take(in, "#") {
		name = p.name(in, ErrInvalidToken)
		p.expect(in, ";", ErrInvalidToken)
		return name, ""
	}
	base, digits := 10, "0123456789"
	if p.take(in, "x") {
		base, digits = 16, digits+"abcdefABCDEF"
	}
	first := in.at
	for strings.IndexByte(digits, p.peek(in)) >= 0 {
		in.at++
	}
	if in.at == first {
		p.failAt(in, first, ErrInvalidToken)
	}
	n, err := strconv.ParseInt(in.text[first:in.at], base, 32)
	if p.expect(in, ";", ErrInvalidToken); err != nil || !isChar(rune(n)) {
		p.failAt(in, start, ErrBadCharReference)
	}
	return "", string(rune(n))
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

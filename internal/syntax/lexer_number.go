package syntax

import (
	"strings"
	"unicode/utf8"
)

// digitValue returns the value of a hexadecimal digit, or 16.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return 16
}

// radix returns the base that a letter after a leading 0 selects, or 10.
func radix(c byte) (base int, name string) {
	switch c | 0x20 {
	case 'x':
		return 16, "hexadecimal"
	case 'o':
		return 8, "octal"
	case 'b':
		return 2, "binary"
	}
	return 10, "decimal"
}

func (l *lexer) number() token {
	if base, name := radix(l.at(l.pos + 1)); base != 10 && l.src[l.pos] == '0' {
		l.pos += 2
		if l.at(l.pos) == '_' {
			l.pos++
		}
		l.digits(base, name)
		return l.endNumber(name)
	}
	if l.src[l.pos] != '.' {
		l.digits(10, "decimal")
		l.checkLeadingZeros()
	}
	if l.at(l.pos) == '.' {
		l.pos++
		if isDigit(l.at(l.pos)) {
			l.digits(10, "decimal")
		}
	}
	if c := l.at(l.pos + 1); l.at(l.pos)|0x20 == 'e' && (isDigit(c) || c == '+' || c == '-') {
		l.pos++
		if !isDigit(c) {
			l.pos++
		}
		l.digits(10, "decimal")
	}
	if l.at(l.pos)|0x20 == 'j' {
		l.pos++
		return l.endNumber("imaginary")
	}
	return l.endNumber("decimal")
}

// digits reads groups of digits with single underscores between them.
func (l *lexer) digits(base int, name string) {
	for {
		from := l.pos
		for digitValue(l.at(l.pos)) < base {
			l.pos++
		}
		c := l.at(l.pos)
		switch {
		case isDigit(c):
			l.pos++
			l.fail("invalid digit '%c' in %s literal", c, name)
		case l.pos == from:
			l.fail("invalid %s literal", name)
		case c != '_':
			return
		}
		l.pos++
	}
}

func (l *lexer) checkLeadingZeros() {
	if l.src[l.start] != '0' || l.trivia {
		return
	}
	rest := strings.TrimLeft(l.src[l.start:l.pos], "0_")
	if c := l.at(l.pos); rest == "" || c == '.' || c|0x20 == 'e' || c|0x20 == 'j' {
		return
	}
	l.failColumns(l.startCol+1, l.pos-len(rest)-l.lineStart+1,
		"leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
}

// endNumber rejects a letter after a number, but only warns of `1if x else y`.
func (l *lexer) endNumber(name string) token {
	if c := l.at(l.pos); !l.trivia && c < utf8.RuneSelf && isNamePart(c) {
		msg := "invalid " + name + " literal"
		if !l.atKeywordAfterNumber() || l.warnAt(l.emit(tNumber).Span, msg) {
			l.fail("%s", msg)
		}
	}
	return l.emit(tNumber)
}

func (l *lexer) atKeywordAfterNumber() bool {
	for _, word := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if strings.HasPrefix(l.src[l.pos:], word) && (word[0] == 'i' || !isNamePart(l.at(l.pos+len(word)))) {
			return true
		}
	}
	return false
}

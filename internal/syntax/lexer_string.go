package syntax

import "strings"

// CPython's limits on nesting in f-strings.
const (
	maxFStrings = 149
	maxFields   = 3
)

// A prefix is a set of the letters in prefixLetters.
type prefix uint8

const prefixLetters = "ubrft"

const (
	prefixU prefix = 1 << iota
	prefixB
	prefixR
	prefixF
	prefixT
)

func prefixOf(letter byte) prefix {
	if i := strings.IndexByte(prefixLetters, letter|0x20); i >= 0 {
		return 1 << i
	}
	return 0
}

func parsePrefix(word string) (set prefix, ok bool) {
	for i := range len(word) {
		p := prefixOf(word[i])
		if p == 0 || set&p != 0 {
			return 0, false
		}
		set |= p
	}
	return set, true
}

// letter returns 't' or 'f', for messages.
func (p prefix) letter() byte {
	if p&prefixT != 0 {
		return 't'
	}
	return 'f'
}

// tokenKind turns the kind of an f-string's token into this string's.
func (p prefix) tokenKind(k kind) kind {
	if p&prefixT != 0 {
		return k + tTStringStart - tFStringStart
	}
	return k
}

// An fstring is an open f-string or t-string.
type fstring struct {
	prefix
	quote  string
	opener token
	inText bool // outside any expression
	inSpec bool // the text is a format specification, before any nested field
	fields int  // open replacement fields
	depth  int  // open brackets, with the fields' own
}

// fstring returns the innermost open f-string, or nil.
func (l *lexer) fstring() *fstring {
	if n := len(l.fstrings); n > 0 {
		return &l.fstrings[n-1]
	}
	return nil
}

// prefixed reads a string whose prefix ends at pos.
func (l *lexer) prefixed(p prefix) token {
	for _, pair := range [...]string{"ub", "ur", "uf", "ut", "bf", "bt", "ft"} {
		if p&prefixOf(pair[0]) != 0 && p&prefixOf(pair[1]) != 0 {
			l.failColumns(l.startCol+1, l.pos-l.lineStart+1, "'"+pair[:1]+"' and '"+pair[1:]+"' prefixes are incompatible")
		}
	}
	if p&(prefixF|prefixT) == 0 {
		return l.quoted()
	}
	quote := l.openQuote()
	if len(l.fstrings) >= maxFStrings {
		l.fail("too many nested f-strings or t-strings")
	}
	t := l.emit(p.tokenKind(tFStringStart))
	l.fstrings = append(l.fstrings, fstring{prefix: p, quote: quote, opener: t, inText: true})
	return t
}

// leadingQuote returns the single or triple quote that s starts with.
func leadingQuote(s string) string {
	if len(s) >= 3 && s[1] == s[0] && s[2] == s[0] {
		return s[:3]
	}
	return s[:1]
}

func (l *lexer) openQuote() string {
	quote := leadingQuote(l.src[l.pos:l.lineEnd])
	l.pos += len(quote)
	return quote
}

func (l *lexer) atQuote(quote string) bool {
	return strings.HasPrefix(l.src[l.pos:l.lineEnd], quote)
}

// skipEscaped skips the byte after a backslash, or both bytes of a CRLF.
func (l *lexer) skipEscaped() {
	if l.at(l.pos) == '\r' {
		l.pos++
	}
	l.pos = min(l.pos+1, l.lineEnd)
}

// quoted reads a string without fields, from its opening quote.
func (l *lexer) quoted() token {
	quote := l.openQuote()
	hint := ""
	for l.ready() {
		c := l.src[l.pos]
		if c == quote[0] && l.atQuote(quote) {
			l.pos += len(quote)
			return l.emit(tString)
		}
		if c == '\n' && len(quote) == 1 {
			break
		}
		l.pos++
		if c == '\\' {
			if len(quote) == 1 && l.at(l.pos) == quote[0] {
				hint = "; perhaps you escaped the end quote?"
			}
			l.skipEscaped()
		}
	}
	if f := l.fstring(); f != nil && f.quote == quote {
		l.rewind(l.emit(tString))
		l.fail("%c-string: expecting '}'", f.letter())
	}
	l.failUnterminated(l.emit(tString), quote, "string", hint)
	return token{}
}

// rewind moves just past a string's first byte, for an error to point there.
func (l *lexer) rewind(opener token) {
	l.pos, l.line, l.lineStart = int(opener.start)+1, int(opener.Line), int(opener.start-opener.Col)
}

func (l *lexer) failUnterminated(opener token, quote, what, hint string) {
	if len(quote) == 3 {
		what = "triple-quoted " + what
	}
	detected := l.line
	l.rewind(opener)
	panic(abort{l.errorAtCursor("unterminated %s literal (detected at line %d)%s", what, detected, hint)})
}

// fstringText reads what follows the start of an f-string, a field or a field's colon.
func (l *lexer) fstringText(f *fstring) token {
	l.ready()
	l.begin()
	if l.atQuote(f.quote) {
		l.pos += len(f.quote)
		l.fstrings = l.fstrings[:len(l.fstrings)-1]
		return l.emit(f.tokenKind(tFStringEnd))
	}
	if l.at(l.pos) == '{' && l.at(l.pos+1) != '{' {
		l.openField(f)
		return l.next()
	}
	doubled := l.skipText(f)
	t := l.emit(f.tokenKind(tFStringMiddle))
	if doubled {
		t.end--
	}
	return t
}

// skipText moves to the end of a run of text, and reports whether it ends in a doubled brace.
func (l *lexer) skipText(f *fstring) (doubled bool) {
	inName := false // within \N{...}
	for l.ready() && !l.atQuote(f.quote) {
		c := l.src[l.pos]
		if c == '\n' && len(f.quote) == 1 {
			break
		}
		switch {
		case c == '}' && inName:
			l.pos++
			return false
		case (c == '{' || c == '}') && l.at(l.pos+1) == c && !f.inSpec && (c == '{' || f.depth == 0):
			l.pos += 2
			return true
		case c == '{':
			l.openField(f)
			return false
		case c == '}':
			f.inText, f.inSpec = false, false
			return false
		}
		l.pos++
		if c == '\\' {
			inName = l.fstringEscape(f) || inName
		}
	}
	if l.atQuote(f.quote) {
		return false
	}
	if f.inSpec && l.at(l.pos) == '\n' {
		l.pos++
		l.fail("%c-string: newlines are not allowed in format specifiers for single quoted %[1]c-strings", f.letter())
	}
	l.hitEOF = l.hitEOF && len(f.quote) == 3
	l.failUnterminated(f.opener, f.quote, string(f.letter())+"-string", "")
	return false
}

// fstringEscape skips what a backslash escapes, and reports whether it is `N{`.
func (l *lexer) fstringEscape(f *fstring) bool {
	raw := f.prefix&prefixR != 0
	switch c := l.at(l.pos); {
	case c == '{' || c == '}':
		if escape := string(c); !raw && l.warnAt(l.cursor(), escapeWarning(escape)) {
			l.pos++
			l.fail("%s", escapeError(escape))
		}
	case c == 'N' && !raw && l.at(l.pos+1) == '{':
		l.pos += 2
		return true
	default:
		l.skipEscaped()
	}
	return false
}

func (l *lexer) openField(f *fstring) {
	if f.fields++; f.fields > maxFields {
		l.fail("%c-string: expressions nested too deeply", f.letter())
	}
	f.inText, f.inSpec = false, false
}

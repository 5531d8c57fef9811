package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
)

// CPython's limits on nesting.
const (
	maxBrackets = 200
	maxIndents  = 100
)

// A lexer yields tokens on demand. It enters a line only when it needs a byte
// of it, because the text and position of an error depend on how far it got.
type lexer struct {
	src  string
	more func() bool // if set, appends one line to src
	warn WarnFunc

	typeComments bool
	trivia       bool // yield comments and blank lines, and tolerate what only the parser minds

	pos                int
	line               int
	lineStart, lineEnd int
	atLineStart        bool
	blank              bool // the line holds at most a comment
	hitEOF             bool

	// The token being read starts here.
	start, startLine, startCol int

	indents  []indent
	pending  int // indents to yield; dedents if negative
	brackets []bracket
	fstrings []fstring

	// structural is set by an error of layout, which may be a mere consequence
	// of an earlier syntax error.
	structural bool
}

// An indent is measured with tabs of 8 and of 1, to find ambiguous mixtures.
type indent struct{ wide, narrow int }

type bracket struct {
	char      byte
	line, col int
}

// at returns a byte of the current line, or 0 past its end.
func (l *lexer) at(i int) byte {
	if i < l.lineEnd {
		return l.src[i]
	}
	return 0
}

// nextLine enters the next line, if there is one.
func (l *lexer) nextLine() bool {
	if l.lineEnd == len(l.src) && (l.more == nil || !l.more()) {
		l.hitEOF = true
		return false
	}
	l.line++
	l.lineStart = l.lineEnd
	l.lineEnd = len(l.src)
	if i := strings.IndexByte(l.src[l.lineStart:], '\n'); i >= 0 && l.more == nil {
		l.lineEnd = l.lineStart + i + 1
	}
	return true
}

// ready reports whether there is a byte at pos, entering a new line if need be.
func (l *lexer) ready() bool { return l.pos < l.lineEnd || l.nextLine() }

func (l *lexer) begin() {
	l.start, l.startLine, l.startCol = l.pos, l.line, l.pos-l.lineStart
}

// emit returns the token that runs from its start to pos.
func (l *lexer) emit(k kind) token {
	return token{
		Span:  Span{int32(l.startLine), int32(l.startCol), int32(l.line), int32(l.pos - l.lineStart)},
		start: int32(l.start), end: int32(l.pos), kind: k, level: uint8(len(l.brackets)),
	}
}

// marker returns a token that stands for no text.
func (l *lexer) marker(k kind) token {
	l.begin()
	t := l.emit(k)
	t.Col, t.EndCol = -1, -1
	return t
}

func (l *lexer) next() token {
	if f := l.fstring(); f != nil && f.inText {
		return l.fstringText(f)
	}
	for {
		if l.atLineStart {
			l.indentation()
		}
		if l.pending > 0 {
			l.pending--
			return l.marker(tIndent)
		}
		if l.pending < 0 {
			l.pending++
			return l.marker(tDedent)
		}
		if t, ok := l.scan(); ok {
			return t
		}
	}
}

// scan reads a token, or skips something that the parser doesn't see.
func (l *lexer) scan() (token, bool) {
	if !l.ready() {
		if len(l.brackets) > 0 {
			l.failAtEOF()
		}
		return l.marker(tEOF), true
	}
	c := l.src[l.pos]
	for c == ' ' || c == '\t' || c == '\f' {
		l.pos++
		c = l.at(l.pos)
	}
	l.begin()
	switch {
	case isNameStart(c):
		return l.word(), true
	case c == '\n' || c == '\r' && l.at(l.pos+1) == '\n':
		return l.newline()
	case c == '#':
		return l.comment()
	case isDigit(c) || c == '.' && isDigit(l.at(l.pos+1)):
		return l.number(), true
	case c == '"' || c == '\'':
		return l.quoted(), true
	case c == '\\':
		l.continuation()
		return token{}, false
	case c == 0:
		return token{}, false
	}
	return l.operator(c), true
}

func isDigit(c byte) bool     { return c-'0' < 10 }
func isLetter(c byte) bool    { return (c|0x20)-'a' < 26 }
func isNameStart(c byte) bool { return isLetter(c) || c == '_' || c >= utf8.RuneSelf }
func isNamePart(c byte) bool  { return isNameStart(c) || isDigit(c) }

// indentation measures the start of a line and queues indents or dedents.
func (l *lexer) indentation() {
	l.atLineStart = false
	var width indent
	continued := 0 // the width before the first backslash counts, unless it is 0
measure:
	for l.ready() {
		switch l.src[l.pos] {
		case ' ':
			width.wide++
			width.narrow++
		case '\t':
			width.wide += 8 - width.wide%8
			width.narrow++
		case '\f':
			width = indent{}
		case '\\':
			if continued == 0 {
				continued = width.wide
			}
			l.continuation()
			continue
		default:
			break measure
		}
		l.pos++
	}
	c := l.at(l.pos)
	l.blank = c == '#' || c == '\n' || c == '\r'
	if l.blank || len(l.brackets) > 0 {
		return
	}
	if continued > 0 {
		width = indent{continued, continued}
	}
	l.indentTo(width)
}

func (l *lexer) currentIndent() indent {
	if n := len(l.indents); n > 0 {
		return l.indents[n-1]
	}
	return indent{}
}

func (l *lexer) indentTo(width indent) {
	const ambiguous = "inconsistent use of tabs and spaces in indentation"
	if current := l.currentIndent(); width.wide > current.wide {
		if len(l.indents)+1 >= maxIndents {
			l.failLayout(IndentationError, 1, 0, "too many levels of indentation")
		}
		if width.narrow <= current.narrow {
			l.failLayout(TabError, 1, 0, ambiguous)
		}
		l.indents = append(l.indents, width)
		l.pending++
		return
	}
	for width.wide < l.currentIndent().wide {
		l.indents = l.indents[:len(l.indents)-1]
		l.pending--
	}
	if current := l.currentIndent(); width.wide != current.wide {
		l.failLayout(IndentationError, l.lineEnd-l.lineStart, -1, "unindent does not match any outer indentation level")
	} else if width.narrow != current.narrow {
		l.failLayout(TabError, 1, 0, ambiguous)
	}
}

// continuation skips a backslash and the end of its line.
func (l *lexer) continuation() {
	l.pos++
	if l.at(l.pos) == '\r' {
		l.pos++
	}
	if l.at(l.pos) != '\n' {
		l.failLayout(SyntaxError, min(l.pos+1, l.lineEnd)-l.lineStart, 0, "unexpected character after line continuation character")
	}
	l.pos++
	if !l.ready() {
		l.failAtEOF()
	}
}

func (l *lexer) newline() (token, bool) {
	if l.src[l.pos] == '\r' {
		l.pos++
	}
	l.pos++
	l.atLineStart = true
	if l.blank || len(l.brackets) > 0 {
		return l.emit(tNL), l.trivia
	}
	return l.emit(tNewline), true
}

func (l *lexer) comment() (token, bool) {
	rest := l.src[l.pos:l.lineEnd]
	if i := strings.IndexByte(rest, '\n'); i >= 0 {
		rest = rest[:i]
	}
	if l.trivia {
		rest, _, _ = strings.Cut(rest, "\r")
		l.pos += len(rest)
		return l.emit(tComment), true
	}
	l.pos += len(rest)
	if l.typeComments {
		if text, ok := strings.CutPrefix(strings.TrimLeft(rest[1:], " \t"), "type:"); ok {
			return l.typeComment(strings.TrimLeft(text, " \t")), true
		}
	}
	if l.at(l.pos) == '\n' {
		return l.newline()
	}
	return token{}, false
}

// typeComment returns the token for the text that ends at pos.
func (l *lexer) typeComment(text string) token {
	k := tTypeComment
	if tag, ok := strings.CutPrefix(text, "ignore"); ok && (tag == "" || tag[0] == '_' || !isNamePart(tag[0])) {
		k, text = tTypeIgnore, tag
	} else {
		l.blank = false
	}
	l.start = l.pos - len(text)
	l.startCol = l.start - l.lineStart
	return l.emit(k)
}

// word reads an identifier, a keyword or a string with a prefix.
func (l *lexer) word() token {
	line, i := l.src[:l.lineEnd], l.pos
	var bits byte
	for ; i < len(line) && isNamePart(line[i]); i++ {
		bits |= line[i]
	}
	word := line[l.pos:i]
	l.pos = i
	if c := l.at(i); c == '"' || c == '\'' {
		if prefix, ok := parsePrefix(word); ok {
			return l.prefixed(prefix)
		}
	}
	if bits < utf8.RuneSelf {
		return l.emit(wordKind(word))
	}
	if !l.trivia {
		l.checkIdentifier(word)
	}
	return l.emit(tName)
}

func (l *lexer) checkIdentifier(word string) {
	for i, r := range word {
		if r == '_' || ucd.IsXIDStart(r) || i > 0 && ucd.IsXIDContinue(r) {
			continue
		}
		l.pos = l.start + i + utf8.RuneLen(r)
		l.failCharacter(r)
	}
}

func (l *lexer) failCharacter(r rune) {
	if ucd.IsPrintable(r) {
		l.fail("invalid character '%c' (U+%04X)", r, r)
	}
	l.fail("invalid non-printable character U+%04X", r)
}

func (l *lexer) operator(c byte) token {
	rest := l.src[l.pos:l.lineEnd]
	l.pos++
	switch f := l.fstring(); {
	case c == ':' && f != nil && f.depth == f.fields:
		f.inText, f.inSpec = true, true
		return l.emit(tColon)
	case c == '(' || c == '[' || c == '{':
		l.open(c, f)
	case c == ')' || c == ']' || c == '}':
		l.close(c, f)
	case c == '<' && l.at(l.pos) == '>':
		l.pos++
		return l.emit(tNotEq)
	case c < ' ' || c == 0x7f:
		l.failCharacter(rune(c))
	}
	for _, k := range byFirstByte[c] {
		if s := spellings[k]; len(s) == 1 || strings.HasPrefix(rest, s) {
			l.pos = l.start + len(s)
			return l.emit(k)
		}
	}
	return l.emit(tOp)
}

func (l *lexer) open(c byte, f *fstring) {
	if len(l.brackets) >= maxBrackets {
		l.fail("too many nested parentheses")
	}
	l.brackets = append(l.brackets, bracket{c, l.line, l.startCol})
	if f != nil {
		f.depth++
	}
}

func (l *lexer) close(c byte, f *fstring) {
	if f != nil && f.depth == 0 && c == '}' {
		l.fail("%c-string: single '}' is not allowed", f.letter())
	}
	if n := len(l.brackets); n > 0 {
		open := l.brackets[n-1]
		l.brackets = l.brackets[:n-1]
		if !l.trivia && strings.IndexByte("([{", open.char) != strings.IndexByte(")]}", c) {
			l.failMismatch(open, c, f)
		}
	} else if !l.trivia {
		l.fail("unmatched '%c'", c)
	}
	if f == nil {
		return
	}
	if f.depth == 0 {
		l.fail("%c-string: unmatched '%c'", f.letter(), c)
	}
	if c == '}' && f.depth == f.fields {
		f.fields--
		f.inText, f.inSpec = true, false
	}
	f.depth--
}

func (l *lexer) failMismatch(open bracket, c byte, f *fstring) {
	if f != nil && open.char == '{' && f.depth == f.fields {
		l.fail("%c-string: unmatched '%c'", f.letter(), c)
	}
	where := ""
	if open.line != l.line {
		where = fmt.Sprintf(" on line %d", open.line)
	}
	l.fail("closing parenthesis '%c' does not match opening parenthesis '%c'%s", c, open.char, where)
}

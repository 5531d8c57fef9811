package syntax

import (
	"errors"
	"math"
	"strings"
	"unicode/utf8"
)

// A Token is what Python's tokenize module shows. Columns count characters.
type Token struct {
	Span
	// Type is a number from Python's token module.
	Type int
	// Text is the token's source, and Lines the whole lines that it is on.
	Text, Lines string
}

// A Tokenizer reads tokens from lines that it asks for one at a time.
type Tokenizer struct {
	lex      lexer
	source   strings.Builder
	unclosed bool // the last line had no newline, so one was added
	done     bool
	lastLine int32

	// The last column computed, so that a long line takes linear time.
	columnLine, columnAt, column int
}

// NewTokenizer returns a tokenizer for the lines that readLine yields until it
// returns "". With trivia, it yields comments and blank lines too, gives every
// operator the type OP, and leaves more errors to the parser.
func NewTokenizer(readLine func() (string, error), trivia bool, warn WarnFunc) *Tokenizer {
	z := &Tokenizer{}
	z.lex = lexer{trivia: trivia, warn: warn, atLineStart: true}
	z.lex.more = func() bool { return !z.lex.hitEOF && z.addLine(readLine()) }
	return z
}

func (z *Tokenizer) addLine(line string, err error) bool {
	l := &z.lex
	switch {
	case err != nil:
		panic(abort{err})
	case line == "":
		return false
	case z.source.Len()+len(line) >= math.MaxInt32:
		panic(abort{&Error{Class: MemoryError, Msg: tooComplex}})
	}
	if text, _, found := strings.Cut(line, "\x00"); found {
		panic(abort{&Error{
			Class: SyntaxError, Msg: "source code cannot contain null bytes",
			Line: l.line + 1, EndLine: l.line + 1, Text: text, HasText: true,
		}})
	}
	z.source.WriteString(line)
	if z.unclosed = !strings.HasSuffix(line, "\n"); z.unclosed {
		z.source.WriteByte('\n')
	}
	l.src = z.source.String()
	return true
}

// Next returns the next token. It reports false after the end marker or an error.
func (z *Tokenizer) Next() (_ Token, ok bool, err error) {
	if z.done {
		return Token{}, false, nil
	}
	var t token
	if ok, err = catch(func() { t = z.lex.next() }); !ok {
		z.done = true
		return Token{}, false, z.reword(err)
	}
	z.done = t.kind == tEOF
	return z.export(t), t.Line > 0 || z.lex.trivia, nil
}

// reword gives an error of layout the form that the tokenize module expects.
func (z *Tokenizer) reword(err error) error {
	l := &z.lex
	e, ok := errors.AsType[*Error](err)
	if !ok || !l.structural {
		return err
	}
	if l.hitEOF {
		return &Error{Class: SyntaxError, Msg: "unexpected EOF in multi-line statement", Line: l.line}
	}
	text := l.src[l.lineStart : l.lineEnd-1]
	return &Error{Class: e.Class, Msg: e.Msg, Line: l.line, Offset: utf8.RuneCountInString(text) + 1, Text: text, HasText: true}
}

func (z *Tokenizer) export(t token) Token {
	l := &z.lex
	out := Token{Span: t.Span, Type: int(t.kind)}
	if l.trivia && l.hitEOF && t.Col < 0 {
		out.Span = Span{t.Line + 1, 0, t.Line + 1, 0}
		return out
	}
	start, end := z.extent(t)
	linesStart, linesEnd := l.lineStart, l.lineEnd
	if t.Line != t.EndLine {
		linesStart = int(t.start - t.Col)
	}
	if z.unclosed {
		linesEnd--
	}
	// The end of input has no line of its own, and repeats the last token's if it is on that one.
	if !l.hitEOF || t.Line == z.lastLine {
		out.Lines, z.lastLine = l.src[linesStart:linesEnd], t.EndLine
	}
	if t.Col >= 0 || l.trivia {
		out.Text = l.src[start:min(end, max(linesEnd, start))]
		out.Col, out.EndCol = z.columnOf(start, linesStart), z.columnOf(end, l.lineStart)
	}
	switch {
	case t.kind >= tFalse:
		out.Type = int(tName)
	case l.trivia && t.kind > tDedent && t.kind < tOp:
		out.Type = int(tOp)
	}
	return out
}

// extent returns the offsets of the text shown for a token.
func (z *Tokenizer) extent(t token) (start, end int) {
	l := &z.lex
	start, end = int(t.start), int(t.end)
	switch {
	case t.kind == tIndent:
		start = l.lineStart
	case t.kind == tNewline && !l.trivia:
		end--
	}
	return start, end
}

// columnOf counts the characters from the start of a line to an offset.
func (z *Tokenizer) columnOf(offset, lineStart int) int32 {
	if z.columnAt > offset || lineStart != z.columnLine {
		z.columnAt, z.column, z.columnLine = lineStart, 0, lineStart
	}
	z.column += utf8.RuneCountInString(z.lex.src[z.columnAt:offset])
	z.columnAt = offset
	return int32(z.column)
}

package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// An abort is the panic that ends lexing or parsing. With a nil error it means
// that the tokens don't fit the grammar, for no reason known yet.
type abort struct{ err error }

// catch runs f, and reports whether it finished or why it aborted.
func catch(f func()) (ok bool, err error) {
	defer func() {
		if r := recover(); r != nil {
			a, isAbort := r.(abort)
			if !isAbort {
				panic(r)
			}
			err = a.err
		}
	}()
	f()
	return true, nil
}

// cursor returns the empty span at pos.
func (l *lexer) cursor() Span {
	line, col := int32(l.line), int32(l.pos-l.lineStart)
	return Span{line, col, line, col}
}

// warnAt issues a warning, and reports whether it must be an error instead.
func (l *lexer) warnAt(at Span, msg string) bool {
	if l.warn == nil {
		return false
	}
	err := l.warn(Warning{at, msg})
	if err != nil && !errors.Is(err, ErrWarningIsError) {
		panic(abort{err})
	}
	return err != nil
}

// errorAtCursor returns an error about the last character read.
func (l *lexer) errorAtCursor(format string, args ...any) *Error {
	offset := utf8.RuneCountInString(l.src[l.lineStart:l.pos])
	text, _, _ := strings.Cut(l.src[l.lineStart:], "\n")
	return &Error{
		Class: SyntaxError, Msg: fmt.Sprintf(format, args...), Text: text, HasText: true,
		Line: l.line, Offset: offset, EndLine: l.line, EndOffset: offset,
	}
}

// fail reports a bad token, which no further input could mend.
func (l *lexer) fail(format string, args ...any) {
	l.hitEOF = false
	panic(abort{l.errorAtCursor(format, args...)})
}

func (l *lexer) failColumns(offset, endOffset int, msg string) {
	e := l.errorAtCursor("%s", msg)
	e.Offset, e.EndOffset = offset, endOffset
	panic(abort{e})
}

func (l *lexer) failLayout(class Class, offset, endOffset int, msg string) {
	l.structural, l.hitEOF = true, false
	panic(abort{l.errorAt(class, l.line, offset, l.line, endOffset, msg)})
}

// failAtEOF reports that the source ends within brackets or after a backslash.
func (l *lexer) failAtEOF() {
	l.structural = true
	if len(l.brackets) > 0 {
		panic(abort{l.unclosedError()})
	}
	panic(abort{l.errorAt(SyntaxError, l.line, l.pos-l.lineStart, l.line, -1, "unexpected EOF while parsing")})
}

func (l *lexer) unclosedError() *Error {
	b := l.brackets[len(l.brackets)-1]
	return l.errorAt(SyntaxError, b.line, b.col+1, b.line, 0, fmt.Sprintf("'%c' was never closed", b.char))
}

// errorAt returns an error between two byte offsets that count from 1. As in
// CPython, the text keeps its newline only if the lexer is still on that line.
func (l *lexer) errorAt(class Class, line, offset, endLine, endOffset int, msg string) *Error {
	text := l.src[l.lineStart:l.lineEnd]
	if line < l.line {
		text = strings.TrimSuffix(Line(l.src, line), "\n")
	}
	return &Error{
		Class: class, Msg: msg, Text: text, HasText: true,
		Line: line, Offset: charOffset(text, offset), EndLine: endLine, EndOffset: charOffset(text, endOffset),
	}
}

// charOffset converts a byte offset that counts from 1 to one in characters.
func charOffset(text string, offset int) int {
	if offset <= 0 {
		return offset
	}
	chars := 0
	for i := range text {
		if i >= offset {
			return chars
		}
		chars++
	}
	if offset > len(text) {
		chars++
	}
	return chars
}

// Line returns line n of src with its newline, or "" if there is none.
func Line(src string, n int) string {
	for line := range strings.Lines(src) {
		if n--; n == 0 {
			return line
		}
	}
	return ""
}

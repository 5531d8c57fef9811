package syntax

import (
	"errors"
	"fmt"
)

// Class names the Python exception that an Error becomes.
type Class string

// The exceptions that the front end raises. Only the first four have a position.
const (
	SyntaxError      Class = "SyntaxError"
	IndentationError Class = "IndentationError"
	TabError         Class = "TabError"
	IncompleteInput  Class = "_IncompleteInputError"
	MemoryError      Class = "MemoryError"
	RecursionError   Class = "RecursionError"
	ValueError       Class = "ValueError"
	TypeError        Class = "TypeError"
	SystemError      Class = "SystemError"
)

// Error is a fault in a program's source, with the attributes of Python's
// SyntaxError. The caller knows the file's name.
type Error struct {
	Class Class
	Msg   string
	// Offset and EndOffset count from 1. Line is 0 if there is no position, and
	// EndLine is 0 if there is no end.
	Line, Offset, EndLine, EndOffset int
	// Text is the offending line, if HasText. Passes that see only a tree leave
	// it out, and the caller reads it from the file.
	Text    string
	HasText bool
	// After is the compound statement that the parser finished last, where
	// tracebacks start to look for a misspelt keyword. Only the parser sets it.
	After *Span
}

func (e *Error) Error() string {
	return fmt.Sprintf("%d:%d: %s: %s", e.Line, e.Offset, e.Class, e.Msg)
}

// Errorf returns the SyntaxError that a pass over the tree reports for a span.
func Errorf(at Span, format string, args ...any) *Error {
	return &Error{
		Class: SyntaxError, Msg: fmt.Sprintf(format, args...),
		Line: int(at.Line), Offset: int(at.Col) + 1,
		EndLine: int(at.EndLine), EndOffset: int(at.EndCol) + 1,
	}
}

// Warning is a SyntaxWarning.
type Warning struct {
	Span
	Msg string
}

// WarnFunc issues a warning. An error stops the work and is returned as it is,
// except that ErrWarningIsError asks for a SyntaxError in the warning's place.
type WarnFunc func(Warning) error

// ErrWarningIsError is what a WarnFunc returns when the filters say "error".
var ErrWarningIsError = errors.New("warning treated as an error")

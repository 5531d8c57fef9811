package numfmt

import (
	"errors"
	"fmt"
)

// Error is a failure that Python reports as an exception of the given kind.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

// Kind names the Python exception that an Error becomes.
type Kind uint8

// The exceptions that this package reports.
const (
	ValueError Kind = iota
	OverflowError
	MemoryError
)

// ErrSyntax reports malformed numeric text. The caller words the exception,
// because Python's message quotes the repr of the original object.
var ErrSyntax = errors.New("invalid numeric literal")

// maxLength bounds a formatted result, since running out of memory is fatal in Go.
const maxLength = 1 << 31

var errTooLong = &Error{Kind: MemoryError}

func valueErrorf(format string, args ...any) error {
	return &Error{ValueError, fmt.Sprintf(format, args...)}
}

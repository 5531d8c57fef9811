package gorgon

import (
	"errors"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bridge"
)

// An Error is a Python exception.
//
// To test for a class as an except clause would, pass [errors.Is] an Error with
// only its Type. To raise one, return an Error with a Type and a Message from a Go function.
type Error struct {
	// Type names the class: "KeyError", "json.decoder.JSONDecodeError".
	Type string
	// Message is str() of the exception.
	Message string
	// Traceback is the whole report, with frames and chained exceptions.
	Traceback string
	// Value is the exception itself, or nil.
	Value *Object

	classes []string
	causes  []error
}

func (e *Error) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

// Is reports whether target is an Error that names e's class or one of its bases, with e's message or none.
func (e *Error) Is(target error) bool {
	wanted, ok := target.(*Error)
	return ok && (wanted.Type == e.Type || slices.Contains(e.classes, wanted.Type)) && (wanted.Message == "" || wanted.Message == e.Message)
}

// Unwrap returns the Go error that the exception was made from, the errno of an
// OSError, the exception's __cause__, and the members of an exception group.
func (e *Error) Unwrap() []error { return e.causes }

func errorOf(f *bridge.Failure) error {
	return &Error{f.Type, f.Message, f.Traceback, (*Object)(f.Exception), f.Classes, f.Causes}
}

func failureOf(err error) *bridge.Failure {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return nil
	}
	return &bridge.Failure{Type: e.Type, Message: e.Message, Classes: e.classes, Exception: e.Value.handle()}
}

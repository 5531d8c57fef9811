package object

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// Hooks are the services that higher layers give to lower ones. The package
// named beside each sets it in an init function.
var Hooks struct {
	// Interrupt handles Signal, Exit and Limit requests at a poll (interp).
	Interrupt func(t *Thread, requests sched.Request) error
	// CheckStop returns the exception that stops a thread of an embedded runtime, or nil (interp).
	CheckStop func(t *Thread) error
	// Stopping reports whether such a thread has been told to stop (interp).
	Stopping func(t *Thread) bool
	// IsStop reports whether err is the exception that stops one (interp).
	IsStop func(err error) bool
	// MayAllocate reports whether the calling goroutine's runtime allows one object so many bytes (interp).
	MayAllocate func(size int) bool
	// Stalled finalizes garbage on behalf of a thread that has waited long (interp).
	Stalled func(t *Thread)
	// Crowded answers the limit that Runtime.LimitWatched sets (lifetime).
	Crowded func(r *Runtime)
	// PlanFieldMethod reads the method of v's class that has a role (ops).
	PlanFieldMethod func(v Value, role FieldRole) *FieldMethod
	// Import is the built-in __import__; globals and fromlist may be Nil (_imp).
	Import func(t *Thread, name *Str, globals, fromlist Value, level int) (Value, error)
	// Unraisable reports an error that nothing can catch; culprit may be Nil (sys).
	Unraisable func(t *Thread, err error, message string, culprit Value)
	// RaiseSignal delivers a signal that the process sends itself, which Go would
	// do too late. It reports false if the signal is left to the host (_signal).
	RaiseSignal func(t *Thread, number int) (caught bool, err error)
	// InterruptMain runs the Python handler of a signal, if it has one, on the main thread (_signal).
	InterruptMain func(t *Thread, number int) error
	// Audit calls the audit hooks (sys).
	Audit func(t *Thread, event string, args ...Value) error
	// Warn issues a warning; stack level 1 is the calling Python frame (_warnings).
	Warn func(t *Thread, category *Type, stackLevel int, message string) error

	// Encode and Decode are str.encode and bytes.decode (_codecs).
	Encode func(t *Thread, s *Str, encoding, errors string) (*Bytes, error)
	Decode func(t *Thread, data []byte, encoding, errors string) (*Str, error)

	// IntOf and FloatOf are int(v) and float(v) (types/integer, types/float).
	IntOf, FloatOf UnaryFunc

	// GenericAlias makes origin[args], for __class_getitem__ (types/alias).
	GenericAlias func(t *Thread, origin, args Value) (Value, error)
	// Union makes a | b for types, or returns NotImplemented (types/alias).
	Union func(t *Thread, a, b Value) (Value, error)
	// UnionArgs returns the members of v if it is a union, or nil (types/alias).
	UnionArgs func(v Value) *Tuple

	// Intrinsic1 and Intrinsic2 hold, by argument, the operations of the
	// CALL_INTRINSIC instructions that belong to a type or module: those of
	// _typing, and PrepReraiseStar (types/exception).
	Intrinsic1 [16]func(t *Thread, v Value) (Value, error)
	Intrinsic2 [8]func(t *Thread, a, b Value) (Value, error)
	// MatchGroup splits an exception for `except*`; either part may be None (types/exception).
	MatchGroup func(t *Thread, exc, pattern Value) (match, rest Value, err error)
	// NewInterpolation and NewTemplate build t-strings. conversion is 0 or a
	// bytecode.Convert constant, and spec may be Nil (types/template).
	NewInterpolation func(t *Thread, value, expression Value, conversion int, spec Value) (Value, error)
	NewTemplate      func(t *Thread, strings, interpolations Value) (Value, error)
}

// Warn issues a warning against the calling Python frame.
func Warn(t *Thread, category *Type, format string, args ...any) error {
	return Hooks.Warn(t, category, 1, fmt.Sprintf(format, args...))
}

// Import returns the module with the dotted name, importing it if need be.
func Import(t *Thread, name string) (Value, error) {
	return Hooks.Import(t, NewStr(name), Nil, NewTuple(nameDoc.Value()).Value(), 0)
}

// ImportFrom returns an attribute of a module.
func ImportFrom(t *Thread, module, name string) (Value, error) {
	m, err := Import(t, module)
	if err != nil {
		return Nil, err
	}
	return GetAttr(t, m, Intern(name))
}

package io

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// limit is a size parameter that is negative, or None, for no limit.
type limit int

func (l *limit) FromValue(t *object.Thread, v object.Value, _ string) error {
	if v.IsNone() {
		*l = -1
		return nil
	}
	if !object.HasIndex(v) {
		return object.TypeError.Errorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	n, err := object.Size(t, v, object.OverflowError)
	*l = limit(n)
	return err
}

// limited converts a hot method's limit in place, which bind would put on the heap.
func limited[T any](method func(*object.Thread, T, limit) (object.Value, error)) func(*object.Thread, T, object.Value) (object.Value, error) {
	return func(t *object.Thread, self T, given object.Value) (object.Value, error) {
		var size limit
		if given.IsSmall() {
			size = limit(given.Small())
		} else if err := size.FromValue(t, given, ""); err != nil {
			return object.Nil, err
		}
		return method(t, self, size)
	}
}

// of returns how many of the available items may be taken.
func (l limit) of(available int) int {
	if l < 0 {
		return available
	}
	return min(int(l), available)
}

// option is a parameter that takes a str without NUL, or None.
type option struct {
	text  string
	given bool
}

func (o *option) FromValue(t *object.Thread, v object.Value, what string) error {
	if v.IsNone() {
		return nil
	}
	s, ok := object.AsStr(v)
	if !ok {
		return bind.WrongType(what, "str or None", v)
	}
	*o = option{s.String(), true}
	if strings.IndexByte(o.text, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	_, err := plainCodec{"utf-8", "strict"}.encode(t, s)
	return err
}

func (o option) or(fallback string) string {
	if o.given {
		return o.text
	}
	return fallback
}

func toOffset(t *object.Thread, v object.Value, overflow *object.Type) (int, error) {
	n, err := object.Size(t, v, overflow)
	if err != nil && object.IsInt(v) {
		err = overflow.Errorf("cannot fit '%s' into an offset-sized integer", v.TypeName())
	}
	return n, err
}

func orNone(err error) (object.Value, error) { return object.None, err }

// callTrue returns the truth of v.name().
func callTrue(t *object.Thread, v object.Value, name *object.Str) (bool, error) {
	result, err := object.CallMethod(t, v, name)
	if err != nil {
		return false, err
	}
	return object.Truth(t, result)
}

// callPatiently is CallMethod, again as long as a signal interrupts it.
func callPatiently(t *object.Thread, v object.Value, name *object.Str, args ...object.Value) (object.Value, error) {
	for {
		if result, err := object.CallMethod(t, v, name, args...); !object.ErrorIs(err, object.InterruptedError) {
			return result, err
		}
	}
}

// attrTrue returns the truth of v.name.
func attrTrue(t *object.Thread, v object.Value, name *object.Str) (bool, error) {
	attribute, err := object.GetAttr(t, v, name)
	if err != nil {
		return false, err
	}
	return object.Truth(t, attribute)
}

// isBuiltIn reports whether v.name is the method that the built-in class typ defines.
func isBuiltIn(v object.Value, typ *object.Type, name *object.Str) bool {
	return v.Type() == typ && object.OwnAttr(v, name).IsNil()
}

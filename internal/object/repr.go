package object

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/text"
)

// Repr is repr(v).
func Repr(t *Thread, v Value) (*Str, error) {
	return textBySlot(t, v, v.Type().Slots().Repr, "__repr__", " while getting the repr of an object")
}

// StrOf is str(v).
func StrOf(t *Thread, v Value) (*Str, error) {
	if s, ok := ExactStr(v); ok {
		return s, nil
	}
	return textBySlot(t, v, v.Type().Slots().Str, "__str__", " while getting the str of an object")
}

func textBySlot(t *Thread, v Value, slot UnaryFunc, method, where string) (*Str, error) {
	if slot == nil {
		return DefaultRepr(v), nil
	}
	if err := t.Enter(where); err != nil {
		return nil, err
	}
	result, err := slot(t, v)
	t.Leave()
	if err != nil {
		return nil, err
	}
	s, ok := AsStr(result)
	if !ok {
		return nil, TypeError.Errorf("%s returned non-string (type %s)", method, result.TypeName())
	}
	return s, nil
}

// DefaultRepr is object.__repr__(v).
func DefaultRepr(v Value) *Str {
	name := v.TypeName()
	if module, ok := AsStr(v.Type().ModuleName().OrNone()); ok && module.s != "builtins" {
		name = module.s + "." + v.Type().QualName().s
	}
	return NewStr(fmt.Sprintf("<%s object at %#x>", name, v.ID()))
}

// ASCII is ascii(v).
func ASCII(t *Thread, v Value) (*Str, error) {
	s, err := Repr(t, v)
	if err != nil || s.IsASCII() {
		return s, err
	}
	return NewStr(text.ASCII(s.s)), nil
}

// SafeRepr returns v's repr for a message, or the default one if that fails.
func SafeRepr(t *Thread, v Value) string {
	if s, err := Repr(t, v); err == nil {
		return s.s
	}
	return DefaultRepr(v).s
}

// Sprintf formats a str. A Value under %v is shown as its repr, and under %s as its str.
func Sprintf(t *Thread, format string, args ...any) (Value, error) {
	message, simple, err := appendMessage(t, make([]byte, 0, 128), format, args)
	if err != nil {
		return Nil, err
	} else if simple {
		return NewStrFromBytes(message).Value(), nil
	}
	return sprintfByFmt(t, format, args)
}

func sprintfByFmt(t *Thread, format string, args []any) (Value, error) {
	var err error
	operands := make([]any, len(args))
	for i, arg := range args {
		operands[i] = arg
		if v, ok := arg.(Value); ok {
			operands[i] = shown{t, v, &err}
		}
	}
	s := fmt.Sprintf(format, operands...)
	if err != nil {
		return Nil, err
	}
	return NewStr(s).Value(), nil
}

// Raisef is Errorf with the verbs of Sprintf.
func Raisef(t *Thread, cls *Type, format string, args ...any) error {
	message, err := Sprintf(t, format, args...)
	if err != nil {
		return err
	}
	return NewException(cls, message)
}

type shown struct {
	t   *Thread
	v   Value
	err *error
}

func (s shown) Format(out fmt.State, verb rune) {
	if *s.err == nil {
		var text *Str
		if text, *s.err = showAs(s.t, s.v, verb); *s.err == nil {
			_, _ = out.Write([]byte(text.s))
		}
	}
}

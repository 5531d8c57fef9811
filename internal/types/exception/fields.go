package exception

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// define gives typ its members, and a plain attribute for each of its fields that they leave out.
func define(typ *object.Type, str object.UnaryFunc, members ...object.Member) {
	typ.Define(object.Spec{Slots: object.Slots{Str: str}, Members: func() (all []object.Member) {
		for _, name := range typ.ExceptionFields() {
			all = append(all, bind.Field(name, func(e *object.Exception) *object.Field { return e.Field(name) }))
		}
		return append(all, members...)
	}})
}

func init() {
	define(object.StopIteration, nil, initializer(initStopIteration))
	define(object.SystemExit, nil, initializer(initSystemExit))
	define(object.KeyError, keyErrorStr)
	define(object.NameError, nil, keywordInitializer("NameError", "name"))
	define(object.AttributeError, nil, keywordInitializer("AttributeError", "name", "obj"),
		bind.F1("__getstate__($self, /)", func(t *object.Thread, e *object.Exception) (object.Value, error) {
			return attributeErrorState(t, e).Value(), nil
		}),
		bind.F1("__reduce__($self, /)", func(t *object.Thread, e *object.Exception) (object.Value, error) {
			return reduction(e, e.ArgTuple(), attributeErrorState(t, e)), nil
		}))
	define(object.ImportError, importErrorStr, keywordInitializer("ImportError", "name", "path", "name_from"),
		bind.F1("__reduce__($self, /)", reduceImportError))
}

func initStopIteration(_ *object.Thread, e *object.Exception, args []object.Value) error {
	e.Set("value", first(args))
	return nil
}

func first(args []object.Value) object.Value {
	if len(args) == 0 {
		return object.Nil
	}
	return args[0]
}

func initSystemExit(_ *object.Thread, e *object.Exception, args []object.Value) error {
	if len(args) == 1 {
		e.Set("code", args[0])
	} else if len(args) > 1 {
		e.Set("code", e.ArgTuple().Value())
	}
	return nil
}

// keyErrorStr shows the key's repr, as an empty or blank key would not show at all.
func keyErrorStr(t *object.Thread, v object.Value) (object.Value, error) {
	if args := asException(v).ArgTuple(); args.Len() == 1 {
		s, err := object.Repr(t, args.At(0))
		return s.Value(), err
	}
	return str(t, v)
}

// keywordInitializer declares an __init__ that takes the fields as keyword arguments.
func keywordInitializer(class string, fields ...string) object.Member {
	signature := class + "($self, /, *args, " + strings.Join(fields, "=?, ") + "=?)"
	return bind.Init(bind.Many(signature, func(_ *object.Thread, values []object.Value) (object.Value, error) {
		e, args := asException(values[0]), object.Unchecked[object.Tuple](values[1])
		e.SetArgTuple(args)
		for i, name := range fields {
			e.Set(name, values[2+i])
		}
		if class == "ImportError" {
			e.Set("msg", sole(args))
		}
		return object.None, nil
	}))
}

// sole returns the item of a tuple that has exactly one, or Nil.
func sole(args *object.Tuple) object.Value {
	if args.Len() != 1 {
		return object.Nil
	}
	return args.At(0)
}

// stateWith returns a copy of e's __dict__ with those of the fields that are set.
func stateWith(t *object.Thread, e *object.Exception, fields ...string) *object.Dict {
	state := object.InstanceDict(t, e.Value()).Copy(t)
	for _, name := range fields {
		if v := e.Get(name); !v.IsNil() {
			state.SetStr(t, object.Intern(name), v)
		}
	}
	return state
}

// attributeErrorState leaves obj out, as it often cannot be pickled.
func attributeErrorState(t *object.Thread, e *object.Exception) *object.Dict {
	state := stateWith(t, e, "name")
	state.SetStr(t, object.Intern("args"), e.ArgTuple().Value())
	return state
}

func importErrorStr(t *object.Thread, v object.Value) (object.Value, error) {
	if message := asException(v).Get("msg").OrNone(); message.Is(object.StrType) {
		return message, nil
	}
	return str(t, v)
}

func reduceImportError(t *object.Thread, e *object.Exception) (object.Value, error) {
	state := stateWith(t, e, "name", "path", "name_from")
	if state.Len() == 0 {
		state = nil
	}
	return reduction(e, e.ArgTuple(), state), nil
}

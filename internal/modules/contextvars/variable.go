package contextvars

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

type variable struct {
	object.Header
	name, fallback object.Value
	serial         uint64
}

// A token undoes one call of set.
type token struct {
	object.Header
	context  *context
	variable *variable
	previous object.Value
	used     atomic.Bool
}

var (
	variableType = object.NewType[variable]("_contextvars.ContextVar", object.ObjectType, 0)
	tokenType    = object.NewType[token]("_contextvars.Token", object.ObjectType, 0)
	missingType  = object.NewType[object.Header]("Token.MISSING", object.ObjectType, 0)
	missing      = new(missingType.ObjectHeader()).Value()

	serials = object.NewPerRuntime[atomic.Uint64]()
)

func init() {
	get := ops.Frameless{Func: func(t *object.Thread, v, fallback, _, _ object.Value) object.Value {
		if !v.Is(variableType) {
			return object.Nil
		}
		return object.Unchecked[variable](v).valueOr(t, fallback)
	}}
	ops.AddFrameless("_contextvars.ContextVar.get", 1, get)
	ops.AddFrameless("_contextvars.ContextVar.get", 2, get)
	variableType.Define(object.Spec{
		Doc:   "A variable whose value depends on the current context.",
		Slots: object.Slots{Repr: variableRepr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("ContextVar($type, name, /, *, default=?)", newVariable)),
				bind.ReadOnly("name", func(v *variable) object.Value { return v.name }),
				bind.F2("get($self, default=?, /)", variableGet),
				bind.F2("set($self, value, /)", variableSet),
				bind.F2("reset($self, token, /)", variableReset),
				bind.ClassGetItem(),
			}
		},
	})
	tokenType.Define(object.Spec{
		Slots: object.Slots{Repr: tokenRepr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("Token($type, /)", func(*object.Thread, []object.Value, *object.Tuple) (object.Value, error) {
					return object.Nil, object.RuntimeError.Errorf("Tokens can only be created by ContextVars")
				})),
				bind.Const("MISSING", missing),
				bind.Const("__hash__", object.None),
				bind.ReadOnly("var", func(k *token) object.Value { return k.variable.Value() }),
				bind.ReadOnly("old_value", func(k *token) object.Value { return firstSet(k.previous, missing) }),
				bind.F1("__enter__($self, /)", object.Self),
				bind.F4("__exit__($self, type, val, tb, /)", func(t *object.Thread, k *token, _, _, _ object.Value) (object.Value, error) {
					return variableReset(t, k.variable, k.Value())
				}),
				bind.ClassGetItem(),
			}
		},
	})
	missingType.Define(object.Spec{Slots: object.Slots{Repr: func(*object.Thread, object.Value) (object.Value, error) {
		return object.NewStr("<Token.MISSING>").Value(), nil
	}}})
}

func firstSet(a, b object.Value) object.Value {
	if a.IsNil() {
		return b
	}
	return a
}

func newVariable(t *object.Thread, _ *object.Type, name, fallback object.Value) (object.Value, error) {
	if !object.IsStr(name) {
		return object.Nil, object.TypeError.Errorf("context variable name must be a str")
	}
	if _, err := object.Hash(t, name); err != nil {
		return object.Nil, err
	}
	return (&variable{variableType.ObjectHeader(), name, fallback, serials.Get(t).Add(1)}).Value(), nil
}

// valueOr returns Nil if v has neither a value nor a default, and fallback is Nil.
func (v *variable) valueOr(t *object.Thread, fallback object.Value) object.Value {
	return firstSet(current(t).bindings.Load().get(v), firstSet(fallback, v.fallback))
}

func variableGet(t *object.Thread, v *variable, fallback object.Value) (object.Value, error) {
	value := v.valueOr(t, fallback)
	if value.IsNil() {
		return object.Nil, object.NewException(object.LookupError, v.Value())
	}
	return value, nil
}

func variableSet(t *object.Thread, v *variable, value object.Value) (object.Value, error) {
	c := current(t)
	k := &token{Header: tokenType.ObjectHeader(), context: c, variable: v, previous: c.bindings.Load().get(v)}
	c.set(v, value)
	return k.Value(), nil
}

func variableReset(t *object.Thread, v *variable, given object.Value) (object.Value, error) {
	k, ok := object.Cast[token](given, tokenType)
	switch {
	case !ok:
		return object.Nil, object.Raisef(t, object.TypeError, "expected an instance of Token, got %v", given)
	case k.used.Load():
		return object.Nil, object.Raisef(t, object.RuntimeError, "%v has already been used once", given)
	case k.variable != v:
		return object.Nil, object.Raisef(t, object.ValueError, "%v was created by a different ContextVar", given)
	case k.context != current(t):
		return object.Nil, object.Raisef(t, object.ValueError, "%v was created in a different Context", given)
	}
	k.used.Store(true)
	k.context.set(v, k.previous)
	return object.None, nil
}

func variableRepr(t *object.Thread, self object.Value) (object.Value, error) {
	v := object.Unchecked[variable](self)
	if v.fallback.IsNil() {
		return object.Sprintf(t, "<ContextVar name=%v at %#x>", v.name, self.ID())
	}
	return object.Sprintf(t, "<ContextVar name=%v default=%v at %#x>", v.name, v.fallback, self.ID())
}

func tokenRepr(t *object.Thread, self object.Value) (object.Value, error) {
	k, used := object.Unchecked[token](self), ""
	if k.used.Load() {
		used = " used"
	}
	return object.Sprintf(t, "<Token%s var=%v at %#x>", used, k.variable.Value(), self.ID())
}

// Package contextvars is the _contextvars module.
package contextvars

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A context is changed only by the one thread that has entered it.
type context struct {
	object.Header
	bindings object.Ref[binding]
	entered  atomic.Bool
}

var (
	contextType = object.NewType[context]("_contextvars.Context", object.ObjectType, object.WeakRefable|object.MappingOnly)
	active      = object.NewPerThread[*context]()
)

func init() {
	object.RegisterModule("_contextvars", func(t *object.Thread, m *object.Module) error {
		m.Add(t, contextType, variableType, tokenType,
			bind.F0("copy_context()", func(t *object.Thread) (object.Value, error) { return contextCopy(t, current(t)) }))
		return nil
	})
	contextType.Define(object.Spec{
		Doc: "A mapping from context variables to their values.",
		Slots: object.Slots{
			Len: contextLen, GetItem: contextGetItem, Contains: contextContains, Compare: contextCompare,
			Iter: func(t *object.Thread, v object.Value) (object.Value, error) {
				return view(keyOf)(t, object.Unchecked[context](v))
			},
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("Context($type, /)", contextNew)),
				bind.Raw("run($self, callable, /, *args, **kwargs)", contextRun),
				bind.F1("copy($self, /)", contextCopy),
				bind.F3("get($self, key, default=None, /)", contextGet),
				bind.F1("keys($self, /)", view(keyOf)),
				bind.F1("values($self, /)", view(func(b *binding) object.Value { return b.value })),
				bind.F1("items($self, /)", view(func(b *binding) object.Value { return object.NewTuple(keyOf(b), b.value).Value() })),
				bind.Const("__hash__", object.None),
			}
		},
	})
}

func newContext(bindings *binding) *context {
	c := object.NewWords[context]()
	c.Header, c.bindings = contextType.ObjectHeader(), object.RefOf(bindings)
	return c
}

func current(t *object.Thread) *context {
	c := active.Get(t)
	if *c == nil {
		*c = newContext(nil)
	}
	return *c
}

func (c *context) set(v *variable, value object.Value) {
	c.bindings.Store(c.bindings.Load().with(v, value, v.serial))
}

func contextNew(_ *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) > 1 {
		return object.Nil, object.TypeError.Errorf("Context() does not accept any arguments")
	}
	return newContext(nil).Value(), nil
}

func contextCopy(_ *object.Thread, c *context) (object.Value, error) {
	return newContext(c.bindings.Load()).Value(), nil
}

func contextRun(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if positional, _ := object.SplitArgs(args, kw); len(positional) < 2 {
		return object.Nil, object.TypeError.Errorf("run() missing 1 required positional argument")
	}
	c := object.Unchecked[context](args[0])
	if !c.entered.CompareAndSwap(false, true) {
		return object.Nil, object.Raisef(t, object.RuntimeError, "cannot enter context: %v is already entered", args[0])
	}
	slot, outer := active.Get(t), current(t)
	held := t.Hold(outer.Value()) // so that a search for garbage sees it
	*slot = c
	result, err := object.CallKw(t, args[1], args[2:], kw)
	t.Pop(held)
	*slot = outer
	c.entered.Store(false)
	return result, err
}

// contextGet returns fallback, which may be Nil, if key has no value.
func contextGet(t *object.Thread, c *context, key, fallback object.Value) (object.Value, error) {
	v, ok := object.Cast[variable](key, variableType)
	if !ok {
		return object.Nil, object.Raisef(t, object.TypeError, "a ContextVar key was expected, got %v", key)
	}
	if value := c.bindings.Load().get(v); !value.IsNil() {
		return value, nil
	}
	return fallback, nil
}

func contextGetItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	value, err := contextGet(t, object.Unchecked[context](self), key, object.Nil)
	if err == nil && value.IsNil() {
		err = object.KeyErrorFor(key)
	}
	return value, err
}

func contextContains(t *object.Thread, self, key object.Value) (bool, error) {
	value, err := contextGet(t, object.Unchecked[context](self), key, object.Nil)
	return !value.IsNil(), err
}

func contextLen(_ *object.Thread, self object.Value) (int, error) {
	return len(object.Unchecked[context](self).bindings.Load().appendAll(nil)), nil
}

func keyOf(b *binding) object.Value { return b.variable.Value() }

// view makes a method that returns one part of each binding.
func view(part func(*binding) object.Value) func(*object.Thread, *context) (object.Value, error) {
	return func(t *object.Thread, c *context) (object.Value, error) {
		parts := object.NewList(t)
		for _, b := range c.bindings.Load().appendAll(nil) {
			parts.Append(t, part(b))
		}
		return (&snapshot{snapshotType.ObjectHeader(), parts.Len(), object.NewSeqIterator(object.ListIteratorType, parts.Value())}).Value(), nil
	}
}

// A snapshot is an iterator that knows its length.
type snapshot struct {
	object.Header
	length int
	items  object.Value
}

var snapshotType = object.NewType[snapshot]("_contextvars.context_iterator", object.ObjectType, 0)

func init() {
	snapshotType.Define(object.Spec{Slots: object.Slots{
		Iter: object.Self,
		Len:  func(_ *object.Thread, v object.Value) (int, error) { return object.Unchecked[snapshot](v).length, nil },
		Next: func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Next(t, object.Unchecked[snapshot](v).items)
		},
	}})
}

func contextCompare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.Cast[context](b, contextType)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := sameBindings(t, object.Unchecked[context](a).bindings.Load(), other.bindings.Load())
	return object.Bool(equal == (op == object.Eq)), err
}

func sameBindings(t *object.Thread, a, b *binding) (bool, error) {
	all := a.appendAll(nil)
	if len(all) != len(b.appendAll(nil)) {
		return false, nil
	}
	for _, each := range all {
		value := b.get(each.variable)
		if value.IsNil() {
			return false, nil
		}
		if equal, err := object.Equal(t, each.value, value); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}

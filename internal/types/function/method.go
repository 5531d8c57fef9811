package function

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameDoc      = object.Intern("__doc__")
	nameName     = object.Intern("__name__")
	nameQualName = object.Intern("__qualname__")
)

func init() {
	object.MethodType.Define(object.Spec{
		Doc: "Bind a callable to an object.",
		Slots: object.Slots{
			Repr: methodRepr, Hash: methodHash, Call: callMethod, Compare: compareMethods, QuickEqual: quicklyEqualMethods, GetAttr: methodAttr,
			DescrGet: func(_ *object.Thread, method, _, _ object.Value) (object.Value, error) { return method, nil },
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("method($type, function, instance, /)", newMethod)),
				bind.F1("__reduce__($self, /)", reduceMethod),
				bind.ReadOnly("__func__", func(m *object.Method) object.Value { return m.Func }),
				bind.ReadOnly("__self__", func(m *object.Method) object.Value { return m.Self }),
				bind.Getter("__doc__", func(t *object.Thread, m *object.Method) (object.Value, error) {
					return object.GetAttr(t, m.Func, nameDoc)
				}),
			}
		},
	})
}

func newMethod(_ *object.Thread, _ *object.Type, callable, instance object.Value) (object.Value, error) {
	if !object.Callable(callable) {
		return object.Nil, object.TypeError.Errorf("first argument must be callable")
	}
	if instance.IsNone() {
		return object.Nil, object.TypeError.Errorf("instance must not be None")
	}
	return object.NewMethod(callable, instance), nil
}

func callMethod(t *object.Thread, v object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	m := object.Unchecked[object.Method](v)
	result, err := object.CallPrepended(t, m.Func, m.Self, args, kw)
	t.Leave()
	return result, err
}

// methodAttr finds what the method lacks in its function.
func methodAttr(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	if x, err := object.GenericGetAttr(t, v, name); !x.IsNil() || err != nil {
		return x, err
	}
	if err := t.Enter(" while getting an attribute"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	return object.GetAttr(t, object.Unchecked[object.Method](v).Func, name)
}

func methodRepr(t *object.Thread, v object.Value) (object.Value, error) {
	m := object.Unchecked[object.Method](v)
	name, err := object.LookupAttr(t, m.Func, nameQualName)
	if name.IsNil() && err == nil {
		name, err = object.LookupAttr(t, m.Func, nameName)
	}
	if err != nil {
		return object.Nil, err
	}
	shown := "?"
	if s, ok := object.AsStr(name.OrNone()); ok {
		shown = s.String()
	}
	return object.Sprintf(t, "<bound method %s of %v>", shown, m.Self)
}

func methodHash(t *object.Thread, v object.Value) (int64, error) {
	m := object.Unchecked[object.Method](v)
	return object.HashItems(t, []object.Value{m.Func, object.Int64(object.HashIdentity(m.Self))})
}

func quicklyEqualMethods(a, b object.Value, depth int) (equal, sure bool) {
	m, other := object.Unchecked[object.Method](a), object.Unchecked[object.Method](b)
	equal, sure = object.QuickEqualWithin(m.Func, other.Func, depth)
	return equal && m.Self == other.Self, sure
}

func compareMethods(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsMethod(b)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	m := object.Unchecked[object.Method](a)
	equal, err := object.Equal(t, m.Func, other.Func)
	return object.Bool((equal && m.Self == other.Self) == (op == object.Eq)), err
}

func reduceMethod(t *object.Thread, m *object.Method) (object.Value, error) {
	name, err := object.GetAttr(t, m.Func, nameName)
	if err != nil {
		return object.Nil, err
	}
	getattr, err := object.ImportFrom(t, "builtins", "getattr")
	return object.NewTuple(getattr, object.NewTuple(m.Self, name).Value()).Value(), err
}

package weakref

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	proxyType         = object.NewType[object.WeakRef]("weakref.ProxyType", object.ObjectType, 0)
	callableProxyType = object.NewType[object.WeakRef]("weakref.CallableProxyType", object.ObjectType, 0)
)

func init() {
	for _, typ := range []*object.Type{proxyType, callableProxyType} {
		typ.Define(object.Spec{Slots: objectSlots(), Members: func() []object.Member {
			return []object.Member{forwardMethod("__bytes__"), forwardMethod("__reversed__")}
		}})
		typ.Define(object.Spec{Slots: containerSlots()})
		typ.Define(object.Spec{Slots: numberSlots()})
	}
	callableProxyType.Define(object.Spec{Slots: object.Slots{
		Call: func(t *object.Thread, v object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
			return through(func(t *object.Thread, v object.Value) (object.Value, error) { return object.CallKw(t, v, args, kw) })(t, v)
		},
	}})
}

func newProxy(t *object.Thread, v, callback object.Value) (object.Value, error) {
	cls := proxyType
	if object.Callable(v) {
		cls = callableProxyType
	}
	return refer(t, cls, v, callback, object.SharedProxy)
}

func isProxy(v object.Value) bool { return v.Is(proxyType) || v.Is(callableProxyType) }

// unwrap replaces those of the operands that are proxies with their referents.
func unwrap(operands ...*object.Value) error {
	for _, v := range operands {
		if isProxy(*v) {
			if *v = asRef(*v).Referent(); v.IsNil() {
				return object.ReferenceError.Errorf("weakly-referenced object no longer exists")
			}
		}
	}
	return nil
}

// through makes a slot that applies an operation to the referent.
func through[R any](operation func(*object.Thread, object.Value) (R, error)) func(*object.Thread, object.Value) (R, error) {
	return func(t *object.Thread, v object.Value) (none R, err error) {
		if err = unwrap(&v); err != nil {
			return none, err
		}
		return operation(t, v)
	}
}

// throughWith is through for an operation with one more argument.
func throughWith[A, R any](operation func(*object.Thread, object.Value, A) (R, error)) func(*object.Thread, object.Value, A) (R, error) {
	return func(t *object.Thread, v object.Value, arg A) (none R, err error) {
		if err = unwrap(&v); err != nil {
			return none, err
		}
		return operation(t, v, arg)
	}
}

func storeThrough[K any](store func(*object.Thread, object.Value, K, object.Value) error) func(*object.Thread, object.Value, K, object.Value) error {
	return func(t *object.Thread, v object.Value, key K, x object.Value) error {
		if err := unwrap(&v); err != nil {
			return err
		}
		return store(t, v, key, x)
	}
}

// throughBoth is through for an operator, either of whose operands may be a proxy.
func throughBoth[Op any](operator func(*object.Thread, object.Value, object.Value, Op) (object.Value, error), op Op) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if err := unwrap(&a, &b); err != nil {
			return object.Nil, err
		}
		return operator(t, a, b, op)
	}
}

func convertThrough(typ *object.Type) object.UnaryFunc {
	return through(func(t *object.Thread, v object.Value) (object.Value, error) { return object.Call(t, typ.Value(), v) })
}

func forwardMethod(name string) object.Member {
	return bind.F1(name+"($self, /)", through(func(t *object.Thread, v object.Value) (object.Value, error) {
		return object.CallMethod(t, v, object.Intern(name))
	}))
}

func objectSlots() object.Slots {
	return object.Slots{
		Repr: func(_ *object.Thread, v object.Value) (object.Value, error) {
			return describe("weakproxy", v, asRef(v).Referent(), ""), nil
		},
		Str:     convertThrough(object.StrType),
		Bool:    through(object.Truth),
		GetAttr: throughWith(object.GetAttr),
		SetAttr: storeThrough(object.SetAttr),
		Compare: func(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
			return throughBoth(object.Compare, op)(t, a, b)
		},
	}
}

func containerSlots() object.Slots {
	return object.Slots{
		Len:      through(object.Len),
		GetItem:  throughWith(object.GetItem),
		SetItem:  storeThrough(object.SetItem),
		Contains: throughWith(object.Contains),
		Iter:     through(object.Iter),
		Next: through(func(t *object.Thread, v object.Value) (object.Value, error) {
			if !object.IsIterator(v) {
				return object.Nil, object.TypeError.Errorf("Weakref proxy referenced a non-iterator '%s' object", v.TypeName())
			}
			return object.Advance(t, v)
		}),
	}
}

func numberSlots() object.Slots {
	s := object.Slots{
		Neg: through(object.Neg), Pos: through(object.Pos), Abs: through(object.Abs), Invert: through(object.Invert),
		Int: convertThrough(object.IntType), Float: convertThrough(object.FloatType), Index: through(object.Index),
		PowMod: func(t *object.Thread, a, b, mod object.Value) (object.Value, error) {
			if err := unwrap(&a, &b, &mod); err != nil {
				return object.Nil, err
			}
			return object.PowMod(t, a, b, mod)
		},
	}
	for op := range object.NumBinaryOps {
		s.Binary[op], s.Inplace[op] = throughBoth(object.Binary, op), throughBoth(object.Inplace, op)
	}
	return s
}

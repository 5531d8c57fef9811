// Package operator implements _operator.
package operator

import (
	"crypto/subtle"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	object.RegisterModule("_operator", func(t *object.Thread, m *object.Module) error {
		m.Add(t, attrGetterType, itemGetterType, methodCallerType)
		m.Add(t, arithmetic()...)
		m.Add(t, comparisons()...)
		m.Add(t, others()...)
		return nil
	})
}

func same(d bind.Def, expression string) bind.Def { return d.Doc("Same as " + expression + ".") }

func arithmetic() (members []object.Member) {
	for _, o := range []struct {
		op                    object.BinaryOp
		name, inplace, symbol string
	}{
		{object.Add, "add", "iadd", "+"}, {object.Sub, "sub", "isub", "-"}, {object.Mul, "mul", "imul", "*"},
		{object.MatMul, "matmul", "imatmul", "@"}, {object.TrueDiv, "truediv", "itruediv", "/"},
		{object.FloorDiv, "floordiv", "ifloordiv", "//"}, {object.Mod, "mod", "imod", "%"}, {object.Pow, "pow", "ipow", "**"},
		{object.Lshift, "lshift", "ilshift", "<<"}, {object.Rshift, "rshift", "irshift", ">>"},
		{object.And, "and_", "iand", "&"}, {object.Or, "or_", "ior", "|"}, {object.Xor, "xor", "ixor", "^"},
	} {
		members = append(members,
			same(bind.F2(o.name+"(a, b, /)", func(t *object.Thread, a, b object.Value) (object.Value, error) {
				return ops.Binary(t, a, b, o.op, false)
			}).Applies(o.op), "a "+o.symbol+" b"),
			same(bind.F2(o.inplace+"(a, b, /)", func(t *object.Thread, a, b object.Value) (object.Value, error) {
				return ops.Binary(t, a, b, o.op, true)
			}), "a "+o.symbol+"= b"),
		)
	}
	return append(members,
		same(bind.F1("neg(a, /)", object.Neg), "-a"), same(bind.F1("pos(a, /)", object.Pos), "+a"),
		same(bind.F1("inv(a, /)", object.Invert), "~a"), same(bind.F1("invert(a, /)", object.Invert), "~a"),
		same(bind.F1("abs(a, /)", object.Abs), "abs(a)"), same(bind.F1("index(a, /)", index), "a.__index__()"),
	)
}

func comparisons() (members []object.Member) {
	for i, name := range []string{object.Lt: "lt", object.Le: "le", object.Eq: "eq", object.Ne: "ne", object.Gt: "gt", object.Ge: "ge"} {
		op := object.CompareOp(i)
		members = append(members, same(bind.F2(name+"(a, b, /)", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return object.Compare(t, a, b, op)
		}), "a "+op.String()+" b"))
	}
	return append(members,
		same(bind.F2("is_(a, b, /)", func(_ *object.Thread, a, b object.Value) (object.Value, error) { return object.Bool(a == b), nil }), "a is b"),
		same(bind.F2("is_not(a, b, /)", func(_ *object.Thread, a, b object.Value) (object.Value, error) { return object.Bool(a != b), nil }), "a is not b"),
		same(bind.F1("is_none(a, /)", func(_ *object.Thread, a object.Value) (object.Value, error) { return object.Bool(a.IsNone()), nil }), "a is None"),
		same(bind.F1("is_not_none(a, /)", func(_ *object.Thread, a object.Value) (object.Value, error) { return object.Bool(!a.IsNone()), nil }), "a is not None"),
	)
}

func others() []object.Member {
	return []object.Member{
		same(bind.F1("truth(a, /)", func(_ *object.Thread, a bool) (object.Value, error) { return object.Bool(a), nil }), "bool(a)"),
		same(bind.F1("not_(a, /)", func(_ *object.Thread, a bool) (object.Value, error) { return object.Bool(!a), nil }), "not a"),
		same(bind.F2("concat(a, b, /)", concatenation(false)), "a + b, for sequences"),
		same(bind.F2("iconcat(a, b, /)", concatenation(true)), "a += b, for sequences"),
		same(bind.F2("contains(a, b, /)", contains), "b in a"),
		same(bind.F2("getitem(a, b, /)", object.GetItem), "a[b]"),
		same(bind.F3("setitem(a, b, c, /)", setItem), "a[b] = c"),
		same(bind.F2("delitem(a, b, /)", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return setItem(t, a, b, object.Nil)
		}), "del a[b]"),
		same(bind.Raw("call(obj, /, *args, **kwargs)", call), "obj(*args, **kwargs)"),
		bind.F2("countOf(a, b, /)", countOf).Doc("Return how many items of a are or equal b."),
		bind.F2("indexOf(a, b, /)", indexOf).Doc("Return the position of the first item of a that is or equals b."),
		bind.F2("length_hint(obj, default=0, /)", lengthHint).Doc("Return the length of obj, or its estimate of that, or default."),
		bind.F2("_compare_digest(a, b, /)", compareDigest).Doc("Return a == b, in a time that does not depend on their contents."),
	}
}

func index(t *object.Thread, a object.Value) (object.Value, error) {
	n, err := object.Index(t, a)
	if err != nil {
		return object.Nil, err
	}
	return object.ExactInt(n), nil
}

func concatenation(inplace bool) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		switch slots := a.Type().Slots(); {
		case inplace && slots.InplaceConcat != nil:
			return slots.InplaceConcat(t, a, b)
		case slots.Concat != nil:
			return slots.Concat(t, a, b)
		case !object.IsSequence(a) || !object.IsSequence(b):
			return object.Nil, object.TypeError.Errorf("'%s' object can't be concatenated", a.TypeName())
		case inplace:
			return object.Inplace(t, a, b, object.Add)
		}
		return object.Binary(t, a, b, object.Add)
	}
}

func contains(t *object.Thread, a, b object.Value) (object.Value, error) {
	found, err := object.Contains(t, a, b)
	return object.Bool(found), err
}

func setItem(t *object.Thread, a, b, c object.Value) (object.Value, error) {
	return object.None, object.SetItem(t, a, b, c)
}

func call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if given, _ := object.SplitArgs(args, kw); len(given) == 0 {
		return object.Nil, object.TypeError.Errorf("call expected at least 1 argument, got 0")
	}
	return object.CallKw(t, args[0], args[1:], kw)
}

// eachEqual calls visit with the position of each item that equals x.
func eachEqual(t *object.Thread, iterable, x object.Value, visit func(i int) error) error {
	if !object.IsIterable(iterable) {
		return object.TypeError.Errorf("argument of type '%s' is not iterable", iterable.TypeName())
	}
	i := -1
	return object.Each(t, iterable, func(item object.Value) error {
		i++
		if equal, err := object.Equal(t, item, x); !equal || err != nil {
			return err
		}
		return visit(i)
	})
}

func countOf(t *object.Thread, iterable, x object.Value) (object.Value, error) {
	count := 0
	err := eachEqual(t, iterable, x, func(int) error {
		count++
		return nil
	})
	return object.Int(count), err
}

func indexOf(t *object.Thread, iterable, x object.Value) (found object.Value, err error) {
	err = eachEqual(t, iterable, x, func(i int) error {
		found = object.Int(i)
		return object.Break
	})
	if found.IsNil() && err == nil {
		err = object.ValueError.Errorf("sequence.index(x): x not in sequence")
	}
	return found, err
}

func lengthHint(t *object.Thread, v object.Value, otherwise int) (object.Value, error) {
	n, err := object.LengthHint(t, v, otherwise)
	return object.Int(n), err
}

func compareDigest(t *object.Thread, a, b object.Value) (_ object.Value, err error) {
	var digests [2][]byte
	for i, v := range []object.Value{a, b} {
		switch s, _ := object.AsStr(v); {
		case object.IsStr(a) && object.IsStr(b) && !s.IsASCII():
			err = object.TypeError.Errorf("comparing strings with non-ASCII characters is not supported")
		case object.IsStr(a) && object.IsStr(b):
			digests[i] = []byte(s.String())
		case !object.HasBuffer(a) && !object.HasBuffer(b):
			err = object.TypeError.Errorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
		default:
			digests[i], err = object.BytesOf(t, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.Bool(subtle.ConstantTimeCompare(digests[0], digests[1]) == 1), nil
}

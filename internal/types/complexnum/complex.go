// Package complexnum gives complex its operators and methods.
package complexnum

import (
	"math"
	"math/cmplx"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.ComplexType.Define(object.Spec{
		Doc: "A complex number, made from text, from a number, or from its real and imaginary parts.",
		Slots: object.Slots{
			Repr: repr, Bool: truth, Compare: compare, Neg: negate, Pos: exact, Abs: absolute,
			Binary: [object.NumBinaryOps]object.BinaryFunc{
				object.Add: operator(add), object.Sub: operator(subtract), object.Mul: operator(multiply),
				object.TrueDiv: operator(divide), object.Pow: operator(power),
			},
			PowMod: powMod,
		}.Hashing(hash),
		Members: members,
	})
}

func members() []object.Member {
	_, general := bind.New(bind.F3("complex($type, /, real=0, imag=?)", fromParts)).Build(object.ComplexType, nil)
	fromArguments, _ := object.AsBuiltin(general)
	return []object.Member{
		bind.New(bind.Raw("complex($type, /, real=0, imag=0)", func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
			// One positional argument is a whole number, where real= is only a part.
			if kw == nil && len(args) == 2 {
				return convert(t, object.Unchecked[object.Type](args[0]), args[1])
			}
			return fromArguments.Constructor.Invoke(t, args, kw)
		})),
		bind.F2("from_number($type, number, /)", fromNumber),
		bind.F1("conjugate($self, /)", func(_ *object.Thread, c *object.Complex) (object.Value, error) {
			return object.NewComplex(cmplx.Conj(c.Number)), nil
		}),
		bind.F1("__complex__($self, /)", exact),
		bind.F1("__getnewargs__($self, /)", func(_ *object.Thread, c *object.Complex) (object.Value, error) {
			return object.NewTuple(object.Float(real(c.Number)), object.Float(imag(c.Number))).Value(), nil
		}),
		bind.F2("__format__($self, format_spec, /)", format),
		bind.ReadOnly("real", func(c *object.Complex) object.Value { return object.Float(real(c.Number)) }).Doc("the real part of a complex number"),
		bind.ReadOnly("imag", func(c *object.Complex) object.Value { return object.Float(imag(c.Number)) }).Doc("the imaginary part of a complex number"),
	}
}

func valueOf(v object.Value) complex128 { return object.Unchecked[object.Complex](v).Number }

func exact(_ *object.Thread, v object.Value) (object.Value, error) {
	if v.Is(object.ComplexType) {
		return v, nil
	}
	return object.NewComplex(valueOf(v)), nil
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.NewStr(numfmt.ComplexRepr(valueOf(v))).Value(), nil
}

func format(t *object.Thread, v object.Value, text *object.Str) (object.Value, error) {
	if text.Len() == 0 {
		s, err := object.StrOf(t, v)
		if err != nil {
			return object.Nil, err
		}
		return s.Value(), nil
	}
	var spec numfmt.Spec
	if err := object.ParseSpec(t, &spec, text.String(), v.TypeName(), 0, '>'); err != nil {
		return object.Nil, object.NumberError(err)
	}
	return object.NumberText(spec.FormatComplex(valueOf(v), v.TypeName()))
}

func hash(v object.Value) int64 {
	part := func(f float64) int64 {
		if math.IsNaN(f) {
			return object.HashIdentity(v)
		}
		return arith.HashFloat(f)
	}
	return arith.HashComplex(part(real(valueOf(v))), part(imag(valueOf(v))))
}

func truth(_ *object.Thread, v object.Value) (bool, error) { return valueOf(v) != 0, nil }

func compare(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() {
		return object.NotImplemented, nil
	}
	z := valueOf(a)
	if w, ok := object.AsComplex(b); ok {
		return object.Bool((z == w) == (op == object.Eq)), nil
	}
	result := object.CompareReal(real(z), b, op)
	if result != object.NotImplemented && imag(z) != 0 {
		return object.Bool(op == object.Ne), nil
	}
	return result, nil
}

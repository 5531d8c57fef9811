// Package float gives float its operators and methods.
package float

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	object.FloatType.Define(object.Spec{
		Doc: "A double-precision floating-point number, made from a number or from text.",
		Slots: object.Slots{
			Repr: repr, Bool: truth, Compare: compare,
			Neg: negate, Pos: exact, Abs: absolute, Int: toInt(math.Trunc), Float: exact,
			Binary: [object.NumBinaryOps]object.BinaryFunc{
				object.Add: operator(add), object.Sub: operator(subtract), object.Mul: operator(multiply), object.Pow: operator(object.FloatPow),
				object.TrueDiv: operator(trueDivide), object.FloorDiv: operator(floorDivide), object.Mod: operator(modulo), object.DivMod: operator(divMod),
			},
			PowMod: powMod,
		},
		Members: members,
	})
}

func members() []object.Member {
	return []object.Member{
		bind.New(bind.Raw("float($type, x=0, /)", newFloat)),
		bind.F2("from_number($type, number, /)", fromNumber),
		bind.F2("fromhex($type, string, /)", fromHex).
			Doc("Reads a float in hexadecimal.\n\n>>> float.fromhex('0x.4p1')\n0.5"),
		bind.F1("hex($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.NewStr(numfmt.FloatHex(valueOf(v))).Value(), nil
		}).
			Doc("Returns the exact value in hexadecimal.\n\n>>> (2.5).hex()\n'0x1.4000000000000p+1'"),
		bind.F1("conjugate($self, /)", exact),
		bind.F1("as_integer_ratio($self, /)", asIntegerRatio).
			Doc("Returns the exact value as a fraction in lowest terms.\n\n>>> (-0.75).as_integer_ratio()\n(-3, 4)"),
		bind.F1("is_integer($self, /)", isInteger),
		bind.F1("__trunc__($self, /)", toInt(math.Trunc)),
		bind.F1("__floor__($self, /)", toInt(math.Floor)),
		bind.F1("__ceil__($self, /)", toInt(math.Ceil)),
		bind.F2("__round__($self, ndigits=None, /)", round),
		bind.F1("__getnewargs__($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.NewTuple(object.Float(valueOf(v))).Value(), nil
		}),
		bind.F2("__getformat__($type, typestr, /)", getFormat),
		bind.F2("__format__($self, format_spec, /)", object.FormatScalar),
		bind.Getter("real", exact),
		bind.Getter("imag", func(*object.Thread, object.Value) (object.Value, error) { return object.Float(0), nil }),
	}
}

func valueOf(v object.Value) float64 {
	f, _ := object.AsFloat(v)
	return f
}

// exact keeps a plain float's identity, which matters to a NaN.
func exact(_ *object.Thread, v object.Value) (object.Value, error) {
	if v.Is(object.FloatType) {
		return v, nil
	}
	return object.Float(valueOf(v)), nil
}

func newFloat(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args, err := collection.NewArgs(object.FloatType, args, kw, 0, 1)
	if err != nil {
		return object.Nil, err
	}
	x := object.Float(0)
	if len(args) > 0 {
		x = args[0]
	}
	if cls == object.FloatType {
		return floatOf(t, x)
	}
	f, err := convert(t, x)
	if err != nil {
		return object.Nil, err
	}
	return object.NewFloatOf(t, cls, f), nil
}

func init() {
	object.Hooks.FloatOf = floatOf
	ops.AddQuickCall("float", 1, func(t *object.Thread, x, _, _, _ object.Value) (object.Value, error) { return floatOf(t, x) })
}

// floatOf is float(x).
func floatOf(t *object.Thread, x object.Value) (object.Value, error) {
	if x.Is(object.FloatType) {
		return x, nil
	}
	f, err := convert(t, x)
	return object.NewFloatOf(t, object.FloatType, f), err
}

func convert(t *object.Thread, x object.Value) (float64, error) {
	switch {
	case x.IsSmall():
		return float64(x.Small()), nil
	case object.IsFloat(x):
		return object.CallFloat(t, x)
	case object.IsReal(x):
		return object.ToFloat(t, x)
	}
	text, ok := object.NumericLiteral(t, x)
	if !ok {
		return 0, object.TypeError.Errorf("float() argument must be a string or a real number, not '%s'", x.TypeName())
	}
	f, err := numfmt.ParseFloat(text)
	if err != nil {
		return 0, object.Raisef(t, object.ValueError, "could not convert string to float: %v", x)
	}
	return f, nil
}

func fromNumber(t *object.Thread, cls *object.Type, x object.Value) (object.Value, error) {
	if cls == object.FloatType && x.Is(cls) {
		return x, nil
	}
	f, err := object.ToFloat(t, x)
	if err != nil {
		return object.Nil, err
	}
	return construct(t, cls, f)
}

func fromHex(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	text, ok := object.AsStr(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	f, err := numfmt.ParseFloatHex(text.String())
	if err != nil {
		return object.Nil, object.NumberError(err)
	}
	return construct(t, cls, f)
}

// construct runs a subclass's own constructor.
func construct(t *object.Thread, cls *object.Type, f float64) (object.Value, error) {
	if cls == object.FloatType {
		return object.Float(f), nil
	}
	return object.Call(t, cls.Value(), object.Float(f))
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	var buf [32]byte
	text := numfmt.AppendFloat(buf[:0], valueOf(v), 'r', 0, numfmt.DotZero)
	s, data := object.MakeStr(len(text), len(text))
	copy(data, text)
	return s.Value(), nil
}

func getFormat(_ *object.Thread, _ *object.Type, name string) (object.Value, error) {
	if name != "double" && name != "float" {
		return object.Nil, object.ValueError.Errorf("__getformat__() argument 1 must be 'double' or 'float'")
	}
	return object.NewStr("IEEE, little-endian").Value(), nil
}

func truth(_ *object.Thread, v object.Value) (bool, error) { return valueOf(v) != 0, nil }

func toInt(rounding func(float64) float64) object.UnaryFunc {
	return func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.FloatToInt(rounding(valueOf(v)))
	}
}

func round(t *object.Thread, v, ndigits object.Value) (object.Value, error) {
	if ndigits.IsNone() {
		return object.FloatToInt(math.RoundToEven(valueOf(v)))
	}
	digits, err := object.Size(t, ndigits, nil)
	if err != nil {
		return object.Nil, err
	}
	f, err := numfmt.Round(valueOf(v), digits)
	return object.Float(f), object.NumberError(err)
}

func isInteger(_ *object.Thread, v object.Value) (object.Value, error) {
	f := valueOf(v)
	return object.Bool(arith.IsFinite(f) && f == math.Trunc(f)), nil
}

func asIntegerRatio(_ *object.Thread, v object.Value) (object.Value, error) {
	f := valueOf(v)
	switch {
	case math.IsNaN(f):
		return object.Nil, object.ValueError.Errorf("cannot convert NaN to integer ratio")
	case math.IsInf(f, 0):
		return object.Nil, object.OverflowError.Errorf("cannot convert Infinity to integer ratio")
	}
	if f == 0 {
		return object.NewTuple(object.Int(0), object.Int(1)).Value(), nil
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	mantissa, exponent = mantissa>>zeros, exponent-53+zeros
	return object.NewTuple(shifted(mantissa, max(exponent, 0)), shifted(1, max(-exponent, 0))).Value(), nil
}

func shifted(n int64, by int) object.Value {
	if by < 63 && n<<by>>by == n {
		return object.Int64(n << by)
	}
	return object.Big(new(big.Int).Lsh(big.NewInt(n), uint(by)))
}

package decimal

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
)

type decimal struct {
	object.Header
	number arith.Number
}

var decimalType = object.NewType[decimal]("decimal.Decimal", object.ObjectType, object.Subclassable)

func numberOf(v object.Value) *arith.Number { return &object.Unchecked[decimal](v).number }

func init() {
	type c = arith.Context
	decimalType.Define(object.Spec{
		Doc: "A decimal floating-point number, made exactly from an int, a str, a float, a tuple or another Decimal.",
		Slots: object.Slots{
			Repr: decimalRepr, Str: decimalStr, Hash: decimalHash, Compare: compare, QuickOrder: quickOrder, Float: toFloat, PowMod: powerMod,
			Bool: func(_ *object.Thread, v object.Value) (bool, error) { return !numberOf(v).IsZero(), nil },
			Int:  func(_ *object.Thread, v object.Value) (object.Value, error) { return toInt(*numberOf(v), arith.Down) },
			Neg:  prefix((*c).Minus), Pos: prefix((*c).Plus), Abs: prefix((*c).Abs),
			Binary: [object.NumBinaryOps]object.BinaryFunc{
				object.Add: add, object.Sub: subtract, object.Mul: multiply, object.TrueDiv: divide,
				object.FloorDiv: infix((*c).DivideInt), object.Mod: infix((*c).Remainder), object.Pow: infix((*c).Power), object.DivMod: divMod,
			},
		},
		Members: func() []object.Member { return slices.Concat(decimalMembers(), decimalOperations()) },
	})
}

func decimalMembers() []object.Member {
	rounder := func(mode arith.Rounding) func(*object.Thread, *decimal) (object.Value, error) {
		return func(_ *object.Thread, d *decimal) (object.Value, error) { return toInt(d.number, mode) }
	}
	return []object.Member{
		bind.New(bind.F3("Decimal($type, /, value='0', context=None)", newDecimal)),
		bind.F2("from_float($type, f, /)", fromFloat), bind.F2("from_number($type, number, /)", fromNumber),
		bind.F1("as_tuple($self, /)", asTuple), bind.F1("as_integer_ratio($self, /)", asRatio),
		bind.F2("__format__($self, specifier, /)", format), bind.F2("__round__($self, ndigits=?, /)", round),
		bind.F1("__trunc__($self, /)", rounder(arith.Down)), bind.F1("__floor__($self, /)", rounder(arith.Floor)), bind.F1("__ceil__($self, /)", rounder(arith.Ceiling)),
		bind.F1("__complex__($self, /)", func(t *object.Thread, d *decimal) (object.Value, error) {
			_, err := toFloat(t, d.Value())
			return object.NewComplex(complex(d.number.Float(), 0)), err
		}),
		bind.F1("__reduce__($self, /)", func(_ *object.Thread, d *decimal) (object.Value, error) {
			return object.NewTuple(d.Type().Value(), object.NewTuple((&settings{capitals: true}).spell(&d.number, false)).Value()).Value(), nil
		}),
		bind.F1("canonical($self, /)", object.Self), bind.F1("conjugate($self, /)", object.Self), bind.F1("__copy__($self, /)", object.Self),
		bind.F2("__deepcopy__($self, memo, /)", func(_ *object.Thread, self, _ object.Value) (object.Value, error) { return self, nil }),
		bind.ReadOnly("real", (*decimal).Value), bind.ReadOnly("imag", func(*decimal) object.Value { return wrap(arith.Number{}) }),
		property("__sizeof__", func(x arith.Number) object.Value { return object.Int(int(unsafe.Sizeof(decimal{})) + x.Size()) }),
		property("is_canonical", func(arith.Number) object.Value { return object.True }),
		property("radix", func(arith.Number) object.Value { return wrap(arith.FromInt(10)) }),
		property("adjusted", func(x arith.Number) object.Value { return object.Int(x.Adjusted() * bit(x.Form == arith.Finite)) }),
	}
}

func decimalHash(_ *object.Thread, v object.Value) (int64, error) {
	switch x := numberOf(v); x.Form {
	case arith.SignalingNaN:
		return 0, object.TypeError.Errorf("Cannot hash a signaling NaN value")
	case arith.QuietNaN:
		return object.HashIdentity(v), nil
	default:
		return x.Hash(), nil
	}
}

func toFloat(_ *object.Thread, v object.Value) (object.Value, error) {
	if numberOf(v).Form == arith.SignalingNaN {
		return object.Nil, object.ValueError.Errorf("cannot convert signaling NaN to float")
	}
	return object.Float(numberOf(v).Float()), nil
}

func checkFinite(x arith.Number, target string) error {
	if x.IsNaN() {
		return object.ValueError.Errorf("cannot convert NaN to %s", target)
	} else if x.Form == arith.Infinite {
		return object.OverflowError.Errorf("cannot convert Infinity to %s", target)
	}
	return nil
}

func toInt(x arith.Number, mode arith.Rounding) (_ object.Value, err error) {
	if err := checkFinite(x, "integer"); err != nil {
		return object.Nil, err
	}
	defer guard(&err)
	small, large := x.Integer(mode)
	if large != nil {
		return object.Big(large), nil
	}
	return object.Int(small), nil
}

func round(t *object.Thread, d *decimal, places object.Value) (object.Value, error) {
	if places.IsNil() {
		return toInt(d.number, arith.HalfEven)
	} else if !object.IsInt(places) {
		return object.Nil, object.TypeError.Errorf("optional arg must be an integer")
	}
	n, err := machineInt(places)
	if err != nil {
		return object.Nil, err
	}
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	return c.binary(t, (*arith.Context).Quantize, d.number, arith.Number{Exponent: -max(n, arith.MinEtiny)})
}

func asRatio(_ *object.Thread, d *decimal) (_ object.Value, err error) {
	if err := checkFinite(d.number, "integer ratio"); err != nil {
		return object.Nil, err
	}
	defer guard(&err)
	numerator, denominator := d.number.Ratio()
	return object.NewTuple(object.Big(numerator), object.Big(denominator)).Value(), nil
}

func asTuple(t *object.Thread, d *decimal) (object.Value, error) {
	x := d.number
	text, exponent := x.AppendDigits(nil), object.Int(x.Exponent)
	if x.Form != arith.Finite {
		exponent = object.Char([...]rune{arith.Infinite: 'F', arith.SignalingNaN: 'N', arith.QuietNaN: 'n'}[x.Form]).Value()
	}
	if x.IsNaN() && text[0] == '0' {
		text = nil
	}
	digits := object.MakeTuple(len(text))
	for i, c := range text {
		digits.Items()[i] = object.Int(int(c - '0'))
	}
	cls, _ := object.AsType(stateOf(t).tuple)
	return object.NewTupleOf(t, cls, []object.Value{object.Int(bit(x.Negative)), digits.Value(), exponent}).Value(), nil
}

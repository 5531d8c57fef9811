// Package integer gives int and bool their operators and methods.
package integer

import (
	"cmp"
	"math/big"
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.IntType.Define(object.Spec{
		Doc: "int([x]) -> integer\nint(x, base=10) -> integer\n\nAn integer of any size, made from a number or from text in the given base.\n\n" +
			">>> int('0x2a', 0)\n42",
		Slots: object.Slots{
			Repr: repr, Bool: truth, Compare: compare,
			Neg: negate, Pos: exact, Abs: absolute, Invert: invert,
			Int: exact, Index: exact, Float: toFloat,
			Binary: [object.NumBinaryOps]object.BinaryFunc{
				object.Add: add, object.Sub: subtract, object.Mul: multiply, object.Pow: power,
				object.TrueDiv: trueDivide, object.FloorDiv: floorDivide, object.Mod: modulo, object.DivMod: divMod,
				object.And: and, object.Or: or, object.Xor: xor, object.Lshift: shiftLeft, object.Rshift: shiftRight,
			},
			PowMod: powMod,
		},
		Members: members,
	})
}

func members() []object.Member {
	return []object.Member{
		bind.New(bind.F3("int($type, x=?, /, base=?)", newInt)),
		bind.F1("conjugate($self, /)", exact),
		bind.F1("bit_length($self, /)", countDigits).
			Doc("Returns how many binary digits the magnitude has.\n\n>>> (-9).bit_length()\n4"),
		bind.F1("bit_count($self, /)", bitCount).
			Doc("Returns how many of the magnitude's binary digits are ones.\n\n>>> (-9).bit_count()\n2"),
		bind.F4("to_bytes($self, /, length=1, byteorder='big', *, signed=False)", toBytes),
		bind.F4("from_bytes($type, /, bytes, byteorder='big', *, signed=False)", fromBytes),
		bind.F1("as_integer_ratio($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.NewTuple(object.ExactInt(v), object.Int(1)).Value(), nil
		}).
			Doc("Returns the int and the denominator 1.\n\n>>> (7).as_integer_ratio()\n(7, 1)"),
		bind.F1("is_integer($self, /)", func(*object.Thread, object.Value) (object.Value, error) { return object.True, nil }),
		bind.F1("__trunc__($self, /)", exact),
		bind.F1("__floor__($self, /)", exact),
		bind.F1("__ceil__($self, /)", exact),
		bind.F2("__round__($self, ndigits=None, /)", round),
		bind.F1("__getnewargs__($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.NewTuple(object.ExactInt(v)).Value(), nil
		}),
		bind.F2("__format__($self, format_spec, /)", object.FormatScalar),
		bind.F1("__sizeof__($self, /)", sizeOf),
		bind.Getter("real", exact),
		bind.Getter("imag", constant(0)),
		bind.Getter("numerator", exact),
		bind.Getter("denominator", constant(1)),
	}
}

func constant(n int) object.UnaryFunc {
	return func(*object.Thread, object.Value) (object.Value, error) { return object.Int(n), nil }
}

func exact(_ *object.Thread, v object.Value) (object.Value, error) { return object.ExactInt(v), nil }

func truth(_ *object.Thread, v object.Value) (bool, error) { return object.Sign(v) != 0, nil }

func toFloat(_ *object.Thread, v object.Value) (object.Value, error) {
	f, err := object.IntToFloat(v)
	return object.Float(f), err
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if x, y, ok := bothInt64(a, b); ok {
		return object.Bool(op.Holds(cmp.Compare(x, y))), nil
	}
	if !object.IsInt(b) {
		return object.NotImplemented, nil
	}
	_, x, y := operands(t, a, b)
	return object.Bool(op.Holds(x.Cmp(y))), nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	n, ok := object.AsInt64(v)
	if !ok {
		return object.NumberText(numfmt.BigRepr(object.BigOf(v), t.Runtime.MaxStrDigits.Load()))
	}
	if uint64(n) >= uint64(len(smallReprs)) {
		return decimal(n).Value(), nil
	}
	s := smallReprs[n].Load()
	if s == nil {
		s = decimal(n)
		smallReprs[n].Store(s)
	}
	return s.Value(), nil
}

// smallReprs keeps the text of the ints that programs show most.
var smallReprs [1024]object.Ref[object.Str]

func decimal(n int64) *object.Str {
	var buf [20]byte
	digits := strconv.AppendInt(buf[:0], n, 10)
	return object.NewStrLen(unsafe.String(&digits[0], len(digits)), len(digits))
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

func bitLength(v object.Value) int {
	if n, ok := object.AsInt64(v); ok {
		return bits.Len64(magnitude(n))
	}
	return object.BigOf(v).BitLen()
}

func bitCount(_ *object.Thread, v object.Value) (object.Value, error) {
	if n, ok := object.AsInt64(v); ok {
		return object.Int(bits.OnesCount64(magnitude(n))), nil
	}
	count := 0
	for _, word := range object.BigOf(v).Bits() {
		count += bits.OnesCount(uint(word))
	}
	return object.Int(count), nil
}

// sizeOf counts as sys.int_info describes an int: a header and 30-bit digits.
func sizeOf(t *object.Thread, v object.Value) (object.Value, error) {
	const digitBits, digitSize = 30, 4
	header, err := object.GetAttr(t, v.Type().Value(), object.Intern("__basicsize__"))
	if err != nil {
		return object.Nil, err
	}
	return object.Binary(t, header, object.Int(digitSize*max(1, (bitLength(v)+digitBits-1)/digitBits)), object.Add)
}

func round(t *object.Thread, v, ndigits object.Value) (object.Value, error) {
	if ndigits.IsNone() {
		return object.ExactInt(v), nil
	}
	digits, err := object.Size(t, ndigits, nil)
	if err != nil || digits >= 0 {
		return object.ExactInt(v), err
	}
	if digits < -bitLength(v) {
		return object.Int(0), nil
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-digits)), nil)
	return object.Big(unit.Mul(numfmt.QuoNearest(object.BigOf(v), unit), unit)), nil
}

func countDigits(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Int(bitLength(v)), nil
}

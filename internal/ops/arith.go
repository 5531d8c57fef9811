// Package ops holds the operations of instructions that need no frame, and the
// records of their inline caches. The interpreter calls them for whatever its
// own fast paths do not cover, and machine code can do the same.
package ops

import (
	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

// maxExactFloat bounds the ints that convert to a float exactly.
const maxExactFloat = 1 << 53

// Arithmetic is `a op b` for immediate numbers. It returns Nil for other
// operands, and for results that are errors or need care.
func Arithmetic(a, b object.Value, op object.BinaryOp) object.Value {
	if a.IsSmall() && b.IsSmall() {
		return intArithmetic(int64(a.Small()), int64(b.Small()), op)
	}
	if b.IsObject() && !a.IsObject() && b.Is(object.BoolType) {
		return Arithmetic(a, object.ExactInt(b), op)
	} else if a.IsObject() || b.IsObject() {
		return object.Nil
	}
	switch x, y := AsFloat(a), AsFloat(b); {
	case op == object.Add:
		return object.Float(x + y)
	case op == object.Sub:
		return object.Float(x - y)
	case op == object.Mul:
		return object.Float(x * y)
	case op == object.TrueDiv && y != 0:
		return object.Float(x / y)
	}
	return object.Nil
}

// AsFloat returns the value of an immediate number.
func AsFloat(v object.Value) float64 {
	if v.IsSmall() {
		return float64(v.Small())
	}
	return object.WordFloat(v.Word())
}

func isExactFloat(n int64) bool { return uint64(n+maxExactFloat) <= 2*maxExactFloat }

func intArithmetic(x, y int64, op object.BinaryOp) object.Value {
	var z int64
	ok := true
	switch op {
	case object.Add:
		z = x + y
	case object.Sub:
		z = x - y
	case object.Mul:
		z, ok = arith.Mul(x, y)
	case object.And:
		z = x & y
	case object.Or:
		z = x | y
	case object.Xor:
		z = x ^ y
	case object.FloorDiv:
		if ok = y != 0; ok {
			z = arith.FloorDiv(x, y)
		}
	case object.Mod:
		if ok = y != 0; ok {
			z = arith.Mod(x, y)
		}
	case object.Lshift:
		z = x << (y & 63)
		ok = uint64(y) < 63 && z>>(y&63) == x
	case object.Rshift:
		z, ok = x>>uint64(y), y >= 0
	case object.TrueDiv:
		if y != 0 && isExactFloat(x) && isExactFloat(y) {
			return object.Float(float64(x) / float64(y))
		}
		ok = false
	default:
		ok = false
	}
	if !ok {
		return object.Nil
	}
	return object.Int64(z)
}

// Binary is `a op b`, or `a op= b`.
func Binary(t *object.Thread, a, b object.Value, op object.BinaryOp, inplace bool) (object.Value, error) {
	if result := Arithmetic(a, b, op); !result.IsNil() {
		return result, nil
	}
	if left, ok := object.ExactStr(a); ok && op == object.Add {
		if right, ok := object.ExactStr(b); ok && len(left.String())+len(right.String()) < object.MaxAlloc/2 {
			return left.Concat(right).Value(), nil
		}
	}
	if inplace {
		return object.Inplace(t, a, b, op)
	}
	return object.Binary(t, a, b, op)
}

// CompareBool is bool(a op b).
func CompareBool(t *object.Thread, a, b object.Value, op object.CompareOp) (bool, error) {
	if a.IsObject() || b.IsObject() {
		if left, ok := object.ExactStr(a); ok && op.IsEquality() {
			if right, ok := object.ExactStr(b); ok {
				return (left == right || left.String() == right.String()) == (op == object.Eq), nil
			}
		}
	} else if ComparesAsFloat(a) && ComparesAsFloat(b) {
		return Outcomes(op)&FloatOutcome(AsFloat(a), AsFloat(b)) != 0, nil
	}
	return object.CompareBool(t, a, b, op)
}

// ComparesAsFloat reports whether v is an immediate number that AsFloat converts exactly.
func ComparesAsFloat(v object.Value) bool {
	return object.IsFloatWord(v.Word()) || isExactFloat(int64(v.Small()))
}

// The outcomes of comparing two floats.
const (
	Unordered = 1 << iota
	Less
	Greater
	Equal
	AnyOutcome = Unordered | Less | Greater | Equal
)

// Outcomes returns the outcomes that make op true.
func Outcomes(op object.CompareOp) uint16 {
	return [...]uint16{Less, Less | Equal, Equal, AnyOutcome &^ Equal, Greater, Greater | Equal}[op]
}

// FloatOutcome compares two floats.
func FloatOutcome(x, y float64) uint16 {
	switch {
	case x < y:
		return Less
	case x > y:
		return Greater
	case x == y:
		return Equal
	}
	return Unordered
}

// IsNumber reports whether v's type is exactly one of the built-in numbers.
func IsNumber(v object.Value) bool {
	typ := v.Type()
	return typ == object.IntType || typ == object.FloatType || typ == object.BoolType || typ == object.ComplexType
}

// Negate is -v.
func Negate(t *object.Thread, v object.Value) (object.Value, error) {
	switch {
	case v.IsSmall():
		return object.Int(-v.Small()), nil
	case !v.IsObject():
		return object.Float(-AsFloat(v)), nil
	}
	return object.Neg(t, v)
}

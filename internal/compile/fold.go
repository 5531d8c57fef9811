package compile

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/arith"
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// The functions here evaluate operators on constants. They return nil to leave
// an operation for run time: one that raises, makes something large, or is rare.

// Limits on the size of a folded constant.
const (
	maxFoldedBits   = 128
	maxFoldedString = 4096
	maxFoldedTuple  = 256
	maxFoldedItems  = 1024 // in a tuple and those inside it
)

func truth(v constant.Value) bool {
	switch v := v.(type) {
	case constant.Tuple:
		return len(v) > 0
	case constant.FrozenSet:
		return len(v) > 0
	case constant.Slice:
		return true
	}
	switch v {
	case constant.None{}, false, int64(0), 0.0, 0i, "", constant.Bytes(""):
		return false
	}
	return true
}

func asInt(v constant.Value) (*big.Int, bool) {
	switch v := v.(type) {
	case bool:
		if v {
			return big.NewInt(1), true
		}
		return new(big.Int), true
	case int64:
		return big.NewInt(v), true
	case *big.Int:
		return v, true
	}
	return nil, false
}

func fromBig(n *big.Int) constant.Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// asFloat converts a float, or an int that a float holds exactly.
func asFloat(v constant.Value) (float64, bool) {
	if n, ok := asInt(v); ok {
		f, accuracy := n.Float64()
		return f, accuracy == big.Exact
	}
	f, ok := v.(float64)
	return f, ok
}

func foldUnary(op bc.Op, v constant.Value) constant.Value {
	if op == bc.UnaryNot {
		return !truth(v)
	}
	n, isInt := asInt(v)
	_, isBool := v.(bool)
	switch {
	case op == bc.UnaryInvert && isInt && !isBool: // ~True warns
		return fromBig(new(big.Int).Not(n))
	case op == bc.UnaryInvert:
		return nil
	case isInt && op == bc.UnaryNegative:
		return fromBig(new(big.Int).Neg(n))
	case isInt:
		return fromBig(n)
	}
	switch v := v.(type) {
	case float64:
		return negateIf(op == bc.UnaryNegative, v)
	case complex128:
		return negateIf(op == bc.UnaryNegative, v)
	}
	return nil
}

func negateIf[T float64 | complex128](negate bool, v T) T {
	if negate {
		return -v
	}
	return v
}

func foldBinary(op int, a, b constant.Value) constant.Value {
	x, xIsInt := asInt(a)
	y, yIsInt := asInt(b)
	_, xIsBool := a.(bool)
	_, yIsBool := b.(bool)
	switch {
	case op == bc.NbSubscr:
		return foldSubscript(a, b)
	case xIsBool && yIsBool && (op == bc.NbAnd || op == bc.NbOr || op == bc.NbXor):
		return truth(foldInts(op, x, y))
	case xIsInt && yIsInt && op != bc.NbTrueDivide && (op != bc.NbPower || y.Sign() >= 0):
		return foldInts(op, x, y)
	}
	if v := foldInexact(op, a, b); v != nil {
		return v
	}
	switch {
	case op == bc.NbAdd:
		return concatenate(a, b)
	case op == bc.NbMultiply && xIsInt:
		return repeat(b, x)
	case op == bc.NbMultiply && yIsInt:
		return repeat(a, y)
	}
	return nil
}

func foldInts(op int, x, y *big.Int) constant.Value {
	z := new(big.Int)
	count := -1 // y, if it can serve as a shift or an exponent
	if y.Sign() >= 0 && y.BitLen() < 31 {
		count = int(y.Int64())
	}
	switch {
	case op == bc.NbAdd:
		z.Add(x, y)
	case op == bc.NbSubtract:
		z.Sub(x, y)
	case op == bc.NbAnd:
		z.And(x, y)
	case op == bc.NbOr:
		z.Or(x, y)
	case op == bc.NbXor:
		z.Xor(x, y)
	case op == bc.NbMultiply && x.BitLen()+y.BitLen() <= maxFoldedBits:
		z.Mul(x, y)
	case op == bc.NbPower && count >= 0 && x.BitLen()*count <= maxFoldedBits:
		z.Exp(x, y, nil)
	case op == bc.NbLshift && count >= 0 && x.BitLen()+count <= maxFoldedBits:
		z.Lsh(x, uint(count))
	case op == bc.NbRshift && count >= 0:
		z.Rsh(x, uint(count))
	case op == bc.NbFloorDivide && y.Sign() != 0:
		z, _ = arith.BigDivMod(x, y)
	case op == bc.NbRemainder && y.Sign() != 0:
		_, z = arith.BigDivMod(x, y)
	default:
		return nil
	}
	return fromBig(z)
}

func foldInexact(op int, a, b constant.Value) constant.Value {
	x, xIsReal := asFloat(a)
	y, yIsReal := asFloat(b)
	z, yIsComplex := b.(complex128)
	switch {
	case xIsReal && yIsComplex && op == bc.NbAdd:
		return complex(x+real(z), imag(z))
	case xIsReal && yIsComplex && op == bc.NbSubtract:
		return complex(x-real(z), -imag(z))
	case xIsReal && yIsReal:
		if f := foldFloats(op, x, y); arith.IsFinite(f) {
			return f
		}
	}
	return nil
}

// foldFloats returns something that is not finite where Python would raise.
func foldFloats(op int, x, y float64) float64 {
	switch {
	case op == bc.NbAdd:
		return x + y
	case op == bc.NbSubtract:
		return x - y
	case op == bc.NbMultiply:
		return x * y
	case op == bc.NbTrueDivide:
		return x / y
	case op == bc.NbFloorDivide && y != 0:
		return arith.FloatFloorDiv(x, y)
	case op == bc.NbRemainder && y != 0:
		return arith.FloatMod(x, y)
	case op == bc.NbPower && x > 0:
		return libm.Pow(x, y)
	}
	return math.NaN()
}

func concatenate(a, b constant.Value) constant.Value {
	if constantType(a) != constantType(b) {
		return nil
	}
	switch a := a.(type) {
	case string:
		return a + b.(string)
	case constant.Bytes:
		return a + b.(constant.Bytes)
	case constant.Tuple:
		return slices.Concat(a, b.(constant.Tuple))
	}
	return nil
}

func repeat(v constant.Value, count *big.Int) constant.Value {
	if count.Sign() < 0 || count.BitLen() > 31 {
		return nil
	}
	n := int(count.Int64())
	switch v := v.(type) {
	case string:
		if n*wtf8.Count(v) <= maxFoldedString {
			return strings.Repeat(v, n)
		}
	case constant.Bytes:
		if n*len(v) <= maxFoldedString {
			return constant.Bytes(strings.Repeat(string(v), n))
		}
	case constant.Tuple:
		if n*len(v) <= maxFoldedTuple && n*countItems(v) <= maxFoldedItems {
			return slices.Repeat(v, n)
		}
	}
	return nil
}

func countItems(t constant.Tuple) int {
	n := len(t)
	for _, item := range t {
		if inner, ok := item.(constant.Tuple); ok {
			n += countItems(inner)
		}
	}
	return n
}

func foldSubscript(v, index constant.Value) constant.Value {
	position := func(length int) (int, bool) {
		i, ok := index.(int64)
		if i < 0 {
			i += int64(length)
		}
		return int(i), ok && 0 <= i && i < int64(length)
	}
	switch v := v.(type) {
	case string:
		if i, ok := position(wtf8.Count(v)); ok {
			return v[wtf8.Offset(v, i):wtf8.Offset(v, i+1)]
		}
	case constant.Bytes:
		if i, ok := position(len(v)); ok {
			return int64(v[i])
		}
	case constant.Tuple:
		if i, ok := position(len(v)); ok {
			return v[i]
		}
	}
	return nil
}

func frozenSetOf(items []constant.Value) constant.FrozenSet {
	var seen pool[any]
	set := make(constant.FrozenSet, 0, len(items))
	for _, item := range items {
		if seen.add(equalityKey(item)) == len(set) {
			set = append(set, item)
		}
	}
	return set
}

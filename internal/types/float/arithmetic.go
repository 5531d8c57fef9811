package float

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

// operator makes the slot that applies op to floats and ints.
func operator(op func(x, y float64) (object.Value, error)) object.BinaryFunc {
	return func(_ *object.Thread, a, b object.Value) (object.Value, error) {
		x, ok, err := object.RealOperand(a)
		if !ok || err != nil {
			return object.NotImplemented, err
		}
		y, ok, err := object.RealOperand(b)
		if !ok || err != nil {
			return object.NotImplemented, err
		}
		return op(x, y)
	}
}

func add(x, y float64) (object.Value, error)      { return object.Float(x + y), nil }
func subtract(x, y float64) (object.Value, error) { return object.Float(x - y), nil }
func multiply(x, y float64) (object.Value, error) { return object.Float(x * y), nil }

func trueDivide(x, y float64) (object.Value, error) {
	if y == 0 {
		return object.Nil, object.DivisionByZero()
	}
	return object.Float(x / y), nil
}

func floorDivide(x, y float64) (object.Value, error) {
	if y == 0 {
		return object.Nil, object.DivisionByZero()
	}
	return object.Float(arith.FloatFloorDiv(x, y)), nil
}

func modulo(x, y float64) (object.Value, error) {
	if y == 0 {
		return object.Nil, object.DivisionByZero()
	}
	return object.Float(arith.FloatMod(x, y)), nil
}

func divMod(x, y float64) (object.Value, error) {
	if y == 0 {
		return object.Nil, object.DivisionByZero()
	}
	return object.NewTuple(object.Float(arith.FloatFloorDiv(x, y)), object.Float(arith.FloatMod(x, y))).Value(), nil
}

func powMod(_ *object.Thread, _, _, _ object.Value) (object.Value, error) {
	return object.Nil, object.TypeError.Errorf("pow() 3rd argument not allowed unless all arguments are integers")
}

func negate(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Float(-valueOf(v)), nil
}

func absolute(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Float(math.Abs(valueOf(v))), nil
}

func compare(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	return object.CompareReal(valueOf(a), b, op), nil
}

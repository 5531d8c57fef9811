package complexnum

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
)

// operand is a complex or a real number. A real has no imaginary part at all,
// so it leaves the other operand's signed zeros and infinities alone.
type operand struct {
	z      complex128
	isReal bool
}

func operandOf(v object.Value) (x operand, ok bool, err error) {
	if z, ok := object.AsComplex(v); ok {
		return operand{z: z}, true, nil
	}
	f, ok, err := object.RealOperand(v)
	return operand{complex(f, 0), true}, ok, err
}

// operator makes the slot that applies op to complex numbers, floats and ints.
func operator(op func(x, y operand) (object.Value, error)) object.BinaryFunc {
	return func(_ *object.Thread, a, b object.Value) (object.Value, error) {
		x, ok, err := operandOf(a)
		if !ok || err != nil {
			return object.NotImplemented, err
		}
		y, ok, err := operandOf(b)
		if !ok || err != nil {
			return object.NotImplemented, err
		}
		return op(x, y)
	}
}

func add(x, y operand) (object.Value, error) {
	if x.isReal {
		x, y = y, x
	}
	if y.isReal {
		return object.NewComplex(complex(real(x.z)+real(y.z), imag(x.z))), nil
	}
	return object.NewComplex(x.z + y.z), nil
}

// subtract is not add of a negation, which would flip the sign of a NaN.
func subtract(x, y operand) (object.Value, error) {
	switch difference := x.z - y.z; {
	case y.isReal:
		return object.NewComplex(complex(real(difference), imag(x.z))), nil
	case x.isReal:
		return object.NewComplex(complex(real(difference), -imag(y.z))), nil
	default:
		return object.NewComplex(difference), nil
	}
}

func multiply(x, y operand) (object.Value, error) {
	if x.isReal {
		x, y = y, x
	}
	if y.isReal {
		return object.NewComplex(complex(real(x.z)*real(y.z), imag(x.z)*real(y.z))), nil
	}
	return object.NewComplex(arith.ComplexMul(x.z, y.z)), nil
}

func divide(x, y operand) (object.Value, error) {
	switch {
	case y.z == 0:
		return object.Nil, object.DivisionByZero()
	case y.isReal:
		return object.NewComplex(complex(real(x.z)/real(y.z), imag(x.z)/real(y.z))), nil
	case x.isReal:
		return object.NewComplex(arith.RealOverComplex(real(x.z), y.z)), nil
	}
	return object.NewComplex(x.z / y.z), nil
}

func power(x, y operand) (object.Value, error) { return object.ComplexPow(x.z, y.z) }

var powModChecked = operator(func(_, _ operand) (object.Value, error) {
	return object.Nil, object.ValueError.Errorf("complex modulo")
})

func powMod(t *object.Thread, a, b, _ object.Value) (object.Value, error) {
	return powModChecked(t, a, b)
}

func negate(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.NewComplex(-valueOf(v)), nil
}

func absolute(_ *object.Thread, v object.Value) (object.Value, error) {
	z := valueOf(v)
	modulus := libm.Hypot(real(z), imag(z))
	if math.IsInf(modulus, 0) && !arith.HasInf(z) {
		return object.Nil, object.OverflowError.Errorf("absolute value too large")
	}
	return object.Float(modulus), nil
}

package object

import (
	"cmp"
	"math"
	"syscall"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/numfmt"
)

// NumberError returns the exception for an error of package numfmt.
func NumberError(err error) error {
	failure, ok := err.(*numfmt.Error)
	switch {
	case !ok:
		return err
	case failure.Kind == numfmt.MemoryError:
		return NoMemory()
	case failure.Kind == numfmt.OverflowError:
		return OverflowError.Errorf("%s", failure.Message)
	}
	return ValueError.Errorf("%s", failure.Message)
}

// NumberText returns the result of one of numfmt's formatters as Python's.
func NumberText(text string, err error) (Value, error) {
	if err != nil {
		return Nil, NumberError(err)
	}
	return NewStr(text).Value(), nil
}

// NumericLiteral returns the ASCII text that int() and float() parse, if v is a
// str or bytes-like.
func NumericLiteral(t *Thread, v Value) (text string, ok bool) {
	if s, ok := AsStr(v); ok {
		if s.IsASCII() {
			return s.String(), true
		}
		return numfmt.ToASCII(s.String()), true
	}
	if b, ok := AsBytes(v); ok {
		return b.String(), true
	}
	b, err := BytesOf(t, v)
	return string(b), err == nil
}

// WarnStrictSubclass warns that a conversion method returned an instance of a
// subclass of base.
func WarnStrictSubclass(t *Thread, method string, base *Type, result Value) error {
	return Warn(t, DeprecationWarning, "%s returned non-%s (type %s).  The ability to return an instance of a strict "+
		"subclass of %[2]s is deprecated, and may be removed in a future version of Python.", method, base.Name(), result.TypeName())
}

// DivisionByZero returns the error for any division by zero.
func DivisionByZero() error { return ZeroDivisionError.Errorf("division by zero") }

// FloatToInt is int(f).
func FloatToInt(f float64) (Value, error) {
	switch {
	case math.Abs(f) < 1<<63:
		return Int(int(f)), nil
	case math.IsNaN(f):
		return Nil, ValueError.Errorf("cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		return Nil, OverflowError.Errorf("cannot convert float infinity to integer")
	}
	return Big(arith.FloatToBig(f)), nil
}

// FloatPow is x ** y, which is complex for a negative x and a fractional y.
func FloatPow(x, y float64) (Value, error) {
	power := libm.Pow(x, y)
	switch {
	case arith.IsFinite(power) || !arith.IsFinite(x) || !arith.IsFinite(y):
		return Float(power), nil
	case x == 0:
		return Nil, ZeroDivisionError.Errorf("zero to a negative power")
	case math.IsNaN(power):
		return ComplexPow(complex(x, 0), complex(y, 0))
	}
	return Nil, NewException(OverflowError, Int(int(syscall.ERANGE)), NewStr(Strerror(syscall.ERANGE)).Value())
}

// ComplexPow is z ** w.
func ComplexPow(z, w complex128) (Value, error) {
	power, defined := arith.ComplexPow(z, w)
	switch {
	case !defined:
		return Nil, ZeroDivisionError.Errorf("zero to a negative or complex power")
	case arith.HasInf(power):
		return Nil, OverflowError.Errorf("complex exponentiation")
	}
	return NewComplex(power), nil
}

// AsComplex returns v if it is a complex or an instance of a subclass.
func AsComplex(v Value) (complex128, bool) {
	if c, ok := Cast[Complex](v, ComplexType); ok {
		return c.Number, true
	}
	return 0, false
}

var nameComplex = Intern("__complex__")

// CallComplex calls v's __complex__, if it has one, and checks the result.
func CallComplex(t *Thread, v Value) (c complex128, found bool, err error) {
	result, err := CallSpecial(t, v, nameComplex)
	if err != nil || result.IsNil() {
		return 0, false, err
	}
	c, ok := AsComplex(result)
	if !ok {
		err = TypeError.Errorf("__complex__ returned non-complex (type %s)", result.TypeName())
	} else if !result.Is(ComplexType) {
		err = WarnStrictSubclass(t, "__complex__", ComplexType, result)
	}
	return c, true, err
}

// ToComplex converts a number through __complex__, __float__ or __index__.
func ToComplex(t *Thread, v Value) (complex128, error) {
	if c, ok := AsComplex(v); ok {
		return c, nil
	}
	if c, found, err := CallComplex(t, v); found || err != nil {
		return c, err
	}
	f, err := ToFloat(t, v)
	return complex(f, 0), err
}

// IsReal reports whether v has __float__ or __index__.
func IsReal(v Value) bool { return v.Type().Slots().Float != nil || HasIndex(v) }

// RealOperand returns v if it is a float or an int, as arithmetic converts it.
func RealOperand(v Value) (f float64, ok bool, err error) {
	if f, ok = AsFloat(v); ok || !IsInt(v) {
		return f, ok, nil
	}
	f, err = IntToFloat(v)
	return f, true, err
}

// CompareReal compares x exactly with v. Unless v is a float or an int, it
// returns NotImplemented.
func CompareReal(x float64, v Value, op CompareOp) Value {
	y, isFloat := AsFloat(v)
	switch {
	case !isFloat && !IsInt(v):
		return NotImplemented
	case math.IsNaN(x) || math.IsNaN(y):
		return Bool(op == Ne)
	case isFloat:
		return Bool(op.Holds(cmp.Compare(x, y)))
	}
	if n, ok := AsInt64(v); ok {
		return Bool(op.Holds(-arith.CompareIntFloat(n, x)))
	}
	return Bool(op.Holds(-arith.CompareBigFloat(BigOf(v), x)))
}

// IsClose is the isclose of math and cmath.
func IsClose(a, b complex128, relative, absolute float64) (Value, error) {
	if relative < 0 || absolute < 0 {
		return Nil, ValueError.Errorf("tolerances must be non-negative")
	}
	if a == b || arith.HasInf(a) || arith.HasInf(b) {
		return Bool(a == b), nil
	}
	modulus := func(z complex128) float64 {
		if imag(z) == 0 {
			return math.Abs(real(z))
		}
		return libm.Norm(real(z), imag(z))
	}
	distance := modulus(a - b)
	return Bool(distance <= relative*max(modulus(a), modulus(b)) || distance <= absolute), nil
}

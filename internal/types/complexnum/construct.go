package complexnum

import (
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func newOf(t *object.Thread, cls *object.Type, z complex128) object.Value {
	if cls == object.ComplexType {
		return object.NewComplex(z)
	}
	c := object.New[object.Complex](t, cls)
	c.Number = z
	return c.Value()
}

// convert is complex(x).
func convert(t *object.Thread, cls *object.Type, x object.Value) (object.Value, error) {
	if cls == object.ComplexType && x.Is(cls) {
		return x, nil
	}
	if object.IsStr(x) {
		return parse(t, cls, x)
	}
	z, found, err := object.CallComplex(t, x)
	if !found && err == nil {
		if !object.IsReal(x) {
			return object.Nil, object.TypeError.Errorf("complex() argument must be a string or a number, not %s", x.Type().FullName())
		}
		z, err = object.ToComplex(t, x)
	}
	if err != nil {
		return object.Nil, err
	}
	return newOf(t, cls, z), nil
}

func parse(t *object.Thread, cls *object.Type, x object.Value) (object.Value, error) {
	text, _ := object.NumericLiteral(t, x)
	z, err := numfmt.ParseComplex(text)
	if err == numfmt.ErrSyntax {
		return object.Nil, object.Raisef(t, object.ValueError, "could not convert string to complex: %v", x)
	} else if err != nil {
		return object.Nil, object.NumberError(err)
	}
	return newOf(t, cls, z), nil
}

// fromParts is re + im*1j. Complex parts are deprecated.
func fromParts(t *object.Thread, cls *object.Type, re, im object.Value) (object.Value, error) {
	a, err := realPart(t, re)
	if err != nil {
		return object.Nil, err
	}
	if im.IsNil() {
		return newOf(t, cls, a.z), nil
	}
	b, err := imaginaryPart(t, im)
	if err != nil {
		return object.Nil, err
	}
	x, y := real(a.z), real(b.z)
	if !b.isReal {
		x -= imag(b.z)
	}
	if !a.isReal {
		y += imag(a.z)
	}
	return newOf(t, cls, complex(x, y)), nil
}

const notReal = "complex() argument '%s' must be a real number, not %s"

func realPart(t *object.Thread, v object.Value) (operand, error) {
	if !v.IsObject() {
		return floatPart(t, v, "real")
	}
	z, found, err := object.CallComplex(t, v)
	if !found && err == nil {
		return floatPart(t, v, "real")
	}
	if err == nil && !object.IsReal(v) {
		err = object.Warn(t, object.DeprecationWarning, notReal, "real", v.Type().FullName())
	}
	return operand{z: z}, err
}

func imaginaryPart(t *object.Thread, v object.Value) (operand, error) {
	if z, ok := object.AsComplex(v); ok {
		return operand{z: z}, object.Warn(t, object.DeprecationWarning, notReal, "imag", v.Type().FullName())
	}
	return floatPart(t, v, "imag")
}

func floatPart(t *object.Thread, v object.Value, name string) (operand, error) {
	convert := object.ToFloat
	if !object.IsReal(v) {
		return operand{}, object.TypeError.Errorf(notReal, name, v.Type().FullName())
	} else if v.IsObject() && object.IsFloat(v) {
		convert = object.CallFloat
	}
	f, err := convert(t, v)
	return operand{complex(f, 0), true}, err
}

func fromNumber(t *object.Thread, cls *object.Type, x object.Value) (object.Value, error) {
	if cls == object.ComplexType && x.Is(cls) {
		return x, nil
	}
	z, err := object.ToComplex(t, x)
	if err != nil || cls == object.ComplexType {
		return object.NewComplex(z), err
	}
	return object.Call(t, cls.Value(), object.NewComplex(z))
}

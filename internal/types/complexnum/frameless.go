package complexnum

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	addOperator("complex.__add__", add)
	addOperator("complex.__sub__", subtract)
	addOperator("complex.__mul__", multiply)
	addOperator("complex.__truediv__", divide)
	ops.AddFrameless("complex", 2, ops.Frameless{Func: quickNew, Returns: object.ComplexType})
	addPart("complex.real", func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.Float(real(valueOf(v))), nil
	})
	addPart("complex.imag", func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.Float(imag(valueOf(v))), nil
	})
	addPart("complex.__abs__", absolute)
}

func addOperator(name string, op func(x, y operand) (object.Value, error)) {
	ops.AddFrameless(name, 2, ops.Frameless{Returns: object.ComplexType, Func: func(_ *object.Thread, a, b, _, _ object.Value) object.Value {
		var y operand
		switch {
		case !a.Is(object.ComplexType):
			return object.Nil
		case !b.IsObject():
			y = operand{complex(ops.AsFloat(b), 0), true}
		case b.Is(object.ComplexType):
			y.z = valueOf(b)
		default:
			return object.Nil
		}
		return ops.UnlessFailed(op(operand{z: valueOf(a)}, y))
	}})
}

func addPart(name string, part object.UnaryFunc) {
	ops.AddFrameless(name, 1, ops.Frameless{Func: func(t *object.Thread, v, _, _, _ object.Value) object.Value {
		if !v.Is(object.ComplexType) {
			return object.Nil
		}
		return ops.UnlessFailed(part(t, v))
	}})
}

func quickNew(_ *object.Thread, re, im, _, _ object.Value) object.Value {
	if re.IsObject() || im.IsObject() {
		return object.Nil
	}
	return object.NewComplex(complex(ops.AsFloat(re), ops.AsFloat(im)))
}

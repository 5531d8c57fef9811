package integer

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.BoolType.Define(object.Spec{
		Doc: "The type of True and False, a subclass of int. Calling it gives an object's truth value.",
		Slots: object.Slots{
			Repr: boolRepr, Invert: boolInvert,
			Binary: [object.NumBinaryOps]object.BinaryFunc{object.And: keepBool(and), object.Or: keepBool(or), object.Xor: keepBool(xor)},
		},
		Members: func() []object.Member {
			return []object.Member{bind.New(bind.F2("bool($type, object=False, /)", newBool))}
		},
	})
}

func newBool(_ *object.Thread, _ *object.Type, truth bool) (object.Value, error) {
	return object.Bool(truth), nil
}

var nameTrue, nameFalse = object.Intern("True"), object.Intern("False")

func boolRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	if v == object.True {
		return nameTrue.Value(), nil
	}
	return nameFalse.Value(), nil
}

func boolInvert(t *object.Thread, v object.Value) (object.Value, error) {
	err := object.Warn(t, object.DeprecationWarning, "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. "+
		"This returns the bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. "+
		"Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int.")
	if err != nil {
		return object.Nil, err
	}
	return invert(t, v)
}

// keepBool makes a bitwise operator give a bool for two bools.
func keepBool(op object.BinaryFunc) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		result, err := op(t, a, b)
		if a.Is(object.BoolType) && b.Is(object.BoolType) {
			return object.Bool(result == object.Int(1)), err
		}
		return result, err
	}
}

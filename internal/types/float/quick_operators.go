package float

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	addOperator("float.__pow__", object.FloatPow)
	addOperator("float.__mod__", modulo)
	addOperator("float.__floordiv__", floorDivide)
	ops.AddFrameless("float.is_integer", 1, ops.Frameless{Func: func(_ *object.Thread, v, _, _, _ object.Value) object.Value {
		if f := object.WordFloat(v.Word()); object.IsFloatWord(v.Word()) {
			return object.Bool(f-math.Trunc(f) == 0)
		}
		return object.Nil
	}})
}

func addOperator(name string, op func(x, y float64) (object.Value, error)) {
	ops.AddFrameless(name, 2, ops.Frameless{Func: func(_ *object.Thread, a, b, _, _ object.Value) object.Value {
		if !object.IsFloatWord(a.Word()) || b.IsObject() {
			return object.Nil
		}
		return ops.UnlessFailed(op(object.WordFloat(a.Word()), ops.AsFloat(b)))
	}})
}

package complexnum

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("complex.__truediv__", 2, ops.Frameless{Func: quickDivide, Returns: object.ComplexType})
}

func quickDivide(_ *object.Thread, a, b, _, _ object.Value) object.Value {
	if !a.Is(object.ComplexType) || !b.Is(object.ComplexType) {
		return object.Nil
	}
	return ops.UnlessFailed(divide(operand{z: valueOf(a)}, operand{z: valueOf(b)}))
}

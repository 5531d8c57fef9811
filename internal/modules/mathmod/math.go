// Package mathmod implements the math module.
package mathmod

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("math", func(t *object.Thread, m *object.Module) error {
		m.Add(t, elementaryFunctions()...)
		m.Add(t, floatFunctions()...)
		m.Add(t, integerFunctions()...)
		m.Add(t, vectorFunctions()...)
		m.Add(t,
			bind.Const("pi", math.Pi), bind.Const("e", math.E), bind.Const("tau", 2*math.Pi),
			bind.Const("inf", math.Inf(1)), bind.Const("nan", arith.NaN()),
		)
		return nil
	})
}

func domainError() error { return object.ValueError.Errorf("math domain error") }

func rangeError() error { return object.OverflowError.Errorf("math range error") }

func expected(what string, x float64) error {
	return object.ValueError.Errorf("expected %s, got %s", what, numfmt.FloatRepr(x))
}

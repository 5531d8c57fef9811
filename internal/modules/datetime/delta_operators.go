package datetime

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func deltaOperators() object.Slots {
	slots := object.Slots{
		Neg: func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.Unchecked[delta](v).signed(-1)
		},
		Pos: func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.Unchecked[delta](v).signed(1)
		},
		Abs: func(_ *object.Thread, v object.Value) (object.Value, error) {
			d := object.Unchecked[delta](v)
			if d.days < 0 {
				return d.signed(-1)
			}
			return d.signed(1)
		},
	}
	slots.Binary[object.Add] = onDeltas(func(_ *object.Thread, x, y *delta) (object.Value, error) {
		return makeDelta(x.days+y.days, x.micros+y.micros).checked()
	})
	slots.Binary[object.Sub] = onDeltas(func(_ *object.Thread, x, y *delta) (object.Value, error) {
		return makeDelta(x.days-y.days, x.micros-y.micros).checked()
	})
	slots.Binary[object.Mod] = onDeltas(remainder)
	slots.Binary[object.DivMod] = onDeltas(func(t *object.Thread, x, y *delta) (object.Value, error) {
		quotient, err := object.Binary(t, x.total(), y.total(), object.FloorDiv)
		if err != nil {
			return object.Nil, err
		}
		rest, err := remainder(t, x, y)
		return tuple(quotient, rest), err
	})
	slots.Binary[object.Mul] = multiply
	slots.Binary[object.FloorDiv] = floorDivide
	slots.Binary[object.TrueDiv] = divide
	return slots
}

func (d *delta) signed(sign int) (object.Value, error) {
	return makeDelta(sign*d.days, int64(sign)*d.micros).checked()
}

func onDeltas(operate func(t *object.Thread, x, y *delta) (object.Value, error)) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		x, aIsDelta := asDelta(a)
		if y, bIsDelta := asDelta(b); aIsDelta && bIsDelta {
			return operate(t, x, y)
		}
		return object.NotImplemented, nil
	}
}

func remainder(t *object.Thread, x, y *delta) (object.Value, error) {
	return fromTotal(object.Binary(t, x.total(), y.total(), object.Mod))
}

func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	d, ok := asDelta(a)
	if !ok {
		d, b = object.Unchecked[delta](b), a
	}
	if object.IsInt(b) {
		return fromTotal(object.Binary(t, d.total(), object.ExactInt(b), object.Mul))
	}
	return d.scaled(b, false)
}

func floorDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, aIsDelta := asDelta(a)
	switch y, bIsDelta := asDelta(b); {
	case aIsDelta && bIsDelta:
		return object.Binary(t, x.total(), y.total(), object.FloorDiv)
	case aIsDelta && object.IsInt(b):
		return fromTotal(object.Binary(t, x.total(), object.ExactInt(b), object.FloorDiv))
	}
	return object.NotImplemented, nil
}

func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, aIsDelta := asDelta(a)
	switch y, bIsDelta := asDelta(b); {
	case aIsDelta && bIsDelta:
		return object.Binary(t, x.total(), y.total(), object.TrueDiv)
	case aIsDelta:
		return x.scaled(b, true)
	}
	return object.NotImplemented, nil
}

// scaled multiplies or divides d by an int or float exactly, and rounds half to even.
func (d *delta) scaled(factor object.Value, divide bool) (object.Value, error) {
	if total := d.total(); divide && total.IsSmall() && factor.IsSmall() && factor.Small() > 0 {
		n, divisor := int64(total.Small()), int64(factor.Small())
		quotient, twiceRest := arith.FloorDiv(n, divisor), 2*arith.Mod(n, divisor)
		if twiceRest > divisor || twiceRest == divisor && quotient&1 != 0 {
			quotient++
		}
		return makeDelta(0, quotient).Value(), nil
	}
	ratio := new(big.Rat)
	if f, ok := object.AsFloat(factor); ok {
		if err := checkFinite(f, "cannot convert %s to integer ratio", "Infinity"); err != nil {
			return object.Nil, err
		}
		ratio.SetFloat64(f)
	} else if object.IsInt(factor) {
		ratio.SetInt(object.BigOf(factor))
	} else {
		return object.NotImplemented, nil
	}
	if divide && ratio.Sign() == 0 {
		return object.Nil, object.ZeroDivisionError.Errorf("division by zero")
	} else if divide {
		ratio.Inv(ratio)
	}
	product := new(big.Int).Mul(object.BigOf(d.total()), ratio.Num())
	return fromTotal(object.Big(numfmt.QuoNearest(product, ratio.Denom())), nil)
}

package integer

import (
	"math"
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/longmath"
	"github.com/gorgon-py/gorgon/internal/object"
)

// divisible returns the operands if Go can divide them without a panic or an overflow.
func divisible(a, b object.Value) (x, y int64, ok bool) {
	x, y, ok = bothInt64(a, b)
	return x, y, ok && y != 0 && x != math.MinInt64
}

// bigDivide is bigOp for the operators that refuse a zero divisor.
func bigDivide(t *object.Thread, a, b object.Value, finish func(w *workspace, x, y *big.Int) (object.Value, error)) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	if object.Sign(b) == 0 {
		return object.Nil, object.DivisionByZero()
	}
	return finish(operands(t, a, b))
}

func setDivMod(t *object.Thread, q, r, x, y *big.Int) error {
	if !t.NeedsSteps(x.BitLen()-y.BitLen(), y.BitLen()) {
		arith.SetDivMod(q, r, x, y)
		return nil
	}
	job := longmath.Job{Stop: t.CheckStop}
	quotient, remainder := job.DivMod(x, y)
	q.Set(quotient)
	r.Set(remainder)
	return job.Err
}

func floorDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := divisible(a, b); ok {
		return object.Int64(arith.FloorDiv(x, y)), nil
	}
	if quotient := divideShort(a, b, object.FloorDiv); !quotient.IsNil() {
		return quotient, nil
	}
	return bigDivide(t, a, b, func(w *workspace, x, y *big.Int) (object.Value, error) {
		err := setDivMod(t, &w.result, &w.spare, x, y)
		return w.take(), err
	})
}

func modulo(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := divisible(a, b); ok {
		return object.Int64(arith.Mod(x, y)), nil
	}
	if high, low, ok := object.AsUint128(b); ok && high == 0 && low != 0 && object.IsInt(a) {
		return object.Uint64(modWord(a, low)), nil
	} else if remainder := divideShort(a, b, object.Mod); !remainder.IsNil() {
		return remainder, nil
	}
	return bigDivide(t, a, b, func(w *workspace, x, y *big.Int) (object.Value, error) {
		err := setDivMod(t, &w.spare, &w.result, x, y)
		return w.take(), err
	})
}

func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := divisible(a, b); ok {
		return object.NewPair(object.Int64(arith.FloorDiv(x, y)), object.Int64(arith.Mod(x, y))), nil
	}
	return bigDivide(t, a, b, func(w *workspace, x, y *big.Int) (object.Value, error) {
		err := setDivMod(t, &w.result, &w.spare, x, y)
		remainder := object.TakeBig(&w.spare)
		return object.NewTuple(w.take(), remainder).Value(), err
	})
}

func trueDivide(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := divisible(a, b); ok {
		return object.Float(arith.TrueDiv(x, y)), nil
	}
	return bigDivide(t, a, b, func(_ *workspace, x, y *big.Int) (object.Value, error) {
		if f, finite := arith.BigTrueDiv(x, y); finite {
			return object.Float(f), nil
		}
		return object.Nil, object.OverflowError.Errorf("integer division result too large for a float")
	})
}

// modWord is a % m, for an int and m > 0.
func modWord(a object.Value, m uint64) (r uint64) {
	if a.IsSmall() {
		r = uint64(max(a.Small(), -a.Small())) % m
	} else {
		r = arith.ModWord(object.BigOf(a), m)
	}
	if r != 0 && object.Sign(a) < 0 {
		return m - r
	}
	return r
}

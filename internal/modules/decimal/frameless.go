package decimal

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/collection"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The short ways for small numbers in a modest context; see ops.Frameless.

func init() {
	const prefix = "decimal.Decimal."
	for _, op := range [...]object.BinaryOp{object.Add, object.Sub, object.Mul, object.TrueDiv} {
		ops.AddFrameless(prefix+object.BinaryNames[op].String(), 2, ops.Frameless{Returns: decimalType, Func: func(t *object.Thread, a, b, _, _ object.Value) object.Value {
			return quickCalculate(t, a, b, op)
		}})
	}
	for op, name := range object.CompareNames {
		ops.AddFrameless(prefix+name.String(), 2, ops.Frameless{Returns: object.BoolType, Func: func(_ *object.Thread, a, b, _, _ object.Value) object.Value {
			if order, ok := quickOrder(a, b); ok {
				return object.Bool(object.CompareOp(op).Holds(order))
			}
			return object.Nil
		}})
	}
	ops.AddFrameless(prefix+"quantize", 2, ops.Frameless{Returns: decimalType, Func: quickQuantize})
	ops.AddFrameless(prefix+"quantize", 3, ops.Frameless{Returns: decimalType, Func: quickQuantize})
	collection.RankBy(decimalType, func(v object.Value) (int64, object.Value) {
		if rank, ok := numberOf(v).Billionths(); ok {
			return rank, object.None
		}
		return 0, object.NewTuple(v).Value() // a group of its own
	})
}

// referSmall is refer for a plain Decimal or int that holds no pointer.
func referSmall(v object.Value, room *arith.Number) *arith.Number {
	if v.IsSmall() {
		room.SetInt(v.Small())
		return room
	} else if v.Is(decimalType) && numberOf(v).IsSmall() {
		return numberOf(v)
	}
	return nil
}

func quickOrder(a, b object.Value) (order int, ok bool) {
	var roomX, roomY arith.Number
	if x, y := referSmall(a, &roomX), referSmall(b, &roomY); x != nil && y != nil && !x.IsNaN() && !y.IsNaN() {
		return arith.Compare(x, y), true
	}
	return 0, false
}

// modestContext returns the current context and its settings, or nils if there is none yet or it is not modest.
func (w *worker) modestContext(t *object.Thread) (*context, *settings) {
	if v := w.peekVariable(t, w.variable, object.Nil, object.Nil, object.Nil); !v.IsNil() && v.Is(contextType) {
		c := object.Unchecked[context](v)
		if s := c.settings.Load(); s.IsModest() {
			return c, s
		}
	}
	return nil, nil
}

// quickResult returns Nil if the status is trapped.
func (w *worker) quickResult(t *object.Thread, c *context, z *arith.Number, status arith.Status) object.Value {
	if status != 0 && (status&c.traps.load() != 0 || c.signal(t, status) != nil) {
		return object.Nil
	}
	return w.wrap(z)
}

func quickCalculate(t *object.Thread, a, b object.Value, op object.BinaryOp) object.Value {
	var roomX, roomY, z arith.Number
	x, y, w := referSmall(a, &roomX), referSmall(b, &roomY), workerOf(t)
	c, s := w.modestContext(t)
	if x == nil || y == nil || c == nil {
		return object.Nil
	}
	return w.quickResult(t, c, &z, s.apply(op, &z, x, y))
}

func quickQuantize(t *object.Thread, a, like, rounding, _ object.Value) object.Value {
	var room, z arith.Number
	y, w := referSmall(like, &room), workerOf(t)
	c, s := w.modestContext(t)
	if !a.Is(decimalType) || !numberOf(a).IsSmall() || y == nil || c == nil {
		return object.Nil
	}
	mode := int(s.Rounding)
	if !rounding.IsNilOrNone() {
		name, _ := object.ExactStr(rounding)
		if mode = slices.Index(roundingNames[:], name); mode < 0 {
			return object.Nil
		}
	}
	return w.quickResult(t, c, &z, s.SetQuantized(&z, numberOf(a), y, arith.Rounding(mode)))
}

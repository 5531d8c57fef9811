package decimal

import (
	"unsafe"

	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A worker is what a thread keeps at hand for arithmetic.
type worker struct {
	*state
	// Small numbers hold no pointer that matters, so a few share an allocation that the collector does not scan.
	batch *[batchSize][unsafe.Sizeof(decimal{}) / 8]uint64
	left  uint
}

const batchSize = 8

var workers = object.NewPerThread[worker]()

func workerOf(t *object.Thread) *worker {
	w := workers.Get(t)
	if w.state == nil {
		w.state = stateOf(t)
	}
	return w
}

func (w *worker) wrap(x *arith.Number) object.Value {
	if !x.IsSmall() {
		return wrap(*x)
	} else if w.left == 0 {
		w.batch, w.left = new([batchSize][unsafe.Sizeof(decimal{}) / 8]uint64), batchSize
	}
	w.left--
	d := (*decimal)(unsafe.Pointer(&w.batch[w.left]))
	d.Header = decimalType.ObjectHeader()
	d.number.SetSmall(x)
	return d.Value()
}

// context returns the current one.
func (w *worker) context(t *object.Thread) (*context, error) {
	if v := w.peekVariable(t, w.variable, object.Nil, object.Nil, object.Nil).OrNone(); v.Is(contextType) || v.IsA(contextType) {
		return object.Unchecked[context](v), nil
	}
	c := w.standard.clone()
	c.flags.store(0)
	return c, makeCurrent(t, c)
}

func currentContext(t *object.Thread) (*context, error) { return workerOf(t).context(t) }

// refer returns a Decimal's number, or an int's in room, or nil.
func refer(v object.Value, room *arith.Number) *arith.Number {
	switch {
	case v.IsSmall():
		room.SetInt(v.Small())
	case v.Is(decimalType) || v.IsA(decimalType):
		return &object.Unchecked[decimal](v).number
	case object.IsInt(v):
		*room = arith.FromBig(object.BigOf(v))
	default:
		return nil
	}
	return room
}

func add(t *object.Thread, a, b object.Value) (object.Value, error) {
	return calculate(t, a, b, object.Add)
}
func subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	return calculate(t, a, b, object.Sub)
}
func multiply(t *object.Thread, a, b object.Value) (object.Value, error) {
	return calculate(t, a, b, object.Mul)
}
func divide(t *object.Thread, a, b object.Value) (object.Value, error) {
	return calculate(t, a, b, object.TrueDiv)
}

// calculate calls the everyday operations directly, which keeps the operands on the stack.
func calculate(t *object.Thread, a, b object.Value, op object.BinaryOp) (_ object.Value, err error) {
	if v := quickCalculate(t, a, b, op); !v.IsNil() {
		return v, nil
	}
	var roomX, roomY, z arith.Number
	x, y := refer(a, &roomX), refer(b, &roomY)
	if x == nil || y == nil {
		return object.NotImplemented, nil
	}
	w := workerOf(t)
	c, err := w.context(t)
	if err != nil {
		return object.Nil, err
	}
	defer guard(&err)
	err = c.signal(t, c.settings.Load().apply(op, &z, x, y))
	return w.wrap(&z), err
}

func (s *settings) apply(op object.BinaryOp, z, x, y *arith.Number) arith.Status {
	switch op {
	case object.Mul:
		return s.SetProduct(z, x, y)
	case object.TrueDiv:
		return s.SetQuotient(z, x, y)
	}
	return s.SetSum(z, x, y, op == object.Sub)
}

func quantize(t *object.Thread, d *decimal, like, rounding, given object.Value) (_ object.Value, err error) {
	if given.IsNone() {
		if v := quickQuantize(t, d.Value(), like, rounding, object.Nil); !v.IsNil() {
			return v, nil
		}
	}
	c, mode, err := overriding(t, rounding, given)
	if err != nil {
		return object.Nil, err
	}
	var room, z arith.Number
	y := refer(like, &room)
	if y == nil {
		return object.Nil, errConversion(like)
	}
	defer guard(&err)
	status := c.settings.Load().SetQuantized(&z, &d.number, y, mode)
	return workerOf(t).wrap(&z), c.signal(t, status)
}

func prefix(op unary) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		c, err := currentContext(t)
		if err != nil {
			return object.Nil, err
		}
		return c.unary(t, op, *numberOf(v))
	}
}

func infix(op binary) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) { return operate(t, op, a, b) }
}

func operate(t *object.Thread, op binary, a, b object.Value) (object.Value, error) {
	x, okX := operand(a)
	y, okY := operand(b)
	if !okX || !okY {
		return object.NotImplemented, nil
	}
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	return c.binary(t, op, x, y)
}

func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	x, okX := operand(a)
	y, okY := operand(b)
	c, err := currentContext(t)
	if err != nil || !okX || !okY {
		return object.NotImplemented, err
	}
	return c.divMod(t, x, y)
}

func powerMod(t *object.Thread, a, b, modulus object.Value) (object.Value, error) {
	x, okX := operand(a)
	y, okY := operand(b)
	m, okM := operand(modulus)
	c, err := currentContext(t)
	if err != nil || !okX || !okY || !okM {
		return object.NotImplemented, err
	}
	return c.ternary(t, (*arith.Context).PowerMod, x, y, m)
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	var room arith.Number
	x := numberOf(a)
	if y := refer(b, &room); y != nil && !x.IsNaN() && !y.IsNaN() {
		return object.Bool(op.Holds(arith.Compare(x, y))), nil
	}
	return compareMixed(t, *x, b, op)
}

func compareMixed(t *object.Thread, x arith.Number, b object.Value, op object.CompareOp) (object.Value, error) {
	y, ok := operand(b)
	c, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	denominator := arith.FromInt(1)
	if !ok {
		if y, denominator, ok, err = c.comparand(t, b, op.IsEquality()); !ok || err != nil {
			return object.NotImplemented, err
		}
	}
	if !x.IsNaN() && !y.IsNaN() {
		return compareRatio(x, y, denominator, op)
	} else if !op.IsEquality() || x.Form == arith.SignalingNaN || y.Form == arith.SignalingNaN {
		err = c.signal(t, arith.InvalidOperation)
	}
	return object.Bool(op.IsEquality() && op.Holds(1)), err
}

func compareRatio(x, numerator, denominator arith.Number, op object.CompareOp) (_ object.Value, err error) {
	defer guard(&err)
	return object.Bool(op.Holds(arith.CompareRatio(x, numerator, denominator))), nil
}

// comparand converts the numbers that a Decimal can be compared with, but not added to.
func (c *context) comparand(t *object.Thread, v object.Value, equality bool) (numerator, denominator arith.Number, ok bool, err error) {
	f, isReal := object.AsFloat(v)
	if z, isComplex := object.AsComplex(v); isComplex && equality && imag(z) == 0 {
		f, isReal = real(z), true
	}
	if isReal {
		if c.flags.bits.Or(uint32(arith.FloatOperation)); !equality {
			err = c.signal(t, arith.FloatOperation)
		}
		return arith.FromFloat(f), arith.FromInt(1), true, err
	}
	if ok, err = object.IsInstance(t, v, stateOf(t).rational); !ok || err != nil {
		return numerator, denominator, false, err
	}
	if numerator, err = wholeAttribute(t, v, "numerator"); err == nil {
		denominator, err = wholeAttribute(t, v, "denominator")
	}
	return numerator, denominator, true, err
}

func wholeAttribute(t *object.Thread, v object.Value, name string) (arith.Number, error) {
	v, err := object.GetAttr(t, v, object.Intern(name))
	if err == nil {
		v, err = object.Index(t, v)
	}
	if err != nil {
		return arith.NaN, err
	}
	return arith.FromBig(object.BigOf(v)), nil
}

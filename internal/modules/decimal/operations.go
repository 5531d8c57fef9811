package decimal

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Most operations are both a method of Decimal, with an optional context, and one of Context.
type (
	unary   = func(*arith.Context, arith.Number) (arith.Number, arith.Status)
	binary  = func(*arith.Context, arith.Number, arith.Number) (arith.Number, arith.Status)
	ternary = func(*arith.Context, arith.Number, arith.Number, arith.Number) (arith.Number, arith.Status)
	query   = func(*settings, arith.Number) object.Value
)

func unaries() map[string]unary {
	type c = arith.Context
	return map[string]unary{
		"exp": (*c).Exp, "ln": (*c).Ln, "log10": (*c).Log10, "sqrt": (*c).Sqrt, "logb": (*c).LogB,
		"next_minus": (*c).NextMinus, "next_plus": (*c).NextPlus, "normalize": (*c).Reduce, "logical_invert": (*c).Invert,
	}
}

// roundings also take a rounding, as methods of Decimal.
func roundings() map[string]unary {
	type c = arith.Context
	return map[string]unary{"to_integral": (*c).ToIntegral, "to_integral_value": (*c).ToIntegral, "to_integral_exact": (*c).ToIntegralExact}
}

// copies take no context, as methods of Decimal.
func copies() map[string]unary {
	return map[string]unary{
		"copy_abs":    func(_ *arith.Context, x arith.Number) (arith.Number, arith.Status) { return x.WithSign(false), 0 },
		"copy_negate": func(_ *arith.Context, x arith.Number) (arith.Number, arith.Status) { return x.WithSign(!x.Negative), 0 },
	}
}

func binaries() map[string]binary {
	type c = arith.Context
	return map[string]binary{
		"compare": (*c).Compare, "compare_signal": (*c).CompareSignal, "next_toward": (*c).NextToward, "remainder_near": (*c).RemainderNear,
		"max": (*c).Max, "max_mag": (*c).MaxMagnitude, "min": (*c).Min, "min_mag": (*c).MinMagnitude,
		"logical_and": (*c).And, "logical_or": (*c).Or, "logical_xor": (*c).Xor, "rotate": (*c).Rotate, "shift": (*c).Shift, "scaleb": (*c).ScaleB,
		"copy_sign": func(_ *c, x, y arith.Number) (arith.Number, arith.Status) { return x.WithSign(y.Negative), 0 },
		"compare_total": func(_ *c, x, y arith.Number) (arith.Number, arith.Status) {
			return arith.FromInt(arith.CompareTotal(x, y)), 0
		},
		"compare_total_mag": func(_ *c, x, y arith.Number) (arith.Number, arith.Status) {
			return arith.FromInt(arith.CompareTotal(x.WithSign(false), y.WithSign(false))), 0
		},
	}
}

func predicates() map[string]func(arith.Number) bool {
	has := func(form arith.Form) func(arith.Number) bool {
		return func(x arith.Number) bool { return x.Form == form }
	}
	return map[string]func(arith.Number) bool{
		"is_finite": has(arith.Finite), "is_infinite": has(arith.Infinite), "is_qnan": has(arith.QuietNaN), "is_snan": has(arith.SignalingNaN),
		"is_nan": func(x arith.Number) bool { return x.IsNaN() }, "is_zero": func(x arith.Number) bool { return x.IsZero() }, "is_signed": func(x arith.Number) bool { return x.Negative },
	}
}

func queries() map[string]query {
	return map[string]query{
		"is_normal":     func(s *settings, x arith.Number) object.Value { return object.Bool(s.IsNormal(x)) },
		"is_subnormal":  func(s *settings, x arith.Number) object.Value { return object.Bool(s.IsSubnormal(x)) },
		"number_class":  func(s *settings, x arith.Number) object.Value { return object.NewStr(s.Class(x)).Value() },
		"to_eng_string": func(s *settings, x arith.Number) object.Value { return s.spell(&x, true) },
	}
}

func (c *context) result(t *object.Thread, x arith.Number, status arith.Status) (object.Value, error) {
	if status != 0 {
		if err := c.signal(t, status); err != nil {
			return object.Nil, err
		}
	}
	return workerOf(t).wrap(&x), nil
}

func (c *context) unary(t *object.Thread, op unary, x arith.Number) (_ object.Value, err error) {
	defer guard(&err)
	x, status := op(&c.settings.Load().Context, x)
	return c.result(t, x, status)
}

func (c *context) binary(t *object.Thread, op binary, x, y arith.Number) (_ object.Value, err error) {
	defer guard(&err)
	x, status := op(&c.settings.Load().Context, x, y)
	return c.result(t, x, status)
}

func (c *context) ternary(t *object.Thread, op ternary, x, y, z arith.Number) (_ object.Value, err error) {
	defer guard(&err)
	x, status := op(&c.settings.Load().Context, x, y, z)
	return c.result(t, x, status)
}

func (c *context) divMod(t *object.Thread, x, y arith.Number) (_ object.Value, err error) {
	defer guard(&err)
	s := c.settings.Load()
	quotient, dividing := s.DivideInt(x, y)
	remainder, leaving := s.Remainder(x, y)
	return object.NewTuple(wrap(quotient), wrap(remainder)).Value(), c.signal(t, dividing|leaving)
}

// overriding returns the context for a method that may be given another rounding.
func overriding(t *object.Thread, rounding, given object.Value) (c *context, mode arith.Rounding, err error) {
	if c, err = optionalContext(t, given); err != nil {
		return nil, 0, err
	} else if rounding.IsNone() {
		return c, c.settings.Load().Rounding, nil
	}
	mode, err = parseRounding(rounding)
	return c, mode, err
}

// A contextArgument is a parameter that takes a context, or None for the current one.
type contextArgument struct{ *context }

func (c *contextArgument) FromValue(t *object.Thread, v object.Value, _ string) (err error) {
	c.context, err = optionalContext(t, v)
	return err
}

func decimalOperations() []object.Member {
	members := []object.Member{
		bind.F4("quantize($self, /, exp, rounding=None, context=None)", quantize),
		bind.F3("same_quantum($self, /, other, context=None)", func(_ *object.Thread, d *decimal, y argument, _ contextArgument) (object.Value, error) {
			return object.Bool(arith.SameQuantum(d.number, y.Number)), nil
		}),
		bind.F4("fma($self, /, other, third, context=None)", func(t *object.Thread, d *decimal, y, z argument, c contextArgument) (object.Value, error) {
			return c.ternary(t, (*arith.Context).FMA, d.number, y.Number, z.Number)
		}),
	}
	add := func(member object.Member) { members = append(members, member) }
	for name, op := range sorted(unaries()) {
		add(bind.F2(name+"($self, /, context=None)", func(t *object.Thread, d *decimal, c contextArgument) (object.Value, error) {
			return c.unary(t, op, d.number)
		}))
	}
	for name, op := range sorted(roundings()) {
		add(bind.F3(name+"($self, /, rounding=None, context=None)", func(t *object.Thread, d *decimal, rounding, given object.Value) (object.Value, error) {
			c, mode, err := overriding(t, rounding, given)
			if err != nil {
				return object.Nil, err
			}
			arithmetic := c.settings.Load().Context
			arithmetic.Rounding = mode
			x, status := op(&arithmetic, d.number)
			return c.result(t, x, status)
		}))
	}
	for name, op := range sorted(copies()) {
		add(property(name, func(x arith.Number) object.Value { x, _ = op(nil, x); return wrap(x) }))
	}
	for name, op := range sorted(binaries()) {
		add(bind.F3(name+"($self, /, other, context=None)", func(t *object.Thread, d *decimal, y argument, c contextArgument) (object.Value, error) {
			return c.binary(t, op, d.number, y.Number)
		}))
	}
	for name, holds := range sorted(predicates()) {
		add(property(name, func(x arith.Number) object.Value { return object.Bool(holds(x)) }))
	}
	for name, ask := range sorted(queries()) {
		add(bind.F2(name+"($self, /, context=None)", func(_ *object.Thread, d *decimal, c contextArgument) (object.Value, error) {
			return ask(c.settings.Load(), d.number), nil
		}))
	}
	return members
}

// property declares a method of Decimal that takes nothing and cannot fail.
func property(name string, get func(arith.Number) object.Value) object.Member {
	return bind.F1(name+"($self, /)", func(_ *object.Thread, d *decimal) (object.Value, error) { return get(d.number), nil })
}

func contextOperations() []object.Member {
	type a = arith.Context
	members := []object.Member{
		bind.F2("create_decimal($self, num='0', /)", createDecimal),
		bind.F2("create_decimal_from_float($self, f, /)", createFromFloat),
		bind.F4("power($self, /, a, b, modulo=None)", contextPower),
		bind.F3("divmod($self, x, y, /)", func(t *object.Thread, c *context, x, y argument) (object.Value, error) {
			return c.divMod(t, x.Number, y.Number)
		}),
		bind.F4("fma($self, x, y, z, /)", func(t *object.Thread, c *context, x, y, z argument) (object.Value, error) {
			return c.ternary(t, (*a).FMA, x.Number, y.Number, z.Number)
		}),
		bind.F3("same_quantum($self, x, y, /)", func(_ *object.Thread, _ *context, x, y argument) (object.Value, error) {
			return object.Bool(arith.SameQuantum(x.Number, y.Number)), nil
		}),
		bind.F1("radix($self, /)", func(*object.Thread, *context) (object.Value, error) { return wrap(arith.FromInt(10)), nil }),
		bind.F2("canonical($self, x, /)", func(_ *object.Thread, _ *context, v object.Value) (object.Value, error) { return v, checkDecimal(v) }),
		bind.F2("is_canonical($self, x, /)", func(_ *object.Thread, _ *context, v object.Value) (object.Value, error) {
			return object.True, checkDecimal(v)
		}),
	}
	add := func(member object.Member) { members = append(members, member) }
	ownUnaries := map[string]unary{"abs": (*a).Abs, "minus": (*a).Minus, "plus": (*a).Plus, "_apply": (*a).Round}
	for name, op := range sorted(unaries(), roundings(), copies(), ownUnaries) {
		add(bind.F2(name+"($self, x, /)", func(t *object.Thread, c *context, x argument) (object.Value, error) { return c.unary(t, op, x.Number) }))
	}
	ownBinaries := map[string]binary{
		"add": (*a).Add, "subtract": (*a).Subtract, "multiply": (*a).Multiply, "divide": (*a).Divide,
		"divide_int": (*a).DivideInt, "remainder": (*a).Remainder, "quantize": (*a).Quantize,
	}
	for name, op := range sorted(binaries(), ownBinaries) {
		add(bind.F3(name+"($self, x, y, /)", func(t *object.Thread, c *context, a, b object.Value) (object.Value, error) {
			var x, y argument
			if err := cmp.Or(x.FromValue(t, a, ""), y.FromValue(t, b, "")); err != nil {
				return object.Nil, err
			}
			return c.binary(t, op, x.Number, y.Number)
		}))
	}
	ownQueries := map[string]query{
		"to_sci_string": func(s *settings, x arith.Number) object.Value { return s.spell(&x, false) },
		"copy_decimal":  func(_ *settings, x arith.Number) object.Value { return wrap(x) },
	}
	for name, holds := range predicates() {
		ownQueries[name] = func(_ *settings, x arith.Number) object.Value { return object.Bool(holds(x)) }
	}
	for name, ask := range sorted(queries(), ownQueries) {
		add(bind.F2(name+"($self, x, /)", func(_ *object.Thread, c *context, x argument) (object.Value, error) {
			return ask(c.settings.Load(), x.Number), nil
		}))
	}
	return members
}

// sorted yields the entries of some tables, in an order that does not vary between runs.
func sorted[T any](tables ...map[string]T) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, table := range tables {
			for _, name := range slices.Sorted(maps.Keys(table)) {
				if !yield(name, table[name]) {
					return
				}
			}
		}
	}
}

func checkDecimal(v object.Value) error {
	if !v.IsA(decimalType) {
		return object.TypeError.Errorf("argument must be a Decimal")
	}
	return nil
}

func contextPower(t *object.Thread, c *context, x, y argument, modulus object.Value) (object.Value, error) {
	if modulus.IsNone() {
		return c.binary(t, (*arith.Context).Power, x.Number, y.Number)
	}
	m, ok := operand(modulus)
	if !ok {
		return object.Nil, errConversion(modulus)
	}
	return c.ternary(t, (*arith.Context).PowerMod, x.Number, y.Number, m)
}

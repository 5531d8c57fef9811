package decimal

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
)

func exception(name string, base *object.Type, others ...*object.Type) *object.Type {
	typ := object.NewExceptionType("decimal."+name, base)
	for _, other := range others {
		typ.AlsoDerivingFrom(other)
	}
	return typ
}

var (
	baseException    = exception("DecimalException", object.ArithmeticError)
	invalidOperation = exception("InvalidOperation", baseException)
	inexact          = exception("Inexact", baseException)
	rounded          = exception("Rounded", baseException)
	subnormal        = exception("Subnormal", baseException)
)

type condition struct {
	class  *object.Type
	status arith.Status
}

// conditions holds the kinds of invalid operation, and then the signals in the order in which they are raised.
var conditions = [...]condition{
	{exception("ConversionSyntax", invalidOperation), arith.ConversionSyntax},
	{exception("DivisionImpossible", invalidOperation), arith.DivisionImpossible},
	{exception("DivisionUndefined", invalidOperation, object.ZeroDivisionError), arith.DivisionUndefined},
	{exception("InvalidContext", invalidOperation), arith.InvalidContext},

	{invalidOperation, arith.Invalid},
	{exception("FloatOperation", baseException, object.TypeError), arith.FloatOperation},
	{exception("DivisionByZero", baseException, object.ZeroDivisionError), arith.DivisionByZero},
	{exception("Overflow", inexact, rounded), arith.Overflow},
	{exception("Underflow", inexact, rounded, subnormal), arith.Underflow},
	{subnormal, arith.Subnormal},
	{inexact, arith.Inexact},
	{rounded, arith.Rounded},
	{exception("Clamped", baseException), arith.Clamped},
}

var signals = conditions[4:]

// A signalSet is a context's flags or traps.
type signalSet struct{ bits atomic.Uint32 }

func (s *signalSet) load() arith.Status        { return arith.Status(s.bits.Load()) }
func (s *signalSet) store(status arith.Status) { s.bits.Store(uint32(status)) }

// trap returns the exception for conditions that are trapped.
func trap(t *object.Thread, status arith.Status) error {
	met := object.NewList(t)
	for _, c := range conditions {
		if c.class == invalidOperation && status&arith.InvalidOperation != 0 || c.class != invalidOperation && status&c.status != 0 {
			met.Append(t, c.class.Value())
		}
	}
	first, _ := object.AsType(signalList(t, status).At(0))
	return object.NewException(first, met.Value())
}

func signalList(t *object.Thread, status arith.Status) *object.List {
	list := object.NewList(t)
	for _, s := range signals {
		if status&s.status != 0 {
			list.Append(t, s.class.Value())
		}
	}
	return list
}

// signalNames lists signals as a context's repr does.
func signalNames(status arith.Status) string {
	var names []string
	for bit := arith.Status(1); bit <= status; bit <<= 1 {
		for _, s := range signals {
			if met := status & s.status; met&-met == bit {
				names = append(names, s.class.ShortName().String())
			}
		}
	}
	return strings.Join(names, ", ")
}

func statusOf(signal object.Value) (arith.Status, error) {
	for _, s := range signals {
		if s.class.Value() == signal {
			return s.status, nil
		}
	}
	return 0, object.KeyError.Errorf("valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n" +
		"   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]")
}

func statusOfList(t *object.Thread, list *object.List) (all arith.Status, err error) {
	for _, signal := range list.Snapshot(t) {
		status, err := statusOf(signal)
		if err != nil {
			return 0, err
		}
		all |= status
	}
	return all, nil
}

func statusOfMapping(t *object.Thread, v object.Value) (all arith.Status, err error) {
	if view, ok := object.Cast[signalView](v, signalsType); ok {
		return view.load()
	}
	d, ok := object.AsDict(v)
	if !ok {
		return 0, object.TypeError.Errorf("argument must be a signal dict")
	}
	for _, s := range signals {
		value, err := d.Get(t, s.class.Value())
		if err != nil {
			return 0, err
		} else if value.IsNil() || d.Len() != len(signals) {
			return 0, object.KeyError.Errorf("invalid signal dict")
		}
		if on, err := object.Truth(t, value); err != nil {
			return 0, err
		} else if on {
			all |= s.status
		}
	}
	return all, nil
}

// A signalView shows a signalSet as a mapping.
type signalView struct {
	object.Header
	set *signalSet // nil if Python code made the view
}

var signalsType = object.NewType[signalView]("decimal.SignalDictMixin", object.ObjectType, object.Subclassable|object.MappingOnly)

func init() {
	signalsType.Define(object.Spec{
		Slots: object.Slots{
			Repr: signalsRepr, GetItem: getSignal, SetItem: setSignal, Compare: compareSignals,
			Len: func(_ *object.Thread, v object.Value) (int, error) {
				_, err := object.Unchecked[signalView](v).load()
				return len(signals), err
			},
			Iter: func(t *object.Thread, v object.Value) (object.Value, error) {
				if _, err := object.Unchecked[signalView](v).load(); err != nil {
					return object.Nil, err
				}
				return object.Iter(t, signalList(t, ^arith.Status(0)).Tuple(t).Value())
			},
		},
		Members: func() []object.Member {
			return []object.Member{bind.NewBlank(), bind.F1("copy($self, /)", copySignals), bind.Const("__hash__", object.None)}
		},
	})
}

func (v *signalView) load() (arith.Status, error) {
	if v.set == nil {
		return 0, object.ValueError.Errorf("invalid signal dict")
	}
	return v.set.load(), nil
}

func getSignal(_ *object.Thread, v, key object.Value) (object.Value, error) {
	all, err := object.Unchecked[signalView](v).load()
	if err != nil {
		return object.Nil, err
	}
	status, err := statusOf(key)
	return object.Bool(all&status != 0), err
}

func setSignal(t *object.Thread, v, key, value object.Value) error {
	view := object.Unchecked[signalView](v)
	if _, err := view.load(); err != nil {
		return err
	} else if value.IsNil() {
		return object.ValueError.Errorf("signal keys cannot be deleted")
	}
	status, err := statusOf(key)
	if err != nil {
		return err
	}
	on, err := object.Truth(t, value)
	if on {
		view.set.bits.Or(uint32(status))
	} else if err == nil {
		view.set.bits.And(^uint32(status))
	}
	return err
}

func copySignals(t *object.Thread, v *signalView) (object.Value, error) {
	all, err := v.load()
	d := object.NewDict(t)
	for i := 0; i < len(signals) && err == nil; i++ {
		err = d.Set(t, signals[i].class.Value(), object.Bool(all&signals[i].status != 0))
	}
	return d.Value(), err
}

func signalsRepr(t *object.Thread, v object.Value) (object.Value, error) {
	all, err := object.Unchecked[signalView](v).load()
	var items []string
	for _, s := range signals {
		items = append(items, object.SafeRepr(t, s.class.Value())+":"+object.SafeRepr(t, object.Bool(all&s.status != 0)))
	}
	return object.NewStr("{" + strings.Join(items, ", ") + "}").Value(), err
}

func compareSignals(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	own, err := object.Unchecked[signalView](a).load()
	if _, isDict := object.AsDict(b); err != nil || !op.IsEquality() || !isDict && !b.IsA(signalsType) {
		return object.NotImplemented, err
	}
	other, err := statusOfMapping(t, b)
	if object.ErrorIs(err, object.KeyError) {
		return object.NotImplemented, nil
	}
	differs := slices.ContainsFunc(signals, func(s condition) bool { return own&s.status == 0 != (other&s.status == 0) })
	return object.Bool(op.Holds(bit(differs))), err
}

// Package decimal is the module _decimal.
package decimal

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

const maxIEEEBits = 512

// state is what the module takes from the library, and a runtime's templates for contexts.
type state struct {
	variable                    object.Value                                                        // of the current context
	peekVariable                func(t *object.Thread, variable, _, _, _ object.Value) object.Value // gives Nil if it is not set
	rational, tuple, signalDict object.Value
	standard, basic, extended   *context
}

var states = object.NewPerRuntime[object.Ref[state]]()

func stateOf(t *object.Thread) *state { return states.Get(t).Load() }

func init() {
	object.RegisterModule("_decimal", func(t *object.Thread, m *object.Module) error {
		if stateOf(t) == nil {
			s, err := newState(t)
			if err != nil {
				return err
			}
			states.Get(t).CompareAndSwap(nil, s)
		}
		s := stateOf(t)
		m.Add(t, decimalType, contextType, baseException,
			bind.F0("getcontext()", func(t *object.Thread) (object.Value, error) {
				c, err := currentContext(t)
				if err != nil {
					return object.Nil, err
				}
				return c.Value(), nil
			}).Doc("Return the current context."),
			bind.F1("setcontext(context, /)", setContext).Doc("Make a context the current one."),
			bind.F2("localcontext(ctx=None, **kwargs)", localContext).Doc("Return a context manager under which a copy of a context is current."),
			bind.F1("IEEEContext(bits, /)", ieeeContext).Doc("Return the context of an IEEE 754 interchange format."),
			bind.Const("DecimalTuple", s.tuple), bind.Const("DefaultContext", s.standard.Value()),
			bind.Const("BasicContext", s.basic.Value()), bind.Const("ExtendedContext", s.extended.Value()),
			bind.Const("HAVE_CONTEXTVAR", true), bind.Const("HAVE_THREADS", true),
			bind.Const("MAX_PREC", arith.MaxPrecision), bind.Const("MAX_EMAX", arith.MaxEmax),
			bind.Const("MIN_EMIN", arith.MinEmin), bind.Const("MIN_ETINY", arith.MinEtiny), bind.Const("IEEE_CONTEXT_MAX_BITS", maxIEEEBits),
			bind.Const("__version__", "1.70"), bind.Const("__libmpdec_version__", "4.0.0"))
		for _, c := range conditions {
			m.Add(t, c.class)
		}
		for _, name := range roundingNames {
			m.Set(t, name.String(), name.Value())
		}
		return nil
	})
}

func newState(t *object.Thread) (s *state, err error) {
	// Each step does nothing once one has failed.
	fetch := func(module, name string) (v object.Value) {
		if err == nil {
			v, err = object.ImportFrom(t, module, name)
		}
		return v
	}
	attribute := func(owner object.Value, name string) (v object.Value) {
		if err == nil {
			v, err = object.GetAttr(t, owner, object.Intern(name))
		}
		return v
	}
	call := func(callee object.Value, args ...object.Value) (v object.Value) {
		if err == nil {
			v, err = object.Call(t, callee, args...)
		}
		return v
	}
	text := func(s string) object.Value { return object.NewStr(s).Value() }

	const common = arith.Invalid | arith.DivisionByZero | arith.Overflow
	s = &state{
		standard: newContext(arith.Context{Precision: 28, Emin: -999999, Emax: 999999, Rounding: arith.HalfEven}, common),
		basic:    newContext(arith.Context{Precision: 9, Emin: -999999, Emax: 999999, Rounding: arith.HalfUp}, common|arith.Underflow|arith.Clamped),
		extended: newContext(arith.Context{Precision: 9, Emin: -999999, Emax: 999999, Rounding: arith.HalfEven}, 0),
	}
	variableType := fetch("_contextvars", "ContextVar")
	s.variable = call(variableType, text("current_context"))
	if get, ok := ops.FindFrameless("_contextvars.ContextVar.get", 1); ok {
		s.peekVariable = get.Func
	} else if err == nil {
		err = object.ImportError.Errorf("_decimal needs the built-in _contextvars")
	}
	s.rational = fetch("numbers", "Rational")
	call(attribute(fetch("numbers", "Number"), "register"), decimalType.Value())
	s.tuple = call(fetch("collections", "namedtuple"), text("DecimalTuple"), text("sign digits exponent"))
	bases := object.NewTuple(signalsType.Value(), fetch("_collections_abc", "MutableMapping"))
	s.signalDict = call(object.TypeType.Value(), text("SignalDict"), bases.Value(), object.NewDict(t).Value())
	if err == nil {
		err = object.SetAttr(t, s.tuple, object.Intern("__module__"), text("decimal"))
	}
	return s, err
}

// guard turns the panic for a coefficient that would be too long into MemoryError.
func guard(err *error) {
	if failure := recover(); failure == arith.ErrTooLong {
		*err = object.NoMemory()
	} else if failure != nil {
		panic(failure)
	}
}

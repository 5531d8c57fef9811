package decimal

import (
	"fmt"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	arith "github.com/gorgon-py/gorgon/internal/decimal"
	"github.com/gorgon-py/gorgon/internal/object"
)

type context struct {
	object.Header
	settings     object.Ref[settings]
	flags, traps signalSet
	views        [2]object.Field // of flags and traps, once asked for
}

// settings are immutable, so that an operation sees one set of them.
type settings struct {
	arith.Context
	capitals bool
}

// A manager makes a context current for a with block.
type manager struct {
	object.Header
	inner, outer *context
}

var (
	contextType = object.NewType[context]("decimal.Context", object.ObjectType, object.Subclassable)
	managerType = object.NewType[manager]("decimal.ContextManager", object.ObjectType, 0)

	roundingNames = [...]*object.Str{
		arith.Up: object.Intern("ROUND_UP"), arith.Down: object.Intern("ROUND_DOWN"),
		arith.Ceiling: object.Intern("ROUND_CEILING"), arith.Floor: object.Intern("ROUND_FLOOR"),
		arith.HalfUp: object.Intern("ROUND_HALF_UP"), arith.HalfDown: object.Intern("ROUND_HALF_DOWN"),
		arith.HalfEven: object.Intern("ROUND_HALF_EVEN"), arith.ZeroFiveUp: object.Intern("ROUND_05UP"),
	}
	// parameters are those of Context, in order.
	parameters = [...]string{"prec", "rounding", "Emin", "Emax", "capitals", "clamp", "flags", "traps"}
)

func init() {
	contextType.Define(object.Spec{
		Doc:     "The precision, rounding, limits, flags and traps of decimal arithmetic.",
		Slots:   object.Slots{Repr: contextRepr, SetAttr: setContextAttr},
		Members: func() []object.Member { return slices.Concat(contextMembers(), contextOperations()) },
	})
	managerType.Define(object.Spec{Members: func() []object.Member {
		return []object.Member{
			bind.F1("__enter__($self, /)", func(t *object.Thread, m *manager) (object.Value, error) {
				return m.inner.Value(), makeCurrent(t, m.inner)
			}),
			bind.F2("__exit__($self, /, *args)", func(t *object.Thread, m *manager, _ *object.Tuple) (object.Value, error) {
				return object.None, makeCurrent(t, m.outer)
			}),
		}
	}})
}

func contextMembers() []object.Member {
	copyContext := func(_ *object.Thread, c *context) (object.Value, error) { return c.clone().Value(), nil }
	members := []object.Member{
		bind.New(bind.F3("Context($type, /, *args, **kwargs)", func(t *object.Thread, cls *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
			c := object.New[context](t, cls)
			c.copyFrom(stateOf(t).standard)
			return c.Value(), nil
		})),
		bind.Init(bind.Many("Context($self, /, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)", initContext)),
		bind.F1("copy($self, /)", copyContext), bind.F1("__copy__($self, /)", copyContext),
		bind.F1("__reduce__($self, /)", reduceContext),
		bind.F1("clear_flags($self, /)", func(_ *object.Thread, c *context) (object.Value, error) { c.flags.store(0); return object.None, nil }),
		bind.F1("clear_traps($self, /)", func(_ *object.Thread, c *context) (object.Value, error) { c.traps.store(0); return object.None, nil }),
		bind.F1("Etiny($self, /)", func(_ *object.Thread, c *context) (object.Value, error) {
			return object.Int(c.settings.Load().Etiny()), nil
		}),
		bind.F1("Etop($self, /)", func(_ *object.Thread, c *context) (object.Value, error) {
			return object.Int(c.settings.Load().Etop()), nil
		}),
	}
	for _, name := range parameters {
		members = append(members, bind.GetSet(name,
			func(t *object.Thread, c *context) (object.Value, error) { return c.get(t, name), nil },
			func(t *object.Thread, c *context, v object.Value) error { return c.set(t, name, v) }))
	}
	return members
}

func newContext(arithmetic arith.Context, traps arith.Status) *context {
	c := &context{Header: contextType.ObjectHeader(), settings: object.RefOf(&settings{arithmetic, true})}
	c.traps.store(traps)
	return c
}

func (c *context) copyFrom(other *context) {
	c.settings.Store(other.settings.Load())
	c.flags.store(other.flags.load())
	c.traps.store(other.traps.load())
}

func (c *context) clone() *context {
	copied := &context{Header: contextType.ObjectHeader()}
	copied.copyFrom(c)
	return copied
}

// signal records conditions, and raises those that are trapped.
func (c *context) signal(t *object.Thread, status arith.Status) error {
	if status&^c.flags.load() != 0 {
		c.flags.bits.Or(uint32(status))
	}
	if trapped := status & c.traps.load(); trapped != 0 {
		return trap(t, trapped)
	}
	return nil
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func (c *context) get(t *object.Thread, name string) object.Value {
	switch s := c.settings.Load(); name {
	case "prec":
		return object.Int(s.Precision)
	case "rounding":
		return roundingNames[s.Rounding].Value()
	case "Emin":
		return object.Int(s.Emin)
	case "Emax":
		return object.Int(s.Emax)
	case "capitals":
		return object.Int(bit(s.capitals))
	case "clamp":
		return object.Int(bit(s.Clamp))
	}
	view := &c.views[bit(name == "traps")]
	if view.Load().IsNil() {
		cls, _ := object.AsType(stateOf(t).signalDict)
		made := object.New[signalView](t, cls)
		made.set = c.signalSet(name)
		view.CompareAndSwap(object.Nil, made.Value())
	}
	return view.Load()
}

func (c *context) signalSet(name string) *signalSet {
	switch name {
	case "flags":
		return &c.flags
	case "traps":
		return &c.traps
	}
	return nil
}

func errDeletion() error { return object.AttributeError.Errorf("context attributes cannot be deleted") }

func setContextAttr(t *object.Thread, v object.Value, name *object.Str, x object.Value) error {
	if x.IsNil() {
		return errDeletion()
	}
	return object.GenericSetAttr(t, v, name, x)
}

func (c *context) set(t *object.Thread, name string, v object.Value) error {
	if v.IsNil() {
		return errDeletion()
	} else if set := c.signalSet(name); set != nil {
		status, err := statusOfMapping(t, v)
		if err == nil {
			set.store(status)
		}
		return err
	}
	for {
		old := c.settings.Load()
		changed := *old
		if err := changed.set(name, v); err != nil || c.settings.CompareAndSwap(old, &changed) {
			return err
		}
	}
}

func (s *settings) set(name string, v object.Value) (err error) {
	var n int
	switch name {
	case "prec":
		s.Precision, err = bounded(v, 1, arith.MaxPrecision, "valid range for prec is [1, MAX_PREC]")
	case "rounding":
		s.Rounding, err = parseRounding(v)
	case "Emin":
		s.Emin, err = bounded(v, arith.MinEmin, 0, "valid range for Emin is [MIN_EMIN, 0]")
	case "Emax":
		s.Emax, err = bounded(v, 0, arith.MaxEmax, "valid range for Emax is [0, MAX_EMAX]")
	case "capitals":
		n, err = bounded(v, 0, 1, "valid values for capitals are 0 or 1")
		s.capitals = n != 0
	case "clamp":
		n, err = bounded(v, 0, 1, "valid values for clamp are 0 or 1")
		s.Clamp = n != 0
	}
	return err
}

func machineInt(v object.Value) (int, error) {
	if n, ok := object.AsInt64(v); ok {
		return int(n), nil
	} else if object.IsInt(v) {
		return 0, object.OverflowError.Errorf("Python int too large to convert to C ssize_t")
	}
	return 0, object.TypeError.Errorf("an integer is required")
}

func bounded(v object.Value, least, most int, complaint string) (int, error) {
	n, err := machineInt(v)
	if err == nil && (n < least || n > most) {
		err = object.ValueError.Errorf("%s", complaint)
	}
	return n, err
}

func parseRounding(v object.Value) (arith.Rounding, error) {
	if s, ok := object.AsStr(v); ok {
		mode := slices.Index(roundingNames[:], s)
		if mode < 0 {
			mode = slices.IndexFunc(roundingNames[:], func(name *object.Str) bool { return name.String() == s.String() })
		}
		if mode >= 0 {
			return arith.Rounding(mode), nil
		}
	}
	return 0, object.TypeError.Errorf("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n" +
		"   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
}

// configure is set for an argument, which may be None or a list of signals.
func (c *context) configure(t *object.Thread, name string, v object.Value) error {
	if list, ok := object.AsList(v); ok && c.signalSet(name) != nil {
		status, err := statusOfList(t, list)
		if err == nil {
			c.signalSet(name).store(status)
		}
		return err
	} else if v.IsNone() {
		return nil
	}
	return c.set(t, name, v)
}

func initContext(t *object.Thread, args []object.Value) (object.Value, error) {
	for i, name := range parameters {
		if err := object.Unchecked[context](args[0]).configure(t, name, args[i+1]); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

func reduceContext(t *object.Thread, c *context) (object.Value, error) {
	var args []object.Value
	for _, name := range parameters {
		if set := c.signalSet(name); set != nil {
			args = append(args, signalList(t, set.load()).Value())
		} else {
			args = append(args, c.get(t, name))
		}
	}
	return object.NewTuple(c.Type().Value(), object.NewTuple(args...).Value()).Value(), nil
}

func contextRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[context](v)
	s := c.settings.Load()
	return object.NewStr(fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=[%s], traps=[%s])",
		s.Precision, roundingNames[s.Rounding], s.Emin, s.Emax, bit(s.capitals), bit(s.Clamp),
		signalNames(c.flags.load()), signalNames(c.traps.load()))).Value(), nil
}

var nameSet = object.Intern("set")

func makeCurrent(t *object.Thread, c *context) error {
	_, err := object.CallMethod(t, stateOf(t).variable, nameSet, c.Value())
	return err
}

// optionalContext returns the context that v is, or the current one for None.
func optionalContext(t *object.Thread, v object.Value) (*context, error) {
	if v.IsNone() {
		return currentContext(t)
	} else if c, ok := object.Cast[context](v, contextType); ok {
		return c, nil
	}
	return nil, object.TypeError.Errorf("optional argument must be a context")
}

func setContext(t *object.Thread, v object.Value) (object.Value, error) {
	c, ok := object.Cast[context](v, contextType)
	if !ok {
		return object.Nil, object.TypeError.Errorf("argument must be a context")
	}
	if s := stateOf(t); c == s.standard || c == s.basic || c == s.extended {
		c = c.clone()
		c.flags.store(0)
	}
	return object.None, makeCurrent(t, c)
}

func localContext(t *object.Thread, given object.Value, changes *object.Dict) (object.Value, error) {
	outer, err := currentContext(t)
	if err != nil {
		return object.Nil, err
	}
	inner, err := optionalContext(t, given)
	if err != nil {
		return object.Nil, err
	}
	inner = inner.clone()
	for key, v := range changes.All {
		if name, _ := object.AsStr(key); !slices.Contains(parameters[:], name.String()) {
			return object.Nil, object.Raisef(t, object.TypeError, "this function got an unexpected keyword argument %v", key)
		} else if err := inner.configure(t, name.String(), v); err != nil {
			return object.Nil, err
		}
	}
	return (&manager{managerType.ObjectHeader(), inner, outer}).Value(), nil
}

func ieeeContext(_ *object.Thread, v object.Value) (object.Value, error) {
	bits, err := machineInt(v)
	if err != nil {
		return object.Nil, err
	} else if bits <= 0 || bits > maxIEEEBits || bits%32 != 0 {
		return object.Nil, object.ValueError.Errorf("argument must be a multiple of 32, with a maximum of %d", maxIEEEBits)
	}
	emax := 3 << (bits/16 + 3)
	return newContext(arith.Context{Precision: 9*bits/32 - 2, Emin: 1 - emax, Emax: emax, Rounding: arith.HalfEven, Clamp: true}, 0).Value(), nil
}

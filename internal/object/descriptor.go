package object

// GetSet is a descriptor written in Go, or the descriptor of one of a class's
// __slots__. Its receiver is checked before Get or Set is called.
type GetSet struct {
	Header
	Name  *Str
	Owner *Type
	Doc   string
	// Get returns Nil for an attribute that is missing.
	Get UnaryFunc
	// Set deletes when x is Nil. It is nil if the attribute is read-only.
	Set func(t *Thread, v, x Value) error
	// Slot is the index in __slots__, or -1.
	Slot int
}

// NewSlotDescriptor returns the descriptor for the slot of owner's instances
// with the index, which counts the slots of its bases too.
func NewSlotDescriptor(owner *Type, name *Str, index int) *GetSet {
	return &GetSet{
		Header: MemberType.ObjectHeader(), Name: name, Owner: owner, Slot: index,
		Get: func(_ *Thread, v Value) (Value, error) { return slotField(v, index).Load(), nil },
		Set: func(t *Thread, v, x Value) error {
			t.Acquire(AttrLock(v))
			defer t.Release(AttrLock(v))
			if x.IsNil() && slotField(v, index).Load().IsNil() {
				return NewException(AttributeError, name.Value())
			}
			slotField(v, index).Store(x)
			return nil
		},
	}
}

// SlotOf returns where v keeps the slot that descr describes, or nil if descr describes
// none of its __slots__. Writing there needs AttrLock(v).
func SlotOf(v, descr Value) *Field {
	if descr.IsNil() || !descr.Is(MemberType) {
		return nil
	}
	if g := (*GetSet)(descr.p); g.Slot >= 0 && g.Owner.admits(descr, v) {
		return slotField(v, g.Slot)
	}
	return nil
}

func init() {
	for _, typ := range []*Type{GetSetType, MemberType} {
		typ.Define(Spec{Slots: Slots{DescrGet: getGetSet, DescrSet: setGetSet}})
	}
}

func getGetSet(t *Thread, descr, instance, _ Value) (Value, error) {
	g := (*GetSet)(descr.p)
	if instance.IsNil() {
		return descr, nil
	}
	if !g.Owner.admits(descr, instance) {
		return Nil, wrongReceiver(g.Name, g.Owner, instance)
	}
	// An attribute may be that of a wrapped object, which may be the wrapper itself.
	if err := t.Enter(" while getting an attribute"); err != nil {
		return Nil, err
	}
	v, err := g.Get(t, instance)
	t.Leave()
	if v.IsNil() && err == nil {
		err = missingFrom(instance.Type().FullName(), instance, g.Name)
	}
	return v, err
}

func setGetSet(t *Thread, descr, instance, x Value) error {
	switch g := (*GetSet)(descr.p); {
	case !g.Owner.admits(descr, instance):
		return wrongReceiver(g.Name, g.Owner, instance)
	case g.Set != nil:
		return g.Set(t, instance, x)
	case descr.Is(MemberType):
		return AttributeError.Errorf("readonly attribute")
	default:
		return AttributeError.Errorf("attribute '%s' of '%s' objects is not writable", g.Name.s, g.Owner.Name())
	}
}

// Property is a property. An accessor that it lacks is Nil.
type Property struct {
	Header
	Getter, Setter, Deleter Field
	Doc, Name               Field
	// DocFromGetter is 1 if Doc was taken from Getter.
	DocFromGetter Word
}

// Decorated is a classmethod or staticmethod. Callable is Nil until __init__.
type Decorated struct {
	Header
	Callable Field
}

// NewDecorated returns classmethod(callable) or staticmethod(callable), without the copied attributes.
func NewDecorated(t *Thread, typ *Type, callable Value) Value {
	d := New[Decorated](t, typ)
	d.Callable.Store(callable)
	return d.Value()
}

// TupleGetter is the descriptor of a named tuple's field.
type TupleGetter struct {
	Header
	Index int
	Doc   Field
}

// Super is a super object. Its fields are nil until __init__, and Self and
// SelfType stay so if it is unbound.
type Super struct {
	Header
	Class, SelfType Ref[Type]
	Self            Field
}

// LookupAfter finds name in the classes that follow class in typ's MRO, or returns Nil.
func (typ *Type) LookupAfter(class *Type, name *Str) Value {
	after := false
	for _, ancestor := range typ.MRO() {
		if after {
			if v := ancestor.Dict().GetStr(name); !v.IsNil() {
				return v
			}
		}
		after = after || ancestor == class
	}
	return Nil
}

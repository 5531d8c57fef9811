package object

// NativeFunc takes arguments as CallKw does. For a method, the first is the receiver.
type NativeFunc = func(t *Thread, args []Value, kw *Tuple) (Value, error)

// Native is a function written in Go. Package bind makes them from signatures.
type Native struct {
	Name *Str
	// Owner is the type that a method belongs to, or nil.
	Owner *Type
	// Module is the module that a function belongs to, or nil.
	Module *Module
	Doc    string
	// Prepare works out the Entry when it is first needed, as most built-ins are never called. It may run more than once.
	Prepare func(n *Native) *Entry
	// Constructor is set for __new__: the same function without the checks of the class.
	Constructor *Native

	// Operator is set for a function that is `a op b`.
	Operator *BinaryOp
	// Pure is set for one that has no effect and runs no Python code, given one number or short str.
	Pure bool

	entry   Ref[Entry]
	special *specialMethod
}

// An Entry holds the ways to call a built-in.
type Entry struct {
	// Direct is the shortest, unless its Func is nil.
	Direct Direct
	// Call takes any arguments. A method's receiver has been checked already.
	Call NativeFunc
	// Arranger is for one that has too many parameters for Direct, or is nil.
	Arranger Arranger
	// Signature is __text_signature__.
	Signature string
}

// Entry returns the ways to call n.
func (n *Native) Entry() *Entry {
	if e := n.entry.Load(); e != nil {
		return e
	}
	return n.prepare()
}

//go:noinline
func (n *Native) prepare() *Entry {
	n.entry.CompareAndSwap(nil, n.Prepare(n))
	return n.entry.Load()
}

// Direct returns the shortest way to call n.
func (n *Native) Direct() *Direct { return &n.Entry().Direct }

// Prepared returns the Prepare for an Entry that exists already.
func Prepared(e *Entry) func(*Native) *Entry { return func(*Native) *Entry { return e } }

// MaxDirect is the most parameters that a DirectFunc has.
const MaxDirect = 4

// DirectFunc takes a value for each parameter, in machine registers.
type DirectFunc = func(t *Thread, a, b, c, d Value) (Value, error)

// Direct describes a built-in that has few parameters, and neither *args nor **kwargs.
type Direct struct {
	Func DirectFunc
	// Needs and Takes bound the number of positional arguments.
	Needs, Takes int
	Defaults     [MaxDirect]Value
	// Keywords names the parameters that are not positional-only.
	Keywords [MaxDirect]*Str
}

// Fits reports whether d takes n positional arguments.
func (d *Direct) Fits(n int) bool { return d.Func != nil && d.Needs <= n && n <= d.Takes }

// An Arranger plans the calls of a built-in that have count arguments, of which kw names the last. It returns nil if they fail.
type Arranger interface {
	Arrange(count int, kw *Tuple) *Arrangement
}

// An Arrangement calls Func with Defaults, once each argument is at its place among them.
type Arrangement struct {
	Func     func(t *Thread, values []Value) (Value, error)
	Defaults []Value
	Places   []int
}

// Builtin is the object for a Native: a function, a method descriptor, or a
// method bound to Self.
type Builtin struct {
	Header
	*Native
	Self Value
}

// NewBuiltin returns n as an object of one of the types whose struct is Builtin.
func NewBuiltin(typ *Type, n *Native) *Builtin {
	return &Builtin{Header: typ.ObjectHeader(), Native: n}
}

// AsBuiltin returns v if it is a built-in function or method of any type.
func AsBuiltin(v Value) (*Builtin, bool) {
	switch v.Type() {
	case BuiltinType, MethodDescriptorType, WrapperDescriptorType, ClassMethodDescriptorType, MethodWrapperType:
		return (*Builtin)(v.p), true
	}
	return nil, false
}

// QualName returns the name with its owner's, as in "list.append".
func (n *Native) QualName() string {
	if n.Owner == nil {
		return n.Name.s
	}
	return n.Owner.QualName().s + "." + n.Name.s
}

func init() {
	BuiltinType.Define(Spec{Slots: Slots{Call: callBuiltin}})
	MethodWrapperType.Define(Spec{Slots: Slots{Call: callBuiltin}})
	MethodDescriptorType.Define(Spec{Slots: Slots{Call: callMethodDescriptor, DescrGet: bindDescriptorAs(BuiltinType)}})
	WrapperDescriptorType.Define(Spec{Slots: Slots{Call: callMethodDescriptor, DescrGet: bindDescriptorAs(MethodWrapperType)}})
	ClassMethodDescriptorType.Define(Spec{Slots: Slots{Call: callClassMethodDescriptor, DescrGet: bindClassMethodDescriptor}})
}

// Invoke calls n.
func (n *Native) Invoke(t *Thread, args []Value, kw *Tuple) (Value, error) {
	return n.InvokeOn(t, Nil, args, kw)
}

// InvokeOn calls n with first before args, unless it is Nil. Built-ins can call
// each other without end, so it counts as recursion.
func (n *Native) InvokeOn(t *Thread, first Value, args []Value, kw *Tuple) (result Value, err error) {
	if t.nesting >= maxNesting {
		return Nil, tooDeep(" while calling a Python object")
	}
	t.nesting++
	skip := 1
	if first.IsNil() {
		skip = 0
	}
	entry := n.Entry()
	switch d := &entry.Direct; {
	case kw == nil && d.Fits(skip+len(args)):
		x := d.Defaults
		if skip != 0 {
			x[0] = first
		}
		for i, arg := range args {
			x[skip+i] = arg
		}
		result, err = d.Func(t, x[0], x[1], x[2], x[3])
	case skip == 0:
		result, err = entry.Call(t, args, kw)
	default:
		pushed := t.prepend(first, args)
		result, err = entry.Call(t, pushed, kw)
		t.Pop(pushed)
	}
	t.nesting--
	return result, err
}

func callBuiltin(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	b := (*Builtin)(callee.p)
	return b.InvokeOn(t, b.Self, args, kw)
}

func callMethodDescriptor(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	b := (*Builtin)(callee.p)
	positional, _ := SplitArgs(args, kw)
	isWrapper := callee.Is(WrapperDescriptorType)
	switch {
	case len(positional) > 0 && b.Owner.Accepts(args[0]):
		return b.Invoke(t, args, kw)
	case len(positional) > 0 && isWrapper:
		return Nil, TypeError.Errorf("descriptor '%s' requires a '%s' object but received a '%s'", b.Name.s, b.Owner.Name(), args[0].TypeName())
	case len(positional) > 0:
		return Nil, wrongReceiver(b.Name, b.Owner, args[0])
	case isWrapper:
		return Nil, b.needsArgument()
	}
	return Nil, TypeError.Errorf("unbound method %s() needs an argument", b.QualName())
}

func (b *Builtin) needsArgument() error {
	return TypeError.Errorf("descriptor '%s' of '%s' object needs an argument", b.Name.s, b.Owner.Name())
}

func (n *Native) boundAs(typ *Type, self Value) Value {
	b := NewWords[Builtin]()
	b.Header, b.Native, b.Self = typ.ObjectHeader(), n, self
	return b.Value()
}

func bindDescriptorAs(bound *Type) func(t *Thread, descr, instance, owner Value) (Value, error) {
	return func(_ *Thread, descr, instance, _ Value) (Value, error) {
		b := (*Builtin)(descr.p)
		if instance.IsNil() {
			return descr, nil
		}
		if !b.Owner.admits(descr, instance) {
			return Nil, wrongReceiver(b.Name, b.Owner, instance)
		}
		return b.boundAs(bound, instance), nil
	}
}

func bindClassMethodDescriptor(_ *Thread, descr, instance, owner Value) (Value, error) {
	b := (*Builtin)(descr.p)
	if owner.IsNil() {
		owner = instance.Type().Value()
	}
	cls, ok := AsType(owner)
	if !ok {
		return Nil, TypeError.Errorf("descriptor '%s' for type '%s' needs a type, not a '%s' as arg 2", b.Name.s, b.Owner.Name(), owner.TypeName())
	}
	if !cls.IsSubtype(b.Owner) {
		return Nil, TypeError.Errorf("descriptor '%s' requires a subtype of '%s' but received '%s'", b.Name.s, b.Owner.Name(), cls.Name())
	}
	return b.boundAs(BuiltinType, owner), nil
}

func callClassMethodDescriptor(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	if positional, _ := SplitArgs(args, kw); len(positional) == 0 {
		return Nil, (*Builtin)(callee.p).needsArgument()
	}
	bound, err := bindClassMethodDescriptor(t, callee, Nil, args[0])
	if err != nil {
		return Nil, err
	}
	return callBuiltin(t, bound, args[1:], kw)
}

// CheckedNew wraps the constructor of owner as its __new__, which Python code
// can call with any class.
func CheckedNew(owner *Type, construct NativeFunc) NativeFunc {
	return func(t *Thread, args []Value, kw *Tuple) (Value, error) {
		name := owner.Name()
		if positional, _ := SplitArgs(args, kw); len(positional) == 0 {
			return Nil, TypeError.Errorf("%s.__new__(): not enough arguments", name)
		}
		cls, ok := AsType(args[0])
		switch {
		case !ok:
			return Nil, TypeError.Errorf("%s.__new__(X): X is not a type object (%s)", name, args[0].TypeName())
		case !cls.IsSubtype(owner) || !cls.layout.extends(owner.layout):
			return Nil, TypeError.Errorf("%s.__new__(%s): %s is not a subtype of %s", name, cls.Name(), cls.Name(), name)
		}
		if static := cls.StaticBase(); static != owner && !static.Instantiable() {
			return Nil, TypeError.Errorf("cannot create '%s' instances", cls.Name())
		} else if static != owner && !static.sharesNew(owner) {
			return Nil, TypeError.Errorf("%s.__new__(%s) is not safe, use %s.__new__()", name, cls.Name(), static.Name())
		}
		return construct(t, args, kw)
	}
}

// sharesNew reports whether owner's __new__ can make instances of the static type typ.
func (typ *Type) sharesNew(owner *Type) bool {
	return isMemberOf(typ.Lookup(nameNew), owner) && (owner != ObjectType || typ == owner || typ.Instantiable())
}

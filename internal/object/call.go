package object

// CallKw calls callee. The last kw.Len() of args are keyword arguments, named
// by the strs in kw; kw is nil, never empty, if there are none. The callee may
// neither change nor keep args.
func CallKw(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	call := callee.Type().Slots().Call
	if call == nil {
		return Nil, notCallable(callee)
	}
	return call(t, callee, args, kw)
}

func notCallable(v Value) error { return TypeError.Errorf("'%s' object is not callable", v.TypeName()) }

// Callable reports whether v can be called.
func Callable(v Value) bool { return v.Type().Slots().Call != nil }

// Call calls callee with positional arguments. It allocates nothing.
func Call(t *Thread, callee Value, args ...Value) (Value, error) {
	if fn, ok := AsFunction(callee); ok && len(args) <= 3 {
		if result, err := CallPlainly(t, fn, argument(args, 0), argument(args, 1), argument(args, 2)); !result.IsNil() || err != nil {
			return result, err
		}
	}
	pushed := t.prepend(callee, args) // nothing else may keep the callee alive
	result, err := CallKw(t, callee, pushed[1:], nil)
	t.Pop(pushed)
	return result, err
}

// CallPlainly is the shortest way into a function that takes up to three arguments as they are. The
// first Nil ends them. It declines with Nil and no error. The VM sets it.
var CallPlainly func(t *Thread, fn *Function, a, b, c Value) (Value, error)

func argument(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return Nil
}

// CallPrepended is CallKw with first before args.
func CallPrepended(t *Thread, callee, first Value, args []Value, kw *Tuple) (Value, error) {
	pushed := t.prepend(first, args)
	result, err := CallKw(t, callee, pushed, kw)
	t.Pop(pushed)
	return result, err
}

func (t *Thread) prepend(first Value, args []Value) []Value {
	pushed := t.Push(len(args) + 1)
	pushed[0] = first
	for i, arg := range args {
		pushed[i+1] = arg
	}
	return pushed
}

// CallDict calls callee with keyword arguments from kwargs, which may be nil.
func CallDict(t *Thread, callee Value, args []Value, kwargs *Dict) (Value, error) {
	if kwargs == nil || kwargs.Len() == 0 {
		return Call(t, callee, args...)
	}
	return callWithPairs(t, callee, args, kwargs.appendPairs(t, make([]Pair, 0, 8)))
}

func callWithPairs(t *Thread, callee Value, args []Value, pairs []Pair) (Value, error) {
	if len(pairs) == 0 {
		return Call(t, callee, args...)
	}
	kw := MakeTuple(len(pairs))
	pushed := t.Push(len(args) + len(pairs))
	defer t.Pop(pushed)
	copy(pushed, args)
	for i, pair := range pairs {
		if !IsStr(pair.Key) {
			return Nil, TypeError.Errorf("keywords must be strings")
		}
		kw.Items()[i], pushed[len(args)+i] = pair.Key, pair.Value
	}
	return CallKw(t, callee, pushed, kw)
}

// SplitArgs separates the arguments of a CallKw into positional and keyword values.
func SplitArgs(args []Value, kw *Tuple) (positional, keywords []Value) {
	if kw == nil {
		return args, nil
	}
	return args[:len(args)-kw.Len()], args[len(args)-kw.Len():]
}

// KeywordDict returns the keyword arguments of a CallKw as a new dict.
func KeywordDict(t *Thread, args []Value, kw *Tuple) *Dict {
	_, values := SplitArgs(args, kw)
	d := NewDictSized(t, len(values))
	for i, v := range values {
		d.setUnshared((*Str)(kw.Items()[i].p), v)
	}
	return d
}

// BindsAsMethod reports whether v, found in a class, acts as if the instance
// were its first argument, so that no bound method need be made.
func BindsAsMethod(v Value) bool {
	s := v.Shape()
	return s == &functionType.root || s == &MethodDescriptorType.root || s == &WrapperDescriptorType.root
}

// BindFound applies the descriptor protocol to found, an attribute of self's type.
func BindFound(t *Thread, found, self Value) (Value, error) {
	if get := found.Type().Slots().DescrGet; get != nil {
		return get(t, found, self, self.Type().Value())
	}
	return found, nil
}

// CallFound calls found, an attribute of self's type, as a method of self.
func CallFound(t *Thread, found, self Value, args ...Value) (Value, error) {
	return CallFoundKw(t, found, self, args, nil)
}

// CallFoundKw is CallFound with keyword arguments.
func CallFoundKw(t *Thread, found, self Value, args []Value, kw *Tuple) (result Value, err error) {
	if fn, ok := AsFunction(found); ok && kw == nil && len(args) < 3 {
		if result, err = CallPlainly(t, fn, self, argument(args, 0), argument(args, 1)); !result.IsNil() || err != nil {
			return result, err
		}
	}
	pushed := t.prepend(self, args)
	if BindsAsMethod(found) {
		result, err = CallKw(t, found, pushed, kw)
	} else if err = t.Enter(" while calling a Python object"); err == nil {
		if found, err = BindFound(t, found, self); err == nil {
			held := t.Hold(found)
			result, err = CallKw(t, found, pushed[1:], kw)
			t.Pop(held)
		}
		t.Leave()
	}
	t.Pop(pushed)
	return result, err
}

// LookupSpecial returns the special method name of v's type, bound to v, or Nil.
func LookupSpecial(t *Thread, v Value, name *Str) (Value, error) {
	found := v.Type().Lookup(name)
	if found.IsNil() {
		return Nil, nil
	}
	return BindFound(t, found, v)
}

// CallSpecial calls the special method name of v's type, or returns Nil if there is none.
func CallSpecial(t *Thread, v Value, name *Str, args ...Value) (Value, error) {
	found := v.Type().Lookup(name)
	if found.IsNil() {
		return Nil, nil
	}
	return CallFound(t, found, v, args...)
}

// CallMethod is v.name(*args).
func CallMethod(t *Thread, v Value, name *Str, args ...Value) (Value, error) {
	if found := PlainMethod(v, name); !found.IsNil() {
		return CallFound(t, found, v, args...)
	}
	method, err := GetAttr(t, v, name)
	if err != nil {
		return Nil, err
	}
	return Call(t, method, args...)
}

func init() { TypeType.Define(Spec{Slots: Slots{Call: callType}}) }

func callType(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	typ := (*Type)(callee.p)
	if typ == TypeType && kw == nil && len(args) == 1 {
		return args[0].Type().Value(), nil
	}
	if typ == TypeType {
		if err := checkTypeCall(args, kw); err != nil {
			return Nil, err
		}
	}
	if kw == nil && typ.root.kind == kindException && typ.onlyStoresArgs() {
		return AllocException(t, typ, args).Value(), nil
	}
	v, err := callNew(t, typ, args, kw)
	if err != nil || !v.IsA(typ) {
		return v, err
	}
	init := v.Type().Lookup(nameInit)
	if init.IsNil() || isMemberOf(init, ObjectType) && v.Type() == typ {
		return v, nil // object.__new__ has made the same checks
	}
	result, err := CallFoundKw(t, init, v, args, kw)
	if err == nil && !result.IsNone() {
		err = BadInitResult(result)
	}
	return v, err
}

func checkTypeCall(args []Value, kw *Tuple) error {
	switch positional, _ := SplitArgs(args, kw); len(positional) {
	case 1:
		return TypeError.Errorf("type() takes no keyword arguments")
	case 3:
		return nil
	}
	return TypeError.Errorf("type() takes 1 or 3 arguments")
}

// BadInitResult returns the error for an __init__ that returned result.
func BadInitResult(result Value) error {
	return TypeError.Errorf("__init__() should return None, not '%s'", result.TypeName())
}

func isMemberOf(v Value, owner *Type) bool {
	b, ok := AsBuiltin(v)
	return ok && b.Owner == owner
}

func callNew(t *Thread, typ *Type, args []Value, kw *Tuple) (result Value, err error) {
	found := typ.Lookup(nameNew)
	if found.IsNil() || isMemberOf(found, ObjectType) && !typ.Instantiable() || typ.Has(NoNew) {
		return Nil, TypeError.Errorf("cannot create '%s' instances", typ.Name())
	}
	if b, ok := AsBuiltin(found); ok && b.Constructor != nil && (b.Owner == typ || typ.StaticBase().sharesNew(b.Owner)) {
		return b.Constructor.InvokeOn(t, typ.Value(), args, kw)
	}
	if err := t.Enter(" while calling a Python object"); err != nil {
		return Nil, err
	}
	if found, err = BindToClass(t, found, typ); err == nil {
		result, err = CallPrepended(t, found, typ.Value(), args, kw)
	}
	t.Leave()
	return result, err
}

// BindToClass applies the descriptor protocol to found, an attribute of typ, for access through the class.
func BindToClass(t *Thread, found Value, typ *Type) (Value, error) {
	if get := found.Type().Slots().DescrGet; get != nil {
		return get(t, found, Nil, typ.Value())
	}
	return found, nil
}

package object

// Call0, Call1 and Call2 are Call for built-ins that call a function over and over, such as a key or a
// factory. They go straight into another built-in, so they may leave its arguments off the value stack.

// Call0 is callee().
func Call0(t *Thread, callee Value) (Value, error) {
	switch callee {
	case listType.Value():
		return NewList(t).Value(), nil
	case intType.Value():
		return SmallInt(0), nil
	case floatType.Value():
		return Float(0), nil
	case setType.Value():
		return NewSet(t).Value(), nil
	case dictType.Value():
		return NewDict(t).Value(), nil
	}
	return Call(t, callee)
}

// Call1 is callee(x).
func Call1(t *Thread, callee, x Value) (Value, error) { return Call2(t, callee, x, Nil) }

// Call2 is callee(x, y), or callee(x) if y is Nil.
func Call2(t *Thread, callee, x, y Value) (result Value, err error) {
	switch s := callee.Shape(); {
	case s == &functionType.root:
		if result, err = CallPlainly(t, (*Function)(callee.p), x, y, Nil); err != nil || !result.IsNil() {
			return result, err
		}
	case s == &MethodType.root:
		if m := (*Method)(callee.p); m.Func.hasShape(&functionType.root) {
			if result, err = CallPlainly(t, (*Function)(m.Func.p), m.Self, x, y); err != nil || !result.IsNil() {
				return result, err
			}
		}
	case t.nesting < maxNesting && !s.Type.Has(Heap):
		return callBuiltIn(t, callee, x, y)
	}
	return callPushing(t, callee, x, y)
}

// callBuiltIn is Call2 for an instance of a built-in type.
func callBuiltIn(t *Thread, callee, x, y Value) (result Value, err error) {
	n := 2
	if y.IsNil() {
		n = 1
	}
	switch s := callee.Shape(); s {
	case &BuiltinType.root, &MethodDescriptorType.root, &MethodWrapperType.root:
		b := (*Builtin)(callee.p)
		d, a, second, third := b.Direct(), x, y, Nil
		if !b.Self.IsNil() {
			a, second, third, n = b.Self, x, y, n+1
		} else if s != &BuiltinType.root && !b.Owner.Accepts(x) {
			break
		}
		if !d.Fits(n) {
			break
		}
		if third.IsNil() {
			if third = d.Defaults[2]; second.IsNil() {
				second = d.Defaults[1]
			}
		}
		t.nesting++
		result, err = d.Func(t, a, second, third, d.Defaults[3])
		t.nesting--
		return result, err
	default:
		if apply := s.Type.Slots().Apply; apply != nil {
			t.nesting++
			result, err = apply(t, callee, x, y)
			if t.nesting--; err != nil || !result.IsNil() {
				return result, err
			}
		}
	}
	return callPushing(t, callee, x, y)
}

func callPushing(t *Thread, callee, x, y Value) (Value, error) {
	call := callee.Type().Slots().Call
	if call == nil {
		return Nil, notCallable(callee)
	}
	pushed := t.Push(3)
	pushed[0], pushed[1], pushed[2] = callee, x, y
	args := pushed[1:]
	if y.IsNil() {
		args = pushed[1:2]
	}
	result, err := call(t, callee, args, nil)
	t.Pop(pushed)
	return result, err
}

func init() { TypeType.Define(Spec{Slots: Slots{Apply: convert}}) }

// convert is the Apply slot of classes, for those that are mapped over items to convert them.
func convert(t *Thread, class, x, y Value) (Value, error) {
	if !y.IsNil() {
		return Nil, nil
	}
	switch class {
	case strType.Value():
		return valueOrError(StrOf(t, x))
	case listType.Value():
		return valueOrError(ToList(t, x))
	case tupleType.Value():
		return valueOrError(ToTuple(t, x))
	case intType.Value():
		return Hooks.IntOf(t, x)
	case floatType.Value():
		return Hooks.FloatOf(t, x)
	}
	return Nil, nil
}

func valueOrError[T interface{ Value() Value }](result T, err error) (Value, error) {
	if err != nil {
		return Nil, err
	}
	return result.Value(), nil
}

package vm

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// arguments returns the registers of a call's arguments, and its keywords.
func (f *Frame) arguments(in *instr) ([]reg, *object.Tuple) {
	list := in.operands()[f.regs.firstArgument(in):]
	if in.k == 0 {
		return list, nil
	}
	return list, f.unit.keywords[in.k-1]
}

func call(t *thread, f *Frame, in *instr) error {
	callee := f.regs.get(in.b)
	list, kw := f.arguments(in)
	c := in.callee()
	if c.Callee != callee {
		if fn, ok := object.AsFunction(callee); ok {
			return t.callFrom(f, fn, object.Nil, list, kw, exitToCaller)
		}
		if method, ok := object.AsMethod(callee); ok {
			if fn, ok := object.AsFunction(method.Func); ok {
				return t.callFrom(f, fn, method.Self, list, kw, exitToCaller)
			}
		} else if (c == ops.NoCall || t.sampled()) && isLasting(callee) {
			setCache(in, ops.PlanCall(callee, len(list), kw != nil))
		}
		return t.callGeneric(f, in, callee, list, kw)
	}
	switch c.Kind {
	case ops.CallQuick:
		if len(list) != c.Count {
			break
		}
		var x [3]object.Value
		f.regs.gather(x[:], list)
		if v, err := c.Quick(&t.Thread, x[0], x[1], x[2]); !v.IsNil() || err != nil {
			return f.give(in, v, err)
		}
	case ops.CallInit, ops.CallNew:
		if c.Constructs() {
			return t.construct(f, c, list, kw)
		} else if t.sampled() {
			setCache(in, ops.NoCall)
		}
	}
	return t.callGeneric(f, in, callee, list, kw)
}

// isLasting reports whether callee is worth a cache, which keeps it alive.
func isLasting(callee object.Value) bool {
	if b, ok := object.AsBuiltin(callee); ok {
		return b.Self.IsNil()
	}
	_, isClass := object.AsType(callee)
	return isClass
}

func (t *thread) callGeneric(f *Frame, in *instr, callee object.Value, list []reg, kw *object.Tuple) (err error) {
	args := t.Push(len(list))
	f.regs.gather(args, list)
	var v object.Value
	if n := exactNative(callee, args); n != nil && kw == nil {
		v, err = n.Exact(&t.Thread, args)
	} else {
		v, err = object.CallKw(&t.Thread, callee, args, kw)
	}
	t.Pop(args)
	if err == nil && v.IsNil() {
		return object.SystemError.Errorf("%s returned nothing without raising an exception", object.SafeRepr(&t.Thread, callee))
	}
	if err = f.give(in, v, err); err == nil {
		err = t.Poll()
	}
	return err
}

// exactNative returns callee's Native if it can take args as they are, or nil.
func exactNative(callee object.Value, args []object.Value) *object.Native {
	switch callee.Type() {
	case object.BuiltinType:
		if b := object.Unchecked[object.Builtin](callee); b.Arity == len(args) && b.Self.IsNil() {
			return b.Native
		}
	case object.MethodDescriptorType:
		if b := object.Unchecked[object.Builtin](callee); b.Arity == len(args) && (args[0].Is(b.Owner) || b.Owner.Accepts(args[0])) {
			return b.Native
		}
	}
	return nil
}

func (t *thread) construct(f *Frame, c *ops.CallCache, list []reg, kw *object.Tuple) error {
	if c.Kind == ops.CallNew {
		return t.callFrom(f, c.Function, c.Callee, list, kw, exitNew)
	}
	instance := object.NewInstance(&t.Thread, object.Unchecked[object.Type](c.Callee).InstanceShape())
	err := t.callFrom(f, c.Function, instance, list, kw, exitInit)
	if err == nil {
		t.frame.kept = instance
	}
	return err
}

// callFrom pushes a frame for fn, with arguments from f's registers after first, unless that is Nil.
func (t *thread) callFrom(f *Frame, fn *object.Function, first object.Value, list []reg, kw *object.Tuple, exit exit) error {
	u, regs, err := t.reserve(fn)
	if err != nil {
		return err
	}
	skip := pick(first.IsNil(), 0, 1)
	if kw == nil && u.simpleArgs == skip+len(list) {
		regs[0] = first
		f.regs.gather(regs[skip:], list)
	} else if err = t.bindFrom(f, fn, u, regs, first, list, kw); err != nil {
		t.Pop(regs)
		return err
	}
	t.link(fn, u, regs, exit)
	return nil
}

func (t *thread) bindFrom(f *Frame, fn *object.Function, u *unit, regs []object.Value, first object.Value, list []reg, kw *object.Tuple) error {
	args := t.Push(len(list) + 1)
	defer t.Pop(args)
	args[0] = first
	f.regs.gather(args[1:], list)
	return bindArguments(&t.Thread, fn, u, regs, args[pick(first.IsNil(), 1, 0):], kw)
}

// callInline pushes a frame for a function that an instruction other than a call runs.
func (t *thread) callInline(fn *object.Function, exit exit, args ...object.Value) error {
	t.noteCall()
	return t.push(fn, args, nil, exit)
}

func (t *thread) push(fn *object.Function, args []object.Value, kw *object.Tuple, exit exit) error {
	u, regs, err := t.reserve(fn)
	if err != nil {
		return err
	}
	if kw == nil && u.simpleArgs == len(args) {
		for i, arg := range args {
			regs[i] = arg
		}
	} else if err = bindArguments(&t.Thread, fn, u, regs, args, kw); err != nil {
		t.Pop(regs)
		return err
	}
	t.link(fn, u, regs, exit)
	return nil
}

func returnValue(t *thread, f *Frame, in *instr) error { return t.leave(f, f.regs.get(in.b)) }

// leave ends the top frame, f, with the result v.
func (t *thread) leave(f *Frame, v object.Value) error {
	exit, caller := f.exit&^exitSeen, f.back
	switch exit {
	case exitToGo, exitResumed:
		t.result, t.yielded = v, false
		t.pop(f)
		return toGo{}
	case exitInit:
		if !v.IsNone() {
			t.result = v
			t.pop(f)
			return object.BadInitResult(v)
		}
		v = f.kept
	case exitOperator:
		if v == object.NotImplemented {
			t.pop(f)
			return finishOperator(t, caller, caller.pc)
		}
	case exitNew:
		if class := caller.regs.get(caller.pc.b); v.Type().Value() != class {
			t.result = v
			t.pop(f)
			return t.finishNew(caller, class, v)
		}
	case exitForIter:
		t.pop(f)
		return nil
	}
	caller.regs.set(caller.pc.a, v)
	t.pop(f)
	return caller.jumpIf(caller.pc, exit == exitSend, nil)
}

func (t *thread) finishNew(f *Frame, class, v object.Value) error {
	list, kw := f.arguments(f.pc)
	args := t.Push(len(list))
	defer t.Pop(args)
	f.regs.gather(args, list)
	typ, ok := object.AsType(class)
	if !ok { // f_locals has replaced the variable that held it
		return f.give(f.pc, v, nil)
	}
	return f.give(f.pc, v, ops.InitAfterNew(&t.Thread, typ, v, args, kw))
}

package vm

import (
	"unsafe"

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
	r := f.regs
	callee, first := r.get(in.b), r.firstArgument(in)
	c := in.callee()
	if c.Callee != callee || c.Count != int(in.n)-first {
		return t.callUnplanned(f, in, callee)
	}
	if c.Kind != ops.CallDirect {
		return t.callPlanned(f, in, c)
	}
	x := c.Values
	for i := range c.Count {
		x[c.Places[i&3]&3] = r.get(in.operand(first + i))
	}
	if c.Receiver == nil || x[0].Is(c.Receiver) || c.Receiver.Accepts(x[0]) {
		v, err := c.Direct(&t.Thread, x[0], x[1], x[2], x[3])
		return t.finishDirect(f, in, v, err)
	}
	return t.callGeneric(f, in, callee, nil)
}

func (t *thread) callPlanned(f *Frame, in *instr, c *ops.CallCache) error {
	switch {
	case c.Kind == ops.CallGeneric:
	case c.Kind == ops.CallArranged:
		if list, _ := f.arguments(in); c.Receiver == nil || c.Receiver.Accepts(f.regs.get(list[0])) {
			return t.callArranged(f, in, c.Arrangement, list)
		}
	case c.Kind == ops.CallStatic:
		return t.callGeneric(f, in, c.Callee, c)
	case !c.Constructs():
		if t.sampled() {
			setCache(in, ops.NoCall)
		}
	default:
		return t.construct(f, in, c)
	}
	return t.callGeneric(f, in, c.Callee, nil)
}

// construct calls a class as c says, which Constructs.
func (t *thread) construct(f *Frame, in *instr, c *ops.CallCache) error {
	switch {
	case c.Kind == ops.CallNew:
		return t.callFrom(f, in, c.Function, c.Callee, exitNew)
	case c.Kind == ops.CallBuiltOn && c.Function == nil:
		return t.callGeneric(f, in, c.Callee, c)
	case c.Kind == ops.CallBuiltOn:
		list, kw := f.arguments(in)
		args := t.Push(len(list))
		f.regs.gather(args, list)
		instance, err := c.New.InvokeOn(&t.Thread, c.Callee, args, kw)
		if t.Pop(args); err != nil {
			return err
		}
		return t.callFrom(f, in, c.Function, instance, exitInit)
	}
	instance := object.NewInstance(&t.Thread, object.Unchecked[object.Type](c.Callee).InstanceShape())
	if c.Function == nil {
		return f.give(in, instance, nil)
	}
	return t.callFrom(f, in, c.Function, instance, exitInit)
}

func (t *thread) callUnplanned(f *Frame, in *instr, callee object.Value) error {
	if fn, ok := object.AsFunction(callee); ok {
		return t.callFrom(f, in, fn, object.Nil, exitToCaller)
	}
	if method, ok := object.AsMethod(callee); ok {
		if fn, ok := object.AsFunction(method.Func); ok {
			return t.callFrom(f, in, fn, method.Self, exitToCaller)
		}
	} else if c := in.callee(); c.Kind == ops.CallInstance && c.Shape == callee.Shape() && c.Binding.Valid() {
		return t.callFrom(f, in, c.Function, callee, exitToCaller)
	} else if c == ops.NoCall || t.sampled() {
		list, kw := f.arguments(in)
		if c := ops.PlanCall(callee, len(list), kw); c != nil {
			setCache(in, c)
		} else if method, ok := object.AsBuiltin(callee); ok && !in.callee().Bound {
			setCache(in, ops.PlanBound(method, len(list), kw))
		}
	}
	if list, kw := f.arguments(in); !callee.Is(object.BuiltinType) {
		if c := ops.SharedConstruction(callee, len(list)); c != nil {
			return t.construct(f, in, c)
		}
	} else if kw == nil {
		if b := object.Unchecked[object.Builtin](callee); b.Direct().Fits(len(list) + pick(b.Self.IsNil(), 0, 1)) {
			return t.callDirect(f, in, b, list)
		}
	}
	return t.callGeneric(f, in, callee, nil)
}

func (t *thread) callArranged(f *Frame, in *instr, plan *object.Arrangement, list []reg) error {
	values := t.Push(len(plan.Defaults))
	placed := registers{unsafe.Pointer(unsafe.SliceData(values))}
	for i, v := range plan.Defaults { // the plan and the caller's registers keep them all alive
		placed.setWord(reg(i), v.Word())
	}
	for i, from := range list {
		placed.setWord(reg(plan.Places[i]), f.regs.word(from))
	}
	v, err := plan.Func(&t.Thread, values)
	t.Pop(values)
	return t.finishDirect(f, in, v, err)
}

// callDirect calls a built-in whose Direct fits the arguments.
func (t *thread) callDirect(f *Frame, in *instr, b *object.Builtin, list []reg) error {
	d := b.Direct()
	x, skip := d.Defaults, 0
	if !b.Self.IsNil() {
		x[0], skip = b.Self, 1
	}
	for i, from := range list {
		x[(skip+i)&3] = f.regs.get(from)
	}
	v, err := d.Func(&t.Thread, x[0], x[1], x[2], x[3])
	return t.finishDirect(f, in, v, err)
}

// finishDirect follows a DirectFunc, which may have declined.
func (t *thread) finishDirect(f *Frame, in *instr, v object.Value, err error) error {
	if err != nil {
		return err
	} else if v.IsNil() {
		return t.callGeneric(f, in, f.regs.get(in.b), nil)
	}
	return t.finishCall(f, in, v)
}

// callGeneric calls callee through its slot, or else through static, a record that can Construct.
func (t *thread) callGeneric(f *Frame, in *instr, callee object.Value, static *ops.CallCache) (err error) {
	list, kw := f.arguments(in)
	args := t.Push(len(list))
	f.regs.gather(args, list)
	var v object.Value
	if static != nil {
		v, err = static.Construct(&t.Thread, args, kw)
	} else {
		v, err = object.CallKw(&t.Thread, callee, args, kw)
	}
	t.Pop(args)
	switch {
	case err != nil:
		return err
	case v.IsNil():
		return ops.ReturnedNothing(&t.Thread, callee)
	}
	return t.finishCall(f, in, v)
}

// finishCall polls, and gives the result of a built-in.
func (t *thread) finishCall(f *Frame, in *instr, v object.Value) (err error) {
	if t.Requested() {
		held := t.Push(1) // where a search for live objects finds it
		held[0] = v
		err = t.SwitchPoint()
		t.Pop(held)
	}
	return f.give(in, v, err)
}

// callFrom pushes a frame for fn, with the arguments of the call in after first, unless that is Nil.
func (t *thread) callFrom(f *Frame, in *instr, fn *object.Function, first object.Value, exit exit) error {
	list, kw := f.arguments(in)
	skip := pick(first.IsNil(), 0, 1)
	if u := lowered(fn.Code.Load()); u != nil && t.room(u) && f.placeArguments(registers{t.TopPointer()}, fn, u, first, list, kw) {
		t.launch(fn, u, exit)
	} else {
		args := append(make([]object.Value, 0, 8), first)[:skip]
		for _, from := range list {
			args = append(args, f.regs.get(from))
		}
		if err := t.pushBound(fn, args, namesIn(kw), exit); err != nil {
			return err
		}
	}
	if exit != exitToCaller {
		t.frame.kept = first
	}
	return nil
}

// callInline pushes a frame for a function that an instruction other than a call runs.
func (t *thread) callInline(fn *object.Function, exit exit, args ...object.Value) error {
	t.noteCall()
	return t.push(fn, args, nil, exit)
}

// push pushes a frame for a call of fn.
func (t *thread) push(fn *object.Function, args []object.Value, kw *object.Tuple, exit exit) error {
	u := lowered(fn.Code.Load())
	if kw != nil || u == nil || u.simpleArgs != len(args) || !t.room(u) {
		return t.pushBound(fn, args, namesIn(kw), exit)
	}
	regs := registers{t.TopPointer()}
	for i, arg := range args {
		regs.set(reg(i), arg)
	}
	t.launch(fn, u, exit)
	return nil
}

func namesIn(kw *object.Tuple) []object.Value {
	if kw == nil {
		return nil
	}
	return kw.Items()
}

// pushSpread pushes a frame for callee(*args, **kwargs), and reports whether it could. kwargs may be nil.
func (t *thread) pushSpread(callee object.Value, args []object.Value, kwargs *object.Dict) (bool, error) {
	const few = 8
	if kwargs != nil && kwargs.Len() == 0 {
		kwargs = nil
	}
	fn, first, exit := t.functionBehind(callee)
	if fn == nil || kwargs != nil && !t.MayRead(&kwargs.Lock) {
		return false, nil
	} else if kwargs == nil && first.IsNil() {
		return true, t.push(fn, args, nil, exit)
	}
	all, names := make([]object.Value, 0, 2*few), make([]object.Value, 0, few)
	if !first.IsNil() {
		all = append(all, first)
	}
	if all = append(all, args...); kwargs != nil {
		for pair, next := kwargs.Next(0); !pair.Key.IsNil(); pair, next = kwargs.Next(next) {
			if !pair.Key.Is(object.StrType) {
				return false, nil
			}
			all, names = append(all, pair.Value), append(names, pair.Key)
		}
	}
	err := t.pushBound(fn, all, names, exit)
	if err == nil && exit == exitInit {
		t.frame.kept = first
	}
	return true, err
}

// functionBehind returns the function that a call of callee amounts to, or nil, and the argument that goes first, or Nil.
func (t *thread) functionBehind(callee object.Value) (fn *object.Function, first object.Value, exit exit) {
	if method, ok := object.AsMethod(callee); ok {
		callee, first = method.Func, method.Self
	} else if c := ops.SharedConstruction(callee, 1); c != nil && c.Kind == ops.CallInit {
		return c.Function, object.NewInstance(&t.Thread, object.Unchecked[object.Type](callee).InstanceShape()), exitInit
	}
	fn, _ = object.AsFunction(callee)
	return fn, first, exitToCaller
}

// pushBound is push for the calls that need more than a copy of their arguments.
func (t *thread) pushBound(fn *object.Function, args, names []object.Value, exit exit) (err error) {
	u := lowered(fn.Code.Load())
	if u == nil || !t.room(u) {
		held := t.Push(len(args) + 1) // for a search for garbage during the poll
		held[copy(held, args)] = fn.Value()
		if err = t.prepare(); err == nil {
			u, err = t.unitOf(fn.Code.Load())
		}
		if t.Pop(held); err != nil {
			return err
		}
	}
	// Binding can run Python code, so the registers are reserved meanwhile.
	regs := t.Push(u.capacity)
	if err = bindArguments(&t.Thread, fn, u, regs, args, names); err != nil {
		t.Pop(regs)
		return err
	}
	t.Top -= u.frameBytes
	t.launch(fn, u, exit)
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
		if class := f.kept; v.Type().Value() != class {
			t.result = v
			t.pop(f)
			return t.finishNew(caller, class, v)
		}
	case exitSpecial:
		name := object.Unchecked[object.Str](f.kept)
		t.result = v
		t.pop(f)
		return t.finishSpecial(caller, name, t.takeResult())
	case exitForIter:
		t.pop(f)
		return nil
	case exitSend:
		if caller.pc.opcode() == OpCall {
			t.result = v
			t.pop(f)
			return t.finishResuming(caller, t.takeResult())
		}
	}
	caller.regs.set(caller.pc.a, v)
	t.pop(f)
	return t.jumpIf(caller, caller.pc, exit == exitSend, nil)
}

func (t *thread) finishNew(f *Frame, class, v object.Value) error {
	list, kw := f.arguments(f.pc)
	args := t.Push(len(list))
	defer t.Pop(args)
	f.regs.gather(args, list)
	return f.give(f.pc, v, ops.InitAfterNew(&t.Thread, object.Unchecked[object.Type](class), v, args, kw))
}

package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func (b *builder) call() {
	in := b.in()
	if in.C != 0 {
		if receiver := b.get(in.List[0]); !receiver.bound && !receiver.known {
			b.branch(b.isZero(b.ref(receiver)), func() { b.callOn(in.List[1:]) }, func() { b.callOn(in.List) })
			return
		} else if !receiver.bound {
			b.callOn(in.List[1:])
			return
		}
	}
	b.callOn(in.List)
}

func (b *builder) callOn(list []vm.Reg) {
	in := b.in()
	callee, c := b.get(in.B), in.Call
	switch {
	case b.callIfKnown(callee, b.gather(list), in.Keywords):
		return
	case b.isNewFunction(callee):
		b.callFunctionAs(b.newCallee(callee), b.gather(list))
		return
	case c.Kind == ops.CallInstance && c.Binding.Valid() && callee.choices == nil:
		b.byShapeOr(callee, []*object.Shape{c.Shape}, in.Failures > 0, func() { b.callUnforeseen(list) }, func(int) {
			b.bindingHolds(c.Binding)
			b.invoke(c.Function, append([]value{b.get(in.B)}, b.gather(list)...), in.Keywords, vm.ToCaller, dead.value)
		})
		return
	case c.Bound:
		b.callBound(c, callee, list)
		return
	}
	if callee.choices != nil {
		for _, choice := range *callee.choices {
			if !b.when(equal(b.ref(callee), b.word(choice)), func() { b.callKnown(object.Unchecked[object.Function](choice), list) }) {
				return
			}
		}
		if in.Failures == 0 {
			b.bail(vm.Guard)
		} else {
			b.callOneOf(list, *callee.choices)
		}
		return
	}
	switch planned := !c.Callee.IsNil() && c.Count == len(list) && (!callee.known || callee.constant == c.Callee); {
	case len(in.Callees) > 1 && len(in.Callees) < vm.MaxRecordedCallees:
		b.callOneOf(list, nil)
	case planned && (constructs(c) || callee.known || in.Failures == 0 || intrinsics[c.Name] != nil):
		b.callAsPlanned(c, list)
	case c == ops.NoCall && callee.known && ops.PlanCall(callee.constant, len(list), in.Keywords) != nil:
		b.unreached()
	case in.Functions != nil || in.Methods != nil:
		b.callOneOf(list, nil)
	case in.CallsOthers && c.Function == nil:
		b.callAny(list)
	default:
		b.callUnforeseen(list)
	}
}

func constructs(c *ops.CallCache) bool { return c.Kind == ops.CallInit || c.Kind == ops.CallNew }

func (b *builder) callAsPlanned(c *ops.CallCache, list []vm.Reg) {
	if in := b.in(); constructs(c) {
		b.construct(c, list)
	} else {
		b.require(b.get(in.B), c.Callee)
		b.callBuiltin(c, &arguments{b, b.gather(list), list, in.Seen})
	}
}

// callUnforeseen has a short way for a function that takes the arguments as they are.
func (b *builder) callUnforeseen(list []vm.Reg) {
	if in := b.in(); in.Keywords == nil {
		b.callUnknown(b.get(in.B), b.gather(list))
	} else {
		b.generic()
	}
}

// callIfKnown calls a constant function, or one that has just been bound, and reports whether callee is either.
func (b *builder) callIfKnown(callee value, args []value, keywords *object.Tuple) bool {
	if callee.virtual != 0 && b.knownShape(callee).Type == object.MethodType {
		parts := b.objects[callee.virtual-1].words
		callee, args = parts[1], append([]value{parts[2]}, args...)
	}
	fn, ok := object.AsFunction(callee.constant.OrNone())
	if ok {
		b.invoke(fn, args, keywords, vm.ToCaller, dead.value)
	}
	return ok
}

func (b *builder) callKnown(fn *object.Function, list []vm.Reg) {
	b.invoke(fn, b.gather(list), b.in().Keywords, vm.ToCaller, dead.value)
}

// invoke translates the current instruction as a call of fn, inline if it can.
func (b *builder) invoke(fn *object.Function, args []value, keywords *object.Tuple, returns vm.Return, kept value) {
	b.invokeThen(knownCallee(fn), args, keywords, returns, kept, b.produce)
}

// callFunctionAs is invoke for an ordinary call.
func (b *builder) callFunctionAs(fn callee, args []value) {
	b.invokeThen(fn, args, b.in().Keywords, vm.ToCaller, dead.value, b.produce)
}

// invokeThen is invoke for a call whose result, if it is inlined, goes to then.
func (b *builder) invokeThen(fn callee, args []value, keywords *object.Tuple, returns vm.Return, kept value, then func(value)) {
	if b.inline(fn, args, keywords, returns, kept, then) {
		return
	}
	code, params := b.bind(fn, args, keywords)
	if code == nil {
		b.generic()
		return
	} else if returns == vm.ToCaller && b.makeGenerator(fn, code, params) {
		return
	}
	b.native.Embedded = append(b.native.Embedded, code.Unit)
	b.callWith(append(params, kept, fn.value), func(words []*ssa.Value, _ *ssa.Block) {
		b.callFunction(words[len(params)+1], b.address(code.Address), b.address(code.FrameBytes), b.address(code.Instrs[0].Address), words[:len(params)], func(frame *ssa.Value) {
			for i, param := range params {
				if i >= code.Code.ArgCount+code.Code.KwOnlyArgCount || !fn.value.known && !slices.Contains(args, param) { // no register of the caller keeps it alive
					b.storeFresh(field(b.load(ssa.Int, field(frame, vm.FrameRegs)), 8*i), words[i])
				}
			}
			if returns != vm.ToCaller {
				b.store(field(frame, vm.FrameExit).sized(1), b.number(int(returns)))
				b.storeFresh(field(frame, vm.FrameKept), words[len(params)])
			}
		})
	})
}

var nameCall = object.Intern("__call__")

func (b *builder) construct(c *ops.CallCache, list []vm.Reg) {
	class, in := object.Unchecked[object.Type](c.Callee), b.in()
	meta := c.Callee.Type()
	called := meta.Bind(nameCall)
	if !c.Constructs() {
		b.bail(vm.Guard)
		return
	}
	b.require(b.get(in.B), c.Callee)
	b.bindingHolds(c.Binding)
	if meta != object.TypeType {
		b.instance(constantValue(c.Callee), c.Callee.Shape())
		b.bindingHolds(called)
	}
	first, returns := constantValue(c.Callee), vm.FromNew
	if c.Kind == ops.CallInit {
		if first, returns = b.newInstance(class), vm.FromInit; first.virtual == 0 {
			b.generic()
			return
		}
	}
	if c.Function == nil {
		b.produce(first)
		return
	}
	b.invoke(c.Function, append([]value{first}, b.gather(list)...), in.Keywords, returns, first)
}

// newInstance returns a blank instance of a plain class, or no virtual object if that is too large.
func (b *builder) newInstance(class *object.Type) value {
	shape := class.InstanceShape()
	if words, prefix := shape.Size(); words <= vm.MaxPooledWords {
		return b.create(shape, prefix, words-prefix)
	}
	return value{}
}

// objectNew translates object.__new__(cls).
func (b *builder) objectNew(a *arguments) bool {
	if len(a.values) != 1 {
		return false
	}
	class, ok := object.AsType(a.values[0].constant.OrNone())
	if !ok || !class.Has(object.Heap) || class.StaticBase() != object.ObjectType || class.Has(object.Abstract) {
		return false
	}
	b.classHolds(class)
	v := b.newInstance(class)
	if ok = v.virtual != 0 && class.Slots().Finalize == nil; ok {
		b.produce(v)
	}
	return ok
}

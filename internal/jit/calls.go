package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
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
	if fn, ok := object.AsFunction(callee.constant.OrNone()); ok {
		b.callKnown(fn, list)
		return
	} else if callee.virtual != 0 && b.callVirtual(&b.objects[callee.virtual-1], list) {
		return
	}
	if c.Kind == ops.CallInstance && c.Binding.Valid() && in.Failures == 0 && callee.choices == nil {
		b.byShape(callee, []*object.Shape{c.Shape}, false, func(int) {
			b.bindingHolds(c.Binding)
			b.invoke(c.Function, append([]value{b.get(in.B)}, b.gather(list)...), in.Keywords, vm.ToCaller, dead.value)
		})
		return
	} else if c.Bound {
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
			b.generic()
		}
		return
	}
	switch planned := !c.Callee.IsNil() && c.Count == len(list) && (!callee.known || callee.constant == c.Callee); {
	case planned && (c.Kind == ops.CallInit || c.Kind == ops.CallNew):
		b.construct(c, list)
	case planned && (callee.known || in.Failures == 0 || intrinsics[c.Name] != nil):
		b.require(callee, c.Callee)
		b.callBuiltin(c, &arguments{b, b.gather(list), list, in.Seen})
	case c == ops.NoCall && callee.known && ops.PlanCall(callee.constant, len(list), in.Keywords) != nil:
		b.unreached()
	case in.CallsOthers && c.Function == nil:
		b.callAny(list)
	case c == ops.NoCall && in.Keywords == nil:
		b.callUnknown(callee, b.gather(list))
	default:
		b.generic()
	}
}

// callVirtual calls a bound method or a function that has just been made, and reports whether it can.
func (b *builder) callVirtual(callee *virtual, list []vm.Reg) bool {
	if callee.shape.Type == object.FunctionType {
		return b.makeExpressionGenerator(callee, b.gather(list))
	}
	return b.callVirtualMethod(callee, b.gather(list))
}

func (b *builder) callVirtualMethod(callee *virtual, args []value) bool {
	if callee.shape.Type != object.MethodType {
		return false
	}
	fn, ok := object.AsFunction(callee.words[1].constant.OrNone())
	if ok {
		b.invoke(fn, append([]value{callee.words[2]}, args...), b.in().Keywords, vm.ToCaller, dead.value)
	}
	return ok
}

func (b *builder) callKnown(fn *object.Function, list []vm.Reg) {
	b.invoke(fn, b.gather(list), b.in().Keywords, vm.ToCaller, dead.value)
}

// invoke translates the current instruction as a call of fn, inline if it can.
func (b *builder) invoke(fn *object.Function, args []value, keywords *object.Tuple, returns vm.Return, kept value) {
	b.invokeThen(fn, args, keywords, returns, kept, b.produce)
}

// invokeThen is invoke for a call whose result, if it is inlined, goes to then.
func (b *builder) invokeThen(fn *object.Function, args []value, keywords *object.Tuple, returns vm.Return, kept value, then func(value)) {
	if b.inline(fn, args, keywords, returns, kept, then) {
		return
	}
	callee, params := b.bind(fn, args, keywords)
	if callee == nil {
		b.generic()
		return
	} else if returns == vm.ToCaller && b.makeGenerator(fn, callee, params, cellsOf(fn)) {
		return
	}
	b.native.Embedded = append(b.native.Embedded, callee.Listing)
	b.callWith(append(params, kept), func(words []*ssa.Value, _ *ssa.Block) {
		b.callFunction(embed(b, fn), b.address(callee.Address), b.address(callee.FrameBytes), b.address(callee.Instrs[0].Address), words[:len(params)], func(frame *ssa.Value) {
			for i := callee.Code.ArgCount + callee.Code.KwOnlyArgCount; i < len(params); i++ { // no register of the caller keeps these alive
				b.storeFresh(field(b.load(ssa.Int, field(frame, vm.FrameRegs)), 8*i), words[i])
			}
			if returns != vm.ToCaller {
				b.store(field(frame, vm.FrameExit).sized(1), b.number(int(returns)))
				b.storeFresh(field(frame, vm.FrameKept), words[len(params)])
			}
			if b.in().Op != vm.OpCall {
				b.store(field(b.runningFrame(), vm.FrameCalledAt), b.address(b.in().Address))
			}
		})
	})
}

func cellsOf(fn *object.Function) (cells []value) {
	for i := 0; fn.Closure != nil && i < fn.Closure.Len(); i++ {
		cells = append(cells, constantValue(fn.Closure.At(i)))
	}
	return cells
}

// bind returns fn's code and a value for each of its parameters, or nil if the
// call needs more than that. It guards what it takes from the function.
func (b *builder) bind(fn *object.Function, args []value, keywords *object.Tuple) (*source, []value) {
	code := fn.Code.Load()
	callee := b.sourceOf(code)
	var names []object.Value
	if keywords != nil {
		names = keywords.Items()
	}
	positional := len(args) - len(names)
	named, extra := code.ArgCount+code.KwOnlyArgCount, args[min(code.ArgCount, positional):positional]
	takesExtra, takesKeywords := code.Flags&bytecode.FlagVarArgs != 0, code.Flags&bytecode.FlagVarKeywords != 0
	if callee == nil || len(extra) > 0 && (!takesExtra || tupleWords+len(extra) > vm.MaxPooledWords) {
		return nil, nil
	}
	params := make([]value, code.TotalArgs())
	if copy(params, args[:positional-len(extra)]); takesExtra {
		params[named] = b.newTuple(extra)
	}
	var otherNames []object.Value
	var others []value
	for i, name := range names {
		if at := slices.Index(code.LocalsPlusNames[:named], object.Unchecked[object.Str](name).String()); at < code.PosOnlyArgCount && takesKeywords {
			otherNames, others = append(otherNames, name), append(others, args[positional+i])
		} else if at < code.PosOnlyArgCount || params[at].class != ssa.Void {
			return nil, nil
		} else {
			params[at] = args[positional+i]
		}
	}
	if ok := true; takesKeywords {
		if params[len(params)-1], ok = b.newDict(otherNames, others); !ok {
			return nil, nil
		}
	}
	for i := range params {
		if params[i].class == ssa.Void && !b.bindDefault(fn, code, i, &params[i]) {
			return nil, nil
		}
	}
	b.guard(equal(b.loadFixed(ssa.Ref, field(embed(b, fn), unsafe.Offsetof(fn.Code))), embed(b, code)))
	return callee, params
}

// bindDefault gives the parameter with index i its default, and reports whether it has one.
func (b *builder) bindDefault(fn *object.Function, code *object.Code, i int, param *value) bool {
	holder := &fn.Defaults
	if i >= code.ArgCount {
		holder = &fn.KwDefaults
	}
	defaults, name := holder.Load().OrNone(), object.Intern(code.LocalsPlusNames[i])
	tuple, isTuple := object.AsTuple(defaults)
	d, isDict := object.ExactDict(defaults)
	if isTuple && i >= code.ArgCount-tuple.Len() {
		*param = constantValue(tuple.At(i - code.ArgCount + tuple.Len()))
	} else if isDict && !d.GetStr(name).IsNil() && b.in().Failures == 0 {
		*param = b.fixedItem(d, name)
	} else {
		return false
	}
	b.guard(equal(b.loadFixed(ssa.Ref, field(embed(b, holder), 0)), b.word(defaults)))
	return true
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
		shape := class.InstanceShape()
		words, prefix := shape.Size()
		if words > vm.MaxPooledWords {
			b.generic()
			return
		}
		first, returns = b.create(shape, prefix, words-prefix), vm.FromInit
	}
	if c.Function == nil {
		b.produce(first)
		return
	}
	b.invoke(c.Function, append([]value{first}, b.gather(list)...), in.Keywords, returns, first)
}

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
	if c.Bound {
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
	switch planned := c != ops.NoCall && c.Count == len(list) && (!callee.known || callee.constant == c.Callee); {
	case planned && (c.Kind == ops.CallInit || c.Kind == ops.CallNew):
		b.construct(c, list)
	case planned && (callee.known || in.Failures == 0 || intrinsics[c.Name] != nil):
		b.require(callee, c.Callee)
		b.callBuiltin(c, &arguments{b, b.gather(list), list, in.Seen})
	case c == ops.NoCall && callee.known && ops.PlanCall(callee.constant, len(list), in.Keywords) != nil:
		b.unreached()
	case c == ops.NoCall && in.Keywords == nil:
		b.callUnknown(callee, b.gather(list))
	default:
		b.generic()
	}
}

// callVirtual calls a bound method or a function that has just been made, and reports whether it can.
func (b *builder) callVirtual(callee *virtual, list []vm.Reg) bool {
	if callee.shape.Type != object.MethodType {
		return callee.shape.Type == object.FunctionType && b.makeExpressionGenerator(callee, b.gather(list))
	}
	fn, ok := object.AsFunction(callee.words[1].constant.OrNone())
	if ok {
		b.invoke(fn, append([]value{callee.words[2]}, b.gather(list)...), b.in().Keywords, vm.ToCaller, dead.value)
	}
	return ok
}

func (b *builder) callKnown(fn *object.Function, list []vm.Reg) {
	b.invoke(fn, b.gather(list), b.in().Keywords, vm.ToCaller, dead.value)
}

// invoke translates the current instruction as a call of fn, inline if it can.
func (b *builder) invoke(fn *object.Function, args []value, keywords *object.Tuple, returns vm.Return, kept value) {
	if b.inline(fn, args, keywords, returns, kept) {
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
			if last := len(params) - 1; callee.Code.Flags&bytecode.FlagVarArgs != 0 { // no register of the caller keeps the tuple alive
				b.storeFresh(field(b.load(ssa.Int, field(frame, vm.FrameRegs)), 8*last), words[last])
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
	takesExtra := code.Flags&bytecode.FlagVarArgs != 0 && tupleWords+len(extra) <= vm.MaxPooledWords
	if callee == nil || code.Flags&bytecode.FlagVarKeywords != 0 || !takesExtra && (len(extra) > 0 || code.TotalArgs() > named) {
		return nil, nil
	}
	params := make([]value, code.TotalArgs())
	copy(params, args[:positional-len(extra)])
	if takesExtra {
		if params[named] = constantValue(object.EmptyTuple.Value()); len(extra) > 0 {
			params[named] = b.createTuple(object.TupleType, extra)
		}
	}
	for i, name := range names {
		at := slices.Index(code.LocalsPlusNames[:named], object.Unchecked[object.Str](name).String())
		if at < code.PosOnlyArgCount || params[at].class != ssa.Void {
			return nil, nil
		}
		params[at] = args[positional+i]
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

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
	}
	if shape := b.knownShape(callee); callee.virtual != 0 && shape.Type == object.MethodType {
		parts := b.objects[callee.virtual-1].words
		if fn, ok := object.AsFunction(parts[1].constant.OrNone()); ok {
			b.invoke(fn, append([]value{parts[2]}, b.gather(list)...), in.Keywords, vm.ToCaller, dead.value)
			return
		}
	}
	if callee.virtual != 0 && b.knownShape(callee).Type == object.FunctionType && b.makeExpressionGenerator(&b.objects[callee.virtual-1], b.gather(list)) {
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

// callBound calls what is probably the built-in method of c, bound to some object.
func (b *builder) callBound(c *ops.CallCache, callee value, list []vm.Reg) {
	if c.Count != len(list)+1 || b.in().Failures > 0 {
		b.generic()
		return
	}
	native := object.Unchecked[object.Builtin](c.Callee).Native
	var receiver value
	if callee.virtual != 0 && b.knownShape(callee).Type == object.BuiltinType {
		parts := b.objects[callee.virtual-1].words
		b.require(parts[1], opaque(native).constant)
		receiver = parts[2]
	} else {
		w := b.exactly(callee, object.BuiltinType)
		b.guard(equal(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyBuiltin.Native))), embed(b, native)))
		receiver = valueOf(b.present(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyBuiltin.Self)))))
	}
	seen := [2]vm.Classes{vm.ClassOf(native.Owner), b.in().Seen[0]}
	b.callBuiltin(c, &arguments{b, append([]value{receiver}, b.gather(list)...), list, seen})
}

// arguments are those of a call of a built-in.
type arguments struct {
	b      *builder
	values []value
	regs   []vm.Reg // of all but a bound method's receiver
	seen   [2]vm.Classes
}

// classes returns what an argument is expected to be. Only two are recorded.
func (a *arguments) classes(i int) vm.Classes { return a.b.classes(a.values[i], a.seen[min(i, 1)]) }

// callBuiltin calls c's callee by the shortest way that there is.
func (b *builder) callBuiltin(c *ops.CallCache, a *arguments) {
	if intrinsic := intrinsics[c.Name]; intrinsic != nil && b.in().Keywords == nil && intrinsic(b, a) {
		return
	}
	args := a.values
	fits := c.Kind == ops.CallDirect
	if fits && c.Receiver != nil && !c.Bound {
		shape := b.knownShape(args[0])
		fits = shape != nil && shape.Type.IsSubtype(c.Receiver) && shape.Type.StaticBase().IsSubtype(c.Receiver)
	}
	if !fits {
		b.generic()
	} else if !b.callLeaf(c, a) {
		b.callDirect(c, args)
	}
}

// callDirect passes a built-in its arguments, with none of the handler's checks.
func (b *builder) callDirect(c *ops.CallCache, args []value) {
	b.callWith(args, func(words []*ssa.Value, resumed *ssa.Block) {
		b.callForResult(sharedFinishDirect, c.Direct, b.place(c, words)...)
		b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), resumed)
	})
}

// callForResult calls a Go function that returns a value and an error, and stores the current
// instruction's result. If that is not all there is to do, it goes to the shared block that finishes.
func (b *builder) callForResult(finish shared, fn any, args ...*ssa.Value) {
	v := b.callGo(ssa.Ref, 3, fn, args...)
	trouble := b.integer(ssa.Or, b.integer(ssa.Or, b.secondResult(), b.requests()), b.load(ssa.Int, b.ofThread(vm.ThreadObserving)))
	b.unless(b.isZero(trouble), finish, v)
	b.unless(b.isZero(v).not(), finish, v)
	b.unless(b.isZero(b.load(ssa.Int, field(b.runningFrame(), vm.FrameResume))).not(), finish, v)
	b.storeFresh(b.register(int(b.in().A)), v)
}

// place returns the words for c's DirectFunc.
func (b *builder) place(c *ops.CallCache, args []*ssa.Value) []*ssa.Value {
	placed := make([]*ssa.Value, object.MaxDirect)
	for i, v := range c.Values {
		placed[i] = b.word(v)
	}
	for i, w := range args {
		placed[c.Places[i]] = w
	}
	return placed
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
	ofFunction := func(offset uintptr) *ssa.Value { return b.loadFixed(ssa.Ref, field(embed(b, fn), offset)) }
	defaults, _ := object.AsTuple(fn.Defaults.Load().OrNone())
	for i := range params {
		if params[i].class != ssa.Void {
			continue
		} else if i >= code.ArgCount {
			d, ok := object.ExactDict(fn.KwDefaults.Load().OrNone())
			name := object.Intern(code.LocalsPlusNames[i])
			if !ok || d.GetStr(name).IsNil() || b.in().Failures > 0 {
				return nil, nil
			}
			b.guard(equal(ofFunction(unsafe.Offsetof(fn.KwDefaults)), embed(b, d)))
			params[i] = b.fixedItem(d, name)
			continue
		} else if defaults == nil || i < code.ArgCount-defaults.Len() {
			return nil, nil
		}
		b.guard(equal(ofFunction(unsafe.Offsetof(fn.Defaults)), embed(b, defaults)))
		params[i] = constantValue(defaults.At(i - code.ArgCount + defaults.Len()))
	}
	b.guard(equal(ofFunction(unsafe.Offsetof(fn.Code)), embed(b, code)))
	return callee, params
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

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
	case planned && intrinsics[c.Name] != nil && in.Keywords == nil:
		if b.require(callee, c.Callee); !intrinsics[c.Name](b, b.gather(list)) {
			b.callDirect(c, list)
		}
	case planned && (callee.known || in.Failures == 0):
		b.require(callee, c.Callee)
		b.callDirect(c, list)
	case c == ops.NoCall && callee.known && ops.PlanCall(callee.constant, len(list), in.Keywords) != nil:
		b.unreached()
	case c == ops.NoCall && in.Keywords == nil:
		b.callUnknown(callee, b.gather(list))
	default:
		b.generic()
	}
}

// callDirect passes a built-in its arguments, with none of the handler's checks.
func (b *builder) callDirect(c *ops.CallCache, list []vm.Reg) {
	args := b.gather(list)
	fits := c.Kind == ops.CallDirect
	if fits && c.Receiver != nil {
		shape := b.knownShape(args[0])
		fits = shape != nil && shape.Type.IsSubtype(c.Receiver) && shape.Type.StaticBase().IsSubtype(c.Receiver)
	}
	if !fits {
		b.generic()
		return
	}
	words := b.saveFor(args)
	b.suspend(func(resumed *ssa.Block) {
		v := b.callGo(ssa.Ref, 3, c.Direct, b.place(c, words)...)
		trouble := b.integer(ssa.Or, b.integer(ssa.Or, b.secondResult(), b.requests()), b.load(ssa.Int, b.ofThread(vm.ThreadObserving)))
		b.unless(b.isZero(trouble), sharedFinishDirect, v)
		b.unless(b.isZero(v).not(), sharedFinishDirect, v)
		b.unless(b.isZero(b.load(ssa.Int, field(b.runningFrame(), vm.FrameResume))).not(), sharedFinishDirect, v)
		b.storeFresh(b.register(int(b.in().A)), v)
		b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), resumed)
	})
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
	}
	b.native.Embedded = append(b.native.Embedded, callee.Listing)
	b.callWith(append(params, kept), func(words []*ssa.Value) {
		b.callFunction(embed(b, fn), b.address(callee.Address), b.address(callee.FrameBytes), words[:len(params)], func(frame *ssa.Value) {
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
	if callee == nil || code.Flags&(bytecode.FlagVarArgs|bytecode.FlagVarKeywords) != 0 || positional > code.ArgCount {
		return nil, nil
	}
	params := make([]value, code.TotalArgs())
	copy(params, args[:positional])
	for i, name := range names {
		at := slices.Index(code.LocalsPlusNames[:len(params)], object.Unchecked[object.Str](name).String())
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
		} else if i >= code.ArgCount || defaults == nil || i < code.ArgCount-defaults.Len() {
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
	b.invoke(c.Function, append([]value{first}, b.gather(list)...), in.Keywords, returns, first)
}

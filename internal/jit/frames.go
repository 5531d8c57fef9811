package jit

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Calls and returns that are not inlined push and pop the interpreter's own frames.

// provided goes on if c holds, and otherwise runs the instruction's handler. The frame must have been saved.
func (b *builder) provided(c condition) { b.unless(c, sharedHandler) }

// unless goes on if c holds, and otherwise goes to a shared block.
func (b *builder) unless(c condition, otherwise shared, args ...*ssa.Value) {
	if b.holds(c) {
		return
	}
	yes, no := b.split(c)
	no.Cold, b.block = true, b.f.Place(no)
	b.jumpToShared(otherwise, args...)
	b.block = b.f.Place(yes)
}

func (b *builder) belowLimit(depth *ssa.Value) condition {
	return condition{ssa.Lt, depth, b.load(ssa.Int, b.ofThread(vm.ThreadDepthLimit))}
}

// resultRegister returns the register for the result of a frame's current instruction.
func (b *builder) resultRegister(frame *ssa.Value) place {
	result := b.load(ssa.Int, field(b.load(ssa.Int, field(frame, vm.FramePC)), vm.InstrResult).sized(2))
	return field(b.loadFixed(ssa.Int, field(frame, vm.FrameRegs)), 0).item(result)
}

func (b *builder) pushFrame(frame, depth *ssa.Value) {
	b.store(field(frame, vm.FrameBack), b.runningFrame())
	b.store(b.ofThread(vm.ThreadFrame), frame)
	b.store(b.ofThread(vm.ThreadDepth), b.plus(depth, 1))
}

// popFrame gives a result to the caller, or to Go, and returns the caller's frame.
func (b *builder) popFrame(result *ssa.Value, toGo bool) *ssa.Value {
	caller := b.unlinkFrame()
	if toGo {
		b.storeFresh(b.ofThread(vm.ThreadResult), result)
	} else {
		b.storeFresh(b.resultRegister(caller), result)
	}
	return caller
}

// deliver ends this path by popping the frame and passing a result, in a machine register, to a caller that has machine
// code. It goes on if the caller has none. The collector sees the result go into the frame's own register r.
func (b *builder) deliver(result *ssa.Value, r vm.Reg, finish func()) {
	caller := b.load(ssa.Int, field(b.runningFrame(), vm.FrameBack))
	address := b.load(ssa.Int, field(caller, vm.FrameResume))
	compiled, interpreted := b.split(b.isZero(address).not())
	interpreted.Cold, b.block = true, b.f.Place(compiled)
	b.storeFresh(b.register(int(r)), result)
	b.returnTo(caller)
	finish()
	b.block.End(b.f.NewValue(ssa.Deliver, ssa.Void, address, b.load(ssa.Int, field(caller, vm.FrameRegs)), result))
	b.block = b.f.Place(interpreted)
}

func (b *builder) unlinkFrame() *ssa.Value {
	return b.returnTo(b.load(ssa.Int, field(b.runningFrame(), vm.FrameBack)))
}

func (b *builder) returnTo(caller *ssa.Value) *ssa.Value {
	b.store(b.ofThread(vm.ThreadFrame), caller)
	b.store(b.ofThread(vm.ThreadDepth), b.plus(b.load(ssa.Int, b.ofThread(vm.ThreadDepth)), -1))
	return caller
}

// transfer ends this path by going on with the top frame, in its machine code if it has any.
func (b *builder) transfer(frame *ssa.Value) {
	b.transferTo(b.load(ssa.Int, field(frame, vm.FrameResume)), func() *ssa.Value { return b.loadFixed(ssa.Int, field(frame, vm.FrameRegs)) })
}

func (b *builder) transferTo(address *ssa.Value, regs func() *ssa.Value) {
	b.unless(b.isZero(address).not(), sharedInterpret)
	b.block.End(b.f.NewValue(ssa.Transfer, ssa.Void, address, regs()))
}

// callFunction pushes a frame for fn, whose unit takes args as its parameters. The caller's frame must have been saved.
func (b *builder) callFunction(fn, unit, frameBytes, first *ssa.Value, args []*ssa.Value, complete func(frame *ssa.Value)) {
	regs, depth := b.load(ssa.Int, b.ofThread(vm.ThreadTop)), b.load(ssa.Int, b.ofThread(vm.ThreadDepth))
	top := b.integer(ssa.Add, regs, frameBytes)
	b.provided(below(top, b.load(ssa.Int, b.ofThread(vm.ThreadLimit))))
	b.provided(b.belowLimit(depth))
	for i, arg := range args { // the caller's registers or the code keep them alive
		b.store(field(regs, 8*i), arg)
	}
	b.store(b.ofThread(vm.ThreadTop), top)
	frame := b.load(ssa.Int, field(b.load(ssa.Int, b.ofThread(vm.ThreadFrames)), 0).item(depth))
	entry := b.load(ssa.Int, field(unit, vm.UnitNative))
	b.store(field(frame, vm.FrameFunction), fn)
	b.store(field(frame, vm.FrameUnit), unit)
	b.store(field(frame, vm.FramePC), first)
	b.store(field(frame, vm.FrameRegs), regs)
	b.store(field(frame, vm.FrameResume), entry)
	if complete(frame); b.in().Op != vm.OpCall {
		b.store(field(b.runningFrame(), vm.FrameCalledAt), b.address(b.in().Address))
	}
	b.pushFrame(frame, depth)
	b.transferTo(entry, given(regs))
}

// callWith is suspend for a call that takes args as words.
func (b *builder) callWith(args []value, call func(words []*ssa.Value, resumed *ssa.Block)) {
	b.callThen(args, call, nil)
}

// callThen is callWith, and runs then, unless it is nil, before the path goes on.
func (b *builder) callThen(args []value, call func(words []*ssa.Value, resumed *ssa.Block), then func(jumps bool)) {
	if b.inlined() {
		b.restartCall()
		return
	}
	b.save()
	words := make([]*ssa.Value, len(args))
	for i, arg := range args {
		words[i] = b.ref(arg) // saving has boxed them already
	}
	b.suspend(func(resumed *ssa.Block) { call(words, resumed) }, then)
}

var (
	anyFunction object.Function
	anyMethod   object.Method
	anyBuiltin  object.Builtin
)

// callUnknown calls what is probably a function that takes args as they are.
func (b *builder) callUnknown(callee value, args []value) {
	b.callWith(append(args[:len(args):len(args)], callee), func(words []*ssa.Value, _ *ssa.Block) {
		callee, words := words[len(args)], words[:len(args)]
		b.provided(b.hasTag(callee, objectTag))
		if b.in().CallsMethods { // its register keeps the method alive, and so its parts
			method, function := b.split(equal(b.load(ssa.Int, field(callee, 0)), embed(b, object.MethodType.RootShape())))
			b.block = b.f.Place(method)
			fn := b.load(ssa.Ref, field(callee, unsafe.Offsetof(anyMethod.Func)))
			b.provided(b.hasTag(fn, objectTag))
			b.callIfFunction(fn, append([]*ssa.Value{b.load(ssa.Ref, field(callee, unsafe.Offsetof(anyMethod.Self)))}, words...))
			b.block = b.f.Place(function)
		}
		b.callIfFunction(callee, words)
	})
}

func (b *builder) callIfFunction(fn *ssa.Value, args []*ssa.Value) {
	b.provided(equal(b.load(ssa.Int, field(fn, 0)), embed(b, object.FunctionType.RootShape())))
	unit := b.load(ssa.Int, field(b.load(ssa.Int, field(fn, unsafe.Offsetof(anyFunction.Code))), unsafe.Offsetof(object.Code{}.Lowered)))
	b.provided(b.isZero(unit).not())
	b.provided(equal(b.load(ssa.Int, field(unit, vm.UnitSimpleArgs)), b.number(len(args))))
	b.callFunction(fn, unit, b.load(ssa.Int, field(unit, vm.UnitFrameBytes)), b.load(ssa.Int, field(unit, vm.UnitFirstInstr)), args, func(*ssa.Value) {})
}

func (b *builder) returnValue(v value) {
	if b.inlined() {
		b.returnInline(v)
		return
	}
	if b.root.Code.Flags&bytecode.FlagsResumable != 0 {
		b.finishGenerator(b.ref(v))
		return
	}
	b.try(func(a *attempt) {
		frame, name := b.runningFrame(), b.root.Code.Name
		w, exit := b.ref(v), b.load(ssa.Int, field(frame, vm.FrameExit).sized(1))
		exits := func(kind vm.Return) condition { return equal(exit, b.number(int(kind))) }
		a.need(equal(b.registers, b.load(ssa.Int, b.ofThread(vm.ThreadBase))).not())
		b.when(exits(vm.ToCaller), func() { b.jumpToShared(sharedReturn, w) })
		if name == "__init__" && v.constant.IsNone() {
			b.when(exits(vm.FromInit), func() { b.jumpToShared(sharedReturn, b.load(ssa.Ref, field(frame, vm.FrameKept))) })
		} else if name == "__new__" {
			b.when(exits(vm.FromNew), func() {
				a.need(b.hasTag(w, objectTag))
				a.need(b.hasTypeAt(w, b.load(ssa.Ref, field(frame, vm.FrameKept))))
				b.jumpToShared(sharedReturn, w)
			})
		} else if b.root.mayBeOperator() {
			a.need(equal(w, b.word(object.NotImplemented)).not())
			b.when(exits(vm.Operator), func() { b.jumpToShared(sharedReturn, w) })
		}
		a.need(exits(vm.ToGo))
		b.jumpToShared(sharedReturnToGo, w)
	})
}

// mayBeOperator reports whether the code is a special method's, or that of a closure that could serve as one.
func (s *source) mayBeOperator() bool {
	return strings.HasPrefix(s.Code.Name, "__") || s.Code.ArgCount == 2 && s.Code.CountSlots(bytecode.KindFree) > 0
}

// epilogue frees the frame. Its parameter is the result.
func (b *builder) epilogue(toGo bool) {
	frame, result := b.runningFrame(), b.f.AddParam(b.block, ssa.Ref)
	free := func() {
		for r := range b.root.Size {
			b.store(b.register(r), b.number(0))
		}
		b.store(b.ofThread(vm.ThreadTop), b.registers)
		for _, link := range [...]uintptr{vm.FrameFunction, vm.FrameUnit, vm.FramePC, vm.FrameBack} {
			b.store(field(frame, link), b.number(0))
		}
		if toGo || b.root.mayBeOperator() {
			b.store(field(frame, vm.FrameExit).sized(1), b.number(0))
			b.store(field(frame, vm.FrameKept), b.number(0))
		}
	}
	request := vm.Returned
	if !toGo {
		request = vm.Interpret
		b.deliver(result, 0, free)
	}
	b.popFrame(result, toGo)
	free()
	b.leave(request)
}

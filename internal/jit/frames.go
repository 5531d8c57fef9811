package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Calls and returns that are not inlined push and pop the interpreter's own frames.

// provided goes on if c holds, and otherwise runs the instruction's handler. The frame must have been saved.
func (b *builder) provided(c condition) {
	yes, no := b.split(c)
	no.Cold, b.block = true, b.f.Place(no)
	b.runHandler()
	b.block = b.f.Place(yes)
}

func (b *builder) belowLimit(depth *ssa.Value) condition {
	r := b.thread.Runtime
	return condition{ssa.Lt, depth, b.load(ssa.Int, field(embed(b, &r.RecursionLimit), 0))}
}

// resultRegister returns the register for the result of a frame's current instruction.
func (b *builder) resultRegister(frame *ssa.Value) place {
	operands := b.load(ssa.Int, field(b.load(ssa.Int, field(frame, vm.FramePC)), vm.InstrResult).sized(4))
	return field(b.load(ssa.Int, field(frame, vm.FrameRegs)), 0).item(b.integer(ssa.And, operands, b.number(0xffff)))
}

func (b *builder) pushFrame(frame, depth *ssa.Value) {
	b.store(field(frame, vm.FrameBack), b.runningFrame())
	b.store(b.ofThread(vm.ThreadFrame), frame)
	b.store(b.ofThread(vm.ThreadDepth), b.plus(depth, 1))
}

// popFrame gives a result to the caller, and returns the caller's frame.
func (b *builder) popFrame(result *ssa.Value) *ssa.Value {
	caller := b.load(ssa.Int, field(b.runningFrame(), vm.FrameBack))
	b.storeFresh(b.resultRegister(caller), result)
	b.store(b.ofThread(vm.ThreadFrame), caller)
	b.store(b.ofThread(vm.ThreadDepth), b.plus(b.load(ssa.Int, b.ofThread(vm.ThreadDepth)), -1))
	return caller
}

// transfer ends this path by going on with the top frame, in its machine code if it has any.
func (b *builder) transfer(frame *ssa.Value) {
	b.transferTo(b.load(ssa.Int, field(frame, vm.FrameResume)), b.load(ssa.Int, field(frame, vm.FrameRegs)))
}

func (b *builder) transferTo(address, regs *ssa.Value) {
	interpreted, native := b.split(b.isZero(address))
	interpreted.Cold, b.block = true, b.f.Place(interpreted)
	b.leave(vm.Interpret)
	b.block = b.f.Place(native)
	b.block.End(b.f.NewValue(ssa.Transfer, ssa.Void, address, regs))
}

// callFunction pushes a frame for fn, whose unit takes args as its parameters. The caller's frame must have been saved.
func (b *builder) callFunction(fn, unit, frameBytes *ssa.Value, args []*ssa.Value) {
	regs, depth := b.load(ssa.Int, b.ofThread(vm.ThreadTop)), b.load(ssa.Int, b.ofThread(vm.ThreadDepth))
	top := b.integer(ssa.Add, regs, frameBytes)
	b.provided(below(top, b.load(ssa.Int, b.ofThread(vm.ThreadLimit))))
	b.provided(below(depth, b.load(ssa.Int, b.ofThread(vm.ThreadNumFrames))))
	b.provided(b.belowLimit(depth))
	b.provided(b.undisturbed())
	for i, arg := range args { // the caller's registers or the code keep them alive
		b.store(field(regs, 8*i), arg)
	}
	b.store(b.ofThread(vm.ThreadTop), top)
	frame := b.load(ssa.Int, field(b.load(ssa.Int, b.ofThread(vm.ThreadFrames)), 0).item(depth))
	entry := b.load(ssa.Int, field(unit, vm.UnitNative))
	b.store(field(frame, vm.FrameFunction), fn)
	b.store(field(frame, vm.FrameUnit), unit)
	b.store(field(frame, vm.FrameRegs), regs)
	b.store(field(frame, vm.FrameResume), entry)
	b.store(field(frame, vm.FramePC), b.load(ssa.Int, field(unit, vm.UnitFirstInstr)))
	b.pushFrame(frame, depth)
	b.transferTo(entry, regs)
}

// callWith saves the frame, and runs call with args as words.
func (b *builder) callWith(args []value, call func(words []*ssa.Value)) {
	b.save()
	words := make([]*ssa.Value, len(args))
	for i, arg := range args {
		words[i] = b.ref(arg) // saving has boxed them already
	}
	b.suspend(func() { call(words) })
}

var anyFunction object.Function

// callUnknown calls what is probably a function that takes args as they are.
func (b *builder) callUnknown(callee value, args []value) {
	b.callWith(append(args[:len(args):len(args)], callee), func(words []*ssa.Value) {
		fn := words[len(args)]
		b.provided(b.hasTag(fn, objectTag))
		b.provided(equal(b.load(ssa.Int, field(fn, 0)), embed(b, object.FunctionType.RootShape())))
		unit := b.load(ssa.Int, field(b.load(ssa.Int, field(fn, unsafe.Offsetof(anyFunction.Code))), unsafe.Offsetof(object.Code{}.Lowered)))
		b.provided(b.isZero(unit).not())
		b.provided(equal(b.load(ssa.Int, field(unit, vm.UnitSimpleArgs)), b.number(len(args))))
		b.callFunction(fn, unit, b.load(ssa.Int, field(unit, vm.UnitFrameBytes)), words[:len(args)])
	})
}

func (b *builder) returnValue(v value) {
	if b.inlined() {
		b.returnInline(v)
		return
	}
	slowly := func() {
		b.save()
		b.runHandler()
	}
	if b.root.Code.Flags&bytecode.FlagsResumable != 0 {
		slowly()
		return
	}
	frame := b.runningFrame()
	b.when(equal(b.registers, b.load(ssa.Int, b.ofThread(vm.ThreadBase))), func() {
		b.block.Cold = true
		slowly()
	})
	b.branch(b.isZero(b.load(ssa.Int, field(frame, vm.FrameExit).sized(1))), func() {
		caller := b.popFrame(b.ref(v))
		for r := range b.root.Size {
			b.store(b.register(r), b.number(0))
		}
		b.store(b.ofThread(vm.ThreadTop), b.registers)
		b.store(field(frame, vm.FrameFunction), b.number(0))
		b.store(field(frame, vm.FrameUnit), b.number(0))
		b.transfer(caller)
	}, slowly)
}

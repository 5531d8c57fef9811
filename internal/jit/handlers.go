package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The generic way: bringing the frame up to date, calling Go, and going on afterwards.

// assuming goes on if c holds. Otherwise it exits, or takes the generic way if exits
// have not helped. It reports false if the path has ended instead.
func (b *builder) assuming(c condition) bool {
	if !b.mayExit() && b.fallback == nil {
		return b.when(c.not(), b.generic)
	}
	b.guard(c)
	return true
}

func (b *builder) mayExit() bool {
	return b.in().Failures == 0 || b.in().Failures < widenAfter && b.inlined()
}

// withFallback runs the current instruction's translation, whose guards then lead to another in place of an exit.
func (b *builder) withFallback(translate, otherwise func()) {
	start, before := b.block, b.clone()
	before.block = b.f.NewBlock(true)
	b.startBlock()
	b.fallback = before.block
	if translate(); len(before.block.Preds) > 0 {
		b.resume(before)
		before.block.Dominator = start // as after an exit, an object that was allocated since is virtual again
		otherwise()
	}
}

// produceUnlessDeclined gives the result of a helper.
func (b *builder) produceUnlessDeclined(w *ssa.Value, typ *object.Type) {
	if b.assuming(b.isZero(w).not()) {
		b.produce(typed(w, typ))
	}
}

// generic has the interpreter's handler run the current instruction.
func (b *builder) generic() {
	if b.inlined() || b.pure != nil {
		b.restartCall()
	} else if b.top().goesOn(b.top().at) {
		b.suspend(func(*ssa.Block) { b.runHandler() }, b.afterConsuming)
	} else {
		b.save()
		b.runHandler()
	}
}

// runHandler ends this path with a call of the handler. Cold paths share one.
func (b *builder) runHandler() {
	if b.block.Cold {
		b.jumpToShared(sharedHandler)
	} else {
		b.goOnward(b.callGo(ssa.Int, 1, vm.RunHandler))
	}
}

// callGo calls a function that may run Python code, and whose results take some words.
// No value outlives that, so what follows is a block that knows nothing.
func (b *builder) callGo(class ssa.Class, results int, fn any, args ...*ssa.Value) *ssa.Value {
	result, next := b.emit(ssa.Call, class, append([]*ssa.Value{b.function(fn)}, args...)...), b.f.NewBlock(b.block.Cold)
	result.Aux = int64(results)
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, result), next)
	b.block = b.f.Place(next)
	next.Dominator = nil
	return b.f.AddParam(next, class)
}

// goOnward ends this path by going on with the top frame at an address from the VM.
func (b *builder) goOnward(address *ssa.Value) {
	b.transferTo(address, func() *ssa.Value { return b.load(ssa.Int, field(b.runningFrame(), vm.FrameRegs)) })
}

func (b *builder) leave(request vm.Request) {
	v := b.f.NewValue(ssa.Leave, ssa.Void)
	v.Aux = int64(request)
	b.block.End(v)
}

// shared names the blocks that the paths of a whole function end in. They come last, in this order.
type shared int

const (
	sharedReturn shared = iota
	sharedReturnToGo
	sharedFinish
	sharedHandler
	sharedInterpret
	numShared
)

func (b *builder) jumpToShared(which shared, args ...*ssa.Value) {
	if b.shared[which] == nil {
		b.shared[which] = b.f.NewBlock(which >= sharedFinish)
	}
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, args...), b.shared[which])
}

func (b *builder) buildShared() {
	for which := range numShared {
		if b.shared[which] == nil {
			continue
		}
		b.block = b.f.Place(b.shared[which])
		b.block.Dominator = nil
		switch which {
		case sharedReturn, sharedReturnToGo:
			b.epilogue(which == sharedReturnToGo)
		case sharedFinish:
			b.goOnward(b.callGo(ssa.Int, 1, vm.Finish, b.f.AddParam(b.block, ssa.Ref), b.secondResult(), b.load(ssa.Ref, b.ofThread(vm.ThreadResults+8))))
		case sharedHandler:
			b.goOnward(b.callGo(ssa.Int, 1, vm.RunHandler))
		case sharedInterpret:
			b.leave(vm.Interpret)
		}
	}
}

// secondResult is not zero if the function just called has returned a value and an error that is not nil.
func (b *builder) secondResult() *ssa.Value { return b.load(ssa.Int, b.ofThread(vm.ThreadResults)) }

// save brings the running frame up to date, as at the current instruction.
func (b *builder) save() {
	b.flush(all, false)
	b.available(expression{op: ssa.Store, a: b.address(b.in().Address)}, func() *ssa.Value {
		b.store(field(b.runningFrame(), vm.FramePC), b.address(b.in().Address))
		return b.registers
	})
}

// suspend saves the frame and runs away, which must end its paths by leaving this frame's code, or
// by a jump to the block where the frame resumes. It goes on from there, with the instruction done,
// after then unless that is nil.
func (b *builder) suspend(away func(resumed *ssa.Block), then func(jumps bool)) {
	b.save()
	in, after := b.in(), b.clone()
	after.block, after.exit, after.fallback = b.f.NewBlock(false), nil, nil
	taken := b.f.NewBlock(false)
	if results := outputs(in); len(results) > 0 && results[0] != vm.NoReg {
		if after.block.Receiver = (&ssa.Receiver{Offset: 8 * int(in.A)}); in.Op >= vm.OpForIter {
			after.block.Receiver.Then = taken
		}
	}
	address := b.emit(ssa.Address, ssa.Int)
	address.Target = after.block
	b.store(field(b.runningFrame(), vm.FrameResume), address)
	away(after.block)

	b.resume(after)
	b.forgetValues()
	b.layoutChanged()
	b.outdate(outputs(in))
	goOn := func(jumps bool) {
		if then != nil {
			then(jumps)
		}
		b.jumpIf(jumps)
	}
	if in.Target == 0 {
		goOn(false)
		return
	}
	pc := b.load(ssa.Int, field(b.runningFrame(), vm.FramePC))
	if unpack := &b.top().Instrs[in.Target]; b.top().unpacksPair(in) {
		b.when(equal(pc, b.address(unpack.Address)), func() {
			b.outdate(outputs(unpack))
			b.goTo(in.Target + 1)
		})
	}
	b.branch(equal(pc, b.address(in.Address)).not(), func() {
		b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), taken)
		b.block = b.f.Place(taken)
		taken.Dominator = nil
		goOn(true)
	}, func() {
		if in.Op >= vm.OpForIter { // it has no item
			b.top().regs[in.A].value = anything
		}
		goOn(false)
	})
}

// outdate notes that a handler has written registers. Only the first is sure to be bound.
func (b *builder) outdate(regs []vm.Reg) {
	for i, r := range regs {
		if r != vm.NoReg {
			b.top().regs[r] = slot{value: anything}
			b.top().regs[r].bound = i == 0 && b.in().Op != vm.OpDelete
		}
	}
}

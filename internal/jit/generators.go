package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Generators resume, yield and return with no trip to Go, unless their frames have been looked at.

func (b *builder) send() {
	in := b.in()
	b.byClass(b.get(in.B), in.Seen[0], vm.SeenGenerator|iterators, func(typ *object.Type) {
		switch {
		case typ == vm.GeneratorType, typ == vm.CoroutineType:
			b.resumeGenerator(vm.ToSend, b.get(in.B), b.get(in.C))
		case typ == object.ListIteratorType, typ == object.TupleIteratorType, typ == object.RangeIteratorType, slices.Contains(ops.Iterators.Dict.Types[:], typ):
			b.sendToIterator(typ)
		default:
			b.generic()
		}
	})
}

// sendToIterator translates a step of `yield from` over a sequence, a range or a dict, but for the last.
func (b *builder) sendToIterator(typ *object.Type) {
	it, sent := b.ref(b.get(b.in().B)), b.ref(b.get(b.in().C))
	b.try(func(a *attempt) {
		a.need(equal(sent, b.word(object.None)))
		a.peek(it, typ, a.fail, func(item value, take func()) {
			take()
			b.produce(item)
		})
	})
}

// resumeByCall translates next(g), g.__next__() and g.send(v).
func (b *builder) resumeByCall(a *arguments, sends bool) bool {
	if len(a.values) == 0 || len(a.values) > 2 || sends && len(a.values) != 2 || a.classes(0) != vm.SeenGenerator {
		return false
	}
	sent := constantValue(object.None)
	if sends {
		sent = a.values[1]
	}
	b.resumeGenerator(vm.ToSend, typed(b.exactly(a.values[0], vm.GeneratorType), vm.GeneratorType), sent)
	return true
}

func (b *builder) resumeGenerator(returns vm.Return, generator, sent value) {
	byCall := b.in().Op == vm.OpCall
	b.callThen([]value{generator, sent}, func(words []*ssa.Value, _ *ssa.Block) {
		g := words[0]
		frame, depth := b.emit(ssa.Add, ssa.Int, g, b.number(int(vm.GeneratorFrame))), b.load(ssa.Int, b.ofThread(vm.ThreadDepth))
		b.provided(equal(b.load(ssa.Int, field(g, vm.GeneratorLock)), b.load(ssa.Int, b.ofThread(sched.TokenOffset))))
		b.provided(b.isZero(b.load(ssa.Int, field(g, vm.GeneratorRunner))))
		b.provided(b.isZero(b.load(ssa.Int, field(frame, vm.FrameFunction))).not())
		b.provided(b.belowLimit(depth))
		b.provided(b.isZero(b.requests()))
		exit := field(frame, vm.FrameExit).sized(1)
		b.provided(condition{ssa.Le, b.load(ssa.Int, exit), b.number(int(vm.Resumed))})
		if !sent.constant.IsNone() {
			b.provided(b.isZero(b.either(equal(words[1], b.word(object.None)), false, given(b.number(0)), func() *ssa.Value {
				return b.choose(b.isAt(frame, vm.OpGenerate), b.number(1), b.number(0)) // it has not started
			})))
		}
		b.store(field(g, vm.GeneratorRunner), b.threadValue)
		b.store(exit, b.number(int(returns)))
		if returns == vm.ToSend && !byCall {
			b.store(field(frame, vm.FrameDraining).sized(1), b.isDraining())
		}
		b.storeFresh(b.resultRegister(frame), words[1])
		b.pushFrame(frame, depth)
		b.transfer(frame)
	}, func(jumps bool) {
		if in := b.in(); jumps == (returns == vm.ToSend) && in.A != in.B {
			b.reuseGenerator(in.B)
		}
	})
}

// isAt tests the form of a frame's current instruction.
func (b *builder) isAt(frame *ssa.Value, op vm.Opcode) condition {
	return equal(b.load(ssa.Int, field(b.load(ssa.Int, field(frame, vm.FramePC)), vm.InstrOp).sized(4)), b.number(int(op)))
}

func (b *builder) ofGenerator(offset uintptr) place {
	return field(b.runningFrame(), int(offset)-int(vm.GeneratorFrame))
}

// leaveGenerator pops a generator's frame, which yields or returns w. It ends
// the paths on which it can, and goes on with the rest.
func (b *builder) leaveGenerator(w *ssa.Value, yields bool, settle func(frame *ssa.Value)) {
	frame := b.runningFrame()
	exit := b.load(ssa.Int, field(frame, vm.FrameExit).sized(1))
	for _, returns := range []vm.Return{vm.ToForIter, vm.Resumed, vm.ToSend} {
		b.when(equal(exit, b.number(int(returns))), func() {
			if returns == vm.ToSend && !yields {
				b.when(b.isAt(b.load(ssa.Int, field(frame, vm.FrameBack)), vm.OpCall), b.generic)
			}
			letGo := func() {
				b.store(field(frame, vm.FrameBack), b.number(0))
				b.store(field(frame, vm.FrameDraining).sized(1), b.number(0))
				settle(frame)
				b.store(b.ofGenerator(vm.GeneratorRunner), b.number(0))
			}
			if yields && returns != vm.Resumed {
				b.deliver(w, b.in().B, letGo)
			}
			var caller *ssa.Value
			if returns == vm.ToForIter && !yields {
				caller = b.unlinkFrame()
			} else {
				caller = b.popFrame(w, returns == vm.Resumed)
			}
			if returns == vm.ToForIter && yields || returns == vm.ToSend && !yields {
				b.takeJump(caller)
			}
			if letGo(); returns == vm.Resumed {
				b.store(b.ofThread(vm.ThreadYielded).sized(1), b.number(map[bool]int{true: 1}[yields]))
				b.leave(vm.Returned)
			} else {
				b.transfer(caller)
			}
		})
	}
}

// takeJump has a frame go on at the target of its current instruction.
func (b *builder) takeJump(frame *ssa.Value) {
	pc := b.load(ssa.Int, field(frame, vm.FramePC))
	distance := b.integer(ssa.Sar, b.integer(ssa.Shl, b.load(ssa.Int, field(pc, vm.InstrDistance).sized(4)), b.number(32)), b.number(32))
	b.store(field(frame, vm.FramePC), b.plus(b.integer(ssa.Add, pc, distance), -int(vm.InstrSize)))
}

func (b *builder) isDraining() *ssa.Value {
	return b.load(ssa.Int, field(b.runningFrame(), vm.FrameDraining).sized(1))
}

// yield puts the item in the thread's sink and goes on if it may, and otherwise suspends.
func (b *builder) yield() {
	if !b.root.Drained {
		b.yieldToCaller()
		return
	}
	w := b.ref(b.get(b.in().B))
	a := &attempt{builder: b}
	a.need(b.isZero(b.isDraining()).not())
	next := b.load(ssa.Int, b.ofThread(vm.ThreadSinkNext))
	a.need(below(next, b.load(ssa.Int, b.ofThread(vm.ThreadSinkEnd))))
	if v := b.get(b.in().B); v.typ != object.BoolType {
		isBool := below(b.integer(ssa.Sub, w, b.word(object.False)), b.number(int(object.True.Word()-object.False.Word())+1))
		a.need(below(b.choose(isBool, b.word(object.SmallInt(0)), w), b.load(ssa.Int, b.ofThread(vm.ThreadSinkFloor))).not())
	}
	b.storeFresh(field(next, 0), w)
	b.store(b.ofThread(vm.ThreadSinkNext), b.plus(next, 8))
	b.produce(constantValue(object.None))
	b.merge(a.failed)
	b.yieldToCaller()
}

func (b *builder) yieldToCaller() {
	b.callWith([]value{b.get(b.in().B)}, func(words []*ssa.Value, _ *ssa.Block) {
		if b.in().ClosesInTry() {
			b.provided(b.isZero(b.load(ssa.Int, b.ofGenerator(vm.GeneratorWatched).sized(1))).not())
		}
		b.leaveGenerator(words[0], true, func(*ssa.Value) {})
		b.runHandler()
	})
}

func (b *builder) finishGenerator(result *ssa.Value) {
	b.leaveGenerator(result, false, func(frame *ssa.Value) {
		for r := range b.root.Size {
			b.store(b.register(r), b.number(0))
		}
		for offset := uintptr(0); offset < unsafe.Sizeof(vm.Frame{}); offset += 8 {
			b.store(field(frame, offset), b.number(0))
		}
	})
	b.generic()
}

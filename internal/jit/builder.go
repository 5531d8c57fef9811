package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// builder makes one pass over a function. Each instruction's translation ends
// every path that it starts: with next, goTo, generic, bail or a return.
type builder struct {
	*compilation
	*state
	*region
	*workspace
	native  *vm.Native
	exits   []*vm.Exit
	entries map[int]*ssa.Block
	shared  [numShared]*ssa.Block

	threadValue, registers *ssa.Value
	epochs, numObjects     int
	inlinedInstrs          int
	restarts               []*ssa.Block // the ends of the paths on which the call being inlined is made after all
}

// region is the progress through one frame's code.
type region struct {
	outermost bool             // it is the running frame
	waiting   map[int][]*state // the paths that have reached instructions further on
	loops     map[int]*header
	// returned holds the paths that have left an inlined frame.
	returned []*state
}

// An instruction's failures decide how it is compiled.
const (
	widenAfter  = 2 // unexpected types take the generic way, and no exit
	giveUpAfter = 3 // everything does
)

func newBuilder(c *compilation, w *workspace) *builder {
	w.reset()
	return &builder{
		compilation: c, workspace: w, native: &vm.Native{Final: c.final}, entries: map[int]*ssa.Block{},
		threadValue: w.f.NewValue(ssa.Thread, ssa.Int), registers: w.f.NewValue(ssa.Registers, ssa.Int),
	}
}

func (b *builder) build() {
	b.region = &region{outermost: true, waiting: map[int][]*state{}, loops: map[int]*header{}}
	b.enter(1)
	regs, params := b.top().regs, b.root.Code.TotalArgs()
	for r := range regs {
		if regs[r] = dead; r < params {
			regs[r].value = something
		}
	}
	b.poll()
	b.goTo(1)
	b.follow(b.root)
	b.buildShared()
}

// frameState returns the state in which the running frame holds everything.
func (b *builder) frameState(block *ssa.Block) *state {
	f := &frame{source: b.root, fn: b.fn, regs: b.slots.Take(b.root.Size), kept: dead.value}
	for r := range f.regs {
		f.regs[r].value = anything
	}
	for r, v := range b.root.constants {
		f.regs[r].value = constantValue(v)
	}
	return &state{block: block, frames: []*frame{f}, heapEpoch: b.newEpoch(), layoutEpoch: b.newEpoch()}
}

// enter starts a path where the interpreter hands a frame over, before an instruction.
func (b *builder) enter(at int) {
	b.entries[at] = b.f.Place(b.f.NewBlock(false))
	b.resume(b.frameState(b.entries[at]))
	b.moveTo(at)
	// The same code can run with other globals.
	fn := b.load(ssa.Int, field(b.runningFrame(), vm.FrameFunction))
	b.guard(equal(b.load(ssa.Int, field(fn, unsafe.Offsetof(b.fn.Globals))), embed(b, b.fn.Globals)))
	b.guard(equal(b.load(ssa.Int, field(fn, unsafe.Offsetof(b.fn.Builtins))), b.word(b.fn.Builtins)))
}

func (b *builder) runningFrame() *ssa.Value { return b.loadFixed(ssa.Int, b.ofThread(vm.ThreadFrame)) }

// follow translates the instructions of s in order, as far as paths reach them.
func (b *builder) follow(s *source) {
	for at := 1; at < len(s.Instrs); at++ {
		if s.resumable[at] && b.outermost {
			b.enter(at)
			b.goTo(at)
		}
		if paths := b.waiting[at]; s.headers[at] {
			b.loops[at] = b.startLoop(at, paths)
		} else if len(paths) > 0 {
			b.merge(paths)
		} else {
			continue
		}
		b.translate()
	}
}

// goTo ends this path by taking it to an instruction.
func (b *builder) goTo(at int) {
	if b.moveTo(at); b.loops[at] != nil {
		b.enterLoop(b.loops[at], true)
	} else if b.isDecided() {
		b.translate() // before a meeting with other paths hides the answer
	} else {
		b.waiting[at] = append(b.waiting[at], b.state)
	}
}

// isDecided reports whether the current instruction is a test whose outcome this path knows.
func (b *builder) isDecided() bool {
	in, f := b.in(), b.top()
	if in.Op < vm.OpJumpTrue || in.Op > vm.OpJumpNotNone || f.headers[f.at] {
		return false
	}
	v := f.regs[in.B].value
	return v.known && b.classes(v, 0) == vm.SeenSingleton || v.virtual != 0 && in.Op >= vm.OpJumpNone
}

func (b *builder) next() { b.goTo(b.top().at + 1) }

// produce gives the current instruction's result, and goes on.
func (b *builder) produce(v value) {
	b.set(b.in().A, v)
	b.next()
}

// jumpIf goes to the current instruction's target, or on.
func (b *builder) jumpIf(taken bool) {
	in := b.in()
	switch {
	case !taken:
		b.next()
	case in.Target <= b.top().at && b.top().unpacksPair(in): // the loop's header follows the unpacking
		b.moveTo(in.Target)
		b.translate()
	default:
		b.goTo(in.Target)
	}
}

// poll leaves to the interpreter if the thread has a request to answer. It also lets
// Go's scheduler have the goroutine if it has asked, as it cannot take it from machine code.
func (b *builder) poll() {
	exit, requests, none := b.newExit(vm.Interrupted), b.requests(), b.number(0)
	b.usually(condition{ssa.NotPreempted, requests, b.threadValue}, given(none), func() *ssa.Value {
		b.guardFor(b.isZero(requests), exit)
		b.help(takeTurn)
		return none
	})
}

func (b *builder) requests() *ssa.Value {
	return b.load(ssa.Int, b.ofThread(sched.RequestsOffset).sized(4))
}

// causeChaos leaves to the interpreter once in a while, for no reason.
func (b *builder) causeChaos() {
	counter := b.ofThread(vm.ThreadChaos)
	left := b.plus(b.load(ssa.Int, counter), -1)
	b.access(ssa.Store, ssa.Void, counter, left) // it may be repeated
	b.guardFor(condition{ssa.Gt, left, b.number(0)}, b.newExit(vm.Interrupted))
}

// unreached ends a path at an instruction that has never run.
func (b *builder) unreached() {
	if b.final {
		b.generic()
	} else {
		b.bail(vm.Unreached)
	}
}

// assuming goes on if c holds. Otherwise it exits, or takes the generic way if exits
// have not helped. It reports false if the path has ended instead.
func (b *builder) assuming(c condition) bool {
	if b.in().Failures >= widenAfter || b.in().Failures > 0 && !b.inlined() {
		return b.when(c.not(), b.generic)
	}
	b.guard(c)
	return true
}

// produceUnlessDeclined gives the result of a helper.
func (b *builder) produceUnlessDeclined(w *ssa.Value, typ *object.Type) {
	if b.assuming(b.isZero(w).not()) {
		b.produce(typed(w, typ))
	}
}

// generic has the interpreter's handler run the current instruction.
func (b *builder) generic() {
	if b.inlined() {
		b.restartCall()
	} else if b.top().goesOn(b.top().at) {
		b.suspend(func(*ssa.Block) { b.runHandler() })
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
	sharedFinishDirect
	sharedFinishNext
	sharedHandler
	sharedInterpret
	numShared
)

func (b *builder) jumpToShared(which shared, args ...*ssa.Value) {
	if b.shared[which] == nil {
		b.shared[which] = b.f.NewBlock(which >= sharedFinishDirect)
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
		case sharedFinishDirect, sharedFinishNext:
			v, finish := b.f.AddParam(b.block, ssa.Ref), vm.FinishDirect
			if which == sharedFinishNext {
				finish = vm.FinishNext
			}
			b.goOnward(b.callGo(ssa.Int, 1, finish, v, b.secondResult(), b.load(ssa.Ref, b.ofThread(vm.ThreadResults+8))))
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

// suspend saves the frame and runs away, which must end its paths by leaving
// this frame's code, or by a jump to the block where the frame resumes. It goes on from there, with the instruction done.
func (b *builder) suspend(away func(resumed *ssa.Block)) {
	b.save()
	in, after := b.in(), b.clone()
	after.block, after.exit = b.f.NewBlock(false), nil
	address := b.emit(ssa.Address, ssa.Int)
	address.Target = after.block
	b.store(field(b.runningFrame(), vm.FrameResume), address)
	away(after.block)

	b.resume(after)
	b.block.Dominator = nil
	b.layoutChanged()
	for r := range b.top().regs {
		b.top().regs[r].forget()
	}
	b.outdate(outputs(in))
	if in.Target == 0 {
		b.next()
		return
	}
	pc := b.load(ssa.Int, field(b.runningFrame(), vm.FramePC))
	if unpack := &b.top().Instrs[in.Target]; b.top().unpacksPair(in) {
		b.when(equal(pc, b.address(unpack.Address)), func() {
			b.outdate(outputs(unpack))
			b.goTo(in.Target + 1)
		})
	}
	b.branch(equal(pc, b.address(in.Address)).not(), func() { b.jumpIf(true) }, func() {
		if in.Op >= vm.OpForIter { // it has no item
			b.top().regs[in.A].value = anything
		}
		b.jumpIf(false)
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

func (b *builder) translate() {
	in := b.in()
	if b.Chaos && b.top().at > 1 {
		b.causeChaos()
	}
	if b.repeatable--; b.translateSimple(in) {
		return
	}
	if in.Failures >= giveUpAfter || b.final && in.Failures > 0 {
		b.generic()
		return
	}
	switch op := in.Op; {
	case op == vm.OpJumpTrue, op == vm.OpJumpFalse:
		b.truth(b.get(in.B), in.Seen[0], func(truth bool) { b.jumpIf(truth == (op == vm.OpJumpTrue)) })
	case op == vm.OpJumpIn:
		b.contains(in.B, in.C, func(found bool) { b.jumpIf(found == (in.N != 0)) })
	case vm.OpJumpCompare <= op && op <= vm.OpJumpMixed:
		comparison, sense := in.Test()
		b.compare(comparison, b.get(in.B), b.right(), func(holds bool) { b.jumpIf(holds == sense) })
	case vm.OpBinary <= op && op <= vm.OpDivFloat:
		b.binary()
	case vm.OpGetItem <= op && op <= vm.OpGetTupleItem:
		b.getItem()
	case op >= vm.OpForIter:
		b.forIter()
	case translations[op] != nil:
		translations[op](b)
	default:
		b.generic()
	}
}

var translations map[vm.Opcode]func(*builder)

func init() {
	translations = map[vm.Opcode]func(*builder){
		vm.OpBytecode: (*builder).bytecode, vm.OpTuple: (*builder).tuple, vm.OpList: (*builder).list, vm.OpListFor: (*builder).listFor, vm.OpAppend: (*builder).appendItem,
		vm.OpUnpack: (*builder).unpack, vm.OpUnpackTwo: (*builder).unpack,
		vm.OpSetItem: (*builder).setItem, vm.OpSetListItem: (*builder).setItem,
		vm.OpGetGlobal: (*builder).getGlobal, vm.OpGetName: (*builder).getGlobal,
		vm.OpSetGlobal: (*builder).setGlobal, vm.OpSetName: (*builder).setGlobal,
		vm.OpGetCell: (*builder).getCell, vm.OpSetCell: (*builder).setCell,
		vm.OpGetAttr: (*builder).getAttr, vm.OpSetAttr: (*builder).setAttr,
		vm.OpCall: (*builder).call, vm.OpYield: (*builder).yield, vm.OpSend: (*builder).send,
		vm.OpGetIter: (*builder).getIter, vm.OpLeaveLoop: (*builder).leaveLoop,
	}
}

// translateSimple translates the instructions that have no generic way, and reports whether in is one.
func (b *builder) translateSimple(in *vm.Instr) bool {
	switch in.Op {
	case vm.OpMove:
		b.produce(b.get(in.B))
	case vm.OpConst:
		b.produce(constantValue(in.Const))
	case vm.OpConsts:
		for r, v := range b.top().constants {
			b.set(r, constantValue(v))
		}
		b.next()
	case vm.OpCopyFree:
		b.copyFree()
	case vm.OpCheck:
		if v := b.get(in.B); !v.bound {
			b.present(b.ref(v))
			b.top().regs[in.B].bound = true
		}
		b.next()
	case vm.OpJump, vm.OpLoop:
		b.goTo(in.Target)
	case vm.OpJumpNone, vm.OpJumpNotNone:
		b.is(b.get(in.B), constantValue(object.None), func(same bool) { b.jumpIf(same == (in.Op == vm.OpJumpNone)) })
	case vm.OpJumpIs, vm.OpJumpIsNot:
		b.is(b.get(in.B), b.get(in.C), func(same bool) { b.jumpIf(same == (in.Op == vm.OpJumpIs)) })
	case vm.OpReturn:
		b.returnValue(b.get(in.B))
	case vm.OpRaise, vm.OpReraise:
		if b.inlined() && in.Failures == 0 {
			b.bail(vm.Guard)
		} else {
			b.generic()
		}
	default:
		return false
	}
	return true
}

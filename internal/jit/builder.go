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
	// The same code can run with other globals and built-ins.
	sameGlobals, sameBuiltins expectation

	threadValue, registers *ssa.Value
	epochs, numObjects     int
	inlinedInstrs          int
	restarts               []*ssa.Block // the ends of the paths on which the call being inlined is made after all
	pure                   *pureRegion  // or nil
}

// region is the progress through one frame's code.
type region struct {
	outermost bool             // it is the running frame
	waiting   map[int][]*state // the paths that have reached instructions further on
	loops     map[int]*header
	inner     map[int]*innerLoop // those of an inlined frame
	// returned holds the paths that have left an inlined frame.
	returned []returnPath
}

type returnPath struct {
	state  *state
	result value
}

// An instruction's failures decide how it is compiled.
const (
	widenAfter  = 2 // what is unexpected takes the generic way, and no exit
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
	if b.root.first == 1 {
		b.enterFromCall()
	}
	b.follow(b.root)
	b.buildShared()
	b.sameGlobals.settle()
	b.sameBuiltins.settle()
}

func (b *builder) enterFromCall() {
	b.enter(1)
	regs, params := b.top().regs, b.root.Code.TotalArgs()
	for r := range regs {
		if regs[r] = dead; r < params {
			regs[r].value = something
		}
	}
	b.poll()
	b.goTo(1)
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
	fn := b.load(ssa.Int, field(b.runningFrame(), vm.FrameFunction))
	b.guardIfRelied(&b.sameGlobals, equal(b.load(ssa.Int, field(fn, unsafe.Offsetof(b.fn.Globals))), embed(b, b.fn.Globals)))
	b.guardIfRelied(&b.sameBuiltins, equal(b.load(ssa.Int, field(fn, unsafe.Offsetof(b.fn.Builtins))), b.word(b.fn.Builtins)))
}

// An expectation is guarded only if the code turns out to rely on it.
type expectation struct {
	guards []*ssa.Value
	relied bool
}

func (b *builder) guardIfRelied(e *expectation, c condition) {
	b.guardFor(c, b.currentExit())
	e.guards = append(e.guards, b.block.Values[len(b.block.Values)-1])
}

// relyOn notes that the code needs e, if the top frame is the running one.
func (b *builder) relyOn(e *expectation) { e.relied = e.relied || !b.inlined() }

func (e *expectation) settle() {
	for _, guard := range e.guards {
		if !e.relied {
			guard.Block.Remove(guard)
		}
	}
}

func (b *builder) runningFrame() *ssa.Value { return b.loadFixed(ssa.Int, b.ofThread(vm.ThreadFrame)) }

// follow translates the instructions of s in order, as far as paths reach them.
func (b *builder) follow(s *source) {
	for at := 1; at < len(s.Instrs); at++ {
		if s.resumable[at] && b.outermost {
			b.enter(at)
			b.goTo(at)
		}
		switch paths := b.waiting[at]; {
		case s.headers[at] && b.outermost:
			b.loops[at] = b.startLoop(at, paths)
		case len(paths) == 0:
			continue
		case s.loopEnds[at] != 0 && !b.outermost:
			b.inner[at] = b.startInnerLoop(paths)
		default:
			b.merge(paths)
		}
		b.translate()
	}
}

// goTo ends this path by taking it to an instruction.
func (b *builder) goTo(at int) {
	if b.moveTo(at); b.loops[at] != nil {
		b.enterLoop(b.loops[at], true)
	} else if b.inner[at] != nil {
		b.repeatInnerLoop(b.inner[at])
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
	exit, none := b.newExit(vm.Interrupted), b.number(0)
	b.usually(condition{ssa.NotPreempted, b.requests(), b.threadValue}, given(none), func() *ssa.Value {
		b.guardFor(b.isZero(b.requests()), exit)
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

func (b *builder) translate() {
	in := b.in()
	if b.Chaos && b.top().at > 1 {
		b.causeChaos()
	}
	if b.frugal && b.valuesInHand() > fewValues {
		b.unload()
	}
	if b.repeatable--; b.top().consumer != nil && b.translateExpression() || b.translateSimple(in) || b.inlineExpression() || b.pure != nil && b.translateWalking() {
		return
	}
	if in.Failures >= giveUpAfter || b.final && in.Failures > 0 || b.frugal && len(in.List) > fewValues {
		b.generic()
	} else if b.gainsFromUsual(in) {
		b.withFallback(func() { b.translateUsual(in) }, func() { b.translateSeen(in) })
	} else {
		b.translateSeen(in)
	}
}

// gainsFromUsual reports whether in has a fast path for its usual operands that the odd ones would rule out.
func (b *builder) gainsFromUsual(in *vm.Instr) bool {
	const odd = vm.SeenSingleton | vm.SeenOther | boxedNumbers
	usual, seen := in.Usual[0]|in.Usual[1], in.Seen[0]|in.Seen[1]
	switch op := in.Op; {
	case in.Usual == in.Seen, usual == 0, in.Usual[0]&odd != 0:
		return false
	case op == vm.OpCall:
		return in.Call.Name != "" && !takesAnyClass[in.Call.Name] && (seen&^(numbers|vm.SeenBothInts) != 0 || intrinsics[in.Call.Name] == nil)
	case op == vm.OpJumpIn, vm.OpGetItem <= op && op <= vm.OpSetListItem:
		return in.Usual[1] != in.Seen[1] && in.Usual[1]&odd == 0
	}
	return in.IsComparison() && usual&numbers == 0
}

// translateUsual translates in as if it had seen nothing unusual.
func (b *builder) translateUsual(in *vm.Instr) {
	defer func(actual vm.Instr) { *in = actual }(*in)
	in.Seen, in.Shapes, in.Failures = in.Usual, nil, 0
	b.translateGuarded(in)
}

func (b *builder) translateSeen(in *vm.Instr) {
	if in.Failures >= widenAfter {
		b.withFallback(func() { b.translateGuarded(in) }, b.generalWay)
	} else {
		b.translateGuarded(in)
	}
}

func (b *builder) generalWay() {
	switch b.in().Op {
	case vm.OpGetAttr:
		b.attributeOfAny()
	case vm.OpSetAttr:
		b.setAttributeOfAny()
	default:
		b.generic()
	}
}

func (b *builder) translateGuarded(in *vm.Instr) {
	switch op := in.Op; {
	case op == vm.OpJumpTrue, op == vm.OpJumpFalse:
		b.truth(b.get(in.B), in.Seen[0], func(truth bool) { b.jumpIf(truth == (op == vm.OpJumpTrue)) })
	case op == vm.OpJumpIn:
		b.contains(in.B, in.C, func(found bool) { b.jumpIf(found == (in.N != 0)) })
	case vm.OpJumpCompare <= op && op <= vm.OpJumpMixed:
		b.compare(in.Comparison(), b.get(in.B), b.right(), func(holds bool) { b.jumpIf(holds == in.JumpsOn()) })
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
		vm.OpBytecode: (*builder).bytecode, vm.OpTuple: (*builder).tuple, vm.OpList: (*builder).list, vm.OpRoomFor: (*builder).roomFor, vm.OpAppend: (*builder).appendItem,
		vm.OpUnpack: (*builder).unpack, vm.OpUnpackTwo: (*builder).unpack,
		vm.OpSetItem: (*builder).setItem, vm.OpSetListItem: (*builder).setItem,
		vm.OpGetGlobal: (*builder).getGlobal, vm.OpGetName: (*builder).getGlobal,
		vm.OpSetGlobal: (*builder).setGlobal, vm.OpSetName: (*builder).setGlobal,
		vm.OpGetCell: (*builder).getCell, vm.OpSetCell: (*builder).setCell,
		vm.OpGetAttr: (*builder).getAttr, vm.OpSetAttr: (*builder).setAttr,
		vm.OpCall: (*builder).call, vm.OpYield: (*builder).yield, vm.OpSend: (*builder).send,
		vm.OpDelete: (*builder).deleteLocal, vm.OpGetIter: (*builder).getIter, vm.OpLeaveLoop: (*builder).leaveLoop,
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
	case vm.OpJumpBound:
		if v := b.get(in.B); v.bound || v.known {
			b.jumpIf(v.bound)
		} else {
			b.decide(b.isZero(b.ref(v)).not(), b.jumpIf)
		}
	case vm.OpJumpOther:
		if v := b.get(in.B); v.known {
			b.jumpIf(!vm.IsExtremum(b.runtime, v.constant, in.N))
		} else {
			b.decide(equal(b.help(isExtremum, b.ref(v), b.number(in.N)), b.word(object.True)).not(), b.jumpIf)
		}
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

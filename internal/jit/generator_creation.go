package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// start returns the index of the instruction that makes s's generator, if only constants and cells are set up before it, or 0.
func (s *source) start() int {
	for at := 1; ; at++ {
		switch s.Instrs[at].Op {
		case vm.OpGenerate:
			return at
		case vm.OpConsts, vm.OpCopyFree:
		default:
			return 0
		}
	}
}

// makeGenerator translates a call of a generator function or an awaited coroutine function, and reports whether it can.
func (b *builder) makeGenerator(fn *object.Function, callee *source, params, cells []value) bool {
	f := b.top()
	next, typ, start := &f.Instrs[f.at+1], vm.GeneratorType, callee.start()
	isTaken := func(by vm.Reg) bool { return by == b.in().A && int(by) >= f.FirstTemp && !f.headers[f.at+1] }
	awaited := next.Op == vm.OpBytecode && bytecode.Op(next.B) == bytecode.GetAwaitable && isTaken(next.List[0])
	words, flags := int((unsafe.Sizeof(vm.Generator{})+callee.FrameBytes)/8)-1, callee.Code.Flags
	if b.in().Op != vm.OpCall || start == 0 || words >= vm.MaxPooledWords || len(cells) != callee.Code.CountSlots(bytecode.KindFree) ||
		flags&bytecode.FlagGenerator == 0 && (flags&bytecode.FlagCoroutine == 0 || !awaited) {
		return false
	}
	if flags&bytecode.FlagCoroutine != 0 {
		typ = vm.CoroutineType
		b.guard(b.isZero(b.load(ssa.Int, b.ofThread(unsafe.Offsetof(object.Thread{}.CoroutineOriginDepth)))))
	}
	regs := make([]*ssa.Value, callee.FirstTemp)
	for r, v := range callee.constants {
		regs[r] = b.word(v)
	}
	for i, cell := range cells {
		regs[len(callee.Code.LocalsPlusNames)-len(cells)+i] = b.ref(cell)
	}
	for i, param := range params {
		regs[i] = b.ref(param)
	}
	g := typed(b.allocateGenerator(typ, words, fn, callee, start, regs), typ)
	switch b.set(b.in().A, g); {
	case typ == vm.CoroutineType:
		b.moveTo(f.at + 1)
		b.produce(g)
	case next.Op == vm.OpGetIter && isTaken(next.B): // the loop alone has it, and closes it
		b.moveTo(f.at + 1)
		b.startCounting(g, g)
	default:
		b.next()
	}
	return true
}

// allocateGenerator does what the VM's handler of OpGenerate does.
func (b *builder) allocateGenerator(typ *object.Type, words int, fn *object.Function, callee *source, start int, regs []*ssa.Value) *ssa.Value {
	b.native.Embedded = append(b.native.Embedded, callee.Listing)
	var layout vm.Generator
	details := b.load(ssa.Ref, field(embed(b, fn), unsafe.Offsetof(fn.Details)))
	g := b.allocate(words)
	first, ofFrame := b.compute(ssa.Add, ssa.Ref, g, b.number(int(unsafe.Sizeof(layout)))), func(offset uintptr) place { return field(g, vm.GeneratorFrame+offset) }
	b.store(field(g, 0), embed(b, typ.RootShape()))
	b.store(field(g, vm.GeneratorLock), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
	b.storeSeen(field(g, unsafe.Offsetof(layout.Code)), embed(b, callee.Code))
	b.storeSeen(ofFrame(vm.FrameFunction), embed(b, fn))
	b.store(ofFrame(vm.FrameUnit), b.address(callee.Address))
	b.store(ofFrame(vm.FramePC), b.address(callee.Instrs[start].Address))
	b.store(ofFrame(vm.FrameRegs), first)
	b.store(ofFrame(vm.FrameResume), b.load(ssa.Int, field(b.address(callee.Address), vm.UnitNativeStart)))
	b.store(ofFrame(vm.FrameExit).sized(1), b.number(int(vm.Resumed)))
	b.either(b.isZero(details), false, given(details), func() *ssa.Value {
		b.storeSeen(field(g, unsafe.Offsetof(layout.Name)), b.load(ssa.Ref, field(details, unsafe.Offsetof(object.FunctionDetails{}.Name))))
		b.storeSeen(field(g, unsafe.Offsetof(layout.QualName)), b.load(ssa.Ref, field(details, unsafe.Offsetof(object.FunctionDetails{}.QualName))))
		return details
	})
	for r, w := range regs {
		if w != nil {
			b.storeFresh(field(first, 8*r), w)
		}
	}
	return g
}

// makeExpressionGenerator calls the function just made for a generator expression, and reports whether it can.
// Nothing else sees that function, so one with no closure stands in for it.
func (b *builder) makeExpressionGenerator(made *virtual, args []value) bool {
	word := func(offset uintptr) value { return made.words[offset/8] }
	code, _ := object.AsCode(word(unsafe.Offsetof(anyFunction.Code)).constant)
	callee := b.sourceOf(code)
	if code.Name != "<genexpr>" || callee == nil || callee.SimpleArgs != len(args) || b.in().Keywords != nil {
		return false
	}
	fn := object.New[object.Function](nil, object.FunctionType)
	fn.Code, fn.Globals, fn.Builtins = object.RefOf(code), b.top().fn.Globals, word(unsafe.Offsetof(anyFunction.Builtins)).constant
	cells, _ := b.tupleItems(word(unsafe.Offsetof(anyFunction.Closure)))
	return b.makeGenerator(fn, callee, args, cells)
}

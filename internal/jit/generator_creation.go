package jit

import (
	"cmp"
	"slices"
	"strings"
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
		switch in := &s.Instrs[at]; {
		case in.Op == vm.OpGenerate:
			return at
		case in.Op == vm.OpConsts, in.Op == vm.OpCopyFree, s.isBytecode(at, bytecode.MakeCell, in.A):
		default:
			return 0
		}
	}
}

// makeGenerator translates a call of a generator function or an awaited coroutine function, and reports whether it can.
func (b *builder) makeGenerator(fn callee, callee *source, params []value) bool {
	f := b.top()
	next, typ, start := &f.Instrs[f.at+1], vm.GeneratorType, callee.start()
	awaited := f.following(bytecode.GetAwaitable, b.in().A) != nil
	words, flags := int((unsafe.Sizeof(vm.Generator{})+callee.FrameBytes)/8)-1, callee.Code.Flags
	if b.in().Op != vm.OpCall || start == 0 || words >= vm.MaxPooledWords ||
		flags&bytecode.FlagGenerator == 0 && (flags&bytecode.FlagCoroutine == 0 || !awaited) {
		return false
	}
	free := callee.Code.CountSlots(bytecode.KindFree)
	cells := b.cells(fn, free)
	if len(cells) != free {
		return false
	} else if fn.value.virtual != 0 && callee.Code.Name == "<genexpr>" { // nothing else sees that function, so its model can stand in for it
		fn = knownCallee(fn.Function)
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
	for _, in := range callee.Instrs[1:start] {
		if in.Op == vm.OpBytecode {
			regs[in.A] = b.newCell(cmp.Or(regs[in.A], b.word(object.Nil)))
		}
	}
	g, result := typed(b.allocateGenerator(typ, words, b.ref(fn.value), callee, start, regs), typ), b.in().A
	loops := next.Op == vm.OpGetIter && f.takes(f.at+1, next.B, result) // the loop alone has it, and closes it
	delegates := awaited || f.following(bytecode.GetYieldFromIter, result) != nil
	if loops || delegates || next.Op >= vm.OpForIter && f.takes(f.at+1, next.B, result) || b.consumes(f.at+1, result) {
		b.store(field(g.ssa, vm.GeneratorPool).sized(1), b.number(evenWords(words)))
	}
	switch b.set(result, g); {
	case delegates:
		b.moveTo(f.at + 1)
		b.produce(g)
	case loops:
		b.moveTo(f.at + 1)
		b.startCounting(g, g)
	default:
		b.next()
	}
	return true
}

// consumers holds the built-ins that only iterate over a lone argument.
var consumers = strings.Fields(`builtins.sum builtins.min builtins.max builtins.sorted builtins.any builtins.all
	list tuple set frozenset dict bytes str.join bytes.join list.extend set.update math.fsum math.prod`)

// consumes reports whether an instruction calls a consumer with the temporary r.
func (b *builder) consumes(at int, r vm.Reg) bool {
	f := b.top()
	in := &f.Instrs[at]
	if in.Op != vm.OpCall || in.Keywords != nil || len(in.List) == 0 || !f.takes(at, in.List[len(in.List)-1], r) || in.Call.Bound {
		return false
	}
	count := 1
	if in.Call.Receiver != nil {
		count++
	}
	return in.Call.Count == count && len(in.List) == max(count, int(in.C)+1) && (count == 2 || in.C == 0 || f.regs[in.List[0]].value == dead.value) &&
		f.regs[in.B].constant == in.Call.Callee && slices.Contains(consumers, in.Call.Name)
}

// afterConsuming follows an instruction that has gone to Go.
func (b *builder) afterConsuming(bool) {
	if in := b.in(); in.Op == vm.OpCall && len(in.List) > 0 && slices.Contains(consumers, in.Call.Name) {
		if last := in.List[len(in.List)-1]; last != in.A && int(last) >= b.top().FirstTemp && b.top().regs[last].typ == vm.GeneratorType {
			b.reuseGenerator(last)
		}
	}
}

// reuseGenerator frees the generator in a temporary that the current instruction is the last to need, if it may.
func (b *builder) reuseGenerator(r vm.Reg) {
	g, in := b.ref(b.get(r)), b.in()
	b.either(b.isZero(b.load(ssa.Int, field(g, vm.GeneratorPool).sized(1))), false, given(g), func() *ssa.Value {
		b.store(b.register(int(r)), b.help(vm.Reuse, g))
		if in.Op >= vm.OpForIter && in.C != vm.NoReg {
			b.store(b.register(int(in.C)), b.word(object.SmallInt(0)))
		}
		return b.word(object.Nil)
	})
	b.outdate([]vm.Reg{r})
	if in.Op >= vm.OpForIter {
		b.outdate([]vm.Reg{in.C})
	}
	b.layoutChanged()
}

// allocateGenerator does what the VM's handler of OpGenerate does.
func (b *builder) allocateGenerator(typ *object.Type, words int, fn *ssa.Value, callee *source, start int, regs []*ssa.Value) *ssa.Value {
	b.native.Embedded = append(b.native.Embedded, callee.Unit)
	var layout vm.Generator
	details := b.load(ssa.Ref, field(fn, unsafe.Offsetof(anyFunction.Details)))
	g := b.allocate(words)
	first, ofFrame := b.compute(ssa.Add, ssa.Ref, g, b.number(int(unsafe.Sizeof(layout)))), func(offset uintptr) place { return field(g, vm.GeneratorFrame+offset) }
	b.store(field(g, 0), embed(b, typ.RootShape()))
	b.store(field(g, vm.GeneratorLock), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
	b.storeSeen(field(g, unsafe.Offsetof(layout.Code)), embed(b, callee.Code))
	b.storeSeen(ofFrame(vm.FrameFunction), fn)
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

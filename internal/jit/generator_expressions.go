package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A pure generator expression and the built-in that takes it become one loop, with no generator.

// An expression's frame has registers of the compiler's own, after the one for its function.
const (
	positionOfFirst = iota // in its first iterable
	firstCarried           // the consumer's
)

func (f *frame) ownRegister(n int) vm.Reg { return vm.Reg(f.Size + 1 + n) }

// inlineExpression translates from the current instruction to the end of a generator expression's consumer. It reports whether
// the instruction starts to make the expression's iterator, and all is as it must be.
func (b *builder) inlineExpression() bool {
	f := b.top()
	at := f.at
	for f.makesWalk(at) {
		at++
	}
	getIter := &f.Instrs[at]
	if getIter.Op != vm.OpBytecode || bytecode.Op(getIter.B) != bytecode.GetIter {
		return false
	}
	call := &f.Instrs[at+1]
	if call.Op != vm.OpCall || call.Keywords != nil || len(call.List) != 1 || !f.takes(at+1, call.List[0], getIter.A) || int(call.A) < f.FirstTemp {
		return false
	}
	var model *object.Function
	if fn := f.regs[call.B].value; b.isNewFunction(fn) {
		model = b.newCallee(fn).Function
	} else if len(call.Functions) == 1 {
		model = call.Functions[0]
	} else {
		return false
	}
	code := b.sourceOf(model.Code.Load())
	if code == nil || code.Code.Name != "<genexpr>" || code.Code.Flags&bytecode.FlagsResumable != bytecode.FlagGenerator || code.SimpleArgs != 1 || !b.hasRoomFor(code) {
		return false
	}
	consumer := b.consumerAfter(at+1, code)
	if consumer == nil {
		return false
	}
	paths, ok := b.purely(code.Code, func() (paths []returnPath) {
		b.walkAhead(func(w *walk) { paths = append(paths, b.runExpression(model, code, w, consumer)...) })
		return paths
	})
	b.goOnFrom(paths, consumer.goOn)
	return ok
}

// walkAhead translates the instructions up to a GET_ITER, moves past that, and gives then its result.
func (b *builder) walkAhead(then func(*walk)) {
	in, at := b.in(), b.top().at
	if in.Op == vm.OpCall {
		b.callWalker(func(w *walk) {
			b.set(in.A, w.value())
			b.moveTo(at + 1)
			b.walkAhead(then)
		})
		return
	}
	b.walkOver(b.get(in.List[0]), in.Seen[0], true, func(w *walk) {
		b.set(in.A, constantValue(object.None))
		b.moveTo(at + 1)
		then(w)
	})
}

// runExpression translates the current instruction, the call of an expression, and all of the consumer's work.
func (b *builder) runExpression(model *object.Function, code *source, items *walk, c *consumer) []returnPath {
	fn := b.get(b.in().B)
	if !b.isNewFunction(fn) {
		fn = typed(b.exactly(fn, object.FunctionType), object.FunctionType)
		b.guardModel(fn.ssa, model)
	}
	if _, params := b.bind(callee{model, fn}, []value{items.value()}, nil); params == nil {
		panic(needsFrame{})
	}
	for _, cell := range b.cells(callee{model, fn}, code.Code.CountSlots(bytecode.KindFree)) {
		if cell.virtual == 0 { // so that the loop need not read it
			b.loadHeap(ssa.Ref, field(b.exactly(cell, object.CellType), 8*cellContent))
		}
	}
	own := slices.Concat([]value{constantValue(object.SmallInt(0))}, c.start(items))
	f := b.newFrame(callee{model, fn}, code, []value{items.value()}, own...)
	f.consumer = c
	return b.followInlined(f)
}

// translateExpression translates the instructions by which an inlined expression meets its consumer, and reports whether the current one is such.
func (b *builder) translateExpression() bool {
	switch in, c := b.in(), b.top().consumer; in.Op {
	case vm.OpGenerate:
		b.askForNext()
	case vm.OpYield:
		c.take(b.get(in.B))
	case vm.OpReturn:
		c.finish()
	default:
		return false
	}
	return true
}

func (b *builder) askForNext() { b.produce(constantValue(object.None)) }

// yieldsEachTurn reports whether an expression has one item for each of its iterable's.
func (s *source) yieldsEachTurn() bool {
	steps := 0
	for at := range s.Instrs {
		if in := &s.Instrs[at]; in.Op >= vm.OpForIter && in.Target <= at {
			if steps++; s.Instrs[at-1].Op != vm.OpYield {
				return false
			}
		}
	}
	return steps == 1
}

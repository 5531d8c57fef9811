package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// instr is an instruction or pseudo-instruction.
type instr struct {
	op      bc.Op
	arg     int32 // in a unit, a jump's label
	span    syntax.Span
	target  *block // of a jump, or of an instruction that opens a protected region
	handler *block // where its exceptions go
}

func (in *instr) set(op bc.Op, arg int) { in.op, in.arg, in.target = op, int32(arg), nil }

// clear leaves a Nop, so that tracers still see the line.
func (in *instr) clear() { in.set(bc.Nop, 0) }

// erase leaves a Nop that has no line.
func (in *instr) erase() {
	in.clear()
	in.span = nowhere
}

func (in *instr) isGoto() bool { return in.op == bc.Jump || in.op == bc.JumpNoInterrupt }

func (in *instr) isJump() bool { return in.op.Is(bc.HasJump) }

// block is a run of instructions that only its last one can jump out of.
type block struct {
	instrs  []instr
	next    *block // in the layout
	entries int    // how many ways control can get here
	// A handler's block starts with the exception, and with the offset of the
	// instruction that raised it if wantsOffset is set.
	wantsOffset bool
	visited     bool
	depth       int    // of the stack on entry
	unbound     uint64 // locals that may have no value on entry
	offset, end int    // in code units
}

// last returns the last instruction, or a Nop if there is none.
func (b *block) last() *instr {
	if len(b.instrs) == 0 {
		return &instr{op: bc.Nop, span: nowhere}
	}
	return &b.instrs[len(b.instrs)-1]
}

func (b *block) fallsThrough() bool { return len(b.instrs) == 0 || !b.last().op.Is(bc.Stops) }

// exits reports whether the block ends by returning or raising.
func (b *block) exits() bool { return !b.fallsThrough() && !b.last().isJump() }

func (b *block) hasLine() bool {
	return slices.ContainsFunc(b.instrs, func(in instr) bool { return in.span.Line >= 0 })
}

// nonEmpty returns the first block from b on that has instructions, or nil.
func (b *block) nonEmpty() *block {
	for b != nil && len(b.instrs) == 0 {
		b = b.next
	}
	return b
}

// insertAfter adds a block with one way into it.
func (b *block) insertAfter(instrs ...instr) *block {
	b.next = &block{instrs: instrs, next: b.next, entries: 1}
	return b.next
}

// graph is the control-flow graph of one unit.
type graph struct {
	entry  *block
	consts *constPool
	work   []*block
}

// newGraph cuts instrs into blocks, in place.
func newGraph(instrs []instr, labels []int, consts *constPool) *graph {
	// number[i] is one more than the index of the block that starts at i.
	number := make([]int32, len(instrs)+1)
	number[0] = 1
	for i := range instrs {
		in := &instrs[i]
		if in.op.Is(bc.HasJump | bc.HasHandler) {
			number[labels[in.arg]] = 1
		}
		if in.op.Is(bc.HasJump | bc.Stops) {
			number[i+1] = 1
		}
	}
	count := int32(0)
	for i := range instrs {
		if number[i] != 0 {
			count++
			number[i] = count
		}
	}
	blocks := make([]block, count)
	var next *block
	for i, end := len(instrs)-1, len(instrs); i >= 0; i-- {
		if in := &instrs[i]; in.op.Is(bc.HasJump | bc.HasHandler) {
			in.target = &blocks[number[labels[in.arg]]-1]
		}
		if number[i] != 0 {
			b := &blocks[number[i]-1]
			b.instrs, b.next = instrs[i:end:end], next
			next, end = b, i
		}
	}
	return &graph{entry: next, consts: consts}
}

// blocks yields the blocks in layout order.
func (g *graph) blocks(yield func(*block) bool) {
	for b := g.entry; b != nil && yield(b); {
		b = b.next
	}
}

// instrs yields the instructions in layout order.
func (g *graph) instrs(yield func(*instr) bool) {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			if !yield(&b.instrs[i]) {
				return
			}
		}
	}
}

// traverse visits the entry, and then once each block given to reach.
func (g *graph) traverse(visit func(*block)) {
	for b := range g.blocks {
		b.visited = false
	}
	for g.reach(g.entry); len(g.work) > 0; {
		b := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		visit(b)
	}
}

func (g *graph) reach(b *block) {
	if !b.visited {
		b.visited = true
		g.work = append(g.work, b)
	}
}

// optimize runs the passes, and leaves only instructions that assemble can encode.
func (g *graph) optimize(params int) {
	g.assignHandlers()
	g.inlineExits()
	g.removeUnreachable()
	g.fillPositions()
	g.simplify()
	g.removeIdle()
	g.removeUnusedConstants()
	g.checkUnboundLocals(params)
	g.fuseInstructions()
	g.moveHandlersToEnd()
	g.fillPositions()
}

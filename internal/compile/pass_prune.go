package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
)

// removeUnreachable drops dead blocks and counts the entries of the others.
func (g *graph) removeUnreachable() {
	for b := range g.blocks {
		b.entries = 0
	}
	g.entry.entries = 1
	g.traverse(func(b *block) {
		for i := range b.instrs {
			if target := b.instrs[i].target; target != nil {
				target.entries++
				g.reach(target)
			}
		}
		if b.fallsThrough() {
			b.next.entries++
			g.reach(b.next)
		}
	})
	for b := range g.blocks {
		for b.next != nil && !b.next.visited {
			b.next = b.next.next
		}
	}
}

// removeIdle drops jumps to the next instruction, and the Nops that no line needs.
func (g *graph) removeIdle() {
	for changed := true; changed; {
		changed = false
		for b := range g.blocks {
			changed = b.removeNops() || changed
		}
		for b := range g.blocks {
			if last := b.last(); last.isGoto() && last.target.nonEmpty() == b.next.nonEmpty() {
				last.clear()
				changed = true
			}
		}
	}
}

func (b *block) removeNops() (changed bool) {
	kept := 0
	for i := range b.instrs {
		if in := &b.instrs[i]; in.op == bc.Nop {
			if in.span.Line < 0 || kept > 0 && b.instrs[kept-1].span.Line == in.span.Line || b.passLineOn(i) {
				continue
			}
		}
		if kept != i {
			b.instrs[kept] = b.instrs[i]
		}
		kept++
	}
	changed = kept < len(b.instrs)
	b.instrs = b.instrs[:kept]
	return changed
}

// passLineOn reports whether the instruction after the one at index has its line,
// or has none and could be given it.
func (b *block) passLineOn(index int) bool {
	span := b.instrs[index].span
	if index+1 < len(b.instrs) {
		next := &b.instrs[index+1]
		if next.span.Line < 0 {
			next.span = span
		}
		return next.span.Line == span.Line
	}
	for _, in := range b.next.nonEmpty().instrs {
		if in.op != bc.Nop || in.span.Line >= 0 {
			return in.span.Line == span.Line
		}
	}
	return false
}

// removeUnusedConstants keeps the first constant, which may be a docstring.
func (g *graph) removeUnusedConstants() {
	values := g.consts.values
	if len(values) == 0 {
		return
	}
	const unused, used = 0, 1
	index := make([]int32, len(values))
	index[0] = used
	for in := range g.instrs {
		if in.op == bc.LoadConst {
			index[in.arg] = used
		}
	}
	kept := make([]constant.Value, 0, len(values))
	for i, v := range values {
		if index[i] != unused {
			index[i] = int32(len(kept))
			kept = append(kept, v)
		}
	}
	for in := range g.instrs {
		if in.op == bc.LoadConst {
			in.arg = index[in.arg]
		}
	}
	*g.consts = constPool{values: kept}
}

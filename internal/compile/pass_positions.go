package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// maxInlinedExit is the longest returning block that is copied over a jump to it.
const maxInlinedExit = 4

// inlineExits replaces a jump by a copy of its target, if that is a short way out
// of the code or has no line of its own and does not fall through.
func (g *graph) inlineExits() {
	for changed := true; changed; {
		changed = false
		for b := range g.blocks {
			jump := *b.last()
			if !jump.isGoto() || jump.target == b {
				continue
			}
			target := jump.target
			if target.fallsThrough() || target.hasLine() && (!target.exits() || len(target.instrs) > maxInlinedExit) {
				continue
			}
			b.last().clear()
			b.instrs = append(b.instrs, target.instrs...)
			if last := b.last(); last.isGoto() && jump.op == bc.Jump {
				last.op = bc.Jump
			}
			changed = true
		}
	}
}

// needsLine reports whether a tracer or a signal could find the code in a block
// that has no line.
func (b *block) needsLine() bool {
	return (b.exits() || b.last().op == bc.Jump) && !b.hasLine()
}

// fillPositions gives instructions without a position that of their predecessor
// (PEP 626). A block that needs a line is copied until it has only one.
func (g *graph) fillPositions() {
	for b := range g.blocks {
		jump := b.last()
		if !jump.isJump() {
			continue
		}
		if target := jump.target.nonEmpty(); target.entries > 1 && target.needsLine() {
			target.entries--
			jump.target = target.insertAfter(slices.Clone(target.instrs)...)
			jump.target.instrs[0].span = jump.span
		}
	}
	for b := range g.blocks {
		if len(b.instrs) > 0 && b.fallsThrough() && b.next.needsLine() {
			b.next.instrs[0].span = b.last().span
		}
	}
	for b := range g.blocks {
		b.propagatePositions()
	}
}

func (b *block) propagatePositions() {
	span := nowhere
	for i := range b.instrs {
		if in := &b.instrs[i]; in.span.Line == nowhere.Line {
			in.span = span
		} else {
			span = in.span
		}
	}
	if b.fallsThrough() {
		b.next.inherit(span)
	}
	if last := b.last(); last.isJump() {
		last.target.inherit(span)
	}
}

func (b *block) inherit(span syntax.Span) {
	if b.entries == 1 && len(b.instrs) > 0 && b.instrs[0].span.Line == nowhere.Line {
		b.instrs[0].span = span
	}
}

package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
)

// expandKeptConditions spells out the jumps that leave their condition on the stack.
func (g *graph) expandKeptConditions() {
	for b := range g.blocks {
		if jump := *b.last(); jump.keepsCondition() {
			jump.op = popJumpIf(jump.op == bc.JumpIfTrue)
			b.last().set(bc.Copy, 1)
			b.instrs = append(b.instrs, instr{op: bc.ToBool, span: jump.span, handler: jump.handler}, jump)
		}
	}
}

// measureStack records each block's depth and returns the greatest.
func (g *graph) measureStack() (deepest int) {
	enter := func(b *block, depth int) {
		b.depth, deepest = depth, max(deepest, depth)
		g.reach(b)
	}
	g.traverse(func(b *block) {
		depth := b.depth
		for i := range b.instrs {
			in := &b.instrs[i]
			if in.target != nil && in.op != bc.EndAsyncFor {
				enter(in.target, depth+in.op.Effect(int(in.arg), true))
			}
			depth += in.op.Effect(int(in.arg), false)
			deepest = max(deepest, depth)
		}
		if b.fallsThrough() {
			enter(b.next, depth)
		}
	})
	return deepest
}

// lowerPseudoOps replaces every pseudo-instruction but the two jumps, and turns
// the numbers of cells into slots.
func (g *graph) lowerPseudoOps(cellSlots []int) {
	changed := false
	for in := range g.instrs {
		switch {
		case in.op.Is(bc.HasHandler):
			in.clear()
			changed = true
		case in.op == bc.StoreFastMaybeNull:
			in.op = bc.StoreFast
		case in.op == bc.LoadClosure:
			in.set(bc.LoadFast, cellSlots[in.arg])
		case in.op.Is(bc.HasFree) || in.op == bc.LoadDeref:
			in.arg = int32(cellSlots[in.arg])
		}
	}
	if changed {
		g.removeIdle()
	}
}

var oppositeJumps = map[bc.Op]bc.Op{
	bc.PopJumpIfTrue: bc.PopJumpIfFalse, bc.PopJumpIfFalse: bc.PopJumpIfTrue,
	bc.PopJumpIfNone: bc.PopJumpIfNotNone, bc.PopJumpIfNotNone: bc.PopJumpIfNone,
}

// directJumps gives each jump a direction. A conditional one can only go forwards,
// and is followed by NotTaken for monitoring.
func (g *graph) directJumps() {
	for b := range g.blocks {
		b.visited = false
	}
	for b := range g.blocks {
		b.visited = true
		switch jump := b.last(); {
		case bc.PopJumpIfFalse <= jump.op && jump.op <= bc.PopJumpIfTrue:
			notTaken := instr{op: bc.NotTaken, span: jump.span, handler: jump.handler}
			after := b.next
			if b.insertAfter(notTaken).depth = after.depth; jump.target.visited {
				b.next.instrs = append(b.next.instrs, instr{op: bc.Jump, span: jump.span, target: jump.target, handler: jump.handler})
				jump.op, jump.target = oppositeJumps[jump.op], after
			}
		case !jump.isGoto():
		case !jump.target.visited:
			jump.op = bc.JumpForward
		case jump.op == bc.Jump:
			jump.op = bc.JumpBackward
		default:
			jump.op = bc.JumpBackwardNoInterrupt
		}
	}
}

// resolveWithNext fills in the positions that are taken from the next instruction.
func (g *graph) resolveWithNext() {
	var waiting []*instr
	for in := range g.instrs {
		if in.span == withNext && !in.op.Is(bc.HasJump|bc.Stops) {
			waiting = append(waiting, in)
			continue
		}
		if in.span == withNext {
			in.span = nowhere
		}
		for _, w := range waiting {
			w.span = in.span
		}
		waiting = slices.Delete(waiting, 0, len(waiting))
	}
}

package compile

import bc "github.com/gorgon-py/gorgon/internal/bytecode"

// simplify rewrites short sequences of instructions within each block.
func (g *graph) simplify() {
	for b := range g.blocks {
		g.simplifyConstantTests(b)
	}
	for b := range g.blocks {
		for i := 0; i < len(b.instrs); i++ {
			g.simplifyAt(b, i)
		}
		b.simplifySwaps()
	}
	g.removeUnreachable()
	for b := range g.blocks {
		for b.removeNops(); b.removeDroppedValues(); {
			b.removeNops()
		}
	}
}

// opAt returns the instruction at index, or Nop past the end.
func (b *block) opAt(index int) bc.Op {
	if index >= len(b.instrs) {
		return bc.Nop
	}
	return b.instrs[index].op
}

// absorbNext moves the instruction at index over the next one, and returns it.
func (b *block) absorbNext(index int) *instr {
	in, next := &b.instrs[index], &b.instrs[index+1]
	next.set(in.op, int(in.arg))
	in.clear()
	return next
}

func (g *graph) simplifyAt(b *block, i int) {
	in, next := &b.instrs[i], b.opAt(i+1)
	switch in.op {
	case bc.LoadGlobal:
		if next == bc.PushNull {
			in.arg |= 1
			b.instrs[i+1].clear()
		}
	case bc.StoreFast:
		if next == bc.StoreFast && b.instrs[i+1].arg == in.arg && b.instrs[i+1].span.Line == in.span.Line {
			in.set(bc.PopTop, 0)
		}
	case bc.CompareOp:
		if next == bc.ToBool {
			b.absorbNext(i).arg |= bc.CompareToBool
		}
	case bc.IsOp, bc.ContainsOp:
		switch next {
		case bc.ToBool:
			b.absorbNext(i)
		case bc.UnaryNot:
			b.absorbNext(i).arg ^= 1
		}
	case bc.ToBool, bc.UnaryNot:
		if next == bc.ToBool {
			b.absorbNext(i)
		} else if in.op == bc.UnaryNot && next == bc.UnaryNot {
			b.absorbNext(i).clear()
		} else {
			g.fold(b, i)
		}
	case bc.BuildTuple:
		if next == bc.UnpackSequence && b.instrs[i+1].arg == in.arg && 1 <= in.arg && in.arg <= 3 {
			b.absorbNext(i).op = bc.Swap
		} else {
			g.fold(b, i)
		}
	case bc.Swap:
		if in.arg == 1 {
			in.clear()
		}
	case bc.BuildList, bc.BuildSet, bc.BinaryOp, bc.UnaryNegative, bc.UnaryInvert, bc.CallIntrinsic1:
		g.fold(b, i)
	case bc.Jump, bc.JumpNoInterrupt, bc.JumpIfFalse, bc.JumpIfTrue,
		bc.PopJumpIfFalse, bc.PopJumpIfTrue, bc.PopJumpIfNone, bc.PopJumpIfNotNone:
		b.threadJump()
	}
}

// threadJump aims b's jump past a jump that it would certainly take next.
func (b *block) threadJump() {
	jump := b.last()
	for jump.op != jump.target.opAt(0) && jump.keepsCondition() && jump.target.instrs[0].keepsCondition() {
		jump.target = jump.target.next
	}
	then, op := jump.target.instrs[0], jump.op
	follows := then.op == bc.Jump || then.isGoto() && jump.isGoto() || then.op == op && jump.keepsCondition()
	if !follows || then.target == jump.target {
		return
	}
	if then.op == bc.Jump && jump.isGoto() {
		op = bc.Jump
	}
	threaded := instr{op: op, span: then.span, target: then.target, handler: jump.handler}
	jump.clear()
	b.instrs = append(b.instrs, threaded)
}

func (in *instr) keepsCondition() bool { return in.op == bc.JumpIfFalse || in.op == bc.JumpIfTrue }

// removeDroppedValues clears each push of a constant or copy that is then popped.
func (b *block) removeDroppedValues() (changed bool) {
	for i := 1; i < len(b.instrs); i++ {
		changed = cancelPush(&b.instrs[i-1], &b.instrs[i]) || changed
	}
	// A jump on a constant may have ended the block.
	if b.fallsThrough() && b.next.entries == 1 && len(b.next.instrs) > 0 {
		changed = cancelPush(b.last(), &b.next.instrs[0]) || changed
	}
	return changed
}

func cancelPush(push, pop *instr) bool {
	cancels := pop.op == bc.PopTop && (push.loadsConstant() || push.op == bc.Copy && push.arg == 1)
	if cancels {
		push.clear()
		pop.clear()
	}
	return cancels
}

// fuseInstructions pairs up neighbouring uses of the first sixteen locals.
func (g *graph) fuseInstructions() {
	for b := range g.blocks {
		for i := 1; i < len(b.instrs); i++ {
			first, second := &b.instrs[i-1], &b.instrs[i]
			op := fused(first.op, second.op)
			if op == bc.Nop || first.arg|second.arg >= 16 {
				continue
			}
			if first.span.Line == second.span.Line || min(first.span.Line, second.span.Line) < 0 {
				first.set(op, int(first.arg<<4|second.arg))
				second.clear()
			}
		}
		b.removeNops()
	}
}

func fused(first, second bc.Op) bc.Op {
	switch {
	case first == bc.LoadFast && second == bc.LoadFast:
		return bc.LoadFastLoadFast
	case first == bc.StoreFast && second == bc.LoadFast:
		return bc.StoreFastLoadFast
	case first == bc.StoreFast && second == bc.StoreFast:
		return bc.StoreFastStoreFast
	}
	return bc.Nop
}

package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
)

func (in *instr) loadsConstant() bool { return in.op == bc.LoadConst || in.op == bc.LoadSmallInt }

func (g *graph) constantOf(in *instr) constant.Value {
	if in.op == bc.LoadSmallInt {
		return int64(in.arg)
	}
	return g.consts.values[in.arg]
}

func smallInt(v constant.Value) (int, bool) {
	n, ok := v.(int64)
	return int(n), ok && 0 <= n && n <= 255
}

func (g *graph) setConstant(in *instr, v constant.Value) {
	if n, ok := smallInt(v); ok {
		in.set(bc.LoadSmallInt, n)
	} else {
		in.set(bc.LoadConst, g.consts.add(v))
	}
}

// simplifyConstantTests decides the jumps on constants, and joins a comparison
// with None to its jump.
func (g *graph) simplifyConstantTests(b *block) {
	var v constant.Value // on top of the stack, if known
	for i := range b.instrs {
		in := &b.instrs[i]
		if in.op == bc.LoadConst {
			v = g.constantOf(in)
			if n, ok := smallInt(v); ok {
				in.set(bc.LoadSmallInt, n)
			}
		} else if v == nil || in.op != bc.Copy || in.arg != 1 {
			v = nil
			continue
		}
		switch b.opAt(i + 1) {
		case bc.ToBool:
			in.clear()
			g.setConstant(&b.instrs[i+1], truth(v))
		case bc.PopJumpIfFalse, bc.PopJumpIfTrue:
			in.clear()
			b.last().decide(truth(v))
		case bc.JumpIfFalse, bc.JumpIfTrue:
			b.last().decide(truth(v))
		case bc.IsOp:
			if _, isNone := v.(constant.None); isNone {
				b.joinNoneTest(i)
			}
		}
	}
}

// decide replaces a conditional jump whose condition is known.
func (in *instr) decide(condition bool) {
	if condition == (in.op == bc.PopJumpIfTrue || in.op == bc.JumpIfTrue) {
		in.op = bc.Jump
	} else {
		in.clear()
	}
}

// joinNoneTest is given the index of the None before an IsOp.
func (b *block) joinNoneTest(index int) {
	end := index + 2
	if b.opAt(end) == bc.ToBool {
		b.instrs[end].clear()
		end++
	}
	op := b.opAt(end)
	if op != bc.PopJumpIfTrue && op != bc.PopJumpIfFalse {
		return
	}
	b.instrs[end].op = bc.PopJumpIfNotNone
	if negated := b.instrs[index+1].arg == 1; negated == (op == bc.PopJumpIfFalse) {
		b.instrs[end].op = bc.PopJumpIfNone
	}
	b.instrs[index].clear()
	b.instrs[index+1].clear()
}

// previous returns the index of the last instruction before index that is not a
// Nop, or -1.
func (b *block) previous(index int) int {
	for index--; index >= 0 && b.instrs[index].op == bc.Nop; {
		index--
	}
	return index
}

// operands returns the count constants that are loaded just before index, and the
// index of the first load, which is -1 if they are not all constants.
func (g *graph) operands(b *block, index, count int) (values constant.Tuple, start int) {
	start = index
	for range count {
		if start = b.previous(start); start < 0 || !b.instrs[start].loadsConstant() {
			return nil, -1
		}
	}
	return g.constantsIn(b.instrs[start:index]), start
}

func (g *graph) constantsIn(instrs []instr) constant.Tuple {
	values := make(constant.Tuple, 0, len(instrs))
	for i := range instrs {
		if instrs[i].loadsConstant() {
			values = append(values, g.constantOf(&instrs[i]))
		}
	}
	return values
}

// replace makes instrs load one constant, at the last one's position.
func (g *graph) replace(instrs []instr, v constant.Value) {
	last := len(instrs) - 1
	for i := range instrs[:last] {
		if instrs[i].op != bc.Nop {
			instrs[i].erase()
		}
	}
	g.setConstant(&instrs[last], v)
}

// fold evaluates the instruction at index if its operands are constants.
func (g *graph) fold(b *block, index int) {
	in := &b.instrs[index]
	switch {
	case in.op == bc.BuildList || in.op == bc.BuildSet:
		g.foldDisplay(b, index)
		return
	case in.op == bc.CallIntrinsic1 && in.arg == bc.IntrinsicListToTuple:
		g.foldLongTuple(b, index)
		return
	case in.op == bc.ToBool || in.op == bc.CallIntrinsic1 && in.arg != bc.IntrinsicUnaryPositive:
		return
	}
	count, _ := in.op.Stack(int(in.arg))
	values, start := g.operands(b, index, count)
	if start < 0 || count > maxOperands {
		return
	}
	var result constant.Value
	switch in.op {
	case bc.BuildTuple:
		result = values
	case bc.BinaryOp:
		result = foldBinary(int(in.arg), values[0], values[1])
	default:
		result = foldUnary(in.op, values[0])
	}
	if result != nil {
		g.replace(b.instrs[start:index+1], result)
	}
}

// minCopiedDisplay is the length from which a constant list or set is built by
// copying.
const minCopiedDisplay = 3

func (g *graph) foldDisplay(b *block, index int) {
	in, next := &b.instrs[index], b.opAt(index+1)
	build, readOnly := in.op, next == bc.GetIter || next == bc.ContainsOp
	if in.arg < minCopiedDisplay && !readOnly {
		return
	}
	values, start := g.operands(b, index, int(in.arg))
	if start < 0 {
		if readOnly && build == bc.BuildList {
			in.op = bc.BuildTuple
		}
		return
	}
	contents, extend := constant.Value(values), bc.ListExtend
	if build == bc.BuildSet {
		contents, extend = frozenSetOf(values), bc.SetUpdate
	}
	g.replace(b.instrs[start:index+1], contents)
	if !readOnly {
		b.instrs[index-2] = instr{op: build, span: in.span, handler: in.handler}
		b.instrs[index-1].set(in.op, int(in.arg))
		in.set(extend, 1)
	}
}

// foldLongTuple handles a tuple that is built as a list.
func (g *graph) foldLongTuple(b *block, index int) {
	if b.opAt(index+1) == bc.GetIter {
		b.instrs[index].clear()
		return
	}
	start := b.previous(index)
	for start >= 0 && b.instrs[start].op == bc.ListAppend && b.instrs[start].arg == 1 {
		if start = b.previous(start); start < 0 || !b.instrs[start].loadsConstant() {
			return
		}
		start = b.previous(start)
	}
	if start >= 0 && b.instrs[start].op == bc.BuildList && b.instrs[start].arg == 0 {
		g.replace(b.instrs[start:index+1], slices.Clip(g.constantsIn(b.instrs[start:index])))
	}
}

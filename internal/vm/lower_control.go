package vm

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// lowerControl lowers jumps, with the tests before them, and the ways out of a frame.
func (l *lowering) lowerControl(in *bytecode.Instr) bool {
	switch in.Op {
	case bytecode.JumpForward, bytecode.JumpBackwardNoInterrupt:
		l.branch(instr{op: OpJump}, 0, in.Target)
	case bytecode.JumpBackward:
		l.lowerBackEdge(in.Target)
	case bytecode.PopJumpIfTrue, bytecode.PopJumpIfFalse:
		l.branch(instr{op: pick(in.Op == bytecode.PopJumpIfTrue, OpJumpTrue, OpJumpFalse)}, 1, in.Target)
	case bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
		l.branch(instr{op: pick(in.Op == bytecode.PopJumpIfNone, OpJumpNone, OpJumpNotNone)}, 1, in.Target)
	case bytecode.ToBool, bytecode.CompareOp, bytecode.IsOp, bytecode.ContainsOp:
		return l.lowerTest(in)
	case bytecode.GetIter:
		counter, ok := l.counters[l.at]
		if ok {
			l.produce(instr{op: OpGetIter, b: l.take(1)[0], c: counter})
		}
		return ok
	case bytecode.ForIter:
		l.lowerForIter(in.Target)
	case bytecode.Send:
		l.settle(len(l.stack))
		l.emitJump(instr{op: OpSend, a: l.peek(1), b: l.peek(2), c: l.peek(1)}, in.Target)
		l.restart(len(l.stack))
	case bytecode.YieldValue:
		l.lowerYield(in.Arg != 0)
	case bytecode.ReturnGenerator:
		l.produce(instr{op: OpGenerate})
	case bytecode.ReturnValue:
		l.emit(instr{op: OpReturn, b: l.take(1)[0]})
	case bytecode.RaiseVarargs:
		x := append(l.take(in.Arg), 0, 0)
		l.emit(instr{op: OpRaise, b: x[0], c: x[1], n: uint16(in.Arg)})
	case bytecode.Reraise:
		lasti := l.peek(in.Arg + 1)
		l.emit(instr{op: OpReraise, b: l.take(1)[0], c: lasti, n: uint16(min(in.Arg, 1))})
	default:
		return false
	}
	return true
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// branch emits a jump that tests the top n slots, as b and c.
func (l *lowering) branch(in instr, n, target int) {
	l.settle(len(l.stack) - n)
	x := l.take(n)
	if n > 0 {
		in.b = x[0]
	}
	if n > 1 {
		in.c = x[1]
	}
	l.emitJump(in, target)
}

// lowerTest fuses a test with the jump that follows it, and reports whether there is one.
func (l *lowering) lowerTest(in *bytecode.Instr) bool {
	jump := l.following(1)
	if jump.Op != bytecode.PopJumpIfTrue && jump.Op != bytecode.PopJumpIfFalse {
		return false
	}
	sense := jump.Op == bytecode.PopJumpIfTrue
	switch in.Op {
	case bytecode.ToBool:
		l.branch(instr{op: pick(sense, OpJumpTrue, OpJumpFalse)}, 1, jump.Target)
	case bytecode.IsOp:
		l.branch(instr{op: pick(sense == (in.Arg == 0), OpJumpIs, OpJumpIsNot)}, 2, jump.Target)
	case bytecode.ContainsOp:
		l.branch(instr{op: OpJumpIn, n: pick[uint16](sense == (in.Arg == 0), 1, 0)}, 2, jump.Target)
	default:
		l.lowerComparison(newTest(object.CompareOp(in.Arg>>bytecode.CompareShift), sense), jump.Target)
	}
	l.at++
	return true
}

func (l *lowering) lowerComparison(test test, target int) {
	right := l.top(1).constant
	folds := right.IsSmall() && right.Small() == int(int32(right.Small()))
	in := instr{op: test.intForm(folds), n: uint16(test), a: test.outcomes()}
	if !folds {
		l.branch(in, 2, target)
		return
	}
	limit := right.Small()
	switch test.intForm(false) {
	case OpJumpLe:
		limit++
	case OpJumpGe:
		limit--
	}
	in.c, in.aux, in.cache = noReg, right.Pointer(), object.SmallInt(limit).Pointer()
	l.pop()
	l.branch(in, 1, target)
}

// test is a comparison and the result that makes a jump.
type test uint16

func newTest(op object.CompareOp, sense bool) test { return test(op)<<1 | pick[test](sense, 1, 0) }

func (c test) op() object.CompareOp { return object.CompareOp(c >> 1) }
func (c test) sense() bool          { return c&1 != 0 }

func (c test) outcomes() uint16 {
	return pick(c.sense(), ops.Outcomes(c.op()), ops.AnyOutcome&^ops.Outcomes(c.op()))
}

// intForm returns the form for two ints, or for an int and a limit.
func (c test) intForm(limit bool) Opcode {
	op := c.op()
	if !c.sense() {
		op = [...]object.CompareOp{object.Ge, object.Gt, object.Ne, object.Eq, object.Le, object.Lt}[op]
	}
	if limit {
		return [...]Opcode{OpJumpLtK, OpJumpLtK, OpJumpEqK, OpJumpNeK, OpJumpGtK, OpJumpGtK}[op]
	}
	return OpJumpLt + Opcode(op)
}

// loopOf returns the FOR_ITER that is the only user of the GET_ITER at i, or -1.
func (l *lowering) loopOf(i int) int {
	for i++; i < len(l.listing.Instrs); i++ {
		switch l.listing.Instrs[i].Op {
		case bytecode.ForIter:
			return i
		case bytecode.LoadFastAndClear, bytecode.MakeCell, bytecode.Swap, bytecode.BuildList, bytecode.BuildSet, bytecode.BuildMap:
			// the start of a comprehension
		default:
			return -1
		}
	}
	return -1
}

// fillingLoop returns the counter of a comprehension's loop that starts here, if each of its turns adds one item.
func (l *lowering) fillingLoop(add bytecode.Op) (counter reg, ok bool) {
	swap, loop := l.at+1, l.at+2
	if counter, ok = l.counters[loop]; !ok || l.listing.Instrs[swap].Op != bytecode.Swap || l.listing.Instrs[loop].Op != bytecode.ForIter {
		return 0, false
	}
	for i := loop + 1; i+1 < min(l.listing.Instrs[loop].Target, len(l.listing.Instrs)); i++ {
		if in := &l.listing.Instrs[i+1]; in.Op == bytecode.JumpBackward && in.Target == loop {
			return counter, l.listing.Instrs[i].Op == add
		}
	}
	return 0, false
}

// allotCounters gives each loop a register to count in, so that a list, tuple
// or range needs no iterator. Loops at one stack depth share it.
func (l *lowering) allotCounters(first int) (count int) {
	var byDepth map[int]reg
	for i := range l.listing.Instrs {
		if l.listing.Instrs[i].Op != bytecode.GetIter || l.loopOf(i) < 0 {
			continue
		}
		if byDepth == nil {
			byDepth, l.counters = map[int]reg{}, map[int]reg{}
		}
		depth := l.listing.Depth[l.loopOf(i)]
		if _, ok := byDepth[depth]; !ok {
			byDepth[depth] = reg(first + len(byDepth))
		}
		l.counters[i], l.counters[l.loopOf(i)] = byDepth[depth], byDepth[depth]
		loop, source := closingLoop{depth - 1, byDepth[depth]}, l.listing.Instrs[max(i-1, 0)].Op
		if (source == bytecode.Call || source == bytecode.CallKw || source == bytecode.CallFunctionEx) && !slices.Contains(l.closingLoops, loop) {
			l.closingLoops = append(l.closingLoops, loop)
		}
	}
	return len(byDepth)
}

// lowerForIter emits the head of a loop: it jumps over a jump to the exit.
func (l *lowering) lowerForIter(exit int) {
	l.settle(len(l.stack))
	l.top(1).inherited = true
	head := len(l.instrs)
	if l.forIters == nil {
		l.forIters = map[int]int{}
	}
	l.forIters[l.at] = head
	in := instr{op: OpForIter, b: l.peek(1), c: noReg, k: int32(2 * instrSize)}
	if counter, ok := l.counters[l.at]; ok {
		in.op, in.c = OpForList, counter
	}
	l.emit(in)
	l.emitJump(instr{op: OpJump}, exit)
	l.disturb()
	l.instrs[head].a = l.result()
	l.results = []*reg{&l.instrs[head].a}
}

// lowerBackEdge repeats the head of a for loop in place of a jump to it.
func (l *lowering) lowerBackEdge(target int) {
	head, isFor := l.forIters[target]
	if !isFor || l.mode == withObservers {
		l.branch(instr{op: OpLoop}, 0, target)
		return
	}
	l.settle(len(l.stack))
	again := l.instrs[head]
	again.k = int32((head + 2 - len(l.instrs)) * instrSize)
	l.emit(again)
	l.origins[len(l.origins)-1] = l.origins[head]
	l.emitJump(instr{op: OpJump}, l.listing.Instrs[target].Target)
}

// The flags of OpYield.
const (
	yieldDelegates = 1 << iota // in `yield from` or `await`
	yieldInTry                 // closing the generator here runs code
)

func (l *lowering) lowerYield(delegates bool) {
	in := instr{op: OpYield, n: yieldInTry}
	// Every generator has an outermost handler, which only keeps StopIteration in.
	if covering := l.listing.Covering[l.at+1]; covering < 0 || l.listing.Instrs[l.listing.Entry[covering]].Op == bytecode.CallIntrinsic1 {
		in.n = 0
	}
	if delegates && len(l.stack) > 1 {
		in.n, in.c = in.n|yieldDelegates, l.peek(2)
	}
	in.b = l.take(1)[0]
	l.operandsLive = 0
	l.produce(in)
	l.disturb()
}

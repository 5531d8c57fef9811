package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

var (
	nameLen  = object.Intern("__len__")
	nameBool = object.Intern("__bool__")
)

// finishSpecial gives f's instruction v, the result of the special method that machine code has called for it.
func (t *thread) finishSpecial(f *Frame, name *object.Str, v object.Value) (err error) {
	in := f.pc
	op, code := in.opcode(), bytecode.Op(in.b)
	if op == OpSetItem || op == OpSetListItem || op == OpSetAttr {
		return nil
	} else if op >= OpForIter {
		return t.finishStep(f, in, v, object.Nil, nil)
	} else if op == OpGetAttr {
		f.giveAttribute(in, v)
		return nil
	}
	defer t.Pop(t.Hold(v))
	compares := OpJumpCompare <= op && op <= OpJumpMixed || op == OpBytecode && code == bytecode.CompareOp
	switch {
	case name == nameLen:
		var n int
		n, err = object.LenResult(&t.Thread, v)
		v = object.Int(n)
	case name == nameBool:
		err = object.CheckBoolResult(v)
	case compares:
		v, err = t.finishComparison(f, name, v)
	}
	isLen := op == OpCall && f.regs.get(in.b) != object.BoolType.Value()
	if err != nil || isLen || compares && op == OpBytecode && in.k&bytecode.CompareToBool == 0 {
		return f.give(in, v, err)
	}
	truth, err := object.Truth(&t.Thread, v)
	if op == OpCall || op == OpBytecode {
		return f.give(in, object.Bool(truth != (op == OpBytecode && code == bytecode.ContainsOp && in.k != 0)), err)
	}
	return t.jumpIf(f, in, truth == jumpsOn(op, in.n), err)
}

// finishComparison goes on from what the left operand's method has returned. For !=, that may be __eq__.
func (t *thread) finishComparison(f *Frame, name *object.Str, v object.Value) (object.Value, error) {
	in := f.pc
	op := comparison(in.opcode(), int(in.k), int(in.n))
	switch {
	case v == object.NotImplemented && in.opcode() == OpBytecode:
		return object.CompareReflected(&t.Thread, f.regs.get(in.operand(0)), f.regs.get(in.operand(1)), op)
	case v == object.NotImplemented:
		return object.CompareReflected(&t.Thread, f.regs.get(in.b), f.regs.right(in), op)
	case name != object.CompareNames[op]:
		equal, err := ops.TestTruth(&t.Thread, v)
		return object.Bool(equal == object.False), err
	}
	return v, nil
}

// comparison returns the operator of COMPARE_OP, or of OpJumpCompare or one of its forms.
func comparison(op Opcode, k, n int) object.CompareOp {
	return pick(op == OpBytecode, object.CompareOp(k>>bytecode.CompareShift), test(n).op())
}

// jumpsOn returns the outcome of its test on which an instruction jumps.
func jumpsOn(op Opcode, n uint16) bool {
	switch op {
	case OpJumpTrue, OpJumpFalse:
		return op == OpJumpTrue
	case OpJumpIn:
		return n != 0
	}
	return test(n).sense()
}

// finishResuming ends a call such as next(g), for which machine code has resumed a generator that has now returned v.
func (t *thread) finishResuming(f *Frame, v object.Value) error {
	callee, _ := object.AsBuiltin(f.regs.get(f.pc.b))
	if list, _ := f.arguments(f.pc); callee.Owner == nil && len(list) == 2 {
		return f.give(f.pc, f.regs.get(list[1]), nil)
	}
	return Stop(v)
}

package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The specializations of OpBinary, by operator.
var (
	intForms = [object.NumBinaryOps]Opcode{
		object.Add: OpAddInt, object.Sub: OpSubInt, object.Mul: OpMulInt,
		object.FloorDiv: OpFloorDivInt, object.Mod: OpModInt, object.And: OpAndInt,
		object.Or: OpOrInt, object.Xor: OpXorInt, object.Lshift: OpLshiftInt, object.Rshift: OpRshiftInt,
	}
	floatForms = [object.NumBinaryOps]Opcode{
		object.Add: OpAddFloat, object.Sub: OpSubFloat, object.Mul: OpMulFloat, object.TrueDiv: OpDivFloat,
	}
)

func (in *instr) operator() (op object.BinaryOp, inplace bool) {
	if in.n >= bytecode.NbInplace {
		return object.BinaryOp(in.n - bytecode.NbInplace), true
	}
	return object.BinaryOp(in.n), false
}

// give stores the result of an instruction unless it has failed.
func (f *Frame) give(in *instr, v object.Value, err error) error {
	if err == nil {
		f.regs.set(in.a, v)
	}
	return err
}

func binary(t *thread, f *Frame, in *instr) error {
	a, b := f.regs.get(in.b), f.regs.right(in)
	op, inplace := in.operator()
	if !a.IsObject() {
		if t.sampled() {
			in.become(arithmeticForm(in, op, a, b))
		}
		if right := b.Type(); right.Has(object.Heap) && !b.IsA(object.IntType) && !b.IsA(object.FloatType) { // the number would decline
			if c := t.special(in, b, object.ReflectedNames[op]); c.Kind == ops.AttrMethod {
				return t.callInline(object.Unchecked[object.Function](c.Value), exitOperator, b, a)
			}
		}
	} else if left, right := a.Type(), b.Type(); left.Has(object.Heap) && (right == left || !right.Has(object.Heap)) {
		names := [2]*object.Str{object.InplaceNames[op], object.BinaryNames[op]}
		if c := t.special(in, a, names[pick(inplace, 0, 1):]...); c.Kind == ops.AttrMethod {
			return t.callInline(object.Unchecked[object.Function](c.Value), exitOperator, a, b)
		}
	}
	v, err := ops.Binary(&t.Thread, a, b, op, inplace)
	return f.give(in, v, err)
}

func arithmeticForm(in *instr, op object.BinaryOp, a, b object.Value) Opcode {
	switch tags := a.Word() & b.Word(); {
	case a.IsObject() || b.IsObject():
		return OpBinary
	case object.IsIntWord(tags):
		return pick(in.c == noReg, OpAddIntK, max(intForms[op], OpBinary))
	case floatForms[op] == 0:
		return OpBinary
	case object.IsFloatWord(tags):
		return floatForms[op]
	}
	return OpMixed
}

// special returns the cached record for the first of the special methods that v has.
func (t *thread) special(in *instr, v object.Value, names ...*object.Str) *ops.AttrCache {
	chain := in.attrs()
	c := chain.Find(v.Shape())
	holds := c.Holds(v) && c.Key == names[0].Value()
	if !holds && (!chain.Full() || t.sampled()) {
		c = ops.PlanSpecial(v, names...).Before(chain)
		setCache(in, c)
	} else if !holds {
		return ops.NoAttrs
	}
	return c
}

// finishOperator goes on after the method that binary called has returned NotImplemented.
func finishOperator(t *thread, f *Frame, in *instr) error {
	a, b := f.regs.get(in.b), f.regs.right(in)
	op, inplace := in.operator()
	var v object.Value
	var err error
	if inplace && !a.Type().Lookup(object.InplaceNames[op]).IsNil() {
		if v, err = object.TryBinary(&t.Thread, a, b, op); v != object.NotImplemented || err != nil {
			return f.give(in, v, err)
		}
	}
	v, err = object.FinishBinary(&t.Thread, a, b, op, inplace)
	return f.give(in, v, err)
}

// jumpIf makes the jump if a test that has not failed says so.
func (t *thread) jumpIf(f *Frame, in *instr, taken bool, err error) error {
	if taken && err == nil {
		t.jump(f, in)
	}
	return err
}

func loop(t *thread, f *Frame, in *instr) error { return t.jumpIf(f, in, true, t.SwitchPoint()) }

func jumpOnTruth(t *thread, f *Frame, in *instr) error {
	truth, err := object.Truth(&t.Thread, f.regs.get(in.b))
	return t.jumpIf(f, in, truth == (in.opcode() == OpJumpTrue), err)
}

func jumpOnMembership(t *thread, f *Frame, in *instr) error {
	found, err := object.Contains(&t.Thread, f.regs.get(in.c), f.regs.get(in.b))
	return t.jumpIf(f, in, found == (in.n != 0), err)
}

func jumpOnComparison(t *thread, f *Frame, in *instr) error {
	a, b, test := f.regs.get(in.b), f.regs.right(in), test(in.n)
	if t.sampled() {
		in.become(comparisonForm(in, a, b))
	}
	holds, err := ops.CompareBool(&t.Thread, a, b, test.op())
	return t.jumpIf(f, in, holds == test.sense(), err)
}

func comparisonForm(in *instr, a, b object.Value) Opcode {
	switch tags := a.Word() & b.Word(); {
	case a.IsObject() || b.IsObject():
		return OpJumpCompare
	case object.IsIntWord(tags):
		return test(in.n).intForm(in.c == noReg)
	case object.IsFloatWord(tags):
		return OpJumpFloat
	}
	return OpJumpMixed
}

var nameGetItem = object.Intern("__getitem__")

func getItem(t *thread, f *Frame, in *instr) error {
	container, key := f.regs.get(in.b), f.regs.get(in.c)
	if t.sampled() {
		switch container.Type() {
		case object.ListType:
			in.become(pick(key.Small() < 0, OpGetLastItem, OpGetListItem))
		case object.TupleType:
			in.become(OpGetTupleItem)
		default:
			in.become(OpGetItem)
		}
	}
	v, err := ops.QuickItem(&t.Thread, container, key)
	if v.IsNil() && err == nil {
		if container.Type().Has(object.Heap) {
			if c := t.special(in, container, nameGetItem); c.Kind == ops.AttrMethod {
				return t.callInline(object.Unchecked[object.Function](c.Value), exitToCaller, container, key)
			}
		}
		v, err = object.GetItem(&t.Thread, container, key)
	}
	return f.give(in, v, err)
}

func setItem(t *thread, f *Frame, in *instr) error {
	container, key := f.regs.get(in.b), f.regs.get(in.c)
	if t.sampled() {
		in.become(pick(container.Is(object.ListType), OpSetListItem, OpSetItem))
	}
	if f.updatesNumber(in) {
		return t.update(f, in, func(old, x object.Value) (object.Value, error) {
			return ops.SwapItem(&t.Thread, container, key, old, x)
		})
	}
	return ops.SetItem(&t.Thread, container, key, f.regs.get(in.a))
}

// updatesNumber reports whether the store ends `place op= n` on numbers, where
// evaluating n ran no Python code. The operator is the instruction before it.
func (f *Frame) updatesNumber(store *instr) bool {
	if store.n == 0 {
		return false
	}
	sinceCall := uintptr(unsafe.Pointer(store)) - f.calledAt
	operator := store.prev()
	return (sinceCall == 0 || sinceCall >= uintptr(int(store.n)*instrSize)) &&
		ops.IsNumber(f.regs.get(operator.b)) && ops.IsNumber(f.regs.right(operator))
}

func (t *thread) update(f *Frame, store *instr, swap ops.Swapper) error {
	operator := store.prev()
	op, _ := operator.operator()
	return ops.Update(&t.Thread, swap, f.regs.get(operator.b), f.regs.right(operator), f.regs.get(store.a), op)
}

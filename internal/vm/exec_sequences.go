package vm

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// gather copies the values of a list of registers.
func (r registers) gather(out []object.Value, list []reg) {
	for i, from := range list {
		out[i] = r.get(from)
	}
}

func buildTuple(_ *thread, f *Frame, in *instr) error {
	tuple := object.MakeTuple(int(in.n))
	f.regs.gather(tuple.Items(), in.operands())
	return f.give(in, tuple.Value(), nil)
}

func buildList(t *thread, f *Frame, in *instr) error {
	list, items := object.MakeList(&t.Thread, int(in.n))
	f.regs.gather(items, in.operands())
	return f.give(in, list.Value(), nil)
}

func buildRoomFor(t *thread, f *Frame, in *instr) error {
	return f.give(in, pick(in.n == 0, ops.ListFor, ops.DictFor)(&t.Thread, f.regs.get(in.b), f.regs.get(in.c)), nil)
}

// wrongOperand is the error for bytecode that no compiler would emit.
func wrongOperand(v object.Value) error {
	return object.SystemError.Errorf("invalid bytecode: unexpected operand of type %s", v.OrNone().TypeName())
}

func appendItem(t *thread, f *Frame, in *instr) error {
	list, ok := object.ExactList(f.regs.get(in.b))
	if !ok {
		return wrongOperand(f.regs.get(in.b))
	}
	list.Append(&t.Thread, f.regs.get(in.c))
	return nil
}

func unpack(t *thread, f *Frame, in *instr) error {
	return t.unpackInto(f.regs, f.regs.get(in.b), in.operands(), int(in.k))
}

func unpackTwo(t *thread, f *Frame, in *instr) error {
	return t.unpackInto(f.regs, f.regs.get(in.b), []reg{in.a, in.c}, -1)
}

func (t *thread) unpackInto(r registers, v object.Value, targets []reg, star int) (err error) {
	if tuple, ok := object.IteratesAsTuple(v); ok && star < 0 && tuple.Len() == len(targets) {
		for i, target := range targets {
			r.set(target, tuple.Get(i))
		}
		return nil
	}
	items := t.Push(len(targets))
	if star < 0 {
		err = ops.Unpack(&t.Thread, v, items)
	} else {
		err = ops.UnpackStar(&t.Thread, v, items, star)
	}
	for i := 0; err == nil && i < len(targets); i++ {
		r.set(targets[i], items[i])
	}
	t.Pop(items)
	return err
}

// isCounted reports whether a loop can go through v with a counter.
func isCounted(v object.Value) bool {
	if v.Is(object.RangeType) {
		span := object.Unchecked[object.Range](v)
		return span.Start.IsSmall() && span.Stop.IsSmall() && span.Step.IsSmall() && span.Length.IsSmall()
	}
	return v.Is(object.ListType) || v.Is(object.TupleType)
}

func getIter(t *thread, f *Frame, in *instr) (err error) {
	v := f.regs.get(in.b)
	if f.regs.set(in.c, object.SmallInt(0)); t.freshGenerator == v.Word() {
		t.freshGenerator = 0
		f.regs.set(in.c, v)
	} else if !isCounted(v) {
		v, err = object.Iter(&t.Thread, v)
	} else if span := object.Unchecked[object.Range](v); v.Is(object.RangeType) && span.Step == object.SmallInt(1) {
		f.regs.set(in.c, span.Start)
		v = span.Stop
	}
	return f.give(in, v, err)
}

// countedItem returns the item of a loop's list, tuple, range or limit, or Nil at the end.
func countedItem(v object.Value, i int) object.Value {
	if v.IsSmall() {
		return pick(i < v.Small(), object.SmallInt(i), object.Nil)
	} else if l, ok := object.ExactList(v); ok {
		return l.Get(i)
	} else if tuple, ok := object.ExactTuple(v); ok {
		return tuple.Get(i)
	} else if span := object.Unchecked[object.Range](v); i < span.Length.Small() {
		return object.Int(span.Start.Small() + i*span.Step.Small())
	}
	return object.Nil
}

func forIter(t *thread, f *Frame, in *instr) error {
	if err := t.SwitchPoint(); err != nil {
		return err
	}
	it := f.regs.get(in.b)
	typ := it.Type()
	if form := forIterForm(typ, in.c != noReg); form != OpForIter {
		if f.unit.observation == nil && t.sampled() {
			in.become(form)
		}
		if form == OpForGenerator {
			_, err := t.resumeInline(object.Unchecked[Generator](it), object.None, exitForIter)
			return err
		} else if form != OpForListIterator {
			i := f.regs.get(in.c).Small()
			found := f.regs.setFound(in, countedItem(it, i))
			if found {
				f.regs.set(in.c, object.SmallInt(i+1))
			}
			return t.jumpIf(f, in, found, nil)
		}
	}
	var item, second object.Value
	var err error
	unpack := in.target()
	if nextPair := typ.Slots().NextPair; nextPair != nil && unpack.opcode() == OpUnpackTwo && unpack.b == in.a && int(in.a) >= f.unit.firstTemp {
		item, second, err = nextPair(&t.Thread, it)
	} else {
		item, err = object.Advance(&t.Thread, it)
	}
	return t.finishStep(f, in, item, second, err)
}

// finishStep gives a loop what its iterator has returned. second is Nil unless that is a pair for the next instruction to unpack.
func (t *thread) finishStep(f *Frame, in *instr, item, second object.Value, err error) error {
	switch unpack := in.target(); {
	case err != nil && !object.ErrorIs(err, object.StopIteration):
		return err
	case err != nil:
		return t.notify(f, Event{Kind: Raise, Offset: f.Lasti(), Value: object.AsError(err).Value()})
	case item.IsNil():
	case second.IsNil():
		f.regs.set(in.a, item)
		t.jump(f, in)
	default:
		f.regs.set(unpack.a, item)
		f.regs.set(unpack.c, second)
		unseen(&f.pc, unpack)
		t.fuel--
	}
	return nil
}

func forIterForm(typ *object.Type, counted bool) Opcode {
	switch {
	case typ == GeneratorType:
		return OpForGenerator
	case typ == object.ListIteratorType:
		return OpForListIterator
	case !counted:
	case typ == object.ListType:
		return OpForList
	case typ == object.TupleType:
		return OpForTuple
	case typ == object.RangeType:
		return OpForRange
	case typ == object.IntType:
		return OpForCount
	}
	return OpForIter
}

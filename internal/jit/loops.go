package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

const counted = vm.SeenList | vm.SeenTuple | vm.SeenRange

var anyRange object.Range

var classOfLoop = map[vm.Opcode]vm.Classes{
	vm.OpForList: vm.SeenList, vm.OpForTuple: vm.SeenTuple, vm.OpForRange: vm.SeenRange, vm.OpForCount: vm.SeenInt,
	vm.OpForListIterator: vm.SeenListIterator, vm.OpForGenerator: vm.SeenGenerator,
}

// loopClasses returns what a loop's step has gone through.
func loopClasses(in *vm.Instr) vm.Classes {
	if in.Op == vm.OpForList && in.Seen[0] != 0 { // the form that loops start in is no evidence
		return in.Seen[0]
	}
	return in.Seen[0] | classOfLoop[in.Op]
}

// stepped returns what the loop that the current instruction starts has gone through.
func (b *builder) stepped() (stepped vm.Classes) {
	f := b.top()
	for at := f.at; at < len(f.Instrs) && stepped == 0; at++ {
		if step := &f.Instrs[at]; step.Op >= vm.OpForIter {
			stepped = loopClasses(step)
		}
	}
	return stepped
}

// iterated returns the classes of that loop's iterables.
func (b *builder) iterated() vm.Classes {
	stepped := b.stepped()
	seen := b.in().Seen[0] | stepped&counted
	if stepped&vm.SeenInt != 0 {
		seen |= vm.SeenRange
	}
	return seen
}

func (b *builder) getIter() {
	in := b.in()
	b.byClass(b.get(in.B), b.iterated(), counted|vm.SeenOther|vm.SeenNamedTuple|vm.SeenDict|vm.SeenStr, func(typ *object.Type) {
		switch v := b.get(in.B); typ {
		case object.RangeType:
			b.startRange(v, b.stepped())
		case object.ListType, object.TupleType:
			b.startCounting(v, constantValue(object.SmallInt(0)))
		default:
			b.iteratorOf(v, typ, func(it value) { b.startCounting(it, constantValue(object.SmallInt(0))) })
		}
	})
}

func (b *builder) startCounting(over, from value) {
	b.set(b.in().C, from)
	b.produce(over)
}

// startRange starts a loop over a range, given what that loop has gone through.
func (b *builder) startRange(v value, stepped vm.Classes) {
	start, stop := b.rangeField(v, unsafe.Offsetof(anyRange.Start)), b.rangeField(v, unsafe.Offsetof(anyRange.Stop))
	b.rangeField(v, unsafe.Offsetof(anyRange.Length))
	byOne := equal(b.rangeField(v, unsafe.Offsetof(anyRange.Step)), b.number(1))
	if !b.holds(byOne) && !b.holds(byOne.not()) && b.in().Failures == 0 {
		if stepped&vm.SeenRange == 0 {
			b.guard(byOne)
		} else if stepped&vm.SeenInt == 0 {
			b.guard(byOne.not())
		}
	}
	b.branch(byOne, func() { b.startCounting(valueOf(stop), valueOf(start)) }, func() { b.startCounting(b.get(b.in().B), constantValue(object.SmallInt(0))) })
}

// rangeField returns a field of a range, which must be small.
func (b *builder) rangeField(v value, offset uintptr) *ssa.Value {
	if v.virtual != 0 {
		return b.as(ssa.Int, b.objects[v.virtual-1].words[offset/8])
	}
	return b.as(ssa.Int, valueOf(b.loadFixed(ssa.Ref, field(b.ref(v), offset))))
}

func (b *builder) forIter() {
	in := b.in()
	handled := iterators | vm.SeenGenerator
	if in.C != vm.NoReg {
		handled |= counted
	}
	seen := b.classes(b.get(in.B), loopClasses(in))
	if seen == 0 { // every sample has missed it
		b.unreached()
		return
	} else if in.C != vm.NoReg && seen == vm.SeenInt {
		b.stepToLimit()
		return
	} else if in.C != vm.NoReg && seen&vm.SeenInt != 0 && !b.when(b.hasTag(b.ref(b.get(in.B)), intTag), b.stepToLimit) {
		return
	}
	b.byClass(b.get(in.B), seen&^vm.SeenInt, handled, func(typ *object.Type) {
		switch v := b.get(in.B); typ {
		case vm.GeneratorType:
			b.resumeGenerator(vm.ToForIter, v, constantValue(object.None))
		case object.ListType, object.TupleType, object.RangeType:
			b.stepCounted(v, typ)
		default:
			b.stepIterator(b.ref(v), typ)
		}
	})
}

func (b *builder) stepToLimit() {
	in := b.in()
	i := b.as(ssa.Int, b.get(in.C))
	b.branch(condition{ssa.Lt, i, b.as(ssa.Int, b.get(in.B))}, func() {
		b.set(in.C, valueOf(b.smallInt(b.emit(ssa.Add, ssa.Int, i, b.number(1)))))
		b.set(in.A, valueOf(b.smallInt(i)))
		b.jumpIf(true)
	}, b.next)
}

func (b *builder) stepCounted(v value, typ *object.Type) {
	in := b.in()
	index := b.as(ssa.Int, b.get(in.C))
	var length *ssa.Value
	if typ == object.RangeType {
		length = b.rangeField(v, unsafe.Offsetof(anyRange.Length))
	} else {
		length = b.length(v, typ)
	}
	b.branch(below(index, length), func() {
		var item value
		switch v := b.get(in.B); typ {
		case object.RangeType:
			distance := b.integer(ssa.Mul, index, b.rangeField(v, unsafe.Offsetof(anyRange.Step)))
			item = valueOf(b.smallInt(b.emit(ssa.Add, ssa.Int, b.rangeField(v, unsafe.Offsetof(anyRange.Start)), distance)))
		case object.TupleType:
			item = b.itemOfTuple(v, index)
		default:
			store, _ := b.listStore(b.ref(v))
			item = valueOf(b.present(b.loadHeap(ssa.Ref, listItem(store, index))))
		}
		b.set(in.C, valueOf(b.smallInt(b.emit(ssa.Add, ssa.Int, index, b.number(1)))))
		b.set(in.A, item)
		b.jumpIf(true)
	}, b.next)
}

func (b *builder) leaveLoop() {
	in := b.in()
	if b.get(in.B).class == ssa.Int {
		b.next()
		return
	}
	b.is(b.get(in.B), b.get(in.C), func(same bool) {
		if same {
			b.generic()
		} else {
			b.next()
		}
	})
}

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
	vm.OpForList: vm.SeenList, vm.OpForTuple: vm.SeenTuple, vm.OpForRange: vm.SeenRange,
	vm.OpForListIterator: vm.SeenListIterator, vm.OpForGenerator: vm.SeenGenerator,
}

// loopClasses returns what a loop's step has gone through.
func loopClasses(in *vm.Instr) vm.Classes {
	if in.Op == vm.OpForList && in.Seen[0] != 0 { // the form that loops start in is no evidence
		return in.Seen[0]
	}
	return in.Seen[0] | classOfLoop[in.Op]
}

func (b *builder) getIter() {
	in, f := b.in(), b.top()
	seen := in.Seen[0]
	for at := f.at; at < len(f.Instrs); at++ {
		if step := &f.Instrs[at]; step.Op >= vm.OpForIter {
			seen |= loopClasses(step) & counted
			break
		}
	}
	b.byClass(b.get(in.B), seen, counted, func(typ *object.Type) {
		v := b.get(in.B)
		if typ == object.RangeType {
			for _, offset := range []uintptr{unsafe.Offsetof(anyRange.Start), unsafe.Offsetof(anyRange.Stop), unsafe.Offsetof(anyRange.Step), unsafe.Offsetof(anyRange.Length)} {
				b.rangeField(v, offset)
			}
		}
		b.set(in.C, constantValue(object.SmallInt(0)))
		b.produce(v)
	})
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
	b.byClass(b.get(in.B), loopClasses(in), handled, func(typ *object.Type) {
		switch v := b.get(in.B); typ {
		case vm.GeneratorType:
			b.resumeGenerator(vm.ToForIter, constantValue(object.None))
		case object.ListType, object.TupleType, object.RangeType:
			b.stepCounted(v, typ)
		default:
			b.stepIterator(b.ref(v), typ)
		}
	})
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
	b.is(b.get(in.B), b.get(in.C), func(same bool) {
		if same {
			b.generic()
		} else {
			b.next()
		}
	})
}

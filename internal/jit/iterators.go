package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The steps of iterators. Each makes all of its checks before it stores
// anything, and leaves whatever is unusual to the handler.

// attempt is a fast path with several ways to fail, all of which take the generic way.
type attempt struct {
	*builder
	failed      []*state
	rarelyFails bool
}

// try runs a fast path, which must end its own path.
func (b *builder) try(fast func(a *attempt)) {
	a := &attempt{builder: b, rarelyFails: true}
	if fast(a); len(a.failed) > 0 {
		b.merge(a.failed)
		b.generic()
	}
}

// need goes on only if c holds.
func (a *attempt) need(c condition) {
	if a.holds(c) {
		return
	}
	other := a.clone()
	a.block, other.block = a.split(c)
	other.block.Cold, a.failed = a.rarelyFails, append(a.failed, other)
	a.resume(a.state)
	a.assume(c)
}

// fail ends this path.
func (a *attempt) fail() {
	a.block.Cold, a.failed = true, append(a.failed, a.state)
}

func (a *attempt) needPresent(w *ssa.Value) *ssa.Value {
	a.need(a.isZero(w).not())
	return w
}

var anyIterator object.SeqIterator

// makeIterator is the GET_ITER of an iterator that no loop of this frame takes.
func (b *builder) makeIterator() {
	in := b.in()
	b.byClass(b.get(in.List[0]), in.Seen[0], sequences|vm.SeenOther|vm.SeenNamedTuple|vm.SeenDict|vm.SeenStr|vm.SeenRange|vm.SeenGenerator|vm.SeenListIterator, func(typ *object.Type) {
		b.iteratorOf(b.get(in.List[0]), typ, b.produce)
	})
}

// iteratorOf gives then iter(v), or else takes the generic way.
func (b *builder) iteratorOf(v value, typ *object.Type, then func(it value)) {
	over := func(iterator *object.Type) {
		then(b.create(iterator.RootShape(), 0, int(unsafe.Sizeof(anyIterator)/8), v))
	}
	switch {
	case b.actsAs(typ, object.ListType, nameIter):
		over(object.ListIteratorType)
	case b.actsAs(typ, object.TupleType, nameIter):
		over(object.TupleIteratorType)
	case typ == object.BytesType:
		over(ops.Iterators.Bytes)
	case typ == object.StrType:
		s := b.ref(v)
		b.branch(b.isASCII(s), func() { over(ops.Iterators.ASCII) }, func() { over(ops.Iterators.Text) })
	case typ == object.RangeType && b.in().Failures == 0:
		then(b.rangeIterator(v))
	case b.actsAs(typ, object.DictType, nameIter):
		then(b.dictIterator(v, object.DictKeys))
	case !typ.Has(object.Heap) && typ.Slots().Next != nil && object.SameSlot(&typ.Slots().Iter, &object.ListIteratorType.Slots().Iter):
		then(v)
	case b.framelessMethod(typ, nameIter, []value{v}, then):
	default:
		b.generic()
	}
}

var nameIter = object.Intern("__iter__")

// rangeIterator takes a range of numbers so small that the collector cannot take them for addresses.
func (b *builder) rangeIterator(v value) value {
	var r object.RangeIterator
	var numbers [3]*ssa.Value
	for i, offset := range []uintptr{unsafe.Offsetof(anyRange.Start), unsafe.Offsetof(anyRange.Step), unsafe.Offsetof(anyRange.Length)} {
		numbers[i] = b.rangeField(v, offset)
		b.guard(below(b.plus(numbers[i], 1<<31), b.number(1<<32)))
	}
	it := b.allocate(int(unsafe.Sizeof(r) / 8))
	b.store(field(it, 0), embed(b, object.RangeIteratorType.RootShape()))
	for i, offset := range []uintptr{unsafe.Offsetof(r.Start), unsafe.Offsetof(r.Step), unsafe.Offsetof(r.Length)} {
		b.store(field(it, offset), numbers[i])
	}
	return typed(it, object.RangeIteratorType)
}

func (b *builder) dictIterator(d value, part object.DictPart) value {
	layout := &ops.Iterators.Dict
	return typed(b.help(layout.New, b.ref(d), b.number(int(part))), layout.Types[part])
}

// dictView makes an iterator in place of a view that only an iteration gets.
func (b *builder) dictView(a *arguments, part object.DictPart) bool {
	f := b.top()
	next, result := &f.Instrs[f.at+1], b.in().A
	iterates := next.Op == vm.OpGetIter && next.B == result || next.Op == vm.OpBytecode && bytecode.Op(next.B) == bytecode.GetIter && next.List[0] == result
	if !iterates || int(result) < f.FirstTemp || len(a.values) != 1 || !b.receivesDict(a) {
		return false
	}
	b.produce(b.dictIterator(a.values[0], part))
	return true
}

// sequence returns the length of what an iterator of the type goes through, and a way to its items.
func (b *builder) sequence(iterator *object.Type, seq *ssa.Value) (length *ssa.Value, item func(index *ssa.Value) *ssa.Value) {
	switch iterator {
	case object.ListIteratorType, object.ListReverseIteratorType:
		store, length := b.listStore(seq)
		return length, func(index *ssa.Value) *ssa.Value { return b.loadHeap(ssa.Ref, listItem(store, index)) }
	case object.TupleIteratorType:
		return b.tupleLength(seq), func(index *ssa.Value) *ssa.Value { return b.tupleItem(seq, index) }
	case ops.Iterators.Bytes:
		return b.loadFixed(ssa.Int, field(seq, object.BytesSizeOffset)), func(index *ssa.Value) *ssa.Value { return b.byteIn(seq, object.BytesDataOffset, index) }
	}
	return b.loadFixed(ssa.Int, field(seq, object.StrSizeOffset)), func(index *ssa.Value) *ssa.Value { return b.asciiAt(seq, index) }
}

func (b *builder) stepSequence(it *ssa.Value, typ *object.Type) {
	position, source := field(it, unsafe.Offsetof(anyIterator.Index)), field(it, unsafe.Offsetof(anyIterator.Seq))
	seq, index := b.load(ssa.Ref, source), b.load(ssa.Int, position)
	b.when(b.isZero(seq), b.next)
	length, item := b.sequence(typ, seq)
	b.branch(below(index, length), func() {
		v, step := valueOf(item(index)), 1
		switch typ {
		case ops.Iterators.ASCII:
			v.typ = object.StrType
		case object.ListIteratorType:
			b.present(v.ssa)
		case object.ListReverseIteratorType:
			b.present(v.ssa)
			step = -1
		}
		b.store(position, b.plus(index, step))
		b.set(b.in().A, v)
		b.jumpIf(true)
	}, func() {
		b.storeSeen(source, b.number(0))
		b.next()
	})
}

// stepIterator translates the step of a loop over an iterator of the type.
func (b *builder) stepIterator(it *ssa.Value, typ *object.Type) {
	give := func(item value) {
		b.set(b.in().A, item)
		b.jumpIf(true)
	}
	switch layouts := &ops.Iterators; {
	case typ == object.ListIteratorType, typ == object.ListReverseIteratorType, typ == object.TupleIteratorType, typ == layouts.ASCII, typ == layouts.Bytes:
		b.stepSequence(it, typ)
	case typ == layouts.Set.Type:
		a := &attempt{builder: b}
		give(a.stepSet(it))
		b.merge(a.failed)
		b.stepBySlot(typ, give)
	case isPeekable(typ) && (typ != layouts.Zip.Type && typ != layouts.Enumerate.Type || b.hasFewSources()):
		b.try(func(a *attempt) {
			a.peek(it, typ, a.next, func(item value, take func()) {
				take()
				give(item)
			})
		})
	default:
		b.stepBySlot(typ, give)
	}
}

// stepBySlot calls an iterator's __next__.
func (b *builder) stepBySlot(typ *object.Type, give func(item value)) {
	in, f, slots := b.in(), b.top(), typ.Slots()
	it := []value{b.get(in.B)}
	giveUnlessEnded := func(item value) { b.branch(equal(item.ssa, b.word(ops.Ended)), b.next, func() { give(item) }) }
	switch {
	case b.special(typ, nameNext, it, give):
	case typ.Has(object.Heap) || slots.Next == nil || slots.NextPair != nil && f.unpacksPair(in):
		b.generic()
	case !b.framelessMethod(typ, nameNext, it, giveUnlessEnded):
		b.operate(slots.Next, it...)
	}
}

var nameNext = object.Intern("__next__")

// stepSet takes a key among the slots that the iterator has surveyed already.
func (a *attempt) stepSet(it *ssa.Value) value {
	layout := &ops.Iterators.Set
	pending, remaining := field(it, layout.Cursor+object.SetCursorPendingOffset), field(it, layout.Remaining)
	slots := a.needPresent(a.load(ssa.Int, pending))
	set := a.needPresent(a.load(ssa.Ref, field(it, layout.Set)))
	a.need(equal(a.load(ssa.Int, field(set, object.SetLengthOffset)), a.load(ssa.Int, field(it, layout.Length))))
	table := a.needPresent(a.load(ssa.Ref, field(set, object.SetTableOffset)))
	slot := a.integer(ssa.Add, a.plus(a.load(ssa.Int, field(it, layout.Cursor+object.SetCursorEndOffset)), -64), a.compute(ssa.LowestBit, ssa.Int, slots))
	a.need(below(a.loadFixed(ssa.Int, field(table, object.SetMaskOffset)), slot).not())
	key := a.needPresent(a.load(ssa.Ref, field(a.loadFixed(ssa.Ref, field(table, object.SetKeysOffset)), 0).item(slot)))
	a.need(equal(key, a.word(object.RemovedKey())).not())
	a.store(pending, a.integer(ssa.And, slots, a.plus(slots, -1)))
	a.store(remaining, a.plus(a.load(ssa.Int, remaining), -1))
	return valueOf(key)
}

const iterators = vm.SeenListIterator | vm.SeenOther

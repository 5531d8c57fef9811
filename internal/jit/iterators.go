package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The steps of iterators. Each makes all of its checks before it stores
// anything, and leaves whatever is unusual to the handler.

// attempt is a fast path with several ways to fail, all of which take the generic way.
type attempt struct {
	*builder
	failed []*state
}

// try runs a fast path, which must end its own path.
func (b *builder) try(fast func(a *attempt)) {
	a := &attempt{builder: b}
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
	a.failed = append(a.failed, other)
	a.resume(a.state)
	a.assume(c)
}

func (a *attempt) needPresent(w *ssa.Value) *ssa.Value {
	a.need(a.isZero(w).not())
	return w
}

var anyIterator object.SeqIterator

// makeIterator is the GET_ITER of an iterator that no loop of this frame takes.
func (b *builder) makeIterator() {
	in := b.in()
	b.byClass(b.get(in.List[0]), in.Seen[0], sequences|vm.SeenOther|vm.SeenDict|vm.SeenStr, func(typ *object.Type) {
		b.iteratorOf(b.get(in.List[0]), typ, b.produce)
	})
}

// iteratorOf gives then iter(v), or else takes the generic way.
func (b *builder) iteratorOf(v value, typ *object.Type, then func(it value)) {
	over := func(iterator *object.Type) {
		then(b.create(iterator.RootShape(), 0, int(unsafe.Sizeof(anyIterator)/8), v))
	}
	switch {
	case typ == object.ListType:
		over(object.ListIteratorType)
	case typ == object.TupleType:
		over(object.TupleIteratorType)
	case typ == object.BytesType:
		over(ops.Iterators.Bytes)
	case typ == object.StrType:
		s := b.ref(v)
		b.branch(b.isASCII(s), func() { over(ops.Iterators.ASCII) }, b.generic)
	case typ == object.DictType:
		then(b.dictIterator(v, object.DictKeys))
	case !typ.Has(object.Heap) && typ.Slots().Next != nil && object.SameSlot(&typ.Slots().Iter, &object.ListIteratorType.Slots().Iter):
		then(v)
	default:
		b.generic()
	}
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
	if !iterates || int(result) < f.FirstTemp || len(a.values) != 1 || a.classes(0) != vm.SeenDict {
		return false
	}
	b.produce(b.dictIterator(valueOf(b.exactly(a.values[0], object.DictType)), part))
	return true
}

// peek returns the next item of an iterator over a list, a tuple or ASCII, and what takes it.
// If ends is set, the loop ends with the iterator.
func (a *attempt) peek(it *ssa.Value, ends bool) (item value, take func()) {
	a.need(a.hasTag(it, objectTag))
	shape, position, none := a.loadFixed(ssa.Int, field(it, 0)), field(it, unsafe.Offsetof(anyIterator.Index)), given(a.word(object.Nil))
	over := func(typ *object.Type, otherwise func() *ssa.Value) func() *ssa.Value {
		return func() *ssa.Value {
			return a.either(equal(shape, embed(a.builder, typ.RootShape())), false, func() *ssa.Value {
				seq := a.load(ssa.Ref, field(it, unsafe.Offsetof(anyIterator.Seq)))
				return a.either(a.isZero(seq), false, none, func() *ssa.Value {
					index := a.load(ssa.Int, position)
					length, item := a.sequence(typ, seq)
					return a.either(below(index, length), false, func() *ssa.Value { return item(index) }, given(a.word(absent)))
				})
			}, otherwise)
		}
	}
	w := over(object.ListIteratorType, over(object.TupleIteratorType, over(ops.Iterators.ASCII, none)))()
	if ends {
		a.when(equal(w, a.word(absent)), func() {
			a.storeSeen(field(it, unsafe.Offsetof(anyIterator.Seq)), a.number(0))
			a.next()
		})
	} else {
		a.need(equal(w, a.word(absent)).not())
	}
	return valueOf(a.needPresent(w)), func() { a.store(position, a.plus(a.load(ssa.Int, position), 1)) }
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
	var step func(a *attempt) value
	switch part := slices.Index(ops.Iterators.Dict.Types[:], typ); {
	case typ == object.ListIteratorType, typ == object.ListReverseIteratorType, typ == object.TupleIteratorType, typ == ops.Iterators.ASCII, typ == ops.Iterators.Bytes:
		b.stepSequence(it, typ)
		return
	case typ == object.RangeIteratorType:
		step = func(a *attempt) value { return a.stepRange(it, a.next) }
	case typ == ops.Iterators.Enumerate.Type:
		step = func(a *attempt) value { return a.stepEnumerate(it) }
	case typ == ops.Iterators.Zip.Type:
		step = func(a *attempt) value { return a.stepZip(it) }
	case part >= 0:
		step = func(a *attempt) value { return a.stepDict(it, object.DictPart(part)) }
	default:
		b.stepBySlot(typ)
		return
	}
	b.try(func(a *attempt) {
		b.set(b.in().A, step(a))
		b.jumpIf(true)
	})
}

// stepBySlot calls a built-in iterator's Next.
func (b *builder) stepBySlot(typ *object.Type) {
	in, f, slots := b.in(), b.top(), typ.Slots()
	if typ.Has(object.Heap) || slots.Next == nil || slots.NextPair != nil && f.unpacksPair(in) {
		b.generic()
	} else if !b.framelessMethod(typ, nameNext, []value{b.get(in.B)}, func(item value) {
		b.branch(equal(item.ssa, b.word(ops.Ended)), b.next, func() {
			b.set(in.A, item)
			b.jumpIf(true)
		})
	}) {
		b.operate(slots.Next, b.get(in.B))
	}
}

var nameNext = object.Intern("__next__")

func (a *attempt) stepRange(it *ssa.Value, ended func()) value {
	var r object.RangeIterator
	position := field(it, unsafe.Offsetof(r.Index))
	index := a.load(ssa.Int, position)
	a.when(condition{ssa.Ge, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Length)))}, ended)
	a.store(position, a.plus(index, 1))
	distance := a.integer(ssa.Mul, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Step))))
	return valueOf(a.integer(ssa.Add, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Start))), distance))
}

func (a *attempt) stepEnumerate(it *ssa.Value) value {
	layout := &ops.Iterators.Enumerate
	item, take := a.peek(a.loadFixed(ssa.Ref, field(it, layout.Source)), true)
	a.need(equal(a.load(ssa.Int, field(it, layout.Lock)), a.loadFixed(ssa.Int, a.ofThread(sched.TokenOffset))))
	count := a.load(ssa.Ref, field(it, layout.Count))
	following := a.plus(count, 1)
	a.need(a.fitsTag(a.integer(ssa.And, count, following), intTag))
	take()
	a.store(field(it, layout.Count), following)
	return a.createTuple(object.TupleType, []value{valueOf(a.unbox(count, ssa.Int)), item})
}

func (a *attempt) stepZip(it *ssa.Value) value {
	slice := ops.Iterators.Zip.Sources
	a.need(equal(a.loadFixed(ssa.Int, field(it, slice+8)), a.number(2)))
	sources := a.loadFixed(ssa.Ref, field(it, slice))
	first, second := a.loadFixed(ssa.Ref, field(sources, 0)), a.loadFixed(ssa.Ref, field(sources, 8))
	a.need(equal(first, second).not())
	x, takeX := a.peek(first, false)
	y, takeY := a.peek(second, false)
	takeX()
	takeY()
	return a.createTuple(object.TupleType, []value{x, y})
}

func (a *attempt) stepDict(it *ssa.Value, part object.DictPart) value {
	layout := &ops.Iterators.Dict
	d := a.needPresent(a.load(ssa.Ref, field(it, layout.Dict)))
	a.need(equal(a.load(ssa.Int, field(d, object.DictLengthOffset)), a.load(ssa.Int, field(it, layout.Length))))
	table := a.load(ssa.Ref, field(d, object.DictTableOffset))
	position, remaining := a.load(ssa.Int, field(it, layout.Position)), a.load(ssa.Int, field(it, layout.Remaining))
	a.when(below(position, a.load(ssa.Int, field(table, object.TableUsedOffset))).not(), func() {
		a.storeSeen(field(it, layout.Dict), a.number(0))
		a.next()
	})
	a.need(condition{ssa.Gt, remaining, a.number(0)})
	entry := a.entryOf(table, position)
	key, v := valueOf(a.needPresent(a.load(ssa.Ref, entry.key))), valueOf(a.needPresent(a.load(ssa.Ref, entry.value)))
	a.store(field(it, layout.Position), a.plus(position, 1))
	a.store(field(it, layout.Remaining), a.plus(remaining, -1))
	if part == object.DictItems {
		return a.createTuple(object.TupleType, []value{key, v})
	}
	return []value{key, v}[part]
}

const iterators = vm.SeenListIterator | vm.SeenOther

package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The steps of iterators. Each makes all of its checks before it stores
// anything, and leaves whatever is unusual, the end included, to the handler.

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

// peek returns the next item of an iterator over a list or tuple, and what takes it.
func (a *attempt) peek(it *ssa.Value) (item value, take func()) {
	a.need(a.hasTag(it, objectTag))
	shape := a.loadFixed(ssa.Int, field(it, 0))
	overList := equal(shape, embed(a.builder, object.ListIteratorType.RootShape()))
	a.need(equal(a.choose(overList, embed(a.builder, object.TupleIteratorType.RootShape()), shape), embed(a.builder, object.TupleIteratorType.RootShape())))
	seq := a.needPresent(a.load(ssa.Ref, field(it, unsafe.Offsetof(anyIterator.Seq))))
	// A tuple keeps its count and items as a list's store does, but for the word between them.
	count := a.either(overList, false, func() *ssa.Value { return a.load(ssa.Ref, field(seq, object.ListStoreOffset)) }, given(seq))
	length := a.load(ssa.Int, field(count, 0).sized(4).item(a.choose(overList, a.number(int(object.StoreCountOffset/4)), a.number(int(object.TupleCountOffset/4)))))
	position := field(it, unsafe.Offsetof(anyIterator.Index))
	index := a.load(ssa.Int, position)
	a.need(below(index, length))
	return valueOf(a.needPresent(a.load(ssa.Ref, listItem(count, index)))), func() { a.store(position, a.plus(index, 1)) }
}

// Both start their items at one offset, which peek relies on.
var _ = [1]int{}[object.TupleItemsOffset-object.StoreItemsOffset]

// stepIterator translates the step of a loop over an iterator of the type.
func (b *builder) stepIterator(it *ssa.Value, typ *object.Type) {
	var step func(a *attempt) value
	switch part := slices.Index(ops.Iterators.Dict.Types[:], typ); {
	case typ == object.ListIteratorType, typ == object.TupleIteratorType:
		step = func(a *attempt) value {
			item, take := a.peek(it)
			take()
			return item
		}
	case typ == object.RangeIteratorType:
		step = func(a *attempt) value { return a.stepRange(it) }
	case typ == ops.Iterators.Enumerate.Type:
		step = func(a *attempt) value { return a.stepEnumerate(it) }
	case typ == ops.Iterators.Zip.Type:
		step = func(a *attempt) value { return a.stepZip(it) }
	case part >= 0:
		step = func(a *attempt) value { return a.stepDict(it, object.DictPart(part)) }
	default:
		b.generic()
		return
	}
	b.try(func(a *attempt) {
		b.set(b.in().A, step(a))
		b.jumpIf(true)
	})
}

func (a *attempt) stepRange(it *ssa.Value) value {
	var r object.RangeIterator
	position := field(it, unsafe.Offsetof(r.Index))
	index := a.load(ssa.Int, position)
	a.need(condition{ssa.Lt, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Length)))})
	a.store(position, a.plus(index, 1))
	distance := a.integer(ssa.Mul, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Step))))
	return valueOf(a.integer(ssa.Add, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Start))), distance))
}

func (a *attempt) stepEnumerate(it *ssa.Value) value {
	layout := &ops.Iterators.Enumerate
	item, take := a.peek(a.loadFixed(ssa.Ref, field(it, layout.Source)))
	a.need(equal(a.load(ssa.Int, field(it, layout.Lock)), a.loadFixed(ssa.Int, a.ofThread(sched.TokenOffset))))
	count := a.load(ssa.Ref, field(it, layout.Count))
	following := a.plus(count, 1)
	a.need(a.hasTag(a.integer(ssa.And, count, following), intTag))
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
	x, takeX := a.peek(first)
	y, takeY := a.peek(second)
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
	a.need(below(position, a.load(ssa.Int, field(table, object.TableUsedOffset))))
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

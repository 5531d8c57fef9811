package jit

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// An enumerate or a zip must know that all of its sources have an item before it takes any.

// taker gets an iterator's next item, and what moves the iterator past it.
type taker func(item value, take func())

func isPeekable(typ *object.Type) bool {
	sources := ops.Iterators.Sources()
	return typ == ops.Iterators.Enumerate.Type || slices.Contains(sources[:], typ)
}

// hasFewSources reports whether the current loop's enumerate or zip has had peekable sources, and in few enough combinations.
func (b *builder) hasFewSources() bool {
	const mostCombinations = 9
	kinds := bits.OnesCount16(b.in().Sources & (1<<ops.NumSources - 1))
	return kinds > 0 && math.Pow(float64(kinds), float64(b.in().ZipWidth())) <= mostCombinations
}

// peek runs then if an iterator of a peekable type has an item, and otherwise ended. Both must end their paths.
func (a *attempt) peek(it *ssa.Value, typ *object.Type, ended func(), then taker) {
	switch part := slices.Index(ops.Iterators.Dict.Types[:], typ); {
	case part >= 0:
		then(a.peekDict(it, object.DictPart(part), ended))
	case typ == object.RangeIteratorType:
		then(a.peekRange(it, ended))
	case typ == ops.Iterators.Enumerate.Type:
		a.peekEnumerate(it, ended, then)
	case typ == ops.Iterators.Zip.Type:
		a.peekZip(it, ended, then)
	default:
		then(a.peekSequence(it, typ, ended))
	}
}

// peekSource is peek for whichever of the types that the loop has drawn from it has. One that is in a zip must be no zip.
func (a *attempt) peekSource(it *ssa.Value, inZip bool, ended func(), then taker) {
	a.need(a.hasTag(it, objectTag))
	for i, typ := range ops.Iterators.Sources() {
		if a.in().Sources>>i&1 != 0 && (!inZip || typ != ops.Iterators.Zip.Type) &&
			!a.when(equal(a.loadFixed(ssa.Int, field(it, 0)), embed(a.builder, typ.RootShape())), func() { a.peek(it, typ, ended, then) }) {
			return
		}
	}
	if a.in().Failures < widenAfter { // the exit records its type
		a.bail(vm.Guard)
	} else {
		a.fail()
	}
}

func (a *attempt) peekSequence(it *ssa.Value, typ *object.Type, ended func()) (item value, take func()) {
	source, position := field(it, unsafe.Offsetof(anyIterator.Seq)), field(it, unsafe.Offsetof(anyIterator.Index))
	seq, index := a.needPresent(a.load(ssa.Ref, source)), a.load(ssa.Int, position)
	length, itemAt := a.sequence(typ, seq)
	a.rarely(below(index, length).not(), func() {
		a.storeSeen(source, a.number(0))
		ended()
	})
	item, step := valueOf(itemAt(index)), 1
	switch typ {
	case ops.Iterators.ASCII:
		item.typ = object.StrType
	case object.ListReverseIteratorType:
		step = -1
		fallthrough
	case object.ListIteratorType:
		a.needPresent(item.ssa)
	}
	return item, func() { a.store(position, a.plus(index, step)) }
}

func (a *attempt) peekRange(it *ssa.Value, ended func()) (item value, take func()) {
	var r object.RangeIterator
	position := field(it, unsafe.Offsetof(r.Index))
	index := a.load(ssa.Int, position)
	a.when(condition{ssa.Ge, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Length)))}, ended)
	distance := a.integer(ssa.Mul, index, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Step))))
	return valueOf(a.integer(ssa.Add, a.loadFixed(ssa.Int, field(it, unsafe.Offsetof(r.Start))), distance)), func() { a.store(position, a.plus(index, 1)) }
}

func (a *attempt) peekDict(it *ssa.Value, part object.DictPart, ended func()) (item value, take func()) {
	layout := &ops.Iterators.Dict
	d := a.needPresent(a.load(ssa.Ref, field(it, layout.Dict)))
	a.need(equal(a.load(ssa.Int, field(d, object.DictLengthOffset)), a.load(ssa.Int, field(it, layout.Length))))
	table := a.load(ssa.Ref, field(d, object.DictTableOffset))
	position, remaining := a.load(ssa.Int, field(it, layout.Position)), a.load(ssa.Int, field(it, layout.Remaining))
	a.when(below(position, a.load(ssa.Int, field(table, object.TableUsedOffset))).not(), func() {
		a.storeSeen(field(it, layout.Dict), a.number(0))
		ended()
	})
	a.need(condition{ssa.Gt, remaining, a.number(0)})
	position = a.usually(a.isZero(a.load(ssa.Int, a.entryOf(table, position).key)).not(), given(position), func() *ssa.Value {
		return a.unbox(a.help(passTombstones, table, position), ssa.Int)
	})
	entry := a.entryOf(table, position)
	parts := []value{valueOf(a.needPresent(a.load(ssa.Ref, entry.key))), valueOf(a.needPresent(a.load(ssa.Ref, entry.value)))}
	if part == object.DictItems {
		item = a.createTuple(object.TupleType, parts)
	} else {
		item = parts[part]
	}
	return item, func() {
		a.store(field(it, layout.Position), a.plus(position, 1))
		a.store(field(it, layout.Remaining), a.plus(remaining, -1))
	}
}

func (a *attempt) peekEnumerate(it *ssa.Value, ended func(), then taker) {
	layout := &ops.Iterators.Enumerate
	a.peekSource(a.loadFixed(ssa.Ref, field(it, layout.Source)), false, ended, func(item value, take func()) {
		a.need(equal(a.load(ssa.Int, field(it, layout.Lock)), a.loadFixed(ssa.Int, a.ofThread(sched.TokenOffset))))
		count := a.load(ssa.Ref, field(it, layout.Count))
		following := a.plus(count, 1)
		a.need(a.fitsTag(a.integer(ssa.And, count, following), intTag))
		then(a.createTuple(object.TupleType, []value{valueOf(a.unbox(count, ssa.Int)), item}), func() {
			take()
			a.store(field(it, layout.Count), following)
		})
	})
}

func (a *attempt) peekZip(it *ssa.Value, ended func(), then taker) {
	layout, width := &ops.Iterators.Zip, a.in().ZipWidth()
	a.need(equal(a.loadFixed(ssa.Int, field(it, layout.Sources+8)), a.number(width)))
	sources := make([]*ssa.Value, width)
	for i := range sources {
		sources[i] = a.loadFixed(ssa.Ref, field(a.loadFixed(ssa.Ref, field(it, layout.Sources)), 8*i))
		for _, earlier := range sources[:i] {
			a.need(equal(earlier, sources[i]).not())
		}
	}
	var gather func(items []value, takeEarlier func())
	gather = func(items []value, takeEarlier func()) {
		if len(items) == width {
			then(a.createTuple(object.TupleType, items), takeEarlier)
			return
		}
		a.peekSource(sources[len(items)], true, func() {
			a.need(a.isZero(a.load(ssa.Int, field(it, layout.Strict))))
			takeEarlier()
			ended()
		}, func(item value, take func()) {
			gather(append(slices.Clip(items), item), func() {
				takeEarlier()
				take()
			})
		})
	}
	gather(nil, func() {})
}

package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	anyDict  object.Dict
	anyEntry object.DictEntry
)

// entry is where a dict keeps an item.
type entry struct{ hash, key, value place }

func (b *builder) entryOf(table, position *ssa.Value) entry {
	entries := b.loadFixed(ssa.Ref, field(table, object.TableEntriesOffset))
	words := b.integer(ssa.Mul, position, b.number(int(unsafe.Sizeof(anyEntry)/8)))
	return entry{field(entries, object.EntryHashOffset).item(words), field(entries, unsafe.Offsetof(anyEntry.Key)).item(words), field(entries, unsafe.Offsetof(anyEntry.Value)).item(words)}
}

// isSimpleKey reports whether a dict's key is expected to need no Python code.
func (b *builder) isSimpleKey(key value, seen vm.Classes) bool {
	classes := b.classes(key, seen)
	return classes != 0 && classes&^(vm.SeenInt|vm.SeenStr|vm.SeenTuple) == 0
}

// search is the ways in which looking for a key in machine code can end. Each gives a word, and Nil leads to other.
type search struct {
	found         func(e entry) *ssa.Value
	absent, other func() *ssa.Value
}

// search looks for the key itself in the first two slots of its probe sequence.
func (b *builder) search(d *ssa.Value, key value, seen vm.Classes, ends search) *ssa.Value {
	var hash *ssa.Value
	var hashed condition
	switch b.classes(key, seen) {
	case vm.SeenStr:
		if s, ok := object.ExactStr(key.constant.OrNone()); ok {
			hash = b.number(int(s.Hash()))
		} else {
			hash = b.load(ssa.Int, field(b.exactly(key, object.StrType), object.StrHashOffset))
		}
		hashed = b.isZero(hash).not()
	case vm.SeenInt:
		hash = b.as(ssa.Int, key)
		hashed = below(hash, b.number(object.MaxSmall)) // such an int is its own hash
	default:
		return ends.other()
	}
	w, table := b.ref(key), b.loadLayout(ssa.Ref, field(d, object.DictTableOffset))
	mask, indices := b.loadFixed(ssa.Int, field(table, object.TableMaskOffset)), b.loadFixed(ssa.Ref, field(table, object.TableIndicesOffset))
	unsettled := given(b.word(object.Nil))
	probe := func(slot *ssa.Value, further func() *ssa.Value) *ssa.Value {
		index := b.load(ssa.Int, field(indices, 0).sized(4).item(b.integer(ssa.And, slot, mask)))
		position := b.plus(index, -1)
		return b.either(below(position, b.number(object.MaxItems)), false, func() *ssa.Value {
			e := b.entryOf(table, position)
			return b.either(equal(b.load(ssa.Ref, e.key), w), false, func() *ssa.Value { return ends.found(e) }, func() *ssa.Value {
				return b.either(equal(b.load(ssa.Int, e.hash), hash), false, unsettled, further) // it may be an equal key
			})
		}, func() *ssa.Value { return b.either(b.isZero(index), false, ends.absent, unsettled) })
	}
	result := b.usually(hashed, func() *ssa.Value {
		return probe(hash, func() *ssa.Value {
			return probe(b.integer(ssa.Add, b.plus(b.integer(ssa.Mul, hash, b.number(5)), 1), b.integer(ssa.Shr, hash, b.number(5))), unsettled)
		})
	}, unsettled)
	return b.usually(b.isZero(result).not(), given(result), ends.other)
}

// lookUpKey returns a dict's value for key, or absent.
func (b *builder) lookUpKey(d *ssa.Value, key value, seen vm.Classes) *ssa.Value {
	w := b.ref(key)
	return b.present(b.search(d, b.described(key, w), seen, search{
		found:  func(e entry) *ssa.Value { return b.load(ssa.Ref, e.value) },
		absent: given(b.word(absent)),
		other:  func() *ssa.Value { return b.help(lookUp, d, w) },
	}))
}

// described returns key, whose word is w, in a form that needs no more allocation.
func (b *builder) described(key value, w *ssa.Value) value {
	if key.virtual != 0 {
		return typed(w, object.TupleType)
	}
	return key
}

func (b *builder) storeKey(d *ssa.Value, key, v value, seen vm.Classes) {
	w, stored := b.ref(key), b.ref(v)
	if !b.owns(field(d, unsafe.Offsetof(anyDict.Lock))) {
		return
	}
	b.present(b.search(d, b.described(key, w), seen, search{
		found: func(e entry) *ssa.Value {
			b.storeSeen(e.value, stored)
			return b.word(object.None)
		},
		absent: given(b.word(object.Nil)),
		other:  func() *ssa.Value { return b.help(storeInOwned, d, w, stored) },
	}))
	b.layoutChanged()
	b.next()
}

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
	return classes != 0 && (b.in().Failures == 0 || classes&^(vm.SeenInt|vm.SeenStr|vm.SeenTuple) == 0)
}

// search is the ways in which looking for a key in machine code can end. Each gives a word, and Nil leads to other, or from there to an exit.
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
		return b.present(ends.other())
	}
	b.currentExit()
	w, table := b.ref(key), b.loadLayout(ssa.Ref, field(d, object.DictTableOffset))
	mask, indices := b.loadFixed(ssa.Int, field(table, object.TableMaskOffset)), b.loadFixed(ssa.Ref, field(table, object.TableIndicesOffset))
	// The way to a key in its first slot is straight. Every other leads out of line, and to one end.
	done, unsettled := b.f.NewBlock(b.block.Cold), b.f.NewBlock(true)
	end := func(result *ssa.Value) { b.block.End(b.f.NewValue(ssa.Jump, ssa.Void, result), done) }
	endUnlessNil := func(result *ssa.Value) {
		b.leaveUnless(b.isZero(result).not(), unsettled)
		end(result)
	}
	b.leaveUnless(hashed, unsettled)
	for probes, slot := 0, hash; probes < 2; probes++ {
		if probes > 0 {
			slot = b.integer(ssa.Add, b.plus(b.integer(ssa.Mul, hash, b.number(5)), 1), b.integer(ssa.Shr, hash, b.number(5)))
		}
		vacant, differs := b.f.NewBlock(true), b.f.NewBlock(true)
		index := b.load(ssa.Int, field(indices, 0).sized(4).item(b.integer(ssa.And, slot, mask)))
		position := b.plus(index, -1)
		b.leaveUnless(below(position, b.number(object.MaxItems)), vacant)
		e := b.entryOf(table, position)
		b.leaveUnless(equal(b.load(ssa.Ref, e.key), w), differs)
		endUnlessNil(ends.found(e))

		b.block = b.f.Place(vacant)
		b.leaveUnless(b.isZero(index), unsettled)
		endUnlessNil(ends.absent())

		b.block = b.f.Place(differs)
		b.leaveUnless(equal(b.load(ssa.Int, e.hash), hash).not(), unsettled) // it may be an equal key
	}
	b.block.End(b.f.NewValue(ssa.Jump, ssa.Void), unsettled)
	b.block = b.f.Place(unsettled)
	end(b.present(ends.other()))
	b.block = b.f.Place(done)
	return b.f.AddParam(done, ssa.Ref)
}

// actsAs reports whether typ has a built-in base's own method of the name, and guards that it keeps it.
func (b *builder) actsAs(typ, base *object.Type, method *object.Str) bool {
	binding := typ.Bind(method)
	if !typ.IsSubtype(base) || !typ.InheritsFromGo(base, method) {
		return false
	} else if typ.Has(object.Heap) {
		b.bindingHolds(binding)
	}
	return true
}

// sizedBase returns the built-in type whose length typ's instances have, or nil.
func (b *builder) sizedBase(typ *object.Type) *object.Type {
	if base := typ.StaticBase(); base != object.DictType && hasLength(base) && b.actsAs(typ, base, nameLen) {
		return base
	} else if b.actsAs(typ, object.DictType, nameLen) {
		return object.DictType
	}
	return nil
}

// pairItems returns the words of a pair that has not been allocated, and need not be to serve as a key.
func (b *builder) pairItems(key value) []*ssa.Value {
	if items, _ := b.tupleItems(key); key.virtual != 0 && len(items) == 2 && b.classes(key, 0) == vm.SeenTuple {
		return []*ssa.Value{b.ref(items[0]), b.ref(items[1])}
	}
	return nil
}

// lookUpKey returns a dict's value for key, or absent.
func (b *builder) lookUpKey(d *ssa.Value, key value, seen vm.Classes) *ssa.Value {
	if pair := b.pairItems(key); pair != nil {
		return b.present(b.help(lookUpPair, d, pair[0], pair[1]))
	}
	w := b.ref(key)
	return b.search(d, b.described(key, w), seen, search{
		found:  func(e entry) *ssa.Value { return b.load(ssa.Ref, e.value) },
		absent: given(b.word(absent)),
		other:  func() *ssa.Value { return b.help(lookUp, d, w) },
	})
}

// found guards that a search has not given absent.
func (b *builder) found(w *ssa.Value) *ssa.Value {
	b.guard(equal(w, b.word(absent)).not())
	return w
}

// fixedItem guards that a dict keeps its value for a name, and returns that.
func (b *builder) fixedItem(d *object.Dict, name *object.Str) value {
	table := d.Table()
	position := table.FindStr(name)
	if position < 0 { // another thread has just removed it
		b.guard(b.isZero(b.number(1)))
		return constantValue(object.None)
	}
	place := &table.Entry(position).Value
	now := place.Load().OrNone()
	b.hasTable(d, table)
	b.guard(equal(b.loadHeap(ssa.Ref, field(embed(b, place), 0)), b.word(now)))
	return constantValue(now)
}

// described returns key, whose word is w, in a form that needs no more allocation.
func (b *builder) described(key value, w *ssa.Value) value {
	if key.virtual != 0 {
		return typed(w, object.TupleType)
	}
	return key
}

func (b *builder) storeKey(d *ssa.Value, key value, valueReg vm.Reg, seen vm.Classes, then func()) {
	stored := b.ref(b.get(valueReg))
	if !b.owns(field(d, unsafe.Offsetof(anyDict.Lock))) {
		return
	}
	if pair := b.pairItems(b.current(key)); pair != nil {
		b.present(b.help(storePairInOwned, d, pair[0], pair[1], stored))
	} else {
		w := b.ref(key)
		b.search(d, b.described(key, w), seen, search{
			found: func(e entry) *ssa.Value {
				b.storeSeen(e.value, stored)
				return b.word(object.None)
			},
			absent: given(b.word(object.Nil)),
			other:  func() *ssa.Value { return b.help(storeInOwned, d, w, stored) },
		})
	}
	b.layoutChanged()
	then()
}

// mapAdd adds an item to a comprehension's dict.
func (b *builder) mapAdd() {
	in := b.in()
	if key := in.List[len(in.List)-2]; b.isSimpleKey(b.get(key), in.Seen[1]) {
		b.storeKey(b.exactly(b.get(in.List[0]), object.DictType), b.get(key), in.List[len(in.List)-1], in.Seen[1], b.next)
	} else {
		b.generic()
	}
}

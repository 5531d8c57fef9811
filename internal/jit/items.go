package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	anyList object.List
)

func (b *builder) tupleLength(tuple *ssa.Value) *ssa.Value {
	return b.smallInt(b.loadFixed(ssa.Int, field(tuple, object.TupleCountOffset).sized(4)))
}

func (b *builder) tupleItem(tuple, index *ssa.Value) *ssa.Value {
	return b.loadFixed(ssa.Ref, field(tuple, object.TupleItemsOffset).item(index))
}

// listStore returns a list's storage, and how many items that holds.
func (b *builder) listStore(list *ssa.Value) (store, length *ssa.Value) {
	store = b.loadLayout(ssa.Ref, field(list, object.ListStoreOffset))
	return store, b.smallInt(b.loadLayout(ssa.Int, field(store, object.StoreCountOffset).sized(4)))
}

func listItem(store, index *ssa.Value) place {
	return field(store, object.StoreItemsOffset).item(index)
}

// length returns len(v) for a list, tuple, str or dict.
func (b *builder) length(v value, typ *object.Type) *ssa.Value {
	if items, ok := b.tupleItems(v); ok {
		return b.smallInt(b.number(len(items)))
	}
	switch w := b.ref(v); typ {
	case object.ListType:
		_, length := b.listStore(w)
		return length
	case object.TupleType:
		return b.tupleLength(w)
	case object.StrType:
		return b.smallInt(b.loadFixed(ssa.Int, field(w, object.StrLengthOffset)))
	default:
		return b.smallInt(b.loadLayout(ssa.Int, field(w, object.DictLengthOffset)))
	}
}

// within guards that an index is in range, and returns it counted from the start.
func (b *builder) within(index, length *ssa.Value) *ssa.Value {
	if in := b.in(); index.Op == ssa.Const && index.Aux < 0 {
		index = b.integer(ssa.Add, length, index)
	} else if index.Op != ssa.Const && (in.Op == vm.OpGetLastItem || in.Failures > 0) {
		index = b.integer(ssa.Add, index, b.integer(ssa.And, b.integer(ssa.Sar, index, b.number(63)), length))
	}
	b.guard(below(index, length))
	return index
}

func (b *builder) itemOfTuple(v value, index *ssa.Value) value {
	if items, ok := b.tupleItems(v); ok && index.Op == ssa.Const && uint64(index.Aux) < uint64(len(items)) {
		return items[index.Aux]
	}
	tuple := b.ref(v)
	return valueOf(b.tupleItem(tuple, b.within(index, b.tupleLength(tuple))))
}

// containerClasses returns what the current instruction has subscripted.
func (b *builder) containerClasses() vm.Classes {
	switch in := b.in(); {
	case in.Op == vm.OpGetTupleItem:
		return in.Seen[0] | vm.SeenTuple
	case in.Op == vm.OpGetItem, in.Op == vm.OpSetItem, in.Seen[0] != 0 && in.Failures == 0:
		return in.Seen[0]
	default:
		return in.Seen[0] | vm.SeenList
	}
}

// byContainer is byClass for the current instruction's container, among the classes that suit its key.
func (b *builder) byContainer(sequences vm.Classes, body func(typ *object.Type, container, key value)) {
	in := b.in()
	key, handled := b.get(in.C), vm.Classes(0)
	if b.classes(key, in.Seen[1])&^vm.SeenInt == 0 {
		handled |= sequences
	}
	if b.isSimpleKey(key, in.Seen[1]) {
		handled |= vm.SeenDict
	}
	b.byClass(b.get(in.B), b.containerClasses(), handled, func(typ *object.Type) { body(typ, b.get(in.B), b.get(in.C)) })
}

func (b *builder) getItem() {
	if in := b.in(); in.Attrs != ops.NoAttrs && b.classes(b.get(in.B), b.containerClasses())&sized == 0 {
		b.byRecord(b.get(in.B), func(c *ops.AttrCache) {
			if !b.inline(object.Unchecked[object.Function](c.Value), b.gather([]vm.Reg{in.B, in.C}), nil, vm.ToCaller, dead.value) {
				b.generic()
			}
		})
		return
	}
	b.byContainer(vm.SeenList|vm.SeenTuple|vm.SeenStr, func(typ *object.Type, container, key value) {
		switch typ {
		case object.ListType:
			store, length := b.listStore(b.ref(container))
			b.produce(valueOf(b.present(b.loadHeap(ssa.Ref, listItem(store, b.within(b.as(ssa.Int, key), length))))))
		case object.TupleType:
			b.produce(b.itemOfTuple(container, b.as(ssa.Int, key)))
		case object.StrType:
			b.produce(b.character(b.ref(container), b.as(ssa.Int, key)))
		default:
			found := b.lookUpKey(b.ref(container), key, b.in().Seen[1])
			b.guard(equal(found, b.word(vm.Absent)).not())
			b.produce(valueOf(found))
		}
	})
}

// character returns s[index] for a str of ASCII.
func (b *builder) character(s, index *ssa.Value) value {
	size := b.loadFixed(ssa.Int, field(s, object.StrSizeOffset))
	b.guard(equal(size, b.loadFixed(ssa.Int, field(s, object.StrLengthOffset))))
	code := b.loadFixed(ssa.Int, field(b.loadFixed(ssa.Ref, field(s, object.StrDataOffset)), 0).sized(1).item(b.within(index, size)))
	return typed(b.loadFixed(ssa.Ref, field(b.address(uintptr(object.CharTable())), 0).item(code)), object.StrType)
}

// isSimpleKey reports whether a dict's key is expected to need no Python code.
func (b *builder) isSimpleKey(key value, seen vm.Classes) bool {
	classes := b.classes(key, seen)
	return classes != 0 && classes&^(vm.SeenInt|vm.SeenStr|vm.SeenTuple) == 0
}

// lookUpKey returns a dict's value for key, or vm.Absent. It tries the first
// two places where the key itself may be, and leaves the rest to a helper.
func (b *builder) lookUpKey(d *ssa.Value, key value, seen vm.Classes) *ssa.Value {
	var hash *ssa.Value
	switch b.classes(key, seen) {
	case vm.SeenStr:
		hash = b.load(ssa.Int, field(b.exactly(key, object.StrType), object.StrHashOffset))
	case vm.SeenInt:
		hash = b.as(ssa.Int, key) // where it is not the hash, the key is not found there
	}
	w := b.ref(key)
	search := func() *ssa.Value { return b.help(vm.HelpLookup, d, w) }
	if hash == nil {
		return b.present(search())
	}
	table := b.loadLayout(ssa.Ref, field(d, object.DictTableOffset))
	ofTable := func(class ssa.Class, offset uintptr) *ssa.Value { return b.loadFixed(class, field(table, offset)) }
	mask, indices := ofTable(ssa.Int, object.TableMaskOffset), ofTable(ssa.Ref, object.TableIndicesOffset)
	entries := ofTable(ssa.Ref, object.TableEntriesOffset)
	probe := func(slot *ssa.Value, otherwise func() *ssa.Value) *ssa.Value {
		position := b.plus(b.load(ssa.Int, field(indices, 0).sized(4).item(b.integer(ssa.And, slot, mask))), -1)
		return b.either(below(position, b.number(object.MaxItems)), false, func() *ssa.Value {
			words := b.integer(ssa.Mul, position, b.number(int(unsafe.Sizeof(anyEntry)/8)))
			return b.either(equal(b.load(ssa.Ref, field(entries, unsafe.Offsetof(anyEntry.Key)).item(words)), w), false,
				func() *ssa.Value { return b.load(ssa.Ref, field(entries, unsafe.Offsetof(anyEntry.Value)).item(words)) }, otherwise)
		}, search)
	}
	return b.present(probe(hash, func() *ssa.Value {
		second := b.integer(ssa.Add, b.plus(b.integer(ssa.Mul, hash, b.number(5)), 1), b.integer(ssa.Shr, hash, b.number(5)))
		return probe(second, search)
	}))
}

func (b *builder) setItem() {
	b.byContainer(vm.SeenList, func(typ *object.Type, container, key value) {
		w := b.ref(container)
		if typ == object.DictType {
			b.present(b.help(vm.HelpStore, w, b.ref(key), b.ref(b.get(b.in().A))))
			b.layoutChanged()
		} else {
			b.owns(field(w, unsafe.Offsetof(anyList.Lock)))
			store, length := b.listStore(w)
			index := b.within(b.as(ssa.Int, key), length)
			b.storeHeap(listItem(store, index), b.ref(b.get(b.in().A)))
		}
		b.next()
	})
}

func (b *builder) appendItem() {
	b.appendTo(b.get(b.in().B), b.get(b.in().C))
	b.next()
}

func (b *builder) appendTo(v, item value) {
	list := b.exactly(v, object.ListType)
	b.owns(field(list, unsafe.Offsetof(anyList.Lock)))
	w := b.ref(item)
	store, length := b.listStore(list)
	b.usually(below(length, b.load(ssa.Int, field(store, object.StoreCapacityOffset).sized(4))), func() *ssa.Value {
		b.storeFresh(listItem(store, length), w)
		b.store(field(store, object.StoreCountOffset).sized(4), b.plus(length, 1))
		return w
	}, func() *ssa.Value { return b.help(vm.HelpAppend, list, w) })
	b.layoutChanged()
}

func (b *builder) tuple() {
	if in := b.in(); in.N == 0 || tupleWords+in.N > vm.MaxPooledWords {
		b.generic()
	} else {
		b.produce(b.createTuple(object.TupleType, b.gather(in.List)))
	}
}

func (b *builder) unpack() {
	in := b.in()
	v, targets, seen := b.get(in.B), outputs(in), in.Seen[0]
	if in.Op == vm.OpUnpackTwo || seen == 0 {
		seen |= vm.SeenTuple
	}
	finish := func(items []value) {
		for i, r := range targets {
			b.set(r, items[i])
		}
		b.next()
	}
	if items, ok := b.tupleItems(v); in.Op == vm.OpUnpack && in.K >= 0 || ok && len(items) != len(targets) {
		b.generic()
		return
	} else if ok {
		finish(items)
		return
	}
	b.byClass(v, seen, vm.SeenTuple|vm.SeenList, func(typ *object.Type) {
		b.guard(equal(b.length(v, typ), b.number(len(targets))))
		items := make([]value, len(targets))
		for i := range items {
			if typ == object.TupleType {
				items[i] = valueOf(b.tupleItem(b.ref(v), b.number(i)))
				continue
			}
			b.owns(field(b.ref(v), unsafe.Offsetof(anyList.Lock))) // or the items might not be those of one moment
			store, _ := b.listStore(b.ref(v))
			items[i] = valueOf(b.loadHeap(ssa.Ref, listItem(store, b.number(i))))
		}
		finish(items)
	})
}

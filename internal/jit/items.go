package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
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

const sequences = vm.SeenList | vm.SeenTuple

func hasLength(typ *object.Type) bool { return vm.ClassOf(typ)&sequences != 0 || ops.Lengths[typ] != 0 }

// length returns len(v), for a type of which hasLength is true.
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
	default:
		return b.smallInt(b.loadLayout(ssa.Int, field(w, ops.Lengths[typ])))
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

func (b *builder) itemOfList(list *ssa.Value, index value) value {
	store, length := b.listStore(list)
	return valueOf(b.present(b.loadHeap(ssa.Ref, listItem(store, b.within(b.as(ssa.Int, index), length)))))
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
// The body gets DictType for the subclasses that have dict's own method. Other types go to otherwise, as nil if they are unknown.
func (b *builder) byContainer(sequences vm.Classes, method *object.Str, body func(typ *object.Type, container, key value), otherwise func(typ *object.Type)) {
	in := b.in()
	key, handled := b.get(in.C), vm.SeenOther
	indexed, simple := b.classes(key, in.Seen[1])&^vm.SeenInt == 0, b.isSimpleKey(key, in.Seen[1])
	if indexed {
		handled |= sequences
	}
	if simple {
		handled |= vm.SeenDict
	}
	if b.classes(b.get(in.B), b.containerClasses())&handled == 0 {
		otherwise(nil)
		return
	}
	b.byClass(b.get(in.B), b.containerClasses(), handled, func(typ *object.Type) {
		switch {
		case simple && b.actsAs(typ, object.DictType, method):
			typ = object.DictType
		case indexed && b.actsAs(typ, object.ListType, method):
			typ = object.ListType
		case vm.ClassOf(typ) == vm.SeenOther && (typ != object.BytesType || sequences&vm.SeenStr == 0 || !indexed):
			otherwise(typ)
			return
		}
		body(typ, b.get(in.B), b.get(in.C))
	})
}

var (
	nameGetItem = object.Intern("__getitem__")
	nameDelItem = object.Intern("__delitem__")
	nameSetItem = object.Intern("__setitem__")
)

func (b *builder) getItem() {
	in := b.in()
	if in.Attrs.Kind == ops.AttrMethod && b.classes(b.get(in.B), b.containerClasses())&sized == 0 {
		b.byRecord(b.get(in.B), func(c *ops.AttrCache) {
			b.invoke(object.Unchecked[object.Function](c.Value), b.gather([]vm.Reg{in.B, in.C}), nil, vm.ToCaller, dead.value)
		})
		return
	} else if b.searchNewDict(b.get(in.B), b.get(in.C), in.Seen[1], func() { b.bail(vm.Guard) }) {
		return
	} else if start, stop, ok := ops.PlainSlice(b.get(in.C).constant.OrNone()); ok {
		b.slice(in.B, constantValue(start), constantValue(stop))
		return
	} else if bounds := b.sliceParts(b.get(in.C)); bounds != nil {
		if typ := b.recordedType(b.get(in.B), b.containerClasses()); typ != nil && !typ.Has(object.Heap) &&
			b.callFrameless(typ.Name()+".__getitem__[::]", append([]value{b.get(in.B)}, bounds...), b.produce) {
			return
		}
	}
	b.byContainer(vm.SeenList|vm.SeenTuple|vm.SeenNamedTuple|vm.SeenStr, nameGetItem, func(typ *object.Type, container, key value) {
		switch typ {
		case object.ListType:
			b.produce(b.itemOfList(b.ref(container), key))
		case object.StrType:
			b.characterAt(b.ref(container), b.as(ssa.Int, key))
		case object.BytesType:
			w := b.ref(container)
			b.produceNumber(b.byteIn(w, object.BytesDataOffset, b.within(b.as(ssa.Int, key), b.length(container, typ))))
		case object.DictType:
			found, own := b.lookUpKey(b.ref(container), key, in.Seen[1]), b.knownShape(b.get(in.B))
			if isAbsent := equal(found, b.word(absent)); own != nil && own.Type != typ {
				b.branch(isAbsent, func() { b.missingItem(own.Type) }, func() { b.produce(valueOf(found)) })
			} else if b.assuming(isAbsent.not()) {
				b.produce(valueOf(found))
			}
		default:
			if b.classHolds(typ); typ.InheritsFromGo(object.TupleType, nameGetItem) {
				b.produce(b.itemOfTuple(container, b.as(ssa.Int, key)))
			} else {
				b.generic()
			}
		}
	}, b.getItemByMethod)
}

// missingItem translates the subscript of a dict's subclass that lacks the key.
func (b *builder) missingItem(typ *object.Type) {
	args := b.gather([]vm.Reg{b.in().B, b.in().C})
	if fn := b.pythonMethod(typ, nameMissing); fn != nil {
		b.invoke(fn, args, nil, vm.ToCaller, dead.value)
	} else if b.pure != nil { // a defaultdict would grow
		b.bail(vm.Guard)
	} else if !b.framelessMethod(typ, nameMissing, args, b.produce) {
		b.operate(object.GetItem, args...)
	}
}

func (b *builder) getItemByMethod(typ *object.Type) {
	args := b.gather([]vm.Reg{b.in().B, b.in().C})
	if b.in().Attrs.HasKind(ops.AttrMethod) {
		b.generic()
	} else if typ == nil || !b.getByte(typ, args[0], args[1]) && !b.framelessMethod(typ, nameGetItem, args, b.produce) {
		b.operate(object.GetItem, args...)
	}
}

func (b *builder) setItemByMethod(typ *object.Type) {
	in, done := b.in(), func(value) { b.next() }
	switch args := b.gather([]vm.Reg{in.B, in.C, in.A}); {
	case typ != nil && b.special(typ, nameSetItem, args, done):
	case b.setByte(typ, args[0], args[1], args[2]):
	case typ != nil && b.framelessMethod(typ, nameSetItem, args, done):
	case in.N != 0:
		b.generic()
	default:
		b.operate(ops.StoreItem, args...)
	}
}

func (b *builder) buildSlice() {
	parts := append(b.gather(b.in().List), constantValue(object.None))
	b.produce(b.create(object.SliceType.RootShape(), 0, int(unsafe.Sizeof(object.Slice{})/8), parts[:3]...))
}

// sliceParts returns the start, stop and step of a new or constant slice, or nil.
func (b *builder) sliceParts(v value) []value {
	if v.virtual != 0 && b.knownShape(v).Type == object.SliceType {
		return b.objects[v.virtual-1].words[1:]
	} else if s := object.Unchecked[object.Slice](v.constant); v.constant.OrNone().Is(object.SliceType) {
		return []value{constantValue(s.Start), constantValue(s.Stop), constantValue(s.Step)}
	}
	return nil
}

func (b *builder) storeSlice() {
	x := b.gather(b.in().List)
	if b.classes(x[1], b.in().Seen[1]) != vm.SeenList || !b.callFrameless("list.__setitem__[:]", append(x[1:], x[0]), func(value) { b.next() }) {
		b.generic()
	}
}

// slice translates container[start:stop].
func (b *builder) slice(container vm.Reg, start, stop value) {
	if b.fuseWithCall("[:]", b.get(container), start, stop) {
		return
	} else if typ := b.recordedType(b.get(container), b.in().Seen[0]); typ != nil && vm.ClassOf(typ) == vm.SeenOther {
		if args := []value{b.get(container), start, stop}; !b.callFrameless(typ.Name()+".__getitem__[:]", args, b.produce) {
			b.operate(ops.Slice, args...)
		}
		return
	}
	b.byClass(b.get(container), b.in().Seen[0], vm.SeenList|vm.SeenTuple|vm.SeenStr, func(typ *object.Type) {
		part := b.help(ops.QuickSlice, b.ref(b.get(container)), b.ref(start), b.ref(stop))
		if typ == object.ListType {
			b.noteNew(part)
		}
		b.produceUnlessDeclined(part, typ)
	})
}

// joinLists translates x + y, and frees the operands that were made for it, as in `a[:i] + a[j:]` or `path + [step]`.
func (b *builder) joinLists(x, y value) {
	joined := b.help(joinLists, b.exactly(x, object.ListType), b.exactly(y, object.ListType), b.number(b.spentOperands()))
	b.noteNew(joined)
	b.produceUnlessDeclined(joined, object.ListType)
}

// joinTuples translates x + y. A y that is made for it, as in `path + (step,)`, is never allocated.
func (b *builder) joinTuples(x, y value) {
	left, right := b.exactly(x, object.TupleType), b.word(object.EmptyTuple.Value())
	items, known := b.tupleItems(b.current(y))
	if !known || y.virtual == 0 || len(items) > vm.MaxOperands {
		items, right = nil, b.exactly(y, object.TupleType)
	}
	b.handOver(items)
	b.produceUnlessDeclined(b.help(tupleAroundOperands, left, b.number(len(items)), right), object.TupleType)
}

func (b *builder) isASCII(s *ssa.Value) condition {
	return equal(b.sizeOf(s), b.loadFixed(ssa.Int, field(s, object.StrLengthOffset)))
}

// byteIn returns a byte of the data that a field of w points to.
func (b *builder) byteIn(w *ssa.Value, data uintptr, index *ssa.Value) *ssa.Value {
	return b.smallInt(b.loadFixed(ssa.Int, field(b.loadFixed(ssa.Ref, field(w, data)), 0).sized(1).item(index)))
}

func (b *builder) byteAt(s, index *ssa.Value) *ssa.Value {
	return b.byteIn(s, object.StrDataOffset, index)
}

func (b *builder) asciiAt(s, index *ssa.Value) *ssa.Value {
	return b.loadFixed(ssa.Ref, field(b.address(uintptr(object.CharTable())), 0).item(b.byteAt(s, index)))
}

func (b *builder) setItem() {
	b.byContainer(vm.SeenList, nameSetItem, func(typ *object.Type, container, key value) {
		if w := b.ref(container); typ == object.DictType {
			b.storeKey(w, key, b.in().A, b.in().Seen[1], b.next)
		} else if b.owns(field(w, unsafe.Offsetof(anyList.Lock))) {
			store, length := b.listStore(w)
			index := b.within(b.as(ssa.Int, key), length)
			b.storeHeap(listItem(store, index), b.ref(b.get(b.in().A)))
			b.next()
		}
	}, b.setItemByMethod)
}

func (b *builder) appendItem() { b.appendTo(b.get(b.in().B), b.in().C, b.next) }

func (b *builder) appendTo(v value, item vm.Reg, then func()) {
	list := b.exactly(v, object.ListType)
	if !b.owns(field(list, unsafe.Offsetof(anyList.Lock))) {
		return
	}
	b.noteStore(list)
	b.addToList(list, b.ref(b.get(item)), b.loadLayout)
	b.heapEpoch, b.layoutEpoch = b.newEpoch(), b.newEpoch()
	then()
}

// addToList appends to a list that the thread may write, whose storage and length it reads by load.
func (b *builder) addToList(list, item *ssa.Value, load func(ssa.Class, place) *ssa.Value) {
	store := b.noteFresh(load(ssa.Ref, field(list, object.ListStoreOffset)))
	length := load(ssa.Int, field(store, object.StoreCountOffset).sized(4))
	b.usually(below(length, b.load(ssa.Int, field(store, object.StoreCapacityOffset).sized(4))), func() *ssa.Value {
		b.storeFresh(listItem(store, length), item)
		b.store(field(store, object.StoreCountOffset).sized(4), b.plus(length, 1))
		return item
	}, func() *ssa.Value { return b.help(appendToOwned, list, item) })
}

func (b *builder) list() {
	in := b.in()
	capacity := max(in.N|1, 3)
	if b.joinArguments() {
		return
	} else if in.N == 0 && (b.isDefault() || b.standsForTuple()) {
		b.produce(b.create(object.ListType.RootShape(), 0, int(unsafe.Sizeof(anyList)/8), newLock, opaque(object.EmptyListStore())))
		return
	} else if capacity > object.MaxInlineItems {
		b.generic()
		return
	} else if b.top().growsInLoop(in.A, b.top().at) {
		capacity = object.MaxInlineItems
	}
	items := make([]*ssa.Value, in.N)
	for i, r := range in.List {
		items[i] = b.ref(b.get(r))
	}
	list := b.newList(items, capacity)
	b.noteNew(list)
	b.produce(typed(list, object.ListType))
}

// newList makes a list in one block with its first store, as object.MakeList does.
func (b *builder) newList(items []*ssa.Value, capacity int) *ssa.Value {
	const size = int(unsafe.Sizeof(anyList))
	list := b.allocate((size+int(object.StoreItemsOffset))/8 + capacity)
	store := b.compute(ssa.Add, ssa.Ref, list, b.number(size))
	b.store(field(list, 0), embed(b, object.ListType.RootShape()))
	b.store(field(list, unsafe.Offsetof(anyList.Lock)), b.load(ssa.Int, b.ofThread(sched.StampOffset)))
	b.store(field(list, object.ListStoreOffset), store)
	b.store(field(store, object.StoreCountOffset), b.word(object.CountWord(len(items))))
	b.store(field(store, object.StoreCapacityOffset), b.word(object.CountWord(capacity)))
	for i, item := range items {
		b.storeFresh(listItem(store, b.number(i)), item)
	}
	return list
}

func (b *builder) roomFor() {
	create, typ := ops.ListFor, object.ListType
	if b.in().N != 0 {
		create, typ = ops.DictFor, object.DictType
	}
	over := b.get(b.in().B)
	if over.walk != nil { // a loop up to a limit has as many turns
		over = valueOf(b.smallInt(over.walk.end))
	}
	b.produce(typed(b.noteFresh(b.help(create, b.ref(over), b.ref(b.get(b.in().C)))), typ))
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
	if items, ok := b.tupleItems(v); in.Op == vm.OpUnpack && in.K >= 0 {
		b.unpackAround(in.K, finish)
		return
	} else if ok && len(items) != len(targets) {
		b.generic()
		return
	} else if ok {
		finish(items)
		return
	}
	b.byClass(v, seen, vm.SeenTuple|vm.SeenNamedTuple|vm.SeenList, func(typ *object.Type) {
		w, items := b.ref(v), make([]value, len(targets))
		if typ != object.ListType {
			b.classHolds(typ)
			b.guard(equal(b.tupleLength(w), b.number(len(items))))
			for i := range items {
				items[i] = valueOf(b.tupleItem(w, b.number(i)))
			}
		} else if !b.readAtOnce(w, func() {
			store, length := b.listStore(w)
			b.guard(equal(length, b.number(len(items))))
			for i := range items {
				items[i] = valueOf(b.loadHeap(ssa.Ref, listItem(store, b.number(i))))
			}
		}) {
			return
		}
		finish(items)
	})
}

// unpackAround unpacks a list or a tuple into targets of which the one with the index star takes the surplus.
func (b *builder) unpackAround(star int, finish func(items []value)) {
	in := b.in()
	b.byClass(b.get(in.B), in.Seen[0], sequences, func(typ *object.Type) {
		w, items := b.ref(b.get(in.B)), make([]value, len(in.List))
		if typ == object.ListType && !b.assuming(b.mayRead(w)) {
			return
		}
		iterator := object.TupleIteratorType
		if typ == object.ListType {
			iterator = object.ListIteratorType
		}
		length, itemAt := b.sequence(iterator, w)
		b.guard(condition{ssa.Ge, length, b.number(len(items) - 1)})
		for i := range items {
			if i < star {
				items[i] = valueOf(itemAt(b.number(i)))
			} else if i > star {
				items[i] = valueOf(itemAt(b.plus(length, i-len(items))))
			}
		}
		items[star] = typed(b.help(listOfPart, w, b.number(star), b.plus(length, star+1-len(items))), object.ListType)
		finish(items)
	})
}

func (b *builder) deleteItem(container, key value) {
	typ := b.recordedType(container, b.in().Seen[0])
	if typ == nil || !b.framelessMethod(typ, nameDelItem, []value{container, key}, func(value) { b.next() }) {
		b.generic()
	}
}

// isDefault reports whether the current instruction's result is the default of a dict's get or setdefault, which is seldom needed.
func (b *builder) isDefault() bool {
	f := b.top()
	call := &f.Instrs[f.at+1]
	return call.Op == vm.OpCall && (call.Call.Name == "dict.get" || call.Call.Name == "dict.setdefault") && len(call.List) > 0 &&
		f.takes(f.at+1, call.List[len(call.List)-1], b.in().A)
}

// standsForTuple reports whether the current instruction makes the list that the bytecode fills for `tuple(... for ...)`, which may not be needed.
func (b *builder) standsForTuple() bool {
	f := b.top()
	return f.at > 2 && f.Instrs[f.at-1].Op == vm.OpJumpIsNot && f.Instrs[f.at-2].Op == vm.OpBytecode && bytecode.Op(f.Instrs[f.at-2].B) == bytecode.LoadCommonConstant
}

package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// outcome ends a path on which a test has been decided.
type outcome func(result bool)

func (b *builder) decide(c condition, then outcome) {
	b.branch(c, func() { then(true) }, func() { then(false) })
}

func (b *builder) is(x, y value, then outcome) {
	// Unboxed numbers and virtual objects are nothing that is known to be of another type.
	xShape, yShape := b.knownShape(x), b.knownShape(y)
	switch {
	case x.virtual != 0 || y.virtual != 0:
		then(x.virtual == y.virtual)
	case xShape != nil && yShape != nil && xShape.Type != yShape.Type:
		then(false)
	case x.ssa != nil && x.ssa == y.ssa:
		then(true)
	default:
		b.decide(equal(b.ref(x), b.ref(y)), then)
	}
}

const sized = vm.SeenList | vm.SeenTuple | vm.SeenStr | vm.SeenDict

func (b *builder) truth(v value, seen vm.Classes, then outcome) {
	if v.known && (v.class != ssa.Ref || b.classes(v, 0)&(vm.SeenSingleton|vm.SeenStr|vm.SeenTuple) != 0) {
		truth, _ := object.Truth(nil, v.constant) // these types need no thread
		then(truth)
		return
	} else if n := b.unsigned[v.ssa]; n != nil {
		b.decide(b.isZero(n).not(), then)
		return
	}
	if v.class == ssa.Ref && b.classes(v, vm.SeenSingleton) == vm.SeenSingleton {
		if !b.truthOfWord(v, then) {
			return
		}
	}
	if b.classes(v, seen)&vm.SeenBigInt != 0 {
		if seen &^= vm.SeenBigInt; !b.when(b.hasRootShape(b.ref(v), object.IntType), func() { then(true) }) {
			return
		}
	}
	switch b.classes(v, seen&^(vm.SeenSingleton|vm.SeenInt)) {
	case vm.SeenInt:
		b.decide(b.isZero(b.as(ssa.Int, v)).not(), then)
	case vm.SeenFloat:
		b.decide(condition{ssa.NotFEq, b.as(ssa.Float, v), b.fraction(0)}, then)
	case 0:
		b.bail(vm.Guard)
	default:
		b.byClass(v, seen&^(vm.SeenSingleton|vm.SeenInt), sized|vm.SeenOther|vm.SeenNamedTuple, func(typ *object.Type) {
			b.classHolds(typ)
			if hasLength(typ) {
				b.decide(b.isZero(b.length(v, typ)).not(), then)
			} else {
				b.truthOfInstance(v, typ, then)
			}
		})
	}
}

// truthOfWord decides for the values that the interpreter's fast path does, which
// therefore are not recorded. It reports whether v may be something else.
func (b *builder) truthOfWord(v value, then outcome) bool {
	w := b.ref(v)
	if v.typ == object.BoolType {
		b.decide(equal(w, b.word(object.True)), then)
		return false
	}
	for _, k := range []object.Value{object.True, object.False, object.None} {
		if !b.when(equal(w, b.word(k)), func() { then(k == object.True) }) {
			return false
		}
	}
	return b.when(b.hasTag(w, intTag), func() { b.decide(equal(w, b.word(object.SmallInt(0))).not(), then) })
}

func (b *builder) compare(op object.CompareOp, x, y value, then outcome) {
	if b.compareUnsigned(op, x, y, then) {
		return
	}
	o := b.expect(x, y)
	b.numeric(o, true,
		func(x, y *ssa.Value) { b.compareInts(op, x, y, then) },
		func(x, y *ssa.Value) { b.compareFloats(op, x, y, then) },
		func() {
			if o.left == vm.SeenStr && o.right == vm.SeenStr && op.IsEquality() {
				if same := func(same bool) { then(same == (op == object.Eq)) }; !b.isText(x, y, same) {
					b.sameText(b.exactly(x, object.StrType), b.exactly(y, object.StrType), same)
				}
			} else if o.left == vm.SeenSingleton && o.right == vm.SeenSingleton && op.IsEquality() {
				b.decide(equal(b.singleton(x), b.singleton(y)), func(same bool) { then(same == (op == object.Eq)) })
			} else if ordered := vm.SeenStr | vm.SeenTuple | vm.SeenList; o.left == o.right && o.left != 0 && o.left&^ordered == 0 && b.in().Failures == 0 {
				if !b.compareTuples(op, x, y, then) {
					b.decideBy(b.help(compareQuickly, b.ref(x), b.ref(y), b.number(int(op))), then)
				}
			} else {
				b.compareObjects(op, o, then)
			}
		})
}

func (b *builder) compareFloats(op object.CompareOp, x, y *ssa.Value, then outcome) {
	if op == object.Gt || op == object.Ge {
		x, y = y, x
	}
	b.decide(condition{[...]ssa.Cond{ssa.FLt, ssa.FLe, ssa.FEq, ssa.NotFEq, ssa.FLt, ssa.FLe}[op], x, y}, then)
}

func (b *builder) compareInts(op object.CompareOp, x, y *ssa.Value, then outcome) {
	c := condition{[...]ssa.Cond{ssa.Lt, ssa.Le, ssa.Eq, ssa.Ne, ssa.Gt, ssa.Ge}[op], x, y}
	if b.in().Op == vm.OpBytecode && !b.holds(c) && !b.holds(c.not()) { // a value needs no branch to mispredict
		b.produce(typed(b.choose(c, b.word(object.True), b.word(object.False)), object.BoolType))
	} else {
		b.decide(c, then)
	}
}

// compareTuples compares two tuples of which one or both need not be allocated, and reports whether they are such.
func (b *builder) compareTuples(op object.CompareOp, x, y value, then outcome) bool {
	if x.virtual == 0 {
		x, y, op = y, x, op.Swapped()
	}
	left, _ := b.tupleItems(x)
	right, known := b.tupleItems(y)
	if x.virtual == 0 || b.knownShape(x).Type != object.TupleType || y.virtual != 0 && b.knownShape(y).Type != object.TupleType ||
		2*len(left) > vm.MaxOperands || known && len(right) != len(left) {
		return false
	}
	for i := range len(left) - len(right) {
		tuple := b.exactly(y, object.TupleType)
		b.guard(equal(b.tupleLength(tuple), b.number(len(left))))
		right = append(right, valueOf(b.tupleItem(tuple, b.number(i))))
	}
	if b.differAsNumbers(op, left[0], right[0], then) {
		b.handOver(slices.Concat(left, right))
		b.decideBy(b.help(compareOperands, b.number(len(left)), b.number(int(op))), then)
	}
	return true
}

// differAsNumbers decides an order if x and y are two immediate ints or floats that differ. It reports whether other cases remain.
func (b *builder) differAsNumbers(op object.CompareOp, x, y value, then outcome) bool {
	if op.IsEquality() || x.virtual != 0 || y.virtual != 0 || x.typ != nil || y.typ != nil {
		return true
	}
	v, w, tied := b.ref(x), b.ref(y), given(b.number(0))
	less := op == object.Lt || op == object.Le
	ofFloats := func() *ssa.Value {
		f, g := b.unbox(v, ssa.Float), b.unbox(w, ssa.Float)
		return b.either(condition{ssa.FLt, f, g}, false, given(b.number(-1)), func() *ssa.Value {
			return b.either(condition{ssa.FLt, g, f}, false, given(b.number(1)), tied)
		})
	}
	order := b.either(b.hasTag(b.integer(ssa.And, v, w), intTag), false, func() *ssa.Value { return b.integer(ssa.Sub, v, w) }, func() *ssa.Value {
		return b.either(b.hasTag(b.integer(ssa.And, v, w), floatTag), false, ofFloats, tied)
	})
	return b.when(b.isZero(order).not(), func() {
		b.decide(condition{ssa.Lt, order, b.number(0)}, func(negative bool) { then(negative == less) })
	})
}

// decideBy takes the answer of a helper that may have declined.
func (b *builder) decideBy(answer *ssa.Value, then outcome) {
	if b.assuming(b.isZero(answer).not()) {
		b.decide(equal(answer, b.word(object.True)), then)
	}
}

// singleton returns v, which must be None or a bool.
func (b *builder) singleton(v value) *ssa.Value {
	w := b.ref(v)
	if b.classes(v, 0) != vm.SeenSingleton {
		b.currentExit()
		b.either(equal(w, b.word(object.None)), false, given(w), func() *ssa.Value {
			b.guard(equal(b.shapeWord(w, true), embed(b, object.BoolType.RootShape())))
			return w
		})
	}
	return w
}

func (b *builder) sameText(x, y *ssa.Value, then outcome) {
	size := func(s *ssa.Value) *ssa.Value { return b.loadFixed(ssa.Int, field(s, object.StrSizeOffset)) }
	if b.when(equal(x, y), func() { then(true) }) &&
		b.when(equal(size(x), size(y)).not(), func() { then(false) }) &&
		b.when(b.isZero(size(x)), func() { then(true) }) &&
		b.when(equal(b.byteAt(x, b.number(0)), b.byteAt(y, b.number(0))).not(), func() { then(false) }) {
		b.decide(equal(b.help(equalStrs, x, y), b.word(object.True)), then)
	}
}

// setHasInt is setContains for an int, whose first slot usually settles it.
func (b *builder) setHasInt(set *ssa.Value, item value) *ssa.Value {
	n := b.as(ssa.Int, item)
	w, table := b.ref(item), b.load(ssa.Ref, field(set, object.SetTableOffset))
	search := func() *ssa.Value { return b.help(setContains, set, w) }
	return b.usually(b.isZero(table).not(), func() *ssa.Value {
		return b.usually(below(n, b.number(object.MaxSmall)), func() *ssa.Value { // such an int is its own hash
			slot := b.integer(ssa.And, n, b.loadFixed(ssa.Int, field(table, object.SetMaskOffset)))
			key := b.load(ssa.Ref, field(b.loadFixed(ssa.Ref, field(table, object.SetKeysOffset)), 0).item(slot))
			return b.either(equal(key, w), false, given(b.word(object.True)), func() *ssa.Value {
				return b.either(b.isZero(key), false, given(b.word(object.False)), search)
			})
		}, search)
	}, search)
}

var nameContains = object.Intern("__contains__")

func (b *builder) contains(itemReg, containerReg vm.Reg, then outcome) {
	seen := b.in().Seen
	classes := b.classes(b.get(itemReg), seen[1])
	simple := b.isSimpleKey(b.get(itemReg), seen[1])
	byOperation := func() { b.test(ops.TestMembership, b.get(containerReg), b.get(itemReg)) }
	handled := vm.SeenDict | vm.SeenOther
	if classes != 0 && classes&^(vm.SeenInt|vm.SeenStr) == 0 {
		handled |= sequences
	}
	if classes == vm.SeenStr {
		handled |= vm.SeenStr
	}
	if b.classes(b.get(containerReg), seen[0])&handled == 0 {
		byOperation()
		return
	}
	b.byClass(b.get(containerReg), seen[0], handled, func(typ *object.Type) {
		container := b.ref(b.get(containerReg))
		switch item := b.get(itemReg); {
		case b.special(typ, nameContains, []value{b.get(containerReg), item}, b.deciding(then)):
		case b.framelessMethod(typ, nameContains, []value{b.get(containerReg), item}, b.deciding(then)):
		case !simple:
			byOperation()
		case b.actsAs(typ, object.DictType, nameContains):
			b.decide(equal(b.lookUpKey(container, item, seen[1]), b.word(absent)).not(), then)
		case typ == object.SetType, typ == object.FrozenSetType:
			if pair := b.pairItems(item); pair != nil {
				b.decideBy(b.help(setContainsPair, container, pair[0], pair[1]), then)
			} else if classes == vm.SeenInt && b.in().Failures == 0 {
				b.decideBy(b.setHasInt(container, item), then)
			} else {
				b.decideBy(b.help(setContains, container, b.ref(item)), then)
			}
		case typ == object.ListType, typ == object.TupleType:
			b.decideBy(b.help(sequenceContains, container, b.ref(item)), then)
		case typ == object.StrType:
			if part := b.exactly(item, typ); b.inText(part, b.get(containerReg), then) {
				b.decideBy(b.help(strContains, container, part), then)
			}
		default:
			byOperation()
		}
	})
}

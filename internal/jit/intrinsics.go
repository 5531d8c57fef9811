package jit

import (
	"math"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// intrinsics holds the built-ins that machine code does itself. Each reports
// false, having emitted nothing, for arguments that it has no fast path for.
var intrinsics map[string]func(b *builder, a *arguments) bool

func init() {
	intrinsics = map[string]func(*builder, *arguments) bool{
		"builtins.len":        (*builder).builtinLen,
		"builtins.isinstance": (*builder).builtinIsInstance,
		"builtins.abs":        (*builder).builtinAbs,
		"builtins.ord":        (*builder).builtinOrd,
		"builtins.min":        func(b *builder, a *arguments) bool { return b.extreme(a, false) },
		"builtins.max":        func(b *builder, a *arguments) bool { return b.extreme(a, true) },
		"math.sqrt":           (*builder).mathSqrt,
		"bool":                (*builder).newBool,
		"int":                 (*builder).newInt,
		"float":               (*builder).newFloat,
		"complex":             (*builder).newComplex,
		"range":               (*builder).newRange,
		"reversed":            (*builder).newReversed,
		"builtins.next":       func(b *builder, a *arguments) bool { return b.resumeByCall(a, false) },
		"generator.__next__":  func(b *builder, a *arguments) bool { return len(a.values) == 1 && b.resumeByCall(a, false) },
		"generator.send":      func(b *builder, a *arguments) bool { return b.resumeByCall(a, true) },
		"object.__new__":      (*builder).objectNew,
		"int.bit_length":      (*builder).bitLength,
		"list.append":         (*builder).listAppend,
		"list.__getitem__":    (*builder).listGetItem,
		"dict.__getitem__":    (*builder).dictGetItem,
		"dict.get":            (*builder).dictGet,
		"dict.setdefault":     (*builder).dictSetDefault,
		"dict.keys":           func(b *builder, a *arguments) bool { return b.dictView(a, object.DictKeys) },
		"dict.values":         func(b *builder, a *arguments) bool { return b.dictView(a, object.DictValues) },
		"dict.items":          func(b *builder, a *arguments) bool { return b.dictView(a, object.DictItems) },
		"object.__setattr__":  (*builder).objectSetAttr,
		"type":                (*builder).builtinType,
		"_operator.index":     (*builder).index,
		"tuple.__new__":       (*builder).tupleNew,
	}
	addOperatorIntrinsics()
}

// takesAnyClass holds those of them that have a way for each class seen.
var takesAnyClass = map[string]bool{"builtins.len": true, "builtins.isinstance": true, "bool": true, "type": true, "list.append": true}

// oneNumber returns the classes of a call's only argument if they are numbers, or else 0.
func (b *builder) oneNumber(a *arguments) vm.Classes {
	args := a.values
	if len(args) != 1 || a.classes(0)&^numbers != 0 {
		return 0
	}
	return a.classes(0)
}

var nameLen = object.Intern("__len__")

func (b *builder) builtinLen(a *arguments) bool {
	args := a.values
	if len(args) == 1 {
		b.byClass(args[0], b.in().Seen[0], sized|vm.SeenOther|vm.SeenNamedTuple, func(typ *object.Type) {
			if hasLength(typ) {
				b.produceNumber(b.length(args[0], typ))
			} else if base := b.sizedBase(typ); base != nil {
				b.produceNumber(b.length(args[0], base))
			} else if !b.special(typ, nameLen, args, b.produce) {
				b.operate(ops.Len, args[0])
			}
		})
	}
	return len(args) == 1
}

func (b *builder) builtinAbs(a *arguments) bool {
	args := a.values
	switch b.oneNumber(a) {
	case vm.SeenInt:
		b.produceNumber(b.absInt(b.as(ssa.Int, args[0])))
	case vm.SeenFloat:
		b.produceNumber(b.absFloat(b.as(ssa.Float, args[0])))
	case numbers:
		w := b.ref(args[0])
		b.branch(b.hasTag(w, intTag), func() { b.produceNumber(b.absInt(b.unbox(w, ssa.Int))) }, func() { b.produceNumber(b.absFloat(b.as(ssa.Float, args[0]))) })
	default:
		if len(args) != 1 || a.classes(0) != vm.SeenOther {
			return false
		}
		b.unaryMethod(args[0], nameAbs)
	}
	return true
}

func (b *builder) absInt(n *ssa.Value) *ssa.Value {
	zero := b.smallInt(b.number(0))
	return b.choose(condition{ssa.Lt, n, zero}, b.checked(ssa.SubChecked, zero, n), n)
}

func (b *builder) bitLength(a *arguments) bool {
	if in := b.in(); len(a.values) != 1 || a.seen[0]&^(vm.SeenInt|vm.SeenBothInts|vm.SeenBigInt) != 0 || in.Failures > 0 || in.SawOtherInts {
		return false
	}
	n := b.unsignedOperand(a.values[0], a.seen[0])
	highest := b.compute(ssa.HighestBit, ssa.Int, b.integer(ssa.Or, n, b.number(1)))
	b.produceNumber(b.smallInt(b.choose(b.isZero(n), n, b.plus(highest, 1))))
	return true
}

func (b *builder) builtinOrd(a *arguments) bool {
	args := a.values
	if len(args) != 1 || a.classes(0) != vm.SeenStr {
		return false
	}
	s := b.exactly(args[0], object.StrType)
	b.currentExit()
	isByte := equal(b.loadFixed(ssa.Int, field(s, object.StrSizeOffset)), b.number(1))
	b.produceNumber(b.smallInt(b.usually(isByte, func() *ssa.Value { return b.byteAt(s, b.number(0)) }, func() *ssa.Value {
		return b.unbox(b.present(b.help(codePoint, s)), ssa.Int)
	})))
	return true
}

// extreme is min or max of several numbers.
func (b *builder) extreme(a *arguments, greatest bool) bool {
	args := a.values
	var classes vm.Classes
	for i := range args {
		classes |= a.classes(i)
	}
	if len(args) < 2 || classes == 0 || classes&^numbers != 0 {
		return false
	} else if classes == numbers {
		return b.mixedExtreme(a, greatest)
	}
	class, less := ssa.Int, ssa.Lt
	if classes == vm.SeenFloat {
		class, less = ssa.Float, ssa.FLt
	}
	best := b.as(class, args[0])
	for _, arg := range args[1:] {
		n := b.as(class, arg)
		better := condition{less, n, best}
		if greatest {
			better = condition{less, best, n}
		}
		if class == ssa.Float {
			best = b.either(better, false, given(n), given(best))
		} else {
			small := b.small[n] && b.small[best]
			best = b.choose(better, n, best)
			b.small[best] = small
		}
	}
	b.produceNumber(best)
	return true
}

// mixedExtreme is extreme for two numbers of which one may be an int and the other a float, as in max(0, x).
func (b *builder) mixedExtreme(a *arguments, greatest bool) bool {
	if len(a.values) != 2 || len(a.regs) != 2 || a.classes(0) == 0 || a.classes(1) == 0 {
		return false
	}
	first, second := b.asFloat(a.values[0], a.classes(0), true), b.asFloat(a.values[1], a.classes(1), true)
	better := condition{ssa.FLt, second, first}
	if greatest {
		better = condition{ssa.FLt, first, second}
	}
	b.branch(better, func() { b.produce(b.get(a.regs[1])) }, func() { b.produce(b.get(a.regs[0])) })
	return true
}

func (b *builder) mathSqrt(a *arguments) bool {
	args := a.values
	classes := b.oneNumber(a)
	if classes != 0 {
		f := b.asFloat(args[0], classes, false)
		b.guard(condition{ssa.FLe, b.fraction(0), f})
		b.produceNumber(b.compute(ssa.FSqrt, ssa.Float, f))
	}
	return classes != 0
}

func (b *builder) newBool(a *arguments) bool {
	args := a.values
	if len(args) == 1 {
		b.truth(args[0], b.in().Seen[0], func(truth bool) { b.produce(constantValue(object.Bool(truth))) })
	}
	return len(args) == 1
}

func (b *builder) newInt(a *arguments) bool {
	args := a.values
	if len(args) == 1 && a.classes(0)&^vm.SeenInt == vm.SeenSingleton {
		n, _ := b.boolAsInt(args[0], a.classes(0))
		b.produceNumber(b.as(ssa.Int, n))
		return true
	}
	switch b.oneNumber(a) {
	case vm.SeenInt:
		b.produceNumber(b.as(ssa.Int, args[0]))
	case vm.SeenFloat:
		f := b.as(ssa.Float, args[0])
		b.guard(condition{ssa.FLt, b.absFloat(f), b.fraction(object.MaxSmall / 2)})
		b.produceNumber(b.smallInt(b.compute(ssa.FloatToInt, ssa.Int, f)))
	default:
		return false
	}
	return true
}

func (b *builder) newFloat(a *arguments) bool {
	args := a.values
	if len(args) == 1 {
		if text, ok := shortText(args[0]); ok {
			if f, err := numfmt.ParseFloat(text); err == nil && !math.IsNaN(f) { // each NaN has its own identity
				b.produce(constantValue(object.Float(f)))
				return true
			}
		}
	}
	classes := b.oneNumber(a)
	if classes != 0 {
		b.produceNumber(b.asFloat(args[0], classes, false))
	}
	return classes != 0
}

func (b *builder) newRange(a *arguments) bool {
	args, step := a.values, 1
	if len(args) == 3 && args[2].known && args[2].class == ssa.Int && int(int32(args[2].constant.Small())) == args[2].constant.Small() {
		args, step = args[:2], args[2].constant.Small()
	} else if len(args) == 1 {
		args = []value{constantValue(object.SmallInt(0)), args[0]}
	}
	if len(args) == 3 && b.in().Failures == 0 && (a.seen[0]|a.seen[1])&^(vm.SeenInt|vm.SeenBothInts) == 0 {
		start, stop, stride := b.fitting(b.as(ssa.Int, args[0])), b.fitting(b.as(ssa.Int, args[1])), b.fitting(b.as(ssa.Int, args[2]))
		b.produce(b.createRange(start, stop, stride, b.integer(ssa.Sub, b.as(ssa.Int, stop), b.as(ssa.Int, start)), b.as(ssa.Int, stride)))
		return true
	}
	if len(args) != 2 || step == 0 || (a.seen[0]|a.seen[1])&^(vm.SeenInt|vm.SeenBothInts) != 0 {
		return false
	}
	start, stop := b.as(ssa.Int, args[0]), b.as(ssa.Int, args[1])
	first, last := b.fitting(start), b.fitting(stop)
	if step < 0 {
		start, stop = stop, start
	}
	b.produce(b.createRange(first, last, constantValue(object.SmallInt(step)), b.integer(ssa.Sub, stop, start), b.number(max(step, -step))))
	return true
}

// createRange returns a range that covers a distance in strides, which must be positive.
func (b *builder) createRange(start, stop, step value, distance, stride *ssa.Value) value {
	length := b.choose(condition{ssa.Lt, distance, b.number(0)}, b.number(0), distance)
	if !isConst(stride, 1) {
		length = b.divide(object.FloorDiv, b.plus(b.integer(ssa.Add, length, stride), -1), stride)
	}
	return b.create(object.RangeType.RootShape(), 0, int(unsafe.Sizeof(anyRange)/8), start, stop, step, b.fitting(length))
}

// newReversed reverses a list, or a new range that goes straight to a loop.
func (b *builder) newReversed(a *arguments) bool {
	f := b.top()
	switch next := &f.Instrs[f.at+1]; {
	case len(a.values) != 1:
		return false
	case a.classes(0) == vm.SeenList:
		list := typed(b.exactly(a.values[0], object.ListType), object.ListType)
		last, it := b.plus(b.length(list, object.ListType), -1), b.create(object.ListReverseIteratorType.RootShape(), 0, int(unsafe.Sizeof(anyIterator)/8), list)
		b.store(field(b.ref(it), unsafe.Offsetof(anyIterator.Index)), last)
		b.produce(typed(b.ref(it), object.ListReverseIteratorType))
	case a.values[0].virtual != 0 && a.classes(0) == vm.SeenRange && next.Op == vm.OpGetIter && f.takes(f.at+1, next.B, b.in().A):
		r := a.values[0]
		start, step, length := b.rangeField(r, unsafe.Offsetof(anyRange.Start)), b.rangeField(r, unsafe.Offsetof(anyRange.Step)), b.rangeField(r, unsafe.Offsetof(anyRange.Length))
		stop, back := b.integer(ssa.Sub, start, step), b.integer(ssa.Sub, b.number(0), step)
		last := b.integer(ssa.Add, stop, b.integer(ssa.Mul, length, step))
		b.produce(b.create(object.RangeType.RootShape(), 0, int(unsafe.Sizeof(anyRange)/8), b.fitting(last), b.fitting(stop), b.fitting(back), valueOf(length)))
	default:
		return false
	}
	return true
}

func (b *builder) listAppend(a *arguments) bool {
	args := a.values
	ok := len(args) == 2 && a.classes(0)&^vm.SeenList == 0
	if ok {
		b.appendTo(args[0], a.regs[len(a.regs)-1], func() { b.produce(constantValue(object.None)) })
	}
	return ok
}

// receivesDict reports whether a method's receiver is expected to be a dict of any class, and guards that.
func (b *builder) receivesDict(a *arguments) bool {
	if shape := b.knownShape(a.values[0]); shape != nil {
		return shape.Type.IsSubtype(object.DictType)
	} else if a.classes(0) == vm.SeenDict {
		b.exactly(a.values[0], object.DictType)
	}
	return a.classes(0) == vm.SeenDict
}

// byPresence produces the value of a key, or else runs missing with the default.
// It reports whether the arguments are such as a dict's get takes.
func (b *builder) byPresence(a *arguments, missing func(fallback value)) bool {
	args := a.values
	if len(args) < 2 || len(args) > 3 || !b.isSimpleKey(args[1], a.seen[1]) || !b.receivesDict(a) {
		return false
	}
	lacks := func() {
		if len(args) == 3 {
			missing(b.get(a.regs[len(a.regs)-1]))
		} else {
			missing(constantValue(object.None))
		}
	}
	if !b.searchNewDict(args[0], args[1], a.seen[1], lacks) {
		found := b.lookUpKey(b.ref(args[0]), args[1], a.seen[1])
		b.branch(equal(found, b.word(absent)), lacks, func() { b.produce(valueOf(found)) })
	}
	return true
}

func (b *builder) dictGet(a *arguments) bool { return b.byPresence(a, b.produce) }

func (b *builder) dictSetDefault(a *arguments) bool {
	return b.in().Failures == 0 && b.byPresence(a, func(fallback value) {
		if !b.callFrameless("dict.setdefault", []value{a.values[0], b.current(a.values[1]), fallback}, b.produce) {
			b.generic()
		}
	})
}

// tupleNew makes a named tuple.
func (b *builder) tupleNew(a *arguments) bool {
	args := a.values
	if len(args) != 2 {
		return false
	}
	class, isClass := object.AsType(args[0].constant.OrNone())
	items, isTuple := b.tupleItems(args[1])
	if !isClass || !isTuple || b.classes(args[1], 0) != vm.SeenTuple || !class.Has(object.Heap) || class.Has(object.HasDict) ||
		class.StaticBase() != object.TupleType || class.Slots().Finalize != nil || vm.ClassOf(class) != vm.SeenNamedTuple {
		return false
	}
	b.classHolds(class)
	b.produce(b.createTuple(class, items))
	return true
}

func (b *builder) index(a *arguments) bool { return b.oneNumber(a) == vm.SeenInt && b.newInt(a) }

func (b *builder) listGetItem(a *arguments) bool {
	ok := len(a.values) == 2 && a.classes(0) == vm.SeenList && a.classes(1) == vm.SeenInt
	if ok {
		b.produce(b.itemOfList(b.exactly(a.values[0], object.ListType), a.values[1]))
	}
	return ok
}

func (b *builder) dictGetItem(a *arguments) bool {
	ok := len(a.values) == 2 && b.in().Failures == 0 && b.isSimpleKey(a.values[1], a.seen[1]) && b.receivesDict(a)
	if ok {
		b.produce(valueOf(b.found(b.lookUpKey(b.ref(a.values[0]), a.values[1], a.seen[1]))))
	}
	return ok
}

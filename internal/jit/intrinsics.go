package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// intrinsics holds the built-ins that machine code does itself. Each reports
// false, having emitted nothing, for arguments that it has no fast path for.
var intrinsics map[string]func(b *builder, args []value) bool

func init() {
	intrinsics = map[string]func(*builder, []value) bool{
		"builtins.len":        (*builder).builtinLen,
		"builtins.isinstance": (*builder).builtinIsInstance,
		"builtins.abs":        (*builder).builtinAbs,
		"builtins.ord":        (*builder).builtinOrd,
		"builtins.min":        func(b *builder, args []value) bool { return b.extreme(args, false) },
		"builtins.max":        func(b *builder, args []value) bool { return b.extreme(args, true) },
		"math.sqrt":           (*builder).mathSqrt,
		"bool":                (*builder).newBool,
		"int":                 (*builder).newInt,
		"float":               (*builder).newFloat,
		"range":               (*builder).newRange,
		"list.append":         (*builder).listAppend,
		"dict.get":            (*builder).dictGet,
		"tuple.__new__":       (*builder).tupleNew,
	}
}

// argumentClasses returns what an argument is expected to be. Only two are recorded.
func (b *builder) argumentClasses(args []value, i int) vm.Classes {
	return b.classes(args[i], b.in().Seen[min(i, 1)])
}

// oneNumber returns the classes of a call's only argument if they are numbers, or else 0.
func (b *builder) oneNumber(args []value) vm.Classes {
	if len(args) != 1 || b.argumentClasses(args, 0)&^numbers != 0 {
		return 0
	}
	return b.argumentClasses(args, 0)
}

func (b *builder) builtinLen(args []value) bool {
	if len(args) == 1 {
		b.byClass(args[0], b.in().Seen[0], sized|vm.SeenOther, func(typ *object.Type) {
			if hasLength(typ) {
				b.produceNumber(b.length(args[0], typ))
			} else {
				b.generic()
			}
		})
	}
	return len(args) == 1
}

func (b *builder) builtinAbs(args []value) bool {
	switch b.oneNumber(args) {
	case vm.SeenInt:
		n, zero := b.as(ssa.Int, args[0]), b.smallInt(b.number(0))
		b.produceNumber(b.choose(condition{ssa.Lt, n, zero}, b.checked(ssa.SubChecked, zero, n), n))
	case vm.SeenFloat:
		b.produceNumber(b.absFloat(b.as(ssa.Float, args[0])))
	default:
		return false
	}
	return true
}

func (b *builder) builtinOrd(args []value) bool {
	if len(args) != 1 || b.argumentClasses(args, 0) != vm.SeenStr {
		return false
	}
	s := b.exactly(args[0], object.StrType)
	b.guard(equal(b.loadFixed(ssa.Int, field(s, object.StrSizeOffset)), b.number(1)))
	b.produceNumber(b.byteAt(s, b.number(0)))
	return true
}

// extreme is min or max of several ints, or of several floats.
func (b *builder) extreme(args []value, greatest bool) bool {
	var classes vm.Classes
	for i := range args {
		classes |= b.argumentClasses(args, i)
	}
	if len(args) < 2 || classes != vm.SeenInt && classes != vm.SeenFloat {
		return false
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

func (b *builder) mathSqrt(args []value) bool {
	classes := b.oneNumber(args)
	if classes != 0 {
		f := b.asFloat(args[0], classes, false)
		b.guard(condition{ssa.FLe, b.fraction(0), f})
		b.produceNumber(b.compute(ssa.FSqrt, ssa.Float, f))
	}
	return classes != 0
}

func (b *builder) newBool(args []value) bool {
	if len(args) == 1 {
		b.truth(args[0], b.in().Seen[0], func(truth bool) { b.produce(constantValue(object.Bool(truth))) })
	}
	return len(args) == 1
}

func (b *builder) newInt(args []value) bool {
	switch b.oneNumber(args) {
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

func (b *builder) newFloat(args []value) bool {
	classes := b.oneNumber(args)
	if classes != 0 {
		b.produceNumber(b.asFloat(args[0], classes, false))
	}
	return classes != 0
}

func (b *builder) newRange(args []value) bool {
	if len(args) == 1 {
		args = []value{constantValue(object.SmallInt(0)), args[0]}
	}
	if len(args) != 2 || b.in().Seen[0]&^(vm.SeenInt|vm.SeenBothInts) != 0 {
		return false
	}
	fitting := func(n *ssa.Value) value {
		if !b.small[n] {
			b.guard(b.hasTag(b.plus(n, object.IntBias), intTag))
		}
		return valueOf(n)
	}
	start, stop := b.as(ssa.Int, args[0]), b.as(ssa.Int, args[1])
	first, last, span := fitting(start), fitting(stop), b.integer(ssa.Sub, stop, start)
	length := fitting(b.choose(condition{ssa.Lt, span, b.number(0)}, b.number(0), span))
	if args[0].known {
		first = args[0]
	}
	if args[1].known {
		last = args[1]
	}
	b.produce(b.create(object.RangeType.RootShape(), 0, int(unsafe.Sizeof(anyRange)/8), first, last, constantValue(object.SmallInt(1)), length))
	return true
}

func (b *builder) listAppend(args []value) bool {
	ok := len(args) == 2 && b.argumentClasses(args, 0)&^vm.SeenList == 0
	if ok {
		b.appendTo(args[0], b.in().List[len(b.in().List)-1], func() { b.produce(constantValue(object.None)) })
	}
	return ok
}

func (b *builder) dictGet(args []value) bool {
	if len(args) < 2 || len(args) > 3 || b.argumentClasses(args, 0) != vm.SeenDict || !b.isSimpleKey(args[1], b.in().Seen[1]) {
		return false
	}
	found := b.lookUpKey(b.exactly(args[0], object.DictType), args[1], b.in().Seen[1])
	b.branch(equal(found, b.word(absent)), func() {
		if in := b.in(); len(args) == 3 {
			b.produce(b.get(in.List[len(in.List)-1]))
		} else {
			b.produce(constantValue(object.None))
		}
	}, func() { b.produce(valueOf(found)) })
	return true
}

// tupleNew makes a named tuple.
func (b *builder) tupleNew(args []value) bool {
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

var nameClass = object.Intern("__class__")

// builtinIsInstance decides by the shape of the value, for classes whose metaclass is type.
func (b *builder) builtinIsInstance(args []value) bool {
	if len(args) != 2 {
		return false
	}
	classes, isTuple := b.tupleItems(args[1])
	if !isTuple {
		classes = args[1:]
	}
	if slices.ContainsFunc(classes, func(class value) bool { return !class.constant.OrNone().Is(object.TypeType) }) {
		return false
	}
	answer := func(typ *object.Type) {
		claim := typ.Bind(nameClass) // a change of bases makes it stale too
		is := slices.ContainsFunc(classes, func(class value) bool { return typ.IsSubtype(object.Unchecked[object.Type](class.constant)) })
		if !is && (!typ.InheritsFromGo(object.ObjectType, nameClass) || !typ.HasGenericGetAttr()) {
			b.generic()
			return
		} else if typ.Has(object.Heap) {
			b.bindingHolds(claim)
		}
		b.produce(constantValue(object.Bool(is)))
	}
	v, seen := args[0], b.in().Seen[0]&^(numbers|vm.SeenBothInts)
	if shape := b.knownShape(v); shape != nil {
		answer(shape.Type)
	} else if w := b.ref(v); b.when(b.hasTag(w, intTag), func() { answer(object.IntType) }) && b.when(b.hasTag(w, floatTag), func() { answer(object.FloatType) }) {
		if seen == 0 {
			b.bail(vm.Guard)
		} else {
			b.byClass(v, seen, ^vm.SeenSingleton, answer)
		}
	}
	return true
}

package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Special methods written in Python, whose results are checked or converted on the way back.

var (
	nameBool    = object.Intern("__bool__")
	nameSet     = object.Intern("__set__")
	nameMissing = object.Intern("__missing__")
	nameGetAttr = object.Intern("__getattr__")
	nameSetAttr = object.Intern("__setattr__")
)

// pythonMethod returns the function that typ has under a name, and guards that it keeps it, or returns nil.
func (b *builder) pythonMethod(typ *object.Type, name *object.Str) *object.Function {
	binding := typ.Bind(name)
	fn, ok := object.AsFunction(binding.Value().OrNone())
	if !ok {
		return nil
	}
	b.bindingHolds(binding)
	return fn
}

// special calls a special method if typ has it as a Python function, and reports whether it has.
// If the call is inlined, then gets its result: a bool from a test, and an int from __len__.
func (b *builder) special(typ *object.Type, name *object.Str, args []value, then func(result value)) bool {
	fn := b.pythonMethod(typ, name)
	if fn != nil {
		b.invokeThen(knownCallee(fn), args, nil, vm.Special, constantValue(name.Value()), then)
	}
	return fn != nil
}

// checkSpecialResult returns what an inlined special method is about to return, as special promises it.
func (b *builder) checkSpecialResult(name object.Value, v value) value {
	switch {
	case name == nameSetItem.Value(), name == nameSet.Value(), name == nameNext.Value(), name == nameGetAttr.Value(), name == nameSetAttr.Value():
		return v
	case b.in().Failures > 0:
		panic(needsFrame{})
	case name == nameLen.Value():
		n := b.as(ssa.Int, v)
		b.guard(condition{ssa.Ge, n, b.number(0)})
		return valueOf(n)
	}
	return typed(b.exactly(v, object.BoolType), object.BoolType)
}

// truthOfInstance decides the truth of v, whose class typ is known to hold.
func (b *builder) truthOfInstance(v value, typ *object.Type, then outcome) {
	switch slots := typ.Slots(); {
	case slots.Bool == nil && slots.Len == nil:
		then(true)
	case b.special(typ, nameBool, []value{v}, b.deciding(then)):
	case slots.Bool == nil && b.special(typ, nameLen, []value{v}, func(n value) { b.decide(b.isZero(b.as(ssa.Int, n)).not(), then) }):
	case slots.Bool == nil && b.sizedBase(typ) != nil:
		b.decide(b.isZero(b.length(v, b.sizedBase(typ))).not(), then)
	default:
		b.test(ops.TestTruth, v)
	}
}

// compareObjects translates a comparison of which neither operand is expected to be a number, or only the second.
func (b *builder) compareObjects(op object.CompareOp, o operands, then outcome) {
	byOperation := func() { b.test(ops.TestComparison, o.x, o.y, b.plain(int(op))) }
	typ := b.recordedType(o.x, o.left)
	if typ != nil && b.framelessMethod(typ, object.CompareNames[op], []value{o.x, o.y}, b.deciding(then)) {
		return
	} else if o.left != vm.SeenOther || b.in().Failures > 0 || o.right != vm.SeenOther && o.right&^numbers != 0 {
		byOperation()
		return
	}
	inherited := func(typ *object.Type, op object.CompareOp) bool {
		return typ.InheritsFromGo(object.ObjectType, object.CompareNames[op])
	}
	b.byClass(o.x, o.left, vm.SeenOther, func(typ *object.Type) {
		name, args := object.CompareNames[op], b.operandsOfTest()
		if b.classHolds(typ); typ.InheritsFromGo(object.IntType, name) && typ.IsSubtype(object.IntType) && o.right&vm.SeenFloat == 0 {
			b.compareInts(op, b.intIn(args[0], typ), b.intIn(args[1], typ), then)
		} else if op == object.Ne && inherited(typ, op) {
			name, then := object.CompareNames[object.Eq], func(equal bool) { then(!equal) }
			b.compareByMethod(typ, name, args, o.right, inherited(typ, object.Eq), then)
		} else {
			b.compareByMethod(typ, name, args, o.right, op == object.Eq && inherited(typ, op), then)
		}
	})
}

// operandsOfTest returns the two values that the current instruction compares.
func (b *builder) operandsOfTest() []value {
	if in := b.in(); in.Op == vm.OpBytecode {
		return b.gather(in.List)
	}
	return []value{b.get(b.in().B), b.right()}
}

// compareByMethod compares an instance of typ with another, or with a number. Neither of those has a method that comes first.
func (b *builder) compareByMethod(typ *object.Type, name *object.Str, args []value, right vm.Classes, byIdentity bool, then outcome) {
	_, inPython := object.AsFunction(typ.Lookup(name).OrNone())
	if !inPython && (!byIdentity || right != vm.SeenOther) {
		b.test(ops.TestComparison, args[0], args[1], b.plain(int(b.in().Comparison())))
		return
	}
	if right != vm.SeenOther {
		b.guard(b.hasTag(b.ref(args[1]), objectTag).not())
	} else if shape := b.knownShape(args[1]); shape == nil || shape.Type != typ {
		b.guard(b.hasType(b.ref(args[1]), typ))
	}
	if byIdentity {
		b.is(args[0], args[1], then)
	} else if !b.special(typ, name, args, b.deciding(then)) {
		b.generic()
	}
}

// intIn returns the number in v, an immediate int or an instance of typ, such as a member of an IntEnum.
func (b *builder) intIn(v value, typ *object.Type) *ssa.Value {
	if v.class == ssa.Int {
		return b.as(ssa.Int, v)
	}
	w := b.ref(v)
	b.currentExit()
	return b.either(b.hasTag(w, objectTag), false, func() *ssa.Value {
		b.guard(b.hasType(w, typ))
		b.guard(b.isZero(b.loadFixed(ssa.Int, field(w, object.IntBigOffset))))
		return b.loadFixed(ssa.Int, field(w, object.BoxedNumberOffset))
	}, func() *ssa.Value {
		b.guard(b.hasTag(w, intTag))
		return b.unbox(w, ssa.Int)
	})
}

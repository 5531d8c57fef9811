package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Asking what class a value has: type, isinstance and class patterns.

// byType runs the body for whichever of the types seen the recorded operand, in a register, has.
func (b *builder) byType(r vm.Reg, body func(typ *object.Type)) {
	v, seen := b.get(r), b.in().Seen[0]&^vm.SeenBothInts
	if shape := b.knownShape(v); shape != nil {
		body(shape.Type)
		return
	}
	w := b.ref(v)
	if seen&vm.SeenInt != 0 && !b.when(b.hasTag(w, intTag), func() { body(object.IntType) }) ||
		seen&vm.SeenFloat != 0 && !b.when(b.hasTag(w, floatTag), func() { body(object.FloatType) }) {
		return
	}
	if seen&vm.SeenSingleton != 0 {
		for _, k := range []object.Value{object.None, object.True, object.False} {
			if !b.when(equal(w, b.word(k)), func() { body(k.Type()) }) {
				return
			}
		}
	}
	if seen &^= numbers | vm.SeenSingleton; seen != 0 || b.in().Failures >= widenAfter {
		b.byClass(v, seen, ^vm.SeenSingleton, body)
	} else {
		b.bail(vm.Guard)
	}
}

func (b *builder) builtinType(a *arguments) bool {
	if len(a.values) != 1 {
		return false
	} else if b.hasManyTypes(a.values[0]) {
		shape := b.anyShape(b.ref(a.values[0]))
		b.produce(valueOf(b.loadFixed(ssa.Ref, field(shape, unsafe.Offsetof(object.Shape{}.Type)))))
	} else {
		b.byType(a.regs[0], func(typ *object.Type) { b.produce(constantValue(typ.Value())) })
	}
	return true
}

// hasManyTypes reports whether v, the recorded operand, has had too many types to tell apart.
func (b *builder) hasManyTypes(v value) bool {
	return len(b.in().Shapes) == vm.MaxRecordedShapes && b.knownShape(v) == nil
}

// isInstance decides isinstance for an instance of typ and constant classes, or else takes the generic way.
func (b *builder) isInstance(typ *object.Type, classes []value, then outcome) {
	claim := typ.Bind(nameClass) // a change of bases makes it stale too
	is, known := false, true
	for i := 0; i < len(classes) && known && !is; i++ {
		is, known = b.isInstanceOf(typ, object.Unchecked[object.Type](classes[i].constant))
	}
	if !known {
		b.generic()
		return
	} else if typ.Has(object.Heap) {
		b.bindingHolds(claim)
	}
	then(is)
}

var (
	nameInstanceCheck = object.Intern("__instancecheck__")
	nameABCImpl       = object.Intern("_abc_impl")
)

// isInstanceOf guards its answer against changes to class and its metaclass.
func (b *builder) isInstanceOf(typ, class *object.Type) (is, known bool) {
	meta := class.Value().Type()
	check, impl := meta.Bind(nameInstanceCheck), class.Bind(nameABCImpl)
	if typ == class {
		return true, true
	} else if meta != object.TypeType {
		b.instance(constantValue(class.Value()), meta.RootShape())
		b.bindingHolds(check)
	}
	if meta.InheritsFromGo(object.TypeType, nameInstanceCheck) {
		return typ.IsSubtype(class), typ.IsSubtype(class) || claimsOwnClass(typ)
	}
	fn, ok := object.AsFunction(check.Value().OrNone())
	if !ok || !claimsOwnClass(typ) {
		return false, false
	}
	verdict, known := ops.ForeseeInstanceCheck(b.runtime, fn, class, typ)
	if known {
		b.bindingHolds(impl)
		b.guard(equal(b.loadFixed(ssa.Int, field(embed(b, verdict.Revisions), 0)), b.number(int(verdict.Revision))))
	}
	return verdict.Holds, known
}

func isClass(v value) bool {
	_, ok := object.AsType(v.constant.OrNone())
	return ok
}

func (b *builder) builtinIsInstance(a *arguments) bool {
	if len(a.values) != 2 {
		return false
	}
	classes, isTuple := b.tupleItems(a.values[1])
	if !isTuple {
		classes = a.values[1:]
	}
	if slices.ContainsFunc(classes, func(class value) bool { return !isClass(class) }) {
		return false
	}
	if b.hasManyTypes(a.values[0]) {
		return false
	}
	b.byType(a.regs[0], func(typ *object.Type) {
		b.isInstance(typ, classes, func(is bool) { b.produce(constantValue(object.Bool(is))) })
	})
	return true
}

func (b *builder) matchClass() {
	in := b.in()
	pattern := b.get(in.List[1])
	named, ok := object.ExactTuple(b.get(in.List[2]).constant.OrNone())
	if !ok || !isClass(pattern) {
		b.generic()
		return
	}
	b.byType(in.List[0], func(typ *object.Type) {
		b.isInstance(typ, []value{pattern}, func(is bool) {
			if !is {
				b.produce(constantValue(object.None))
			} else if items, ok := b.matchedItems(object.Unchecked[object.Type](pattern.constant), named); !ok {
				b.generic()
			} else {
				b.produce(b.newTuple(items))
			}
		})
	})
}

var nameMatchArgs = object.Intern("__match_args__")

// matchedItems returns what a class pattern takes from its subject, if that holds it all inline.
func (b *builder) matchedItems(class *object.Type, named *object.Tuple) (items []value, ok bool) {
	in, subject := b.in(), b.get(b.in().List[0])
	if in.K == 1 && named.Len() == 0 && class.Has(object.MatchSelf) && !class.Has(object.Heap) {
		return []value{subject}, true
	}
	names := named.Items()
	if in.K > 0 {
		binding := class.Bind(nameMatchArgs)
		declared, ok := object.ExactTuple(binding.Value().OrNone())
		if !ok || declared.Len() < in.K || !class.Value().Is(object.TypeType) {
			return nil, false
		}
		b.bindingHolds(binding)
		b.require(valueOf(b.boundValue(binding)), declared.Value())
		names = slices.Concat(declared.Items()[:in.K], names)
	}
	like := b.specimen(subject)
	for i, name := range names {
		s, isStr := object.ExactStr(name)
		if !isStr || s != s.Interned() || slices.Contains(names[:i], name) || like.IsNil() {
			return nil, false
		}
		c := ops.PlanGet(like, s)
		if c.Kind != ops.AttrInline {
			return nil, false
		}
		b.bindingHolds(c.Binding)
		item, ok := b.attribute(subject, c)
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, tupleWords+len(items) <= vm.MaxPooledWords
}

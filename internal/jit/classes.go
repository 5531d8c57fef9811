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
		return typ.IsSubtype(class), typ.IsSubtype(class) || typ.ClaimsOwnClass()
	}
	fn, ok := object.AsFunction(check.Value().OrNone())
	if !ok || !typ.ClaimsOwnClass() {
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
		return b.isInstanceOfAny(a.values[0], classes, b.produce)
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
	match := func(is bool) {
		if !is {
			b.produce(constantValue(object.None))
		} else {
			b.takeMatched(object.Unchecked[object.Type](pattern.constant), named)
		}
	}
	if subject := b.get(in.List[0]); !b.hasManyTypes(subject) || !b.isInstanceOfAny(subject, []value{pattern}, b.deciding(match)) {
		b.byType(in.List[0], func(typ *object.Type) { b.isInstance(typ, []value{pattern}, match) })
	}
}

var nameMatchArgs = object.Intern("__match_args__")

// takeMatched gives what a class pattern takes from its subject, which is an instance of the class.
func (b *builder) takeMatched(class *object.Type, named *object.Tuple) {
	in := b.in()
	if in.K == 1 && named.Len() == 0 && class.Has(object.MatchSelf) && !class.Has(object.Heap) {
		b.produce(b.newTuple(b.gather(in.List[:1])))
		return
	}
	names, ok := b.matchedNames(class, named)
	if !ok {
		b.generic()
		return
	}
	var items []value
	for _, name := range names {
		item, goesOn := b.matchedItem(b.get(in.List[0]), name)
		if !goesOn {
			return
		}
		items = append(items, item)
	}
	b.produce(b.newTuple(items))
}

// matchedNames returns the attributes that a class pattern takes, unless something is odd about them.
func (b *builder) matchedNames(class *object.Type, named *object.Tuple) (names []*object.Str, ok bool) {
	given := named.Items()
	if positional := b.in().K; positional > 0 {
		binding := class.Bind(nameMatchArgs)
		declared, ok := object.ExactTuple(binding.Value().OrNone())
		if !ok || declared.Len() < positional || !class.Value().Is(object.TypeType) {
			return nil, false
		}
		b.bindingHolds(binding)
		b.require(valueOf(b.boundValue(binding)), declared.Value())
		given = slices.Concat(declared.Items()[:positional], given)
	}
	for _, name := range given {
		s, isStr := object.ExactStr(name)
		if !isStr || s != s.Interned() || slices.Contains(names, s) {
			return nil, false
		}
		names = append(names, s)
	}
	return names, tupleWords+len(names) <= vm.MaxPooledWords
}

// matchedItem returns an attribute that needs no Python code. It reports false if the path has ended instead.
func (b *builder) matchedItem(subject value, name *object.Str) (item value, goesOn bool) {
	if b.hasManyTypes(subject) {
		b.findInAny(ops.FindAttr, name.Value(), subject, func(found value) { item, goesOn = found, true })
		return item, goesOn
	}
	if like := b.specimen(subject); !like.IsNil() {
		if c := ops.PlanGet(like, name); c.Kind == ops.AttrInline {
			b.bindingHolds(c.Binding)
			item, goesOn = b.attribute(subject, c)
		}
	}
	if !goesOn {
		b.generic()
	}
	return item, goesOn
}

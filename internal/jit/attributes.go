package jit

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// bindingHolds guards that a class has not changed under a cache's record.
func (b *builder) bindingHolds(binding *object.Binding) {
	if binding != nil {
		b.guard(b.isZero(b.loadFixed(ssa.Int, field(embed(b, binding), object.BindingStaleOffset).sized(4))))
	}
}

func (b *builder) boundValue(binding *object.Binding) *ssa.Value {
	return b.loadHeap(ssa.Ref, field(embed(b, binding), object.BindingValueOffset))
}

// byRecord runs the body for whichever record of the current instruction's cache fits v.
func (b *builder) byRecord(v value, body func(c *ops.AttrCache)) { b.byRecordOr(v, body, b.generic) }

// byAttribute is byRecordOr for an attribute. Where that has too many classes to keep records of, a known one gets its own.
func (b *builder) byAttribute(v value, plan ops.Planner, body func(c *ops.AttrCache), otherwise func()) {
	if in := b.in(); in.Attrs.Full() {
		if like := b.specimen(v); !like.IsNil() {
			c := plan(like, in.Name)
			b.recordHolds(c)
			body(c)
			return
		} else if b.knownShape(v) == nil && in.Attrs.HasOnly(ops.AttrInline, ops.AttrInClass) && (in.N == 0 || in.Op == vm.OpSetAttr) {
			otherwise() // a table beats branches, where nothing would be inlined
			return
		}
	}
	b.byRecordOr(v, body, otherwise)
}

func (b *builder) recordHolds(c *ops.AttrCache) {
	b.bindingHolds(c.Binding)
	b.bindingHolds(c.Also)
}

func (b *builder) byRecordOr(v value, body func(c *ops.AttrCache), otherwise func()) {
	var records []*ops.AttrCache
	var shapes []*object.Shape
	chain, others := b.in().Attrs, false
	for c := chain; c != ops.NoAttrs; c = c.Next {
		if c.Kind == ops.AttrGeneric {
			others = true
		} else if c.Binding.Valid() {
			records, shapes = append(records, c), append(shapes, c.Shape)
		}
	}
	b.byShapeOr(v, shapes, others || chain.Full(), otherwise, func(i int) {
		b.recordHolds(records[i])
		body(records[i])
	})
}

func (b *builder) getAttr() {
	in := b.in()
	if in.Attrs == ops.NoAttrs {
		b.unreached()
		return
	}
	v := b.get(in.B)
	if c := in.Attrs; c.Next == ops.NoAttrs && c.Shape.Type == object.IntType && c.Kind == ops.AttrMethod && in.N != 0 && in.Failures == 0 {
		b.set(in.C, valueOf(b.as(ssa.Int, v)))
		b.produce(constantValue(c.Value))
		return
	}
	b.byAttribute(v, ops.PlanGet, b.attributeByRecord, b.attributeOfAny)
}

func (b *builder) attributeByRecord(c *ops.AttrCache) {
	in, isMethod := b.in(), c.Kind == ops.AttrMethod
	goesOn := true
	switch v := b.get(in.B); {
	case c.Kind == ops.AttrInDict && object.BindsAsMethod(c.Value.OrNone()):
		isMethod, goesOn = true, b.assuming(b.lacksOwn(c))
	case c.Kind == ops.AttrInDict && c.Value.IsNil() && in.Failures > 0 && !c.Shape.Type.IsSubtype(object.ModuleType) && b.pythonMethod(c.Shape.Type, nameGetAttr) != nil:
		goesOn = b.when(b.lacksOwn(c), func() { b.missingAttribute(c) })
	case c.Kind == ops.AttrInline && v.virtual == 0: // a slot that is filled on first use is often empty
		goesOn = b.assuming(b.isZero(b.loadHeap(ssa.Ref, field(b.ref(v), c.Offset))).not())
	}
	switch v := b.get(in.B); {
	case !goesOn:
	case isMethod && in.N != 0:
		b.set(in.C, v)
		b.produce(constantValue(c.Value))
	case isMethod && canBind(c):
		b.produce(b.boundMethod(c.Value, v))
	case c.Kind == ops.AttrProperty && in.N == 0:
		b.property(object.Unchecked[object.Property](c.Value))
	case c.Kind == ops.AttrDescriptor && in.N == 0 && in.Name == nameClass && c.Shape.Type.ClaimsOwnClass():
		b.produce(constantValue(c.Shape.Type.Value()))
	case b.decorated(c), b.builtinDescriptor(c):
	case c.Kind == ops.AttrUserDefined:
		b.userDefined(c)
	case c.Kind == ops.AttrHooked:
		b.missingAttribute(c)
	default:
		if x, ok := b.attribute(v, c); ok {
			b.produceAttribute(x)
		} else {
			b.generic()
		}
	}
}

// missingAttribute calls the __getattr__ of an object that lacks the attribute.
func (b *builder) missingAttribute(c *ops.AttrCache) {
	if in := b.in(); !b.special(c.Shape.Type, nameGetAttr, []value{b.get(in.B), constantValue(in.Name.Value())}, b.produceAttribute) {
		b.generic()
	}
}

// produceAttribute gives an attribute that takes no receiver.
func (b *builder) produceAttribute(x value) {
	if in := b.in(); in.N != 0 {
		b.set(in.C, dead.value)
	}
	b.produce(x)
}

// builtinDescriptor translates a built-in's computed attribute, or its class method, and reports whether c is for one.
func (b *builder) builtinDescriptor(c *ops.AttrCache) bool {
	in, found := b.in(), c.Binding.Value().OrNone()
	if g := object.Unchecked[object.GetSet](found); c.Kind == ops.AttrDescriptor && (found.Is(object.GetSetType) || found.Is(object.MemberType)) {
		if g.Owner.Has(object.Heap) || !c.Shape.Type.StaticBase().IsSubtype(g.Owner) {
			return false
		} else if !b.complexAttribute(g, b.get(in.B)) && !b.framelessMethod(g.Owner, g.Name, []value{b.get(in.B)}, b.produceAttribute) {
			b.operate(g.Get, b.get(in.B))
		}
		return true
	}
	if c.Kind != ops.AttrOfClass || !found.Is(object.ClassMethodDescriptorType) || in.Failures > 0 {
		return false
	}
	bound, err := object.BindToClass(nil, found, object.Unchecked[object.Type](c.Value))
	if err == nil {
		b.require(b.get(in.B), c.Value)
		b.produceAttribute(constantValue(bound))
	}
	return err == nil
}

// descriptorClass returns the class of a class's attribute, and guards that it keeps it and its special methods.
func (b *builder) descriptorClass(found object.Value) *object.Type {
	typ := found.Type()
	b.guard(b.hasType(b.word(found), typ))
	b.classHolds(typ)
	return typ
}

// userDefined translates an attribute under whose name the class holds an instance of another class.
func (b *builder) userDefined(c *ops.AttrCache) {
	in, typ := b.in(), b.descriptorClass(c.Value)
	switch slots := typ.Slots(); {
	case c.Own != nil && (slots.DescrSet == nil || slots.DescrGet == nil) && in.Failures == 0:
		x, _ := b.attribute(b.get(in.B), c.Own)
		b.produceAttribute(x)
	case c.Own != nil && slots.DescrSet == nil, in.N != 0:
		b.generic()
	case slots.DescrGet == nil && c.Own == nil:
		b.produce(constantValue(c.Value))
	default:
		if get := b.pythonMethod(typ, nameGet); get != nil {
			b.invoke(get, []value{constantValue(c.Value), b.get(in.B), constantValue(c.Shape.Type.Value())}, nil, vm.ToCaller, dead.value)
		} else {
			b.generic()
		}
	}
}

var nameClass = object.Intern("__class__")

// boundMethod returns a function or a method descriptor of receiver's class, bound to it.
func (b *builder) boundMethod(found object.Value, receiver value) value {
	descriptor, ok := object.AsBuiltin(found)
	if !ok {
		return b.create(object.MethodType.RootShape(), 0, int(unsafe.Sizeof(anyMethod)/8), constantValue(found), receiver)
	}
	return b.create(object.BuiltinType.RootShape(), 0, int(unsafe.Sizeof(anyBuiltin)/8), opaque(descriptor.Native), receiver)
}

// canBind reports whether boundMethod can bind what a record of kind AttrMethod has found.
func canBind(c *ops.AttrCache) bool {
	descriptor, isBuiltin := object.AsBuiltin(c.Value)
	return !isBuiltin || c.Value.Is(object.MethodDescriptorType) && c.Shape.Type.StaticBase().IsSubtype(descriptor.Owner)
}

// lacksOwn tests whether the object's own dict lacks the name that c, of kind AttrInDict, is for.
func (b *builder) lacksOwn(c *ops.AttrCache) condition {
	return equal(b.searchOwn(b.get(b.in().B), c), b.word(absent))
}

// searchOwn returns what v's own dict has under that name, or absent.
func (b *builder) searchOwn(v value, c *ops.AttrCache) *ssa.Value {
	d := b.loadLayout(ssa.Ref, field(b.ref(v), object.AttrDictOffset))
	b.currentExit()
	return b.either(b.isZero(d), false, given(b.word(absent)), func() *ssa.Value { return b.lookUpKey(d, constantValue(c.Key), 0) })
}

func (b *builder) attribute(v value, c *ops.AttrCache) (value, bool) {
	inClass := field(embed(b, c.Binding), object.BindingValueOffset)
	switch c.Kind {
	case ops.AttrInline:
		if v.virtual == 0 {
			return valueOf(b.present(b.loadHeap(ssa.Ref, field(b.ref(v), c.Offset)))), true
		}
		x := b.objects[v.virtual-1].words[c.Offset/8]
		return x, x.bound
	case ops.AttrTupleItem:
		return b.itemOfTuple(v, b.number(int(c.Offset))), true
	case ops.AttrInClass:
		return b.speculate(inClass, c.Binding.Value()), true
	case ops.AttrInDict:
		switch failures := b.in().Failures; {
		case c.Binding.Plain() && (failures > 0 || !c.WasPresent):
			own := b.searchOwn(v, c)
			return valueOf(b.choose(equal(own, b.word(absent)), b.loadHeap(ssa.Ref, inClass), own)), true
		case c.Value.IsNil() && failures >= widenAfter:
			return valueOf(b.found(b.searchOwn(v, c))), true
		case c.Value.IsNil() || c.Binding.Plain():
			return b.attributeInDict(v, c), true
		}
	case ops.AttrOfClass:
		if now := c.Binding.Value(); b.in().Failures < widenAfter && !now.IsNil() && (object.BindsAsMethod(now) || b.isNoDescriptor(now)) {
			b.require(v, c.Value)
			if c.Binding.Plain() {
				return b.speculate(inClass, now), true
			}
			return constantValue(now), true // the binding goes stale with it
		}
	}
	return value{}, false
}

var nameGet = object.Intern("__get__")

// isNoDescriptor reports whether a class's attribute, such as a member of an enum, is its own value, and guards that it stays so.
func (b *builder) isNoDescriptor(v object.Value) bool {
	shape := v.Shape()
	binding := shape.Type.Bind(nameGet)
	if binding.Value().IsNil() && (shape.Type.Has(object.Heap) || shape.Type == object.ModuleType) {
		b.guard(equal(b.loadLayout(ssa.Int, field(b.word(v), 0)), embed(b, shape)))
		b.bindingHolds(binding)
	}
	return binding.Value().IsNil()
}

// hinted guards that a dict has the key of c, of kind AttrInDict, where c has seen it, and returns the place of its value.
func (b *builder) hinted(d *ssa.Value, c *ops.AttrCache) place {
	table := b.loadLayout(ssa.Ref, field(d, object.DictTableOffset))
	b.guard(below(b.number(int(c.Offset)), b.loadLayout(ssa.Int, field(table, object.TableUsedOffset))))
	entries, entry := b.loadFixed(ssa.Ref, field(table, object.TableEntriesOffset)), c.Offset*unsafe.Sizeof(anyEntry)
	b.guard(equal(b.loadLayout(ssa.Ref, field(entries, entry+unsafe.Offsetof(anyEntry.Key))), b.word(c.Key)))
	return field(entries, entry+unsafe.Offsetof(anyEntry.Value))
}

func (b *builder) attributeInDict(v value, c *ops.AttrCache) value {
	p := b.hinted(b.present(b.loadLayout(ssa.Ref, field(b.ref(v), object.AttrDictOffset))), c)
	var now object.Value
	if v.known {
		now = object.OwnAttr(v.constant, b.in().Name)
	}
	return b.speculate(p, now)
}

// accessor returns a property's getter or setter if that is a Python function, and guards that it stays, or returns nil.
func (b *builder) accessor(f *object.Field) *object.Function {
	fn, ok := object.AsFunction(f.Load().OrNone())
	if !ok {
		return nil
	}
	b.guard(equal(b.loadFixed(ssa.Ref, field(embed(b, f), 0)), embed(b, fn)))
	return fn
}

func (b *builder) property(p *object.Property) {
	if getter := b.accessor(&p.Getter); getter != nil {
		b.invoke(getter, []value{b.get(b.in().B)}, nil, vm.ToCaller, dead.value)
	} else {
		b.generic()
	}
}

// decorated translates a class's attribute that is a static or a class method, and reports whether it is.
func (b *builder) decorated(c *ops.AttrCache) bool {
	in, found := b.in(), c.Binding.Value().OrNone()
	binds := found.Is(object.ClassMethodType) && in.N != 0
	if c.Kind != ops.AttrOfClass && c.Kind != ops.AttrDecorated || in.Failures > 0 || !binds && !found.Is(object.StaticMethodType) {
		return false
	}
	d := object.Unchecked[object.Decorated](found)
	class := c.Shape.Type.Value()
	if c.Kind == ops.AttrOfClass {
		class = c.Value
		b.require(b.get(in.B), class)
	}
	callable := b.speculate(field(embed(b, d), unsafe.Offsetof(d.Callable)), d.Callable.Load())
	if binds {
		b.set(in.C, constantValue(class))
	} else if in.N != 0 {
		b.set(in.C, dead.value)
	}
	b.produce(callable)
	return true
}

// classHolds guards that a class keeps its bases and special methods, any change to which makes all of its bindings stale.
func (b *builder) classHolds(typ *object.Type) {
	if typ.Has(object.Heap) {
		b.bindingHolds(typ.Bind(nameCall))
	}
}

// method gives a method that typ's instances find, and its receiver: as the current instruction's two results, or else bound.
func (b *builder) method(typ *object.Type, name *object.Str, find func() object.Value, receiver vm.Reg) {
	binding := typ.Bind(name) // a change to the name in any of its ancestors makes this stale
	if found := find(); !found.IsNil() && object.BindsAsMethod(found) {
		if b.bindingHolds(binding); hasTwoResults(b.in()) {
			b.set(b.in().C, b.get(receiver))
			b.produce(constantValue(found))
			return
		} else if found.Is(object.FunctionType) {
			b.produce(b.boundMethod(found, b.get(receiver)))
			return
		}
	}
	b.generic()
}

func (b *builder) specialMethod() {
	in := b.in()
	name := object.Intern(bytecode.SpecialNames[in.K])
	b.byClass(b.get(in.List[0]), in.Seen[0], vm.SeenOther, func(typ *object.Type) {
		b.method(typ, name, func() object.Value { return typ.Lookup(name) }, in.List[0])
	})
}

// superMethod translates super().name in a method of the class that it has been seen in.
func (b *builder) superMethod() {
	in := b.in()
	class, isClass := object.AsType(b.get(in.List[1]).constant.OrNone())
	if !isClass || b.get(in.List[0]).constant != object.SuperType.Value() {
		b.generic()
		return
	}
	name := object.Intern(b.top().Code.Names[in.K>>2])
	if self := b.get(in.List[2]); in.Seen[0] == vm.SeenOther && len(in.Shapes) > 0 && in.Shapes[0].Type.IsSubtype(object.TypeType) {
		if !self.known && in.Failures == 0 {
			b.require(self, class.Value())
			self = constantValue(class.Value())
		}
		b.superOfClass(class, self, name)
		return
	}
	b.byClass(b.get(in.List[2]), in.Seen[0], vm.SeenOther|vm.SeenNamedTuple, func(typ *object.Type) {
		b.method(typ, name, func() object.Value {
			if typ.IsSubtype(object.TypeType) {
				return object.Nil
			}
			return typ.LookupAfter(class, name)
		}, in.List[2])
	})
}

// superOfClass translates super().name(...) in a class method or a __new__.
func (b *builder) superOfClass(start *object.Type, self value, name *object.Str) {
	class, ok := object.AsType(self.constant.OrNone())
	if !ok || !class.IsSubtype(start) || !hasTwoResults(b.in()) {
		b.generic()
		return
	}
	binding := class.Bind(name)
	found := class.LookupAfter(start, name).OrNone()
	d := object.Unchecked[object.Decorated](found)
	switch {
	case found.Is(object.BuiltinType):
		b.bindingHolds(binding)
		b.set(b.in().C, dead.value)
		b.produce(constantValue(found))
	case found.Is(object.StaticMethodType), found.Is(object.ClassMethodType):
		b.bindingHolds(binding)
		callable := b.speculate(field(embed(b, d), unsafe.Offsetof(d.Callable)), d.Callable.Load())
		if b.set(b.in().C, dead.value); found.Is(object.ClassMethodType) {
			b.set(b.in().C, self)
		}
		b.produce(callable)
	default:
		b.generic()
	}
}

func (b *builder) setAttr() {
	in := b.in()
	if in.Attrs == ops.NoAttrs {
		b.unreached()
		return
	}
	b.byAttribute(b.get(in.B), ops.PlanSet, func(c *ops.AttrCache) {
		args, done := b.gather([]vm.Reg{in.B, in.A}), func(value) { b.next() }
		switch c.Kind {
		case ops.AttrProperty:
			if setter := b.accessor(&object.Unchecked[object.Property](c.Value).Setter); setter != nil {
				b.invokeThen(knownCallee(setter), args, nil, vm.Special, constantValue(nameSet.Value()), done)
				return
			}
		case ops.AttrHooked:
			if b.special(c.Shape.Type, nameSetAttr, []value{args[0], constantValue(in.Name.Value()), args[1]}, done) {
				return
			}
		case ops.AttrUserDefined:
			if typ := b.descriptorClass(c.Value); typ.Slots().DescrSet == nil {
				c = c.Own
			} else if b.special(typ, nameSet, append([]value{constantValue(c.Value)}, args...), done) {
				return
			}
		}
		b.storeAttr(c, in.B, in.A, b.next)
	}, b.setAttributeOfAny)
}

func (b *builder) storeAttr(c *ops.AttrCache, target, x vm.Reg, then func()) {
	switch v := b.get(target); {
	case c.Kind == ops.AttrInDict && !c.Shape.Inline() && b.in().Failures < widenAfter:
		d := b.loadLayout(ssa.Ref, field(b.ref(v), object.AttrDictOffset))
		if !b.assuming(b.isZero(d).not()) {
			return
		} else if !c.WasPresent || b.in().Failures > 0 {
			b.storeKey(d, constantValue(c.Key), x, 0, then)
			return
		} else if !b.owns(field(d, unsafe.Offsetof(anyDict.Lock))) {
			return
		}
		b.storeHeap(b.hinted(d, c), b.ref(b.get(x)))
	case c.Kind != ops.AttrInline:
		b.generic()
		return
	case v.virtual != 0:
		if b.setWord(v.virtual, int(c.Offset/8), b.get(x)); c.Then != nil {
			b.objects[v.virtual-1].shape = c.Then
		}
	default:
		w := b.ref(v)
		if !b.owns(field(w, object.AttrLockOffset)) {
			return
		}
		if b.storeHeap(field(w, c.Offset), b.ref(b.get(x))); c.Then != nil {
			b.store(field(w, 0), embed(b, c.Then))
			b.layoutChanged()
			b.learnShape(w, c.Then)
		}
	}
	then()
}

// specimen returns a blank instance with v's shape, to plan for, or Nil if the shape is not that of a plain one.
func (b *builder) specimen(v value) object.Value {
	if shape := b.knownShape(v); shape != nil && shape.Type.IsPlain() && shape.Type.Has(object.Heap) && (shape.Inline() || !shape.Type.Has(object.HasDict)) {
		return shape.Specimen()
	}
	return object.Nil
}

// objectSetAttr is the call by which a frozen dataclass sets its fields.
func (b *builder) objectSetAttr(a *arguments) bool {
	if len(a.regs) != 3 || len(a.values) != 3 {
		return false
	}
	name, ok := object.ExactStr(a.values[1].constant.OrNone())
	if ok {
		b.byClass(a.values[0], a.seen[0], vm.SeenOther, func(*object.Type) {
			like := b.specimen(b.get(a.regs[0]))
			if like.IsNil() {
				b.generic()
				return
			}
			c := ops.PlanGenericSet(like, name)
			b.bindingHolds(c.Binding)
			b.storeAttr(c, a.regs[0], a.regs[2], func() { b.produce(constantValue(object.None)) })
		})
	}
	return ok
}

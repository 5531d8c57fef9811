package pickle

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

var (
	nameAdd      = object.Intern("add")
	nameAppend   = object.Intern("append")
	nameDict     = object.Intern("__dict__")
	nameExtend   = object.Intern("extend")
	nameSetState = object.Intern("__setstate__")
)

func (*loader) tuple(values []object.Value) (object.Value, error) { return tupleOf(values...), nil }

func (l *loader) list(values []object.Value) (object.Value, error) {
	return object.NewList(l.t, values...).Value(), nil
}

func (l *loader) dict(values []object.Value) (object.Value, error) {
	if len(values)%2 != 0 {
		return object.Nil, unpicklingError.Errorf("odd number of items for DICT")
	}
	d := object.NewDict(l.t).Value()
	return d, l.setItems(d, values)
}

func (l *loader) frozenSet(values []object.Value) (object.Value, error) {
	set, err := object.NewFrozenSet(l.t, values)
	if err != nil {
		return object.Nil, err
	}
	return set.Value(), nil
}

func (l *loader) extend(target object.Value, values []object.Value) error {
	if list, ok := object.ExactList(target); ok {
		l.t.Acquire(&list.Lock)
		defer l.t.Release(&list.Lock)
		list.LockedSplice(list.Len(), list.Len(), values)
		return nil
	}
	if len(values) == 0 {
		return nil
	}
	extend, err := object.LookupAttr(l.t, target, nameExtend)
	if err == nil && extend.IsNil() {
		return l.callWithEach(target, nameAppend, values)
	} else if err == nil {
		_, err = object.Call(l.t, extend, object.NewList(l.t, values...).Value())
	}
	return err
}

func (l *loader) callWithEach(target object.Value, method *object.Str, values []object.Value) error {
	for _, v := range values {
		if _, err := object.CallMethod(l.t, target, method, v); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) setItems(target object.Value, values []object.Value) error {
	if len(values)%2 != 0 {
		return unpicklingError.Errorf("odd number of items for SETITEMS")
	}
	d, plain := object.ExactDict(target)
	if plain && d.Len() == 0 {
		d.Expect(l.t, len(values)/2)
	}
	for i := 0; i < len(values); i += 2 {
		if plain && d.SetSimple(l.t, values[i], values[i+1]) {
			continue
		} else if err := object.SetItem(l.t, target, values[i], values[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addItems(target object.Value, values []object.Value) error {
	if set, ok := object.AsSet(target); ok && !set.Frozen() {
		return set.Update(l.t, tupleOf(values...))
	}
	return l.callWithEach(target, nameAdd, values)
}

// find returns a global, by way of the unpickler's find_class if there is one.
func (l *loader) find(g global) (object.Value, error) {
	if l.owner == nil {
		return l.findClass(g)
	}
	return object.CallMethod(l.t, l.owner.Value(), object.Intern("find_class"), g.module.Value(), g.name.Value())
}

func (l *loader) nextIdentifier(encoding string) (*object.Str, error) {
	data, err := l.nextLine()
	if err != nil {
		return nil, err
	} else if len(data) == 0 {
		return nil, truncated()
	}
	return object.Hooks.Decode(l.t, data, encoding, "strict")
}

// nextGlobal finds the global that the next two lines name.
func (l *loader) nextGlobal(encoding string) (_ object.Value, err error) {
	var g global
	if g.module, err = l.nextIdentifier(encoding); err == nil {
		g.name, err = l.nextIdentifier(encoding)
	}
	if err != nil {
		return object.Nil, err
	}
	return l.find(g)
}

func (l *loader) textGlobal() (object.Value, error) { return l.nextGlobal("utf-8") }

func (l *loader) stackGlobal(values []object.Value) (object.Value, error) {
	module, moduleOK := object.ExactStr(values[0])
	name, nameOK := object.ExactStr(values[1])
	if !moduleOK || !nameOK {
		return object.Nil, unpicklingError.Errorf("STACK_GLOBAL requires str")
	}
	return l.find(global{module, name})
}

func (read number) extension(l *loader) (object.Value, error) {
	n, err := read(l)
	if err != nil {
		return object.Nil, err
	} else if int32(n) <= 0 {
		return object.Nil, unpicklingError.Errorf("EXT specifies code <= 0")
	}
	tables, code := copyregs.Get(l.t).Load(), object.Int(n)
	if v, err := tables.cache.Get(l.t, code); err != nil || !v.IsNil() {
		return v, err
	}
	registered, err := tables.names.Get(l.t, code)
	if err != nil {
		return object.Nil, err
	} else if registered.IsNil() {
		return object.Nil, object.ValueError.Errorf("unregistered extension code %d", n)
	}
	g, ok := toGlobal(registered)
	if !ok {
		return object.Nil, object.ValueError.Errorf("_inverted_registry[%d] isn't a 2-tuple of strings", n)
	}
	v, err := l.find(g)
	if err != nil {
		return object.Nil, err
	}
	return v, tables.cache.Set(l.t, code, v)
}

func (l *loader) textPersistent(id []byte) (object.Value, error) {
	if !wtf8.IsASCII(text.View(id)) {
		return object.Nil, unpicklingError.Errorf(nonASCIIPersistentID)
	}
	return l.persistent([]object.Value{object.NewStrFromBytes(id).Value()})
}

func (l *loader) persistent(id []object.Value) (object.Value, error) {
	if l.owner == nil {
		return object.Nil, noPersistentLoad()
	}
	return object.CallMethod(l.t, l.owner.Value(), object.Intern("persistent_load"), id[0])
}

func (l *loader) call(values []object.Value) (object.Value, error) {
	args, ok := object.AsTuple(values[1])
	if !ok {
		return object.Nil, object.TypeError.Errorf("argument list must be a tuple")
	}
	return object.Call(l.t, values[0], args.Items()...)
}

// newObject takes a class, its arguments, and for NEWOBJ_EX its keyword arguments.
func (l *loader) newObject(values []object.Value) (object.Value, error) {
	opcode, isDict := "NEWOBJ", true
	var keywords *object.Dict
	if len(values) == 3 {
		opcode = "NEWOBJ_EX"
		keywords, isDict = object.AsDict(values[2])
	}
	cls, isClass := object.AsType(values[0])
	args, isTuple := object.AsTuple(values[1])
	switch {
	case !isClass:
		return object.Nil, unpicklingError.Errorf("%s class argument must be a type, not %s", opcode, values[0].TypeName())
	case !cls.Instantiable():
		return object.Nil, unpicklingError.Errorf("%s class argument '%s' doesn't have __new__", opcode, cls.Name())
	case !isTuple:
		return object.Nil, unpicklingError.Errorf("%s args argument must be a tuple, not %s", opcode, values[1].TypeName())
	case !isDict:
		return object.Nil, unpicklingError.Errorf("%s kwargs argument must be a dict, not %s", opcode, values[2].TypeName())
	}
	if keywords == nil && args.Len() == 0 && cls.IsPlain() && !cls.Has(object.Abstract) && values[0].Is(object.TypeType) && cls.InheritsFromGo(object.ObjectType, nameNew) {
		return object.Alloc(l.t, cls), nil
	}
	construct, err := object.GetAttr(l.t, values[0], nameNew)
	if err != nil {
		return object.Nil, err
	}
	if keywords == nil {
		return object.CallPrepended(l.t, construct, values[0], args.Items(), nil)
	}
	return object.CallDict(l.t, construct, append(values[:1:1], args.Items()...), keywords)
}

func (l *loader) namedInstance(args []object.Value) (object.Value, error) {
	cls, err := l.nextGlobal("ascii")
	if err != nil {
		return object.Nil, err
	}
	return l.instance(append([]object.Value{cls}, args...))
}

// instance takes a class and its arguments, as Python 2 saved instances of classic classes.
func (l *loader) instance(values []object.Value) (object.Value, error) {
	if len(values) == 0 {
		return object.Nil, unpicklingError.Errorf("unpickling stack underflow")
	}
	cls, args := values[0], values[1:]
	if _, isClass := object.AsType(cls); isClass && len(args) == 0 {
		if method, err := object.LookupAttr(l.t, cls, object.Intern("__getinitargs__")); err != nil {
			return object.Nil, err
		} else if method.IsNil() {
			return object.CallMethod(l.t, cls, nameNew, cls)
		}
	}
	return object.Call(l.t, cls, args...)
}

func (l *loader) build(target object.Value, values []object.Value) error {
	state, slots := values[0], object.Nil
	if setState, err := object.LookupAttr(l.t, target, nameSetState); err != nil {
		return err
	} else if !setState.IsNil() {
		_, err = object.Call(l.t, setState, state)
		return err
	}
	if pair, ok := object.AsTuple(state); ok && pair.Len() == 2 {
		state, slots = pair.At(0), pair.At(1)
	}
	if !state.IsNone() {
		if err := l.restoreDict(target, state); err != nil {
			return err
		}
	}
	if slots.IsNil() {
		return nil
	}
	return l.restoreSlots(target, slots)
}

func (l *loader) restoreDict(target, state object.Value) error {
	attributes, ok := object.AsDict(state)
	if !ok {
		return unpicklingError.Errorf("state is not a dictionary")
	}
	// Asking for __dict__ would move the attributes out of the instance, where they are faster.
	typ := target.Type()
	inline := typ.IsPlain() && typ.Has(object.HasDict) && typ.HasGenericGetAttr() && typ.Lookup(nameDict).OrNone().Is(object.GetSetType)
	for key, v := range attributes.All {
		if name, ok := object.ExactStr(key); ok && inline {
			object.SetOwnAttr(l.t, target, l.interned(name), v)
			continue
		} else if ok {
			key = name.Interned().Value()
		}
		d, err := object.GetAttr(l.t, target, nameDict)
		if err == nil {
			err = object.SetItem(l.t, d, key, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// interned is name.Interned(), which instances ask of the same few names.
func (l *loader) interned(name *object.Str) *object.Str {
	known := &l.names[uint(name.Hash())%uint(len(l.names))]
	if *known == nil || (*known).String() != name.String() {
		*known = name.Interned()
	}
	return *known
}

func (l *loader) restoreSlots(target, state object.Value) error {
	slots, ok := object.AsDict(state)
	if !ok {
		return unpicklingError.Errorf("slot state is not a dictionary")
	}
	for key, v := range slots.All {
		name, err := object.AttrName(key)
		if err == nil {
			err = object.SetAttr(l.t, target, name, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

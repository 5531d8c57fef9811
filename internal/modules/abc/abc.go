// Package abc is the module _abc: the registries and caches of abstract base classes.
package abc

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameAbstractMethods  = object.Intern("__abstractmethods__")
	nameDict             = object.Intern("__dict__")
	nameFlags            = object.Intern("__abc_tpflags__")
	nameImpl             = object.Intern("_abc_impl")
	nameIsAbstractMethod = object.Intern("__isabstractmethod__")
)

// classData is what an abstract class knows about its subclasses.
type classData struct {
	object.Header
	registered, accepted classSet
	rejected             atomic.Pointer[rejections]
}

// rejections are valid until any class is registered anywhere.
type rejections struct {
	classSet
	version int64
}

var (
	classDataType = object.NewType[classData]("_abc._abc_data", object.ObjectType, 0)
	registrations = object.NewPerRuntime[atomic.Int64]()
)

func init() {
	// The classes are held weakly.
	classDataType.Define(object.Spec{Slots: object.Slots{Traverse: func(object.Value, func(object.Value)) {}}})
	object.RegisterModule("_abc", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.F0("get_cache_token()", cacheToken).Doc("Return a value that changes whenever a virtual subclass is registered."),
			bind.F1("_abc_init(self, /)", initClass),
			bind.F2("_abc_register(self, subclass, /)", register),
			bind.F2("_abc_instancecheck(self, instance, /)", checkInstance),
			bind.F2("_abc_subclasscheck(self, subclass, /)", checkSubclass),
			bind.F1("_get_dump(self, /)", withData(dump)),
			bind.F1("_reset_registry(self, /)", withData(resetRegistry)),
			bind.F1("_reset_caches(self, /)", withData(resetCaches)),
		)
		return nil
	})
}

func cacheToken(t *object.Thread) (object.Value, error) {
	return object.Int64(registrations.Get(t).Load()), nil
}

func dataOf(t *object.Thread, class object.Value) (*classData, error) {
	impl, err := object.GetAttr(t, class, nameImpl)
	if err != nil {
		return nil, err
	}
	data, ok := object.Cast[classData](impl, classDataType)
	if !ok {
		return nil, object.TypeError.Errorf("_abc_impl is set to a wrong type")
	}
	return data, nil
}

func withData(fn func(*object.Thread, *classData) (object.Value, error)) object.UnaryFunc {
	return func(t *object.Thread, class object.Value) (object.Value, error) {
		data, err := dataOf(t, class)
		if err != nil {
			return object.Nil, err
		}
		return fn(t, data)
	}
}

// rejections returns the classes that are known not to be subclasses.
func (d *classData) rejections(t *object.Thread) *rejections {
	known, version := d.rejected.Load(), registrations.Get(t).Load()
	if known == nil || known.version != version {
		known = &rejections{version: version}
		d.rejected.Store(known)
	}
	return known
}

func dump(t *object.Thread, d *classData) (_ object.Value, err error) {
	rejected := d.rejections(t)
	parts := []object.Value{3: object.Int64(rejected.version)}
	for i, set := range []*classSet{&d.registered, &d.accepted, &rejected.classSet} {
		if parts[i], err = set.dump(t); err != nil {
			return object.Nil, err
		}
	}
	return object.NewTuple(parts...).Value(), nil
}

func resetRegistry(_ *object.Thread, d *classData) (object.Value, error) {
	d.registered.members.Clear()
	return object.None, nil
}

func resetCaches(t *object.Thread, d *classData) (object.Value, error) {
	d.accepted.members.Clear()
	d.rejected.Store(nil)
	revisions.Get(t).Add(1)
	return object.None, nil
}

func initClass(t *object.Thread, class object.Value) (object.Value, error) {
	abstract, err := abstractNames(t, class)
	if err == nil {
		err = object.SetAttr(t, class, nameAbstractMethods, abstract)
	}
	if err == nil {
		err = object.SetAttr(t, class, nameImpl, (&classData{Header: classDataType.ObjectHeader()}).Value())
	}
	if typ, ok := object.AsType(class); ok && err == nil && typ.Has(object.Heap) {
		err = takeCollectionKind(t, typ)
	}
	return object.None, err
}

// takeCollectionKind applies the __abc_tpflags__ with which Sequence and Mapping declare how they match patterns.
func takeCollectionKind(t *object.Thread, typ *object.Type) error {
	const sequence, mapping = 1 << 5, 1 << 6
	declared := typ.Dict().GetStr(nameFlags)
	if declared.IsNil() {
		return nil
	}
	switch bits, _ := object.AsInt64(declared); bits & (sequence | mapping) {
	case sequence:
		setCollectionKind(t, typ, object.MatchSequence)
	case mapping:
		setCollectionKind(t, typ, object.MatchMapping)
	case sequence | mapping:
		return object.TypeError.Errorf("__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING")
	}
	typ.SetAttr(t, nameFlags, object.Nil)
	return nil
}

func setCollectionKind(t *object.Thread, typ *object.Type, kind object.Flags) {
	if !typ.Has(object.Heap) || typ.CollectionKind() == kind {
		return
	}
	typ.SetFlags(object.MatchSequence|object.MatchMapping, false)
	typ.SetFlags(kind, true)
	for _, sub := range typ.Subclasses(t) {
		setCollectionKind(t, sub, kind)
	}
}

// abstractNames returns a frozenset of the abstract methods that class defines or inherits.
func abstractNames(t *object.Thread, class object.Value) (object.Value, error) {
	names := object.NewList(t)
	consider := func(name, attribute object.Value) error {
		mark, err := object.LookupAttr(t, attribute.OrNone(), nameIsAbstractMethod)
		if err != nil {
			return err
		}
		abstract, err := object.Truth(t, mark.OrNone())
		if abstract {
			names.Append(t, name)
		}
		return err
	}
	namespace, err := object.GetAttr(t, class, nameDict)
	if err == nil {
		err = object.EachItem(t, namespace, consider)
	}
	if typ, ok := object.AsType(class); ok && err == nil {
		err = eachInherited(t, typ, consider)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, object.FrozenSetType.Value(), names.Value())
}

// eachInherited visits what typ has, or Nil, under each name that is abstract in a base.
func eachInherited(t *object.Thread, typ *object.Type, visit func(name, attribute object.Value) error) error {
	for _, base := range typ.Bases() {
		inherited, err := object.LookupAttr(t, base.Value(), nameAbstractMethods)
		if err == nil && !inherited.IsNil() {
			err = object.Each(t, inherited, func(item object.Value) error {
				name, err := object.AttrName(item)
				if err != nil {
					return err
				}
				attribute, err := object.LookupAttr(t, typ.Value(), name)
				if err != nil {
					return err
				}
				return visit(item, attribute)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func register(t *object.Thread, class, subclass object.Value) (object.Value, error) {
	sub, ok := object.AsType(subclass)
	if !ok {
		return object.Nil, object.TypeError.Errorf("Can only register classes")
	}
	if already, err := object.IsSubclass(t, subclass, class); already || err != nil {
		return subclass, err
	}
	if cycle, err := object.IsSubclass(t, class, subclass); err != nil {
		return object.Nil, err
	} else if cycle {
		return object.Nil, object.RuntimeError.Errorf("Refusing to create an inheritance cycle")
	}
	data, err := dataOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	data.registered.add(sub)
	registrations.Get(t).Add(1)
	revisions.Get(t).Add(1)
	if typ, ok := object.AsType(class); ok && typ.CollectionKind() != 0 {
		setCollectionKind(t, sub, typ.CollectionKind())
	}
	return subclass, nil
}

package descriptor

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.PropertyType.Define(object.Spec{
		Doc:   "An attribute that calls fget when it is read, fset when it is assigned\nand fdel when it is deleted.",
		Slots: object.Slots{DescrGet: propertyGet, DescrSet: propertySet},
		Members: func() []object.Member {
			return []object.Member{
				bind.NewBlank(),
				bind.Init(bind.F5("property($self, /, fget=None, fset=None, fdel=None, doc=None)", initProperty)),
				bind.F2("getter($self, object, /)", copyReplacing(0)).Doc("Return a copy of the property with another getter."),
				bind.F2("setter($self, object, /)", copyReplacing(1)).Doc("Return a copy of the property with another setter."),
				bind.F2("deleter($self, object, /)", copyReplacing(2)).Doc("Return a copy of the property with another deleter."),
				bind.Raw("__set_name__($self, owner, name, /)", setPropertyName),
				bind.ReadOnly("fget", func(p *object.Property) object.Value { return p.Getter.Load() }),
				bind.ReadOnly("fset", func(p *object.Property) object.Value { return p.Setter.Load() }),
				bind.ReadOnly("fdel", func(p *object.Property) object.Value { return p.Deleter.Load() }),
				bind.Field("__doc__", func(p *object.Property) *object.Field { return &p.Doc }),
				bind.GetSet("__name__", getPropertyName, func(_ *object.Thread, p *object.Property, v object.Value) error {
					p.Name.Store(v)
					return nil
				}),
				bind.Getter("__isabstractmethod__", func(t *object.Thread, p *object.Property) (object.Value, error) {
					return anyAbstract(t, p.Getter.Load(), p.Setter.Load(), p.Deleter.Load())
				}),
			}
		},
	})
}

func unlessNone(v object.Value) object.Value {
	if v.IsNone() {
		return object.Nil
	}
	return v
}

func initProperty(t *object.Thread, p *object.Property, getter, setter, deleter, doc object.Value) (_ object.Value, err error) {
	p.Getter.Store(unlessNone(getter))
	p.Setter.Store(unlessNone(setter))
	p.Deleter.Store(unlessNone(deleter))
	p.Name.Store(object.Nil)
	p.Doc.Store(object.Nil)
	p.DocFromGetter.Store(0)
	if doc.IsNone() && !getter.IsNone() {
		if doc, err = object.LookupAttr(t, getter, nameDoc); err != nil {
			return object.Nil, err
		}
		if !doc.IsNilOrNone() {
			p.DocFromGetter.Store(1)
		}
	}
	if p.Type() == object.PropertyType {
		p.Doc.Store(doc)
		return object.None, nil
	}
	// A subclass's own __doc__ hides the field, so the instance must hold it.
	err = object.SetAttr(t, p.Value(), nameDoc, doc.OrNone())
	if p.DocFromGetter.Load() == 0 && object.ErrorIs(err, object.AttributeError) {
		err = nil
	}
	return object.None, err
}

// copyReplacing returns the method that copies a property with one accessor replaced.
func copyReplacing(accessor int) func(*object.Thread, *object.Property, object.Value) (object.Value, error) {
	return func(t *object.Thread, p *object.Property, fn object.Value) (object.Value, error) {
		args := []object.Value{p.Getter.Load().OrNone(), p.Setter.Load().OrNone(), p.Deleter.Load().OrNone(), p.Doc.Load().OrNone()}
		if !fn.IsNone() {
			args[accessor] = fn
		}
		if p.DocFromGetter.Load() != 0 && !args[0].IsNone() {
			args[3] = object.None
		}
		result, err := object.Call(t, p.Type().Value(), args...)
		if err != nil {
			return object.Nil, err
		}
		if fresh, ok := object.Cast[object.Property](result, object.PropertyType); ok {
			fresh.Name.Store(p.Name.Load())
		}
		return result, nil
	}
}

func setPropertyName(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("property.__set_name__() takes no keyword arguments")
	}
	if len(args) != 3 {
		return object.Nil, object.TypeError.Errorf("__set_name__() takes 2 positional arguments but %d were given", len(args)-1)
	}
	object.Unchecked[object.Property](args[0]).Name.Store(args[2])
	return object.None, nil
}

// propertyName returns Nil if p has none.
func propertyName(t *object.Thread, p *object.Property) (object.Value, error) {
	name, getter := p.Name.Load(), p.Getter.Load()
	if name.IsNil() && !getter.IsNil() {
		return object.LookupAttr(t, getter, nameName)
	}
	return name, nil
}

func getPropertyName(t *object.Thread, p *object.Property) (object.Value, error) {
	name, err := propertyName(t, p)
	if err == nil && name.IsNil() {
		err = object.AttributeError.Errorf("'property' object has no attribute '__name__'")
	}
	return name, err
}

func propertyGet(t *object.Thread, descr, instance, _ object.Value) (object.Value, error) {
	if instance.IsNilOrNone() {
		return descr, nil
	}
	p := object.Unchecked[object.Property](descr)
	getter := p.Getter.Load()
	if getter.IsNil() {
		return object.Nil, missingAccessor(t, p, instance, "getter")
	}
	return object.Call(t, getter, instance)
}

func propertySet(t *object.Thread, descr, instance, v object.Value) (err error) {
	p := object.Unchecked[object.Property](descr)
	accessor, role, args := p.Setter.Load(), "setter", []object.Value{instance, v}
	if v.IsNil() {
		accessor, role, args = p.Deleter.Load(), "deleter", args[:1]
	}
	if accessor.IsNil() {
		return missingAccessor(t, p, instance, role)
	}
	_, err = object.Call(t, accessor, args...)
	return err
}

func missingAccessor(t *object.Thread, p *object.Property, instance object.Value, role string) error {
	name, err := propertyName(t, p)
	if err != nil {
		return err
	}
	class := instance.Type().QualName().Value()
	if name.IsNil() {
		return object.Raisef(t, object.AttributeError, "property of %v object has no %s", class, role)
	}
	return object.Raisef(t, object.AttributeError, "property %v of %v object has no %s", name, class, role)
}

// anyAbstract reports whether one of functions, which may be Nil, is an abstract method.
func anyAbstract(t *object.Thread, functions ...object.Value) (object.Value, error) {
	for _, fn := range functions {
		mark, err := object.LookupAttr(t, fn.OrNone(), nameIsAbstractMethod)
		if err != nil {
			return object.Nil, err
		}
		if abstract, err := object.Truth(t, mark.OrNone()); abstract || err != nil {
			return object.True, err
		}
	}
	return object.False, nil
}

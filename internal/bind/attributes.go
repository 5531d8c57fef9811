package bind

import (
	"reflect"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Attr declares an attribute of a type's instances.
type Attr struct {
	name, doc string
	kind      *object.Type
	adapt     func(owner *object.Type, g *object.GetSet)
}

// Getter declares a read-only attribute. T is the receiver, as for a method.
// get may return Nil for an attribute that is missing.
func Getter[T any](name string, get func(t *object.Thread, self T) (object.Value, error)) Attr {
	return GetSet(name, get, nil)
}

// GetSet declares an attribute that set stores, or deletes when it gets Nil.
func GetSet[T any](name string, get func(t *object.Thread, self T) (object.Value, error), set func(t *object.Thread, self T, v object.Value) error) Attr {
	return Attr{name: name, kind: object.GetSetType, adapt: func(owner *object.Type, g *object.GetSet) {
		receiver := converterFor[T](&signature{name: name, receiver: "$self", posOnly: 1, params: make([]param, 1)}, owner, 0)
		g.Get = func(t *object.Thread, v object.Value) (object.Value, error) {
			self, _ := receiver.apply(t, v)
			return get(t, self)
		}
		if set != nil {
			g.Set = func(t *object.Thread, v, x object.Value) error {
				self, _ := receiver.apply(t, v)
				return set(t, self, x)
			}
		}
	}}
}

// ReadOnly declares a read-only attribute that cannot fail. Nil reads as None.
func ReadOnly[T any](name string, get func(self T) object.Value) Attr {
	a := Getter(name, func(_ *object.Thread, self T) (object.Value, error) { return get(self).OrNone(), nil })
	a.kind = object.MemberType
	return a
}

// Field declares an attribute that holds any value. Nil reads as None, and deleting stores Nil.
func Field[T any](name string, field func(self T) *object.Field) Attr {
	a := GetSet(name,
		func(_ *object.Thread, self T) (object.Value, error) { return field(self).Load().OrNone(), nil },
		func(_ *object.Thread, self T, v object.Value) error {
			field(self).Store(v)
			return nil
		})
	a.kind = object.MemberType
	return a
}

// DictAttr declares __dict__, for a type that has the flag HasDict.
func DictAttr() Attr { return GetSet("__dict__", getDict, setDict) }

// FixedDictAttr is DictAttr for a __dict__ that cannot be replaced.
func FixedDictAttr() Attr {
	a := Getter("__dict__", getDict)
	a.kind = object.MemberType
	return a
}

func getDict(t *object.Thread, self object.Value) (object.Value, error) {
	if cls, ok := object.AsType(self); ok { // its metaclass also derives from a plain class
		return cls.Namespace(t), nil
	}
	if !self.Type().Has(object.HasDict) {
		return object.Nil, object.AttributeError.Errorf("This object has no __dict__")
	}
	return object.InstanceDict(t, self).Value(), nil
}

func setDict(t *object.Thread, self, v object.Value) error {
	if v.IsNil() && !self.Type().StaticBase().Has(object.HasDict) {
		v = object.NewDict(t).Value()
	} else if v.IsNil() {
		return object.TypeError.Errorf("cannot delete __dict__")
	}
	d, ok := object.AsDict(v)
	if !ok {
		return object.TypeError.Errorf("__dict__ must be set to a dictionary, not a '%s'", v.TypeName())
	}
	if !self.Type().Has(object.HasDict) {
		return object.AttributeError.Errorf("This object has no __dict__")
	}
	if _, isModule := object.AsModule(self); isModule {
		return object.AttributeError.Errorf("readonly attribute")
	}
	object.SetInstanceDict(t, self, d)
	return nil
}

// Doc gives a a docstring.
func (a Attr) Doc(text string) Attr {
	a.doc = text
	return a
}

// Build makes the descriptor.
func (a Attr) Build(owner *object.Type, _ *object.Module) (string, object.Value) {
	return a.name, a.For(owner)
}

// For makes the descriptor for owner, which may be a heap type.
func (a Attr) For(owner *object.Type) object.Value {
	g := &object.GetSet{Header: a.kind.ObjectHeader(), Name: object.Intern(a.name), Owner: owner, Doc: a.doc, Slot: -1}
	a.adapt(owner, g)
	return g.Value()
}

type constant struct {
	name  string
	value object.Value
}

func (c constant) Build(*object.Type, *object.Module) (string, object.Value) { return c.name, c.value }

// Const declares a constant: a Value, a *Type, a string, a bool, a float64 or any integer.
func Const(name string, value any) object.Member {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return constant{name, object.Int64(v.Int())}
	case v.CanUint():
		return constant{name, object.Uint64(v.Uint())}
	case v.CanFloat():
		return constant{name, object.Float(v.Float())}
	case v.Kind() == reflect.Bool:
		return constant{name, object.Bool(v.Bool())}
	case v.Kind() == reflect.String:
		return constant{name, object.NewStr(v.String()).Value()}
	case v.Kind() == reflect.Pointer:
		return constant{name, value.(interface{ Value() object.Value }).Value()}
	}
	return constant{name, value.(object.Value)}
}

// ClassGetItem declares the __class_getitem__ of a generic type.
func ClassGetItem() Def {
	return F2("__class_getitem__($type, object, /)", func(t *object.Thread, cls, args object.Value) (object.Value, error) {
		return object.Hooks.GenericAlias(t, cls, args)
	})
}

// Package descriptor defines the types of built-in functions and attributes,
// and property, classmethod and staticmethod.
package descriptor

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/docstrings"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameDoc              = object.Intern("__doc__")
	nameGetattr          = object.Intern("getattr")
	nameIsAbstractMethod = object.Intern("__isabstractmethod__")
	nameModule           = object.Intern("__module__")
	nameName             = object.Intern("__name__")
	nameQualName         = object.Intern("__qualname__")
)

func init() {
	bound := object.Slots{Repr: boundRepr, Compare: boundCompare, QuickEqual: boundEqual}.Hashing(boundHash)
	self := bind.Getter("__self__", func(_ *object.Thread, b *object.Builtin) (object.Value, error) { return selfOf(b).OrNone(), nil })
	class := bind.ReadOnly("__objclass__", func(b *object.Builtin) object.Value { return b.Owner.Value() })
	reduce := bind.F1("__reduce__($self, /)", reduceBuiltin)
	defineBuiltin(object.BuiltinType, bound, reduce, self, bind.ReadOnly("__module__", moduleName))
	defineBuiltin(object.MethodWrapperType, bound, reduce, self, class)
	defineBuiltin(object.MethodDescriptorType, unbound("method"), reduce, class)
	defineBuiltin(object.ClassMethodDescriptorType, unbound("method"), class)
	defineBuiltin(object.WrapperDescriptorType, unbound("slot wrapper"), reduce, class)
}

func defineBuiltin(typ *object.Type, slots object.Slots, members ...object.Member) {
	typ.Define(object.Spec{Slots: slots, Members: func() []object.Member {
		return append(members,
			textAttr("__name__", func(b *object.Builtin) string { return b.Name.String() }),
			textAttr("__qualname__", qualName),
			textAttr("__doc__", documentation),
			textAttr("__text_signature__", signature),
		)
	}})
}

func documentation(b *object.Builtin) string {
	switch {
	case b.Doc != "":
		return b.Doc
	case b.Owner != nil:
		return docstrings.Find(b.Owner.FullName(), b.Name.String())
	}
	if module, ok := object.AsStr(moduleName(b).OrNone()); ok {
		return docstrings.Find(module.String(), b.Name.String())
	}
	return ""
}

// textAttr declares a read-only str, which is None if it would be empty.
func textAttr[T any](name string, get func(T) string) object.Member {
	return bind.Getter(name, func(_ *object.Thread, self T) (object.Value, error) {
		if text := get(self); text != "" {
			return object.NewStr(text).Value(), nil
		}
		return object.None, nil
	})
}

func unbound(kind string) object.Slots {
	return object.Slots{Repr: func(_ *object.Thread, v object.Value) (object.Value, error) {
		b := object.Unchecked[object.Builtin](v)
		return describe(kind, b.Name, b.Owner), nil
	}}
}

func describe(kind string, name *object.Str, owner *object.Type) object.Value {
	return object.NewStr(fmt.Sprintf("<%s '%s' of '%s' objects>", kind, name, owner.Name())).Value()
}

// selfOf returns __self__, or Nil.
func selfOf(b *object.Builtin) object.Value {
	switch {
	case !b.Self.IsNil():
		return b.Self
	case b.Constructor != nil:
		return b.Owner.Value()
	case b.Module != nil:
		return b.Module.Value()
	}
	return object.Nil
}

func moduleName(b *object.Builtin) object.Value {
	if b.Module == nil {
		return object.None
	}
	return object.OwnAttr(b.Module.Value(), nameName)
}

func qualName(b *object.Builtin) string {
	if b.Self.IsNil() || b.Value().Is(object.MethodWrapperType) {
		return b.QualName()
	}
	class, ok := object.AsType(b.Self)
	if !ok {
		class = b.Self.Type()
	}
	return class.QualName().String() + "." + b.Name.String()
}

func signature(b *object.Builtin) string {
	if b.Constructor != nil {
		return "($type, *args, **kwargs)"
	}
	if b.Type() != object.BuiltinType && b.Name.String() == "__init__" {
		return "($self, /, *args, **kwargs)"
	}
	return b.Entry().Signature
}

func boundRepr(t *object.Thread, v object.Value) (object.Value, error) {
	b := object.Unchecked[object.Builtin](v)
	self := selfOf(b)
	switch {
	case v.Is(object.MethodWrapperType):
		return object.Sprintf(t, "<method-wrapper '%s' of %s object at %#x>", b.Name, self.TypeName(), self.ID())
	case b.Owner == nil:
		return object.Sprintf(t, "<built-in function %s>", b.Name)
	case self.IsNil():
		self = b.Owner.Value()
	}
	return object.Sprintf(t, "<built-in method %s of %s object at %#x>", b.Name, self.TypeName(), self.ID())
}

func boundHash(v object.Value) int64 {
	b := object.Unchecked[object.Builtin](v)
	return (object.HashIdentity(b.Self) ^ b.Name.Hash()) &^ 1 // no hash is -1
}

func boundCompare(_ *object.Thread, v, other object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() || !other.Is(v.Type()) {
		return object.NotImplemented, nil
	}
	equal, _ := boundEqual(v, other, 0)
	return object.Bool(equal == (op == object.Eq)), nil
}

func boundEqual(v, other object.Value, _ int) (equal, sure bool) {
	a, b := object.Unchecked[object.Builtin](v), object.Unchecked[object.Builtin](other)
	return a.Native == b.Native && a.Self == b.Self, true
}

func reduceBuiltin(t *object.Thread, b *object.Builtin) (object.Value, error) {
	switch {
	case !b.Self.IsNil():
		return reduceToGetattr(t, b.Self, b.Name)
	case b.Owner != nil:
		return reduceToGetattr(t, b.Owner.Value(), b.Name)
	}
	return b.Name.Value(), nil
}

func reduceToGetattr(t *object.Thread, holder object.Value, name *object.Str) (object.Value, error) {
	getattr := t.Runtime.Builtins.GetStr(nameGetattr)
	if getattr.IsNil() {
		return object.Nil, object.NewException(object.AttributeError, nameGetattr.Value())
	}
	return object.NewTuple(getattr, object.NewTuple(holder, name.Value()).Value()).Value(), nil
}

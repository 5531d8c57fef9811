// Package super defines the type super.
package super

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func init() {
	object.SuperType.Define(object.Spec{
		Doc:   "super() -> same as super(__class__, <first argument>)\nsuper(type, obj) -> the attributes of obj that the classes after type define",
		Slots: object.Slots{Repr: repr, GetAttr: getAttr, DescrGet: bindSuper},
		Members: func() []object.Member {
			return []object.Member{
				bind.NewBlank(),
				bind.Init(bind.Raw("super($self, /, *args)", initSuper)),
				bind.ReadOnly("__thisclass__", func(s *object.Super) object.Value { return s.Class.Load().Value() }),
				bind.ReadOnly("__self__", func(s *object.Super) object.Value { return s.Self.Load() }),
				bind.ReadOnly("__self_class__", func(s *object.Super) object.Value { return s.SelfType.Load().Value() }),
			}
		},
	})
}

func initSuper(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("super() takes no keyword arguments")
	}
	class, self, err := classAndSelf(t, args[1:])
	if err != nil {
		return object.Nil, err
	}
	var selfType *object.Type
	if self.IsNilOrNone() {
		self = object.Nil
	} else if selfType, err = object.SuperSelfType(t, class, self); err != nil {
		return object.Nil, err
	}
	s := object.Unchecked[object.Super](args[0])
	s.Class.Store(class)
	s.Self.Store(self)
	s.SelfType.Store(selfType)
	return object.None, nil
}

func classAndSelf(t *object.Thread, args []object.Value) (*object.Type, object.Value, error) {
	if len(args) == 0 {
		return vm.SuperArgs(t)
	}
	if err := object.CheckArgCount("super()", len(args), 0, 2); err != nil {
		return nil, object.Nil, err
	}
	class, ok := object.AsType(args[0])
	if !ok {
		return nil, object.Nil, object.TypeError.Errorf("super() argument 1 must be a type, not %s", args[0].TypeName())
	}
	if len(args) == 1 {
		return class, object.Nil, nil
	}
	return class, args[1], nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[object.Super](v)
	class, self := "NULL", "NULL"
	if typ := s.Class.Load(); typ != nil {
		class = typ.Name()
	}
	if typ := s.SelfType.Load(); typ != nil {
		self = "<" + typ.Name() + " object>"
	}
	return object.Sprintf(t, "<super: <class '%s'>, %s>", class, self)
}

func getAttr(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	s := object.Unchecked[object.Super](v)
	selfType, self := s.SelfType.Load(), s.Self.Load()
	if selfType == nil || name.String() == "__class__" {
		return object.GenericGetAttr(t, v, name)
	}
	found := selfType.LookupAfter(s.Class.Load(), name)
	if found.IsNil() {
		return object.GenericGetAttr(t, v, name)
	}
	get := found.Type().Slots().DescrGet
	if get == nil {
		return found, nil
	}
	if self == selfType.Value() {
		self = object.Nil
	} else if self.Type() != selfType { // a proxy, whose __class__ is that of another object
		if err := object.CheckReceiver(found, self); err != nil {
			return object.Nil, err
		}
	}
	return get(t, found, self, selfType.Value())
}

func bindSuper(t *object.Thread, v, instance, _ object.Value) (object.Value, error) {
	s := object.Unchecked[object.Super](v)
	class := s.Class.Load()
	if instance.IsNilOrNone() || class == nil || !s.Self.Load().IsNil() {
		return v, nil
	}
	return object.Call(t, v.Type().Value(), class.Value(), instance)
}

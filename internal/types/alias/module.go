package alias

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func init() {
	object.RegisterModule("_typing", func(t *thread, m *object.Module) error {
		generic, err := genericClass(t)
		if err != nil {
			return err
		}
		m.Add(t,
			typeVarType, paramSpecType, paramSpecArgsType, paramSpecKwargsType, typeVarTupleType, typeAliasType, unionType,
			bind.Const("Generic", generic),
			bind.Const("NoDefault", noDefault),
			bind.F1("_idfunc(x, /)", func(_ *thread, x value) (value, error) { return x, nil }),
		)
		return nil
	})
}

// generics holds each runtime's typing.Generic, which is an ordinary mutable class.
var generics = object.NewPerRuntime[object.Field]()

func genericClass(t *thread) (value, error) {
	field := generics.Get(t)
	if field.Load().IsNil() {
		class, err := newGenericClass(t)
		if err != nil {
			return object.Nil, err
		}
		field.CompareAndSwap(object.Nil, class)
	}
	return field.Load(), nil
}

func newGenericClass(t *thread) (value, error) {
	namespace, slots := object.NewDict(t), object.Intern("__slots__")
	namespace.SetStr(t, slots, tuple())
	namespace.SetStr(t, nameModule, object.Intern("typing").Value())
	namespace.SetStr(t, object.Intern("__doc__"), object.NewStr("The base of classes that have type parameters.").Value())
	for _, name := range [...]string{"class_getitem", "init_subclass"} {
		method := bind.Raw("__"+name+"__(cls, /, *args, **kwargs)", func(t *thread, args []value, kw *object.Tuple) (value, error) {
			function, err := object.ImportFrom(t, "typing", "_generic_"+name)
			if err != nil {
				return object.Nil, err
			}
			return object.CallKw(t, function, args, kw)
		})
		namespace.SetStr(t, object.Intern("__"+name+"__"), object.NewDecorated(t, object.ClassMethodType, method.Function()))
	}
	class, err := object.Call(t, object.TypeType.Value(), object.Intern("Generic").Value(), tuple(), namespace.Value())
	if err != nil {
		return object.Nil, err
	}
	return class, object.SetAttr(t, class, slots, object.Nil)
}

func callImported(t *thread, module, name string, args ...value) (value, error) {
	function, err := object.ImportFrom(t, module, name)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, function, args...)
}

// checkType returns v in the form that typing keeps, if it can be a type.
func checkType(t *thread, v value, message string) (value, error) {
	if v.IsNone() {
		return object.NoneType.Value(), nil
	}
	return callImported(t, "typing", "_type_check", v, object.NewStr(message).Value())
}

// callerModule returns the name of the module whose code is running, or None.
func callerModule(t *thread) value {
	if frame := vm.Caller(t, 0); frame != nil {
		return frame.Globals().GetStr(object.Intern("__name__")).OrNone()
	}
	return object.None
}

package descriptor

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	defineDecorator(object.ClassMethodType, "Make a function a method that takes the class as its first argument.",
		object.Slots{DescrGet: bindClassMethod})
	defineDecorator(object.StaticMethodType, "Make a function a method that takes no implicit first argument.",
		object.Slots{DescrGet: bindStaticMethod, Call: callStaticMethod})
}

func defineDecorator(typ *object.Type, doc string, slots object.Slots) {
	slots.Repr = func(t *object.Thread, v object.Value) (object.Value, error) {
		return object.Sprintf(t, "<%s(%v)>", typ.Name(), decorated(object.Unchecked[object.Decorated](v)))
	}
	typ.Define(object.Spec{Doc: doc, Slots: slots, Members: func() []object.Member {
		return []object.Member{
			bind.NewBlank(),
			bind.Init(bind.F2(typ.Name()+"($self, function, /)", initDecorated)),
			bind.ClassGetItem(),
			bind.ReadOnly("__func__", decorated),
			bind.ReadOnly("__wrapped__", decorated),
			bind.Getter("__isabstractmethod__", func(t *object.Thread, d *object.Decorated) (object.Value, error) {
				return anyAbstract(t, decorated(d))
			}),
			bind.DictAttr(),
			borrowedAttr("__annotations__"),
			borrowedAttr("__annotate__"),
		}
	}})
}

func decorated(d *object.Decorated) object.Value { return d.Callable.Load().OrNone() }

func initDecorated(t *object.Thread, d *object.Decorated, callable object.Value) (object.Value, error) {
	d.Callable.Store(callable)
	for _, name := range [...]*object.Str{nameModule, nameName, nameQualName, nameDoc} {
		v, err := object.LookupAttr(t, callable, name)
		if err == nil && !v.IsNil() {
			err = object.SetAttr(t, d.Value(), name, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

// borrowedAttr declares an attribute that is copied from the function when it is first read.
func borrowedAttr(text string) object.Member {
	name := object.Intern(text)
	get := func(t *object.Thread, d *object.Decorated) (v object.Value, err error) {
		if v = object.OwnAttr(d.Value(), name); v.IsNil() {
			if v, err = object.GetAttr(t, decorated(d), name); err == nil {
				object.SetOwnAttr(t, d.Value(), name, v)
			}
		}
		return v, err
	}
	return bind.GetSet(text, get, func(t *object.Thread, d *object.Decorated, v object.Value) error {
		if !v.IsNil() {
			object.SetOwnAttr(t, d.Value(), name, v)
		} else if object.InstanceDict(t, d.Value()).DeleteStr(t, name).IsNil() {
			return object.NoAttribute(t, d.Value(), name)
		}
		return nil
	})
}

func bindClassMethod(_ *object.Thread, descr, instance, owner object.Value) (object.Value, error) {
	if owner.IsNil() {
		owner = instance.Type().Value()
	}
	return object.NewMethod(decorated(object.Unchecked[object.Decorated](descr)), owner), nil
}

func bindStaticMethod(_ *object.Thread, descr, _, _ object.Value) (object.Value, error) {
	return decorated(object.Unchecked[object.Decorated](descr)), nil
}

func callStaticMethod(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	return object.CallKw(t, decorated(object.Unchecked[object.Decorated](callee)), args, kw)
}

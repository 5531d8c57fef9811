// Package module defines the methods and attributes of modules.
package module

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameAnnotate    = object.Intern("__annotate__")
	nameAnnotations = object.Intern("__annotations__")
	nameDict        = object.Intern("__dict__")
	nameDir         = object.Intern("__dir__")
	nameGetAttr     = object.Intern("__getattr__")
	nameName        = object.Intern("__name__")
	nameSpec        = object.Intern("__spec__")
)

func init() {
	object.ModuleType.Define(object.Spec{
		Doc:   "Create a module object.\n\nThe name must be a string; the optional doc argument can have any type.",
		Slots: object.Slots{Repr: repr, GetAttr: getAttr, NoAttr: noAttr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("module($type, *args, **kwargs)", newModule)),
				bind.Init(bind.F3("module($self, /, name, doc=None)", initModule)),
				bind.F1("__dir__($self, /)", dir).Doc("List the module's names, or call its own __dir__ function."),
				bind.FixedDictAttr(),
				bind.GetSet("__annotations__", getAnnotations, setAnnotations),
				bind.GetSet("__annotate__", getAnnotate, setAnnotate),
			}
		},
	})
}

func newModule(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	m := object.Alloc(t, object.Unchecked[object.Type](args[0]))
	object.DictField(m).Store(object.NewSharedDict())
	return m, nil
}

func initModule(t *object.Thread, m *object.Module, name *object.Str, doc object.Value) (object.Value, error) {
	m.Reset(t, name, doc)
	return object.None, nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	describe, err := object.ImportFrom(t, "_frozen_importlib", "_module_repr")
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, describe, v)
}

func getAttr(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	x, err := object.GenericGetAttr(t, v, name)
	if err == nil && !x.IsNil() || err != nil && !object.ErrorIs(err, object.AttributeError) {
		return x, err
	}
	if fallback := object.OwnAttr(v, nameGetAttr); !fallback.IsNil() {
		return object.Call(t, fallback, name.Value())
	}
	return object.Nil, nil
}

// namespaceOf returns __dict__, which a subclass can override.
func namespaceOf(t *object.Thread, m object.Value) (*object.Dict, error) {
	v, err := object.GetAttr(t, m, nameDict)
	if err != nil {
		return nil, err
	}
	d, ok := object.AsDict(v)
	if !ok {
		return nil, object.TypeError.Errorf("<module>.__dict__ is not a dictionary")
	}
	return d, nil
}

func dir(t *object.Thread, m object.Value) (object.Value, error) {
	d, err := namespaceOf(t, m)
	if err != nil {
		return object.Nil, err
	}
	if own := d.GetStr(nameDir); !own.IsNil() {
		return object.Call(t, own)
	}
	return object.ListAttributes(t, d, object.Nil)
}

func getAnnotate(t *object.Thread, m object.Value) (object.Value, error) {
	d, err := namespaceOf(t, m)
	if err != nil {
		return object.Nil, err
	}
	return d.SetDefault(t, nameAnnotate.Value(), object.None)
}

func setAnnotate(t *object.Thread, m, v object.Value) error {
	if err := object.CheckAnnotate(v); err != nil {
		return err
	}
	d, err := namespaceOf(t, m)
	if err != nil {
		return err
	}
	d.SetStr(t, nameAnnotate, v)
	if !v.IsNone() {
		d.DeleteStr(t, nameAnnotations)
	}
	return nil
}

func getAnnotations(t *object.Thread, m object.Value) (object.Value, error) {
	d, err := namespaceOf(t, m)
	if err != nil {
		return object.Nil, err
	}
	if cached := d.GetStr(nameAnnotations); !cached.IsNil() {
		return cached, nil
	}
	// A module that is still running may annotate more names.
	running, err := object.SpecIsInitializing(t, d.GetStr(nameSpec))
	if err != nil {
		return object.Nil, err
	}
	annotations, err := object.EvaluateAnnotations(t, d.GetStr(nameAnnotate))
	if err == nil && !running {
		d.SetStr(t, nameAnnotations, annotations)
	}
	return annotations, err
}

func setAnnotations(t *object.Thread, m, v object.Value) error {
	d, err := namespaceOf(t, m)
	if err != nil {
		return err
	}
	if !v.IsNil() {
		d.SetStr(t, nameAnnotations, v)
	} else if d.DeleteStr(t, nameAnnotations).IsNil() {
		return object.NewException(object.AttributeError, nameAnnotations.Value())
	}
	d.DeleteStr(t, nameAnnotate)
	return nil
}

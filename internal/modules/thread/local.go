package thread

import (
	"slices"
	"sync"
	"weak"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A local has a different namespace in each thread. It holds them itself, so
// that they go when it does, and a thread that ends takes out its own.
type local struct {
	object.Header
	args       *object.Tuple
	kwargs     *object.Dict
	namespaces sync.Map // *object.Thread → *object.Dict
}

var (
	localType = object.NewType[local]("_thread._local", object.ObjectType, object.Subclassable|object.WeakRefable)
	// usedLocals holds the locals in which a thread has a namespace.
	usedLocals = object.NewPerThread[[]weak.Pointer[local]]()

	nameInit = object.Intern("__init__")
)

func init() {
	localType.Define(object.Spec{
		Doc:   "An object whose attributes are separate in each thread.",
		Slots: object.Slots{GetAttr: localGetAttr, SetAttr: localSetAttr, Traverse: localTraverse},
		Members: func() []object.Member {
			return []object.Member{bind.New(bind.F3("_local($type, /, *args, **kwargs)", newLocal))}
		},
	})
}

func hasInit(cls *object.Type) bool {
	return cls.Lookup(nameInit) != object.ObjectType.Lookup(nameInit)
}

func newLocal(t *object.Thread, cls *object.Type, args *object.Tuple, kwargs *object.Dict) (object.Value, error) {
	if args.Len()+kwargs.Len() > 0 && !hasInit(cls) {
		return object.Nil, object.TypeError.Errorf("Initialization arguments are not supported")
	}
	l := object.New[local](t, cls)
	l.args, l.kwargs = args, kwargs
	l.addNamespace(t)
	return l.Value(), nil
}

func (l *local) addNamespace(t *object.Thread) *object.Dict {
	used := usedLocals.Get(t)
	if len(*used) == cap(*used) {
		*used = slices.DeleteFunc(*used, func(p weak.Pointer[local]) bool { return p.Value() == nil })
		*used = slices.Grow(*used, len(*used))
	}
	*used = append(*used, weak.Make(l))
	namespace := object.NewDict(t)
	l.namespaces.Store(t, namespace)
	return namespace
}

func dropLocals(t *object.Thread) {
	for _, p := range *usedLocals.Get(t) {
		if l := p.Value(); l != nil {
			l.namespaces.Delete(t)
		}
	}
}

// namespace returns t's attributes. The first time, it calls __init__ again.
func (l *local) namespace(t *object.Thread) (*object.Dict, error) {
	if found, ok := l.namespaces.Load(t); ok {
		return found.(*object.Dict), nil
	}
	namespace := l.addNamespace(t)
	if !hasInit(l.Type()) {
		return namespace, nil
	}
	initialize, err := object.LookupSpecial(t, l.Value(), nameInit)
	if err == nil {
		_, err = object.CallDict(t, initialize, l.args.Items(), l.kwargs)
	}
	if err != nil {
		l.namespaces.Delete(t)
	}
	return namespace, err
}

// dataDescriptor returns the slots of the class's attribute if it overrides an instance's.
func dataDescriptor(found object.Value) *object.Slots {
	if !found.IsNil() && found.Type().Slots().DescrSet != nil {
		return found.Type().Slots()
	}
	return nil
}

func localGetAttr(t *object.Thread, v object.Value, name *object.Str) (object.Value, error) {
	namespace, err := object.Unchecked[local](v).namespace(t)
	if err != nil || name.String() == "__dict__" {
		return namespace.Value(), err
	}
	found := v.Type().Lookup(name)
	if slots := dataDescriptor(found); slots == nil || slots.DescrGet == nil {
		if own := namespace.GetStr(name); !own.IsNil() || found.IsNil() {
			return own, nil
		}
	}
	return object.BindFound(t, found, v)
}

func localSetAttr(t *object.Thread, v object.Value, name *object.Str, x object.Value) error {
	namespace, err := object.Unchecked[local](v).namespace(t)
	if err != nil {
		return err
	}
	found := v.Type().Lookup(name)
	switch slots := dataDescriptor(found); {
	case name.String() == "__dict__":
		return object.AttributeError.Errorf("'%s' object attribute '__dict__' is read-only", v.TypeName())
	case slots != nil:
		return slots.DescrSet(t, found, v, x)
	case !x.IsNil():
		namespace.SetStr(t, name, x)
	case namespace.DeleteStr(t, name).IsNil():
		return object.NoAttribute(t, v, name)
	}
	return nil
}

func localTraverse(v object.Value, visit func(object.Value)) {
	l := object.Unchecked[local](v)
	visit(l.args.Value())
	visit(l.kwargs.Value())
	for _, namespace := range l.namespaces.Range {
		visit(namespace.(*object.Dict).Value())
	}
}

package abc

import "github.com/gorgon-py/gorgon/internal/object"

var (
	nameClass         = object.Intern("__class__")
	nameSubclassCheck = object.Intern("__subclasscheck__")
	nameSubclasses    = object.Intern("__subclasses__")
	nameSubclassHook  = object.Intern("__subclasshook__")
)

func checkInstance(t *object.Thread, class, instance object.Value) (object.Value, error) {
	data, err := dataOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	claimed, err := object.GetAttr(t, instance, nameClass)
	if err != nil {
		return object.Nil, err
	}
	actual := instance.Type()
	if typ, ok := object.AsType(claimed); ok && data.accepted.has(typ) {
		return object.True, nil
	} else if typ == actual && data.rejections(t).has(actual) {
		return object.False, nil
	}
	verdict, err := object.CallMethod(t, class, nameSubclassCheck, claimed)
	if err != nil || claimed == actual.Value() {
		return verdict, err
	}
	if accepted, err := object.Truth(t, verdict); accepted || err != nil {
		return verdict, err
	}
	return object.CallMethod(t, class, nameSubclassCheck, actual.Value())
}

func checkSubclass(t *object.Thread, class, subclass object.Value) (object.Value, error) {
	sub, ok := object.AsType(subclass)
	if !ok {
		return object.Nil, object.TypeError.Errorf("issubclass() arg 1 must be a class")
	}
	data, err := dataOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	rejected := data.rejections(t)
	if accepted := data.accepted.has(sub); accepted || rejected.has(sub) {
		return object.Bool(accepted), nil
	}
	accepted, err := decide(t, class, data, sub)
	switch {
	case err != nil:
	case accepted:
		data.accepted.add(sub)
	default:
		rejected.add(sub)
	}
	return object.Bool(accepted), err
}

// decide asks the class's hook, then the MRO, the registered classes and the real subclasses.
func decide(t *object.Thread, class object.Value, data *classData, sub *object.Type) (bool, error) {
	switch verdict, err := object.CallMethod(t, class, nameSubclassHook, sub.Value()); {
	case err != nil || verdict.Is(object.BoolType):
		return verdict == object.True, err
	case verdict != object.NotImplemented:
		return false, object.AssertionError.Errorf("__subclasshook__ must return either False, True, or NotImplemented")
	}
	if typ, ok := object.AsType(class); ok && sub.IsSubtype(typ) || data.registered.has(sub) {
		return true, nil
	}
	if accepted, err := object.IsSubclass(t, sub.Value(), object.TypeTuple(data.registered.live()).Value()); accepted || err != nil {
		return accepted, err
	}
	subclasses, err := object.CallMethod(t, class, nameSubclasses)
	if err != nil {
		return false, err
	}
	list, ok := object.AsList(subclasses)
	if !ok {
		return false, object.TypeError.Errorf("__subclasses__() must return a list")
	}
	return object.IsSubclass(t, sub.Value(), list.Tuple(t).Value())
}

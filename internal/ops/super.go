package ops

import "github.com/gorgon-py/gorgon/internal/object"

// SuperAttr is super(class, self).name, where super is the global of that name.
// explicit says whether the call had its two arguments. The results are as for Get.
func SuperAttr(t *object.Thread, super, class, self object.Value, name *object.Str, method, explicit bool) (x, receiver object.Value, err error) {
	if start, ok := object.AsType(class); ok && super == object.SuperType.Value() {
		if x, receiver = inheritedMethod(start, self, name); !x.IsNil() && (method || receiver.IsNil()) {
			return x, receiver, nil
		} else if x.OrNone().Is(object.FunctionType) {
			return object.NewMethod(x, receiver), object.Nil, nil
		}
	}
	if explicit || super == object.SuperType.Value() && class.IsA(object.TypeType) {
		x, err = object.Call(t, super, class, self)
	} else {
		x, err = object.Call(t, super)
	}
	if err == nil {
		x, err = object.GetAttr(t, x, name)
	}
	return x, object.Nil, err
}

// inheritedMethod is SuperAttr for the usual kinds of method, or else returns Nil.
func inheritedMethod(start *object.Type, self object.Value, name *object.Str) (x, receiver object.Value) {
	owner, isClass := object.AsType(self)
	if isClass = isClass && owner.IsSubtype(start); !isClass {
		if owner = self.Type(); !owner.IsSubtype(start) {
			return object.Nil, object.Nil
		}
	}
	switch found := owner.LookupAfter(start, name).OrNone(); {
	case found.Is(object.BuiltinType), isClass && found.Is(object.FunctionType):
		return found, object.Nil
	case !isClass && object.BindsAsMethod(found):
		return found, self
	default:
		return undecorated(found, owner.Value(), true)
	}
}

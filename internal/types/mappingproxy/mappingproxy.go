// Package mappingproxy is the Python face of types.MappingProxyType.
package mappingproxy

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var nameGet = object.Intern("get")

func init() {
	slots := object.Slots{
		Repr: func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Sprintf(t, "mappingproxy(%v)", unwrap(v))
		},
		Str: func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Sprintf(t, "%s", unwrap(v))
		},
		Hash: nested(object.Hash), Len: nested(object.Len), Iter: nested(object.Iter),
		GetItem: nestedWith(object.GetItem), Contains: nestedWith(object.Contains),
		Compare: func(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
			return object.Compare(t, unwrap(a), b, op)
		},
	}
	slots.Binary[object.Or] = nestedWith(func(t *object.Thread, a, b object.Value) (object.Value, error) {
		return object.Binary(t, a, unwrap(b), object.Or)
	})
	slots.Inplace[object.Or] = func(_ *object.Thread, a, _ object.Value) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("'|=' is not supported by %s; use '|' instead", a.TypeName())
	}
	object.MappingProxyType.Define(object.Spec{Doc: "A read-only view of a mapping.", Slots: slots, Members: members})
}

func members() []object.Member {
	members := []object.Member{
		bind.New(bind.F2("mappingproxy($type, /, mapping)", construct)),
		bind.F3("get($self, key, default=None, /)", func(t *object.Thread, v, key, fallback object.Value) (object.Value, error) {
			return object.CallMethod(t, unwrap(v), nameGet, key, fallback)
		}).Doc("Return the value of key, or default."),
		bind.ClassGetItem(),
	}
	for _, name := range []string{"keys", "values", "items", "copy", "__reversed__"} {
		method := object.Intern(name)
		members = append(members, bind.F1(name+"($self, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.CallMethod(t, unwrap(v), method)
		}).Doc("Call the mapping's method of this name."))
	}
	return members
}

// unwrap returns the mapping behind v if it is a proxy, and otherwise v.
func unwrap(v object.Value) object.Value {
	if v.Is(object.MappingProxyType) {
		return object.Unchecked[object.MappingProxy](v).Mapping
	}
	return v
}

// nested applies a protocol to the mapping. Proxies nest without limit, so it counts as recursion.
func nested[R any](protocol func(*object.Thread, object.Value) (R, error)) func(*object.Thread, object.Value) (R, error) {
	apply := nestedWith(func(t *object.Thread, mapping, _ object.Value) (R, error) { return protocol(t, mapping) })
	return func(t *object.Thread, v object.Value) (R, error) { return apply(t, v, object.Nil) }
}

// nestedWith is nested for a protocol that takes an operand.
func nestedWith[R any](protocol func(t *object.Thread, v, x object.Value) (R, error)) func(t *object.Thread, v, x object.Value) (R, error) {
	return func(t *object.Thread, v, x object.Value) (result R, err error) {
		if err = t.Enter(" in a mappingproxy"); err == nil {
			result, err = protocol(t, unwrap(v), x)
			t.Leave()
		}
		return result, err
	}
}

func construct(_ *object.Thread, _, mapping object.Value) (object.Value, error) {
	if mapping.Type().Slots().GetItem == nil || mapping.IsA(object.ListType) || mapping.IsA(object.TupleType) {
		return object.Nil, object.TypeError.Errorf("mappingproxy() argument must be a mapping, not %s", mapping.TypeName())
	}
	return object.NewMappingProxy(mapping), nil
}

package ops

import (
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameGet       = object.Intern("get")
	nameMatchArgs = object.Intern("__match_args__")
)

// MatchKeys returns the values of keys in a mapping pattern's subject, or None if one is missing.
func MatchKeys(t *object.Thread, subject object.Value, keys *object.Tuple) (object.Value, error) {
	if d, ok := object.ExactDict(subject); ok && areFewDistinctStrs(keys.Items()) {
		values := make([]object.Value, 0, fewKeys)
		for _, key := range keys.Items() {
			v, err := d.Get(t, key)
			if v.IsNil() {
				return object.None, err
			}
			values = append(values, v)
		}
		return object.NewTuple(values...).Value(), nil
	}
	values, seen := object.MakeTuple(keys.Len()), object.NewSet(t)
	missing := object.Alloc(t, object.ObjectType)
	for i, key := range keys.Items() {
		if err := seen.Add(t, key); err != nil {
			return object.Nil, err
		}
		if seen.Len() <= i {
			return object.Nil, object.Raisef(t, object.ValueError, "mapping pattern checks duplicate key (%v)", key)
		}
		// get, unlike a subscript, never calls __missing__.
		v, err := object.CallMethod(t, subject, nameGet, key, missing)
		if err != nil || v == missing {
			return object.None, err
		}
		values.Items()[i] = v
	}
	return values.Value(), nil
}

// MatchClass returns the attributes that a class pattern with some positional
// and some named sub-patterns asks for, or None if the subject does not match.
func MatchClass(t *object.Thread, subject, pattern object.Value, positional int, named *object.Tuple) (object.Value, error) {
	class, ok := object.AsType(pattern)
	if !ok {
		return object.Nil, object.TypeError.Errorf("called match pattern must be a class")
	}
	if ok, err := object.IsInstance(t, subject, pattern); !ok || err != nil {
		return object.None, err
	}
	names, err := positionalNames(t, class, positional)
	if err != nil {
		return object.Nil, err
	}
	names = append(names, named.Items()...)
	values := object.MakeTuple(len(names))
	for i, name := range names {
		v := subject
		if !name.IsNil() {
			if v, err = matchAttr(t, subject, class, name, names[:i]); v.IsNil() || err != nil {
				return object.None, err
			}
		}
		values.Items()[i] = v
	}
	return values.Value(), nil
}

// positionalNames returns the attributes behind n positional sub-patterns. Nil stands for the subject itself.
func positionalNames(t *object.Thread, class *object.Type, n int) ([]object.Value, error) {
	if n == 0 {
		return nil, nil
	}
	declared, err := object.LookupAttr(t, class.Value(), nameMatchArgs)
	var names []object.Value
	switch tuple, ok := object.ExactTuple(declared.OrNone()); {
	case err != nil:
		return nil, err
	case ok:
		names = tuple.Items()
	case !declared.IsNil():
		return nil, object.TypeError.Errorf("%s.__match_args__ must be a tuple (got %s)", class.Name(), declared.TypeName())
	case class.Has(object.MatchSelf):
		names = []object.Value{object.Nil}
	}
	if n > len(names) {
		return nil, object.TypeError.Errorf("%s() accepts %d positional sub-pattern%s (%d given)", class.Name(), len(names), object.Plural(len(names)), n)
	}
	return names[:n:n], nil
}

func matchAttr(t *object.Thread, subject object.Value, class *object.Type, name object.Value, earlier []object.Value) (object.Value, error) {
	s, ok := object.ExactStr(name)
	if !ok {
		return object.Nil, object.TypeError.Errorf("__match_args__ elements must be strings (got %s)", name.TypeName())
	}
	if slices.ContainsFunc(earlier, func(v object.Value) bool {
		return !v.IsNil() && object.Unchecked[object.Str](v).String() == s.String()
	}) {
		return object.Nil, object.Raisef(t, object.TypeError, "%s() got multiple sub-patterns for attribute %v", class.Name(), name)
	}
	return object.LookupAttr(t, subject, s)
}

// A Verdict is what isinstance answers for as long as Revisions holds Revision.
type Verdict struct {
	Holds     bool
	Revisions *atomic.Int64
	Revision  int64
}

// ForeseeInstanceCheck returns what check, the __instancecheck__ of class's metaclass, would say of
// an instance of typ, if it is that of abstract classes and has said so before. _abc sets it.
var ForeseeInstanceCheck func(r *object.Runtime, check *object.Function, class, typ *object.Type) (verdict Verdict, known bool)

const fewKeys = 8

func areFewDistinctStrs(keys []object.Value) bool {
	for i, key := range keys {
		s, ok := object.ExactStr(key)
		if !ok || i == fewKeys {
			return false
		}
		for _, earlier := range keys[:i] {
			if object.Unchecked[object.Str](earlier).String() == s.String() {
				return false
			}
		}
	}
	return true
}

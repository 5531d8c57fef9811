package frontend

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

type node struct{ object.Header }

// nodeType is the base of each runtime's ast.AST, which programs may change.
var nodeType = object.NewType[node]("_ast.Node", object.ObjectType, object.Subclassable|object.HasDict)

func init() {
	nodeType.Define(object.Spec{
		Slots: object.Slots{Repr: nodeRepr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("AST($type, /, *args, **kwargs)", newNode)),
				bind.Init(bind.F3("AST($self, /, *args, **kwargs)", initNode)),
				bind.F1("__reduce__($self, /)", reduceNode),
				bind.F2("__replace__($self, /, **fields)", replaceFields).Doc("Return a copy of the node with some fields changed."),
				bind.DictAttr(),
			}
		},
	})
}

func newNode(t *object.Thread, cls *object.Type, _ *object.Tuple, _ *object.Dict) (object.Value, error) {
	return object.Alloc(t, cls), nil
}

// declared returns the items of a class's _fields or _attributes.
func declared(t *object.Thread, self object.Value, list *object.Str) ([]object.Value, error) {
	names, err := object.GetAttr(t, self.Type().Value(), list)
	if err != nil {
		return nil, err
	}
	return object.Collect(t, names)
}

func indexOf(t *object.Thread, names []object.Value, name object.Value) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	for i, other := range names {
		if same, err := object.Equal(t, other, name); same || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func setField(t *object.Thread, self, name, v object.Value) error {
	s, err := object.AttrName(name)
	if err != nil {
		return err
	}
	return object.SetAttr(t, self, s, v)
}

func entries(t *object.Thread, d *object.Dict) []object.Pair {
	if d == nil {
		return nil
	}
	return d.Pairs(t)
}

func initNode(t *object.Thread, self object.Value, args *object.Tuple, kwargs *object.Dict) (object.Value, error) {
	fields, err := declared(t, self, nameFields)
	if err != nil {
		return object.Nil, err
	}
	if n := len(fields); args.Len() > n {
		atMost := "at most "
		if n == 0 {
			atMost = ""
		}
		return object.Nil, object.TypeError.Errorf("%s constructor takes %s%d positional argument%s", self.Type().ShortName(), atMost, n, object.Plural(n))
	}
	given := make([]bool, len(fields))
	for i, v := range args.Items() {
		if err := setField(t, self, fields[i], v); err != nil {
			return object.Nil, err
		}
		given[i] = true
	}
	for _, kw := range entries(t, kwargs) {
		if err := initKeyword(t, self, kw, fields, given); err != nil {
			return object.Nil, err
		}
	}
	for i, name := range fields {
		if !given[i] {
			if err := initDefault(t, self, name); err != nil {
				return object.Nil, err
			}
		}
	}
	return object.None, nil
}

func initKeyword(t *object.Thread, self object.Value, kw object.Pair, fields []object.Value, given []bool) error {
	i, err := indexOf(t, fields, kw.Key)
	switch {
	case err != nil:
	case i < 0:
		err = checkAttribute(t, self, kw.Key)
	case given[i]:
		err = object.Raisef(t, object.TypeError, "%s got multiple values for argument %v", self.TypeName(), kw.Key)
	default:
		given[i] = true
	}
	if err != nil {
		return err
	}
	return setField(t, self, kw.Key, kw.Value)
}

func checkAttribute(t *object.Thread, self, name object.Value) error {
	attributes, err := declared(t, self, nameAttributes)
	if err != nil {
		return err
	}
	if i, err := indexOf(t, attributes, name); i >= 0 || err != nil {
		return err
	}
	return object.Warn(t, object.DeprecationWarning, "%s.__init__ got an unexpected keyword argument %s. "+
		"Support for arbitrary keyword arguments is deprecated and will be removed in Python 3.15.", self.TypeName(), object.SafeRepr(t, name))
}

// fieldType returns a field's annotation, or Nil. typed is false if the class has none at all.
func fieldType(t *object.Thread, self, name object.Value) (typ object.Value, typed bool, err error) {
	types, err := object.LookupAttr(t, self.Type().Value(), nameFieldTypes)
	if types.IsNil() || err != nil {
		return object.Nil, false, err
	}
	typ, err = object.LookupItem(t, types, name)
	return typ, true, err
}

func initDefault(t *object.Thread, self, name object.Value) error {
	const later = "This will become an error in Python 3.15."
	typ, typed, err := fieldType(t, self, name)
	switch {
	case !typed || err != nil:
		return err
	case typ.IsNil():
		return object.Warn(t, object.DeprecationWarning, "Field %s is missing from %s._field_types. "+later, object.SafeRepr(t, name), self.TypeName())
	case object.Hooks.UnionArgs(typ) != nil:
		return nil
	case typ.TypeName() == "types.GenericAlias":
		return setField(t, self, name, object.NewList(t).Value())
	}
	all, err := classesOf(t)
	if err != nil {
		return err
	}
	if context := syntax.Nodes().Declared[reflect.TypeFor[syntax.Context]()]; typ == all[context].Value() {
		return setField(t, self, name, all[context.Variants[syntax.Load]].only)
	}
	return object.Warn(t, object.DeprecationWarning, "%s.__init__ missing 1 required positional argument: %s. "+later, self.TypeName(), object.SafeRepr(t, name))
}

// reduceNode passes None for the leading fields, so that unpickling warns of nothing.
func reduceNode(t *object.Thread, self object.Value) (object.Value, error) {
	fields, err := declared(t, self, nameFields)
	if err != nil {
		return object.Nil, err
	}
	state := object.InstanceDict(t, self)
	var args []object.Value
	for _, name := range fields {
		v, err := state.Get(t, name)
		if err != nil {
			return object.Nil, err
		}
		if v.IsNil() {
			break
		}
		args = append(args, object.None)
	}
	return object.NewTuple(self.Type().Value(), object.NewTuple(args...).Value(), state.Value()).Value(), nil
}

func replaceFields(t *object.Thread, self object.Value, changes *object.Dict) (object.Value, error) {
	fields, err := declared(t, self, nameFields)
	if err != nil {
		return object.Nil, err
	}
	attributes, err := declared(t, self, nameAttributes)
	if err != nil {
		return object.Nil, err
	}
	values, err := replacedValues(t, self, slices.Concat(fields, attributes), changes)
	if err != nil {
		return object.Nil, err
	}
	if err := checkComplete(t, self, fields, values); err != nil {
		return object.Nil, err
	}
	return object.CallDict(t, self.Type().Value(), nil, values)
}

// replacedValues returns the values that self has for names, with the changes made.
func replacedValues(t *object.Thread, self object.Value, names []object.Value, changes *object.Dict) (*object.Dict, error) {
	values := object.NewDict(t)
	for _, name := range names {
		v, err := object.InstanceDict(t, self).Get(t, name)
		if err == nil && !v.IsNil() {
			err = values.Set(t, name, v)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, change := range entries(t, changes) {
		i, err := indexOf(t, names, change.Key)
		if err == nil && i < 0 {
			err = object.Raisef(t, object.TypeError, "%s.__replace__ got an unexpected keyword argument %v.", self.TypeName(), change.Key)
		}
		if err == nil {
			err = values.Set(t, change.Key, change.Value)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func checkComplete(t *object.Thread, self object.Value, fields []object.Value, values *object.Dict) error {
	var missing []string
	for _, name := range fields {
		v, err := values.Get(t, name)
		if err != nil {
			return err
		}
		typ, _, err := fieldType(t, self, name)
		if err != nil {
			return err
		}
		if v.IsNil() && (typ.IsNil() || object.Hooks.UnionArgs(typ) == nil) {
			missing = append(missing, object.SafeRepr(t, name))
		}
	}
	if missing == nil {
		return nil
	}
	slices.Sort(missing)
	return object.TypeError.Errorf("%s.__replace__ missing %d keyword argument%s: %s.",
		self.TypeName(), len(missing), object.Plural(len(missing)), strings.Join(missing, ", "))
}

package builtins

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	nameMetaclass  = object.Intern("metaclass")
	nameMROEntries = object.Intern("__mro_entries__")
	nameOrigBases  = object.Intern("__orig_bases__")
	namePrepare    = object.Intern("__prepare__")
)

func classMembers() []object.Member {
	return []object.Member{
		bind.Raw("__build_class__(func, name, /, *bases, **kwds)", buildClass).Doc("Carry out a class statement."),
		bind.F2("isinstance(obj, class_or_tuple, /)", func(t *object.Thread, v, cls object.Value) (object.Value, error) {
			verdict, err := object.IsInstance(t, v, cls)
			return object.Bool(verdict), err
		}).Doc("Return whether an object is an instance of a class, or of any in a tuple or union."),
		bind.F2("issubclass(cls, class_or_tuple, /)", func(t *object.Thread, derived, cls object.Value) (object.Value, error) {
			verdict, err := object.IsSubclass(t, derived, cls)
			return object.Bool(verdict), err
		}).Doc("Return whether cls is or derives from a class, or any in a tuple or union."),
	}
}

// A classStatement holds the operands of one.
type classStatement struct {
	body              *object.Function
	name, meta        object.Value
	written, resolved *object.Tuple // the bases
	keywords          *object.Dict
}

func buildClass(t *object.Thread, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
	positional, _ := object.SplitArgs(args, kw)
	switch {
	case len(positional) < 2:
		return object.Nil, object.TypeError.Errorf("__build_class__: not enough arguments")
	case !args[0].Is(object.FunctionType):
		return object.Nil, object.TypeError.Errorf("__build_class__: func must be a function")
	case !object.IsStr(args[1]):
		return object.Nil, object.TypeError.Errorf("__build_class__: name is not a string")
	}
	c := classStatement{
		body: object.Unchecked[object.Function](args[0]), name: args[1],
		written: object.NewTuple(positional[2:]...), keywords: object.KeywordDict(t, args, kw),
	}
	if c.resolved, err = resolveBases(t, c.written); err != nil {
		return object.Nil, err
	}
	if c.meta, err = chooseMetaclass(c.keywords.DeleteStr(t, nameMetaclass), c.resolved); err != nil {
		return object.Nil, err
	}
	return c.run(t)
}

// resolveBases applies __mro_entries__ (PEP 560). It returns written itself if no base has it.
func resolveBases(t *object.Thread, written *object.Tuple) (*object.Tuple, error) {
	var bases []object.Value
	changed := false
	for _, base := range written.Items() {
		entries, err := mroEntries(t, base, written)
		switch {
		case err != nil:
			return nil, err
		case entries == nil:
			bases = append(bases, base)
		default:
			bases, changed = slices.Concat(bases, entries.Items()), true
		}
	}
	if !changed {
		return written, nil
	}
	return object.NewTuple(bases...), nil
}

// mroEntries returns the classes that base stands for, or nil if it stands for itself.
func mroEntries(t *object.Thread, base object.Value, written *object.Tuple) (*object.Tuple, error) {
	if _, isClass := object.AsType(base); isClass {
		return nil, nil
	}
	method, err := object.LookupAttr(t, base, nameMROEntries)
	if err != nil || method.IsNil() {
		return nil, err
	}
	result, err := object.Call(t, method, written.Value())
	if err != nil {
		return nil, err
	}
	entries, ok := object.AsTuple(result)
	if !ok {
		return nil, object.TypeError.Errorf("__mro_entries__ must return a tuple")
	}
	return entries, nil
}

func chooseMetaclass(given object.Value, bases *object.Tuple) (object.Value, error) {
	if given.IsNil() {
		given = object.TypeType.Value()
		if bases.Len() > 0 {
			given = bases.At(0).Type().Value()
		}
	}
	meta, isClass := object.AsType(given)
	if !isClass {
		return given, nil
	}
	meta, err := object.WinningMetaclass(meta, bases.Items())
	return meta.Value(), err
}

func (c *classStatement) run(t *object.Thread) (object.Value, error) {
	// The bases may be new, and must look alive while the body runs.
	defer t.Pop(t.Hold(c.resolved.Value()))
	namespace, err := c.prepare(t)
	if err != nil {
		return object.Nil, err
	}
	if d, ok := object.ExactDict(namespace); ok {
		d.Expect(t, len(c.body.Code.Load().Complete().Names))
	}
	cell, err := vm.RunClassBody(t, c.body, namespace)
	if err == nil && c.resolved != c.written {
		err = object.SetItem(t, namespace, nameOrigBases.Value(), c.written.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	class, err := object.CallDict(t, c.meta, []object.Value{c.name, c.resolved.Value(), namespace}, c.keywords)
	if err != nil {
		return object.Nil, err
	}
	return class, c.checkClassCell(t, cell, class)
}

func (c *classStatement) prepare(t *object.Thread) (object.Value, error) {
	prepare, err := object.LookupAttr(t, c.meta, namePrepare)
	if err != nil || prepare.IsNil() {
		return object.NewDict(t).Value(), err
	}
	namespace, err := object.CallDict(t, prepare, []object.Value{c.name, c.resolved.Value()}, c.keywords)
	if err == nil && !isMapping(namespace) {
		metaName := "<metaclass>"
		if meta, ok := object.AsType(c.meta); ok {
			metaName = meta.Name()
		}
		err = object.TypeError.Errorf("%s.__prepare__() must return a mapping, not %s", metaName, namespace.TypeName())
	}
	return namespace, err
}

func isMapping(v object.Value) bool { return v.Type().Slots().GetItem != nil }

// checkClassCell makes sure that the methods' __class__ is the class.
func (c *classStatement) checkClassCell(t *object.Thread, v, class object.Value) error {
	cell, hasCell := object.AsCell(v.OrNone())
	if _, isClass := object.AsType(class); !hasCell || !isClass {
		return nil
	}
	switch content := cell.Content.Load(); content {
	case class:
		return nil
	case object.Nil:
		return object.Raisef(t, object.RuntimeError, "__class__ not set defining %v as %v. Was __classcell__ propagated to type.__new__?", c.name, class)
	default:
		return object.Raisef(t, object.TypeError, "__class__ set to %v defining %v as %v", content, c.name, class)
	}
}

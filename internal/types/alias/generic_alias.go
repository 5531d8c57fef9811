// Package alias implements the objects that type expressions make: generic
// aliases, unions, type parameters and type aliases. They refer to each other, so
// the _typing module that exposes most of them is here too.
package alias

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// genericAlias is origin[args], or *origin[args] if it is unpacked.
type genericAlias struct {
	object.Header
	arguments
	origin   value
	unpacked bool
}

// aliasIterator yields its alias once, unpacked.
type aliasIterator struct {
	object.Header
	alias object.Ref[genericAlias]
}

var (
	genericAliasType  = object.NewType[genericAlias]("types.GenericAlias", object.ObjectType, object.Subclassable|object.WeakRefable|object.MappingOnly)
	aliasIteratorType = object.NewType[aliasIterator]("generic_alias_iterator", object.ObjectType, 0)

	nameOrigClass = object.Intern("__orig_class__")
)

// An alias forwards every attribute to its origin except these, which it has
// itself, and those that would make it pass for its origin.
var (
	ownAttributes = []string{
		"__class__", "__origin__", "__args__", "__unpacked__", "__parameters__",
		"__typing_unpacked_tuple_args__", "__mro_entries__", "__reduce_ex__", "__reduce__",
	}
	blockedAttributes = []string{"__bases__", "__copy__", "__deepcopy__"}
)

func init() {
	object.Hooks.GenericAlias = func(t *thread, origin, args value) (value, error) {
		return newGenericAlias(t, genericAliasType, origin, args)
	}
	slots := object.Slots{
		Repr: aliasRepr, Hash: aliasHash, Compare: aliasCompare, Call: aliasCall, GetItem: aliasGetItem,
		GetAttr: aliasGetAttr, NoAttr: aliasNoAttr, Iter: aliasIter,
	}
	slots.Binary[object.Or] = typeOr
	genericAliasType.Define(object.Spec{
		Doc:   "A class with type arguments, such as list[int] (PEP 585).",
		Slots: slots, Members: aliasMembers,
	})
	aliasIteratorType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: aliasNext},
		Members: func() []object.Member {
			return []object.Member{bind.F1("__reduce__($self, /)", reduceAliasIterator)}
		},
	})
}

func aliasMembers() []object.Member {
	return []object.Member{
		bind.New(bind.F3("GenericAlias($type, origin, args, /)", newGenericAlias)),
		bind.F2("__mro_entries__($self, bases, /)", func(_ *thread, a *genericAlias, _ value) (value, error) {
			return tuple(a.origin), nil
		}),
		refusal("__instancecheck__", "isinstance() argument 2 cannot be a parameterized generic"),
		refusal("__subclasscheck__", "issubclass() argument 2 cannot be a parameterized generic"),
		bind.F1("__reduce__($self, /)", reduceAlias),
		bind.F1("__dir__($self, /)", aliasDir),
		bind.ReadOnly("__origin__", func(a *genericAlias) value { return a.origin }),
		bind.ReadOnly("__args__", func(a *genericAlias) value { return a.args.Value() }),
		bind.ReadOnly("__unpacked__", func(a *genericAlias) value { return object.Bool(a.unpacked) }),
		bind.Getter("__parameters__", func(t *thread, a *genericAlias) (value, error) { return a.parametersValue(t) }),
		bind.Getter("__typing_unpacked_tuple_args__", func(_ *thread, a *genericAlias) (value, error) {
			if a.unpacked && a.origin == object.TupleType.Value() {
				return a.args.Value(), nil
			}
			return object.None, nil
		}),
	}
}

// refusal declares a method of one argument that always raises TypeError.
func refusal(name, message string) bind.Def {
	return bind.F2(name+"($self, object, /)", func(*thread, value, value) (value, error) {
		return object.Nil, object.TypeError.Errorf("%s", message)
	})
}

func tuple(items ...value) value { return object.NewTuple(items...).Value() }

// asArguments returns a subscript as a tuple.
func asArguments(v value) *object.Tuple {
	if args, ok := object.AsTuple(v); ok {
		return args
	}
	return object.NewTuple(v)
}

func newGenericAlias(t *thread, cls *object.Type, origin, args value) (value, error) {
	a := object.New[genericAlias](t, cls)
	a.origin, a.args = origin, asArguments(args)
	return a.Value(), nil
}

func (a *genericAlias) with(args *object.Tuple, unpacked bool) *genericAlias {
	return &genericAlias{Header: genericAliasType.ObjectHeader(), arguments: arguments{args: args}, origin: a.origin, unpacked: unpacked}
}

func aliasRepr(t *thread, v value) (value, error) {
	a := object.Unchecked[genericAlias](v)
	origin, err := typeRepr(t, a.origin)
	if err != nil {
		return object.Nil, err
	}
	if a.unpacked {
		origin = "*" + origin
	}
	args := "()"
	if a.args.Len() > 0 {
		args, err = joinReprs(t, a.args.Items(), ", ", argumentRepr)
	}
	return object.NewStr(origin + "[" + args + "]").Value(), err
}

// argumentRepr looks inside a list, which holds the parameter types of a callable.
func argumentRepr(t *thread, v value) (string, error) {
	if list, ok := object.ExactList(v); ok {
		items, err := joinReprs(t, list.Snapshot(t), ", ", typeRepr)
		return "[" + items + "]", err
	}
	return typeRepr(t, v)
}

func aliasHash(t *thread, v value) (int64, error) {
	a := object.Unchecked[genericAlias](v)
	return object.HashItems(t, []value{a.origin, a.args.Value()})
}

func aliasCompare(t *thread, v, w value, op object.CompareOp) (value, error) {
	a := object.Unchecked[genericAlias](v)
	b, ok := object.Cast[genericAlias](w, genericAliasType)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	return object.Compare(t, a.identity(), b.identity(), op)
}

func (a *genericAlias) identity() value {
	return tuple(object.Bool(a.unpacked), a.origin, a.args.Value())
}

func aliasCall(t *thread, callee value, args []value, kw *object.Tuple) (value, error) {
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	result, err := object.CallKw(t, object.Unchecked[genericAlias](callee).origin, args, kw)
	if err != nil {
		return object.Nil, err
	}
	err = object.SetAttr(t, result, nameOrigClass, callee)
	if object.ErrorIs(err, object.AttributeError) || object.ErrorIs(err, object.TypeError) {
		err = nil
	}
	return result, err
}

func aliasGetItem(t *thread, v, item value) (value, error) {
	a := object.Unchecked[genericAlias](v)
	args, err := a.substitute(t, v, item)
	if err != nil {
		return object.Nil, err
	}
	return a.with(args, a.unpacked).Value(), nil
}

func isForwarded(name *object.Str) bool {
	return !slices.Contains(ownAttributes, name.String()) && !slices.Contains(blockedAttributes, name.String())
}

// owner returns the object that answers for a forwarded attribute. Aliases can be
// each other's origins to any depth.
func (a *genericAlias) owner() value {
	for a.origin.Is(genericAliasType) {
		a = object.Unchecked[genericAlias](a.origin)
	}
	return a.origin
}

func aliasGetAttr(t *thread, v value, name *object.Str) (value, error) {
	if isForwarded(name) {
		return object.LookupAttr(t, object.Unchecked[genericAlias](v).owner(), name)
	}
	return object.GenericGetAttr(t, v, name)
}

func aliasNoAttr(t *thread, v value, name *object.Str) error {
	if isForwarded(name) {
		return object.NoAttribute(t, object.Unchecked[genericAlias](v).owner(), name)
	}
	return object.AttributeError.Errorf("'%s' object has no attribute '%s'", v.TypeName(), name)
}

func aliasDir(t *thread, a *genericAlias) (value, error) {
	listed, err := callImported(t, "builtins", "dir", a.origin)
	if err != nil {
		return object.Nil, err
	}
	names := object.NewList(t, object.StrTuple(ownAttributes...).Items()...)
	return names.Value(), object.Each(t, listed, func(item value) error {
		if name, ok := object.AsStr(item); !ok || isForwarded(name) {
			names.Append(t, item)
		}
		return nil
	})
}

func reduceAlias(t *thread, a *genericAlias) (value, error) {
	if !a.unpacked {
		return tuple(a.Type().Value(), tuple(a.origin, a.args.Value())), nil
	}
	next, err := object.ImportFrom(t, "builtins", "next")
	return tuple(next, tuple(a.with(a.args, false).iterator())), err
}

func (a *genericAlias) iterator() value {
	return (&aliasIterator{Header: aliasIteratorType.ObjectHeader(), alias: object.RefOf(a)}).Value()
}

func aliasIter(_ *thread, v value) (value, error) {
	return object.Unchecked[genericAlias](v).iterator(), nil
}

func aliasNext(_ *thread, v value) (value, error) {
	it := object.Unchecked[aliasIterator](v)
	a := it.alias.Load()
	if a == nil || !it.alias.CompareAndSwap(a, nil) {
		return object.Nil, nil
	}
	return a.with(a.args, true).Value(), nil
}

func reduceAliasIterator(t *thread, it *aliasIterator) (value, error) {
	iter, err := object.ImportFrom(t, "builtins", "iter")
	if a := it.alias.Load(); a != nil {
		return tuple(iter, tuple(a.Value())), err
	}
	return tuple(iter, tuple(tuple())), err
}

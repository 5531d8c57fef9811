package alias

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// union is A | B. Its members are distinct, and their order only shows in its repr.
type union struct {
	object.Header
	arguments
	// hashable holds members as its keys, and unhashable the others. Both are nil for a few ordinary classes.
	hashable   *object.Dict
	unhashable []value
}

var unionType = object.NewType[union]("typing.Union", object.ObjectType, object.WeakRefable|object.MappingOnly)

func init() {
	object.Hooks.Union = typeOr
	object.Hooks.UnionArgs = func(v value) *object.Tuple {
		if u, ok := object.Cast[union](v, unionType); ok {
			return u.args
		}
		return nil
	}
	slots := object.Slots{Repr: unionRepr, Hash: unionHash, Compare: unionCompare, GetItem: unionGetItem, GetAttr: unionGetAttr}
	slots.Binary[object.Or] = checkedOr
	unionType.Define(object.Spec{Doc: "A choice between types, such as int | str (PEP 604).", Slots: slots, Members: unionMembers})
}

func unionMembers() []object.Member {
	constant := func(name string, v value) bind.Attr {
		return bind.Getter(name, func(*thread, value) (value, error) { return v, nil })
	}
	return []object.Member{
		bind.F2("__class_getitem__($type, object, /)", func(t *thread, _, item value) (value, error) {
			return makeUnion(t, asArguments(item).Items()...)
		}),
		bind.F2("__mro_entries__($self, object, /)", func(t *thread, self, _ value) (value, error) {
			return object.Nil, object.Raisef(t, object.TypeError, "Cannot subclass %v", self)
		}),
		bind.ReadOnly("__args__", func(u *union) value { return u.args.Value() }),
		bind.Getter("__parameters__", func(t *thread, u *union) (value, error) { return u.parametersValue(t) }),
		constant("__name__", object.Intern("Union").Value()),
		constant("__qualname__", object.Intern("Union").Value()),
		constant("__origin__", unionType.Value()),
	}
}

// isPlainMember reports whether v can be in a union without typing's checks.
func isPlainMember(v value) bool {
	return v.IsNone() || isClass(v) || v.IsA(genericAliasType) || v.Is(unionType) || v.Is(typeAliasType)
}

// typeOr is a | b where either may be something else that defines the operator.
func typeOr(t *thread, a, b value) (value, error) {
	if !isPlainMember(a) || !isPlainMember(b) {
		return object.NotImplemented, nil
	}
	return makeUnion(t, a, b)
}

func checkedOr(t *thread, a, b value) (value, error) { return makeUnion(t, a, b) }

// ordinaryClasses returns the distinct members of a union of few, if all are instances of type itself.
func ordinaryClasses(members []value) *object.Tuple {
	classes := make([]value, 0, 8)
	for i, m := range members {
		inner := members[i : i+1]
		if u, isUnion := object.Cast[union](m, unionType); isUnion {
			inner = u.args.Items()
		}
		for _, class := range inner {
			if class.IsNone() {
				class = object.NoneType.Value()
			}
			if !class.Is(object.TypeType) || len(classes) == cap(classes) {
				return nil
			} else if !slices.Contains(classes, class) {
				classes = append(classes, class)
			}
		}
	}
	return object.NewTuple(classes...)
}

// hashed returns the members that can be hashed, as keys.
func (u *union) hashed(t *thread) *object.Dict {
	if u.hashable != nil {
		return u.hashable
	}
	classes := object.NewDict(t)
	for _, class := range u.args.Items() {
		_ = classes.Set(t, class, object.None) // type's own hash cannot fail
	}
	return classes
}

func makeUnion(t *thread, members ...value) (value, error) {
	if classes := ordinaryClasses(members); classes != nil && classes.Len() > 1 {
		u := object.NewPlain[union](unionType)
		u.args = classes
		return u.Value(), nil
	}
	b := unionBuilder{union: &union{Header: unionType.ObjectHeader(), hashable: object.NewDict(t)}}
	if err := b.addAll(t, members); err != nil {
		return object.Nil, err
	}
	switch len(b.members) {
	case 0:
		return object.Nil, object.TypeError.Errorf("Cannot take a Union of no types.")
	case 1:
		return b.members[0], nil
	}
	b.args = object.NewTuple(b.members...)
	return b.Value(), nil
}

type unionBuilder struct {
	*union
	members []value
}

func (b *unionBuilder) addAll(t *thread, members []value) (err error) {
	for _, m := range members {
		switch inner, isUnion := object.Cast[union](m, unionType); {
		case isUnion:
			err = b.addAll(t, inner.args.Items())
		case isPlainMember(m) && !m.IsNone():
			err = b.add(t, m)
		default:
			if m, err = checkType(t, m, "Union[arg, ...]: each arg must be a type."); err == nil {
				err = b.add(t, m)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *unionBuilder) add(t *thread, member value) error {
	hash, err := object.Hash(t, member)
	if err == nil {
		count := b.hashable.Len()
		if err := b.hashable.SetHashed(t, member, hash, object.None); err != nil || b.hashable.Len() == count {
			return err
		}
	} else if seen, err := object.Contains(t, tuple(b.unhashable...), member); err != nil || seen {
		return err
	} else {
		b.unhashable = append(b.unhashable, member)
	}
	b.members = append(b.members, member)
	return nil
}

func unionRepr(t *thread, v value) (value, error) {
	text, err := joinReprs(t, object.Unchecked[union](v).args.Items(), " | ", typeRepr)
	return object.NewStr(text).Value(), err
}

func unionHash(t *thread, v value) (int64, error) {
	u := object.Unchecked[union](v)
	if n := len(u.unhashable); n > 0 {
		if _, err := object.HashItems(t, u.unhashable); err != nil {
			return 0, err
		}
		return 0, object.TypeError.Errorf("union contains %d unhashable elements", n)
	}
	var hashes []int64
	for _, p := range u.hashed(t).Pairs(t) {
		hashes = append(hashes, p.Hash)
	}
	slices.Sort(hashes)
	items := make([]value, len(hashes))
	for i, h := range hashes {
		items[i] = object.Int64(h)
	}
	return object.HashItems(t, items)
}

func unionCompare(t *thread, v, w value, op object.CompareOp) (value, error) {
	other, ok := object.Cast[union](w, unionType)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	equal, err := object.Unchecked[union](v).equal(t, other)
	return object.Bool(equal == (op == object.Eq)), err
}

func (u *union) equal(t *thread, other *union) (bool, error) {
	if len(u.unhashable) != len(other.unhashable) {
		return false, nil
	}
	equal, err := object.Equal(t, u.hashed(t).Value(), other.hashed(t).Value())
	for i := 0; equal && err == nil && i < len(u.unhashable); i++ {
		equal, err = object.Contains(t, tuple(other.unhashable...), u.unhashable[i])
	}
	return equal, err
}

func unionGetItem(t *thread, v, item value) (value, error) {
	members, err := object.Unchecked[union](v).substitute(t, v, item)
	if err != nil {
		return object.Nil, err
	}
	return makeUnion(t, members.Items()...)
}

func unionGetAttr(t *thread, v value, name *object.Str) (value, error) {
	if name.String() == nameModule.String() {
		return unionType.ModuleName(), nil
	}
	return object.GenericGetAttr(t, v, name)
}

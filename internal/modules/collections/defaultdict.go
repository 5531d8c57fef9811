package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type defaultDict struct {
	object.Dict
	factory object.Field
}

var (
	defaultDictType = object.NewType[defaultDict]("collections.defaultdict", object.DictType, object.Subclassable)
	nameInit        = object.Intern("__init__")
)

func init() {
	collection.DefaultDict.Type = defaultDictType
	collection.DefaultDict.Missing = func(t *object.Thread, d, key object.Value) (object.Value, error) {
		if err := t.Enter(" while calling a Python object"); err != nil {
			return object.Nil, err
		}
		defer t.Leave()
		return makeMissing(t, object.Unchecked[defaultDict](d), key)
	}
	slots := object.Slots{Repr: defaultDictRepr}
	slots.Binary[object.Or] = defaultDictUnion
	defaultDictType.Define(object.Spec{
		Doc:   "A dict that calls default_factory to make the value of a missing key.\nThe other arguments are as for dict.",
		Slots: slots,
		Members: func() []object.Member {
			return []object.Member{
				bind.Init(bind.Raw("defaultdict($self, /, *args, **kwargs)", initDefaultDict)),
				bind.F2("__missing__($self, key, /)", makeMissing).Doc("Set key to a new default unless it has a value by then, and return its value."),
				bind.F1("copy($self, /)", copyDefaultDict).Doc("Return a defaultdict with the same factory and entries."),
				bind.F1("__copy__($self, /)", copyDefaultDict),
				bind.F1("__reduce__($self, /)", reduceDefaultDict),
				bind.Field("default_factory", func(d *defaultDict) *object.Field { return &d.factory }),
				bind.ClassGetItem(),
			}
		},
	})
}

func initDefaultDict(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	self, factory := args[0], object.None
	args = args[1:]
	if given, _ := object.SplitArgs(args, kw); len(given) > 0 {
		factory, args = args[0], args[1:]
	}
	if !factory.IsNone() && !object.Callable(factory) {
		return object.Nil, object.TypeError.Errorf("first argument must be callable or None")
	}
	object.Unchecked[defaultDict](self).factory.Store(factory)
	if len(args) == 0 {
		return object.None, nil
	}
	return object.CallFoundKw(t, object.DictType.Lookup(nameInit), self, args, kw)
}

func makeMissing(t *object.Thread, d *defaultDict, key object.Value) (object.Value, error) {
	factory := d.factory.Load()
	if factory.IsNilOrNone() {
		return object.Nil, object.KeyErrorFor(key)
	}
	value, err := object.Call0(t, factory)
	if err != nil {
		return object.Nil, err
	}
	return d.SetDefault(t, key, value)
}

// like returns a mapping of d's type and factory, with the entries of source.
func (d *defaultDict) like(t *object.Thread, source object.Value) (object.Value, error) {
	return object.Call(t, d.Type().Value(), d.factory.Load().OrNone(), source)
}

func copyDefaultDict(t *object.Thread, d *defaultDict) (object.Value, error) {
	return d.like(t, d.Value())
}

func defaultDictUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	self, other := a, b
	if !defaultDictType.Accepts(a) {
		self, other = b, a
	}
	if _, ok := object.AsDict(other); !ok {
		return object.NotImplemented, nil
	}
	result, err := object.Unchecked[defaultDict](self).like(t, a)
	if err != nil {
		return object.Nil, err
	}
	d, ok := object.AsDict(result)
	if !ok {
		return object.Nil, object.TypeError.Errorf("%s() did not return a dict", self.TypeName())
	}
	return result, d.Merge(t, b)
}

func defaultDictRepr(t *object.Thread, v object.Value) (object.Value, error) {
	entries, err := object.DictType.Slots().Repr(t, v)
	if err != nil {
		return object.Nil, err
	}
	// The factory may be a method of v.
	factory := object.Unchecked[defaultDict](v).factory.Load().OrNone()
	shown, err := collection.GuardedRepr(t, factory, "...", func(b *collection.Text) { b.Repr(factory) })
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%s(%s, %s)", v.Type().ShortName().String(), shown, entries)
}

func reduceDefaultDict(t *object.Thread, d *defaultDict) (object.Value, error) {
	args := collection.Tuple()
	if factory := d.factory.Load(); !factory.IsNilOrNone() {
		args = collection.Tuple(factory)
	}
	return reduceMapping(t, d.Value(), args, object.None)
}

func reduceMapping(t *object.Thread, mapping, args, state object.Value) (object.Value, error) {
	items, err := object.CallMethod(t, mapping, nameItems)
	if err == nil {
		items, err = object.Iter(t, items)
	}
	if err != nil {
		return object.Nil, err
	}
	return collection.Tuple(mapping.Type().Value(), args, state, object.None, items), nil
}

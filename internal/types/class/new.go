package class

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// newClass is type.__new__(meta, name, bases, namespace, **keywords).
func newClass(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	meta := object.Unchecked[object.Type](args[0])
	positional, keywords := object.SplitArgs(args[1:], kw)
	name, baseTuple, namespace, err := parseArguments(positional)
	if err == nil {
		err = rejectMROEntries(t, baseTuple)
	}
	if err != nil {
		return object.Nil, err
	}
	winner, err := object.WinningMetaclass(meta, baseTuple.Items())
	if err != nil {
		return object.Nil, err
	}
	if winner != meta && !winner.InheritsFromGo(object.TypeType, nameNew) {
		construct, err := object.GetAttr(t, winner.Value(), nameNew)
		if err != nil {
			return object.Nil, err
		}
		return object.CallPrepended(t, construct, winner.Value(), args[1:], kw)
	}
	typ, err := create(t, winner, name, baseTuple, namespace.SharedCopy(t))
	if err == nil {
		typ.KeepBasesTuple(baseTuple)
		err = announceNames(t, typ)
	}
	if err != nil {
		return object.Nil, err
	}
	return typ.Value(), announceSubclass(t, typ, keywords, kw)
}

func parseArguments(args []object.Value) (*object.Str, *object.Tuple, *object.Dict, error) {
	if len(args) != 3 {
		return nil, nil, nil, object.TypeError.Errorf("type.__new__() takes exactly 3 arguments (%d given)", len(args))
	}
	name, ok := object.AsStr(args[0])
	if !ok {
		return nil, nil, nil, bind.WrongType("type.__new__() argument 1", "str", args[0])
	}
	bases, ok := object.AsTuple(args[1])
	if !ok {
		return nil, nil, nil, bind.WrongType("type.__new__() argument 2", "tuple", args[1])
	}
	namespace, ok := object.AsDict(args[2])
	if !ok {
		return nil, nil, nil, bind.WrongType("type.__new__() argument 3", "dict", args[2])
	}
	return name, bases, namespace, nil
}

func rejectMROEntries(t *object.Thread, bases *object.Tuple) error {
	for _, base := range bases.Items() {
		if _, ok := object.AsType(base); ok {
			continue
		}
		if entries, err := object.LookupAttr(t, base, nameMROEntries); err != nil {
			return err
		} else if !entries.IsNil() {
			return object.TypeError.Errorf("type() doesn't support MRO entry resolution; use types.new_class()")
		}
	}
	return nil
}

func baseList(tuple *object.Tuple) ([]*object.Type, error) {
	if tuple.Len() == 0 {
		return []*object.Type{object.ObjectType}, nil
	}
	bases := make([]*object.Type, tuple.Len())
	for i, item := range tuple.Items() {
		var ok bool
		if bases[i], ok = object.AsType(item); !ok {
			return nil, object.TypeError.Errorf("bases must be types")
		}
	}
	return bases, nil
}

// create makes a complete class, whose namespace is dict.
func create(t *object.Thread, meta *object.Type, name *object.Str, baseTuple *object.Tuple, dict *object.Dict) (*object.Type, error) {
	bases, err := baseList(baseTuple)
	if err != nil {
		return nil, err
	}
	base, err := bestBase(bases)
	if err != nil {
		return nil, err
	}
	added, err := planAdditions(t, name.String(), bases, base, dict)
	if err != nil {
		return nil, err
	}
	qualName, err := takeQualName(t, dict, name)
	if err != nil {
		return nil, err
	}
	classCell, dictCell := dict.DeleteStr(t, nameClassCell), dict.DeleteStr(t, nameClassDictCell)
	typ := object.NewHeapType(t, meta, name, bases, base, dict, object.ClassLayout{Slots: len(added.slots), Flags: added.flags})
	typ.SetNames(name, qualName)
	if err := completeNamespace(t, typ, &added); err != nil {
		return nil, err
	}
	if err := fillCell(t, nameClassCell, classCell, typ.Value()); err != nil {
		return nil, err
	}
	if err := fillCell(t, nameClassDictCell, dictCell, dict.Value()); err != nil {
		return nil, err
	}
	return typ, inherit(t, typ)
}

func takeQualName(t *object.Thread, dict *object.Dict, name *object.Str) (*object.Str, error) {
	if err := checkName(t, name); err != nil {
		return nil, err
	}
	given := dict.DeleteStr(t, nameQualName)
	if given.IsNil() {
		return name, nil
	}
	qualName, ok := object.AsStr(given)
	if !ok {
		return nil, object.TypeError.Errorf("type __qualname__ must be a str, not %s", given.TypeName())
	}
	return qualName, nil
}

// completeNamespace adds what every class has, and the decorators that go without saying.
func completeNamespace(t *object.Thread, typ *object.Type, added *additions) error {
	dict := typ.Dict()
	if dict.GetStr(nameModule).IsNil() {
		if caller := vm.Caller(t, 0); caller != nil {
			if module := caller.Globals().GetStr(nameName); !module.IsNil() {
				dict.SetStr(t, nameModule, module)
			}
		}
	}
	decorate(t, dict, nameNew, object.StaticMethodType)
	decorate(t, dict, nameInitSubclass, object.ClassMethodType)
	decorate(t, dict, nameClassGetItem, object.ClassMethodType)
	added.describe(t, typ)
	setDefault(t, dict, nameDoc, object.None)
	if !dict.GetStr(nameEq).IsNil() {
		setDefault(t, dict, nameHash, object.None)
	}
	if doc, ok := object.AsStr(dict.GetStr(nameDoc)); ok {
		return checkEncodable(t, doc)
	}
	return nil
}

func decorate(t *object.Thread, dict *object.Dict, name *object.Str, decorator *object.Type) {
	if fn := dict.GetStr(name).OrNone(); fn.Is(object.FunctionType) {
		dict.SetStr(t, name, object.NewDecorated(t, decorator, fn))
	}
}

func fillCell(t *object.Thread, name *object.Str, given, content object.Value) error {
	if given.IsNil() {
		return nil
	}
	cell, ok := object.AsCell(given)
	if !ok {
		return object.Raisef(t, object.TypeError, "%s must be a nonlocal cell, not %v", name, given.Type().Value())
	}
	cell.Set(t, content)
	return nil
}

// inherit gives a new class its MRO and what follows from it.
func inherit(t *object.Thread, typ *object.Type) error {
	order, err := resolveMRO(t, typ)
	if err != nil {
		return err
	}
	if typ.MRO() == nil { // or else its mro method has assigned to __bases__
		setMRO(t, typ, order)
	}
	typ.SetFlags(object.MatchSequence|object.MatchMapping, false)
	for _, ancestor := range order[1:] {
		if kind := ancestor.CollectionKind(); kind != 0 {
			typ.SetFlags(kind, true)
			break
		}
	}
	for key := range typ.Dict().All {
		if !object.IsStr(key) {
			return object.Warn(t, object.RuntimeWarning, "non-string key in the __dict__ of class %s", typ.Name())
		}
	}
	return nil
}

// announceNames calls __set_name__ on the attributes that have it.
func announceNames(t *object.Thread, typ *object.Type) error {
	var named []object.Pair
	for name, v := range typ.Dict().All {
		// A class written in Python may gain the method from an earlier call.
		if class := v.Type(); class != object.FunctionType && (class.Has(object.Heap) || !class.Lookup(nameSetName).IsNil()) {
			named = append(named, object.Pair{Key: name, Value: v})
		}
	}
	for _, pair := range named {
		if _, err := object.CallSpecial(t, pair.Value, nameSetName, typ.Value(), pair.Key); err != nil {
			return object.AddNote(t, err, "Error calling __set_name__ on '%s' instance %s in '%s'",
				pair.Value.TypeName(), object.SafeRepr(t, pair.Key), typ.Name())
		}
	}
	return nil
}

func announceSubclass(t *object.Thread, typ *object.Type, keywords []object.Value, kw *object.Tuple) error {
	if !slices.Contains(typ.MRO(), typ) {
		return object.TypeError.Errorf("super(type, obj): obj (type %[1]s) is not an instance or subtype of type (%[1]s).", typ.Name())
	}
	hook, err := object.GetAttr(t, object.NewSuper(typ, typ, typ.Value()), nameInitSubclass)
	if err != nil {
		return err
	}
	if b, ok := object.AsBuiltin(hook); ok && b.Owner == object.ObjectType && kw != nil {
		return object.TypeError.Errorf("%s.__init_subclass__() takes no keyword arguments", typ.QualName())
	}
	_, err = object.CallKw(t, hook, keywords, kw)
	return err
}

package class

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/docstrings"
	"github.com/gorgon-py/gorgon/internal/object"
)

func attributes() []object.Member {
	return []object.Member{
		bind.ReadOnly("__basicsize__", func(typ *object.Type) object.Value { return object.Int(typ.InstanceSize()) }),
		bind.ReadOnly("__itemsize__", itemSize),
		bind.ReadOnly("__flags__", flags),
		bind.ReadOnly("__weakrefoffset__", offsetIf(object.WeakRefable, -32)),
		bind.ReadOnly("__dictoffset__", offsetIf(object.HasDict, -1)),
		bind.ReadOnly("__base__", getBase),
		required("__name__", getName, setName),
		required("__qualname__", getQualName, setQualName),
		required("__bases__", getBases, setBases),
		required("__module__", getModule, setModule),
		required("__doc__", getDoc, storeAs(nameDoc)),
		required("__type_params__", getTypeParams, storeAs(nameTypeParams)),
		bind.Getter("__mro__", getMRO),
		bind.Getter("__dict__", getDict),
		bind.Getter("__text_signature__", getTextSignature),
		mutable("__abstractmethods__", getAbstractMethods, setAbstractMethods),
		mutable("__annotations__", getAnnotations, setAnnotations),
		mutable("__annotate__", getAnnotate, setAnnotate),
	}
}

type (
	getter = func(*object.Thread, *object.Type) (object.Value, error)
	setter = func(*object.Thread, *object.Type, object.Value) error
)

// mutable declares an attribute that only heap types can change.
func mutable(name string, get getter, set setter) object.Member {
	return bind.GetSet(name, get, func(t *object.Thread, typ *object.Type, v object.Value) error {
		if !typ.Has(object.Heap) {
			return immutable(t, typ, object.Intern(name))
		}
		return set(t, typ, v)
	})
}

// required is mutable for an attribute that cannot be deleted.
func required(name string, get getter, set setter) object.Member {
	return mutable(name, get, func(t *object.Thread, typ *object.Type, v object.Value) error {
		if v.IsNil() {
			return object.TypeError.Errorf("cannot delete '%s' attribute of immutable type '%s'", name, typ.Name())
		}
		if err := object.Hooks.Audit(t, "object.__setattr__", typ.Value(), object.Intern(name).Value(), v); err != nil {
			return err
		}
		return set(t, typ, v)
	})
}

func storeAs(name *object.Str) setter {
	return func(t *object.Thread, typ *object.Type, v object.Value) error {
		typ.SetAttr(t, name, v)
		return nil
	}
}

// offsetIf reports a feature as CPython's offset for it, which the library compares with 0.
func offsetIf(flag object.Flags, offset int) func(*object.Type) object.Value {
	return func(typ *object.Type) object.Value {
		if typ.Has(flag) {
			return object.Int(offset)
		}
		return object.Int(0)
	}
}

func itemSize(typ *object.Type) object.Value {
	switch {
	case typ.IsSubtype(object.BytesType):
		return object.Int(1)
	case typ.IsSubtype(object.IntType):
		return object.Int(4) // as sys.int_info says
	case typ.Has(object.VariableSize):
		return object.Int(8)
	}
	return object.Int(0)
}

// flags numbers a type's properties as the C API's Py_TPFLAGS constants do.
func flags(typ *object.Type) object.Value {
	heap := typ.Has(object.Heap)
	bits := 0
	for bit, set := range [...]bool{
		2: typ.IsPlain() && typ.Has(object.HasDict),
		3: heap && typ.Has(object.WeakRefable), 4: heap && typ.Has(object.HasDict),
		5: typ.Has(object.MatchSequence), 6: typ.Has(object.MatchMapping), 7: !typ.Instantiable(),
		8: !heap, 9: heap, 10: typ.Has(object.Subclassable), 12: true, 14: heap,
		20: typ.Has(object.Abstract), 22: typ.Has(object.MatchSelf),
		24: typ.IsSubtype(object.IntType), 25: typ.IsSubtype(object.ListType), 26: typ.IsSubtype(object.TupleType),
		27: typ.IsSubtype(object.BytesType), 28: typ.IsSubtype(object.StrType), 29: typ.IsSubtype(object.DictType),
		30: typ.IsSubtype(object.BaseException), 31: typ.IsSubtype(object.TypeType),
	} {
		if set {
			bits |= 1 << bit
		}
	}
	return object.Int(bits)
}

func getBase(typ *object.Type) object.Value {
	if typ.Base() == nil {
		return object.None
	}
	return typ.Base().Value()
}

func getName(_ *object.Thread, typ *object.Type) (object.Value, error) {
	return typ.ShortName().Value(), nil
}

func getQualName(_ *object.Thread, typ *object.Type) (object.Value, error) {
	return typ.QualName().Value(), nil
}

func assignedName(typ *object.Type, attribute string, v object.Value) (*object.Str, error) {
	name, ok := object.AsStr(v)
	if !ok {
		return nil, object.TypeError.Errorf("can only assign string to %s.%s, not '%s'", typ.Name(), attribute, v.TypeName())
	}
	return name, nil
}

func setName(t *object.Thread, typ *object.Type, v object.Value) error {
	name, err := assignedName(typ, "__name__", v)
	if err == nil {
		err = checkName(t, name)
	}
	if err == nil {
		typ.SetNames(name, typ.QualName())
	}
	return err
}

func setQualName(_ *object.Thread, typ *object.Type, v object.Value) error {
	name, err := assignedName(typ, "__qualname__", v)
	if err == nil {
		typ.SetNames(typ.ShortName(), name)
	}
	return err
}

func checkName(t *object.Thread, name *object.Str) error {
	if strings.IndexByte(name.String(), 0) >= 0 {
		return object.ValueError.Errorf("type name must not contain null characters")
	}
	return checkEncodable(t, name)
}

// checkEncodable rejects lone surrogates.
func checkEncodable(t *object.Thread, s *object.Str) (err error) {
	if !s.IsASCII() {
		_, err = object.Hooks.Encode(t, s, "utf-8", "strict")
	}
	return err
}

func getBases(_ *object.Thread, typ *object.Type) (object.Value, error) {
	return typ.BasesTuple().Value(), nil
}

func getMRO(_ *object.Thread, typ *object.Type) (object.Value, error) {
	if typ.MRO() == nil {
		return object.None, nil
	}
	return typ.MROTuple().Value(), nil
}

func getDict(t *object.Thread, typ *object.Type) (object.Value, error) {
	return typ.Namespace(t), nil
}

func present(v object.Value, name *object.Str) (object.Value, error) {
	if v.IsNil() {
		return v, object.NewException(object.AttributeError, name.Value())
	}
	return v, nil
}

func getModule(_ *object.Thread, typ *object.Type) (object.Value, error) {
	return present(typ.ModuleName(), nameModule)
}

func setModule(t *object.Thread, typ *object.Type, v object.Value) error {
	typ.SetAttr(t, nameFirstLineNo, object.Nil) // it is a line of the old module
	typ.SetAttr(t, nameModule, v)
	return nil
}

func getDoc(t *object.Thread, typ *object.Type) (object.Value, error) {
	if typ.Has(object.Heap) {
		return object.BindToClass(t, typ.Dict().GetStr(nameDoc).OrNone(), typ)
	}
	doc := typ.Doc()
	if doc == "" {
		doc = docstrings.Find(typ.FullName(), docstrings.Itself)
	}
	if doc == "" {
		return object.None, nil
	}
	return object.NewStr(doc).Value(), nil
}

// getTextSignature derives a static type's signature from its own constructor's.
func getTextSignature(_ *object.Thread, typ *object.Type) (object.Value, error) {
	if typ == object.ObjectType {
		return object.NewStr("()").Value(), nil
	}
	if typ.Has(object.Heap) {
		return documentedSignature(typ), nil
	}
	for _, name := range []*object.Str{nameInit, nameNew} {
		b, ok := object.AsBuiltin(typ.Dict().GetStr(name).OrNone())
		if ok && b.Owner == typ && !takesAnything(b.Entry().Signature) {
			_, rest, _ := strings.Cut(strings.TrimSuffix(b.Entry().Signature, ")"), ", ")
			if rest == "/" || strings.HasPrefix(rest, "/, ") {
				_, rest, _ = strings.Cut(rest, ", ")
			}
			return object.NewStr("(" + rest + ")").Value(), nil
		}
	}
	return object.None, nil
}

// documentedSignature returns the signature in a docstring that begins "Name(...)\n--\n\n", or None.
func documentedSignature(typ *object.Type) object.Value {
	if doc, ok := object.AsStr(typ.Dict().GetStr(nameDoc).OrNone()); ok {
		rest, named := strings.CutPrefix(doc.String(), typ.Name()+"(")
		if params, _, ended := strings.Cut(rest, ")\n--\n\n"); named && ended && !strings.Contains(params, "\n\n") {
			return object.NewStr("(" + params + ")").Value()
		}
	}
	return object.None
}

// takesAnything reports whether a constructor's signature says nothing of its parameters.
func takesAnything(signature string) bool {
	_, rest, _ := strings.Cut(signature, ", ")
	return strings.HasPrefix(strings.TrimPrefix(rest, "/, "), "*args")
}

func getTypeParams(_ *object.Thread, typ *object.Type) (object.Value, error) {
	if params := typ.Dict().GetStr(nameTypeParams); !params.IsNil() && typ != object.TypeType {
		return params, nil
	}
	return object.EmptyTuple.Value(), nil
}

func getAbstractMethods(_ *object.Thread, typ *object.Type) (object.Value, error) {
	if typ == object.TypeType {
		return present(object.Nil, nameAbstractMethods)
	}
	return present(typ.Dict().GetStr(nameAbstractMethods), nameAbstractMethods)
}

func setAbstractMethods(t *object.Thread, typ *object.Type, v object.Value) error {
	abstract, err := object.Truth(t, v.OrNone())
	if err != nil {
		return err
	}
	if !typ.SetAttr(t, nameAbstractMethods, v) && v.IsNil() {
		return object.NewException(object.AttributeError, nameAbstractMethods.Value())
	}
	typ.SetAbstract(abstract)
	return nil
}

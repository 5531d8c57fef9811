package alias

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// typeParam is a TypeVar, a ParamSpec or a TypeVarTuple.
type typeParam struct {
	object.Header
	name                                    *object.Str
	bound, constraints, defaultValue        lazy
	covariant, contravariant, inferVariance bool
}

const typeParamFlags = object.HasDict | object.WeakRefable

var (
	typeVarType      = object.NewType[typeParam]("typing.TypeVar", object.ObjectType, typeParamFlags)
	paramSpecType    = object.NewType[typeParam]("typing.ParamSpec", object.ObjectType, typeParamFlags)
	typeVarTupleType = object.NewType[typeParam]("typing.TypeVarTuple", object.ObjectType, typeParamFlags)

	noDefaultType = object.NewType[object.Header]("NoDefaultType", object.ObjectType, 0)
	noDefault     = new(noDefaultType.ObjectHeader()).Value()
)

func init() {
	slots := object.Slots{Repr: typeParamRepr}
	slots.Binary[object.Or] = checkedOr
	typeVarType.Define(object.Spec{Doc: "A type parameter that stands for one type.", Slots: slots, Members: typeVarMembers})
	paramSpecType.Define(object.Spec{Doc: "A type parameter that stands for a callable's parameters.", Slots: slots, Members: paramSpecMembers})
	typeVarTupleType.Define(object.Spec{
		Doc:   "A type parameter that stands for any number of types.",
		Slots: object.Slots{Repr: typeParamRepr, Iter: iterUnpacked}, Members: typeVarTupleMembers,
	})
	noDefaultType.Define(object.Spec{
		Doc:   "The type of NoDefault, the default of a type parameter that has none.",
		Slots: object.Slots{Repr: func(*thread, value) (value, error) { return object.Intern("typing.NoDefault").Value(), nil }},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F1("NoDefaultType($type, /)", func(*thread, value) (value, error) { return noDefault, nil })),
				bind.F1("__reduce__($self, /)", func(*thread, value) (value, error) { return object.Intern("NoDefault").Value(), nil }),
			}
		},
	})
}

func typeParamMembers(class string, own ...object.Member) []object.Member {
	return slices.Concat(own, lazyMembers("default", noDefault, func(p *typeParam) *lazy { return &p.defaultValue }), []object.Member{
		bind.Const("__module__", "typing"),
		bind.ReadOnly("__name__", func(p *typeParam) value { return p.name.Value() }),
		bind.F1("__reduce__($self, /)", func(_ *thread, p *typeParam) (value, error) { return p.name.Value(), nil }),
		bind.F1("has_default($self, /)", func(_ *thread, p *typeParam) (value, error) { return object.Bool(p.hasDefault()), nil }),
		refusal("__mro_entries__", "Cannot subclass an instance of "+class),
	})
}

func varianceMembers() []object.Member {
	return []object.Member{
		bind.ReadOnly("__covariant__", func(p *typeParam) value { return object.Bool(p.covariant) }),
		bind.ReadOnly("__contravariant__", func(p *typeParam) value { return object.Bool(p.contravariant) }),
		bind.ReadOnly("__infer_variance__", func(p *typeParam) value { return object.Bool(p.inferVariance) }),
	}
}

// The substitution of type parameters is left to functions of the typing module.

func substBy(function string) bind.Def {
	return bind.F2("__typing_subst__($self, arg, /)", func(t *thread, self, arg value) (value, error) {
		return callImported(t, "typing", function, self, arg)
	})
}

const prepareSignature = "__typing_prepare_subst__($self, alias, args, /)"

func prepareBy(function string) bind.Def {
	return bind.F3(prepareSignature, func(t *thread, self, alias, args value) (value, error) {
		return callImported(t, "typing", function, self, alias, args)
	})
}

func typeVarMembers() []object.Member {
	return slices.Concat(
		typeParamMembers("TypeVar",
			bind.New(bind.F8("typevar($type, /, name, *constraints, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)", newTypeVar)),
			substBy("_typevar_subst"), bind.F3(prepareSignature, prepareTypeVar),
		),
		varianceMembers(),
		lazyMembers("bound", object.None, func(p *typeParam) *lazy { return &p.bound }),
		lazyMembers("constraints", tuple(), func(p *typeParam) *lazy { return &p.constraints }),
	)
}

func paramSpecMembers() []object.Member {
	return append(varianceMembers(), typeParamMembers("ParamSpec",
		bind.New(bind.F7("paramspec($type, /, name, *, bound=?, default=?, covariant=False, contravariant=False, infer_variance=False)", newVariant)),
		substBy("_paramspec_subst"), prepareBy("_paramspec_prepare_subst"),
		bind.ReadOnly("__bound__", func(p *typeParam) value { return p.bound.result.Load() }),
		bind.Getter("args", func(t *thread, self value) (value, error) { return newParamSpecPart(t, paramSpecArgsType, self) }),
		bind.Getter("kwargs", func(t *thread, self value) (value, error) { return newParamSpecPart(t, paramSpecKwargsType, self) }),
	)...)
}

func typeVarTupleMembers() []object.Member {
	return typeParamMembers("TypeVarTuple",
		bind.New(bind.F3("typevartuple($type, /, name, *, default=?)", func(t *thread, cls *object.Type, name *object.Str, defaultValue value) (value, error) {
			return newVariant(t, cls, name, object.Nil, defaultValue, false, false, false)
		})),
		refusal("__typing_subst__", "Substitution of bare TypeVarTuple is not supported"),
		prepareBy("_typevartuple_prepare_subst"),
	)
}

// declaredParam returns a type parameter that the syntax of PEP 695 declares.
func declaredParam(t *thread, cls *object.Type, name value) (*typeParam, error) {
	text, ok := object.AsStr(name)
	if !ok {
		return nil, bind.WrongType("a type parameter's name", "str", name)
	}
	p := object.New[typeParam](t, cls)
	p.name, p.inferVariance = text, true
	return p, nil
}

func newVariant(t *thread, cls *object.Type, name *object.Str, bound, defaultValue value, covariant, contravariant, infer bool) (_ value, err error) {
	switch {
	case covariant && contravariant:
		return object.Nil, object.ValueError.Errorf("Bivariant types are not supported.")
	case infer && (covariant || contravariant):
		return object.Nil, object.ValueError.Errorf("Variance cannot be specified with infer_variance.")
	case !bound.IsNil():
		if bound, err = checkType(t, bound, "Bound must be a type."); err != nil {
			return object.Nil, err
		}
	}
	p := object.New[typeParam](t, cls)
	p.name, p.covariant, p.contravariant, p.inferVariance = name, covariant, contravariant, infer
	p.bound.result.Store(bound)
	p.defaultValue.result.Store(cmp.Or(defaultValue, noDefault))
	object.SetOwnAttr(t, p.Value(), nameModule, callerModule(t))
	return p.Value(), nil
}

func newTypeVar(t *thread, cls *object.Type, name *object.Str, constraints *object.Tuple, bound, defaultValue value, covariant, contravariant, infer bool) (value, error) {
	if bound.IsNone() {
		bound = object.Nil
	}
	v, err := newVariant(t, cls, name, bound, defaultValue, covariant, contravariant, infer)
	switch {
	case err != nil || constraints.Len() == 0:
		return v, err
	case constraints.Len() == 1:
		return object.Nil, object.TypeError.Errorf("A single constraint is not allowed")
	case !bound.IsNil():
		return object.Nil, object.TypeError.Errorf("Constraints cannot be combined with bound=...")
	}
	object.Unchecked[typeParam](v).constraints.result.Store(constraints.Value())
	return v, nil
}

func (p *typeParam) hasDefault() bool {
	d := &p.defaultValue
	return !d.evaluate.Load().IsNil() || !d.isAbsent() && d.result.Load() != noDefault
}

func typeParamRepr(_ *thread, v value) (value, error) {
	p, prefix := object.Unchecked[typeParam](v), "~"
	switch {
	case p.inferVariance || v.Is(typeVarTupleType):
		return p.name.Value(), nil
	case p.covariant:
		prefix = "+"
	case p.contravariant:
		prefix = "-"
	}
	return object.NewStr(prefix + p.name.String()).Value(), nil
}

// prepareTypeVar appends p's default to args if they end just before it.
func prepareTypeVar(t *thread, p *typeParam, alias, given value) (value, error) {
	args, err := object.ToTuple(t, given)
	if err != nil {
		return object.Nil, err
	}
	params, _, err := tupleAttr(t, alias, nameParameters)
	switch i := slices.Index(params, p.Value()); {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.ValueError.Errorf("sequence.index(x): x not in sequence")
	case i < args.Len():
		return given, nil
	case i > args.Len() || !p.hasDefault():
		return object.Nil, object.Raisef(t, object.TypeError, "Too few arguments for %v; actual %d, expected at least %d", alias, args.Len(), i+1)
	}
	defaultValue, err := p.defaultValue.get(t, noDefault)
	return tuple(append(slices.Clip(args.Items()), defaultValue)...), err
}

// paramSpecPart is P.args or P.kwargs.
type paramSpecPart struct {
	object.Header
	origin value
}

var (
	paramSpecArgsType   = object.NewType[paramSpecPart]("typing.ParamSpecArgs", object.ObjectType, object.WeakRefable)
	paramSpecKwargsType = object.NewType[paramSpecPart]("typing.ParamSpecKwargs", object.ObjectType, object.WeakRefable)
)

func init() {
	defineParamSpecPart(paramSpecArgsType, "ParamSpecArgs", "args")
	defineParamSpecPart(paramSpecKwargsType, "ParamSpecKwargs", "kwargs")
}

func defineParamSpecPart(typ *object.Type, class, part string) {
	repr := func(t *thread, v value) (value, error) {
		origin := object.Unchecked[paramSpecPart](v).origin
		if p, ok := object.Cast[typeParam](origin, paramSpecType); ok {
			return object.NewStr(p.name.String() + "." + part).Value(), nil
		}
		return object.Sprintf(t, "%v.%s", origin, part)
	}
	compare := func(t *thread, a, b value, op object.CompareOp) (value, error) {
		if !b.Is(typ) || !op.IsEquality() {
			return object.NotImplemented, nil
		}
		return object.Compare(t, object.Unchecked[paramSpecPart](a).origin, object.Unchecked[paramSpecPart](b).origin, op)
	}
	typ.Define(object.Spec{
		Doc:   "The " + part + " attribute of a ParamSpec.",
		Slots: object.Slots{Repr: repr, Compare: compare},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F2("paramspec"+part+"($type, /, origin)", newParamSpecPart)),
				bind.Const("__module__", "typing"),
				bind.ReadOnly("__origin__", func(p *paramSpecPart) value { return p.origin }),
				refusal("__mro_entries__", "Cannot subclass an instance of "+class),
			}
		},
	})
}

func newParamSpecPart(_ *thread, cls *object.Type, origin value) (value, error) {
	return (&paramSpecPart{cls.ObjectHeader(), origin}).Value(), nil
}

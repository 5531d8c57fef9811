package alias

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// These operations implement the syntax of PEP 695. Their operands are checked
// because a program can make its own bytecode.
func init() {
	one, two := &object.Hooks.Intrinsic1, &object.Hooks.Intrinsic2
	one[bytecode.IntrinsicTypeVar] = declare(typeVarType)
	one[bytecode.IntrinsicParamSpec] = declare(paramSpecType)
	one[bytecode.IntrinsicTypeVarTuple] = declare(typeVarTupleType)
	one[bytecode.IntrinsicSubscriptGeneric] = subscriptGeneric
	one[bytecode.IntrinsicTypeAlias] = declareTypeAlias
	two[bytecode.IntrinsicTypeVarWithBound] = declareTypeVarWith(func(p *typeParam) *lazy { return &p.bound })
	two[bytecode.IntrinsicTypeVarWithConstraints] = declareTypeVarWith(func(p *typeParam) *lazy { return &p.constraints })
	two[bytecode.IntrinsicSetTypeParamDefault] = setDefault
	two[bytecode.IntrinsicSetFunctionTypeParams] = func(t *thread, function, params value) (value, error) {
		return function, object.SetAttr(t, function, object.Intern("__type_params__"), params)
	}
}

func declare(cls *object.Type) object.UnaryFunc {
	return func(t *thread, name value) (value, error) {
		p, err := declaredParam(t, cls, name)
		if err != nil {
			return object.Nil, err
		}
		return p.Value(), nil
	}
}

func declareTypeVarWith(field func(*typeParam) *lazy) object.BinaryFunc {
	return func(t *thread, name, evaluate value) (value, error) {
		p, err := declaredParam(t, typeVarType, name)
		if err != nil {
			return object.Nil, err
		}
		field(p).evaluate.Store(evaluate)
		return p.Value(), nil
	}
}

func setDefault(t *thread, v, evaluate value) (value, error) {
	p, ok := asTypeParam(v)
	if !ok {
		return object.Nil, object.Raisef(t, object.TypeError, "Expected a type param, got %v", v)
	}
	p.defaultValue.evaluate.Store(evaluate)
	return v, nil
}

func subscriptGeneric(t *thread, params value) (value, error) {
	args, err := unpackVariadics(t, asArguments(params))
	if err != nil {
		return object.Nil, err
	}
	generic, err := genericClass(t)
	if err != nil {
		return object.Nil, err
	}
	return callImported(t, "typing", "_GenericAlias", generic, args)
}

// declareTypeAlias takes a name, type parameters or None, and an evaluator.
func declareTypeAlias(_ *thread, operand value) (value, error) {
	parts := asArguments(operand).Items()
	if len(parts) != 3 || !object.IsStr(parts[0]) {
		return object.Nil, object.SystemError.Errorf("bad operand for a type alias")
	}
	a := &typeAlias{Header: typeAliasType.ObjectHeader(), name: object.Unchecked[object.Str](parts[0]), params: object.EmptyTuple}
	if !parts[1].IsNone() {
		a.params = asArguments(parts[1])
	}
	a.target.evaluate.Store(parts[2])
	return a.Value(), nil
}

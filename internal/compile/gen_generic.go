package compile

import (
	"math/bits"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// generic runs define in a function of its own, which holds the type parameters
// and takes the top args values of the stack (PEP 695).
func (u *unit) generic(node syntax.Node, name string, line int32, args int, define func(*unit)) {
	code := u.child(u.table.Of(node, scope.Generic), "<generic parameters of "+name+">", line, func(u *unit) {
		u.code.ArgCount = args
		define(u)
		u.glue().op(bc.ReturnValue)
	})
	at := u.at(node.Pos()).function(code, 0)
	if args == 0 {
		at.op(bc.PushNull, bc.Call)
	} else {
		at.arg(bc.Swap, args+1).arg(bc.Call, args-1)
	}
}

func (u *unit) genericFunction(f *syntax.FunctionDef, line int32, defaults int) {
	args := bits.OnesCount(uint(defaults))
	if args == 2 {
		u.at(f.Span).arg(bc.Swap, 2)
	}
	u.generic(f, f.Name, line, args, func(u *unit) {
		u.typeParams(f.TypeParams)
		for i := range args {
			u.at(f.Span).arg(bc.LoadFast, i)
		}
		u.plainFunction(f, line, defaults)
		u.at(f.Span).arg(bc.Swap, 2).arg(bc.CallIntrinsic2, bc.IntrinsicSetFunctionTypeParams)
	})
}

func (u *unit) genericClass(def *syntax.ClassDef, line int32) {
	u.generic(def, def.Name, line, 0, func(u *unit) {
		at := u.at(def.Span)
		u.typeParams(def.TypeParams)
		at.store(scope.TypeParamsVar)
		u.buildClass(def, line)
		at.load(scope.TypeParamsVar).arg(bc.CallIntrinsic1, bc.IntrinsicSubscriptGeneric).store(scope.GenericBaseVar)
		bases := append(def.Bases[:len(def.Bases):len(def.Bases)], &syntax.Name{Span: def.Span, ID: scope.GenericBaseVar})
		u.callWith(at, 2, bases, def.Keywords)
	})
}

func (u *unit) typeAlias(s *syntax.TypeAlias) {
	name := s.Name.(*syntax.Name).ID
	define := func(u *unit) {
		at := u.at(s.Span).constant(name)
		u.typeParams(s.TypeParams)
		u.evaluator(at, u.table.Of(s, scope.Body), s.Value)
		at.arg(bc.BuildTuple, 3).arg(bc.CallIntrinsic1, bc.IntrinsicTypeAlias)
	}
	if len(s.TypeParams) > 0 {
		u.generic(s, name, s.Line, 0, define)
	} else {
		define(u)
	}
	u.at(s.Span).store(name)
}

// evaluator pushes a function that computes value on demand.
func (u *unit) evaluator(at emitter, s *scope.Scope, value syntax.Expr) {
	at.constant(constant.Tuple{int64(formatValue)})
	at.function(u.lazyChild(s, at.span, func(u *unit) { u.annotationValue(value, value.Pos()) }), bc.FuncDefaults)
}

// typeParams defines type parameters and pushes their tuple, or None.
func (u *unit) typeParams(list []syntax.TypeParam) {
	if len(list) == 0 {
		u.glue().constant(none)
		return
	}
	sawDefault := false
	for _, p := range list {
		at := u.at(p.Pos())
		name, defaultValue := u.typeParam(at, p)
		if defaultValue != nil {
			sawDefault = true
			u.evaluator(u.at(defaultValue.Pos()), u.table.Of(p, scope.Default), defaultValue)
			at.arg(bc.CallIntrinsic2, bc.IntrinsicSetTypeParamDefault)
		} else if sawDefault {
			fail(at.span, "non-default type parameter '%s' follows default type parameter", name)
		}
		at.arg(bc.Copy, 1).store(name)
	}
	u.at(list[0].Pos()).arg(bc.BuildTuple, len(list))
}

// typeParam pushes a type parameter that has no default yet.
func (u *unit) typeParam(at emitter, p syntax.TypeParam) (name string, defaultValue syntax.Expr) {
	switch p := p.(type) {
	case *syntax.ParamSpec:
		at.constant(p.Name).arg(bc.CallIntrinsic1, bc.IntrinsicParamSpec)
		return p.Name, p.DefaultValue
	case *syntax.TypeVarTuple:
		at.constant(p.Name).arg(bc.CallIntrinsic1, bc.IntrinsicTypeVarTuple)
		return p.Name, p.DefaultValue
	}
	v := p.(*syntax.TypeVar)
	at.constant(v.Name)
	if v.Bound == nil {
		at.arg(bc.CallIntrinsic1, bc.IntrinsicTypeVar)
		return v.Name, v.DefaultValue
	}
	u.evaluator(u.at(v.Bound.Pos()), u.table.Of(p, scope.Body), v.Bound)
	if _, ok := v.Bound.(*syntax.Tuple); ok {
		at.arg(bc.CallIntrinsic2, bc.IntrinsicTypeVarWithConstraints)
	} else {
		at.arg(bc.CallIntrinsic2, bc.IntrinsicTypeVarWithBound)
	}
	return v.Name, v.DefaultValue
}

package scope

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (c *collector) function(f *syntax.FunctionDef, async bool) {
	c.bind(f.Name, Assigned, f.Span)
	c.exprs(f.Args.Defaults)
	c.exprs(f.Args.KwDefaults)
	c.exprs(f.DecoratorList)
	outer := c.place
	if len(f.TypeParams) > 0 {
		c.enterGeneric(f, f.Name)
		c.note(".defaults", Param, f.Span)
		if slices.ContainsFunc(f.Args.KwDefaults, func(e syntax.Expr) bool { return e != nil }) {
			c.note(".kwdefaults", Param, f.Span)
		}
		c.typeParams(f.TypeParams)
	}
	c.signature(f)
	c.enter(c.scopeFor(f, Body, Function, f.Name))
	c.scope.Coroutine = async
	c.params(f.Args)
	c.stmts(f.Body)
	c.place = outer
}

// eachParam visits parameters in the order of their slots.
func eachParam(a *syntax.Arguments, visit func(*syntax.Arg)) {
	for _, group := range [...][]*syntax.Arg{a.PosOnlyArgs, a.Args, a.KwOnlyArgs, {a.VarArg, a.KwArg}} {
		for _, arg := range group {
			if arg != nil {
				visit(arg)
			}
		}
	}
}

func (c *collector) params(a *syntax.Arguments) {
	eachParam(a, func(arg *syntax.Arg) { c.bind(arg.Arg, Param, arg.Span) })
}

func (c *collector) signature(f *syntax.FunctionDef) {
	s := prepareLazy(c.scopeFor(f, Signature, Annotation, "__annotate__"), "an annotation")
	outer := c.enter(s)
	annotation := func(e syntax.Expr) {
		s.HasAnnotations = s.HasAnnotations || e != nil
		c.expr(e)
	}
	eachParam(f.Args, func(arg *syntax.Arg) { annotation(arg.Annotation) })
	annotation(f.Returns)
	c.place = outer
}

func (c *collector) lambda(e *syntax.Lambda) {
	c.exprs(e.Args.Defaults)
	c.exprs(e.Args.KwDefaults)
	outer := c.enter(c.scopeFor(e, Body, Function, "lambda"))
	c.params(e.Args)
	c.expr(e.Body)
	c.place = outer
}

func (c *collector) class(def *syntax.ClassDef) {
	c.bind(def.Name, Assigned, def.Span)
	c.exprs(def.DecoratorList)
	outer, generic := c.place, len(def.TypeParams) > 0
	if generic {
		c.enterGeneric(def, def.Name)
		c.scope.private, c.scope.mangledOnly = def.Name, map[string]bool{}
		c.note(TypeParamsVar, Assigned|Used, def.Span)
		c.note(GenericBaseVar, Assigned|Used, def.Span)
		c.typeParams(def.TypeParams)
	}
	c.exprs(def.Bases)
	c.keywords(def.Keywords)
	c.enter(c.scopeFor(def, Body, Class, def.Name))
	c.scope.private, c.scope.mangledOnly = def.Name, nil
	if generic {
		c.note("__type_params__", Assigned, def.Span)
		c.use(TypeParamsVar)
	}
	c.stmts(def.Body)
	c.place = outer
}

func (c *collector) typeAlias(s *syntax.TypeAlias) {
	c.expr(s.Name)
	outer, name := c.place, s.Name.(*syntax.Name).ID
	if len(s.TypeParams) > 0 {
		c.enterGeneric(s, name)
		c.typeParams(s.TypeParams)
	}
	c.enter(prepareLazy(c.scopeFor(s, Body, TypeAlias, name), "a type alias"))
	c.expr(s.Value)
	c.place = outer
}

func (c *collector) enterGeneric(node syntax.Node, name string) {
	c.enter(prepareAnnotationScope(c.scopeFor(node, Generic, TypeParams, name), "the definition of a generic"))
}

func (c *collector) typeParams(list []syntax.TypeParam) {
	for _, p := range list {
		switch p := p.(type) {
		case *syntax.TypeVar:
			c.typeParam(p.Name, p.Span)
			description := "a TypeVar bound"
			if _, ok := p.Bound.(*syntax.Tuple); ok {
				description = "a TypeVar constraint"
			}
			c.typeVariable(p, Body, p.Name, p.Bound, description)
			c.typeVariable(p, Default, p.Name, p.DefaultValue, "a TypeVar default")
		case *syntax.TypeVarTuple:
			c.typeParam(p.Name, p.Span)
			c.typeVariable(p, Default, p.Name, p.DefaultValue, "a TypeVarTuple default")
		case *syntax.ParamSpec:
			c.typeParam(p.Name, p.Span)
			c.typeVariable(p, Default, p.Name, p.DefaultValue, "a ParamSpec default")
		}
	}
}

func (c *collector) typeParam(name string, at syntax.Span) {
	if name == ClassDictCell {
		fail(at, "reserved name '%s' cannot be used for type parameter", name)
	}
	if c.scope.mangledOnly != nil {
		c.scope.mangledOnly[name] = true
	}
	c.bind(name, TypeParam|Assigned, at)
}

func (c *collector) typeVariable(p syntax.TypeParam, role Role, name string, value syntax.Expr, description string) {
	if value == nil {
		return
	}
	outer := c.enter(prepareLazy(c.scopeFor(p, role, TypeVariable, name), description))
	c.scope.Span = value.Pos()
	c.expr(value)
	c.place = outer
}

package scope

import "github.com/gorgon-py/gorgon/internal/syntax"

func (c *collector) exprs(list []syntax.Expr) {
	for _, e := range list {
		c.expr(e)
	}
}

// expr visits an expression, which may be nil.
func (c *collector) expr(e syntax.Expr) {
	c.descend()
	switch e := e.(type) {
	case *syntax.Name:
		c.name(e)
	case *syntax.Attribute:
		checkAssignable(e.Attr, e.Ctx, e.Span)
		c.expr(e.Value)
	case *syntax.Call:
		c.expr(e.Func)
		c.exprs(e.Args)
		c.keywords(e.Keywords)
	case *syntax.BinOp:
		c.expr(e.Left)
		c.expr(e.Right)
	case *syntax.UnaryOp:
		c.expr(e.Operand)
	case *syntax.BoolOp:
		c.exprs(e.Values)
	case *syntax.Compare:
		c.expr(e.Left)
		c.exprs(e.Comparators)
	case *syntax.IfExp:
		c.exprs([]syntax.Expr{e.Test, e.Body, e.OrElse})
	case *syntax.Subscript:
		c.expr(e.Value)
		c.expr(e.Slice)
	case *syntax.Slice:
		c.exprs([]syntax.Expr{e.Lower, e.Upper, e.Step})
	case *syntax.Starred:
		c.expr(e.Value)
	case *syntax.Tuple:
		c.exprs(e.Elts)
	case *syntax.List:
		c.exprs(e.Elts)
	case *syntax.Set:
		c.exprs(e.Elts)
	case *syntax.Dict:
		c.exprs(e.Keys)
		c.exprs(e.Values)
	case *syntax.JoinedStr:
		c.exprs(e.Values)
	case *syntax.TemplateStr:
		c.exprs(e.Values)
	case *syntax.FormattedValue:
		c.expr(e.Value)
		c.expr(e.FormatSpec)
	case *syntax.Interpolation:
		c.expr(e.Value)
		c.expr(e.FormatSpec)
	case *syntax.Lambda:
		c.lambda(e)
	case *syntax.NamedExpr:
		c.namedExpr(e)
	case *syntax.Yield:
		c.yield(e.Value, e.Span)
	case *syntax.YieldFrom:
		c.yield(e.Value, e.Span)
	case *syntax.Await:
		c.await(e)
	case *syntax.GeneratorExp:
		c.comprehension(e, "genexpr", "generator expression", e.Generators, e.Elt)
	case *syntax.ListComp:
		c.comprehension(e, "listcomp", "list comprehension", e.Generators, e.Elt)
	case *syntax.SetComp:
		c.comprehension(e, "setcomp", "set comprehension", e.Generators, e.Elt)
	case *syntax.DictComp:
		c.comprehension(e, "dictcomp", "dict comprehension", e.Generators, e.Value, e.Key)
	}
	c.depth--
}

func (c *collector) name(e *syntax.Name) {
	switch {
	case c.unevaluated:
	case e.Ctx != syntax.Load:
		checkAssignable(e.ID, e.Ctx, e.Span)
		c.note(e.ID, Assigned, e.Span)
	default:
		c.note(e.ID, Used, e.Span)
		if e.ID == "super" && c.scope.IsFunction() {
			c.use(ClassCell)
		}
	}
}

func (c *collector) keywords(list []*syntax.Keyword) {
	for _, k := range list {
		checkAssignable(k.Arg, syntax.Store, k.Span)
		c.expr(k.Value)
	}
}

func (c *collector) forbidInAnnotationScope(what string, at syntax.Span) {
	if c.scope.description != "" {
		fail(at, "%s cannot be used within %s", what, c.scope.description)
	}
}

func (c *collector) yield(value syntax.Expr, at syntax.Span) {
	c.forbidInAnnotationScope("yield expression", at)
	c.expr(value)
	if c.scope.comprehension != "" {
		fail(at, "'yield' inside %s", c.scope.comprehension)
	}
	c.scope.Generator = true
}

func (c *collector) await(e *syntax.Await) {
	c.forbidInAnnotationScope("await expression", e.Span)
	switch {
	case c.mayAwait():
		c.expr(e.Value)
	case c.scope.IsFunction():
		fail(e.Span, "'await' outside async function")
	default:
		fail(e.Span, "'await' outside function")
	}
}

func (c *collector) namedExpr(e *syntax.NamedExpr) {
	c.forbidInAnnotationScope("named expression", e.Span)
	if c.inIterable {
		fail(e.Span, "assignment expression cannot be used in a comprehension iterable expression")
	}
	if c.scope.comprehension != "" {
		c.bindOutsideComprehension(e.Target.(*syntax.Name))
	}
	c.expr(e.Value)
	c.expr(e.Target)
}

// unassignable names the scopes in which a comprehension may not use `:=`.
var unassignable = [...]string{
	Class:        "in a class body",
	TypeAlias:    "in a type alias",
	TypeParams:   "within the definition of a generic",
	TypeVariable: "in a TypeVar bound",
}

// bindOutsideComprehension gives the target of `:=` to the nearest scope that
// is not a comprehension.
func (c *collector) bindOutsideComprehension(target *syntax.Name) {
	name, owner := c.scope.Mangle(target.ID), c.scope
	for ; owner.comprehension != "" || owner.Kind == Annotation; owner = owner.parent {
		if flags := owner.Lookup(name).Flags; flags&CompTarget != 0 && flags&Assigned != 0 {
			fail(target.Span, "assignment expression cannot rebind comprehension iteration variable '%s'", target.ID)
		}
	}
	if where := unassignable[owner.Kind]; where != "" {
		fail(target.Span, "assignment expression within a comprehension cannot be used %s", where)
	}
	flag := DeclaredNonlocal
	if owner.Kind == Module || owner.Lookup(name).Flags&DeclaredGlobal != 0 {
		flag = DeclaredGlobal
	}
	c.declare(target.ID, flag, target.Span)
	if owner.Kind == Function {
		owner.intern(name).Flags |= Assigned
	}
}

func (c *collector) comprehension(e syntax.Expr, name, description string, loops []*syntax.Comprehension, results ...syntax.Expr) {
	c.iterable(loops[0].Iter)
	s := c.scopeFor(e, Body, Function, name)
	s.comprehension = description
	_, s.Generator = e.(*syntax.GeneratorExp)
	outer := c.enter(s)
	c.note(".0", Param, e.Pos())
	for i, loop := range loops {
		c.inTarget = true
		c.expr(loop.Target)
		c.inTarget = false
		if i > 0 {
			c.iterable(loop.Iter)
		}
		c.exprs(loop.Ifs)
		s.Coroutine = s.Coroutine || loop.IsAsync
	}
	c.exprs(results)
	c.place = outer
	if s.Coroutine && !s.Generator && !c.mayAwait() {
		fail(e.Pos(), "asynchronous comprehension outside of an asynchronous function")
	}
}

func (c *collector) iterable(e syntax.Expr) {
	outer := c.inIterable
	c.inIterable = true
	c.expr(e)
	c.inIterable = outer
}

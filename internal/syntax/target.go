package syntax

import "github.com/gorgon-py/gorgon/internal/constant"

// targets reads what a `for` assigns to. If it fails, pos is left anywhere.
func (p *parser) targets() Expr { return asTarget(p.tupleOf((*parser).targetItem), Store) }

func (p *parser) targetItem() Expr {
	if p.at(tStar) {
		return p.starred((*parser).primary)
	}
	return p.primary()
}

// asTarget turns an expression into a target, or returns nil.
func asTarget(e Expr, ctx Context) Expr {
	if e == nil || badTarget(e, ctx) != nil {
		return nil
	}
	setContext(e, ctx)
	return e
}

// badTarget returns the first part of e that can't be stored to or deleted.
func badTarget(e Expr, ctx Context) Expr {
	var items []Expr
	switch e := e.(type) {
	case *Name, *Attribute, *Subscript:
		return nil
	case *Starred:
		if ctx == Del {
			return e
		}
		return badTarget(e.Value, ctx)
	case *Tuple:
		items = e.Elts
	case *List:
		items = e.Elts
	default:
		return e
	}
	for _, item := range items {
		if bad := badTarget(item, ctx); bad != nil {
			return bad
		}
	}
	return nil
}

func setContext(e Expr, ctx Context) {
	var items []Expr
	switch e := e.(type) {
	case *Name:
		e.Ctx = ctx
	case *Attribute:
		e.Ctx = ctx
	case *Subscript:
		e.Ctx = ctx
	case *Starred:
		e.Ctx = ctx
		setContext(e.Value, ctx)
	case *Tuple:
		e.Ctx, items = ctx, e.Elts
	case *List:
		e.Ctx, items = ctx, e.Elts
	}
	for _, item := range items {
		setContext(item, ctx)
	}
}

func isSingleTarget(e Expr) bool {
	switch e.(type) {
	case *Name, *Attribute, *Subscript:
		return true
	}
	return false
}

// checkTarget reports the part of e, if any, that is not a target.
func (p *parser) checkTarget(e Expr, ctx Context) {
	switch bad := badTarget(e, ctx); {
	case bad == nil:
	case ctx == Del:
		p.failAt(bad.Pos(), "cannot delete %s", describe(bad))
	default:
		p.failAt(bad.Pos(), "cannot assign to %s", describe(bad))
	}
}

// checkLoopTarget reads `targets in iterable` as an expression, to find a bad target.
func (p *parser) checkLoopTarget() {
	e := p.starExpressions()
	for e != nil {
		e = badTarget(e, Store)
		c, ok := e.(*Compare)
		if !ok {
			p.checkTarget(e, Store)
			return
		}
		if e = c.Left; c.Ops[0] != In {
			return
		}
	}
}

func (p *parser) checkClauseTarget() {
	start := p.pos
	if p.tupleOf((*parser).bitwiseOr) != nil && !p.at(tIn) {
		p.failAtLast("'in' expected after for-loop variables")
	}
	p.pos = start
	p.checkLoopTarget()
}

// describe names a kind of expression, for messages.
func describe(e Expr) string {
	switch e := e.(type) {
	case *Attribute:
		return "attribute"
	case *Subscript:
		return "subscript"
	case *Starred:
		return "starred"
	case *Name:
		return "name"
	case *List:
		return "list"
	case *Tuple:
		return "tuple"
	case *Lambda:
		return "lambda"
	case *Call:
		return "function call"
	case *GeneratorExp:
		return "generator expression"
	case *Yield, *YieldFrom:
		return "yield expression"
	case *Await:
		return "await expression"
	case *ListComp:
		return "list comprehension"
	case *SetComp:
		return "set comprehension"
	case *DictComp:
		return "dict comprehension"
	case *Dict:
		return "dict literal"
	case *Set:
		return "set display"
	case *JoinedStr:
		return "f-string expression"
	case *TemplateStr:
		return "t-string expression"
	case *Compare:
		return "comparison"
	case *IfExp:
		return "conditional expression"
	case *NamedExpr:
		return "named expression"
	case *Constant:
		return describeConstant(e.Value)
	}
	return "expression"
}

func describeConstant(v constant.Value) string {
	switch v {
	case constant.None{}:
		return "None"
	case true:
		return "True"
	case false:
		return "False"
	case constant.Ellipsis{}:
		return "ellipsis"
	}
	return "literal"
}

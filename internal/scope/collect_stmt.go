package scope

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (c *collector) stmts(list []syntax.Stmt) {
	for _, s := range list {
		c.stmt(s)
	}
}

func (c *collector) stmt(s syntax.Stmt) {
	c.descend()
	switch s := s.(type) {
	case *syntax.ExprStmt:
		c.expr(s.Value)
	case *syntax.Assign:
		c.exprs(s.Targets)
		c.expr(s.Value)
	case *syntax.AugAssign:
		c.expr(s.Target)
		c.expr(s.Value)
	case *syntax.AnnAssign:
		c.annAssign(s)
	case *syntax.Return:
		c.expr(s.Value)
	case *syntax.Delete:
		c.exprs(s.Targets)
	case *syntax.Raise:
		c.expr(s.Exc)
		c.expr(s.Cause)
	case *syntax.Assert:
		c.expr(s.Test)
		c.expr(s.Msg)
	case *syntax.Import:
		c.imports(s.Names)
	case *syntax.ImportFrom:
		c.imports(s.Names)
	case *syntax.Global:
		c.declaration(s.Names, DeclaredGlobal, "global", s.Span)
	case *syntax.Nonlocal:
		c.declaration(s.Names, DeclaredNonlocal, "nonlocal", s.Span)
	case *syntax.FunctionDef:
		c.function(s, false)
	case *syntax.AsyncFunctionDef:
		c.function((*syntax.FunctionDef)(s), true)
	case *syntax.ClassDef:
		c.class(s)
	case *syntax.TypeAlias:
		c.typeAlias(s)
	default:
		outer := c.inConditional
		c.inConditional = true
		c.controlFlow(s)
		c.inConditional = outer
	}
	c.depth--
}

func (c *collector) controlFlow(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.If:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.While:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.For:
		c.expr(s.Target)
		c.expr(s.Iter)
		c.stmts(s.Body)
		c.stmts(s.OrElse)
	case *syntax.With:
		for _, item := range s.Items {
			c.expr(item.ContextExpr)
			c.expr(item.OptionalVars)
		}
		c.stmts(s.Body)
	case *syntax.Try:
		c.try(s)
	case *syntax.TryStar:
		c.try((*syntax.Try)(s))
	case *syntax.AsyncFor:
		c.async((*syntax.For)(s), "for")
	case *syntax.AsyncWith:
		c.async((*syntax.With)(s), "with")
	case *syntax.Match:
		c.expr(s.Subject)
		for _, m := range s.Cases {
			c.pattern(m.Pattern)
			c.expr(m.Guard)
			c.stmts(m.Body)
		}
	}
}

func (c *collector) async(s syntax.Stmt, keyword string) {
	if !c.mayAwait() {
		fail(s.Pos(), "'async %s' outside async function", keyword)
	}
	c.controlFlow(s)
}

func (c *collector) try(s *syntax.Try) {
	c.stmts(s.Body)
	for _, h := range s.Handlers {
		c.expr(h.Type)
		c.capture(h.Name, h.Span)
		c.stmts(h.Body)
	}
	c.stmts(s.OrElse)
	c.stmts(s.FinalBody)
}

func (c *collector) imports(names []*syntax.Alias) {
	for _, a := range names {
		name := a.AsName
		if name == "" {
			name, _, _ = strings.Cut(a.Name, ".")
		}
		if name != "*" {
			c.bind(name, Imported, a.Span)
		} else if c.scope.Kind != Module {
			fail(a.Span, "import * only allowed at module level")
		}
	}
}

func (c *collector) declaration(names []string, flag Flags, keyword string, at syntax.Span) {
	for _, name := range names {
		switch flags := c.scope.Lookup(c.scope.Mangle(name)).Flags; {
		case flags&Param != 0:
			fail(at, "name '%s' is parameter and %s", name, keyword)
		case flags&Used != 0:
			fail(at, "name '%s' is used prior to %s declaration", name, keyword)
		case flags&Annotated != 0:
			fail(at, "annotated name '%s' can't be %s", name, keyword)
		case flags&Assigned != 0:
			fail(at, "name '%s' is assigned to before %s declaration", name, keyword)
		}
		c.declare(name, flag, at)
	}
}

func (c *collector) annAssign(s *syntax.AnnAssign) {
	switch name, isName := s.Target.(*syntax.Name); {
	case !isName:
		c.expr(s.Target)
	case s.Simple:
		switch flags := c.scope.Lookup(c.scope.Mangle(name.ID)).Flags; {
		case c.scope.Kind == Module:
		case flags&DeclaredGlobal != 0:
			fail(s.Span, "annotated name '%s' can't be global", name.ID)
		case flags&DeclaredNonlocal != 0:
			fail(s.Span, "annotated name '%s' can't be nonlocal", name.ID)
		}
		c.bind(name.ID, Annotated|Assigned, name.Span)
	case s.Value != nil:
		c.bind(name.ID, Assigned, name.Span)
	}
	c.variableAnnotation(s.Annotation)
	c.expr(s.Value)
}

func (c *collector) variableAnnotation(annotation syntax.Expr) {
	s := c.scope
	s.HasAnnotations = true
	// A module can be inspected while it has only partly run.
	if s.Kind == Module || s.Kind == Class && c.inConditional {
		s.HasConditionalsCell = true
		c.use(ConditionalsCell)
	}
	if s.Annotations == nil {
		s.Annotations = prepareLazy(c.newScope(Annotation, "__annotate__", annotation.Pos()), "an annotation")
	}
	if s.Kind == Class && s.HasConditionalsCell {
		s.Annotations.intern(ConditionalsCell).Flags |= Used
	}
	outer := c.enter(s.Annotations)
	c.unevaluated = s.Kind == Function
	c.expr(annotation)
	c.place = outer
}

func (c *collector) pattern(p syntax.Pattern) {
	c.descend()
	switch p := p.(type) {
	case *syntax.MatchValue:
		c.expr(p.Value)
	case *syntax.MatchSequence:
		c.patterns(p.Patterns)
	case *syntax.MatchOr:
		c.patterns(p.Patterns)
	case *syntax.MatchStar:
		c.capture(p.Name, p.Span)
	case *syntax.MatchAs:
		c.pattern(p.Pattern)
		c.capture(p.Name, p.Span)
	case *syntax.MatchMapping:
		c.exprs(p.Keys)
		c.patterns(p.Patterns)
		c.capture(p.Rest, p.Span)
	case *syntax.MatchClass:
		c.expr(p.Cls)
		c.patterns(p.Patterns)
		for i, name := range p.KwdAttrs {
			checkAssignable(name, syntax.Store, p.KwdPatterns[i].Pos())
		}
		c.patterns(p.KwdPatterns)
	}
	c.depth--
}

func (c *collector) patterns(list []syntax.Pattern) {
	for _, p := range list {
		c.pattern(p)
	}
}

// capture binds a name that may be absent.
func (c *collector) capture(name string, at syntax.Span) {
	if name != "" {
		c.bind(name, Assigned, at)
	}
}

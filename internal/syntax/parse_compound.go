package syntax

import "fmt"

// statement appends a compound statement or a line of simple ones.
func (p *parser) statement(body []Stmt) []Stmt {
	s := p.compoundStatement()
	if s == nil {
		return p.simpleStatements(body)
	}
	if at := s.Pos(); at.Line >= p.lastCompound.Line {
		p.lastCompound = at
	}
	return append(body, s)
}

// compoundStatement returns nil if none starts at pos.
func (p *parser) compoundStatement() Stmt {
	k := p.peek()
	if k == tAsync {
		if k = p.peekAfter(); k != tDef && k != tFor && k != tWith {
			p.reject()
		}
	}
	switch k {
	case tIf:
		return p.ifStatement()
	case tWhile:
		return p.whileStatement()
	case tFor:
		return p.forStatement()
	case tWith:
		return p.withStatement()
	case tTry:
		return p.tryStatement()
	case tDef, tClass, tAt:
		return p.definition()
	case tName:
		if p.atWord("match") {
			return p.matchStatement()
		}
	}
	return nil
}

// colon reads the colon that ends a header.
func (p *parser) colon() {
	if p.diagnosing && p.at(tNewline) {
		p.failAtLast("expected ':'")
	}
	p.expect(tColon)
}

// suite reads a colon and the block of the statement whose keyword is at an index.
func (p *parser) suite(keyword int) []Stmt {
	p.colon()
	return p.block(keyword)
}

func (p *parser) block(keyword int) (body []Stmt) {
	if !p.accept(tNewline) {
		return p.simpleStatements(nil)
	}
	p.indent(keyword)
	for body == nil || !p.accept(tDedent) {
		body = p.statement(body)
	}
	return body
}

func (p *parser) indent(keyword int) {
	if p.accept(tIndent) {
		return
	}
	if !p.diagnosing {
		p.reject()
	}
	t := p.tokens[keyword]
	what := "'" + p.text(t) + "' statement"
	switch {
	case t.kind == tDef:
		what = "function definition"
	case t.kind == tClass:
		what = "class definition"
	case t.kind == tExcept && p.tokens[keyword+1].kind == tStar:
		what = "'except*' statement"
	}
	panic(abort{p.errorAtLast(IndentationError, fmt.Sprintf("expected an indented block after %s on line %d", what, t.Line))})
}

// clauseBlock reads a clause that is only a keyword and a block, if it is there.
func (p *parser) clauseBlock(k kind) []Stmt {
	keyword := p.pos
	if !p.accept(k) {
		return nil
	}
	p.insist(tColon)
	return p.block(keyword)
}

// ifStatement reads an `if`, or an `elif` and what follows it.
func (p *parser) ifStatement() Stmt {
	start := p.pos
	p.pos++
	s := &If{Test: p.need(p.namedExpression()), Body: p.suite(start)}
	if p.at(tElif) {
		p.descend()
		s.OrElse = []Stmt{p.ifStatement()}
		p.depth--
	} else {
		s.OrElse = p.elseBlock()
	}
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) elseBlock() []Stmt {
	body := p.clauseBlock(tElse)
	if body != nil && p.at(tElif) {
		p.failAtLast("'elif' block follows an 'else' block")
	}
	return body
}

func (p *parser) whileStatement() Stmt {
	start := p.pos
	p.pos++
	s := &While{Test: p.need(p.namedExpression()), Body: p.suite(start), OrElse: p.elseBlock()}
	s.Span = p.spanFrom(start)
	return s
}

// header reads a statement's keyword and any `async`, and returns the keyword's index.
func (p *parser) header(k kind) int {
	p.accept(tAsync)
	p.expect(k)
	return p.pos - 1
}

func (p *parser) forStatement() Stmt {
	start := p.pos
	keyword := p.header(tFor)
	s := &For{Target: p.targets()}
	if s.Target == nil || !p.accept(tIn) {
		if p.pos = keyword + 1; p.diagnosing {
			p.checkLoopTarget()
		}
		p.reject()
	}
	s.Iter = p.need(p.starExpressions())
	p.colon()
	s.TypeComment, s.Body, s.OrElse = p.typeComment(), p.block(keyword), p.elseBlock()
	s.Span = p.spanFrom(start)
	if keyword == start {
		return s
	}
	p.since(5, "Async for loops are")
	return (*AsyncFor)(s)
}

func (p *parser) withStatement() Stmt {
	start := p.pos
	keyword := p.header(tWith)
	s := &With{}
	if p.accept(tLParen) {
		if s.Items = p.withItems(true); !p.accept(tRParen) || !p.atAny(tColon, tNewline) {
			s.Items = nil
		}
	}
	if s.Items == nil {
		p.pos = keyword + 1
		if s.Items = p.withItems(false); s.Items == nil {
			p.reject()
		}
	}
	p.colon()
	s.TypeComment, s.Body = p.typeComment(), p.block(keyword)
	s.Span = p.spanFrom(start)
	if keyword == start {
		return s
	}
	p.since(5, "Async with statements are")
	return (*AsyncWith)(s)
}

// withItems returns nil, and leaves pos anywhere, if it fails.
func (p *parser) withItems(parenthesized bool) (items []*WithItem) {
	for {
		item := &WithItem{ContextExpr: p.expression()}
		if item.ContextExpr == nil {
			return nil
		}
		if p.accept(tAs) {
			if p.diagnosing {
				p.check((*parser).checkWithTarget)
			}
			if item.OptionalVars = asTarget(p.targetItem(), Store); item.OptionalVars == nil {
				return nil
			}
		}
		items = append(items, item)
		if !p.accept(tComma) || parenthesized && p.at(tRParen) {
			return items
		}
	}
}

func (p *parser) checkWithTarget() {
	if e := p.expression(); p.atAny(tComma, tRParen, tColon) {
		p.checkTarget(e, Store)
	}
}

func (p *parser) tryStatement() Stmt {
	start := p.pos
	s := &Try{Body: p.clauseBlock(tTry)}
	if !p.atAny(tExcept, tFinally) {
		if p.diagnosing {
			p.failAtLast("expected 'except' or 'finally' block")
		}
		p.reject()
	}
	star := p.at(tExcept) && p.peekAfter() == tStar
	for p.at(tExcept) {
		s.Handlers = append(s.Handlers, p.handler(star))
	}
	s.OrElse, s.FinalBody = p.elseBlock(), p.clauseBlock(tFinally)
	s.Span = p.spanFrom(start)
	if !star {
		return s
	}
	p.since(11, "Except* expressions are")
	return (*TryStar)(s)
}

func (p *parser) handler(wantStar bool) *ExceptHandler {
	start := p.pos
	p.pos++
	star := p.accept(tStar)
	keyword := p.spanFrom(start)
	if star != wantStar && (!p.diagnosing || star && p.atAny(tColon, tNewline)) {
		p.reject()
	}
	h := &ExceptHandler{Type: p.expression()}
	bareTuple := h.Type != nil && p.at(tComma)
	switch {
	case bareTuple:
		h.Type = p.bareExceptionTuple(start+1, star, h.Type)
	case h.Type != nil && p.accept(tAs):
		h.Name = p.handlerName(start, star)
	case h.Type == nil && star:
		if p.diagnosing && p.atAny(tNewline, tColon) {
			p.failAtLast("expected one or more exception types")
		}
		p.reject()
	}
	p.colon()
	if star != wantStar {
		p.failAt(keyword, "cannot have both 'except' and 'except*' on the same 'try'")
	}
	h.Body = p.block(start)
	h.Span = p.spanFrom(start)
	if bareTuple {
		p.since(14, "except expressions without parentheses are")
	}
	return h
}

// bareExceptionTuple reads the rest of `A, B`, which begins at start or after the star there.
func (p *parser) bareExceptionTuple(start int, star bool, first Expr) Expr {
	if star {
		start++
	}
	t := &Tuple{Elts: p.moreItems(first, (*parser).expression)}
	t.Span = p.spanFrom(start)
	if p.diagnosing && len(t.Elts) > 1 && p.accept(tAs) {
		p.identifier()
		p.expect(tColon)
		p.failFrom(first.Pos(), "multiple exception types must be parenthesized when using 'as'")
	}
	if !p.at(tColon) {
		p.reject()
	}
	return t
}

func (p *parser) handlerName(keyword int, star bool) string {
	if !p.diagnosing || p.at(tName) && (p.peekAfter() == tColon || p.peekAfter() == tNewline) {
		return p.identifier()
	}
	e := p.need(p.expression())
	p.expect(tColon)
	p.block(keyword)
	if star {
		p.failAt(e.Pos(), "cannot use except* statement with %s", describe(e))
	}
	p.failAt(e.Pos(), "cannot use except statement with %s", describe(e))
	return ""
}

// definition reads a function or class with its decorators.
func (p *parser) definition() Stmt {
	var decorators []Expr
	for p.accept(tAt) {
		decorators = append(decorators, p.need(p.namedExpression()))
		p.expect(tNewline)
	}
	if p.at(tClass) {
		return p.class(decorators)
	}
	return p.function(decorators)
}

func (p *parser) class(decorators []Expr) Stmt {
	start := p.header(tClass)
	s := &ClassDef{Name: p.identifier(), DecoratorList: decorators, TypeParams: p.typeParameters()}
	if p.at(tLParen) {
		var c Call
		if !p.arguments(&c, false) {
			p.reject()
		}
		s.Bases, s.Keywords = c.Args, c.Keywords
	}
	s.Body = p.suite(start)
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) function(decorators []Expr) Stmt {
	start := p.pos
	keyword := p.header(tDef)
	s := &FunctionDef{Name: p.identifier(), DecoratorList: decorators, TypeParams: p.typeParameters()}
	p.insistWhenDiagnosing(tLParen)
	if s.Args = p.parameters(tRParen); s.Args == nil {
		p.reject()
	}
	p.pos++
	s.Returns = p.after(tArrow, (*parser).expression)
	p.insistWhenDiagnosing(tColon)
	s.TypeComment, s.Body = p.signatureComment(), p.block(keyword)
	s.Span = p.spanFrom(start)
	if keyword == start {
		return s
	}
	p.since(5, "Async functions are")
	return (*AsyncFunctionDef)(s)
}

// insistWhenDiagnosing lets mistakes in an optional part be found before the token is missed.
func (p *parser) insistWhenDiagnosing(k kind) {
	if p.diagnosing {
		p.insist(k)
	} else {
		p.expect(k)
	}
}

// signatureComment reads a function's type comment, from its header's line or the next.
func (p *parser) signatureComment() *string {
	comment := p.typeComment()
	if !p.at(tNewline) || p.peekAfter() != tTypeComment {
		return comment
	}
	if comment != nil && !p.diagnosing {
		p.reject()
	}
	p.pos++
	second := p.typeComment()
	if !p.at(tNewline) || p.peekAfter() != tIndent {
		p.pos -= 2
		return comment
	}
	if comment != nil {
		p.failAtLast("Cannot have two type comments on def")
	}
	return second
}

package syntax

import "strings"

// simpleStatements appends the statements of one line.
func (p *parser) simpleStatements(body []Stmt) []Stmt {
	for {
		body = append(body, p.simpleStatement())
		if !p.accept(tSemi) || p.at(tNewline) {
			p.expect(tNewline)
			return body
		}
	}
}

func (p *parser) simpleStatement() Stmt {
	start, k := p.pos, p.peek()
	if p.diagnosing {
		p.check((*parser).checkStatementAsOperand)
	}
	p.pos++
	switch k {
	case tPass:
		return &Pass{p.spanFrom(start)}
	case tBreak:
		return &Break{p.spanFrom(start)}
	case tContinue:
		return &Continue{p.spanFrom(start)}
	case tReturn:
		value := p.starExpressions()
		return &Return{Span: p.spanFrom(start), Value: value}
	case tRaise:
		return p.raise(start)
	case tAssert:
		test := p.need(p.expression())
		msg := p.after(tComma, (*parser).expression)
		return &Assert{Span: p.spanFrom(start), Test: test, Msg: msg}
	case tGlobal:
		names := p.identifiers()
		return &Global{Span: p.spanFrom(start), Names: names}
	case tNonlocal:
		names := p.identifiers()
		return &Nonlocal{Span: p.spanFrom(start), Names: names}
	case tDel:
		return p.del(start)
	case tImport:
		return p.importNames(start)
	case tFrom:
		return p.importFrom(start)
	}
	p.pos = start
	if p.atWord("type") && p.peekAfter() == tName {
		if s := p.typeAlias(); s != nil {
			return s
		}
		p.pos = start
	}
	return p.assignmentOrExpression()
}

func (p *parser) raise(start int) Stmt {
	s := &Raise{Exc: p.expression()}
	if s.Exc != nil {
		s.Cause = p.after(tFrom, (*parser).expression)
	}
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) identifiers() []string {
	names := []string{p.identifier()}
	for p.accept(tComma) {
		names = append(names, p.identifier())
	}
	return names
}

func (p *parser) del(start int) Stmt {
	if first := p.primary(); first != nil {
		all := &Tuple{Elts: p.moreItems(first, (*parser).primary)}
		if p.atAny(tSemi, tNewline) && asTarget(all, Del) != nil {
			return &Delete{Span: p.spanFrom(start), Targets: all.Elts}
		}
	}
	if p.pos = start + 1; p.diagnosing {
		p.checkTarget(p.starExpressions(), Del)
	}
	p.reject()
	return nil
}

func (p *parser) typeAlias() Stmt {
	start := p.pos
	p.pos++
	s := &TypeAlias{Name: p.name(Store), TypeParams: p.typeParameters()}
	if s.Value = p.after(tAssign, (*parser).expression); s.Value == nil {
		return nil
	}
	p.since(12, "Type statement is")
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) assignmentOrExpression() Stmt {
	start := p.pos
	first := p.assignedValue()
	end := p.pos
	if first != nil {
		if s := p.assignment(start, first); s != nil {
			return s
		}
	}
	if p.diagnosing {
		p.pos = start
		p.checkAssignment()
	}
	p.pos = end
	return &ExprStmt{Value: p.need(first), Span: p.spanFrom(start)}
}

// assignment reads what follows a target. If it fails, pos is left anywhere.
func (p *parser) assignment(start int, target Expr) Stmt {
	switch k := p.peek(); {
	case k == tAssign:
		return p.plainAssignment(start, target)
	case !isSingleTarget(target):
	case k == tColon:
		return p.annotatedAssignment(start, target)
	case infixes[k].augmented:
		if value := p.after(k, (*parser).assignedValue); value != nil {
			setContext(target, Store)
			return &AugAssign{Span: p.spanFrom(start), Target: target, Op: infixes[k].op, Value: value}
		}
	}
	return nil
}

func (p *parser) plainAssignment(start int, e Expr) Stmt {
	s := &Assign{}
	for p.accept(tAssign) {
		if asTarget(e, Store) == nil {
			return nil
		}
		s.Targets = append(s.Targets, e)
		if e = p.assignedValue(); e == nil {
			return nil
		}
	}
	s.Value, s.TypeComment = e, p.typeComment()
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) annotatedAssignment(start int, target Expr) Stmt {
	s := &AnnAssign{Target: target, Simple: p.pos == start+1}
	if s.Annotation = p.after(tColon, (*parser).expression); s.Annotation == nil {
		return nil
	}
	s.Value = p.after(tAssign, (*parser).assignedValue)
	p.since(6, "Variable annotation syntax is")
	setContext(target, Store)
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) dottedName() string {
	parts := []string{p.identifier()}
	for p.accept(tDot) {
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

// alias reads a name and what it is imported as.
func (p *parser) alias(name func(*parser) string) *Alias {
	start := p.pos
	a := &Alias{Name: name(p)}
	if p.accept(tAs) {
		if p.diagnosing {
			p.check((*parser).checkImportTarget)
		}
		a.AsName = p.identifier()
	}
	a.Span = p.spanFrom(start)
	return a
}

func (p *parser) checkImportTarget() {
	if p.at(tName) {
		if k := p.peekAfter(); k == tComma || k == tRParen || k == tSemi || k == tNewline {
			return
		}
	}
	if e := p.expression(); e != nil {
		p.failAt(e.Pos(), "cannot use %s as import target", describe(e))
	}
}

func (p *parser) checkNamesFollow() {
	if p.diagnosing && p.at(tNewline) {
		p.failFrom(p.here(), "Expected one or more names after 'import'")
	}
}

func (p *parser) importNames(start int) Stmt {
	p.checkNamesFollow()
	s := &Import{}
	renames := false
	for more := true; more; more = p.accept(tComma) {
		a := p.alias((*parser).dottedName)
		s.Names, renames = append(s.Names, a), renames || a.AsName != ""
	}
	if p.diagnosing && !renames && p.accept(tFrom) {
		p.dottedName()
		p.failFrom(p.tokens[start].Span, "Did you mean to use 'from ... import ...' instead?")
	}
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) importFrom(start int) Stmt {
	s := &ImportFrom{}
	for ; p.atAny(tDot, tEllipsis); p.pos++ {
		s.Level += len(spellings[p.peek()])
	}
	if s.Level == 0 || p.at(tName) {
		s.Module = p.dottedName()
	}
	p.expect(tImport)
	p.checkNamesFollow()
	s.Names = p.importedNames()
	s.Span = p.spanFrom(start)
	if s.Module == "__future__" && s.Level == 0 {
		for _, a := range s.Names {
			if a.Name == "barry_as_FLUFL" {
				p.opts.Flags |= BarryAsFLUFL
			}
		}
	}
	return s
}

func (p *parser) importedNames() (names []*Alias) {
	if at := p.here(); p.accept(tStar) {
		return []*Alias{{Span: at, Name: "*"}}
	}
	parenthesized := p.accept(tLParen)
	for {
		names = append(names, p.alias((*parser).identifier))
		if !p.accept(tComma) || parenthesized && p.at(tRParen) {
			break
		}
		if p.diagnosing && p.at(tNewline) {
			p.failAtLast("trailing comma not allowed without surrounding parentheses")
		}
	}
	if parenthesized {
		p.expect(tRParen)
	}
	return names
}

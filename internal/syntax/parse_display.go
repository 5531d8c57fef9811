package syntax

// display reads something in brackets. The reader starts after the opening
// bracket, whose index it is given, and may leave pos anywhere if it fails.
func (p *parser) display(read func(*parser, int) Expr) Expr {
	start := p.pos
	p.pos++
	if e := read(p, start); e != nil {
		return e
	}
	if p.pos = start; p.diagnosing {
		p.checkDisplay()
	}
	return nil
}

func isStarred(e Expr) bool {
	_, ok := e.(*Starred)
	return ok
}

func (p *parser) parenthesized(start int) Expr {
	if p.accept(tRParen) {
		return &Tuple{Span: p.spanFrom(start)}
	}
	var e Expr
	if p.at(tYield) {
		e = p.yield()
	} else if e = p.starNamedExpression(); e == nil {
		return nil
	} else if p.at(tComma) {
		items := p.moreItems(e, (*parser).starNamedExpression)
		if !p.accept(tRParen) {
			return nil
		}
		return &Tuple{Span: p.spanFrom(start), Elts: items}
	} else if isStarred(e) {
		return nil
	} else if p.atComprehension() {
		return p.generator(start, e)
	}
	if !p.accept(tRParen) {
		return nil
	}
	return e
}

// generator reads the rest of a generator expression.
func (p *parser) generator(start int, elt Expr) Expr {
	clauses := p.clauses()
	if clauses == nil || !p.accept(tRParen) {
		return nil
	}
	return &GeneratorExp{Span: p.spanFrom(start), Elt: elt, Generators: clauses}
}

// elements reads the rest of a list or set: more items, or else clauses.
func (p *parser) elements(first Expr, closer kind) (items []Expr, clauses []*Comprehension, ok bool) {
	switch {
	case first == nil:
		return nil, nil, false
	case !isStarred(first) && p.atComprehension():
		clauses = p.clauses()
	default:
		items = p.moreItems(first, (*parser).starNamedExpression)
	}
	return items, clauses, p.accept(closer)
}

func (p *parser) list(start int) Expr {
	if p.accept(tRBracket) {
		return &List{Span: p.spanFrom(start)}
	}
	first := p.starNamedExpression()
	switch items, clauses, ok := p.elements(first, tRBracket); {
	case !ok:
		return nil
	case clauses != nil:
		return &ListComp{Span: p.spanFrom(start), Elt: first, Generators: clauses}
	default:
		return &List{Span: p.spanFrom(start), Elts: items}
	}
}

func (p *parser) braced(start int) Expr {
	if p.atAny(tRBrace, tStarStar) {
		return p.dict(start, nil)
	}
	mayBeKey := !p.at(tStar) && !p.atWalrus()
	first := p.starNamedExpression()
	if first != nil && mayBeKey && p.at(tColon) {
		return p.dict(start, first)
	}
	switch items, clauses, ok := p.elements(first, tRBrace); {
	case !ok:
		return nil
	case clauses != nil:
		return &SetComp{Span: p.spanFrom(start), Elt: first, Generators: clauses}
	default:
		return &Set{Span: p.spanFrom(start), Elts: items}
	}
}

// dict reads a dict display or comprehension, whose first key may have been read.
func (p *parser) dict(start int, key Expr) Expr {
	d := &Dict{}
	for ; !p.at(tRBrace); key = nil {
		var value Expr
		if key == nil && p.at(tStarStar) {
			value = p.after(tStarStar, (*parser).bitwiseOr)
		} else {
			key, value = p.dictItem(key)
		}
		if value == nil {
			return nil
		}
		if d.Keys == nil && p.atComprehension() {
			return p.dictComprehension(start, key, value)
		}
		d.Keys, d.Values = append(d.Keys, key), append(d.Values, value)
		if !p.accept(tComma) {
			break
		}
	}
	if !p.accept(tRBrace) {
		return nil
	}
	d.Span = p.spanFrom(start)
	return d
}

func (p *parser) dictItem(key Expr) (_, value Expr) {
	if key == nil {
		if key = p.expression(); key == nil {
			return nil, nil
		}
	}
	if value = p.after(tColon, (*parser).expression); value == nil && p.diagnosing {
		p.checkDictValue(key)
	}
	return key, value
}

func (p *parser) dictComprehension(start int, key, value Expr) Expr {
	if key == nil && !p.diagnosing {
		return nil
	}
	clauses := p.clauses()
	if clauses == nil || !p.accept(tRBrace) {
		return nil
	}
	if key == nil {
		p.failAt(p.tokens[start+1].Span, "dict unpacking cannot be used in dict comprehension")
	}
	return &DictComp{Span: p.spanFrom(start), Key: key, Value: value, Generators: clauses}
}

func (p *parser) atComprehension() bool {
	k := p.peek()
	return k == tFor || k == tAsync
}

// clauses reads the `for` and `if` clauses of a comprehension, if there are any.
func (p *parser) clauses() (clauses []*Comprehension) {
	for p.atComprehension() {
		start := p.pos
		c := p.clause()
		if c == nil {
			p.pos = start
			break
		}
		clauses = append(clauses, c)
	}
	return clauses
}

func (p *parser) clause() *Comprehension {
	c := &Comprehension{IsAsync: p.accept(tAsync)}
	if !p.accept(tFor) {
		return nil
	}
	start := p.pos
	if c.Target = p.targets(); c.Target == nil || !p.at(tIn) {
		if p.pos = start; p.diagnosing {
			p.checkClauseTarget()
		}
		return nil
	}
	if c.Iter = p.after(tIn, (*parser).disjunction); c.Iter == nil {
		return nil
	}
	for e := p.after(tIf, (*parser).disjunction); e != nil; e = p.after(tIf, (*parser).disjunction) {
		c.Ifs = append(c.Ifs, e)
	}
	if c.IsAsync {
		p.since(6, "Async comprehensions are")
	}
	return c
}

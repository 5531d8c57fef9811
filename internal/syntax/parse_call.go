package syntax

func (p *parser) call(start int, fn Expr) Expr {
	c := Call{Func: fn}
	if !p.arguments(&c, true) {
		return nil
	}
	c.Span = p.spanFrom(start)
	return p.calls.add(c)
}

// unpacking reads `*expression` in a call or a subscript.
func (p *parser) unpacking() Expr {
	start := p.pos
	e := p.starred((*parser).expression)
	if p.diagnosing {
		if e == nil {
			p.failAtLast("Invalid star expression")
		}
		if value := p.after(tAssign, (*parser).expression); value != nil {
			p.failAt(between(p.tokens[start].Span, value.Pos()), "cannot assign to iterable argument unpacking")
		}
	}
	return e
}

// arguments reads a parenthesized list into c. If it fails, pos is left anywhere.
func (p *parser) arguments(c *Call, allowGenerator bool) bool {
	open := p.pos
	p.pos++
	for !p.at(tRParen) {
		start := p.pos
		if !p.argument(c) {
			return false
		}
		if p.atComprehension() {
			return p.generatorArgument(c, open, allowGenerator && start == open+1)
		}
		if !p.accept(tComma) {
			break
		}
	}
	return p.accept(tRParen)
}

func unpacksKeywords(c *Call) bool {
	for _, k := range c.Keywords {
		if k.Arg == "" {
			return true
		}
	}
	return false
}

func (p *parser) argument(c *Call) bool {
	var e Expr
	switch k := p.peek(); {
	case k == tStarStar || k == tName && p.peekAfter() == tAssign:
		keyword := p.keyword()
		c.Keywords = append(c.Keywords, keyword)
		return keyword != nil
	case k == tStar:
		if unpacksKeywords(c) {
			p.misplacedUnpacking()
			return false
		}
		e = p.unpacking()
	default:
		if p.diagnosing {
			p.checkKeywordName()
		}
		if c.Keywords != nil {
			p.misplacedPositional(c)
			return false
		}
		e = p.walrusOrExpression()
	}
	c.Args = append(c.Args, e)
	return e != nil
}

// keyword reads `name=value` or `**value`.
func (p *parser) keyword() *Keyword {
	start := p.pos
	k := &Keyword{}
	if p.at(tName) {
		k.Arg = p.identifier()
	}
	p.pos++
	head := p.spanFrom(start)
	if p.diagnosing && k.Arg != "" && p.atAny(tComma, tRParen) {
		p.failAt(head, "expected argument value expression")
	}
	if k.Value = p.expression(); k.Value == nil {
		return nil
	}
	k.Span = p.spanFrom(start)
	if !p.diagnosing {
		return k
	}
	if k.Arg != "" {
		if p.clauses() != nil {
			p.failAt(head, assignmentInExpression)
		}
	} else if value := p.after(tAssign, (*parser).expression); value != nil {
		p.failAt(between(head, value.Pos()), "cannot assign to keyword argument unpacking")
	}
	return k
}

// generatorArgument reads the clauses after an argument, which is valid only if alone.
func (p *parser) generatorArgument(c *Call, open int, alone bool) bool {
	if len(c.Args) == 0 || c.Keywords != nil {
		return false
	}
	end, last := p.pos, c.Args[len(c.Args)-1]
	if alone && !isStarred(last) {
		if c.Args[0] = p.generator(open, last); c.Args[0] != nil {
			return true
		}
	}
	if p.pos = end; !p.diagnosing {
		return false
	}
	switch clauses := p.clauses(); {
	case clauses == nil:
	case alone && isStarred(last):
		p.failAt(last.Pos(), unpackingInComprehension)
	case p.at(tComma) && (len(c.Args) > 1 || !isStarred(last)):
		p.peekAfter() // If the source ends here, the open parenthesis is the error.
		fallthrough
	case len(c.Args) > 1:
		p.failBareGenerator(last, clauses)
	}
	return false
}

func (p *parser) failBareGenerator(elt Expr, clauses []*Comprehension) {
	last := clauses[len(clauses)-1]
	end := last.Iter
	if n := len(last.Ifs); n > 0 {
		end = last.Ifs[n-1]
	}
	p.failAt(between(elt.Pos(), end.Pos()), "Generator expression must be parenthesized")
}

// checkKeywordName looks for `=` after something that is not a name.
func (p *parser) checkKeywordName() {
	start := p.pos
	if k := p.peek(); p.atAny(tTrue, tFalse, tNone) && p.peekAfter() == tAssign {
		p.pos += 2
		p.failAt(p.spanFrom(start), "cannot assign to %s", spellings[k])
	}
	if e := p.expression(); e != nil && p.at(tAssign) {
		p.failAt(between(e.Pos(), p.here()), `expression cannot contain assignment, perhaps you meant "=="?`)
	}
	p.pos = start
}

// misplacedUnpacking explains `*args` after `**kwargs`.
func (p *parser) misplacedUnpacking() {
	if !p.diagnosing {
		return
	}
	comma := p.tokens[p.pos-1].Span
	for p.unpacking(); p.accept(tComma) && p.at(tStar); {
		p.unpacking()
	}
	p.failFrom(comma, "iterable argument unpacking follows keyword argument unpacking")
}

// misplacedPositional explains a positional argument after a keyword.
func (p *parser) misplacedPositional(c *Call) {
	if !p.diagnosing {
		return
	}
	e := p.walrusOrExpression()
	if e == nil {
		return
	}
	if clauses := p.clauses(); clauses != nil {
		p.failBareGenerator(e, clauses)
	}
	// The error points at the last token of the arguments that would be valid on their own.
	for rest := new(Call); p.accept(tComma); {
		if k := p.peek(); rest.Keywords != nil && k != tStarStar && (k != tStar || unpacksKeywords(rest)) &&
			(k != tName || p.peekAfter() != tAssign) {
			p.checkKeywordName()
			break
		}
		if !p.argument(rest) {
			break
		}
	}
	if unpacksKeywords(c) {
		p.failAtLast("positional argument follows keyword argument unpacking")
	}
	p.failAtLast("positional argument follows keyword argument")
}

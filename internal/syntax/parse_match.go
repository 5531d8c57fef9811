package syntax

// matchStatement returns nil if `match` is an ordinary name here.
func (p *parser) matchStatement() Stmt {
	start := p.pos
	p.pos++
	s := &Match{Subject: p.tupleOf((*parser).starNamedExpression)}
	if s.Subject == nil || isStarred(s.Subject) {
		p.pos = start
		return nil
	}
	if p.diagnosing && p.at(tNewline) {
		p.failAtLast("expected ':'")
	}
	if !p.accept(tColon) || !p.accept(tNewline) {
		p.pos = start
		return nil
	}
	p.indent(start)
	for s.Cases == nil || !p.accept(tDedent) {
		s.Cases = append(s.Cases, p.matchCase())
	}
	p.since(10, "Pattern matching is")
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) matchCase() *MatchCase {
	if !p.atWord("case") {
		p.reject()
	}
	keyword := p.pos
	p.pos++
	c := &MatchCase{Pattern: p.sequenceItem()}
	if p.at(tComma) {
		items := p.morePatterns(c.Pattern)
		c.Pattern = &MatchSequence{Span: p.spanFrom(keyword + 1), Patterns: items}
	} else if isStarPattern(c.Pattern) {
		p.reject()
	}
	c.Guard, c.Body = p.after(tIf, (*parser).namedExpression), p.suite(keyword)
	return c
}

func isStarPattern(pat Pattern) bool {
	_, ok := pat.(*MatchStar)
	return ok
}

// morePatterns appends the items that follow commas, and takes a trailing comma.
func (p *parser) morePatterns(first Pattern) []Pattern {
	items := []Pattern{first}
	for p.accept(tComma) && !p.atAny(tRParen, tRBracket, tColon, tIf, tNewline) {
		items = append(items, p.sequenceItem())
	}
	return items
}

func (p *parser) sequenceItem() Pattern {
	start := p.pos
	if !p.accept(tStar) {
		return p.pattern()
	}
	name := p.captureOrWildcard()
	return &MatchStar{Span: p.spanFrom(start), Name: name}
}

// captureOrWildcard reads a name, and returns "" for `_`.
func (p *parser) captureOrWildcard() string {
	if p.atWord("_") {
		p.pos++
		return ""
	}
	return p.capture()
}

func (p *parser) atCapture() bool {
	if !p.at(tName) || p.atWord("_") {
		return false
	}
	k := p.peekAfter()
	return k != tDot && k != tLParen && k != tAssign
}

func (p *parser) capture() string {
	if !p.atCapture() {
		p.reject()
	}
	return p.identifier()
}

func (p *parser) pattern() Pattern {
	start := p.pos
	pat := p.closedPattern()
	if p.at(tBar) {
		alternatives := []Pattern{pat}
		for p.accept(tBar) {
			alternatives = append(alternatives, p.closedPattern())
		}
		pat = &MatchOr{Span: p.spanFrom(start), Patterns: alternatives}
	}
	if !p.accept(tAs) {
		return pat
	}
	if p.diagnosing && !p.atCapture() {
		if p.atWord("_") {
			p.failAt(p.here(), "cannot use '_' as a target")
		}
		e := p.need(p.expression())
		p.failAt(e.Pos(), "cannot use %s as pattern target", describe(e))
	}
	name := p.capture()
	return &MatchAs{Span: p.spanFrom(start), Pattern: pat, Name: name}
}

func (p *parser) closedPattern() Pattern {
	start := p.pos
	switch p.peek() {
	case tName:
		if p.atWord("_") || p.atCapture() {
			name := p.captureOrWildcard()
			return &MatchAs{Span: p.spanFrom(start), Name: name}
		}
		return p.valueOrClassPattern()
	case tNone, tTrue, tFalse:
		c := p.atom().(*Constant)
		return &MatchSingleton{Span: c.Span, Value: c.Value}
	case tLParen:
		return p.sequencePattern(tRParen)
	case tLBracket:
		return p.sequencePattern(tRBracket)
	case tLBrace:
		return p.mappingPattern()
	}
	value := p.patternLiteral()
	return &MatchValue{Span: p.spanFrom(start), Value: value}
}

// patternLiteral reads strings, a keyword constant, or a signed or complex number.
func (p *parser) patternLiteral() Expr {
	if p.atAny(tString, tFStringStart, tTStringStart, tNone, tTrue, tFalse) {
		return p.need(p.atom())
	}
	start := p.pos
	negative := p.accept(tMinus)
	number := p.patternNumber()
	var left Expr = number
	if negative {
		left = &UnaryOp{Span: p.spanFrom(start), Op: USub, Operand: number}
	}
	if !p.atAny(tPlus, tMinus) {
		return left
	}
	if isImaginary(number) {
		p.failAt(number.Span, "real number required in complex literal")
	}
	op := infixes[p.peek()].op
	p.pos++
	right := p.patternNumber()
	if !isImaginary(right) {
		p.failAt(right.Span, "imaginary number required in complex literal")
	}
	return &BinOp{Span: p.spanFrom(start), Left: left, Op: op, Right: right}
}

func (p *parser) patternNumber() *Constant {
	if !p.at(tNumber) {
		p.reject()
	}
	return p.atom().(*Constant)
}

// dottedValue reads a name and its attributes.
func (p *parser) dottedValue() (e Expr, dotted bool) {
	start := p.pos
	for e = p.name(Load); p.at(tDot); dotted = true {
		e = p.need(p.attribute(start, e))
	}
	return e, dotted
}

func (p *parser) valueOrClassPattern() Pattern {
	start := p.pos
	e, dotted := p.dottedValue()
	if !p.accept(tLParen) {
		if !dotted {
			p.reject()
		}
		return &MatchValue{Span: e.Pos(), Value: e}
	}
	c := &MatchClass{Cls: e}
	for !p.at(tRParen) {
		switch {
		case p.atKeywordPattern():
			c.KwdAttrs = append(c.KwdAttrs, p.identifier())
			p.pos++
			c.KwdPatterns = append(c.KwdPatterns, p.pattern())
		case c.KwdAttrs != nil:
			p.misplacedPatterns()
		default:
			c.Patterns = append(c.Patterns, p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRParen)
	c.Span = p.spanFrom(start)
	return c
}

func (p *parser) atKeywordPattern() bool { return p.at(tName) && p.peekAfter() == tAssign }

func (p *parser) misplacedPatterns() {
	if !p.diagnosing {
		p.reject()
	}
	at := p.pattern().Pos()
	for p.accept(tComma) && p.attempt(func() { at = between(at, p.pattern().Pos()) }) {
	}
	p.failAt(at, "positional patterns follow keyword patterns")
}

// sequencePattern reads a sequence in brackets, or one pattern in parentheses.
func (p *parser) sequencePattern(closer kind) Pattern {
	start := p.pos
	var items []Pattern
	if p.pos++; !p.at(closer) {
		first := p.sequenceItem()
		if closer == tRParen && !p.at(tComma) {
			if isStarPattern(first) {
				p.reject()
			}
			p.expect(closer)
			return first
		}
		items = p.morePatterns(first)
	}
	p.expect(closer)
	return &MatchSequence{Span: p.spanFrom(start), Patterns: items}
}

func (p *parser) mappingPattern() Pattern {
	start := p.pos
	m := &MatchMapping{}
	for p.pos++; m.Rest == "" && !p.at(tRBrace); {
		if p.accept(tStarStar) {
			m.Rest = p.capture()
		} else {
			m.Keys = append(m.Keys, p.patternKey())
			p.expect(tColon)
			m.Patterns = append(m.Patterns, p.pattern())
		}
		if !p.accept(tComma) {
			break
		}
	}
	p.expect(tRBrace)
	m.Span = p.spanFrom(start)
	return m
}

func (p *parser) patternKey() Expr {
	if !p.at(tName) {
		return p.patternLiteral()
	}
	e, dotted := p.dottedValue()
	if !dotted {
		p.reject()
	}
	return e
}

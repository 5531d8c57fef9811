package syntax

// The check methods look for a common mistake at pos, and abort if they find it.

const (
	assignmentInExpression   = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"
	unpackingInComprehension = "iterable unpacking cannot be used in comprehension"
)

// A rule names a reader whose results are remembered.
type rule uint8

const (
	ruleExpression rule = iota
	ruleBitwiseOr
	ruleFactor
)

type memoKey struct {
	pos  int
	rule rule
}

type memoEntry struct {
	expr Expr
	end  int
}

func (p *parser) memoized(r rule, read func(*parser) Expr) Expr {
	key := memoKey{p.pos, r}
	entry, ok := p.memo[key]
	if !ok {
		entry.expr = read(p)
		entry.end = p.pos
		p.memo[key] = entry
	}
	p.pos = entry.end
	return entry.expr
}

// check runs a check and returns to where it began.
func (p *parser) check(f func(*parser)) {
	start := p.pos
	f(p)
	p.pos = start
}

// uncheckedExpression reads an expression without looking for mistakes in it.
func (p *parser) uncheckedExpression() Expr {
	p.diagnosing = false
	e := p.nested((*parser).conditional)
	p.diagnosing = true
	return e
}

func (p *parser) checkedExpression() Expr {
	p.descend()
	if p.diagnosing {
		p.check((*parser).checkStrayQuotes)
		p.check((*parser).checkAfterOperand)
		p.check((*parser).checkStatementAsOperand)
		p.check((*parser).checkPrintStatement)
	}
	e := p.conditional()
	p.depth--
	return e
}

// checkStrayQuotes looks for "text "quoted" text".
func (p *parser) checkStrayQuotes() {
	if !p.accept(tString) {
		return
	}
	var first, last Expr
	for !p.at(tString) {
		if last = p.uncheckedExpression(); last == nil {
			return
		}
		if first == nil {
			first = last
		}
	}
	if first != nil {
		p.failAt(between(first.Pos(), last.Pos()), "invalid syntax. Is this intended to be part of the string?")
	}
}

func isPython2Statement(name string) bool { return name == "print" || name == "exec" }

// checkAfterOperand looks for a missing comma or an unfinished conditional.
func (p *parser) checkAfterOperand() {
	exempt := p.at(tName) && p.peekAfter() == tString ||
		p.atWord("match") || p.atWord("case") || p.atWord("type") || p.atWord("_")
	a := p.disjunction()
	if a == nil {
		return
	}
	if test := p.after(tIf, (*parser).disjunction); test != nil {
		if !p.atAny(tElse, tColon) {
			p.failAt(between(a.Pos(), test.Pos()), "expected 'else' after 'if' expression")
		}
		if p.accept(tElse) && p.expression() == nil {
			p.failHere("expected expression after 'else', but statement is given")
		}
		return
	}
	if exempt {
		return
	}
	b := p.uncheckedExpression()
	if name, ok := a.(*Name); b == nil || ok && isPython2Statement(name.ID) || p.tokens[p.pos-1].level == 0 {
		return
	}
	p.failAt(between(a.Pos(), b.Pos()), "invalid syntax. Perhaps you forgot a comma?")
}

func (p *parser) checkStatementAsOperand() {
	if !p.atAny(tPass, tBreak, tContinue) {
		return
	}
	at := p.here()
	p.pos++
	if p.after(tIf, (*parser).disjunction) == nil || !p.accept(tElse) {
		return
	}
	if p.attempt(func() { p.simpleStatement() }) {
		p.failAt(at, "expected expression before 'if', but statement is given")
	}
}

// attempt reports whether a reader of statements succeeds. If not, pos is unchanged.
func (p *parser) attempt(read func()) bool {
	start, depth := p.pos, p.depth
	ok, err := catch(read)
	if err != nil {
		panic(abort{err})
	}
	if !ok {
		p.pos, p.depth = start, depth
	}
	return ok
}

// checkPrintStatement reads what follows a name as the operands of Python 2's
// print. After any other name it only looks for mistakes among them.
func (p *parser) checkPrintStatement() {
	if !p.at(tName) || p.peekAfter() == tLParen {
		return
	}
	name := p.name(Load)
	statement := isPython2Statement(name.ID)
	if !statement && p.atAny(tPlus, tMinus, tStar, tLBracket) {
		return
	}
	if e := p.starExpressions(); e != nil && statement {
		p.failAt(between(name.Span, e.Pos()), "Missing parentheses in call to '%s'. Did you mean %[1]s(...)?", name.ID)
	}
}

func (p *parser) checkNotAfterOperator() {
	at := p.here()
	if e := p.after(tNot, (*parser).inversion); e != nil {
		p.failAt(between(at, e.Pos()), "'not' after an operator must be parenthesized")
	}
}

func (p *parser) checkNamedExpression() {
	p.check(func(p *parser) {
		if e := p.expression(); e != nil && p.after(tWalrus, (*parser).expression) != nil {
			p.failAt(e.Pos(), "cannot use assignment expressions with %s", describe(e))
		}
	})
	p.check((*parser).checkAssignmentAsTest)
}

// checkAssignmentAsTest looks for `=` where `==` would fit.
func (p *parser) checkAssignmentAsTest() {
	start := p.pos
	left := p.bitwiseOr()
	if left == nil {
		return
	}
	bareName := p.pos == start+1 && p.tokens[start].kind == tName
	if !p.at(tAssign) || p.startsWithNonComparable(start) {
		return
	}
	right := p.after(tAssign, (*parser).bitwiseOr)
	switch {
	case right == nil || p.atAny(tAssign, tWalrus):
	case bareName:
		p.failAt(between(left.Pos(), right.Pos()), assignmentInExpression)
	default:
		p.failAt(left.Pos(), "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(left))
	}
}

// startsWithNonComparable reports whether the expression at start opens with
// something for which `==` is an unlikely fix.
func (p *parser) startsWithNonComparable(start int) bool {
	end := p.pos
	defer func() { p.pos = end }()
	if p.pos = start; !p.atAny(tLParen, tLBracket) {
		return p.atAny(tTrue, tFalse, tNone)
	}
	switch e := p.atom().(type) {
	case *List, *Tuple, *GeneratorExp:
		return e.Pos() == p.spanFrom(start)
	}
	return false
}

// checkDisplay looks into the brackets at pos, which hold no valid display.
func (p *parser) checkDisplay() {
	start, opener := p.pos, p.peek()
	defer func() { p.pos = start }()
	p.pos++
	switch at := p.here(); {
	case p.at(tStar):
		e := p.unpacking()
		if opener == tLParen && p.at(tRParen) {
			p.failAt(e.Pos(), "cannot use starred expression here")
		}
		if p.clauses() != nil {
			p.failAt(e.Pos(), unpackingInComprehension)
		}
	case opener == tLParen && p.after(tStarStar, (*parser).expression) != nil && p.at(tRParen):
		p.failAt(at, "cannot use double starred expression here")
	}
	if p.pos = start + 1; opener != tLParen {
		p.checkComprehensionTuple()
	}
}

// checkComprehensionTuple looks for `[a, b for ...]`.
func (p *parser) checkComprehensionTuple() {
	first := p.starNamedExpression()
	if first == nil || !p.at(tComma) {
		return
	}
	end := p.here()
	if items := p.moreItems(first, (*parser).starNamedExpression); len(items) > 1 {
		end = items[len(items)-1].Pos()
	}
	if p.clauses() != nil {
		p.failAt(between(first.Pos(), end), "did you forget parentheses around the comprehension target?")
	}
}

// checkDictValue explains a key without a value.
func (p *parser) checkDictValue(key Expr) {
	colon := p.here()
	if !p.accept(tColon) {
		at := key.Pos()
		p.failAt(Span{at.Line, at.EndCol - 1, at.EndLine, -1}, "':' expected after dictionary key")
	}
	if e := p.starred((*parser).bitwiseOr); e != nil {
		p.failFrom(e.Pos(), "cannot use a starred expression in a dictionary value")
	}
	if p.atAny(tRBrace, tComma) {
		p.failAt(colon, "expression expected after dictionary key and ':'")
	}
}

// checkAssignment looks at a statement that is not a valid assignment.
func (p *parser) checkAssignment() {
	p.check((*parser).checkAnnotated)
	p.check((*parser).checkAssignedTargets)
	p.check(func(p *parser) {
		if e := p.starExpressions(); e != nil && infixes[p.peek()].augmented {
			if p.pos++; p.assignedValue() != nil {
				p.failAt(e.Pos(), "'%s' is an illegal expression for augmented assignment", describe(e))
			}
		}
	})
}

func (p *parser) checkAnnotated() {
	const notSingle = "only single target (not %s) can be annotated"
	first := p.starNamedExpression()
	if first == nil {
		return
	}
	several := p.at(tComma)
	if p.accept(tComma) {
		for p.tupleOf((*parser).starNamedExpression) != nil {
		}
	}
	if !several && isStarred(first) || p.after(tColon, (*parser).expression) == nil {
		return
	}
	if several {
		p.failAt(first.Pos(), notSingle, "tuple")
	}
	switch first.(type) {
	case *List, *Tuple:
		p.failAt(first.Pos(), notSingle, describe(first))
	}
	p.failAt(first.Pos(), "illegal target for annotation")
}

func (p *parser) checkAssignedTargets() {
	for {
		yields := p.at(tYield)
		e := p.assignedValue()
		if e == nil || !p.accept(tAssign) {
			return
		}
		if yields {
			p.failAt(e.Pos(), "assignment to yield expression not possible")
		}
		p.checkTarget(e, Store)
	}
}

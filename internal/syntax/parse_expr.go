package syntax

import "github.com/gorgon-py/gorgon/internal/constant"

// moreItems appends the items that follow commas, and takes a trailing comma.
func (p *parser) moreItems(first Expr, item func(*parser) Expr) []Expr {
	items := append(make([]Expr, 0, 2), first)
	for p.accept(tComma) {
		e := item(p)
		if e == nil {
			break
		}
		items = append(items, e)
	}
	return items
}

// tupleOf reads one item, or a tuple of them without parentheses.
func (p *parser) tupleOf(item func(*parser) Expr) Expr {
	start := p.pos
	first := item(p)
	if first == nil || !p.at(tComma) {
		return first
	}
	items := p.moreItems(first, item)
	return &Tuple{Span: p.spanFrom(start), Elts: items}
}

// starred reads `*operand`.
func (p *parser) starred(operand func(*parser) Expr) Expr {
	start := p.pos
	if e := p.after(tStar, operand); e != nil {
		return &Starred{Span: p.spanFrom(start), Value: e}
	}
	return nil
}

func (p *parser) starExpressions() Expr { return p.tupleOf((*parser).starExpression) }

func (p *parser) starExpression() Expr {
	if p.at(tStar) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() Expr {
	if p.at(tStar) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

// assignedValue reads what may stand on the right of `=`.
func (p *parser) assignedValue() Expr {
	if p.at(tYield) {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) yield() Expr {
	start := p.pos
	p.pos++
	if e := p.after(tFrom, (*parser).expression); e != nil {
		return &YieldFrom{Span: p.spanFrom(start), Value: e}
	}
	e := p.starExpressions()
	return &Yield{Span: p.spanFrom(start), Value: e}
}

func (p *parser) namedExpression() Expr {
	if p.diagnosing && !p.atWalrus() {
		p.checkNamedExpression()
	}
	return p.walrusOrExpression()
}

func (p *parser) atWalrus() bool { return p.at(tName) && p.peekAfter() == tWalrus }

func (p *parser) walrusOrExpression() Expr {
	start := p.pos
	if !p.atWalrus() {
		if e := p.expression(); e != nil && !p.at(tWalrus) {
			return e
		}
		return p.backTo(start)
	}
	target := p.name(Store)
	value := p.after(tWalrus, (*parser).expression)
	if value == nil {
		return p.backTo(start)
	}
	p.since(8, "Assignment expressions are")
	return &NamedExpr{Span: p.spanFrom(start), Target: target, Value: value}
}

func (p *parser) expression() Expr {
	if p.memo != nil {
		return p.memoized(ruleExpression, (*parser).checkedExpression)
	}
	return p.nested((*parser).conditional)
}

func (p *parser) conditional() Expr {
	if p.at(tLambda) {
		return p.lambda()
	}
	start := p.pos
	body := p.disjunction()
	if body == nil || !p.at(tIf) {
		return body
	}
	end := p.pos
	if test := p.after(tIf, (*parser).disjunction); test != nil {
		if orElse := p.after(tElse, (*parser).expression); orElse != nil {
			return &IfExp{Span: p.spanFrom(start), Test: test, Body: body, OrElse: orElse}
		}
	}
	p.pos = end
	return body
}

func (p *parser) lambda() Expr {
	start := p.pos
	p.pos++
	args := p.parameters(tColon)
	if args == nil {
		return p.backTo(start)
	}
	p.pos++
	if p.diagnosing && p.atAny(tFStringMiddle, tTStringMiddle) {
		letter := 'f'
		if p.at(tTStringMiddle) {
			letter = 't'
		}
		p.failAt(p.spanFrom(start), "%c-string: lambda expressions are not allowed without parentheses", letter)
	}
	body := p.expression()
	if body == nil {
		return p.backTo(start)
	}
	return &Lambda{Span: p.spanFrom(start), Args: args, Body: body}
}

func (p *parser) disjunction() Expr { return p.boolChain(tOr, Or, (*parser).conjunction) }
func (p *parser) conjunction() Expr { return p.boolChain(tAnd, And, (*parser).inversion) }

func (p *parser) boolChain(k kind, op BoolOperator, operand func(*parser) Expr) Expr {
	start := p.pos
	first := operand(p)
	if first == nil || !p.at(k) {
		return first
	}
	values := append(make([]Expr, 0, 2), first)
	for e := p.after(k, operand); e != nil; e = p.after(k, operand) {
		values = append(values, e)
	}
	if len(values) == 1 {
		return first
	}
	return &BoolOp{Span: p.spanFrom(start), Op: op, Values: values}
}

func (p *parser) inversion() Expr {
	if p.at(tNot) {
		return p.unary(Not, (*parser).inversion)
	}
	return p.comparison()
}

// unary reads the operator at pos and its operand.
func (p *parser) unary(op UnaryOperator, operand func(*parser) Expr) Expr {
	start := p.pos
	p.pos++
	e := p.nested(operand)
	if e == nil {
		if p.diagnosing && op != Not {
			p.checkNotAfterOperator()
		}
		return p.backTo(start)
	}
	return &UnaryOp{Span: p.spanFrom(start), Op: op, Operand: e}
}

func (p *parser) comparison() Expr {
	start := p.pos
	left := p.bitwiseOr()
	if left == nil {
		return nil
	}
	var ops []CmpOperator
	var rights []Expr
	for {
		end := p.pos
		var right Expr
		op, ok := p.comparisonOperator()
		if ok {
			right = p.bitwiseOr()
		}
		if right == nil {
			p.pos = end
			break
		}
		ops, rights = append(ops, op), append(rights, right)
	}
	if ops == nil {
		return left
	}
	return &Compare{Span: p.spanFrom(start), Left: left, Ops: ops, Comparators: rights}
}

// comparisonOperator reads an operator. It moves pos even if there is none.
func (p *parser) comparisonOperator() (CmpOperator, bool) {
	k := p.peek()
	p.pos++
	switch k {
	case tEq:
		return Eq, true
	case tNotEq:
		flufl, diamond := p.opts.Flags&BarryAsFLUFL != 0, p.text(p.tokens[p.pos-1]) == "<>"
		if flufl && !diamond {
			p.failAtLast("with Barry as BDFL, use '<>' instead of '!='")
		}
		return NotEq, flufl == diamond
	case tLess:
		return Lt, true
	case tLessEq:
		return LtE, true
	case tGreater:
		return Gt, true
	case tGreaterEq:
		return GtE, true
	case tIn:
		return In, true
	case tNot:
		return NotIn, p.accept(tIn)
	case tIs:
		if p.accept(tNot) {
			return IsNot, true
		}
		return Is, true
	}
	return 0, false
}

// A precedence orders operators from the loosest to the tightest.
type precedence uint8

const (
	precTuple precedence = iota + 1
	precTest
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precTerm
	precFactor
	precPower
	precAwait
	precAtom
)

// operators describes each binary operator.
var operators = [...]struct {
	token, augmented kind
	prec             precedence
}{
	Add:      {tPlus, tPlusAssign, precSum},
	Sub:      {tMinus, tMinusAssign, precSum},
	Mult:     {tStar, tStarAssign, precTerm},
	MatMult:  {tAt, tAtAssign, precTerm},
	Div:      {tSlash, tSlashAssign, precTerm},
	Mod:      {tPercent, tPercentAssign, precTerm},
	Pow:      {tStarStar, tStarStarAssign, precPower},
	LShift:   {tLShift, tLShiftAssign, precShift},
	RShift:   {tRShift, tRShiftAssign, precShift},
	BitOr:    {tBar, tBarAssign, precBitOr},
	BitXor:   {tCaret, tCaretAssign, precBitXor},
	BitAnd:   {tAmp, tAmpAssign, precBitAnd},
	FloorDiv: {tSlashSlash, tSlashSlashAssign, precTerm},
}

type infix struct {
	op        Operator
	prec      precedence // 0 unless the token is an operator that groups to the left
	augmented bool
}

// infixes is operators, by token.
var infixes = func() (table [256]infix) {
	for op, o := range operators {
		table[o.token] = infix{op: Operator(op), prec: o.prec}
		table[o.augmented] = infix{op: Operator(op), augmented: true}
	}
	table[tStarStar].prec = 0
	return table
}()

func (p *parser) bitwiseOr() Expr {
	if p.memo != nil {
		return p.memoized(ruleBitwiseOr, func(p *parser) Expr { return p.binary(precBitOr) })
	}
	return p.binary(precBitOr)
}

// binary reads operators that bind at least as tightly as lowest.
func (p *parser) binary(lowest precedence) Expr {
	start := p.pos
	left := p.factor()
	for left != nil {
		in := infixes[p.peek()]
		if in.prec < lowest {
			break
		}
		end := p.pos
		p.pos++
		right := p.binary(in.prec + 1)
		if right == nil {
			if p.diagnosing && in.prec >= precSum {
				p.checkNotAfterOperator()
			}
			p.pos = end
			break
		}
		if in.op == MatMult {
			p.since(5, "The '@' operator is")
		}
		left = &BinOp{Span: p.spanFrom(start), Left: left, Op: in.op, Right: right}
	}
	return left
}

func (p *parser) factor() Expr {
	if p.memo != nil {
		return p.memoized(ruleFactor, (*parser).signedPower)
	}
	return p.signedPower()
}

func (p *parser) signedPower() Expr {
	start := p.pos
	var base Expr
	switch p.peek() {
	case tPlus:
		return p.unary(UAdd, (*parser).factor)
	case tMinus:
		return p.unary(USub, (*parser).factor)
	case tTilde:
		return p.unary(Invert, (*parser).factor)
	case tAwait:
		if e := p.after(tAwait, (*parser).primary); e != nil {
			p.since(5, "Await expressions are")
			base = &Await{Span: p.spanFrom(start), Value: e}
		}
	default:
		base = p.primary()
	}
	if base == nil || !p.at(tStarStar) {
		return base
	}
	exponent := p.after(tStarStar, func(p *parser) Expr { return p.nested((*parser).factor) })
	if exponent == nil {
		return base
	}
	return &BinOp{Span: p.spanFrom(start), Left: base, Op: Pow, Right: exponent}
}

// primary reads an atom with its attributes, calls and subscripts.
func (p *parser) primary() Expr {
	start := p.pos
	e := p.atom()
	for e != nil {
		end := p.pos
		var longer Expr
		switch p.peek() {
		case tDot:
			longer = p.attribute(start, e)
		case tLParen:
			longer = p.call(start, e)
		case tLBracket:
			longer = p.subscript(start, e)
		}
		if longer == nil {
			p.pos = end
			break
		}
		e = longer
	}
	return e
}

func (p *parser) attribute(start int, value Expr) Expr {
	if p.pos++; !p.at(tName) {
		return nil
	}
	attr := p.identifier()
	return p.attributes.add(Attribute{Span: p.spanFrom(start), Value: value, Attr: attr})
}

func (p *parser) subscript(start int, value Expr) Expr {
	p.pos++
	index := p.tupleOf((*parser).sliceItem)
	if index == nil || !p.accept(tRBracket) {
		return nil
	}
	if s, ok := index.(*Starred); ok {
		index = &Tuple{Span: s.Span, Elts: []Expr{s}}
	}
	return &Subscript{Span: p.spanFrom(start), Value: value, Slice: index}
}

func (p *parser) sliceItem() Expr {
	if p.at(tStar) {
		return p.unpacking()
	}
	if p.atWalrus() {
		return p.namedExpression()
	}
	start := p.pos
	lower := p.expression()
	if !p.accept(tColon) {
		if p.diagnosing {
			p.pos = start
			return p.namedExpression()
		}
		return lower
	}
	s := &Slice{Lower: lower, Upper: p.expression()}
	if p.accept(tColon) {
		s.Step = p.expression()
	}
	s.Span = p.spanFrom(start)
	return s
}

func (p *parser) atom() Expr {
	switch p.peek() {
	case tName:
		return p.name(Load)
	case tString, tFStringStart, tTStringStart:
		return p.strings()
	case tNumber:
		return p.literal(p.numberValue(p.tokens[p.pos]))
	case tTrue:
		return p.literal(true)
	case tFalse:
		return p.literal(false)
	case tNone:
		return p.literal(constant.None{})
	case tEllipsis:
		return p.literal(constant.Ellipsis{})
	case tLParen:
		return p.display((*parser).parenthesized)
	case tLBracket:
		return p.display((*parser).list)
	case tLBrace:
		return p.display((*parser).braced)
	}
	return nil
}

// literal takes the token at pos as a constant.
func (p *parser) literal(v constant.Value) *Constant {
	p.pos++
	return p.constants.add(Constant{Span: p.tokens[p.pos-1].Span, Value: v})
}

package syntax

// A paramList is a parameter list being read.
type paramList struct {
	*Arguments
	closer  kind // tColon for a lambda
	sawStar bool
}

// parameters reads up to the closer, but not past it. If it fails it returns
// nil, and leaves pos anywhere.
func (p *parser) parameters(closer kind) *Arguments {
	list := paramList{Arguments: &Arguments{}, closer: closer}
	for !p.at(closer) {
		var ok bool
		switch p.peek() {
		case tName:
			ok = p.namedParameter(&list)
		case tSlash:
			ok = p.slash(&list)
		case tStar:
			ok = p.starParameter(&list)
		case tStarStar:
			ok = p.keywordsParameter(&list)
		case tLParen:
			p.checkParenthesizedParameters(&list)
		}
		if !ok {
			return nil
		}
	}
	return list.Arguments
}

// mistake reports an error while diagnosing, and otherwise returns false.
func (p *parser) mistake(at Span, msg string) bool {
	if p.diagnosing {
		p.failAt(at, "%s", msg)
	}
	return false
}

// parameter reads a name and, except in a lambda, its annotation.
func (p *parser) parameter(list *paramList, annotation func(*parser) Expr) *Arg {
	if !p.at(tName) {
		return nil
	}
	start := p.pos
	a := &Arg{Arg: p.identifier()}
	if list.closer != tColon {
		a.Annotation = p.after(tColon, annotation)
	}
	a.Span = p.spanFrom(start)
	return a
}

// endParameter reads the comma and the type comment, where they are due.
func (p *parser) endParameter(list *paramList, a *Arg) bool {
	comma := p.accept(tComma)
	if list.closer != tColon {
		a.TypeComment = p.typeComment()
	}
	return comma || p.at(list.closer)
}

func (p *parser) namedParameter(list *paramList) bool {
	a := p.parameter(list, (*parser).expression)
	value := p.after(tAssign, (*parser).expression)
	if value == nil && p.at(tAssign) {
		k := p.peekAfter()
		return (k == tRParen || k == tComma) && p.mistake(p.here(), "expected default value expression")
	}
	switch {
	case !p.endParameter(list, a):
		return false
	case list.sawStar:
		list.KwOnlyArgs, list.KwDefaults = append(list.KwOnlyArgs, a), append(list.KwDefaults, value)
		return true
	case value != nil:
		list.Defaults = append(list.Defaults, value)
	case list.Defaults != nil:
		return p.mistake(a.Span, "parameter without a default follows parameter with a default")
	}
	list.Args = append(list.Args, a)
	return true
}

func (p *parser) slash(list *paramList) bool {
	switch at := p.here(); {
	case list.sawStar:
		return p.mistake(at, "/ must be ahead of *")
	case list.PosOnlyArgs != nil:
		return p.mistake(at, "/ may appear only once")
	case list.Args == nil:
		return p.diagnosing && p.peekAfter() == tComma && p.mistake(at, "at least one argument must precede /")
	}
	list.PosOnlyArgs, list.Args = list.Args, nil
	if p.pos++; p.at(tStar) {
		return p.mistake(p.here(), "expected comma between / and *")
	}
	p.since(8, "Positional-only parameters are")
	return p.accept(tComma) || p.at(list.closer)
}

func (p *parser) starParameter(list *paramList) bool {
	star := p.here()
	if list.sawStar {
		if !p.diagnosing {
			return false
		}
		p.pos++
		a := p.parameter(list, (*parser).expression)
		return (p.at(tComma) || a != nil && p.endParameter(list, a)) && p.mistake(star, "* argument may appear only once")
	}
	list.sawStar = true
	p.pos++
	if list.VarArg = p.parameter(list, (*parser).starExpression); list.VarArg != nil {
		if _, starred := list.VarArg.Annotation.(*Starred); p.at(tAssign) && !starred {
			return p.mistake(p.here(), "var-positional argument cannot have default value")
		}
		return p.endParameter(list, list.VarArg)
	}
	comma := p.accept(tComma)
	switch {
	case !p.diagnosing:
	case p.at(list.closer) || comma && p.at(tStarStar):
		if list.closer == tColon {
			star = p.lastToken().Span
		}
		p.failAt(star, "named arguments must follow bare *")
	case comma && p.at(tTypeComment):
		p.failAtLast("bare * has associated type comment")
	}
	return comma && (p.at(tName) || p.diagnosing)
}

func (p *parser) keywordsParameter(list *paramList) bool {
	const follows = "arguments cannot follow var-keyword argument"
	p.pos++
	if list.KwArg = p.parameter(list, (*parser).expression); list.KwArg == nil {
		return false
	}
	if p.at(tAssign) {
		return p.mistake(p.here(), "var-keyword argument cannot have default value")
	}
	if !p.endParameter(list, list.KwArg) {
		return false
	}
	if p.diagnosing {
		if a := p.parameter(list, (*parser).expression); a != nil {
			p.failAt(a.Span, follows)
		}
		if p.atAny(tStar, tStarStar, tSlash) {
			p.failAt(p.here(), follows)
		}
	}
	return p.at(list.closer)
}

// checkParenthesizedParameters looks for Python 2's tuple parameters.
func (p *parser) checkParenthesizedParameters(list *paramList) {
	if !p.diagnosing || list.sawStar || list.Defaults != nil || list.PosOnlyArgs != nil {
		return
	}
	start := p.pos
	for p.pos++; p.parameter(list, (*parser).expression) != nil && p.accept(tComma); {
	}
	if p.pos == start+1 || !p.accept(tRParen) {
		return
	}
	if list.closer == tColon {
		p.failAt(p.spanFrom(start), "Lambda expression parameters cannot be parenthesized")
	}
	p.failAt(p.spanFrom(start), "Function parameters cannot be parenthesized")
}

// typeParameters reads `[T, *Ts, **P]`, or returns nil and leaves pos alone.
func (p *parser) typeParameters() (params []TypeParam) {
	start := p.pos
	if !p.accept(tLBracket) {
		return nil
	}
	if p.diagnosing && p.at(tRBracket) {
		p.failFrom(p.here(), "Type parameter list cannot be empty")
	}
	for param := p.typeParameter(); param != nil; param = p.typeParameter() {
		params = append(params, param)
		if !p.accept(tComma) {
			break
		}
	}
	if params == nil || !p.accept(tRBracket) {
		p.pos = start
		return nil
	}
	p.since(12, "Type parameter lists are")
	return params
}

func (p *parser) typeParameter() TypeParam {
	start, k := p.pos, p.peek()
	if k != tName {
		if k != tStar && k != tStarStar || p.peekAfter() != tName {
			return nil
		}
		p.pos++
	}
	name := p.identifier()
	switch k {
	case tStar:
		p.checkNoBound("TypeVarTuple")
		value := p.typeDefault((*parser).starExpression)
		return &TypeVarTuple{Span: p.spanFrom(start), Name: name, DefaultValue: value}
	case tStarStar:
		p.checkNoBound("ParamSpec")
		value := p.typeDefault((*parser).expression)
		return &ParamSpec{Span: p.spanFrom(start), Name: name, DefaultValue: value}
	}
	bound := p.after(tColon, (*parser).expression)
	value := p.typeDefault((*parser).expression)
	return &TypeVar{Span: p.spanFrom(start), Name: name, Bound: bound, DefaultValue: value}
}

func (p *parser) typeDefault(read func(*parser) Expr) Expr {
	value := p.after(tAssign, read)
	if value != nil {
		p.since(13, "Type parameter defaults are")
	}
	return value
}

func (p *parser) checkNoBound(what string) {
	if !p.diagnosing {
		return
	}
	colon := p.here()
	switch p.after(tColon, (*parser).expression).(type) {
	case nil:
	case *Tuple:
		p.failFrom(colon, "cannot use constraints with %s", what)
	default:
		p.failFrom(colon, "cannot use bound with %s", what)
	}
}

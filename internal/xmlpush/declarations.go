package xmlpush

import "strings"

func (p *Parser) declarations(in *input) {
	for !in.done() {
		p.subset(in)
	}
}

// subset parses one declaration, or whatever else a DTD may have between them.
func (p *Parser) subset(in *input) {
	start := in.at
	switch {
	case p.miscellany(in):
	case p.take(in, "%"):
		p.parameterReference(in, start)
	case p.role == parameterEntity && p.take(in, "<!["):
		p.conditionalSection(in)
	case p.take(in, "<!"):
		p.markupDeclaration(in, start)
	case p.openSections > 0 && p.take(in, "]]>"):
		p.openSections--
	case p.role == documentEntity && in == &p.top && p.take(in, "]"):
		in.skipSpace()
		p.expect(in, ">", ErrSyntax)
		if !p.endDoctype() {
			p.reportTokens(in.text[start:in.at])
		}
	default:
		p.stray(in, ErrSyntax)
	}
}

func (p *Parser) conditionalSection(in *input) {
	var keyword strings.Builder
	p.substituteAll(&keyword, &input{text: p.until(in, "[")})
	switch strings.Trim(keyword.String(), spaces) {
	case "INCLUDE":
		p.openSections++
	case "IGNORE":
		for open := 1; open > 0; open-- {
			open += strings.Count(p.until(in, "]]>"), "<![")
		}
	default:
		p.fail(ErrSyntax)
	}
}

// substituteAll copies markup, replacing the parameter entities outside literals.
func (p *Parser) substituteAll(b *strings.Builder, in *input) {
	for !in.done() {
		start := in.at
		if c := in.text[start]; c == '"' || c == '\'' {
			p.quoted(in, ErrSyntax)
		} else if in.at++; c == '%' && !isSpace(p.peek(in)) {
			b.WriteByte(' ')
			p.substituteParameter(in, func(value *input) { p.substituteAll(b, value) })
			b.WriteByte(' ')
			continue
		}
		b.WriteString(in.text[start:in.at])
	}
}

// markupDeclaration finds the end first, so that an unfinished one has no effects.
func (p *Parser) markupDeclaration(in *input, start int) {
	body, hasReferences := in.at, false
	for r, size := p.char(in); r != '>'; r, size = p.char(in) {
		if r == '"' || r == '\'' {
			p.quoted(in, ErrSyntax)
		} else if in.at += size; r == '%' && !isSpace(p.peek(in)) {
			hasReferences = true
		}
	}
	end := in.at + 1
	complete := in
	if in.at = body; hasReferences {
		var b strings.Builder
		p.substituteAll(&b, &input{text: in.text[body:end]})
		complete = &input{text: b.String()}
	}
	if !p.declare(complete) {
		p.reportTokens(in.text[start:end])
	}
	in.at = end
}

// declare reports whether an event has told of the declaration.
func (p *Parser) declare(in *input) bool {
	keyword := p.name(in, ErrInvalidToken)
	p.requireSpace(in, ErrInvalidToken)
	switch keyword {
	case "ENTITY":
		return p.declareEntity(in)
	case "ATTLIST":
		return p.declareAttributes(in)
	case "ELEMENT":
		return p.declareElement(in)
	case "NOTATION":
		return p.declareNotation(in)
	}
	panic(stop{ErrSyntax})
}

func (p *Parser) subject(in *input) string {
	in.skipSpace()
	name := p.name(in, ErrSyntax)
	p.requireSpace(in, ErrSyntax)
	return name
}

func (p *Parser) endDeclaration(in *input) {
	in.skipSpace()
	p.expect(in, ">", ErrSyntax)
}

func (p *Parser) declareNotation(in *input) bool {
	name := p.subject(in)
	id := p.externalID(in, true)
	if !id.system.Present && !id.public.Present {
		p.failAt(in, in.at, ErrSyntax)
	}
	p.endDeclaration(in)
	return p.emit(NotationDecl, Name(name), p.Base, id.system, id.public)
}

func (p *Parser) declareEntity(in *input) bool {
	entities, isParameter := p.document.general, 0
	if p.take(in, "%") {
		entities, isParameter = p.document.parameter, 1
	}
	name := p.subject(in)
	e := &entity{id: p.externalID(in, false), base: p.Base}
	if !e.id.system.Present {
		var b strings.Builder
		p.entityValue(&b, &input{text: newlines.Replace(p.quoted(in, ErrSyntax))})
		e.value = Some(b.String())
	} else if isParameter == 0 && p.take(in, "NDATA") {
		p.requireSpace(in, ErrSyntax)
		e.notation = Some(p.name(in, ErrSyntax))
	}
	p.endDeclaration(in)
	if p.document.ignoresDeclarations || entities[name] != nil || isParameter == 0 && predefined[name] != "" {
		return false
	}
	entities[name] = e
	return e.notation.Present && p.emit(UnparsedEntityDecl, Name(name), e.base, e.id.system, e.id.public, e.notation) ||
		p.emit(EntityDecl, Name(name), isParameter, e.value, e.base, e.id.system, e.id.public, e.notation)
}

func (p *Parser) declareAttributes(in *input) (reported bool) {
	d, tag := p.document, p.name(in, ErrSyntax)
	for in.skipSpace(); !p.take(in, ">"); in.skipSpace() {
		name, kind := p.subject(in), p.attributeType(in)
		p.requireSpace(in, ErrSyntax)
		value, required := p.attributeDefault(in, kind != "CDATA")
		if d.ignoresDeclarations {
			continue
		}
		if _, known := d.isTokenized[attributeKey{tag, name}]; !known {
			if d.isTokenized[attributeKey{tag, name}] = kind != "CDATA"; value.Present {
				d.defaults[tag] = append(d.defaults[tag], Attribute{Name(name), value.Text})
			}
		}
		reported = p.emit(AttlistDecl, Name(tag), Name(name), kind, value, required)
	}
	return reported
}

func (p *Parser) attributeType(in *input) (kind string) {
	if start := in.at; p.peek(in) != '(' {
		switch kind = p.name(in, ErrSyntax); kind {
		case "CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS":
			return kind
		case "NOTATION":
			in.skipSpace()
		default:
			p.failAt(in, start, ErrSyntax)
		}
	}
	var choices []string
	for separator := "("; len(choices) == 0 || !p.take(in, ")"); separator = "|" {
		p.expect(in, separator, ErrSyntax)
		in.skipSpace()
		choices = append(choices, p.nameToken(in, ErrSyntax))
		in.skipSpace()
	}
	return kind + "(" + strings.Join(choices, "|") + ")"
}

func (p *Parser) attributeDefault(in *input, isTokenized bool) (value Optional, required int) {
	switch {
	case p.take(in, "#IMPLIED"):
		return value, 0
	case p.take(in, "#REQUIRED"):
		return value, 1
	case p.take(in, "#FIXED"):
		p.requireSpace(in, ErrSyntax)
		required = 1
	}
	return Some(p.attributeValue(p.quoted(in, ErrSyntax), isTokenized)), required
}

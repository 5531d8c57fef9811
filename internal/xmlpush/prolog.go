package xmlpush

import (
	"slices"
	"strings"
)

// outsideRoot parses one token before or after the root element.
func (p *Parser) outsideRoot(in *input) {
	start := in.at
	switch {
	case p.miscellany(in):
	case p.state == inEpilog:
		p.stray(in, ErrJunkAfterDocument)
	case p.peek(in) != '<':
		p.stray(in, ErrSyntax)
	case !p.hasDoctype && p.take(in, "<!DOCTYPE"):
		p.doctype(in, start)
	case p.take(in, "<!"):
		p.name(in, ErrInvalidToken)
		p.fail(ErrSyntax)
	default:
		if !p.hasDoctype && p.document.UseForeignDTD {
			p.hasDoctype = true
			p.readExternalSubset()
		}
		p.state = inContent
	}
}

// stray refuses what cannot be where it is, unless it is not even a token.
func (p *Parser) stray(in *input, code Code) {
	rest := strings.TrimLeftFunc(in.rest(), isNameChar)
	if r, _ := p.char(in); r == '&' || rest != in.rest() && rest != "" && !strings.ContainsAny(rest[:1], spaces+">),[|%+*?") {
		p.failAt(in, len(in.text)-len(rest), ErrInvalidToken)
	}
	p.fail(code)
}

// miscellany parses white space, a comment or a processing instruction, if one is next.
func (p *Parser) miscellany(in *input) bool {
	start := in.at
	if in.skipSpace() {
		p.emit(Default, in.text[start:in.at])
		return true
	}
	return p.aside(in)
}

// aside parses a comment or a processing instruction, if one is next.
func (p *Parser) aside(in *input) bool {
	start := in.at
	switch {
	case p.take(in, "<!--"):
		text := p.until(in, "--")
		p.expect(in, ">", ErrInvalidToken)
		p.report(in.text[start:in.at], Comment, newlines.Replace(text))
	case p.take(in, "<?"):
		p.instruction(in, start)
	default:
		return false
	}
	return true
}

func (p *Parser) instruction(in *input, start int) {
	target, data := p.name(in, ErrInvalidToken), ""
	if target != "xml" && strings.EqualFold(target, "xml") {
		p.failAt(in, in.at, ErrInvalidToken)
	}
	afterTarget := in.at
	if !p.take(in, "?>") {
		p.requireSpace(in, ErrInvalidToken)
		data = p.until(in, "?>")
	}
	switch {
	case target != "xml":
		p.report(in.text[start:in.at], ProcessingInstruction, Name(target), newlines.Replace(data))
	case p.atStart && in == &p.top:
		in.at = afterTarget
		p.declaration(in, start)
	case p.state == inEpilog:
		p.fail(ErrJunkAfterDocument)
	default:
		p.fail(ErrMisplacedDeclaration)
	}
}

// declaration parses the XML or text declaration, which is known to be complete.
func (p *Parser) declaration(in *input, start int) {
	code := ErrBadDeclaration
	if p.IsChild() {
		code = ErrBadTextDeclaration
	}
	version := p.pseudoAttribute(in, "version", !p.IsChild(), code)
	encoding := p.pseudoAttribute(in, "encoding", p.IsChild(), code)
	standalone := -1
	if value := p.pseudoAttribute(in, "standalone", false, code); value.Present {
		if standalone = slices.Index([]string{"no", "yes"}, value.Text); standalone < 0 || p.IsChild() {
			p.failAt(in, in.at-len(value.Text)-1, code)
		}
		p.document.standalone = standalone == 1
	}
	in.skipSpace()
	p.expect(in, "?>", code)
	p.report(in.text[start:in.at], XMLDecl, version, encoding, standalone)
	if encoding.Present {
		p.declareEncoding(encoding.Text)
	}
}

func (p *Parser) pseudoAttribute(in *input, name string, required bool, code Code) Optional {
	start := in.at
	if !in.skipSpace() || !strings.HasPrefix(in.rest(), name) {
		if required {
			p.failAt(in, in.at, code)
		}
		in.at = start
		return Optional{}
	}
	in.at += len(name)
	in.skipSpace()
	p.expect(in, "=", code)
	in.skipSpace()
	quote := p.peek(in)
	if quote != '"' && quote != '\'' {
		p.failAt(in, in.at, code)
	}
	in.at++
	value := p.nameToken(in, code)
	p.expect(in, string(quote), code)
	return Some(value)
}

// externalID names an external entity.
type externalID struct{ system, public Optional }

// externalID parses one if it is next. Only a notation may lack the system part.
func (p *Parser) externalID(in *input, isNotation bool) (id externalID) {
	switch {
	case p.take(in, "PUBLIC"):
		p.requireSpace(in, ErrSyntax)
		id.public = Some(p.publicID(in))
		if in.skipSpace(); isNotation && p.peek(in) == '>' {
			return id
		}
	case p.take(in, "SYSTEM"):
		p.requireSpace(in, ErrSyntax)
	default:
		return id
	}
	id.system = Some(p.quoted(in, ErrSyntax))
	in.skipSpace()
	return id
}

func (p *Parser) publicID(in *input) string {
	start := in.at + 1
	text := p.quoted(in, ErrSyntax)
	bad := strings.IndexFunc(text, func(r rune) bool { return r > 'z' || strings.ContainsRune("\t\"&<>[\\]^`", r) })
	if bad >= 0 {
		p.failAt(in, start+bad, ErrBadPublicID)
	}
	return strings.Join(strings.Fields(text), " ")
}

func (p *Parser) doctype(in *input, start int) {
	p.requireSpace(in, ErrSyntax)
	name := p.name(in, ErrSyntax)
	in.skipSpace()
	id, hasSubset := p.externalID(in, false), 0
	if p.take(in, "[") {
		hasSubset = 1
	} else {
		p.expect(in, ">", ErrSyntax)
	}
	p.hasDoctype, p.externalSubset = true, id
	if id.system.Present {
		if p.document.mayLackDeclarations = true; !p.document.readsParameterEntities() {
			p.confirmNotStandalone()
		}
	}
	if !p.emit(StartDoctypeDecl, Name(name), id.system, id.public, hasSubset) {
		p.reportTokens(in.text[start:in.at])
	}
	if p.state = inSubset; hasSubset == 0 {
		p.endDoctype()
	}
}

func (p *Parser) endDoctype() (reported bool) {
	if p.externalSubset.system.Present || p.document.UseForeignDTD {
		p.readExternalSubset()
	}
	p.state = inProlog
	return p.emit(EndDoctypeDecl)
}

func (p *Parser) readExternalSubset() {
	if p.document.readsParameterEntities() && p.includeExternal(Optional{}, &entity{id: p.externalSubset, base: p.Base}) {
		p.document.mayLackDeclarations = true
		p.confirmNotStandalone()
	}
}

func (p *Parser) confirmNotStandalone() {
	if !p.document.standalone && p.sink.Wants(NotStandalone) && !p.ask(NotStandalone) {
		p.fail(ErrNotStandalone)
	}
}

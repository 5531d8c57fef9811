package xmlpush

import (
	"cmp"
	"strings"
)

// When parameter entities and the external subset are read.
const (
	Never = iota
	UnlessStandalone
	Always
)

// Settings apply to a document and all of its entities.
type Settings struct {
	ParameterEntities int
	// UseForeignDTD asks for an external subset even if the document names none.
	UseForeignDTD bool
	// Once input and expansions together exceed AmplificationThreshold bytes, they
	// may be at most MaxAmplification times the document's own input.
	AmplificationThreshold uint64
	MaxAmplification       float64
}

// document is what the parsers of one document share.
type document struct {
	Settings
	general, parameter map[string]*entity
	isTokenized        map[attributeKey]bool // has every declared attribute
	defaults           map[string][]Attribute

	standalone bool
	// mayLackDeclarations makes an undefined entity no error.
	mayLackDeclarations bool
	// ignoresDeclarations follows an unread parameter entity, which might have overridden them.
	ignoresDeclarations bool

	direct, indirect uint64
	depth            int
}

type attributeKey struct{ element, attribute string }

type entity struct {
	value          Optional
	id             externalID
	base, notation Optional
	isOpen         bool
}

func newDocument() *document {
	return &document{
		Settings: Settings{AmplificationThreshold: 8 << 20, MaxAmplification: 100},
		general:  map[string]*entity{}, parameter: map[string]*entity{},
		isTokenized: map[attributeKey]bool{}, defaults: map[string][]Attribute{},
	}
}

func (d *document) readsParameterEntities() bool {
	return d.ParameterEntities == Always || d.ParameterEntities == UnlessStandalone && !d.standalone
}

func (d *document) countInput(size int, isExternal bool) {
	if isExternal {
		d.indirect += uint64(size)
	} else {
		d.direct += uint64(size)
	}
}

func (p *Parser) countExpansion(size int) {
	d := p.document
	d.indirect += uint64(size)
	if total := d.direct + d.indirect; total >= d.AmplificationThreshold && float64(total) > d.MaxAmplification*float64(d.direct) {
		p.fail(ErrAmplification)
	}
}

// generalEntity returns nil for one whose declaration may have gone unread.
func (p *Parser) generalEntity(name string) *entity {
	e := p.document.general[name]
	switch {
	case e == nil && (!p.document.mayLackDeclarations || p.document.standalone):
		p.fail(ErrUndefinedEntity)
	case e != nil && e.notation.Present:
		p.fail(ErrBinaryEntity)
	}
	return e
}

// maxDepth bounds the nesting of entities and of content models.
const maxDepth = 10_000

// descend runs one level of recursion.
func (p *Parser) descend(run func()) {
	if p.document.depth >= maxDepth {
		p.fail(ErrTooDeep)
	}
	p.document.depth++
	defer func() { p.document.depth-- }()
	run()
}

func (p *Parser) within(e *entity, run func()) {
	if e.isOpen {
		p.fail(ErrRecursiveEntity)
	}
	e.isOpen = true
	defer func() { e.isOpen = false }()
	p.descend(run)
}

// expand parses the value of an internal entity.
func (p *Parser) expand(e *entity, parse func(value *input)) {
	p.countExpansion(len(e.value.Text))
	p.within(e, func() { parse(&input{text: e.value.Text}) })
}

// includeExternal lets the sink read an external entity, and reports whether it wanted to.
func (p *Parser) includeExternal(context Optional, e *entity) bool {
	if !p.sink.Wants(ExternalEntityRef) {
		return false
	}
	p.within(e, func() {
		if !p.ask(ExternalEntityRef, context, e.base, e.id.system, e.id.public) {
			p.fail(ErrExternalEntityHandling)
		}
	})
	return true
}

// parameterReference handles what follows a '%' between declarations.
func (p *Parser) parameterReference(in *input, start int) {
	d, name := p.document, p.name(in, ErrInvalidToken)
	p.expect(in, ";", ErrInvalidToken)
	d.mayLackDeclarations = true
	switch e := d.parameter[name]; {
	case !d.readsParameterEntities():
	case e == nil && d.standalone && !p.IsChild():
		p.fail(ErrUndefinedEntity)
	case e == nil:
		d.ignoresDeclarations = !d.standalone
		p.report(in.text[start:in.at], SkippedEntity, Name(name), 1)
		return
	case e.value.Present:
		p.expand(e, p.declarations)
		return
	case p.includeExternal(Optional{}, e):
		p.confirmNotStandalone()
		return
	}
	d.ignoresDeclarations = !d.standalone
	p.confirmNotStandalone()
	p.emit(Default, in.text[start:in.at])
}

// substituteParameter parses what follows a '%' within a declaration, and then
// the entity's value. Only external entities may do that.
func (p *Parser) substituteParameter(in *input, parse func(value *input)) {
	name := p.name(in, ErrInvalidToken)
	if p.expect(in, ";", ErrInvalidToken); p.role != parameterEntity && p.document.depth == 0 {
		p.fail(ErrIllegalParameterEntity)
	}
	if e := p.document.parameter[name]; e != nil && e.value.Present {
		p.expand(e, parse)
	} else {
		p.document.ignoresDeclarations = !p.document.standalone
	}
}

// entityValue replaces the references to characters and parameter entities.
func (p *Parser) entityValue(b *strings.Builder, in *input) {
	for !in.done() {
		start := in.at
		switch in.at++; in.text[start] {
		case '%':
			p.substituteParameter(in, func(value *input) { p.entityValue(b, value) })
		case '&':
			_, char := p.reference(in)
			b.WriteString(cmp.Or(char, in.text[start:in.at]))
		default:
			b.WriteByte(in.text[start])
		}
	}
}

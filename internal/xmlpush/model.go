package xmlpush

import "strings"

// Model is an element's content model, or a part of one.
type Model struct {
	Type, Quantifier int
	Name             Optional
	Children         []Model
}

// The types of Model.
const (
	Empty = iota + 1
	Any
	Mixed
	Named
	Choice
	Sequence
)

// The quantifiers, in the order of their symbols.
const (
	Once = iota
	AtMostOnce
	AnyNumber
	AtLeastOnce

	quantifierSymbols = "?*+"
)

func (p *Parser) declareElement(in *input) bool {
	name := p.subject(in)
	var model Model
	switch {
	case p.take(in, "EMPTY"):
		model.Type = Empty
	case p.take(in, "ANY"):
		model.Type = Any
	default:
		p.expect(in, "(", ErrSyntax)
		if in.skipSpace(); p.take(in, "#PCDATA") {
			model = p.mixed(in)
		} else {
			model = p.group(in)
		}
	}
	p.endDeclaration(in)
	return p.emit(ElementDecl, Name(name), model)
}

func (p *Parser) mixed(in *input) Model {
	model := Model{Type: Mixed}
	for in.skipSpace(); p.take(in, "|"); in.skipSpace() {
		in.skipSpace()
		model.Children = append(model.Children, Model{Type: Named, Name: Some(p.name(in, ErrSyntax))})
	}
	if p.take(in, ")*") {
		model.Quantifier = AnyNumber
	} else if len(model.Children) > 0 || !p.take(in, ")") {
		p.failAt(in, in.at, ErrSyntax)
	}
	return model
}

// group parses what follows an opening parenthesis.
func (p *Parser) group(in *input) Model {
	model := Model{Type: Sequence, Children: []Model{p.particle(in)}}
	separator := ","
	if p.peek(in) == '|' {
		model.Type, separator = Choice, "|"
	}
	for p.take(in, separator) {
		model.Children = append(model.Children, p.particle(in))
	}
	p.expect(in, ")", ErrSyntax)
	model.Quantifier = p.quantifier(in)
	return model
}

func (p *Parser) particle(in *input) (model Model) {
	if in.skipSpace(); p.take(in, "(") {
		p.descend(func() { model = p.group(in) })
	} else {
		model = Model{Type: Named, Name: Some(p.name(in, ErrSyntax)), Quantifier: p.quantifier(in)}
	}
	in.skipSpace()
	return model
}

func (p *Parser) quantifier(in *input) int {
	quantifier := strings.IndexByte(quantifierSymbols, p.peek(in)) + 1
	in.at += min(quantifier, 1)
	return quantifier
}

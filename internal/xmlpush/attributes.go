package xmlpush

import (
	"cmp"
	"slices"
	"strings"
)

// writtenAttribute is an attribute as a tag has it.
type writtenAttribute struct {
	name, literal string
	offset        int
}

// writtenAttributes parses the rest of a start tag. It has no effects, as the tag may be unfinished.
func (p *Parser) writtenAttributes(in *input) (written []writtenAttribute, isEmpty bool) {
	for written = p.written[:0]; ; {
		separated := in.skipSpace()
		if isEmpty = p.take(in, "/"); isEmpty || !separated || p.peek(in) == '>' {
			p.expect(in, ">", ErrInvalidToken)
			p.written = written
			return written, isEmpty
		}
		offset := in.at
		name := p.name(in, ErrInvalidToken)
		in.skipSpace()
		p.expect(in, "=", ErrInvalidToken)
		in.skipSpace()
		written = append(written, writtenAttribute{name, p.attributeLiteral(in), offset})
	}
}

func (p *Parser) attributeLiteral(in *input) string {
	quote := rune(p.peek(in))
	if quote != '"' && quote != '\'' {
		p.failAt(in, in.at, ErrInvalidToken)
	}
	in.at++
	for start := in.at; ; {
		in.skip(&plainLiteral)
		r, size := p.char(in)
		switch in.at += size; r {
		case quote:
			return in.text[start : in.at-1]
		case '<':
			p.failAt(in, in.at-1, ErrInvalidToken)
		case '&':
			p.reference(in)
		}
	}
}

// nameSet finds duplicates, with no map for the usual few.
type nameSet struct {
	few  [8]Name
	n    int
	many map[Name]bool
}

// add reports whether the name is new.
func (s *nameSet) add(name Name) bool {
	switch {
	case slices.Contains(s.few[:s.n], name) || s.many[name]:
		return false
	case s.n < len(s.few):
		s.few[s.n] = name
		s.n++
	case s.many == nil:
		s.many = map[Name]bool{name: true}
	default:
		s.many[name] = true
	}
	return true
}

// attributes normalizes the values, and adds the declared defaults.
func (p *Parser) attributes(in *input, tag string, written []writtenAttribute) Attributes {
	var seen nameSet
	p.listed = slices.Grow(p.listed[:0], len(written))
	list := p.listed[:len(written)]
	for i, a := range written {
		if !seen.add(Name(a.name)) {
			p.failAt(in, a.offset, ErrDuplicateAttribute)
		}
		list[i] = Attribute{Name(a.name), p.attributeValue(a.literal, p.document.isTokenized[attributeKey{tag, a.name}])}
	}
	for _, a := range p.document.defaults[tag] {
		if p.countExpansion(len(a.Name) + len(a.Value)); seen.add(a.Name) {
			list = append(list, a)
		}
	}
	return Attributes{list, len(written)}
}

func (p *Parser) attributeValue(literal string, isTokenized bool) string {
	if strings.ContainsFunc(literal, func(r rune) bool { return r == '&' || r < ' ' }) {
		var b strings.Builder
		p.normalize(&b, &input{text: newlines.Replace(literal)})
		literal = b.String()
	}
	if isTokenized {
		return strings.Join(strings.FieldsFunc(literal, func(r rune) bool { return r == ' ' }), " ")
	}
	return literal
}

func (p *Parser) normalize(b *strings.Builder, in *input) {
	for !in.done() {
		c := in.text[in.at]
		switch in.at++; {
		case c == '<':
			p.fail(ErrInvalidToken)
		case c == '&':
			p.attributeReference(b, in)
		case isSpace(c):
			b.WriteByte(' ')
		default:
			b.WriteByte(c)
		}
	}
}

func (p *Parser) attributeReference(b *strings.Builder, in *input) {
	name, char := p.reference(in)
	if char = cmp.Or(char, predefined[name]); char != "" {
		b.WriteString(char)
	} else if e := p.generalEntity(name); e != nil {
		if e.id.system.Present {
			p.fail(ErrExternalEntityInAttribute)
		}
		p.expand(e, func(value *input) { p.normalize(b, value) })
	}
}

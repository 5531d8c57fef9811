package xmlpush

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// element is one that is open.
type element struct {
	tag      string
	name     Name
	bindings int // how many namespace bindings are older
}

// content parses one token within an element.
func (p *Parser) content(in *input) {
	start := in.at
	switch c := p.peek(in); {
	case c == '&':
		in.at++
		p.contentReference(in, start)
	case c != '<':
		p.characters(in)
	case p.take(in, "</"):
		p.endTag(in, start)
	case in.at+1 < len(in.text) && plainName[in.text[in.at+1]]:
		in.at++
		p.startTag(in, start)
	case p.aside(in):
	case p.take(in, "<![CDATA["):
		p.state = inCDATA
		p.report("<![CDATA[", StartCdataSection)
	default:
		in.at++
		p.startTag(in, start)
	}
}

func (p *Parser) cdata(in *input) {
	if !endsCDATA(in) {
		p.characters(in)
		return
	}
	p.take(in, "]]>")
	p.state = inContent
	p.report("]]>", EndCdataSection)
}

// endsCDATA reports whether "]]>" is next, or may be once there is more input.
func endsCDATA(in *input) bool {
	return strings.HasPrefix(in.rest(), "]]>") || in.partial && strings.HasPrefix("]]>", in.rest())
}

// characters reports one line's text, or its end.
func (p *Parser) characters(in *input) {
	start := in.at
	if c := in.text[start]; c == '\n' || c == '\r' && in == &p.top {
		if in.at++; c == '\r' && (in.partial || !in.done()) {
			p.take(in, "\n")
		}
		p.reportText(in.text[start:in.at], "\n")
		return
	}
	if endsCDATA(in) && p.take(in, "]]>") {
		p.failAt(in, start+2, ErrInvalidToken)
	}
	_, size := p.char(in)
	in.at += size
	p.skipPlainText(in)
	p.reportText(in.text[start:in.at], in.text[start:in.at])
}

// skipPlainText stops before whatever needs a closer look.
func (p *Parser) skipPlainText(in *input) {
	in.skip(&plainText)
	for i, r := range in.rest() {
		if r == '\n' || r == '\r' || (r == '<' || r == '&') && p.state == inContent || !isChar(r) || r == utf8.RuneError ||
			r == ']' && endsCDATA(&input{text: in.text, at: in.at + i, partial: in.partial}) {
			in.at += i
			return
		}
	}
	in.at = len(in.text)
}

var predefined = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`, "apos": "'"}

func (p *Parser) contentReference(in *input, start int) {
	name, char := p.reference(in)
	source := in.text[start:in.at]
	if char = cmp.Or(char, predefined[name]); char != "" {
		p.reportText(source, char)
		return
	}
	switch e := p.generalEntity(name); {
	case e != nil && e.id.system.Present:
		if !p.includeExternal(Some(name), e) {
			p.reportSource(source)
		}
	case e == nil || p.sink.Wants(Default) && !p.ExpandQuietly:
		p.report(source, SkippedEntity, Name(name), 0)
	default:
		p.expand(e, p.balancedContent)
	}
}

// balancedContent parses an entity's value, which must close all that it opens.
func (p *Parser) balancedContent(in *input) {
	for in.floor = len(p.elements); !in.done(); {
		p.step(in)
	}
	if len(p.elements) != in.floor || p.state != inContent {
		p.fail(ErrAsyncEntity)
	}
}

func (p *Parser) startTag(in *input, start int) {
	tag := p.name(in, ErrInvalidToken)
	written, isEmpty := p.writtenAttributes(in)
	attributes := p.attributes(in, tag, written)
	opened := element{tag: tag, name: Name(tag), bindings: len(p.namespaces.shadowed)}
	if p.namespaces.separator.Present {
		opened.name, attributes = p.applyNamespaces(tag, attributes)
	}
	p.elements = append(p.elements, opened)
	source := in.text[start:in.at]
	if p.sink.Wants(StartElement) {
		stopOn(p.sink.Start(opened.name, attributes))
		source = ""
	} else if !isEmpty {
		p.reportSource(source)
	}
	if isEmpty {
		if source == "" && in == &p.top {
			p.mark = in.at
		}
		p.closeElement(source)
	}
}

func (p *Parser) endTag(in *input, start int) {
	tag := p.name(in, ErrInvalidToken)
	in.skipSpace()
	p.expect(in, ">", ErrInvalidToken)
	switch {
	case len(p.elements) == 0 && p.role == documentEntity:
		p.failAt(in, start+1, ErrInvalidToken)
	case len(p.elements) == in.floor:
		p.fail(ErrAsyncEntity)
	case p.elements[len(p.elements)-1].tag != tag:
		p.failAt(in, start+2, ErrTagMismatch)
	}
	p.closeElement(in.text[start:in.at])
}

// closeElement takes the source that has not been reported yet.
func (p *Parser) closeElement(source string) {
	closed := p.elements[len(p.elements)-1]
	p.elements = p.elements[:len(p.elements)-1]
	if p.sink.Wants(EndElement) {
		stopOn(p.sink.End(closed.name))
	} else if source != "" {
		p.reportSource(source)
	}
	p.unbind(closed.bindings)
	if len(p.elements) == 0 && p.role == documentEntity {
		p.state = inEpilog
	}
}

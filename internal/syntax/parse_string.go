package syntax

import (
	"strings"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/constant"
)

// strings reads adjacent string literals as one.
func (p *parser) strings() Expr {
	start, template := p.pos, p.at(tTStringStart)
	var parts []Expr
	for p.atAny(tString, tFStringStart, tTStringStart) {
		mixed := p.at(tTStringStart) != template
		if mixed && !p.diagnosing {
			break
		}
		part := p.stringLiteral()
		if part == nil {
			break
		}
		if mixed {
			p.failAt(between(parts[len(parts)-1].Pos(), part.Pos()), "cannot mix t-string literals with string or bytes literals")
		}
		if parts == nil && !p.atAny(tString, tFStringStart, tTStringStart) {
			return part
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return nil
	}
	return p.concatenate(parts, p.spanFrom(start))
}

func (p *parser) stringLiteral() Expr {
	if !p.at(tString) {
		return p.fstring()
	}
	t := p.tokens[p.pos]
	c := p.literal(p.stringValue(t))
	if p.lex.src[t.start] == 'u' {
		c.Kind = "u"
	}
	return c
}

func (p *parser) concatenate(parts []Expr, at Span) Expr {
	var flat []Expr
	bytes, joined := 0, false
	for _, part := range parts {
		switch part := part.(type) {
		case *JoinedStr:
			flat, joined = append(flat, part.Values...), true
		case *TemplateStr:
			flat = append(flat, part.Values...)
		case *Constant:
			flat = append(flat, part)
			if _, ok := part.Value.(constant.Bytes); ok {
				bytes++
			}
		}
	}
	if bytes > 0 && bytes < len(parts) {
		p.failAtLast("cannot mix bytes and nonbytes literals")
	}
	if _, ok := parts[0].(*TemplateStr); ok {
		return &TemplateStr{Span: at, Values: mergeText(flat)}
	}
	if joined {
		return &JoinedStr{Span: at, Values: mergeText(flat)}
	}
	c := joinConstants(flat)
	if bytes > 0 {
		c.Value = constant.Bytes(c.Value.(string))
	}
	return c
}

// joinConstants returns the str that spans a run of str or bytes constants.
func joinConstants(run []Expr) *Constant {
	var text strings.Builder
	for _, e := range run {
		switch v := e.(*Constant).Value.(type) {
		case string:
			text.WriteString(v)
		case constant.Bytes:
			text.WriteString(string(v))
		}
	}
	return &Constant{Span: between(run[0].Pos(), run[len(run)-1].Pos()), Value: text.String(), Kind: run[0].(*Constant).Kind}
}

// mergeText joins adjacent constants and drops empty ones, in place.
func mergeText(parts []Expr) []Expr {
	merged := parts[:0]
	for len(parts) > 0 {
		n := 0
		for ; n < len(parts); n++ {
			if _, ok := parts[n].(*Constant); !ok {
				break
			}
		}
		part := parts[0]
		if n > 1 {
			part = joinConstants(parts[:n])
		}
		if c, ok := part.(*Constant); !ok || c.Value != "" {
			merged = append(merged, part)
		}
		parts = parts[max(n, 1):]
	}
	return merged
}

// fstring reads an f-string or a t-string.
func (p *parser) fstring() Expr {
	start := p.pos
	pre, _ := parsePrefix(strings.TrimRight(p.text(p.tokens[start]), `'"`))
	p.pos++
	parts, ok := p.fstringParts(pre, pre&prefixT != 0)
	if !ok || !p.accept(pre.tokenKind(tFStringEnd)) {
		return p.backTo(start)
	}
	if parts = p.finishParts(parts, pre); pre&prefixT == 0 {
		return &JoinedStr{Span: p.spanFrom(start), Values: parts}
	}
	p.since(14, "t-strings are")
	return &TemplateStr{Span: p.spanFrom(start), Values: parts}
}

// fstringParts reads text and fields. Each text is a Constant that holds its
// token, because CPython reports a bad escape only at the end of the string.
func (p *parser) fstringParts(pre prefix, interpolate bool) (parts []Expr, ok bool) {
	for {
		switch p.peek() {
		case tFStringMiddle, tTStringMiddle:
			parts = append(parts, p.literal(p.tokens[p.pos]))
		case tLBrace:
			if parts = p.field(parts, pre, interpolate); parts == nil {
				return nil, false
			}
		default:
			return parts, true
		}
	}
}

// finishParts decodes the texts that fstringParts left as tokens.
func (p *parser) finishParts(parts []Expr, pre prefix) []Expr {
	kept := parts[:0]
	for _, part := range parts {
		if c, ok := part.(*Constant); ok {
			if t, ok := c.Value.(token); ok {
				c.Value = p.unescape(t, int(t.start), p.text(t), pre)
			}
			if c.Value == "" {
				continue
			}
		}
		kept = append(kept, part)
	}
	return mergeText(kept)
}

// field appends a replacement field, after its text if it has `=`, or returns nil.
func (p *parser) field(parts []Expr, pre prefix, interpolate bool) []Expr {
	start := p.pos
	p.pos++
	if k := p.peek(); p.diagnosing && p.atAny(tAssign, tBang, tColon, tRBrace) {
		p.failAt(p.here(), "%c-string: valid expression required before '%s'", pre.letter(), spellings[k])
	}
	f := &FormattedValue{Value: p.assignedValue(), Conversion: -1}
	if f.Value == nil {
		return p.badField(pre, "expecting a valid expression after '{'")
	}
	exprEnd := p.pos
	debug := p.accept(tAssign)
	textEnd := p.pos
	if problem := p.fieldOptions(f, pre, debug); problem != "" {
		return p.badField(pre, problem)
	}
	f.Span = p.spanFrom(start)
	if debug {
		open, next := p.tokens[start], p.tokens[textEnd]
		parts = append(parts, &Constant{Span: Span{open.Line, open.EndCol, next.Line, next.Col}, Value: p.sourceBetween(start, textEnd)})
		if f.Conversion < 0 && f.FormatSpec == nil {
			f.Conversion = 'r'
		}
	}
	if !interpolate {
		return append(parts, f)
	}
	text := strings.TrimRightFunc(p.sourceBetween(start, exprEnd), unicode.IsSpace)
	return append(parts, &Interpolation{Span: f.Span, Value: f.Value, Str: text, Conversion: f.Conversion, FormatSpec: f.FormatSpec})
}

func (p *parser) badField(pre prefix, problem string) []Expr {
	if p.diagnosing {
		p.failHere("%c-string: %s", pre.letter(), problem)
	}
	return nil
}

// fieldOptions reads the conversion, format and closing brace, or says what is wrong.
func (p *parser) fieldOptions(f *FormattedValue, pre prefix, debug bool) (problem string) {
	problem = "expecting '=', or '!', or ':', or '}'"
	if debug {
		problem = "expecting '!', or ':', or '}'"
	}
	var conversion *Name
	if bang := p.here(); p.accept(tBang) {
		if p.atAny(tColon, tRBrace) {
			return "missing conversion character"
		}
		if !p.at(tName) {
			return "invalid conversion character"
		}
		conversion, problem = p.name(Load), "expecting ':' or '}'"
		p.checkConversion(pre, bang, conversion)
		f.Conversion = int(conversion.ID[0])
	}
	if colon := p.pos; p.accept(tColon) {
		problem = "expecting '}', or format specs"
		parts, ok := p.fstringParts(pre, false)
		if !ok {
			return problem
		}
		f.FormatSpec = &JoinedStr{Span: p.spanFrom(colon), Values: p.finishParts(parts, pre)}
	}
	if !p.accept(tRBrace) {
		return problem
	}
	return ""
}

func (p *parser) checkConversion(pre prefix, bang Span, name *Name) {
	if bang.Line != name.Line || bang.EndCol != name.Col {
		p.failAt(between(bang, name.Span), "%c-string: conversion type must come right after the exclamation mark", pre.letter())
	}
	if name.ID != "s" && name.ID != "r" && name.ID != "a" {
		p.failAt(name.Span, "%c-string: invalid conversion character '%s': expected 's', 'r', or 'a'", pre.letter(), name.ID)
	}
}

// sourceBetween returns the source between two tokens, without comments.
func (p *parser) sourceBetween(first, last int) string {
	var text strings.Builder
	for i := first; i < last; i++ {
		if i > first {
			text.WriteString(p.text(p.tokens[i]))
		}
		for line := range strings.Lines(p.lex.src[p.tokens[i].end:p.tokens[i+1].start]) {
			space, _, commented := strings.Cut(line, "#")
			text.WriteString(space)
			if commented {
				text.WriteByte('\n')
			}
		}
	}
	return text.String()
}

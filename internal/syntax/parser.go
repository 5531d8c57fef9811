package syntax

import (
	"fmt"
	"slices"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

const (
	maxDepth   = 6000
	tooComplex = "Parser stack overflowed - Python source too complex to parse"
)

// A parser descends recursively.
//
// A method that reads an expression takes the longest one that starts at pos.
// If there is none it returns nil and leaves pos alone. A method that reads a
// statement, or part of one, aborts instead.
type parser struct {
	lex    lexer
	opts   Options
	tokens []token // those read since the top-level statement began
	pos    int
	depth  int

	lexing       bool // the lexer is running, or has failed
	lineOpen     bool // in ModeSingle, the end of input still stands for a newline
	warnedUpTo   int32
	typeIgnores  []*TypeIgnore
	lastCompound Span

	diagnosing bool
	memo       map[memoKey]memoEntry // keeps diagnosis linear; nil until then

	names      slab[Name]
	constants  slab[Constant]
	attributes slab[Attribute]
	calls      slab[Call]
}

// A slab allocates the commonest nodes in batches that grow with the source.
type slab[T any] []T

func (s *slab[T]) add(node T) *T {
	if len(*s) == cap(*s) {
		*s = make([]T, 0, min(2*cap(*s)+2, 64))
	}
	*s = append(*s, node)
	return &(*s)[len(*s)-1]
}

// peek returns the kind of the token at pos.
func (p *parser) peek() kind {
	if p.pos == len(p.tokens) {
		p.fill()
	}
	return p.tokens[p.pos].kind
}

// peekAfter returns the kind of the next token but one.
func (p *parser) peekAfter() kind {
	p.peek()
	p.pos++
	k := p.peek()
	p.pos--
	return k
}

func (p *parser) fill() {
	p.lexing = true
	t := p.lex.next()
	for ; t.kind == tTypeIgnore; t = p.lex.next() {
		p.typeIgnores = append(p.typeIgnores, &TypeIgnore{Line: int(t.Line), Tag: p.text(t)})
	}
	p.lexing = false
	if p.opts.Mode == ModeSingle {
		p.endInteractiveLine(&t)
	}
	p.tokens = append(p.tokens, t)
}

// endInteractiveLine makes the end of input close the line, and the open blocks too.
func (p *parser) endInteractiveLine(t *token) {
	if t.kind != tEOF || !p.lineOpen {
		p.lineOpen = true
		return
	}
	t.kind, p.lineOpen = tNewline, false
	if p.opts.Flags&DontImplyDedent == 0 {
		p.lex.pending, p.lex.indents = -len(p.lex.indents), nil
	}
}

func (p *parser) forgetTokens() {
	if !p.diagnosing {
		p.tokens, p.pos = p.tokens[:copy(p.tokens, p.tokens[p.pos:])], 0
	}
}

func (p *parser) at(k kind) bool { return p.peek() == k }

func (p *parser) atAny(kinds ...kind) bool { return slices.Contains(kinds, p.peek()) }

// atWord reports whether the token is the given soft keyword.
func (p *parser) atWord(word string) bool {
	return p.at(tName) && p.text(p.tokens[p.pos]) == word
}

func (p *parser) accept(k kind) bool {
	if p.peek() != k {
		return false
	}
	p.pos++
	return true
}

func (p *parser) expect(k kind) {
	if !p.accept(k) {
		p.reject()
	}
}

// insist is expect with a message that names the token.
func (p *parser) insist(k kind) {
	if !p.accept(k) {
		p.failAt(p.here(), "expected '%s'", spellings[k])
	}
}

func (p *parser) need(e Expr) Expr {
	if e == nil {
		p.reject()
	}
	return e
}

// backTo gives up on the expression that began at start.
func (p *parser) backTo(start int) Expr {
	p.pos = start
	return nil
}

// after reads an expression that follows a token, or neither.
func (p *parser) after(k kind, read func(*parser) Expr) Expr {
	start := p.pos
	if p.accept(k) {
		if e := read(p); e != nil {
			return e
		}
	}
	return p.backTo(start)
}

func (p *parser) text(t token) string { return p.lex.src[t.start:t.end] }

func (p *parser) lastToken() token { return p.tokens[len(p.tokens)-1] }

// here returns the span of the token at pos.
func (p *parser) here() Span {
	p.peek()
	return p.tokens[p.pos].Span
}

// spanFrom covers the tokens from start up to pos, without any trailing layout.
func (p *parser) spanFrom(start int) Span {
	end := p.pos - 1
	for end > start && p.tokens[end].kind-tNewline <= tDedent-tNewline {
		end--
	}
	return between(p.tokens[start].Span, p.tokens[end].Span)
}

func between(first, last Span) Span {
	return Span{first.Line, first.Col, last.EndLine, last.EndCol}
}

func (p *parser) identifier() string {
	p.expect(tName)
	name := p.text(p.tokens[p.pos-1])
	if wtf8.IsASCII(name) {
		return name
	}
	name = ucd.Normalize(ucd.NFKC, name)
	validateName(name)
	return name
}

func (p *parser) name(ctx Context) *Name {
	return p.names.add(Name{Span: p.here(), ID: p.identifier(), Ctx: ctx})
}

func (p *parser) typeComment() *string {
	if !p.accept(tTypeComment) {
		return nil
	}
	return new(p.text(p.tokens[p.pos-1]))
}

// nested reads an expression one level down, within the limit on depth.
func (p *parser) nested(read func(*parser) Expr) Expr {
	p.descend()
	e := read(p)
	p.depth--
	return e
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		panic(abort{&Error{Class: MemoryError, Msg: tooComplex}})
	}
}

// since rejects a feature that the requested version of Python lacks.
func (p *parser) since(minor int, feature string) {
	if v := p.opts.FeatureVersion; v != 0 && v < minor {
		p.failAtLast("%s only supported in Python 3.%d and greater", feature, minor)
	}
}

// reject aborts without a reason.
func (p *parser) reject() { panic(abort{}) }

func (p *parser) errorAtSpan(at Span, msg string) *Error {
	return p.lex.errorAt(SyntaxError, int(at.Line), int(at.Col)+1, int(at.EndLine), int(at.EndCol)+1, msg)
}

func (p *parser) errorAtToken(class Class, t token, msg string) *Error {
	offset, endOffset := int(t.Col)+1, int(t.EndCol)+1
	if t.Col < 0 {
		offset, endOffset = p.lex.pos-p.lex.lineStart, -1
	}
	return p.lex.errorAt(class, int(t.Line), offset, int(t.EndLine), endOffset, msg)
}

// errorAtLast returns an error at the farthest token read.
func (p *parser) errorAtLast(class Class, msg string) *Error {
	if p.lexing {
		return p.errorAtToken(class, p.lex.marker(tEOF), msg)
	}
	return p.errorAtToken(class, p.lastToken(), msg)
}

func (p *parser) failAt(at Span, format string, args ...any) {
	panic(abort{p.errorAtSpan(at, fmt.Sprintf(format, args...))})
}

func (p *parser) failAtLast(format string, args ...any) {
	panic(abort{p.errorAtLast(SyntaxError, fmt.Sprintf(format, args...))})
}

// failHere reports an error at the token at pos.
func (p *parser) failHere(format string, args ...any) {
	p.peek()
	panic(abort{p.errorAtToken(SyntaxError, p.tokens[p.pos], fmt.Sprintf(format, args...))})
}

// failFrom reports an error that runs from a span to the last character read.
func (p *parser) failFrom(from Span, format string, args ...any) {
	end := p.lex.cursor()
	end.EndCol--
	p.failAt(between(from, end), format, args...)
}

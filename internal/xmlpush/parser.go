// Package xmlpush is a non-validating XML 1.0 parser that is fed a document in
// pieces and reports events, as Python's pyexpat interface specifies. Go's
// encoding/xml cannot serve: it pulls its input, and reads no declarations.
//
// It never opens anything itself, and limits how far entities may expand.
package xmlpush

import (
	"maps"
	"strings"
	"unicode/utf8"
)

// state is the part of a document that the parser is in.
type state uint8

const (
	inProlog state = iota
	inSubset
	inContent
	inCDATA
	inEpilog
)

// Parser parses one document, or one external entity of a document.
type Parser struct {
	// Base is passed on to the events that name external entities.
	Base Optional
	// ExpandQuietly expands internal entities even if Default events are wanted.
	ExpandQuietly bool
	// Triplets adds its prefix to each name that has a namespace.
	Triplets bool
	// DeferReparsing waits for an unfinished token's input to double before
	// trying it again, which keeps the time linear.
	DeferReparsing bool

	sink     Sink
	document *document
	role     role
	decoder  decoder
	started  bool
	failure  error

	pending    []byte // decoded and not yet parsed
	lastTried  int    // the length of pending when it was last too short
	top        input  // pending, while it is parsed
	mark       int    // the start in top of what is being reported
	counted    int    // how much of top position covers
	position   Position
	afterCR    bool
	state      state
	atStart    bool // nothing precedes, so a declaration may come
	hasDoctype bool

	externalSubset externalID
	openSections   int
	elements       []element
	namespaces     namespaces

	// Room for one tag's attributes.
	written []writtenAttribute
	listed  []Attribute
}

// role is what kind of entity a parser reads.
type role uint8

const (
	documentEntity role = iota
	generalEntity
	parameterEntity
)

// Position is a place in a document. Lines count from 1.
type Position struct{ Line, Column, Byte int }

// New returns a parser for a document. A non-empty encoding overrides the
// document's own. With a separator, names become URI, separator, local name.
func New(sink Sink, encoding string, separator Optional) *Parser {
	p := newParser(sink, newDocument(), documentEntity, encoding)
	p.namespaces = namespaces{separator: separator, uris: map[string]string{"xml": xmlNamespace}}
	return p
}

func newParser(sink Sink, d *document, r role, encoding string) *Parser {
	return &Parser{
		sink: sink, document: d, role: r, decoder: decoder{forced: encoding},
		DeferReparsing: true, atStart: true, position: Position{Line: 1},
	}
}

// Child returns a parser for an external entity that p has reported.
func (p *Parser) Child(sink Sink, encoding string, isParameter bool) *Parser {
	child := newParser(sink, p.document, generalEntity, encoding)
	child.state = inContent
	if isParameter {
		child.role, child.state = parameterEntity, inSubset
	}
	child.ExpandQuietly, child.Triplets, child.DeferReparsing = p.ExpandQuietly, p.Triplets, p.DeferReparsing
	child.namespaces = namespaces{separator: p.namespaces.separator, uris: maps.Clone(p.namespaces.uris)}
	return child
}

// IsChild reports whether p came from Child.
func (p *Parser) IsChild() bool { return p.role != documentEntity }

// Started reports whether p has been fed.
func (p *Parser) Started() bool { return p.started }

// Settings returns what p shares with its children.
func (p *Parser) Settings() *Settings { return &p.document.Settings }

// Failure is the Code that Feed has returned, or 0.
func (p *Parser) Failure() Code {
	code, _ := p.failure.(Code)
	return code
}

// Feed parses the next piece of the document, the last if final is set. It fails
// with a Code or with the sink's error, and from then on refuses all input.
func (p *Parser) Feed(data []byte, final bool) error {
	if p.failure != nil {
		return p.failure
	}
	p.started = true
	p.document.countInput(len(data), p.IsChild())
	p.failure = p.run(data, final)
	switch err := p.failure; {
	case err == nil && final:
		p.failure = ErrFinished
		return nil
	case err != nil && p.Failure() == 0:
		p.failure = ErrAborted
		return err
	}
	return p.failure
}

// stop unwinds the parser. A nil error means that it needs more input.
type stop struct{ err error }

func (p *Parser) run(data []byte, final bool) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			stopped, ok := raised.(stop)
			if !ok {
				panic(raised)
			}
			err = stopped.err
		}
		p.retire()
	}()
	p.decode(data, final)
	if !final && p.DeferReparsing && len(p.pending) < 2*p.lastTried {
		return nil
	}
	p.top = input{text: string(p.pending), partial: !final}
	for !p.top.done() {
		p.step(&p.top)
		p.mark, p.atStart = p.top.at, false
	}
	if final {
		p.finish()
	}
	return nil
}

// retire drops the input that has been parsed.
func (p *Parser) retire() {
	if p.top.text == "" {
		return
	}
	p.Position()
	if p.pending, p.lastTried = append(p.pending[:0], p.top.text[p.mark:]...), 0; p.mark == 0 {
		p.lastTried = len(p.pending)
	}
	p.top, p.mark, p.counted = input{}, 0, 0
}

func (p *Parser) step(in *input) {
	switch p.state {
	case inContent:
		p.content(in)
	case inCDATA:
		p.cdata(in)
	case inSubset:
		p.subset(in)
	default:
		p.outsideRoot(in)
	}
}

func (p *Parser) finish() {
	switch {
	case len(p.decoder.held) > 0:
		p.fail(ErrUnclosedToken)
	case p.state == inCDATA:
		p.fail(ErrUnclosedCDATA)
	case p.role == generalEntity && len(p.elements) > 0:
		p.fail(ErrAsyncEntity)
	case p.openSections > 0:
		p.fail(ErrIncompleteParameterEntity)
	case p.role == documentEntity && p.state != inEpilog:
		p.fail(ErrNoElements)
	}
}

// fail refuses the document at the start of the current token.
func (p *Parser) fail(code Code) { panic(stop{code}) }

// failAt refuses it at an offset. Errors within an entity show at its reference.
func (p *Parser) failAt(in *input, offset int, code Code) {
	if in == &p.top {
		p.mark = offset
	}
	p.fail(code)
}

// Position returns where the current event or the error is, or else how far p has come.
func (p *Parser) Position() Position {
	if p.mark <= p.counted {
		return p.position
	}
	text := p.top.text[p.counted:p.mark]
	p.position.Byte += p.decoder.size(text)
	p.position.Line += strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
	if p.afterCR && text[0] == '\n' {
		p.position.Line--
	}
	lastLine := text[strings.LastIndexAny(text, "\r\n")+1:]
	if len(lastLine) < len(text) {
		p.position.Column = 0
	}
	p.position.Column += utf8.RuneCountInString(lastLine)
	p.counted, p.afterCR = p.mark, text[len(text)-1] == '\r'
	return p.position
}

// Context returns the input from the current event on, in UTF-8.
func (p *Parser) Context() string { return p.top.text[p.mark:] }

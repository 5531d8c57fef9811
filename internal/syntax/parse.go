package syntax

import (
	"errors"
	"math"
	"strings"
)

// Mode says what kind of input to parse.
type Mode uint8

// The modes of compile().
const (
	ModeExec Mode = iota
	ModeEval
	ModeSingle
	ModeFuncType
)

// Flags are the flags of compile(). The parser ignores those not named here.
type Flags uint32

// The flags that affect parsing.
const (
	DontImplyDedent      Flags = 0x200
	TypeComments         Flags = 0x1000
	AllowIncompleteInput Flags = 0x4000
	BarryAsFLUFL         Flags = 0x400000
)

// Options configure Parse. The zero value parses a module.
type Options struct {
	Mode  Mode
	Flags Flags
	// FeatureVersion, unless 0, rejects syntax newer than Python 3.FeatureVersion.
	FeatureVersion int
	// MaxDigits, unless 0, limits the length of decimal integers.
	MaxDigits int
	// Warn, unless nil, receives the SyntaxWarnings.
	Warn WarnFunc
}

// Parse parses source, which must be valid UTF-8. The error is an *Error or comes from Warn.
//
// The parser first runs without looking for mistakes. If that fails, it reads
// the failed statement again, and this time tests for the common ones.
func Parse(src string, opts Options) (Root, error) {
	if strings.IndexByte(src, 0) >= 0 {
		return nil, &Error{Class: SyntaxError, Msg: nullInString}
	}
	if len(src) >= math.MaxInt32 {
		return nil, &Error{Class: MemoryError, Msg: tooComplex}
	}
	src = normalizeNewlines(src)
	if opts.Mode == ModeExec && src != "" && !strings.HasSuffix(src, "\n") {
		src += "\n"
	}
	p := &parser{
		lex:    lexer{src: src, warn: opts.Warn, typeComments: opts.Flags&TypeComments != 0, atLineStart: true},
		opts:   opts,
		tokens: make([]token, 0, min(len(src)/2+4, 512)),
	}
	var root Root
	ok, err := catch(func() { root = p.root() })
	if !ok {
		return nil, p.explain(err)
	}
	if opts.Mode == ModeSingle && !onlyComments(src[p.lex.pos:]) {
		return nil, p.errorAtLast(SyntaxError, "multiple statements found while compiling a single statement")
	}
	return root, nil
}

func normalizeNewlines(src string) string {
	return strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
}

func onlyComments(src string) bool {
	for line := range strings.Lines(src) {
		if line = strings.TrimLeft(line, " \t\f\n"); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

func (p *parser) root() Root {
	switch p.opts.Mode {
	case ModeEval:
		body := p.need(p.tupleOf((*parser).expression))
		p.endOfInput()
		return &Expression{Body: body}
	case ModeSingle:
		return &Interactive{Body: p.interactive()}
	case ModeFuncType:
		return p.functionType()
	}
	var body []Stmt
	for !p.at(tEOF) {
		p.forgetTokens()
		body = p.statement(body)
	}
	return &Module{Body: body, TypeIgnores: p.typeIgnores}
}

func (p *parser) endOfInput() {
	for p.accept(tNewline) {
	}
	p.expect(tEOF)
}

func (p *parser) interactive() []Stmt {
	if p.accept(tNewline) {
		return []Stmt{&Pass{p.spanFrom(0)}}
	}
	if s := p.compoundStatement(); s != nil {
		p.expect(tNewline)
		return []Stmt{s}
	}
	return p.simpleStatements(nil)
}

func (p *parser) functionType() Root {
	f := &FunctionType{}
	p.expect(tLParen)
	for last := tEOF; !p.at(tRParen); {
		if len(f.ArgTypes) > 0 {
			p.expect(tComma)
		}
		if k := p.peek(); k > last && (k == tStar || k == tStarStar) {
			last = k
			p.pos++
		} else if last != tEOF {
			p.reject()
		}
		f.ArgTypes = append(f.ArgTypes, p.need(p.expression()))
	}
	p.pos++
	p.expect(tArrow)
	f.Returns = p.need(p.expression())
	p.endOfInput()
	return f
}

// explain finds the best error for a failed parse; err is the one known so far.
func (p *parser) explain(err error) error {
	var e *Error
	if err != nil && (!errors.As(err, &e) || e.Class == MemoryError) {
		return err
	}
	if p.opts.Flags&AllowIncompleteInput != 0 && p.exhausted() {
		return p.errorAtLast(IncompleteInput, "incomplete input")
	}
	if err == nil {
		err = p.diagnose()
	} else if !p.lexing {
		err = p.preferBadToken(err)
	}
	if errors.As(err, &e) {
		e.After = &p.lastCompound
	}
	return err
}

// exhausted reports whether the lexer has looked beyond the end of the source.
func (p *parser) exhausted() bool {
	l := &p.lex
	if l.hitEOF || p.lexing {
		return l.hitEOF
	}
	return l.pos == len(l.src) && !strings.ContainsAny(l.src[l.pos-1:], "\n'\"")
}

func (p *parser) diagnose() error {
	culprit := p.lastToken()
	p.pos, p.depth, p.diagnosing, p.memo = 0, 0, true, map[memoKey]memoEntry{}
	_, err := catch(func() { p.root() })
	switch {
	case p.lexing:
		return err
	case err != nil:
		return p.preferBadToken(err)
	case culprit.kind == tIndent:
		return p.errorAtLast(IndentationError, "unexpected indent")
	case culprit.kind == tDedent:
		return p.errorAtLast(IndentationError, "unexpected unindent")
	}
	return p.preferBadToken(p.errorAtSpan(culprit.Span, "invalid syntax"))
}

// preferBadToken reads the rest of the source. A bad token there, or a bracket
// that an earlier line left open, is the likelier cause of err.
func (p *parser) preferBadToken(err error) error {
	l := &p.lex
	ok, lexErr := catch(func() {
		for l.next().kind != tEOF {
		}
	})
	switch n := len(l.brackets); {
	case ok || len(l.fstrings) > 0:
		return err
	case !l.structural:
		return lexErr
	case n > 0 && int(p.lastToken().Line) > l.brackets[n-1].line:
		return l.unclosedError()
	}
	return err
}

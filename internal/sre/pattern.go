package sre

import (
	"errors"
	"strings"
	"sync/atomic"
)

var (
	// ErrInvalidCode means that the code is not what re's compiler could have emitted.
	ErrInvalidCode = errors.New("invalid SRE code")
	// ErrInterrupted means that a matcher's Poll stopped it.
	ErrInterrupted = errors.New("match interrupted")
	// ErrMemory means that a match has too many choices to remember.
	ErrMemory = errors.New("match needs too much memory")
)

// Encoding says how a subject spells its characters.
type Encoding uint8

const (
	Narrow Encoding = iota // a byte each: bytes, or ASCII text
	UTF8                   // well-formed UTF-8, in which surrogates are encoded one by one
)

// A Pattern is a compiled expression. Any number of goroutines may use it at once.
type Pattern struct {
	items     []*node
	groups    int
	minLength int
	backrefs  bool
	programs  [2]atomic.Pointer[program] // by Encoding, once needed
}

// Compile checks code, which has the given number of capturing groups and must not change later.
func Compile(code []uint32, groups int) (*Pattern, error) {
	parser := parser{code: code, groups: groups, invalid: groups < 0 || groups > MaxGroups}
	items, minLength := parser.pattern()
	if parser.invalid {
		return nil, ErrInvalidCode
	}
	return &Pattern{items: items, groups: groups, minLength: minLength, backrefs: parser.backrefs}, nil
}

// CannotStart reports whether the byte at pos is enough to rule out a match there. Lexers try
// many patterns at each position, and it spares most of them a Matcher.
func (p *Pattern) CannotStart(text string, pos int, enc Encoding) bool {
	program := p.programs[enc].Load()
	return program != nil && !program.starts.admits(text, pos)
}

// Mode says where a match may lie.
type Mode uint8

const (
	Search    Mode = iota // anywhere from the starting position on
	Match                 // at the starting position
	FullMatch             // from the starting position to the end
)

// A Tier says when a program becomes machine code, where the build and the processor allow it.
type Tier uint8

// The tiers.
const (
	Never Tier = iota
	WhenHot
	AtOnce
)

// A Matcher applies one pattern to one subject at a time, and holds the last match.
// Its zero value is ready for Reset. Reusing it saves allocations.
type Matcher struct {
	// Poll, if set, is called now and then during a long match, and stops it by returning false.
	Poll func() bool
	// Tier says when programs become machine code.
	Tier Tier

	nativeState
	pattern    *Pattern
	program    *program
	text       string
	enc        Encoding
	start, end int
	registers  []int
	choices    []choice
	trail      []undo
	work       int // done since the last poll
	err        error
}

// Reset prepares to match p against text. Anchors and look-behind see all of text.
func (m *Matcher) Reset(p *Pattern, text string, enc Encoding) {
	m.pattern, m.program, m.text, m.enc = p, p.programs[enc].Load(), text, enc
	if m.program == nil {
		m.program = compile(p, enc)
		p.programs[enc].Store(m.program)
	}
	if n := m.program.registers; n <= cap(m.registers) {
		m.registers = m.registers[:n]
	} else {
		m.registers = make([]int, n)
	}
}

// Release drops the subject and any large stacks, so that an idle matcher holds little memory.
func (m *Matcher) Release() {
	const keep = 1 << 12
	m.pattern, m.program, m.text = nil, nil, ""
	if cap(m.choices) > keep || cap(m.trail) > keep {
		m.choices, m.trail = nil, nil
	}
}

// Find looks for a match from pos, which is the offset of a character or of the subject's end.
// With mustAdvance, an empty match at pos does not count.
func (m *Matcher) Find(pos int, mode Mode, mustAdvance bool) (found bool, err error) {
	m.err = nil
	minEnd := 0
	switch {
	case len(m.text)-pos < m.pattern.minLength:
		return false, nil
	case mode == FullMatch:
		minEnd = len(m.text)
	case mustAdvance:
		minEnd = pos + 1
	}
	last := len(m.text) - m.pattern.minLength
	if mode != Search || m.program.anchored {
		last = pos
	}
	n := m.program.native.Load()
	switch {
	case n != nil && n.pages != nil:
		found = m.run(n, pos, last, minEnd)
	case n == nil && m.Tier != Never && m.program.warm(last-pos, m.Tier == AtOnce):
		return m.Find(pos, mode, mustAdvance)
	case pos == last:
		found = m.attempt(pos, minEnd)
	default:
		found = m.search(pos, last, minEnd)
	}
	return found, m.err
}

func (m *Matcher) search(pos, last, minEnd int) bool {
	for pos <= last && m.err == nil {
		if pos = m.program.nextStart(m.text, pos); pos < 0 {
			break
		}
		if m.attempt(pos, minEnd) {
			return true
		}
		if lead := m.program.leadRun; lead != nil {
			pos, _ = lead.span(m.text, pos, unbounded)
		}
		pos++
	}
	return false
}

// nextStart returns the first position from pos at which a match could start, or -1.
func (p *program) nextStart(text string, pos int) int {
	if p.prefix != "" {
		if i := strings.Index(text[pos:], p.prefix); i >= 0 {
			return pos + i
		}
		return -1
	}
	openers := &p.openers
	for ; pos+1 < len(text); pos++ {
		if openers[text[pos]]&firstByte != 0 && openers[text[pos+1]]&secondByte != 0 {
			return pos
		}
	}
	for ; pos <= len(text); pos++ {
		if p.starts.admits(text, pos) {
			return pos
		}
	}
	return -1
}

// Span returns the byte offsets of a group of the last match, or -1, -1 if it took no part.
// Group 0 is the whole match.
func (m *Matcher) Span(group int) (start, end int) {
	if group == 0 {
		return m.start, m.end
	}
	start, end = m.registers[2*group-2], m.registers[2*group-1]
	if start < 0 || end < start {
		return -1, -1
	}
	return start, end
}

// LastIndex returns the group that the last match closed last, or -1.
func (m *Matcher) LastIndex() int { return m.registers[2*m.pattern.groups] }

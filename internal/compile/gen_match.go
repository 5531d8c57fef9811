package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// matcher compiles one case's pattern, or one alternative in it. Each pattern
// consumes its subject. Captured values wait on the stack, first one on top,
// below the values in use, and are stored once the whole pattern has matched.
type matcher struct {
	*unit
	captures pool[string]
	inUse    int // values that enclosing patterns keep above the captures
	// failures[n] drops n values and tries the next case.
	failures      []label
	mayBeCatchAll bool
}

func isWildcard(p syntax.Pattern) bool {
	switch p := p.(type) {
	case *syntax.MatchAs:
		return p.Name == ""
	case *syntax.MatchStar:
		return p.Name == ""
	}
	return false
}

func (u *unit) match(s *syntax.Match) {
	u.expr(s.Subject)
	cases, end := s.Cases, u.newLabel()
	last := cases[len(cases)-1]
	if len(cases) > 1 && isWildcard(last.Pattern) {
		cases = cases[:len(cases)-1]
	}
	for i, c := range cases {
		m := matcher{unit: u, mayBeCatchAll: c.Guard != nil || c == last}
		m.matchCase(c, i < len(cases)-1, end)
	}
	if len(cases) < len(s.Cases) {
		u.at(last.Pattern.Pos()).op(bc.Nop)
		if last.Guard != nil {
			u.branch(last.Guard, false, end)
		}
		u.stmts(last.Body)
	}
	u.place(end)
}

func (m *matcher) matchCase(c *syntax.MatchCase, keepSubject bool, end label) {
	at := m.at(c.Pattern.Pos())
	if keepSubject {
		at.arg(bc.Copy, 1)
	}
	m.pattern(c.Pattern)
	for _, name := range m.captures.items {
		at.store(name)
	}
	if c.Guard != nil {
		m.branch(c.Guard, false, m.failure(0))
	}
	if keepSubject {
		m.at(withNext).op(bc.PopTop)
	}
	m.stmts(c.Body)
	m.glue().jump(bc.Jump, end)
	m.placeFailures(at)
}

func (m *matcher) failure(drop int) label {
	for len(m.failures) <= drop {
		m.failures = append(m.failures, m.newLabel())
	}
	return m.failures[drop]
}

func (m *matcher) placeFailures(at emitter) {
	for drop, l := range slices.Backward(m.failures) {
		if m.place(l); drop > 0 {
			at.op(bc.PopTop)
		}
	}
}

// require fails unless the top of the stack, above temporaries more values, is true.
func (m *matcher) require(at emitter, temporaries int) {
	at.jump(bc.PopJumpIfFalse, m.failure(len(m.captures.items)+m.inUse+temporaries))
}

// requireFound fails if the top of the stack is None, and keeps it.
func (m *matcher) requireFound(at emitter) {
	m.require(at.arg(bc.Copy, 1).constant(none).arg(bc.IsOp, 1), 1)
}

func (m *matcher) requireLength(at emitter, cmp, length int) {
	m.require(at.op(bc.GetLen).int(length).compare(cmp), 1)
}

// capture keeps the value that is above temporaries more values for name.
func (m *matcher) capture(at emitter, name string, temporaries int) {
	if name == "" {
		at.op(bc.PopTop)
		return
	}
	if m.captures.find(name) >= 0 {
		fail(at.span, "multiple assignments to name '%s' in pattern", name)
	}
	at.sink(temporaries + m.inUse + len(m.captures.items))
	m.captures.add(name)
}

// subpattern matches a part of the subject, which is above kept values.
func (m *matcher) subpattern(p syntax.Pattern, kept int) {
	outer := m.mayBeCatchAll
	m.mayBeCatchAll, m.inUse = true, m.inUse+kept
	m.pattern(p)
	m.mayBeCatchAll, m.inUse = outer, m.inUse-kept
}

func (m *matcher) pattern(p syntax.Pattern) {
	switch at := m.at(p.Pos()); p := p.(type) {
	case *syntax.MatchValue:
		m.comparand(p.Value, p.Span, "patterns")
		m.require(at.compare(bc.CmpEq).op(bc.ToBool), 0)
	case *syntax.MatchSingleton:
		m.require(at.constant(p.Value).op(bc.IsOp), 0)
	case *syntax.MatchStar:
		m.capture(at, p.Name, 0)
	case *syntax.MatchAs:
		m.asPattern(at, p)
	case *syntax.MatchSequence:
		m.sequencePattern(at, p.Patterns)
	case *syntax.MatchMapping:
		m.mappingPattern(at, p)
	case *syntax.MatchClass:
		m.classPattern(at, p)
	case *syntax.MatchOr:
		m.orPattern(at, p.Patterns)
	}
}

// literalValue evaluates a literal, with its sign or imaginary part, or returns nil.
func literalValue(e syntax.Expr) constant.Value {
	switch e := e.(type) {
	case *syntax.Constant:
		return e.Value
	case *syntax.UnaryOp:
		if e.Op == syntax.USub {
			return foldUnary(bc.UnaryNegative, literalValue(e.Operand))
		}
	case *syntax.BinOp:
		left := literalValue(e.Left)
		if n, ok := asInt(left); ok {
			left, _ = n.Float64()
		}
		return foldInexact(binaryOps[e.Op], left, literalValue(e.Right))
	}
	return nil
}

// comparand pushes a value to compare with, and returns it if it is a literal.
func (m *matcher) comparand(e syntax.Expr, pattern syntax.Span, construct string) constant.Value {
	v := literalValue(e)
	if v != nil {
		m.at(e.Pos()).constant(v)
	} else if _, ok := e.(*syntax.Attribute); ok {
		m.expr(e)
	} else {
		fail(pattern, "%s may only match literals and attribute lookups", construct)
	}
	return v
}

func (m *matcher) asPattern(at emitter, p *syntax.MatchAs) {
	switch {
	case p.Pattern != nil:
		at.arg(bc.Copy, 1)
		m.inUse++
		m.pattern(p.Pattern)
		m.inUse--
	case m.mayBeCatchAll:
	case p.Name != "":
		fail(p.Span, "name capture '%s' makes remaining patterns unreachable", p.Name)
	default:
		fail(p.Span, "wildcard makes remaining patterns unreachable")
	}
	m.capture(at, p.Name, 0)
}

func isStarPattern(p syntax.Pattern) bool {
	_, ok := p.(*syntax.MatchStar)
	return ok
}

func (m *matcher) sequencePattern(at emitter, items []syntax.Pattern) {
	star := slices.IndexFunc(items, isStarPattern)
	if slices.ContainsFunc(items[star+1:], isStarPattern) {
		fail(at.span, "multiple starred names in sequence pattern")
	}
	m.require(at.op(bc.MatchSequence), 1)
	if star < 0 {
		m.requireLength(at, bc.CmpEq, len(items))
	} else if len(items) > 1 {
		m.requireLength(at, bc.CmpGe, len(items)-1)
	}
	if star >= 0 && isWildcard(items[star]) || !slices.ContainsFunc(items, func(p syntax.Pattern) bool { return !isWildcard(p) }) {
		m.indexItems(at, items, star)
		return
	}
	at.unpack(len(items), star, "sequence pattern")
	for i, item := range items {
		m.subpattern(item, len(items)-1-i)
	}
}

// indexItems fetches only the items that the pattern looks at.
func (m *matcher) indexItems(at emitter, items []syntax.Pattern, star int) {
	for i, item := range items {
		if isWildcard(item) {
			continue
		}
		if at.arg(bc.Copy, 1); i < star {
			at.int(i)
		} else {
			// A sequence need not support negative indexes.
			at.op(bc.GetLen).int(len(items)-i).arg(bc.BinaryOp, bc.NbSubtract)
		}
		at.arg(bc.BinaryOp, bc.NbSubscr)
		m.subpattern(item, 1)
	}
	at.op(bc.PopTop)
}

func (m *matcher) mappingPattern(at emitter, p *syntax.MatchMapping) {
	size := len(p.Keys)
	m.require(at.op(bc.MatchMapping), 1)
	if size > 0 {
		m.requireLength(at, bc.CmpGe, size)
	} else if p.Rest == "" {
		at.op(bc.PopTop)
		return
	}
	m.mappingKeys(p)
	m.inUse += 2 // the subject and the keys
	m.requireFound(at.arg(bc.BuildTuple, size).op(bc.MatchKeys))
	at.arg(bc.UnpackSequence, size)
	for i, item := range p.Patterns {
		m.subpattern(item, size-1-i)
	}
	m.inUse -= 2
	if p.Rest == "" {
		at.op(bc.PopTop, bc.PopTop)
		return
	}
	at.op(bc.BuildMap).arg(bc.Swap, 3).arg(bc.DictUpdate, 2).arg(bc.UnpackSequence, size)
	for ; size > 0; size-- {
		at.arg(bc.Copy, 1+size).arg(bc.Swap, 2).op(bc.DeleteSubscr)
	}
	m.capture(at, p.Rest, 0)
}

func (m *matcher) mappingKeys(p *syntax.MatchMapping) {
	var seen pool[any]
	for _, key := range p.Keys {
		v := m.comparand(key, p.Span, "mapping pattern keys")
		if count := len(seen.items); v != nil && seen.add(equalityKey(v)) < count {
			fail(p.Span, "mapping pattern checks duplicate key (%s)", syntax.Unparse(&syntax.Constant{Value: v}))
		}
	}
}

func (m *matcher) classPattern(at emitter, p *syntax.MatchClass) {
	var seen pool[string]
	for i, name := range p.KwdAttrs {
		if seen.add(name) < i {
			fail(p.KwdPatterns[i].Pos(), "attribute name repeated in class pattern: %s", name)
		}
	}
	m.expr(p.Cls)
	m.requireFound(at.strings(p.KwdAttrs).arg(bc.MatchClass, len(p.Patterns)))
	items := slices.Concat(p.Patterns, p.KwdPatterns)
	at.arg(bc.UnpackSequence, len(items))
	for i, item := range items {
		if isWildcard(item) {
			at.op(bc.PopTop)
		} else {
			m.subpattern(item, len(items)-1-i)
		}
	}
}

func (m *matcher) orPattern(at emitter, alternatives []syntax.Pattern) {
	matched := m.newLabel()
	var names []string
	for i, p := range alternatives {
		alt := matcher{unit: m.unit, mayBeCatchAll: m.mayBeCatchAll && i == len(alternatives)-1}
		atAlt := m.at(p.Pos()).arg(bc.Copy, 1)
		if alt.pattern(p); i == 0 {
			names = alt.captures.items
		} else if !atAlt.reorder(alt.captures.items, names) {
			fail(at.span, "alternative patterns bind different names")
		}
		alt.placeFailures(atAlt.jump(bc.Jump, matched))
	}
	at.op(bc.PopTop).jump(bc.Jump, m.failure(len(m.captures.items)+m.inUse))
	m.place(matched)
	for i, name := range names {
		m.capture(at, name, len(names)-i) // the later names and the subject
	}
	at.op(bc.PopTop)
}

// reorder permutes the captures on the stack from one order to another, and
// reports whether both have the same names.
func (e emitter) reorder(have, want []string) bool {
	if len(have) != len(want) {
		return false
	}
	for to, name := range slices.Backward(want) {
		from := slices.Index(have[:to+1], name)
		if from < 0 {
			return false
		}
		if from == to {
			continue
		}
		for range from + 1 {
			e.sink(to)
		}
		have = slices.Concat(have[from+1:to+1], have[:from+1])
	}
	return true
}

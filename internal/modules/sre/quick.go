package sre

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sre"
)

// The usual calls of the methods. They run no Python code and never poll, so machine code
// needs no frame for them. They decline, by returning Nil, whatever might.

func init() {
	add := func(name string, least, most int, quick ops.FramelessFunc) {
		for n := least; n <= most; n++ {
			ops.AddFrameless(name, n, ops.Frameless{Func: quick})
		}
	}
	for name, mode := range map[string]sre.Mode{"match": sre.Match, "fullmatch": sre.FullMatch, "search": sre.Search} {
		add("re.Pattern."+name, 2, 3, quickFinder(mode))
	}
	for name, part := range map[string]spanPart{"group": itsText, "start": itsStart, "end": itsEnd, "span": itsEnds} {
		add("re.Match."+name, 1, 2, quickGroup(part))
	}
	add("re.Match.__getitem__", 2, 2, quickGroup(itsText))
	add("re.Match.groups", 1, 1, ofStrMatch(allGroups))
	add("re.Match.lastgroup", 1, 1, ofStrMatch(func(_ *object.Thread, m *match, _ object.Value) (object.Value, error) { return m.lastGroup(), nil }))
	text := quickGroup(itsText)
	for n := 1; n <= 2; n++ { // since it is variadic, the interpreter has no other short way in
		ops.AddQuickCall("re.Match.group", n, func(t *object.Thread, self, group, _, _ object.Value) (object.Value, error) {
			return text(t, self, group, object.Nil, object.Nil), nil
		})
	}
}

// ofStrMatch calls a method that cannot fail if the subject is a str.
func ofStrMatch(method func(*object.Thread, *match, object.Value) (object.Value, error)) ops.FramelessFunc {
	return func(t *object.Thread, self, _, _, _ object.Value) (result object.Value) {
		if m := object.Unchecked[match](self); self.Is(matchType) && object.IsStr(m.subject) {
			result, _ = method(t, m, object.None)
		}
		return result
	}
}

func quickFinder(mode sre.Mode) ops.FramelessFunc {
	return func(t *object.Thread, self, text, pos, _ object.Value) object.Value {
		if pos.IsNil() {
			pos = object.SmallInt(0)
		}
		p := object.Unchecked[pattern](self)
		if !self.Is(patternType) || !pos.IsSmall() {
			return object.Nil
		}
		var s search
		if str, ok := object.AsStr(text); ok && object.IsStr(p.source) {
			s.value, s.str, s.text = text, str, str.String()
		} else if b, ok := object.AsBytes(text); ok && p.source.Is(object.BytesType) {
			s.value, s.text = text, b.String()
		} else {
			return object.Nil
		}
		s.pattern, s.pos, s.endPos = p, s.offset(pos.Small()), len(s.text)
		if mode != sre.Search && p.compiled.CannotStart(s.text, s.pos, s.encoding()) {
			return object.None
		}
		w, result := s.worker(t), object.Nil
		w.hasty = true
		if found, err := w.Find(s.pos, mode, false); found {
			result = s.newMatch(w).Value()
		} else if err == nil {
			result = object.None
		}
		w.hasty = false
		w.release()
		return result
	}
}

// A spanPart is what a method tells about a group.
type spanPart uint8

const (
	itsText spanPart = iota
	itsStart
	itsEnd
	itsEnds
)

func quickGroup(part spanPart) ops.FramelessFunc {
	return func(_ *object.Thread, self, group, _, _ object.Value) object.Value {
		m, number := object.Unchecked[match](self), 0
		if !self.Is(matchType) {
			return object.Nil
		} else if !group.IsNil() {
			if number = m.pattern.plainGroup(group); number < 0 {
				return object.Nil
			}
		}
		switch s := m.span(number); part {
		case itsStart:
			return m.index(s.Start)
		case itsEnd:
			return m.index(s.End)
		case itsEnds:
			return m.indexes(s)
		default:
			return m.fixedText(s, object.None)
		}
	}
}

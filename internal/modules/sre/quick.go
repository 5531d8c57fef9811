package sre

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sre"
)

// The usual calls of the methods. They run no Python code and never poll, so machine code
// needs no frame for them. They decline, by returning Nil, whatever might.

func init() {
	for name, mode := range map[string]sre.Mode{"match": sre.Match, "fullmatch": sre.FullMatch, "search": sre.Search} {
		ops.AddQuickCall("re.Pattern."+name, 2, quickFinder(mode, false))
		ops.AddQuickCall("re.Pattern."+name, 3, quickFinder(mode, true))
	}
	for name, part := range map[string]spanPart{"group": itsText, "start": itsStart, "end": itsEnd, "span": itsEnds} {
		ops.AddQuickCall("re.Match."+name, 1, quickGroup(part, false))
		ops.AddQuickCall("re.Match."+name, 2, quickGroup(part, true))
	}
}

func quickFinder(mode sre.Mode, hasPos bool) object.DirectFunc {
	return func(t *object.Thread, self, text, pos, _ object.Value) (object.Value, error) {
		if !hasPos {
			pos = object.SmallInt(0)
		}
		p := object.Unchecked[pattern](self)
		if !self.Is(patternType) || !pos.IsSmall() {
			return object.Nil, nil
		}
		var s search
		if str, ok := object.AsStr(text); ok && object.IsStr(p.source) {
			s.value, s.str, s.text = text, str, str.String()
		} else if b, ok := object.AsBytes(text); ok && p.source.Is(object.BytesType) {
			s.value, s.text = text, b.String()
		} else {
			return object.Nil, nil
		}
		s.pattern, s.pos, s.endPos = p, s.offset(pos.Small()), len(s.text)
		if mode != sre.Search && p.compiled.CannotStart(s.text, s.pos, s.encoding()) {
			return object.None, nil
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
		return result, nil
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

func quickGroup(part spanPart, hasGroup bool) object.DirectFunc {
	return func(_ *object.Thread, self, group, _, _ object.Value) (object.Value, error) {
		m, number := object.Unchecked[match](self), 0
		if !self.Is(matchType) {
			return object.Nil, nil
		} else if hasGroup {
			if number = m.pattern.plainGroup(group); number < 0 {
				return object.Nil, nil
			}
		}
		switch s := m.span(number); part {
		case itsStart:
			return m.index(s.Start), nil
		case itsEnd:
			return m.index(s.End), nil
		case itsEnds:
			return m.indexes(s), nil
		default:
			return m.fixedText(s, object.None), nil
		}
	}
}

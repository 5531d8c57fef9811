package stringlike

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

func splitMembers() []object.Member {
	return []object.Member{
		splitMethod("split", text.Left),
		splitMethod("rsplit", text.Right),
		bind.F2("splitlines($self, /, keepends=False)", splitLines),
		partitionMethod("partition", text.Left),
		partitionMethod("rpartition", text.Right),
		stripMethod("strip", text.Both),
		stripMethod("lstrip", text.Left),
		stripMethod("rstrip", text.Right),
	}
}

var spanPool = scratch.Pool[text.Span]{Inert: true}

// fewParts is how many parts can be gathered on the stack, and shortSubject a size that seldom has more.
const fewParts, shortSubject = 24, 160

func emptySeparator() error { return object.ValueError.Errorf("empty separator") }

func splitMethod(name string, from text.Sides) bind.Def {
	return bind.F3(name+"($self, /, sep=None, maxsplit=-1)", func(t *object.Thread, self, sep object.Value, limit int) (object.Value, error) {
		if sep.IsNone() {
			return cut(t, self, splitting{limit: limit, from: from}), nil
		}
		separator, err := operand(t, self, sep, "")
		switch {
		case err != nil && object.IsStr(self):
			return object.Nil, object.TypeError.Errorf("must be str or None, not %s", sep.TypeName())
		case err != nil:
			return object.Nil, err
		case separator == "":
			return object.Nil, emptySeparator()
		}
		return cut(t, self, splitting{separator: separator, limit: limit, from: from}), nil
	})
}

// A splitting says where to cut. With no side to start from, that is at line breaks.
type splitting struct {
	separator string
	limit     int
	from      text.Sides
	keepEnds  bool
}

func (how splitting) appendParts(parts []text.Span, s *subject) []text.Span {
	switch {
	case how.from == 0:
		return s.kind.Lines(parts, s.s, how.keepEnds)
	case how.separator == "" && how.from == text.Left:
		return s.kind.Fields(parts, s.s, how.limit)
	case how.from == text.Left:
		return text.Split(parts, s.s, how.separator, how.limit)
	case how.separator == "":
		parts = s.kind.RFields(parts, s.s, how.limit)
	default:
		parts = text.RSplit(parts, s.s, how.separator, how.limit)
	}
	slices.Reverse(parts)
	return parts
}

func cut(t *object.Thread, self object.Value, how splitting) (list object.Value) {
	s := open(t, self)
	if len(s.s) <= shortSubject || uint(how.limit) < fewParts && how.from != 0 {
		list = s.list(t, how.appendParts(make([]text.Span, 0, fewParts), &s))
	} else {
		parts := spanPool.Borrow()
		parts.Items = how.appendParts(parts.Items, &s)
		list = s.list(t, parts.Items)
		parts.Return()
	}
	s.close(t)
	return list
}

func splitLines(t *object.Thread, self object.Value, keepEnds bool) (object.Value, error) {
	return cut(t, self, splitting{keepEnds: keepEnds}), nil
}

// list returns substrings as a list of results.
func (s *subject) list(t *object.Thread, parts []text.Span) object.Value {
	list, items := object.MakeList(t, len(parts))
	switch {
	case s.mutable || len(parts) == 1:
		for i, part := range parts {
			items[i] = s.part(t, s.s[part.Start:part.End])
		}
	case s.kind == text.Bytes:
		asBytes(s.self).FillWithParts(items, parts)
	default:
		s.str().FillWithParts(items, parts)
	}
	return list.Value()
}

func partitionMethod(name string, from text.Sides) bind.Def {
	return bind.F2(name+"($self, sep, /)", func(t *object.Thread, self, sep object.Value) (object.Value, error) {
		separator, err := operand(t, self, sep, "")
		if err != nil {
			return object.Nil, err
		}
		if separator == "" {
			return object.Nil, emptySeparator()
		}
		s := open(t, self)
		start, end := locateSeparator(s.s, separator, from)
		if s.mutable || start == end {
			sep = s.derived(t, s.s[start:end])
		}
		parts := object.MakeTuple(3)
		items := parts.Items()
		items[0], items[1], items[2] = s.part(t, s.s[:start]), sep, s.part(t, s.s[end:])
		s.close(t)
		return parts.Value(), nil
	})
}

// locateSeparator takes a missing separator to be empty and at the far end.
func locateSeparator(s, separator string, from text.Sides) (start, end int) {
	far := 0
	if from == text.Left {
		start, far = text.Index(s, separator), len(s)
	} else {
		start = text.LastIndex(s, separator)
	}
	if start < 0 {
		return far, far
	}
	return start, start + len(separator)
}

func stripMethod(name string, sides text.Sides) bind.Def {
	return bind.F2(name+"($self, chars=None, /)", func(t *object.Thread, self, chars object.Value) (_ object.Value, err error) {
		if s, ok := object.ExactStr(self); ok && s.IsASCII() && chars.IsNone() {
			if kept := text.ASCIIStr.StripSpace(s.String(), sides); len(kept) < s.Len() {
				return s.Part(kept).Value(), nil
			}
			return self, nil
		}
		var set string
		if !chars.IsNone() {
			if set, err = operand(t, self, chars, ""); err != nil && object.IsStr(self) {
				return object.Nil, object.TypeError.Errorf("%s arg must be None or str", name)
			} else if err != nil {
				return object.Nil, err
			}
		}
		s := open(t, self)
		var kept string
		if chars.IsNone() {
			kept = s.kind.StripSpace(s.s, sides)
		} else {
			kept = s.kind.Strip(s.s, set, sides)
		}
		result := s.part(t, kept)
		s.close(t)
		return result, nil
	})
}

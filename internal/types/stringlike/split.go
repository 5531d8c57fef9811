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

// partPool lends the slices in which parts are gathered.
var partPool scratch.Pool[string]

func emptySeparator() error { return object.ValueError.Errorf("empty separator") }

func splitMethod(name string, from text.Sides) bind.Def {
	return bind.F3(name+"($self, /, sep=None, maxsplit=-1)", func(t *object.Thread, self, sep object.Value, limit int) (object.Value, error) {
		if sep.IsNone() {
			return split(t, self, "", limit, from), nil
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
		return split(t, self, separator, limit, from), nil
	})
}

// split splits at white space if separator is empty.
func split(t *object.Thread, self object.Value, separator string, limit int, from text.Sides) object.Value {
	s := open(t, self)
	defer s.close(t)
	parts := partPool.Borrow()
	emit := parts.Add
	switch {
	case separator == "" && from == text.Left:
		s.kind.Fields(s.s, limit, emit)
	case separator == "":
		s.kind.RFields(s.s, limit, emit)
	case from == text.Left:
		text.Split(s.s, separator, limit, emit)
	default:
		text.RSplit(s.s, separator, limit, emit)
	}
	if from == text.Right {
		slices.Reverse(parts.Items)
	}
	return s.list(t, parts)
}

func splitLines(t *object.Thread, self object.Value, keepEnds bool) (object.Value, error) {
	s := open(t, self)
	defer s.close(t)
	lines := partPool.Borrow()
	s.kind.Lines(s.s, keepEnds, lines.Add)
	return s.list(t, lines), nil
}

// list returns substrings as a list of results, and ends the loan.
func (s *subject) list(t *object.Thread, parts *scratch.Loan[string]) object.Value {
	list, items := object.MakeList(t, len(parts.Items))
	if s.kind != text.Bytes && len(items) > 2 {
		object.FillWithStrs(items, parts.Items, s.kind == text.ASCIIStr)
	} else {
		for i, part := range parts.Items {
			items[i] = s.part(t, part)
		}
	}
	parts.Return()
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
		defer s.close(t)
		start, end := locateSeparator(s.s, separator, from)
		if s.mutable || start == end {
			sep = s.derived(t, s.s[start:end])
		}
		return object.NewTuple(s.part(t, s.s[:start]), sep, s.part(t, s.s[end:])).Value(), nil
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

package stringlike

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

func searchMembers() []object.Member {
	return []object.Member{
		searchMethod("find", first, false),
		searchMethod("rfind", last, false),
		searchMethod("index", first, true),
		searchMethod("rindex", last, true),
		searchMethod("count", all, false),
		affixTest("startswith", "prefix", text.Left),
		affixTest("endswith", "suffix", text.Right),
		affixRemover("prefix", strings.TrimPrefix),
		affixRemover("suffix", strings.TrimSuffix),
	}
}

// bounds are the start and end arguments of a search.
type bounds struct{ start, end int }

func toBounds(t *object.Thread, start, end object.Value) (b bounds, err error) {
	if start.IsNilOrNone() && end.IsNilOrNone() {
		return bounds{0, math.MaxInt}, nil
	}
	if b.start, err = object.SliceIndex(t, start, 0); err == nil {
		b.end, err = object.SliceIndex(t, end, math.MaxInt)
	}
	return b, err
}

// window returns the content within b and its offset, which is -1 if the bounds cross.
func (s *subject) window(b bounds) (content string, offset int) {
	if b.start == 0 && b.end == math.MaxInt {
		return s.s, 0
	}
	length := s.length()
	if b.start < 0 {
		b.start = max(b.start+length, 0)
	}
	if b.end < 0 {
		b.end = max(b.end+length, 0)
	}
	if b.end = min(b.end, length); b.start > b.end {
		return "", -1
	}
	offset = s.offset(b.start)
	return s.s[offset:s.offset(b.end)], offset
}

// occurrences says which occurrences a search is for.
type occurrences uint8

const (
	first occurrences = iota
	last
	all
)

func searchMethod(name string, which occurrences, mustFind bool) bind.Def {
	what := name + "() argument 1"
	return bind.F4(name+"($self, sub, start=None, end=None, /)", func(t *object.Thread, self, sub, start, end object.Value) (object.Value, error) {
		if s, ok := object.AsStr(self); ok && which == first && s.IsASCII() && object.IsStr(sub) && end.IsNone() {
			if rest, ok := asciiFrom(s, start); ok {
				if i := text.Index(rest, asStr(sub).String()); i >= 0 {
					return object.SmallInt(s.Len() - len(rest) + i), nil
				} else if !mustFind {
					return object.SmallInt(-1), nil
				}
			}
		}
		needle, err := toNeedle(t, self, sub, what)
		if err != nil {
			return object.Nil, err
		}
		b, err := toBounds(t, start, end)
		if err != nil {
			return object.Nil, err
		}
		s := open(t, self)
		found := s.search(needle, b, which)
		s.close(t)
		switch {
		case found >= 0 || !mustFind:
			return object.Int(found), nil
		case s.kind == text.Bytes:
			return object.Nil, object.ValueError.Errorf("subsection not found")
		}
		return object.Nil, object.ValueError.Errorf("substring not found")
	})
}

// search returns an index or -1, or the number of all occurrences.
func (s *subject) search(needle string, b bounds, which occurrences) int {
	content, offset := s.window(b)
	found := -1
	switch {
	case offset < 0 && which == all:
		return 0
	case offset < 0:
	case which == all:
		return s.kind.Count(content, needle, -1)
	case which == first:
		found = text.Index(content, needle)
	default:
		found = text.LastIndex(content, needle)
	}
	if found < 0 {
		return -1
	}
	return s.indexAt(offset + found)
}

// toNeedle converts what to search for, which in bytes may be an int.
func toNeedle(t *object.Thread, self, sub object.Value, what string) (string, error) {
	if object.IsStr(self) || object.HasBuffer(sub) {
		return operand(t, self, sub, what)
	}
	if !object.HasIndex(sub) {
		return "", object.TypeError.Errorf("argument should be integer or bytes-like object, not '%s'", sub.TypeName())
	}
	c, err := toByte(t, sub)
	return oneByte(c), err
}

// identity holds every byte, in order.
var identity = func() (table [256]byte) {
	for i := range table {
		table[i] = byte(i)
	}
	return table
}()

func oneByte(c byte) string { return text.View(identity[c:][:1]) }

func affixTest(name, parameter string, side text.Sides) bind.Def {
	return bind.F4(name+"($self, "+parameter+", start=None, end=None, /)", func(t *object.Thread, self, affix, start, end object.Value) (object.Value, error) {
		if s, ok := object.AsStr(self); ok && end.IsNone() {
			if rest, ok := asciiFrom(s, start); ok {
				if found, sure := hasStrAffix(rest, affix, side); sure {
					return object.Bool(found), nil
				}
			}
		}
		if self.Is(object.BytesType) && affix.Is(object.BytesType) && start.IsNone() && end.IsNone() {
			return object.Bool(side.Match(asBytes(self).String(), asBytes(affix).String())), nil
		}
		b, err := toBounds(t, start, end)
		if err != nil {
			return object.Nil, err
		}
		choices := []object.Value{affix}
		if tuple, ok := object.AsTuple(affix); ok {
			choices = tuple.Items()
		}
		for _, choice := range choices {
			content, err := operand(t, self, choice, "")
			if err != nil {
				return object.Nil, affixError(err, name, self, choice, choice != affix)
			}
			if hasAffix(t, self, content, b, side) {
				return object.True, nil
			}
		}
		return object.False, nil
	})
}

// asciiFrom returns s[start:] if that needs no conversion of the index.
func asciiFrom(s *object.Str, start object.Value) (rest string, ok bool) {
	if start.IsNone() {
		return s.String(), true
	} else if start.IsSmall() && s.IsASCII() && uint(start.Small()) <= uint(s.Len()) {
		return s.String()[start.Small():], true
	}
	return "", false
}

// hasStrAffix is sure unless it meets an affix that is not a str.
func hasStrAffix(s string, affix object.Value, side text.Sides) (found, sure bool) {
	if one, ok := object.AsStr(affix); ok {
		return side.Match(s, one.String()), true
	}
	choices, ok := object.AsTuple(affix)
	for i := 0; ok && i < choices.Len(); i++ {
		var one *object.Str
		if one, ok = object.AsStr(choices.At(i)); ok && side.Match(s, one.String()) {
			return true, true
		}
	}
	return false, ok
}

func hasAffix(t *object.Thread, self object.Value, affix string, b bounds, side text.Sides) bool {
	s := open(t, self)
	content, offset := s.window(b)
	found := offset >= 0 && side.Match(content, affix)
	s.close(t)
	return found
}

func affixError(err error, method string, self, affix object.Value, inTuple bool) error {
	want := "bytes"
	if object.IsStr(self) {
		want = "str"
	}
	switch {
	case inTuple && object.IsStr(self):
		return object.TypeError.Errorf("tuple for %s must only contain str, not %s", method, affix.TypeName())
	case inTuple || !object.ErrorIs(err, object.TypeError):
		return err
	}
	return object.TypeError.Errorf("%s first arg must be %s or a tuple of %[2]s, not %s", method, want, affix.TypeName())
}

func affixRemover(parameter string, trim func(s, affix string) string) bind.Def {
	what := "remove" + parameter + "() argument"
	return bind.F2("remove"+parameter+"($self, "+parameter+", /)", func(t *object.Thread, self, affix object.Value) (object.Value, error) {
		content, err := operand(t, self, affix, what)
		if err != nil {
			return object.Nil, err
		}
		s := open(t, self)
		defer s.close(t)
		return s.part(t, trim(s.s, content)), nil
	})
}

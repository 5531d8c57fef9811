package stringlike

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

func editMembers(fill string) []object.Member {
	return []object.Member{
		padMethod("center", fill, text.Both),
		padMethod("ljust", fill, text.Right),
		padMethod("rjust", fill, text.Left),
		bind.F2("zfill($self, width, /)", zeroFill),
		bind.F2("expandtabs($self, /, tabsize=8)", expandTabs),
	}
}

func replace(t *object.Thread, self, oldValue, newValue object.Value, limit int) (object.Value, error) {
	if s, ok := object.ExactStr(self); ok && object.IsStr(oldValue) && object.IsStr(newValue) && text.Index(s.String(), asStr(oldValue).String()) < 0 {
		return self, nil
	}
	old, err := operand(t, self, oldValue, "replace() argument 1")
	if err != nil {
		return object.Nil, err
	}
	replacement, err := operand(t, self, newValue, "replace() argument 2")
	if err != nil {
		return object.Nil, err
	}
	s := open(t, self)
	defer s.close(t)
	if len(old) > 1 && len(replacement) <= 4*len(old) && limit < 0 {
		return s.replaceAll(t, old, replacement), nil
	}
	if len(old) == 1 && len(replacement) == 1 && limit < 0 && len(s.s) > 1 && text.Index(s.s, old) >= 0 {
		result, room := s.alloc(t, len(s.s), s.length())
		s.kind.AppendReplaced(room[:0], s.s, old, replacement, len(s.s))
		return result, nil
	}
	count := s.kind.Count(s.s, old, limit)
	if count == 0 {
		return s.part(t, s.s), nil
	}
	size := text.Size(len(s.s)-count*len(old), count, len(replacement))
	if err := checkSize(size, "replace string is too long"); err != nil {
		return object.Nil, err
	}
	result, room := s.alloc(t, size, s.length()+count*(s.count(replacement)-s.count(old)))
	s.kind.AppendReplaced(room[:0], s.s, old, replacement, count)
	return result, nil
}

// replaceAll searches once, for a result that cannot be much longer than the receiver.
func (s *subject) replaceAll(t *object.Thread, old, replacement string) object.Value {
	first := text.Index(s.s, old)
	if first < 0 {
		return s.part(t, s.s)
	}
	out := scratch.Bytes.Borrow()
	defer out.Return()
	out.Items = append(slices.Grow(out.Items, len(s.s)), s.s[:first]...)
	out.Items = s.kind.AppendReplaced(out.Items, s.s[first:], old, replacement, len(s.s))
	if s.kind == text.Bytes {
		return s.derived(t, text.View(out.Items))
	}
	return object.NewStrFromBytes(out.Items).Value()
}

func padMethod(name, defaultFill string, sides text.Sides) bind.Def {
	return bind.F3(name+"($self, width, fillchar="+defaultFill+", /)", func(t *object.Thread, self object.Value, width int, fillChar object.Value) (object.Value, error) {
		fill, err := toFill(name, self, fillChar)
		if err != nil {
			return object.Nil, err
		}
		s := open(t, self)
		defer s.close(t)
		left, right := text.Margins(s.length(), width, sides)
		if left+right == 0 {
			return s.part(t, s.s), nil
		}
		size := text.Size(len(s.s), left+right, len(fill))
		if err := checkSize(size, ""); err != nil {
			return object.Nil, err
		}
		result, room := s.alloc(t, size, width)
		text.AppendPadded(room[:0], s.s, fill, left, right)
		return result, nil
	})
}

func toFill(method string, self, fill object.Value) (string, error) {
	if object.IsStr(self) {
		s, ok := object.AsStr(fill)
		if !ok {
			return "", object.TypeError.Errorf("The fill character must be a unicode character, not %s", fill.TypeName())
		} else if s.Len() != 1 {
			return "", object.TypeError.Errorf("The fill character must be exactly one character long")
		}
		return s.String(), nil
	}
	content, typeName := byteString(fill)
	if typeName == "" {
		return "", bind.WrongType(method+"() argument 2", "a byte string of length 1", fill)
	} else if len(content) != 1 {
		return "", object.TypeError.Errorf("%s(): argument 2 must be a byte string of length 1, not a %s object of length %d",
			method, typeName, len(content))
	}
	return content, nil
}

// byteString returns the content of bytes or a bytearray, and the name of that type or "".
func byteString(v object.Value) (content, typeName string) {
	if b, ok := object.AsBytes(v); ok {
		return b.String(), "bytes"
	}
	if a, ok := object.AsByteArray(v); ok {
		return text.View(a.Bytes()), "bytearray"
	}
	return "", ""
}

func zeroFill(t *object.Thread, self object.Value, width int) (object.Value, error) {
	s := open(t, self)
	defer s.close(t)
	if width <= s.length() {
		return s.part(t, s.s), nil
	}
	if err := checkSize(width, ""); err != nil {
		return object.Nil, err
	}
	zeros := width - s.length()
	result, room := s.alloc(t, len(s.s)+zeros, width)
	text.AppendZeroFilled(room[:0], s.s, zeros)
	return result, nil
}

func expandTabs(t *object.Thread, self object.Value, tabSize int32) (object.Value, error) {
	s := open(t, self)
	defer s.close(t)
	tabs, added := -1, 0
	s.kind.Tabs(s.s, int(tabSize), func(_ string, spaces int) { tabs, added = tabs+1, text.Size(added, spaces, 1) })
	if tabs == 0 {
		return s.part(t, s.s), nil
	}
	if err := checkSize(added, ""); err != nil {
		return object.Nil, err
	}
	result, room := s.alloc(t, len(s.s)-tabs+added, s.length()-tabs+added)
	room = room[:0]
	s.kind.Tabs(s.s, int(tabSize), func(run string, spaces int) { room = text.AppendPadded(room, run, " ", 0, spaces) })
	return result, nil
}

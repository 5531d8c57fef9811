package stringlike

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
)

// shortResult is the size of the buffer, on the stack, for a result whose size is not known beforehand.
const shortResult = 256

func caseMembers() []object.Member {
	return []object.Member{
		caseMethod("lower", text.Lower),
		caseMethod("upper", text.Upper),
		caseMethod("swapcase", text.SwapCase),
		caseMethod("capitalize", text.Capitalize),
		caseMethod("title", text.Title),
		predicate("isalnum", text.Kind.IsAlnum),
		predicate("isalpha", text.Kind.IsAlpha),
		predicate("isascii", text.Kind.IsASCII),
		predicate("isdigit", text.Kind.IsDigit),
		predicate("islower", text.Kind.IsLower),
		predicate("isspace", text.Kind.IsSpace),
		predicate("istitle", text.Kind.IsTitle),
		predicate("isupper", text.Kind.IsUpper),
	}
}

func caseMethod(name string, conversion text.Case) bind.Def {
	return bind.F1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		if s, ok := object.ExactStr(self); ok && s.IsASCII() && conversion.Keeps(s.String()) {
			return self, nil
		}
		s := open(t, self)
		defer s.close(t)
		if s.kind != text.Bytes && len(s.s) <= object.MaxRecent {
			return object.NewStrFromBytes(s.kind.AppendCase(make([]byte, 0, 2*object.MaxRecent), s.s, conversion)).Value(), nil
		} else if s.kind == text.Str {
			out := scratch.Bytes.Borrow()
			out.Items = s.kind.AppendCase(out.Items, s.s, conversion)
			return object.TakeStr(out).Value(), nil
		}
		result, room := s.alloc(t, len(s.s), len(s.s))
		s.kind.AppendCase(room[:0], s.s, conversion)
		return result, nil
	})
}

func predicate(name string, holds func(text.Kind, string) bool) bind.Def {
	return bind.F1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		s := open(t, self)
		result := holds(s.kind, s.s)
		s.close(t)
		return object.Bool(result), nil
	})
}

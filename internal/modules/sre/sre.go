// Package sre implements _sre, on the matcher in internal/sre.
package sre

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sre"
)

func init() {
	object.RegisterModule("_sre", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.Const("MAGIC", sre.Magic), bind.Const("CODESIZE", sre.CodeSize),
			bind.Const("MAXREPEAT", sre.MaxRepeat), bind.Const("MAXGROUPS", sre.MaxGroups),
			bind.F6("compile(pattern, flags, code, groups, groupindex, indexgroup)", compile),
			bind.F2("template(pattern, items, /)", newTemplate),
			bind.F0("getcodesize()", func(*object.Thread) (object.Value, error) { return object.Int(sre.CodeSize), nil }),
			caseTest("ascii_iscased", sre.IsCasedASCII), caseTest("unicode_iscased", sre.IsCasedUnicode),
			caseMapping("ascii_tolower", sre.LowerASCII), caseMapping("unicode_tolower", sre.LowerUnicode),
		)
		return nil
	})
}

func caseTest(name string, test func(rune) bool) bind.Def {
	return bind.F1(name+"(character, /)", func(_ *object.Thread, r rune) (object.Value, error) {
		return object.Bool(test(r)), nil
	})
}

func caseMapping(name string, lower func(rune) rune) bind.Def {
	return bind.F1(name+"(character, /)", func(_ *object.Thread, r rune) (object.Value, error) {
		return object.Int(int(lower(r))), nil
	})
}

func compile(t *object.Thread, source object.Value, flags int32, words *object.List, groups int, numbers *object.Dict, names *object.Tuple) (object.Value, error) {
	p := &pattern{Header: patternType.ObjectHeader(), source: source, flags: int(flags), groups: groups, numbers: numbers, names: names}
	for _, word := range words.Snapshot(t) {
		if !object.IsInt(word) {
			return object.Nil, object.TypeError.Errorf("an integer is required")
		}
		n, ok := object.AsInt64(word)
		if !ok || n < 0 || n > math.MaxUint32 {
			return object.Nil, object.OverflowError.Errorf("regular expression code size limit exceeded")
		}
		p.code = append(p.code, uint32(n))
	}
	var err error
	if !source.IsNone() {
		if _, err = subjectOf(t, source); err != nil {
			return object.Nil, err
		}
	}
	if p.compiled, err = sre.Compile(p.code, groups); err != nil {
		return object.Nil, object.RuntimeError.Errorf("%s", err)
	}
	p.learnNames()
	return p.Value(), nil
}

// copyMembers returns the methods that make copies of an immutable object the object itself.
func copyMembers() []object.Member {
	return []object.Member{
		bind.F1("__copy__($self, /)", object.Self),
		bind.F2("__deepcopy__($self, memo, /)", func(_ *object.Thread, v, _ object.Value) (object.Value, error) { return v, nil }),
		bind.ClassGetItem(),
	}
}

package sre

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sre"
)

type pattern struct {
	object.Header
	compiled      *sre.Pattern
	code          []uint32
	source        object.Value // None for a pattern that suits both str and bytes
	flags, groups int
	numbers       *object.Dict         // of the named groups
	names         *object.Tuple        // by group number
	firstTemplate object.Ref[template] // most patterns are used with one
}

var patternType = object.NewType[pattern]("re.Pattern", object.ObjectType, object.WeakRefable)

func init() {
	patternType.Define(object.Spec{
		Doc:     "A compiled regular expression.",
		Slots:   object.Slots{Repr: patternRepr, Hash: hashPattern, Compare: comparePatterns},
		Members: patternMembers,
	})
}

func patternMembers() []object.Member {
	const window = "($self, /, string, pos=0, endpos=sys.maxsize)"
	return append(copyMembers(),
		bind.F4("match"+window, finder(sre.Match)).Doc("Return a match that starts at pos, or None."),
		bind.F4("fullmatch"+window, finder(sre.FullMatch)).Doc("Return a match from pos to endpos, or None."),
		bind.F4("search"+window, finder(sre.Search)).Doc("Return the first match, or None."),
		bind.F4("findall"+window, findAll).Doc("Return a list of the text of each match, or of its groups."),
		bind.F4("finditer"+window, findIter).Doc("Return an iterator over the matches."),
		bind.F4("scanner"+window, newScanner),
		bind.F3("split($self, /, string, maxsplit=0)", split).Doc("Return a list of the text between matches, and of their groups."),
		bind.F4("sub($self, /, repl, string, count=0)", sub).Doc("Return string with matches replaced by a template, or by what a function returns."),
		bind.F4("subn($self, /, repl, string, count=0)", subN).Doc("Return what sub does, and the number of replacements."),
		bind.ReadOnly("pattern", func(p *pattern) object.Value { return p.source }),
		bind.ReadOnly("flags", func(p *pattern) object.Value { return object.Int(p.flags) }),
		bind.ReadOnly("groups", func(p *pattern) object.Value { return object.Int(p.groups) }),
		bind.Getter("groupindex", func(t *object.Thread, p *pattern) (object.Value, error) {
			if p.numbers.Len() == 0 {
				return object.NewDict(t).Value(), nil
			}
			return object.NewMappingProxy(p.numbers.Value()), nil
		}),
	)
}

func finder(mode sre.Mode) func(*object.Thread, *pattern, object.Value, int, int) (object.Value, error) {
	return func(t *object.Thread, p *pattern, text object.Value, pos, endPos int) (object.Value, error) {
		var s search
		err := s.begin(t, p, text, pos, endPos)
		if err != nil {
			return object.Nil, err
		}
		if mode != sre.Search && p.compiled.CannotStart(s.text[:s.endPos], s.pos, s.encoding()) {
			return object.None, nil
		}
		return s.nextMatch(t, mode)
	}
}

func findAll(t *object.Thread, p *pattern, text object.Value, pos, endPos int) (object.Value, error) {
	var s search
	err := s.begin(t, p, text, pos, endPos)
	if err != nil {
		return object.Nil, err
	}
	list := object.NewList(t)
	defer t.Pop(t.Hold(list.Value())) // where a memory limit sees it grow
	group := func(w *worker, number int) object.Value {
		start, end := w.Span(number)
		return s.slice(max(start, 0), max(end, 0))
	}
	_, err = s.each(t, 0, func(w *worker) error {
		if p.groups <= 1 {
			list.Append(t, group(w, p.groups))
			return nil
		}
		groups := object.MakeTuple(p.groups)
		for i := range p.groups {
			groups.Items()[i] = group(w, i+1)
		}
		list.Append(t, groups.Value())
		return nil
	})
	return list.Value(), err
}

func split(t *object.Thread, p *pattern, text object.Value, limit int) (object.Value, error) {
	var s search
	err := s.begin(t, p, text, 0, wholeSubject)
	if err != nil {
		return object.Nil, err
	}
	list, done := object.NewList(t), 0
	_, err = s.each(t, limit, func(w *worker) error {
		start, end := w.Span(0)
		list.Append(t, s.slice(done, start))
		done = end
		for number := 1; number <= p.groups; number++ {
			start, end = w.Span(number)
			list.Append(t, s.sliceOr(start, end, object.None))
		}
		return nil
	})
	list.Append(t, s.slice(done, len(s.text)))
	return list.Value(), err
}

// flagNames holds the name of each bit of a pattern's flags.
var flagNames = [...]string{1: "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"}

const flagLocale, flagUnicode, flagASCII = 1 << 2, 1 << 5, 1 << 8

func patternRepr(t *object.Thread, v object.Value) (object.Value, error) {
	p := object.Unchecked[pattern](v)
	source, err := clippedRepr(t, p.source, 200)
	flags := p.flags
	if object.IsStr(p.source) && flags&(flagLocale|flagUnicode|flagASCII) == flagUnicode {
		flags &^= flagUnicode // the default
	}
	var names []string
	for bit, name := range flagNames {
		if name != "" && flags&(1<<bit) != 0 {
			names, flags = append(names, "re."+name), flags&^(1<<bit)
		}
	}
	if flags != 0 {
		names = append(names, fmt.Sprintf("%#x", uint32(flags)))
	}
	if len(names) > 0 {
		source += ", " + strings.Join(names, "|")
	}
	return object.NewStr("re.compile(" + source + ")").Value(), err
}

func clippedRepr(t *object.Thread, v object.Value, limit int) (string, error) {
	s, err := object.Repr(t, v)
	if err != nil {
		return "", err
	}
	return s.Slice(0, min(s.Len(), limit)).String(), nil
}

func hashPattern(t *object.Thread, v object.Value) (int64, error) {
	p := object.Unchecked[pattern](v)
	return object.HashItems(t, []object.Value{p.source, object.Int(p.flags), object.Bool(object.IsStr(p.source))})
}

func comparePatterns(t *object.Thread, a, b object.Value, op object.CompareOp) (_ object.Value, err error) {
	if !b.Is(patternType) || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	p, q := object.Unchecked[pattern](a), object.Unchecked[pattern](b)
	equal := p.flags == q.flags && object.IsStr(p.source) == object.IsStr(q.source) && slices.Equal(p.code, q.code)
	if equal {
		equal, err = object.Equal(t, p.source, q.source)
	}
	return object.Bool(equal == (op == object.Eq)), err
}

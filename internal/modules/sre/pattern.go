package sre

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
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
	fewNames      []*object.Str        // the same, interned or nil, unless there are many
	template      *object.KeyTemplate  // for groupdict, if there are fewNames
	firstTemplate object.Ref[template] // most patterns are used with one
}

const maxFewNames = 24

// learnNames prepares to find groups by the address of a name.
func (p *pattern) learnNames() {
	if p.groups >= maxFewNames || p.numbers.Len() == 0 {
		return
	}
	names, keys := make([]*object.Str, p.groups+1), []*object.Str{}
	last := 0
	for key, number := range p.numbers.All {
		name, ok := object.ExactStr(key)
		if !ok || !number.IsSmall() || number.Small() <= last || number.Small() > p.groups {
			return
		}
		last = number.Small()
		names[last] = name.Interned()
		keys = append(keys, names[last])
	}
	p.fewNames, p.template = names, object.NewKeyTemplate(keys)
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
	found, width := spanPool.Borrow(), max(p.groups, 1)
	defer found.Return()
	var size tally
	count, err := s.each(t, 0, func(w *worker) error {
		for group := min(p.groups, 1); group <= p.groups; group++ {
			start, end := w.Span(group)
			found.Items = append(found.Items, span{Start: max(start, 0), End: max(end, 0)})
		}
		return size.add(found.Items[len(found.Items)-width:])
	})
	if err != nil {
		return object.Nil, err
	}
	list, items := object.MakeList(t, count)
	if width == 1 {
		s.fill(items, found.Items)
		return list.Value(), nil
	}
	for i := range items {
		groups := object.MakeTuple(width)
		s.fill(groups.Items(), found.Items[i*width:][:width])
		items[i] = groups.Value()
	}
	return list.Value(), nil
}

var spanPool = scratch.Pool[span]{Inert: true}

// A tally bounds the memory that the texts of some spans will take.
type tally int

func (size *tally) add(parts []span) error {
	const overhead = 64
	for _, part := range parts {
		*size += tally(overhead + part.End - part.Start)
	}
	return object.CheckAlloc(int(*size), 1)
}

func split(t *object.Thread, p *pattern, text object.Value, limit int) (object.Value, error) {
	var s search
	err := s.begin(t, p, text, 0, wholeSubject)
	if err != nil {
		return object.Nil, err
	}
	found, done := spanPool.Borrow(), 0
	defer found.Return()
	var size tally
	var absent []int // the groups that took no part
	_, err = s.each(t, limit, func(w *worker) error {
		start, end := w.Span(0)
		found.Items, done = append(found.Items, span{Start: done, End: start}), end
		for group := 1; group <= p.groups; group++ {
			if start, end = w.Span(group); start < 0 {
				absent, start, end = append(absent, len(found.Items)), 0, 0
			}
			found.Items = append(found.Items, span{Start: start, End: end})
		}
		return size.add(found.Items[len(found.Items)-1-p.groups:])
	})
	if err != nil {
		return object.Nil, err
	}
	found.Add(span{Start: done, End: len(s.text)})
	list, items := object.MakeList(t, len(found.Items))
	s.fill(items, found.Items)
	for _, i := range absent {
		items[i] = object.None
	}
	return list.Value(), nil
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

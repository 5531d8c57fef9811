package sre

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type match struct {
	object.Header
	pattern     *pattern
	subject     object.Value
	first       *span // of one for each group, by number
	pos, endPos int
	lastIndex   int
}

func (m *match) spans() []span { return unsafe.Slice(m.first, m.pattern.groups+1) }

// allocMatch puts the spans, an array of type S, in the match's allocation.
func allocMatch[S any]() *match {
	whole := new(struct {
		match
		spans S
	})
	whole.first = (*span)(unsafe.Pointer(&whole.spans))
	return &whole.match
}

// A span holds offsets, which are -1 for a group that took no part.
type span struct{ start, end int }

var matchType = object.NewType[match]("re.Match", object.ObjectType, object.MappingOnly)

func init() {
	matchType.Define(object.Spec{
		Doc: "The result of a successful match. It is always true.",
		Slots: object.Slots{Repr: matchRepr, GetItem: func(t *object.Thread, v, group object.Value) (object.Value, error) {
			return object.Unchecked[match](v).group(t, group, object.None)
		}},
		Members: matchMembers,
	})
}

func matchMembers() []object.Member {
	return append(copyMembers(),
		bind.Raw("group($self, /, *args)", selectGroups).Doc("Return the text of a group, by default the whole match, or a tuple for several."),
		bind.F2("groups($self, /, default=None)", allGroups).Doc("Return the text of each group, with default for those that took no part."),
		bind.F2("groupdict($self, /, default=None)", namedGroups).Doc("Return the text of each named group, with default for those that took no part."),
		bind.F2("start($self, group=0, /)", locator(func(m *match, s span) object.Value { return m.index(s.start) })).Doc("Return where a group starts, or -1."),
		bind.F2("end($self, group=0, /)", locator(func(m *match, s span) object.Value { return m.index(s.end) })).Doc("Return where a group ends, or -1."),
		bind.F2("span($self, group=0, /)", locator((*match).indexes)).Doc("Return where a group starts and ends."),
		bind.F2("expand($self, /, template)", expand).Doc("Return a template with its references to groups filled in."),
		bind.ReadOnly("string", func(m *match) object.Value { return m.subject }),
		bind.ReadOnly("re", func(m *match) object.Value { return m.pattern.Value() }),
		bind.ReadOnly("pos", func(m *match) object.Value { return m.index(m.pos) }),
		bind.ReadOnly("endpos", func(m *match) object.Value { return m.index(m.endPos) }),
		bind.ReadOnly("lastgroup", func(m *match) object.Value { return m.pattern.names.Get(m.lastIndex) }),
		bind.ReadOnly("lastindex", func(m *match) object.Value {
			if m.lastIndex < 0 {
				return object.None
			}
			return object.Int(m.lastIndex)
		}),
		bind.ReadOnly("regs", func(m *match) object.Value {
			regs := object.MakeTuple(m.pattern.groups + 1)
			for i, s := range m.spans() {
				regs.Items()[i] = m.indexes(s)
			}
			return regs.Value()
		}),
	)
}

func (s *search) newMatch(w *worker) (m *match) {
	switch n := s.pattern.groups + 1; {
	case n == 1:
		m = allocMatch[[1]span]()
	case n <= 3:
		m = allocMatch[[3]span]()
	case n <= 5:
		m = allocMatch[[5]span]()
	case n <= 10:
		m = allocMatch[[10]span]()
	default:
		m = &match{first: &make([]span, n)[0]}
	}
	m.Header, m.pattern, m.subject = matchType.ObjectHeader(), s.pattern, s.value
	m.pos, m.endPos, m.lastIndex = s.pos, s.endPos, w.LastIndex()
	spans := m.spans()
	for i := range spans {
		spans[i].start, spans[i].end = w.Span(i)
	}
	return m
}

// index converts an offset, and leaves -1 as it is.
func (m *match) index(offset int) object.Value {
	if s, ok := object.AsStr(m.subject); ok && offset > 0 {
		offset = s.IndexAt(offset)
	}
	return object.Int(offset)
}

func (m *match) indexes(s span) object.Value {
	return collection.Tuple(m.index(s.start), m.index(s.end))
}

// find returns the span of a group, given by number or name.
func (m *match) find(t *object.Thread, group object.Value) (_ span, err error) {
	number := -1
	if name, ok := object.ExactStr(group); ok {
		group = m.pattern.numbers.GetStr(name)
	} else if !group.IsSmall() && !object.HasIndex(group) && m.pattern.numbers.Len() > 0 {
		group, err = m.pattern.numbers.Get(t, group)
	}
	if group.IsSmall() {
		number = group.Small()
	} else if err == nil && !group.IsNil() && object.HasIndex(group) {
		number, err = object.Size(t, group, nil)
	}
	if err != nil {
		return span{}, err
	} else if number < 0 || number > m.pattern.groups {
		return span{}, object.IndexError.Errorf("no such group")
	}
	return m.spans()[number], nil
}

// text returns what a span holds now, for a mutable subject may have changed.
func (m *match) text(t *object.Thread, s span, fallback object.Value) (object.Value, error) {
	if s.start < 0 {
		return fallback, nil
	} else if str, ok := object.AsStr(m.subject); ok {
		return sliceStr(str, s.start, s.end), nil
	}
	current, err := subjectOf(t, m.subject)
	if err != nil {
		return object.Nil, err
	}
	return current.slice(current.offset(s.start), current.offset(s.end)), nil
}

func (m *match) group(t *object.Thread, group, fallback object.Value) (object.Value, error) {
	s, err := m.find(t, group)
	if err != nil {
		return object.Nil, err
	}
	return m.text(t, s, fallback)
}

func selectGroups(t *object.Thread, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
	m, groups := object.Unchecked[match](args[0]), args[1:]
	switch {
	case kw != nil:
		return object.Nil, collection.NoKeywords("Match.group")
	case len(groups) == 0:
		return m.text(t, m.spans()[0], object.None)
	case len(groups) == 1:
		return m.group(t, groups[0], object.None)
	}
	texts := object.MakeTuple(len(groups))
	for i := 0; err == nil && i < len(groups); i++ {
		texts.Items()[i], err = m.group(t, groups[i], object.None)
	}
	return texts.Value(), err
}

func allGroups(t *object.Thread, m *match, fallback object.Value) (_ object.Value, err error) {
	texts := object.MakeTuple(m.pattern.groups)
	for i := 0; err == nil && i < texts.Len(); i++ {
		texts.Items()[i], err = m.text(t, m.spans()[i+1], fallback)
	}
	return texts.Value(), err
}

func namedGroups(t *object.Thread, m *match, fallback object.Value) (object.Value, error) {
	texts := object.NewDictSized(t, m.pattern.numbers.Len())
	for name, number := range m.pattern.numbers.All {
		text, err := m.group(t, number, fallback)
		if err == nil {
			err = texts.Set(t, name, text)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return texts.Value(), nil
}

func locator(describe func(*match, span) object.Value) func(*object.Thread, *match, object.Value) (object.Value, error) {
	return func(t *object.Thread, m *match, group object.Value) (object.Value, error) {
		s, err := m.find(t, group)
		return describe(m, s), err
	}
}

func matchRepr(t *object.Thread, v object.Value) (object.Value, error) {
	m := object.Unchecked[match](v)
	text, err := m.text(t, m.spans()[0], object.None)
	if err != nil {
		return object.Nil, err
	}
	shown, err := clippedRepr(t, text, 50)
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "<re.Match object; span=%v, match=%s>", m.indexes(m.spans()[0]), shown)
}

package sre

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// A match is allocated as Values. Immediate ints follow it: the span that was searched, then each group's.
type match struct {
	object.Header
	pattern *pattern
	subject object.Value
	state   object.Value // twice lastIndex, plus one if the subject is so long that a span takes two ints
}

const (
	matchWords = int(unsafe.Sizeof(match{}) / unsafe.Sizeof(object.Nil))
	searched   = -1 // as a group
	offsetBits = 30
)

func (m *match) word(i int) int {
	return (*object.Value)(unsafe.Add(unsafe.Pointer(m), (matchWords+i)*int(unsafe.Sizeof(object.Nil)))).Small()
}

func (m *match) span(group int) span {
	if m.state.Small()&1 != 0 {
		return span{Start: m.word(2*group + 2), End: m.word(2*group + 3)}
	}
	both := m.word(group + 1)
	return span{Start: both>>offsetBits - 1, End: both&(1<<offsetBits-1) - 1}
}

func (m *match) lastIndex() int { return m.state.Small() >> 1 }

func (m *match) lastGroup() object.Value { return m.pattern.names.Get(m.lastIndex()).OrNone() }

func packed(s span) object.Value { return object.SmallInt((s.Start+1)<<offsetBits | (s.End + 1)) }

// A span holds offsets, which are -1 for a group that took no part.
type span = text.Span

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
		bind.F2("start($self, group=0, /)", groupStart).Doc("Return where a group starts, or -1."),
		bind.F2("end($self, group=0, /)", groupEnd).Doc("Return where a group ends, or -1."),
		bind.F2("span($self, group=0, /)", groupSpan).Doc("Return where a group starts and ends."),
		bind.F2("expand($self, /, template)", expand).Doc("Return a template with its references to groups filled in."),
		bind.ReadOnly("string", func(m *match) object.Value { return m.subject }),
		bind.ReadOnly("re", func(m *match) object.Value { return m.pattern.Value() }),
		bind.ReadOnly("pos", func(m *match) object.Value { return m.index(m.span(searched).Start) }),
		bind.ReadOnly("endpos", func(m *match) object.Value { return m.index(m.span(searched).End) }),
		bind.ReadOnly("lastgroup", (*match).lastGroup),
		bind.ReadOnly("lastindex", func(m *match) object.Value {
			if m.lastIndex() < 0 {
				return object.None
			}
			return object.Int(m.lastIndex())
		}),
		bind.ReadOnly("regs", func(m *match) object.Value {
			regs := object.MakeTuple(m.pattern.groups + 1)
			for i := range regs.Items() {
				regs.Items()[i] = m.indexes(m.span(i))
			}
			return regs.Value()
		}),
	)
}

func (s *search) newMatch(w *worker) *match {
	count, wide := s.pattern.groups+2, 0
	if len(s.text) >= 1<<offsetBits-1 {
		wide = 1
	}
	size := matchWords + count<<wide
	words := unsafe.Slice((*object.Value)(blocks.Words(size)), size)
	m, spans := (*match)(unsafe.Pointer(&words[0])), words[matchWords:]
	*m = match{matchType.ObjectHeader(), s.pattern, s.value, object.SmallInt(2*w.LastIndex() + wide)}
	for i, part := 0, (span{Start: s.pos, End: s.endPos}); ; i++ {
		if wide == 0 {
			spans[i] = packed(part)
		} else {
			spans[2*i], spans[2*i+1] = object.SmallInt(part.Start), object.SmallInt(part.End)
		}
		if i+1 == count {
			return m
		}
		part.Start, part.End = w.Span(i)
	}
}

// index converts an offset, and leaves -1 as it is.
func (m *match) index(offset int) object.Value {
	if s, ok := object.AsStr(m.subject); ok && !s.IsASCII() && offset > 0 {
		offset = s.IndexAt(offset)
	}
	return object.SmallInt(offset)
}

func (m *match) indexes(s span) object.Value {
	return object.NewPair(m.index(s.Start), m.index(s.End))
}

// plainGroup returns the number of a group that is given as a plain int or str, or else -1.
func (p *pattern) plainGroup(group object.Value) int {
	if name, ok := object.ExactStr(group); ok {
		if i := slices.Index(p.fewNames, name); i >= 0 {
			return i
		}
		group, _ = p.numbers.GetSimple(group)
	}
	if group.IsSmall() && uint(group.Small()) <= uint(p.groups) {
		return group.Small()
	}
	return -1
}

// find returns the span of a group, given by number or name.
func (m *match) find(t *object.Thread, group object.Value) (_ span, err error) {
	number := m.pattern.plainGroup(group)
	if number >= 0 {
		return m.span(number), nil
	}
	if !object.HasIndex(group) && m.pattern.numbers.Len() > 0 {
		group, err = m.pattern.numbers.Get(t, group)
	}
	if err == nil && !group.IsNil() && object.HasIndex(group) {
		number, err = object.Size(t, group, nil)
	}
	if err != nil {
		return span{}, err
	} else if number < 0 || number > m.pattern.groups {
		return span{}, object.IndexError.Errorf("no such group")
	}
	return m.span(number), nil
}

// fixedText is text for a subject that cannot change, and Nil for any other.
func (m *match) fixedText(s span, fallback object.Value) object.Value {
	switch str, isStr := object.AsStr(m.subject); {
	case s.Start < 0:
		return fallback
	case isStr:
		return sliceStr(str, s.Start, s.End)
	case m.subject.Is(object.BytesType):
		whole := subject{value: m.subject, text: object.Unchecked[object.Bytes](m.subject).String()}
		return whole.slice(s.Start, s.End)
	}
	return object.Nil
}

// text returns what a span holds now, for a mutable subject may have changed.
func (m *match) text(t *object.Thread, s span, fallback object.Value) (object.Value, error) {
	if text := m.fixedText(s, fallback); !text.IsNil() {
		return text, nil
	}
	current, err := subjectOf(t, m.subject)
	if err != nil {
		return object.Nil, err
	}
	return current.slice(current.offset(s.Start), current.offset(s.End)), nil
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
		return m.text(t, m.span(0), object.None)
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
	texts, spans := object.MakeTuple(m.pattern.groups), make([]span, 0, fewGroups)
	for i := range texts.Len() {
		spans = append(spans, m.span(i+1))
	}
	return texts.Value(), m.fill(t, texts.Items(), spans, fallback)
}

const fewGroups = 10

// fill makes texts[i] the text of spans[i].
func (m *match) fill(t *object.Thread, texts []object.Value, spans []span, fallback object.Value) (err error) {
	if s, ok := object.AsStr(m.subject); ok && !slices.Contains(spans, span{Start: -1, End: -1}) {
		s.FillWithParts(texts, spans)
		return nil
	}
	for i := 0; err == nil && i < len(spans); i++ {
		texts[i], err = m.text(t, spans[i], fallback)
	}
	return err
}

func namedGroups(t *object.Thread, m *match, fallback object.Value) (object.Value, error) {
	if p := m.pattern; p.template != nil {
		spans := make([]span, 0, fewGroups)
		for number, name := range p.fewNames {
			if name != nil {
				spans = append(spans, m.span(number))
			}
		}
		texts := append(make([]object.Value, 0, fewGroups), make([]object.Value, len(spans))...)
		if err := m.fill(t, texts, spans, fallback); err != nil {
			return object.Nil, err
		}
		return p.template.NewDict(t, texts).Value(), nil
	}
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

func groupStart(t *object.Thread, m *match, group object.Value) (object.Value, error) {
	s, err := m.find(t, group)
	return m.index(s.Start), err
}

func groupEnd(t *object.Thread, m *match, group object.Value) (object.Value, error) {
	s, err := m.find(t, group)
	return m.index(s.End), err
}

func groupSpan(t *object.Thread, m *match, group object.Value) (object.Value, error) {
	s, err := m.find(t, group)
	return m.indexes(s), err
}

func matchRepr(t *object.Thread, v object.Value) (object.Value, error) {
	m := object.Unchecked[match](v)
	text, err := m.text(t, m.span(0), object.None)
	if err != nil {
		return object.Nil, err
	}
	shown, err := clippedRepr(t, text, 50)
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "<re.Match object; span=%v, match=%s>", m.indexes(m.span(0)), shown)
}

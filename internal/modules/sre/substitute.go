package sre

import (
	"math"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

const wholeSubject = math.MaxInt // as an end position

// A template is a replacement that re has parsed: literals, with a group between each two.
type template struct {
	object.Header
	literals []object.Value
	groups   []int
}

var templateType = object.NewType[template]("_sre.SRE_Template", object.ObjectType, 0)

func newTemplate(t *object.Thread, _ object.Value, list *object.List) (object.Value, error) {
	items, tmpl := list.Snapshot(t), &template{Header: templateType.ObjectHeader()}
	valid := len(items)%2 == 1
	for i := 0; valid && i < len(items); i++ {
		if i%2 == 0 {
			tmpl.literals = append(tmpl.literals, items[i])
			continue
		}
		group, err := collection.StateIndex(items[i])
		if object.ErrorIs(err, object.TypeError) {
			return object.Nil, err
		}
		tmpl.groups, valid = append(tmpl.groups, group), err == nil && group >= 0
	}
	if !valid {
		return object.Nil, object.TypeError.Errorf("invalid template")
	}
	return tmpl.Value(), nil
}

func parseTemplate(t *object.Thread, p *pattern, replacement object.Value) (*template, error) {
	s, err := subjectOf(t, replacement)
	if err == nil {
		if !strings.Contains(s.text, `\`) {
			return &template{literals: []object.Value{replacement}}, nil
		}
		replacement = s.slice(0, len(s.text)) // re's cache needs one that can be hashed
	}
	parse, err := object.ImportFrom(t, "re", "_compile_template")
	if err != nil {
		return nil, err
	}
	parsed, err := object.Call(t, parse, p.Value(), replacement)
	if err != nil {
		return nil, err
	} else if !parsed.Is(templateType) {
		return nil, object.RuntimeError.Errorf("the result of compiling a replacement string is %s", parsed.TypeName())
	}
	return object.Unchecked[template](parsed), nil
}

// An output joins pieces that are of the same kind as a subject.
type output struct {
	subject *subject
	buf     []byte
	pieces  int
}

func (o *output) addText(text string) error {
	if text != "" {
		if err := object.CheckAlloc(len(o.buf)+len(text), 1); err != nil {
			return err
		}
		o.buf = append(o.buf, text...)
		o.pieces++
	}
	return nil
}

func (o *output) add(t *object.Thread, piece object.Value) error {
	s, err := subjectOf(t, piece)
	switch {
	case err == nil && (s.str == nil) == (o.subject.str == nil):
		return o.addText(s.text)
	case o.subject.str == nil:
		return object.TypeError.Errorf("sequence item %d: expected a bytes-like object, %s found", o.pieces, piece.TypeName())
	}
	return object.TypeError.Errorf("sequence item %d: expected str instance, %s found", o.pieces, piece.TypeName())
}

// fill adds a template, for a match of a pattern with that many groups.
func (o *output) fill(t *object.Thread, tmpl *template, groups int, spanOf func(group int) (start, end int)) error {
	err := o.add(t, tmpl.literals[0])
	for i := 0; err == nil && i < len(tmpl.groups); i++ {
		if tmpl.groups[i] > groups {
			return object.IndexError.Errorf("no such group")
		}
		if start, end := spanOf(tmpl.groups[i]); start >= 0 {
			err = o.addText(o.subject.text[start:end])
		}
		if err == nil {
			err = o.add(t, tmpl.literals[i+1])
		}
	}
	return err
}

func (o *output) value() object.Value {
	return o.subject.like(unsafe.String(unsafe.SliceData(o.buf), len(o.buf)))
}

func expand(t *object.Thread, m *match, replacement object.Value) (object.Value, error) {
	tmpl, err := parseTemplate(t, m.pattern, replacement)
	if err != nil {
		return object.Nil, err
	}
	out := output{subject: &m.subject}
	err = out.fill(t, tmpl, m.pattern.groups, func(group int) (int, int) { return m.spans[group].start, m.spans[group].end })
	return out.value(), err
}

func substitute(t *object.Thread, p *pattern, replacement, text object.Value, limit int) (_ object.Value, count int, err error) {
	var tmpl *template
	if !object.Callable(replacement) {
		if tmpl, err = parseTemplate(t, p, replacement); err != nil {
			return object.Nil, 0, err
		}
	}
	s, err := p.begin(t, text, 0, wholeSubject)
	if err != nil {
		return object.Nil, 0, err
	}
	out, done := output{subject: &s.subject, buf: make([]byte, 0, 256)}, 0
	count, err = s.each(t, limit, func(w *worker) error {
		start, end := w.Span(0)
		if err := out.addText(s.text[done:start]); err != nil {
			return err
		} else if done = end; tmpl != nil {
			return out.fill(t, tmpl, p.groups, w.Span)
		}
		piece, err := object.Call(t, replacement, s.newMatch(w).Value())
		if err != nil || piece.IsNone() {
			return err
		}
		return out.add(t, piece)
	})
	if err != nil || count == 0 {
		return s.slice(0, len(s.text)), 0, err
	}
	err = out.addText(s.text[done:])
	return out.value(), count, err
}

func sub(t *object.Thread, p *pattern, replacement, text object.Value, limit int) (object.Value, error) {
	result, _, err := substitute(t, p, replacement, text, limit)
	return result, err
}

func subN(t *object.Thread, p *pattern, replacement, text object.Value, limit int) (object.Value, error) {
	result, count, err := substitute(t, p, replacement, text, limit)
	return collection.Tuple(result, object.Int(count)), err
}

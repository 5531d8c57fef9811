package sre

import (
	"math"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
)

const wholeSubject = math.MaxInt // as an end position

// A template is a replacement that re has parsed: literals, with a group between each two.
type template struct {
	object.Header
	literals []object.Value
	groups   []int
	source   object.Value // set in a pattern's firstTemplate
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

// parseTemplate returns nil for a replacement that stands for itself.
func parseTemplate(t *object.Thread, p *pattern, replacement object.Value) (*template, error) {
	first := p.firstTemplate.Load()
	if first != nil && first.source == replacement {
		return first, nil
	}
	s, err := subjectOf(t, replacement)
	if err == nil {
		if strings.IndexByte(s.text, '\\') < 0 {
			return nil, nil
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
	tmpl := object.Unchecked[template](parsed)
	// Keeping the latest instead would have threads fight over the pattern's cache line.
	if first == nil && replacement.Is(object.StrType) {
		p.firstTemplate.Store(&template{literals: tmpl.literals, groups: tmpl.groups, source: replacement})
	}
	return tmpl, nil
}

// An output joins pieces that are of the same kind as a subject.
type output struct {
	subject subject
	buf     *scratch.Loan[byte] // nil until there is text
	pieces  int
}

func (o *output) addText(text string) error {
	if text != "" {
		if o.buf == nil {
			o.buf = scratch.Bytes.Borrow()
		}
		if size := len(o.buf.Items) + len(text); size > cap(o.buf.Items) {
			if err := object.CheckAlloc(size, 1); err != nil {
				return err
			}
		}
		o.buf.Items = append(o.buf.Items, text...)
		o.pieces++
	}
	return nil
}

func (o *output) add(t *object.Thread, piece object.Value) error {
	if s, ok := object.AsStr(piece); ok && o.subject.str != nil {
		return o.addText(s.String())
	}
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
	if o.buf == nil {
		return o.subject.like("")
	}
	defer o.buf.Return()
	return o.subject.like(unsafe.String(unsafe.SliceData(o.buf.Items), len(o.buf.Items)))
}

func expand(t *object.Thread, m *match, replacement object.Value) (object.Value, error) {
	tmpl, err := parseTemplate(t, m.pattern, replacement)
	if err != nil {
		return object.Nil, err
	} else if tmpl == nil {
		tmpl = &template{literals: []object.Value{replacement}}
	}
	s, err := subjectOf(t, m.subject)
	if err != nil {
		return object.Nil, err
	}
	out := output{subject: s}
	err = out.fill(t, tmpl, m.pattern.groups, func(group int) (int, int) {
		// A mutable subject may have shrunk.
		return min(m.span(group).Start, len(s.text)), min(m.span(group).End, len(s.text))
	})
	return out.value(), err
}

func substitute(t *object.Thread, p *pattern, replacement, text object.Value, limit int) (_ object.Value, count int, err error) {
	var tmpl *template
	callable := object.Callable(replacement)
	if !callable {
		if tmpl, err = parseTemplate(t, p, replacement); err != nil {
			return object.Nil, 0, err
		}
	}
	var s search
	if err := s.begin(t, p, text, 0, wholeSubject); err != nil {
		return object.Nil, 0, err
	}
	out, done := output{subject: s.subject}, 0
	count, err = s.each(t, limit, func(w *worker) error {
		start, end := w.Span(0)
		if err := out.addText(s.text[done:start]); err != nil {
			return err
		} else if done = end; tmpl != nil {
			return out.fill(t, tmpl, p.groups, w.Span)
		} else if !callable {
			return out.add(t, replacement)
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

package io

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// newlineMode is the meaning of a text stream's newline argument.
type newlineMode struct {
	universal bool   // any of the three line endings ends a line
	translate bool   // and is read as "\n"
	ending    string // the one that is written, and that ends a line unless universal
}

func parseNewline(newline option) (_ newlineMode, ok bool) {
	switch newline.text {
	case "":
		return newlineMode{universal: true, translate: !newline.given, ending: "\n"}, true
	case "\n", "\r", "\r\n":
		return newlineMode{ending: newline.text}, true
	}
	return newlineMode{}, false
}

// argument returns the newline argument that gives m.
func (m newlineMode) argument() object.Value {
	switch {
	case m.translate:
		return object.None
	case m.universal:
		return object.EmptyStr.Value()
	}
	return object.NewStr(m.ending).Value()
}

// lineEnd returns the size of the first line of s with its ending, or 0 if it has none.
func (m newlineMode) lineEnd(s string) int {
	switch {
	case m.universal && !m.translate:
		end := text.IndexLineEnd(s) + 1
		if end > 0 && strings.HasPrefix(s[end-1:], "\r\n") {
			end++
		}
		return end
	case len(m.ending) == 1:
		return strings.IndexByte(s, m.ending[0]) + 1
	}
	if start := strings.Index(s, m.ending); start >= 0 {
		return start + len(m.ending)
	}
	return 0
}

func (m newlineMode) forWriting(text *object.Str) *object.Str {
	if m.ending == "\n" || !strings.Contains(text.String(), "\n") {
		return text
	}
	return object.NewStr(strings.ReplaceAll(text.String(), "\n", m.ending))
}

// newlineFilter notes which line endings pass through it, and may translate them.
type newlineFilter struct {
	translate bool
	pendingCR bool // held back until the next character shows whether it starts "\r\n"
	seen      object.Word
}

var lineEndings = [...]string{"\r", "\n", "\r\n"}

const (
	seenCR = 1 << iota
	seenLF
	seenCRLF
)

func (f *newlineFilter) filter(text string, final bool) string {
	if f.pendingCR && (final || text != "") {
		text, f.pendingCR = "\r"+text, false
	}
	if !final && text != "" {
		text, f.pendingCR = strings.CutSuffix(text, "\r")
	}
	if strings.IndexByte(text, '\r') < 0 {
		f.note(seenLF, strings.IndexByte(text, '\n') >= 0)
		return text
	}
	pairs := strings.Count(text, "\r\n")
	f.note(seenCRLF, pairs > 0)
	f.note(seenCR, strings.Count(text, "\r") > pairs)
	f.note(seenLF, strings.Count(text, "\n") > pairs)
	if f.translate {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

func (f *newlineFilter) note(ending int, seen bool) {
	if seen {
		f.seen.Store(f.seen.Load() | ending)
	}
}

// newlines returns the attribute of that name.
func (f *newlineFilter) newlines() object.Value {
	var endings []string
	for i, ending := range lineEndings {
		if f.seen.Load()&(1<<i) != 0 {
			endings = append(endings, ending)
		}
	}
	switch len(endings) {
	case 0:
		return object.None
	case 1:
		return object.NewStr(endings[0]).Value()
	}
	return object.StrTuple(endings...).Value()
}

// filteredDecoder is a decoder followed by a newlineFilter.
type filteredDecoder struct {
	inner decoder
	newlineFilter
}

func (d *filteredDecoder) decode(t *object.Thread, in string, final bool) (string, error) {
	text, err := d.inner.decode(t, in, final)
	if err != nil {
		return "", err
	}
	return d.filter(text, final), nil
}

func (d *filteredDecoder) state(t *object.Thread) (decoderState, error) {
	s, err := d.inner.state(t)
	if s.flags <<= 1; d.pendingCR {
		s.flags |= 1
	}
	return s, err
}

func (d *filteredDecoder) setState(t *object.Thread, s decoderState) error {
	d.pendingCR = s.flags&1 != 0
	return d.inner.setState(t, decoderState{s.pending, s.flags >> 1})
}

func (d *filteredDecoder) reset(t *object.Thread) error {
	d.pendingCR = false
	d.seen.Store(0)
	return d.inner.reset(t)
}

// newlineDecoder is an IncrementalNewlineDecoder.
type newlineDecoder struct {
	object.Header
	guard
	filtered *filteredDecoder // nil before __init__
}

var newlineDecoderType = object.NewType[newlineDecoder]("_io.IncrementalNewlineDecoder", object.ObjectType, object.Subclassable)

func init() {
	newlineDecoderType.Define(object.Spec{Doc: "Codec used when reading a file in universal newlines mode.", Members: func() []object.Member {
		return []object.Member{
			constructor(object.Alloc),
			bind.Init(bind.F4("IncrementalNewlineDecoder($self, /, decoder, translate, errors='strict')", newlineDecoderInit)),
			bind.F3("decode($self, /, input, final=False)", newlineDecode),
			bind.F1("getstate($self, /)", func(t *object.Thread, n *newlineDecoder) (object.Value, error) {
				return n.with(t, func(d *filteredDecoder) (object.Value, error) {
					s, err := d.state(t)
					return s.tuple(), err
				})
			}),
			bind.F2("setstate($self, state, /)", newlineSetState),
			bind.F1("reset($self, /)", func(t *object.Thread, n *newlineDecoder) (object.Value, error) {
				return n.with(t, func(d *filteredDecoder) (object.Value, error) { return orNone(d.reset(t)) })
			}),
			bind.Getter("newlines", func(t *object.Thread, n *newlineDecoder) (object.Value, error) {
				return n.with(t, func(d *filteredDecoder) (object.Value, error) { return d.newlines(), nil })
			}),
		}
	}})
}

func newlineDecoderInit(t *object.Thread, n *newlineDecoder, inner object.Value, translate bool, _ object.Value) (object.Value, error) {
	if err := n.enter(t); err != nil {
		return object.Nil, err
	}
	defer n.leave()
	n.filtered = &filteredDecoder{pythonDecoder{inner}, newlineFilter{translate: translate}}
	if inner.IsNone() {
		n.filtered.inner = new(plainDecoder) // it only keeps the state
	}
	return object.None, nil
}

func (n *newlineDecoder) with(t *object.Thread, use func(*filteredDecoder) (object.Value, error)) (object.Value, error) {
	if err := n.enter(t); err != nil {
		return object.Nil, err
	}
	defer n.leave()
	if n.filtered == nil {
		return object.Nil, object.ValueError.Errorf("IncrementalNewlineDecoder.__init__() not called")
	}
	return use(n.filtered)
}

func newlineDecode(t *object.Thread, n *newlineDecoder, input object.Value, final bool) (object.Value, error) {
	return n.with(t, func(d *filteredDecoder) (object.Value, error) {
		var err error
		if inner, ok := d.inner.(pythonDecoder); ok {
			input, err = object.CallMethod(t, inner.value, nameDecode, input, object.Bool(final))
		}
		text, err := decodedText(input, err)
		if err != nil {
			return object.Nil, err
		}
		return object.NewStr(d.filter(text, final)).Value(), nil
	})
}

func newlineSetState(t *object.Thread, n *newlineDecoder, state object.Value) (object.Value, error) {
	return n.with(t, func(d *filteredDecoder) (object.Value, error) {
		if _, ok := object.AsTuple(state); !ok {
			return object.Nil, object.TypeError.Errorf("state argument must be a tuple")
		}
		s, err := parseDecoderState(t, state)
		if err != nil {
			return object.Nil, err
		}
		return orNone(d.setState(t, s))
	})
}

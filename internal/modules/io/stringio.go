package io

import (
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// stringIO is a StringIO. Its position counts code points.
type stringIO struct {
	memoryStream
	textStore
	newline newlineMode
	filter  newlineFilter
	ready   bool // whether __init__ has run
}

var stringIOType = object.NewType[stringIO]("_io.StringIO", textBaseType, object.Subclassable|object.WatchesItself)

func init() {
	stringIOType.Define(object.Spec{
		Doc:   "Text I/O implementation using an in-memory buffer.",
		Slots: object.Slots{Next: stringIONext},
		Members: func() []object.Member {
			return append(memoryMembers(),
				bind.Init(bind.F3(`StringIO($self, /, initial_value='', newline='\n')`, stringIOInit)),
				bind.F2("read($self, size=-1, /)", limited(stringIORead)),
				bind.F2("readline($self, size=-1, /)", limited(stringIOReadLine)),
				bind.F2("write($self, s, /)", stringIOWrite),
				bind.F3("seek($self, pos, whence=0, /)", stringIOSeek),
				bind.F2("truncate($self, pos=None, /)", stringIOTruncate),
				bind.F1("getvalue($self, /)", stringIOValue),
				bind.F1("close($self, /)", stringIOClose),
				bind.F1("__getstate__($self, /)", stringIOState),
				bind.F2("__setstate__($self, state, /)", stringIOSetState),
				stringIOAttr("newlines", func(s *stringIO) object.Value { return s.filter.newlines() }),
				stringIOAttr("line_buffering", func(*stringIO) object.Value { return object.Bool(false) }),
			)
		},
	})
}

func stringIOAttr(name string, get func(*stringIO) object.Value) bind.Attr {
	return bind.Getter(name, func(t *object.Thread, s *stringIO) (object.Value, error) {
		if err := s.lockReady(t); err != nil {
			return object.Nil, err
		}
		defer t.Release(&s.lock)
		return get(s), nil
	})
}

func (s *stringIO) lockReady(t *object.Thread) error {
	err := s.lockOpen(t)
	if err == nil && !s.ready {
		t.Release(&s.lock)
		return errUninitialized()
	}
	return err
}

// take reads from the position, and moves it on.
func (s *stringIO) take(t *object.Thread, size limit, lines *newlineMode) (object.Value, error) {
	if err := s.lockReady(t); err != nil {
		return object.Nil, err
	}
	taken := s.read(s.position, size, lines)
	s.position += taken.Len()
	t.Release(&s.lock)
	return taken.Value(), nil
}

// put writes text at the position.
func (s *stringIO) put(text *object.Str) error {
	if err := s.checkGrowth(len(text.String())); err != nil || text.Len() == 0 {
		return err
	}
	if s.runes != nil || s.position < s.length { // it may be kept as code points
		if err := object.CheckAlloc(s.position+text.Len(), utf8.UTFMax); err != nil {
			return err
		}
	}
	s.textStore.write(s.position, text)
	s.position += text.Len()
	return nil
}

func (s *stringIO) write(text *object.Str) error {
	if s.newline.universal {
		if filtered := s.filter.filter(text.String(), true); filtered != text.String() {
			text = object.NewStr(filtered)
		}
	}
	return s.put(s.newline.forWriting(text))
}

func stringIOInit(t *object.Thread, s *stringIO, initial, newline object.Value) (object.Value, error) {
	var given option
	if ending, ok := object.AsStr(newline); ok {
		given = option{ending.String(), true}
	} else if !newline.IsNone() {
		return object.Nil, object.TypeError.Errorf("newline must be str or None, not %s", newline.TypeName())
	}
	mode, ok := parseNewline(given)
	if !ok {
		return object.Nil, object.Raisef(t, object.ValueError, "illegal newline value: %v", newline)
	}
	text, ok := object.AsStr(initial)
	if initial.IsNone() {
		text = object.EmptyStr
	} else if !ok {
		return object.Nil, object.TypeError.Errorf("initial_value must be str or None, not %s", initial.TypeName())
	}
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	s.clear()
	s.newline, s.filter, s.ready = mode, newlineFilter{translate: mode.translate}, true
	s.closed.Store(0)
	err := s.write(text)
	s.position = 0
	return orNone(err)
}

func (s *stringIO) clear() { s.textStore, s.position = textStore{}, 0 }

func stringIOWrite(t *object.Thread, s *stringIO, v object.Value) (object.Value, error) {
	text, ok := object.AsStr(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("string argument expected, got '%s'", v.TypeName())
	}
	if err := s.lockReady(t); err != nil {
		return object.Nil, err
	}
	var err error
	if content := text.String(); s.position == s.length && len(content) <= cap(s.text)-len(s.text) && !s.newline.universal && s.newline.ending == "\n" {
		s.text, s.length = append(s.text, content...), s.length+text.Len()
		s.position = s.length
	} else {
		err = s.write(text)
	}
	t.Release(&s.lock)
	return object.SmallInt(text.Len()), err
}

func stringIORead(t *object.Thread, s *stringIO, size limit) (object.Value, error) {
	return s.take(t, size, nil)
}

func stringIOReadLine(t *object.Thread, s *stringIO, size limit) (object.Value, error) {
	return s.take(t, size, &s.newline)
}

func stringIONext(t *object.Thread, self object.Value) (object.Value, error) {
	if self.Type() == stringIOType {
		return lineOrEnd(stringIOReadLine(t, object.Unchecked[stringIO](self), -1))
	}
	return lineOrEnd(object.CallMethod(t, self, nameReadLine))
}

func stringIOSeek(t *object.Thread, s *stringIO, position int, whence int32) (object.Value, error) {
	if err := s.lockReady(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&s.lock)
	switch {
	case whence < unix.SEEK_SET || whence > unix.SEEK_END:
		return object.Nil, object.ValueError.Errorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence != unix.SEEK_SET && position != 0:
		return object.Nil, object.OSError.Errorf("Can't do nonzero cur-relative seeks")
	case position < 0:
		return object.Nil, object.ValueError.Errorf("Negative seek position %d", position)
	case whence == unix.SEEK_SET:
		s.position = position
	case whence == unix.SEEK_END:
		s.position = s.length
	}
	return object.Int(s.position), nil
}

func stringIOTruncate(t *object.Thread, s *stringIO, given object.Value) (object.Value, error) {
	size, err := s.lockForTruncate(t, given, "Negative")
	if err != nil {
		return object.Nil, err
	}
	defer t.Release(&s.lock)
	s.truncate(size)
	return object.Int(size), nil
}

func stringIOValue(t *object.Thread, s *stringIO) (object.Value, error) {
	if err := s.lockReady(t); err != nil {
		return object.Nil, err
	}
	defer t.Release(&s.lock)
	return s.value().Value(), nil
}

func stringIOClose(t *object.Thread, s *stringIO) (object.Value, error) {
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	s.closed.Store(1)
	s.clear()
	return object.None, nil
}

func stringIOState(t *object.Thread, s *stringIO) (object.Value, error) {
	if err := s.lockReady(t); err != nil {
		return object.Nil, err
	}
	text, newline := s.value(), s.newline.argument()
	t.Release(&s.lock)
	return s.state(t, text.Value(), newline)
}

func stringIOSetState(t *object.Thread, s *stringIO, state object.Value) (object.Value, error) {
	return s.setState(t, state, 2, func(items []object.Value) error {
		if _, err := stringIOInit(t, s, items[0], items[1]); err != nil || items[0].IsNone() {
			return err
		}
		// The saved text has had its line endings translated already.
		t.Acquire(&s.lock)
		defer t.Release(&s.lock)
		s.clear()
		return s.put(object.Unchecked[object.Str](items[0]))
	})
}

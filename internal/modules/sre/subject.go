package sre

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sre"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A subject is a str or a bytes-like object, seen as bytes. Offsets count those, and indexes count
// what Python does.
type subject struct {
	value object.Value
	str   *object.Str // nil if it is bytes-like
	text  string      // may change under a match if value is mutable, which only changes the result
}

func subjectOf(t *object.Thread, v object.Value) (subject, error) {
	if s, ok := object.AsStr(v); ok {
		return subject{v, s, s.String()}, nil
	} else if object.HasBuffer(v) {
		if data, err := object.BytesOf(t, v); err == nil {
			return subject{v, nil, unsafe.String(unsafe.SliceData(data), len(data))}, nil
		}
	}
	return subject{}, object.TypeError.Errorf("expected string or bytes-like object, got '%s'", v.TypeName())
}

func (s *subject) encoding() sre.Encoding {
	if s.str != nil && !s.str.IsASCII() {
		return sre.UTF8
	}
	return sre.Narrow
}

// offset converts an index, clipping it to the subject.
func (s *subject) offset(index int) int {
	switch {
	case index <= 0:
		return 0
	case s.str == nil:
		return min(index, len(s.text))
	case index >= s.str.Len():
		return len(s.text)
	}
	return s.str.Offset(index)
}

func (s *subject) slice(start, end int) object.Value {
	switch {
	case s.str != nil:
		return sliceStr(s.str, start, end)
	case end-start == len(s.text) && s.value.Is(object.BytesType):
		return s.value
	}
	return s.like(s.text[start:end])
}

// shortText is a size that is never worth sharing with the subject.
const shortText = 128

func sliceStr(s *object.Str, start, end int) object.Value {
	if end-start == len(s.String()) {
		return s.Exact().Value()
	} else if s.IsASCII() && end-start <= shortText {
		return object.NewStrLen(s.String()[start:end], end-start).Value()
	}
	return s.Part(s.String()[start:end]).Value()
}

// like returns a copy of text as the kind of string that the subject is.
func (s *subject) like(text string) object.Value {
	if s.str != nil {
		return object.NewStr(text).Value()
	}
	return object.NewBytesFromString(text).Value()
}

// fill makes texts[i] the text of parts[i].
func (s *subject) fill(texts []object.Value, parts []span) {
	if s.str != nil && len(parts) > 1 {
		s.str.FillWithParts(texts, parts)
		return
	}
	for i, part := range parts {
		texts[i] = s.slice(part.Start, part.End)
	}
}

// A search is a pattern's progress through a subject.
type search struct {
	pattern *pattern
	subject
	pos, endPos int // offsets of the part to search
	next        int // offset at which to go on, or -1 when done
	mustAdvance bool
}

func (s *search) begin(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (err error) {
	if str, ok := object.AsStr(v); ok {
		s.value, s.str, s.text = v, str, str.String()
	} else {
		s.subject, err = subjectOf(t, v)
	}
	switch {
	case err != nil || p.source.IsNone() || object.IsStr(p.source) == (s.str != nil):
	case s.str == nil:
		err = object.TypeError.Errorf("cannot use a string pattern on a bytes-like object")
	default:
		err = object.TypeError.Errorf("cannot use a bytes pattern on a string-like object")
	}
	s.pattern, s.pos, s.endPos = p, 0, len(s.text)
	if pos != 0 {
		s.pos = s.offset(pos)
	}
	if endPos < len(s.text) {
		s.endPos = s.offset(endPos)
	}
	s.next = s.pos
	return err
}

// A worker is a matcher that polls its thread. A poll can start another match, so a thread keeps
// a stack of idle ones.
type worker struct {
	sre.Matcher
	interruption error
	hasty        bool // it gives up rather than serve a request
	below        *worker
	idle         **worker
}

var idleWorkers = object.NewPerThread[*worker]()

// worker returns one that is ready for s. Its release must follow.
func (s *search) worker(t *object.Thread) *worker {
	idle := idleWorkers.Get(t)
	w := *idle
	if w == nil {
		w = newWorker(t, idle)
	}
	*idle = w.below
	w.Reset(s.pattern.compiled, s.text[:s.endPos], s.encoding())
	return w
}

func newWorker(t *object.Thread, idle **worker) *worker {
	w := &worker{idle: idle}
	if tier := vm.Tiers.Of(t.Runtime); tier.Eager {
		w.Tier = sre.AtOnce
	} else if tier.Compile != nil {
		w.Tier = sre.WhenHot
	}
	w.Poll = func() bool {
		if w.hasty {
			return !t.Requested()
		}
		w.interruption = t.Poll()
		return w.interruption == nil
	}
	return w
}

func (w *worker) release() {
	w.Release()
	w.interruption, w.below, *w.idle = nil, *w.idle, w
}

// step finds the next match, which w then holds.
func (s *search) step(w *worker, mode sre.Mode) (bool, error) {
	if s.next < 0 || s.next > s.endPos {
		return false, nil
	}
	found, err := w.Find(s.next, mode, s.mustAdvance)
	switch {
	case err == sre.ErrInterrupted:
		return false, w.interruption
	case err != nil:
		return false, object.NoMemory()
	case !found:
		s.next = -1
		return false, nil
	}
	start, end := w.Span(0)
	s.next, s.mustAdvance = end, start == end
	return true, nil
}

// each calls visit for up to limit matches, or for all if limit is 0, and returns their number.
func (s *search) each(t *object.Thread, limit int, visit func(*worker) error) (count int, err error) {
	w := s.worker(t)
	defer w.release()
	for ; err == nil && (limit == 0 || count < limit); count++ {
		if found, err := s.step(w, sre.Search); !found {
			return count, err
		}
		if err = visit(w); err == nil {
			err = t.Poll()
		}
	}
	return count, err
}

// nextMatch returns the next match object, or None.
func (s *search) nextMatch(t *object.Thread, mode sre.Mode) (object.Value, error) {
	w, result := s.worker(t), object.None
	found, err := s.step(w, mode)
	if found {
		result = s.newMatch(w).Value()
	}
	w.release()
	return result, err
}

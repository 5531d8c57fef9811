package sre

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sre"
)

// A scanner gives one match at a time.
type scanner struct {
	object.Header
	lock   object.Lock // for busy
	busy   bool        // guards search
	search search
}

var (
	scannerType = object.NewType[scanner]("_sre.SRE_Scanner", object.ObjectType, 0)
	nameSearch  = object.Intern("search")
)

func init() {
	scannerType.Define(object.Spec{Members: func() []object.Member {
		return []object.Member{
			bind.F1("match($self, /)", scan(sre.Match)),
			bind.F1("search($self, /)", scan(sre.Search)),
			bind.ReadOnly("pattern", func(s *scanner) object.Value { return s.search.pattern.Value() }),
		}
	}})
}

func newScanner(t *object.Thread, p *pattern, text object.Value, pos, endPos int) (object.Value, error) {
	s := &scanner{Header: scannerType.ObjectHeader(), lock: t.NewLock()}
	return s.Value(), s.search.begin(t, p, text, pos, endPos)
}

func scan(mode sre.Mode) object.UnaryFunc {
	return func(t *object.Thread, self object.Value) (object.Value, error) {
		s := object.Unchecked[scanner](self)
		if s.setBusy(t, true) {
			return object.Nil, object.ValueError.Errorf("regular expression scanner already executing")
		}
		m, err := s.search.nextMatch(t, mode)
		s.setBusy(t, false)
		return m, err
	}
}

func (s *scanner) setBusy(t *object.Thread, busy bool) (was bool) {
	t.Acquire(&s.lock)
	was, s.busy = s.busy, busy
	t.Release(&s.lock)
	return was
}

var scanOn = scan(sre.Search)

func findIter(t *object.Thread, p *pattern, text object.Value, pos, endPos int) (object.Value, error) {
	s, err := newScanner(t, p, text, pos, endPos)
	if err == nil {
		s, err = object.GetAttr(t, s, nameSearch)
	}
	if err != nil {
		return object.Nil, err
	}
	return collection.NewMethodIterator(object.Unchecked[object.Builtin](s), scanOn), nil
}

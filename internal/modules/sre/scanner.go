package sre

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sre"
)

// A scanner gives one match at a time.
type scanner struct {
	object.Header
	busy   atomic.Bool // guards search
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
	s, err := p.begin(t, text, pos, endPos)
	return (&scanner{Header: scannerType.ObjectHeader(), search: s}).Value(), err
}

func scan(mode sre.Mode) func(*object.Thread, *scanner) (object.Value, error) {
	return func(t *object.Thread, s *scanner) (object.Value, error) {
		if !s.busy.CompareAndSwap(false, true) {
			return object.Nil, object.ValueError.Errorf("regular expression scanner already executing")
		}
		defer s.busy.Store(false)
		return s.search.nextMatch(t, mode)
	}
}

func findIter(t *object.Thread, p *pattern, text object.Value, pos, endPos int) (object.Value, error) {
	s, err := newScanner(t, p, text, pos, endPos)
	if err == nil {
		s, err = object.GetAttr(t, s, nameSearch)
	}
	return collection.NewCallableIterator(s, object.None), err
}

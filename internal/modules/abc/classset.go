package abc

import (
	"sync"
	"sync/atomic"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
)

// classSet holds classes weakly. Reading it takes no lock and writes nothing.
type classSet struct {
	members sync.Map // of weak.Pointer[object.Type]
	// sweepIn counts down the additions until dead entries are next removed.
	sweepIn atomic.Int64
}

func (s *classSet) has(class *object.Type) bool {
	_, found := s.members.Load(class.Weak())
	return found
}

func (s *classSet) add(class *object.Type) {
	s.members.Store(class.Weak(), nil)
	if s.sweepIn.Add(-1) < 0 {
		s.sweepIn.Store(int64(len(s.live())) + 16)
	}
}

// live returns the classes that still exist, and forgets the others.
func (s *classSet) live() (classes []*object.Type) {
	for key := range s.members.Range {
		if class := key.(weak.Pointer[object.Type]).Value(); class != nil {
			classes = append(classes, class)
		} else {
			s.members.Delete(key)
		}
	}
	return classes
}

// dump returns a Python set of weak references to the classes.
func (s *classSet) dump(t *object.Thread) (object.Value, error) {
	refs := object.NewList(t)
	for _, class := range s.live() {
		refs.Append(t, object.NewWeakRef(t, object.WeakRefType, class.Value(), object.Nil, object.SharedRef).Value())
	}
	return object.Call(t, object.SetType.Value(), refs.Value())
}

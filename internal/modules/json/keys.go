package json

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A shape is the keys that an object has so far. Most objects have the keys of an earlier one, so the
// decoder guesses each key, and makes the dict from a template.
type shape struct {
	key      *object.Str // the last
	next     *shape      // the latest of the shapes that have one more key
	sibling  *shape      // the one before this among those
	inner    *shape      // the first of the latest object in the key's value
	template *object.KeyTemplate
	// distinct is set until the keys turn out to repeat.
	distinct bool
}

// A keyMemory remembers a thread's recent keys, so that similar objects share them and their hashes.
type keyMemory struct {
	keys   [512]*object.Str
	firsts [256]*shape // those of one key, by its hash
	top    *shape      // the first of the latest outermost object
	other  *shape      // and of the latest under an unknown key
	shapes int         // made since all were forgotten
}

const (
	maxCachedKey = 64
	maxShapeKeys = 64
	maxShapes    = 2048
	maxSiblings  = 6
)

// at reports whether text starts with the key and its closing quote. s may be nil.
func (s *shape) at(text string) bool {
	if s == nil {
		return false
	}
	key := s.key.String()
	return len(key) < len(text) && text[len(key)] == '"' && text[:len(key)] == key
}

func (m *keyMemory) str(key string) *object.Str {
	if len(key) > maxCachedKey {
		return object.NewStr(key)
	}
	// Two ways keep a pair of colliding keys from evicting each other.
	ways := m.keys[uint64(object.HashString(key))%uint64(len(m.keys)/2)*2:][:2]
	for _, s := range ways {
		if s != nil && s.String() == key {
			return s
		}
	}
	ways[0], ways[1] = object.NewStr(key), ways[0]
	return ways[0]
}

// find returns the shape with the key among a list of siblings, and moves it to the front. Otherwise it
// adds one and returns nil, so that an object whose keys never recur costs only one shape.
func (m *keyMemory) find(list **shape, key *object.Str) *shape {
	for link, n := list, 1; *link != nil; link, n = &(*link).sibling, n+1 {
		if s := *link; s.key.String() == key.String() {
			*link = s.sibling
			s.sibling, *list = *list, s
			return s
		} else if n == maxSiblings {
			*link = nil
			break
		}
	}
	if text := key.String(); len(text) <= maxCachedKey && !strings.ContainsFunc(text, func(r rune) bool { return r < 0x80 && needsEscape(byte(r)) }) {
		*list = &shape{key: key, sibling: *list, distinct: true}
		if m.shapes++; m.shapes > maxShapes {
			m.firsts, m.top, m.other, m.shapes = [len(m.firsts)]*shape{}, nil, nil, 0
		}
	}
	return nil
}

func (m *keyMemory) first(key *object.Str) *shape {
	return m.find(&m.firsts[uint64(key.Hash())%uint64(len(m.firsts))], key)
}

// newDict makes a dict of an object's members. s is their shape, or nil.
func (s *shape) newDict(t *object.Thread, keys []*object.Str, values []object.Value) *object.Dict {
	if s != nil && s.template == nil && s.distinct {
		s.template = object.NewKeyTemplate(slices.Clone(keys))
		s.distinct = s.template != nil
	}
	if s != nil && s.template != nil {
		return s.template.NewDict(t, values)
	}
	dict := object.NewDictSized(t, len(keys))
	for i, key := range keys {
		dict.SetStr(t, key, values[i])
	}
	return dict
}

package lifetime

import "github.com/gorgon-py/gorgon/internal/object"

// An objectSet has a bit for each word of memory near its members. It does not keep them alive.
// A map of them would miss the cache on every use.
type objectSet map[uint64]*[regionWords / 64]uint64

const regionWords = 1 << 15

func (s objectSet) has(v object.Value) bool {
	word := v.Word() / 8
	region := s[word/regionWords]
	return region != nil && region[word%regionWords/64]>>(word%64)&1 != 0
}

// add reports whether v is new.
func (s objectSet) add(v object.Value) bool {
	word := v.Word() / 8
	region := s[word/regionWords]
	if region == nil {
		region = new([regionWords / 64]uint64)
		s[word/regionWords] = region
	}
	bits := &region[word%regionWords/64]
	old := *bits
	*bits |= 1 << (word % 64)
	return *bits != old
}

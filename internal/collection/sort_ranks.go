package collection

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ranksort"
)

// A ranking says what equal ranks mean.
type ranking uint8

const (
	unranked   ranking = iota // nothing
	equalParts                // the parts are equal
	equalHeads                // the parts are strs or bytes that agree for longer
	closeParts                // the parts must be compared
)

func (s *sorter) rank(order []ranksort.Item, column int) ranking {
	if s.rankInts(order, column) || s.rankNumbers(order, column) {
		return equalParts
	}
	switch typ := s.part(order[0], column).Type(); {
	case typ == object.StrType, typ == object.BytesType:
		return s.rankTexts(typ, order, column)
	case comparesAsInt(typ):
		return s.rankAnyInts(order, column)
	default:
		return s.rankAs(typ, order, column)
	}
}

func comparesAsInt(typ *object.Type) bool {
	return typ.IsSubtype(object.IntType) && object.SameSlot(&typ.Slots().Compare, &object.IntType.Slots().Compare)
}

// rankAnyInts ranks by length and leading bits.
func (s *sorter) rankAnyInts(order []ranksort.Item, column int) ranking {
	const kept = 52
	ranked, known := equalParts, object.IntType
	for i, item := range order {
		key := s.part(item, column)
		if !key.Is(known) {
			if known = key.Type(); !comparesAsInt(known) {
				return unranked
			}
		}
		length, leading := object.LeadingBits(key)
		if length >= 1<<(63-kept) {
			return unranked
		} else if length > kept {
			ranked = closeParts
		}
		order[i].Rank = ranksort.IntRank(int64(object.Sign(key)) * int64(uint64(length)<<kept|leading>>(64-kept)))
	}
	return ranked
}

// A Ranker returns a number that orders v exactly among the objects of its type and group.
type Ranker func(v object.Value) (rank int64, group object.Value)

var rankers = map[*object.Type]Ranker{}

// RankBy lets sorts order the instances of a built-in type without comparing them. Call it only from init functions.
func RankBy(typ *object.Type, ranker Ranker) { rankers[typ] = ranker }

func (s *sorter) rankAs(typ *object.Type, order []ranksort.Item, column int) ranking {
	ranker := rankers[typ]
	if ranker == nil {
		return unranked
	}
	_, first := ranker(s.part(order[0], column))
	for i, item := range order {
		key := s.part(item, column)
		if !key.Is(typ) {
			return unranked
		}
		rank, group := ranker(key)
		if order[i].Rank = ranksort.IntRank(rank); group != first {
			return unranked
		}
	}
	return equalParts
}

func (s *sorter) rankInts(order []ranksort.Item, column int) bool {
	for i, item := range order {
		switch key := s.part(item, column); {
		case key.IsSmall():
			order[i].Rank = ranksort.IntRank(int64(key.Small()))
		case key.Is(object.BoolType):
			order[i].Rank = ranksort.IntRank(int64(object.Sign(key)))
		default:
			return false
		}
	}
	return true
}

func (s *sorter) rankNumbers(order []ranksort.Item, column int) bool {
	for i, item := range order {
		var f float64
		switch key := s.part(item, column); {
		case key.IsSmall():
			if f = float64(key.Small()); int(f) != key.Small() {
				return false
			}
		case key.Is(object.FloatType):
			if f, _ = object.AsFloat(key); math.IsNaN(f) {
				return false
			}
		default:
			return false
		}
		order[i].Rank = ranksort.FloatRank(f)
	}
	return true
}

// rankTexts ranks strs or bytes by what follows the prefix that all the keys share.
func (s *sorter) rankTexts(typ *object.Type, order []ranksort.Item, column int) ranking {
	var prefix string
	longest := 0
	for i, item := range order {
		key := s.part(item, column)
		if !key.Is(typ) {
			return unranked
		}
		content, n := contentOf(key), 0
		if longest = max(longest, len(content)); i == 0 {
			prefix = content
		}
		for n < len(prefix) && n < len(content) && prefix[n] == content[n] {
			n++
		}
		prefix = prefix[:n]
	}
	for i, item := range order {
		order[i].Rank = ranksort.TextRank(contentOf(s.part(item, column))[len(prefix):])
	}
	if longest-len(prefix) <= ranksort.ExactText {
		return equalParts
	}
	return equalHeads
}

// contentOf takes a str or bytes, which keep their content alike.
func contentOf(text object.Value) string { return object.Unchecked[object.Str](text).String() }

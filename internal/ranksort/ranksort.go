// Package ranksort is the stable, adaptive sort behind list.sort.
//
// It sorts a permutation, not the elements, so no comparison can lose one, however it fails or
// contradicts itself. Each element has a rank: a 64-bit digest of its key such that a lesser rank
// implies a lesser key. Ranks are compared inline or distributed by radix; only elements of equal
// rank are compared by the caller. With all ranks equal, this is a natural merge sort.
package ranksort

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// An Item stands for the element at Index.
type Item struct {
	Rank  uint64
	Index int
}

// IntRank orders integers exactly.
func IntRank(n int64) uint64 { return uint64(n) ^ 1<<63 }

// FloatRank orders floats other than NaN exactly.
func FloatRank(f float64) uint64 {
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | 1<<63
}

// ExactText is the length up to which strings of equal rank are equal.
const ExactText = 7

// TextRank orders strings by their first ExactText bytes, and then by whether they go on.
func TextRank(s string) uint64 {
	if len(s) > ExactText {
		return binary.BigEndian.Uint64([]byte(s[:8])) | 0xff
	}
	rank := uint64(len(s))
	for i := range len(s) {
		rank |= uint64(s[i]) << (56 - 8*i)
	}
	return rank
}

// Sort puts items in order of rank, and those of equal rank in the order of less, which is given
// their indexes. Items that are equal by both keep their order. A nil less means that ranks are
// exact. To abandon a sort, less returns false from then on.
// spare is room for as many items.
func Sort(items, spare []Item, less func(i, j int) bool) {
	s := sorter{tie: less, spare: spare}
	s.distribute(items)
}

type sorter struct {
	tie   func(i, j int) bool
	spare []Item
}

// distribute sorts by the leading byte of the range of ranks, then each bucket likewise.
func (s *sorter) distribute(items []Item) {
	if len(items) <= shortRun {
		s.mergeSort(items)
		return
	}
	lo, hi, descents := survey(items)
	if lo == hi || descents < len(items)/shortRun {
		s.mergeSort(items)
		return
	}
	shift := uint(max(bits.Len64(hi-lo)-8, 0))
	var offsets [256]int
	for _, item := range items {
		offsets[uint8((item.Rank-lo)>>shift)]++
	}
	total := 0
	for bucket, count := range offsets {
		offsets[bucket] = total
		total += count
	}
	for _, item := range items {
		bucket := uint8((item.Rank - lo) >> shift)
		s.spare[offsets[bucket]] = item
		offsets[bucket]++
	}
	copy(items, s.spare[:len(items)])
	start := 0
	for _, end := range offsets {
		if end-start > 1 {
			s.distribute(items[start:end])
		}
		start = end
	}
}

// survey returns the range of the ranks, and how often one is less than its predecessor.
func survey(items []Item) (lo, hi uint64, descents int) {
	previous := items[0].Rank
	lo, hi = previous, previous
	for _, item := range items {
		lo, hi = min(lo, item.Rank), max(hi, item.Rank)
		if item.Rank < previous {
			descents++
		}
		previous = item.Rank
	}
	return lo, hi, descents
}

package ranksort

import (
	"math/bits"
	"slices"
	"sort"
)

const (
	shortRun = 63 // the most that is sorted by insertion
	streak   = 7  // wins in a row after which a merge searches for the end of the streak
)

func (s *sorter) less(a, b Item) bool {
	if a.Rank != b.Rank {
		return a.Rank < b.Rank
	}
	return s.tie != nil && s.tie(a.Index, b.Index)
}

// mergeSort merges the runs that are already in order, by the powersort policy of Munro and Wild.
func (s *sorter) mergeSort(items []Item) {
	if len(items) <= shortRun {
		s.nextRun(items, len(items))
		return
	}
	minRun := len(items)
	for minRun > shortRun {
		minRun = (minRun + 1) / 2
	}
	// Powers increase up the stack, so it cannot hold more than 64 runs.
	type pending struct{ start, power int }
	stack := make([]pending, 0, 64)
	start, end := 0, s.nextRun(items, minRun)
	for {
		next, power := end, -1
		if end < len(items) {
			next += s.nextRun(items[end:], minRun)
			power = boundaryPower(start, end, next, len(items))
		}
		for len(stack) > 0 && stack[len(stack)-1].power > power {
			left := stack[len(stack)-1].start
			s.merge(items[left:end], start-left)
			start, stack = left, stack[:len(stack)-1]
		}
		if end == len(items) {
			return
		}
		stack = append(stack, pending{start, power})
		start, end = end, next
	}
}

// boundaryPower returns the depth at which halving [0, n) separates the midpoints of two runs.
func boundaryPower(start, middle, end, n int) int {
	left, _ := bits.Div64(uint64(start+middle), 0, uint64(2*n))
	right, _ := bits.Div64(uint64(middle+end), 0, uint64(2*n))
	return bits.LeadingZeros64(left ^ right)
}

// nextRun puts at least minRun leading items in order, and returns how many are.
func (s *sorter) nextRun(items []Item, minRun int) int {
	n := s.naturalRun(items)
	for end := min(minRun, len(items)); n < end; n++ {
		s.insertLast(items[:n+1])
	}
	return n
}

// naturalRun puts the leading run in order, whichever way it goes, and returns its length. With insertLast,
// it makes the comparisons that CPython does, so a short list with NaNs or a partial order comes out alike.
func (s *sorter) naturalRun(items []Item) int {
	n := s.ascent(items, min(1, len(items)))
	if n == len(items) || n > 1 && s.less(items[0], items[n-1]) {
		return n
	}
	// Each stretch of equal items is reversed twice, and so keeps its order.
	slices.Reverse(items[:n])
	stretch := n
	for n++; n < len(items); n++ {
		if s.less(items[n], items[n-1]) {
			slices.Reverse(items[stretch:n])
			stretch = n
		} else if s.less(items[n-1], items[n]) {
			break
		}
	}
	slices.Reverse(items[stretch:n])
	slices.Reverse(items[:n])
	return s.ascent(items, n)
}

// ascent returns the index of the first item, from n on, that is less than the one before.
func (s *sorter) ascent(items []Item, n int) int {
	for n < len(items) && !s.less(items[n], items[n-1]) {
		n++
	}
	return n
}

// insertLast moves the last item to its place among the others, which are in order.
func (s *sorter) insertLast(items []Item) {
	hi := len(items) - 1
	item := items[hi]
	for hi > 0 && item.Rank < items[hi-1].Rank {
		items[hi] = items[hi-1]
		hi--
	}
	lo := hi
	if s.tie != nil && hi > 0 && item.Rank == items[hi-1].Rank {
		// These comparisons are dear, so make few.
		lo = sort.Search(hi, func(i int) bool { return s.less(item, items[i]) })
		copy(items[lo+1:], items[lo:hi])
	}
	items[lo] = item
}

// gallop returns the length of the prefix of run that precedes, in time logarithmic in that length.
func gallop(run []Item, precedes func(Item) bool) int {
	lo, hi := 0, 0
	for hi < len(run) && precedes(run[hi]) {
		lo, hi = hi+1, 2*hi+1
	}
	hi = min(hi, len(run))
	return lo + sort.Search(hi-lo, func(i int) bool { return !precedes(run[lo+i]) })
}

// merge merges items[:middle] with items[middle:].
func (s *sorter) merge(items []Item, middle int) {
	right := items[middle:]
	notAfterRight := func(item Item) bool { return !s.less(right[0], item) }
	done := gallop(items[:middle], notAfterRight)
	left := s.spare[:copy(s.spare, items[done:middle])]
	out := items[done:]
	beforeLeft := func(item Item) bool { return s.less(item, left[0]) }
	leftWins, rightWins := 0, 0
	for len(left) > 0 && len(right) > 0 {
		n := 1
		switch {
		case leftWins >= streak:
			n, leftWins = copy(out, left[:gallop(left, notAfterRight)]), 0
			left = left[n:]
		case rightWins >= streak:
			n, rightWins = copy(out, right[:gallop(right, beforeLeft)]), 0
			right = right[n:]
		case s.less(right[0], left[0]):
			out[0], right = right[0], right[1:]
			leftWins, rightWins = 0, rightWins+1
		default:
			out[0], left = left[0], left[1:]
			leftWins, rightWins = leftWins+1, 0
		}
		out = out[n:]
	}
	copy(out, left) // what remains of right is in place
}

package collection

import (
	"slices"
	"sort"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ranksort"
	"github.com/gorgon-py/gorgon/internal/scratch"
)

// SortList is list.sort. Without a key, a list that needs no Python code is sorted atomically.
// Any other looks empty meanwhile.
func SortList(t *object.Thread, l *object.List, key object.Value, reverse bool) error {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	if key.IsNone() && sortShortList(l, reverse) {
		return nil
	}
	loan := valuePool.BorrowSized(l.Len())
	defer loan.Return()
	items := loan.Items
	copy(items, l.LockedItems())
	if key.IsNone() && allCompareInertly(items) {
		err := sortByKeys(t, items, items, reverse, false)
		l.LockedReplace(items)
		return err
	}
	l.LockedReplace(nil)
	t.Release(&l.Lock)
	err := Sort(t, items, key, reverse)
	t.Acquire(&l.Lock)
	if l.Capacity() > 0 && err == nil {
		err = object.ValueError.Errorf("list modified during sort")
	}
	l.LockedReplace(items)
	return err
}

// sortShortList sorts a locked list where it lies, and reports whether it could.
func sortShortList(l *object.List, reverse bool) bool {
	if !isFew(l.LockedItems()) {
		return false
	}
	var room [fewItems]object.Value
	items := room[:copy(room[:], l.LockedItems())]
	if !allCompareInertly(items) || !sortFew(items, items, reverse) {
		return false
	}
	for i, item := range items {
		l.LockedSet(i, item)
	}
	return true
}

var (
	valuePool scratch.Pool[object.Value]
	orderPool = scratch.Pool[ranksort.Item]{Inert: true}
)

// Sort sorts items, which nobody else sees. key may be None.
func Sort(t *object.Thread, items []object.Value, key object.Value, reverse bool) (err error) {
	if key.IsNone() {
		return sortByKeys(t, items, items, reverse, true)
	}
	var keys []object.Value
	if len(items) <= fewItems {
		keys = t.Push(len(items))
		defer t.Pop(keys)
	} else {
		loan := valuePool.BorrowSized(len(items))
		defer loan.Return()
		keys = loan.Items
	}
	for i, item := range items {
		if keys[i], err = object.Call1(t, key, item); err != nil {
			return err
		}
	}
	return sortByKeys(t, items, keys, reverse, true)
}

// SortSimple is Sort with no key, for a caller that can neither run Python code nor wait. It reports
// whether it has sorted.
func SortSimple(t *object.Thread, items []object.Value) bool {
	const most = 1 << 12 // so as not to go long without a poll
	if isFew(items) {
		return sortFew(items, items, false)
	}
	return len(items) <= most && allCompareInertly(items) && sortByKeys(t, items, items, false, false) == nil
}

func allCompareInertly(items []object.Value) bool {
	for _, item := range items {
		if item.IsObject() && !object.ComparesInertly(item) {
			return false
		}
	}
	return true
}

const fewItems = 12

// isFew reports whether sorting in place costs less than ranking would.
func isFew(keys []object.Value) bool {
	return len(keys) <= fewItems/2 || len(keys) <= fewItems && !keys[0].IsObject()
}

// sortFew sorts by insertion for as long as that needs no Python code, and reports whether it finished.
// If not, it leaves them as they were. keys may be items.
func sortFew(items, keys []object.Value, reverse bool) bool {
	var places [fewItems]uint8
	for i := 1; i < len(items); i++ {
		item, key, at, ok := items[i], keys[i], i, true
		for ; at > 0; at-- {
			a, b := key, keys[at-1]
			if reverse {
				a, b = b, a
			}
			less, immediate := object.LessImmediate(a, b)
			if !immediate {
				less, ok = object.QuickLess(a, b)
			}
			if !less || !ok {
				break
			}
			items[at], keys[at] = items[at-1], keys[at-1]
		}
		if items[at], keys[at], places[i] = item, key, uint8(at); !ok {
			undoInsertions(items, keys, places[:i+1])
			return false
		}
	}
	return true
}

// undoInsertions moves items and their keys back from the places at which each was inserted.
func undoInsertions(items, keys []object.Value, places []uint8) {
	for i, place := range slices.Backward(places) {
		for at := int(place); at < i; at++ {
			item, key := items[at], keys[at]
			items[at], keys[at] = items[at+1], keys[at+1]
			items[at+1], keys[at+1] = item, key
		}
	}
}

// countOrdered returns how many leading keys are in order, as far as that takes no Python code to tell.
func countOrdered(keys []object.Value, reverse bool) int {
	for i := 1; i < len(keys); i++ {
		a, b := keys[i], keys[i-1]
		if reverse {
			a, b = b, a
		}
		if less, ok := object.LessImmediate(a, b); ok && !less {
			continue
		} else if less, sure := object.QuickLess(a, b); less || !sure {
			return i
		}
	}
	return len(keys)
}

// sortTail sorts a long list that is in order but for its last few, as after appending to it, and reports whether it
// has. If not, equal keys are still in their order. keys may be items.
func sortTail(items, keys []object.Value, reverse bool) bool {
	const long, fewLast = 64, 8
	ordered := countOrdered(keys, reverse)
	if ordered < len(keys) && (len(keys) < long || len(keys)-ordered > fewLast) {
		return false
	}
	for i := ordered; i < len(keys); i++ {
		item, key, sure := items[i], keys[i], true
		at := sort.Search(i, func(j int) bool {
			a, b := key, keys[j]
			if reverse {
				a, b = b, a
			}
			before, known := object.QuickLess(a, b)
			sure = sure && known
			return before
		})
		if !sure {
			return false
		} else if copy(keys[at+1:i+1], keys[at:i]); &keys[0] != &items[0] {
			copy(items[at+1:i+1], items[at:i])
		}
		items[at], keys[at] = item, key
	}
	return true
}

func sortByKeys(t *object.Thread, items, keys []object.Value, reverse, mayPoll bool) error {
	if isFew(keys) && sortFew(items, keys, reverse) || sortTail(items, keys, reverse) {
		return nil
	}
	loan := orderPool.BorrowSized(2 * len(items))
	defer loan.Return()
	order := loan.Items[:len(items)]
	for i := range order {
		order[i].Index = i
	}
	// Reversing before and after keeps equal items in their order.
	if reverse {
		slices.Reverse(order)
	}
	s := sorter{t: t, keys: keys, spare: loan.Items[len(items):], mayPoll: mayPoll, tuples: compareAsTuples(keys)}
	s.sort(order, 0, 0)
	if reverse {
		slices.Reverse(order)
	}
	permute(items, order)
	return s.err
}

func permute(items []object.Value, order []ranksort.Item) {
	var few [16]object.Value
	unsorted := few[:]
	if len(items) > len(few) {
		loan := valuePool.BorrowSized(len(items))
		defer loan.Return()
		unsorted = loan.Items
	}
	copy(unsorted, items)
	for i, item := range order {
		items[i] = unsorted[item.Index]
	}
}

func compareAsTuples(keys []object.Value) bool {
	for _, key := range keys {
		if _, ok := object.AsTuple(key); !ok ||
			!key.Is(object.TupleType) && !object.SameSlot(&key.Type().Slots().Compare, &object.TupleType.Slots().Compare) {
			return false
		}
	}
	return true
}

// A sorter orders keys by ranks where it can, a tuple's items one after the other, and else by comparing.
type sorter struct {
	t       *object.Thread
	keys    []object.Value
	spare   []ranksort.Item
	tuples  bool
	mayPoll bool
	err     error
}

func (s *sorter) less(i, j int) (is bool) {
	if s.err == nil && s.mayPoll {
		s.err = s.t.Poll()
	}
	if s.err == nil {
		is, s.err = object.Less(s.t, s.keys[i], s.keys[j])
	}
	return is && s.err == nil
}

// part returns an item of a key that is a tuple, or None if it is too short, or else the whole key.
func (s *sorter) part(item ranksort.Item, column int) object.Value {
	if s.tuples {
		return object.Unchecked[object.Tuple](s.keys[item.Index]).Get(column).OrNone()
	}
	return s.keys[item.Index]
}

const (
	maxRounds = 8 // of ranking the same items again
	fewTies   = 4 // are cheaper to compare than to rank
)

// sort sorts keys whose parts before column are equal.
func (s *sorter) sort(order []ranksort.Item, column, round int) {
	ranked := unranked
	if round == 0 || round < maxRounds && len(order) > fewTies {
		ranked = s.rank(order, column)
	}
	if ranked == unranked {
		for i := range order {
			order[i].Rank = 0
		}
		ranksort.Sort(order, s.spare, s.less)
		return
	}
	ranksort.Sort(order, s.spare, nil)
	switch {
	case ranked == closeParts:
		round = maxRounds
	case ranked == equalParts && !s.tuples:
		return
	case ranked == equalParts:
		column++
	}
	for len(order) > 0 {
		n := 1
		for n < len(order) && order[n].Rank == order[0].Rank {
			n++
		}
		if n > 1 {
			s.sort(order[:n], column, round+1)
		}
		order = order[n:]
	}
}

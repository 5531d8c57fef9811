package collection

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ranksort"
)

// SortList is list.sort. Without a key, a list that needs no Python code is sorted atomically.
// Any other looks empty meanwhile.
func SortList(t *object.Thread, l *object.List, key object.Value, reverse bool) error {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	items := slices.Clone(l.LockedItems())
	if key.IsNone() && !slices.ContainsFunc(items, func(v object.Value) bool { return !object.ComparesInertly(v) }) {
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

// Sort sorts items, which nobody else sees. key may be None.
func Sort(t *object.Thread, items []object.Value, key object.Value, reverse bool) (err error) {
	if key.IsNone() && len(items) <= 12 && !slices.ContainsFunc(items, func(v object.Value) bool { return !v.IsSmall() }) {
		sortFewInts(items, reverse)
		return nil
	}
	keys := items
	if !key.IsNone() {
		keys = make([]object.Value, len(items))
		for i, item := range items {
			if keys[i], err = object.Call(t, key, item); err != nil {
				return err
			}
		}
	}
	return sortByKeys(t, items, keys, reverse, true)
}

// sortFewInts needs no permutation: equal immediate ints cannot be told apart.
func sortFewInts(items []object.Value, reverse bool) {
	for i, item := range items {
		for ; i > 0 && (item.Word() < items[i-1].Word()) != reverse; i-- {
			items[i] = items[i-1]
		}
		items[i] = item
	}
}

func sortByKeys(t *object.Thread, items, keys []object.Value, reverse, mayPoll bool) (err error) {
	if len(items) < 2 {
		return nil
	}
	var few [16]ranksort.Item
	order := slices.Grow(few[:0], len(items))[:len(items)]
	var less func(i, j int) bool
	if exact := rank(order, keys); !exact {
		less = func(i, j int) (is bool) {
			if err == nil && mayPoll {
				err = t.Poll()
			}
			if err == nil {
				is, err = object.Less(t, keys[i], keys[j])
			}
			return is && err == nil
		}
	}
	// Reversing before and after keeps equal items in their order.
	if reverse {
		slices.Reverse(order)
	}
	ranksort.Sort(order, less)
	if reverse {
		slices.Reverse(order)
	}
	var fewItems [len(few)]object.Value
	unsorted := append(fewItems[:0], items...)
	for i, item := range order {
		items[i] = unsorted[item.Index]
	}
	return err
}

// rank fills order from the keys, or from their first items if they are tuples, and reports
// whether the ranks alone decide.
func rank(order []ranksort.Item, keys []object.Value) (exact bool) {
	for i := range order {
		order[i].Index = i
	}
	leaders := firstItems(keys)
	direct := leaders == nil
	if direct {
		leaders = keys
	}
	if rankInts(order, leaders) {
		return direct
	} else if ok, lossless := rankNumbers(order, leaders); ok {
		return direct && lossless
	} else if !rankStrs(order, leaders) {
		for i := range order {
			order[i].Rank = 0
		}
	}
	return false
}

// firstItems returns nil unless every key compares as a tuple, and has a first item.
func firstItems(keys []object.Value) (leaders []object.Value) {
	for _, key := range keys {
		tuple, ok := object.AsTuple(key)
		if !ok || tuple.Len() == 0 || !object.SameSlot(&key.Type().Slots().Compare, &object.TupleType.Slots().Compare) {
			return nil
		}
		if leaders == nil {
			leaders = make([]object.Value, 0, len(keys))
		}
		leaders = append(leaders, tuple.At(0))
	}
	return leaders
}

func rankInts(order []ranksort.Item, keys []object.Value) bool {
	for i, key := range keys {
		if !key.IsSmall() {
			return false
		}
		order[i].Rank = ranksort.IntRank(int64(key.Small()))
	}
	return true
}

func rankNumbers(order []ranksort.Item, keys []object.Value) (ok, lossless bool) {
	lossless = true
	for i, key := range keys {
		var f float64
		switch {
		case key.IsSmall():
			f = float64(key.Small())
			lossless = lossless && int(f) == key.Small()
		case key.Is(object.FloatType):
			if f, _ = object.AsFloat(key); math.IsNaN(f) {
				return false, false
			}
		default:
			return false, false
		}
		order[i].Rank = ranksort.FloatRank(f)
	}
	return true, lossless
}

// rankStrs ranks by what follows the prefix that all the keys share.
func rankStrs(order []ranksort.Item, keys []object.Value) bool {
	var prefix string
	for i, key := range keys {
		s, ok := object.ExactStr(key)
		if !ok {
			return false
		} else if i == 0 {
			prefix = s.String()
		}
		text, n := s.String(), 0
		for n < len(prefix) && n < len(text) && prefix[n] == text[n] {
			n++
		}
		prefix = prefix[:n]
	}
	for i, key := range keys {
		order[i].Rank = ranksort.TextRank(object.Unchecked[object.Str](key).String()[len(prefix):])
	}
	return true
}

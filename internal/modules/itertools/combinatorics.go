package itertools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// An arranger gives tuples that pick an item from a pool for each place, in lexicographic order.
type arranger struct {
	object.Header
	lock    object.Lock
	pools   [][]object.Value // taken in turn by the places
	places  int
	indexes []int // what each place picks next; a permutation keeps its unused indexes after them
	done    bool
	advance func(*arranger) bool

	// These save allocations when they are enough.
	fewPools   [2][]object.Value
	fewIndexes [4]int
}

var (
	productType      = declare[arranger]("product")
	combinationsType = declare[arranger]("combinations")
	multisetsType    = declare[arranger]("combinations_with_replacement")
	permutationsType = declare[arranger]("permutations")
)

func init() {
	define(productType, nextArrangement, bind.F3("product($type, /, *iterables, repeat=1)", newProduct),
		"Give every tuple that has an item from each iterable, as nested loops would.")
	define(combinationsType, nextArrangement, bind.F3("combinations($type, /, iterable, r)", newCombinations),
		"Give every subsequence of r items.")
	define(multisetsType, nextArrangement, bind.F3("combinations_with_replacement($type, /, iterable, r)", newMultisets),
		"Give every subsequence of r items, where an item may be repeated.")
	define(permutationsType, nextArrangement, bind.F3("permutations($type, /, iterable, r=None)", newPermutations),
		"Give every ordering of r of the items, or of all of them.")
}

// A pool is a parameter that takes the items of any iterable.
type pool []object.Value

// FromValue collects the items.
func (p *pool) FromValue(t *object.Thread, v object.Value, _ string) (err error) {
	*p, err = object.Collect(t, v)
	return err
}

// newArranger returns one whose indexes are all 0, or that is done if nothing is possible.
func newArranger(t *object.Thread, cls *object.Type, pools [][]object.Value, places, indexes int, possible bool, advance func(*arranger) bool) (*arranger, error) {
	if places < 0 {
		return nil, object.ValueError.Errorf("r must be non-negative")
	} else if places > object.MaxItems || possible && object.CheckAlloc(indexes, 16) != nil {
		return nil, object.NoMemory()
	}
	a := create[arranger](t, cls)
	a.lock, a.pools, a.places, a.done, a.advance = t.NewLock(), append(a.fewPools[:0], pools...), places, !possible, advance
	if indexes <= len(a.fewIndexes) {
		a.indexes = a.fewIndexes[:indexes]
	} else if possible {
		a.indexes = make([]int, indexes)
	}
	return a, nil
}

func started(a *arranger, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return a.Value(), nil
}

// startedDistinct is started for an arranger that picks no item twice.
func startedDistinct(a *arranger, err error) (object.Value, error) {
	for i := 0; err == nil && i < len(a.indexes); i++ {
		a.indexes[i] = i
	}
	return started(a, err)
}

func newProduct(t *object.Thread, cls *object.Type, iterables *object.Tuple, repeat int) (_ object.Value, err error) {
	if repeat < 0 {
		return object.Nil, object.ValueError.Errorf("repeat argument cannot be negative")
	}
	places := iterables.Len() * repeat
	if repeat > 0 && iterables.Len() > object.MaxItems/repeat {
		return object.Nil, object.OverflowError.Errorf("repeat argument too large")
	}
	pools, possible := make([][]object.Value, 0, 4), true
	for _, iterable := range iterables.Items()[:min(iterables.Len(), places)] {
		items, err := object.Collect(t, iterable)
		if err != nil {
			return object.Nil, err
		}
		pools, possible = append(pools, items), possible && len(items) > 0
	}
	return started(newArranger(t, cls, pools, places, places, possible, (*arranger).nextProduct))
}

func newCombinations(t *object.Thread, cls *object.Type, items pool, r int) (object.Value, error) {
	return startedDistinct(newArranger(t, cls, [][]object.Value{items}, r, r, r <= len(items), (*arranger).nextCombination))
}

func newMultisets(t *object.Thread, cls *object.Type, items pool, r int) (object.Value, error) {
	return started(newArranger(t, cls, [][]object.Value{items}, r, r, r == 0 || len(items) > 0, (*arranger).nextMultiset))
}

func newPermutations(t *object.Thread, cls *object.Type, items pool, length object.Value) (_ object.Value, err error) {
	r := len(items)
	if !length.IsNone() {
		if !object.IsInt(length) {
			return object.Nil, object.TypeError.Errorf("Expected int as r")
		} else if r, err = collection.StateIndex(length); err != nil {
			return object.Nil, err
		}
	}
	return startedDistinct(newArranger(t, cls, [][]object.Value{items}, r, len(items), r <= len(items), (*arranger).nextPermutation))
}

func nextArrangement(t *object.Thread, v object.Value) (object.Value, error) {
	var one [1]object.Value
	object.Unchecked[arranger](v).fill(t, one[:])
	return one[0], nil
}

func (a *arranger) fill(t *object.Thread, into []object.Value) (n int) {
	t.Acquire(&a.lock)
	for size := 0; n < len(into) && !a.done && size < object.LargeAlloc/8; n, size = n+1, size+a.places {
		if a.places == 2 {
			into[n] = object.NewPair(a.pair())
		} else {
			into[n] = a.tuple()
		}
		a.done = !a.advance(a)
	}
	t.Release(&a.lock)
	return n
}

func (a *arranger) pair() (first, second object.Value) {
	return a.pools[0][a.indexes[0]], a.pools[len(a.pools)-1][a.indexes[1]]
}

func (a *arranger) tuple() object.Value {
	tuple, pools, turn := object.MakeTuple(a.places), a.pools, 0
	items := tuple.Items()
	for place, index := range a.indexes[:len(items)] {
		items[place] = pools[turn][index]
		if turn++; turn == len(pools) {
			turn = 0
		}
	}
	return tuple.Value()
}

func (a *arranger) nextProduct() bool {
	for place, turn := a.places-1, 0; place >= 0; place-- {
		if turn--; turn < 0 {
			turn = len(a.pools) - 1
		}
		if a.indexes[place]++; a.indexes[place] < len(a.pools[turn]) {
			return true
		}
		a.indexes[place] = 0
	}
	return false
}

func (a *arranger) nextCombination() bool { return a.nextAscending(1) }
func (a *arranger) nextMultiset() bool    { return a.nextAscending(0) }

// nextAscending steps indexes of which each exceeds the one before by at least gap.
func (a *arranger) nextAscending(gap int) bool {
	highest := len(a.pools[0]) - 1
	for place := a.places - 1; place >= 0; place, highest = place-1, highest-gap {
		if a.indexes[place] < highest {
			a.indexes[place]++
			for place++; place < a.places; place++ {
				a.indexes[place] = a.indexes[place-1] + gap
			}
			return true
		}
	}
	return false
}

// nextPermutation keeps the unused indexes in ascending order. The last place that can take a
// greater one takes the least such; each place after it gives its own back, as the greatest.
func (a *arranger) nextPermutation() bool {
	for place := a.places - 1; place >= 0; place-- {
		own, unused := a.indexes[place], a.indexes[place+1:]
		if len(unused) > 0 && unused[len(unused)-1] > own {
			i := min(own, len(unused)-1) // no more than own are less than it
			for i > 0 && unused[i-1] > own {
				i--
			}
			a.indexes[place], unused[i] = unused[i], own
			return true
		}
		copy(a.indexes[place:], unused)
		a.indexes[len(a.indexes)-1] = own
	}
	return false
}

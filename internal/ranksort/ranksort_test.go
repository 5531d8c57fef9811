package ranksort

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func itemsFor(keys []int64, rank func(int64) uint64) []Item {
	items := make([]Item, len(keys))
	for i, key := range keys {
		items[i] = Item{rank(key), i}
	}
	return items
}

func noRank(int64) uint64 { return 0 }

// randomKeys returns keys with duplicates, and with stretches that ascend or descend.
func randomKeys(rng *rand.Rand) []int64 {
	keys := make([]int64, rng.IntN(1<<rng.IntN(13)+1))
	shift := rng.IntN(64)
	for i := range keys {
		keys[i] = int64(rng.Uint64()) >> shift
	}
	for range rng.IntN(6) {
		from := rng.IntN(len(keys) + 1)
		stretch := keys[from : from+rng.IntN(len(keys)-from+1)]
		if slices.Sort(stretch); rng.IntN(2) == 0 {
			slices.Reverse(stretch)
		}
	}
	return keys
}

func TestSortsStablyWithAnyRank(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	coarseRank := func(key int64) uint64 { return IntRank(key) >> 20 }
	for range 500 {
		keys := randomKeys(rng)
		less := func(i, j int) bool { return keys[i] < keys[j] }
		want := itemsFor(keys, noRank)
		slices.SortStableFunc(want, func(a, b Item) int { return cmp.Compare(keys[a.Index], keys[b.Index]) })
		check := func(name string, rank func(int64) uint64, less func(i, j int) bool) {
			got := itemsFor(keys, rank)
			Sort(got, make([]Item, len(got)), less)
			if !slices.EqualFunc(got, want, func(a, b Item) bool { return a.Index == b.Index }) {
				t.Fatalf("%s ranks: wrong order for %v", name, keys)
			}
		}
		check("exact", IntRank, nil)
		check("coarse", coarseRank, less)
		check("equal", noRank, less)
	}
}

func TestInconsistentOrderKeepsEveryItem(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		items := itemsFor(randomKeys(rng), noRank)
		bias := rng.Float64()
		Sort(items, make([]Item, len(items)), func(int, int) bool { return rng.Float64() < bias })
		seen := make([]bool, len(items))
		for _, item := range items {
			seen[item.Index] = true
		}
		if lost := slices.Index(seen, false); lost >= 0 {
			t.Fatalf("item %d of %d was lost", lost, len(items))
		}
	}
}

func TestOrderedInputTakesOneComparisonEach(t *testing.T) {
	const n = 5000
	for _, descending := range []bool{false, true} {
		comparisons := 0
		Sort(itemsFor(make([]int64, n), noRank), make([]Item, n), func(i, j int) bool {
			comparisons++
			return (i < j) != descending
		})
		if comparisons != n-1 {
			t.Errorf("descending=%v: %d comparisons, want %d", descending, comparisons, n-1)
		}
	}
}

func TestRanksFollowKeys(t *testing.T) {
	var ranks []uint64
	for _, f := range []float64{math.Inf(-1), -2.5, -5e-324, 0, 5e-324, 1, math.Inf(1)} {
		ranks = append(ranks, FloatRank(f))
	}
	if !slices.IsSorted(ranks) || len(slices.Compact(ranks)) != 7 {
		t.Errorf("float ranks do not ascend: %x", ranks)
	}
	if FloatRank(math.Copysign(0, -1)) != FloatRank(0) {
		t.Error("the two zeros differ in rank")
	}
	if TextRank("") >= TextRank("a") || TextRank("az") >= TextRank("b") || TextRank("z") >= TextRank("é") {
		t.Error("text ranks do not ascend")
	}
}

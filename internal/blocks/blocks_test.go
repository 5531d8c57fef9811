package blocks

import (
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"unsafe"
	"weak"
)

// A specimen is a block that is filled with pointers to its number, or else with the number.
type specimen struct {
	block         unsafe.Pointer
	words, number int
	scanned       bool
}

func newSpecimen(t *testing.T, rng *rand.Rand) specimen {
	s := specimen{words: 1 + rng.IntN(maxWords+4), number: rng.Int(), scanned: rng.IntN(3) > 0}
	if !s.scanned {
		s.block = Bytes(s.words * wordSize)
	} else if rng.IntN(20) > 0 {
		s.block = Words(s.words)
	} else if s.block = Chain(s.words); *(*unsafe.Pointer)(s.block) != nil {
		s.block = *(*unsafe.Pointer)(s.block)
		*(*unsafe.Pointer)(s.block) = nil
	}
	for i, word := range unsafe.Slice((*int)(s.block), s.words) {
		if word != 0 {
			t.Errorf("word %d of a new block of %d is %#x", i, s.words, word)
		} else if s.scanned {
			unsafe.Slice((**[2]int)(s.block), s.words)[i] = &[2]int{s.number}
		} else {
			unsafe.Slice((*int)(s.block), s.words)[i] = s.number
		}
	}
	return s
}

func (s specimen) isIntact() bool {
	if s.scanned {
		return !slices.ContainsFunc(unsafe.Slice((**[2]int)(s.block), s.words), func(p *[2]int) bool { return p[0] != s.number })
	}
	return !slices.ContainsFunc(unsafe.Slice((*int)(s.block), s.words), func(n int) bool { return n != s.number })
}

func TestBlocksStartAsZerosAndSurviveCollections(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			rng, kept := rand.New(rand.NewPCG(seed, 0)), make([]specimen, 1000)
			for range 30_000 {
				s := &kept[rng.IntN(len(kept))] // so that spans are left with holes
				if !s.isIntact() {
					t.Errorf("a block of %d words has changed", s.words)
					return
				}
				*s = newSpecimen(t, rng)
			}
		})
	}
	workers.Wait()
}

func TestANeighbourKeepsNoBlockAlive(t *testing.T) {
	var kept []unsafe.Pointer
	var dropped []weak.Pointer[byte]
	for range 200 {
		kept, dropped = append(kept, Words(4)), append(dropped, weak.Make((*byte)(Words(4))))
	}
	runtime.GC()
	runtime.GC()
	if i := slices.IndexFunc(dropped, func(p weak.Pointer[byte]) bool { return p.Value() != nil }); i >= 0 {
		t.Errorf("block %d is still alive", i)
	}
	runtime.KeepAlive(kept)
}

func TestBlocksOfEverySizeStartCollections(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	for words := 2; words <= maxWords; words += 1 + words/16 {
		for _, scanned := range []bool{false, true} {
			var before, after debug.GCStats
			debug.ReadGCStats(&before)
			for allocated := 0; after.NumGC < before.NumGC+2; debug.ReadGCStats(&after) {
				if allocated += 1000 * words * wordSize; allocated > 1<<30 {
					t.Fatalf("a gigabyte of blocks of %d words has caused no collection", words)
				}
				for range 1000 {
					if scanned {
						Words(words)
					} else {
						Bytes(words * wordSize)
					}
				}
			}
		}
	}
}

func TestAKindKeepsWhatItsPointersReach(t *testing.T) {
	type mixed struct {
		number int
		target *[2]int
		_      [3]int
		last   *[2]int
	}
	kind, kept := KindOf[mixed](), make([]*mixed, 5000)
	for i := range 20 * len(kept) {
		m := (*mixed)(kind.New())
		if *m != (mixed{}) {
			t.Fatalf("a new value is %v", *m)
		}
		m.number, m.target, m.last = i, &[2]int{i}, &[2]int{-i}
		if kept[i%len(kept)] = m; i%len(kept) == 0 {
			runtime.GC()
		}
		if old := kept[(i+1)%len(kept)]; old != nil && (old.target[0] != old.number || old.last[0] != -old.number) {
			t.Fatalf("value %d has lost what it points to", old.number)
		}
	}
}

//go:build amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

package blocks

import (
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestThisReleaseOfGoHasTheExpectedSpans(t *testing.T) {
	if !takesRuns {
		t.Error("the runtime's spans have changed, so blocks are allocated one by one")
	}
}

func TestAFreedBlockIsClearedAndReused(t *testing.T) {
	reused := 0
	for range 1000 {
		block := Words(5)
		*(**int)(block) = new(int)
		Free(block, 5)
		if again := Words(5); *(**int)(again) != nil {
			t.Fatal("a new block is not zero")
		} else if again == block {
			reused++
		}
	}
	if reused < 500 {
		t.Errorf("%d of 1000 blocks were reused", reused)
	}
}

func TestACollectionVoidsThePools(t *testing.T) {
	for era.current.Load() == 0 {
		Words(4)
	}
	before := era.current.Load()
	runtime.GC()
	if era.current.Load() == before {
		t.Error("the era has outlasted a collection")
	}
}

func TestPointerBitsRepeat(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		var got bitmap
		for i := range got {
			got[i] = rng.Uint64()
		}
		want := got
		words := uintptr(2 + rng.IntN(maxWords-1))
		pattern, count := rng.Uint64()&lowBits(words), uintptr(1+rng.IntN(12))
		start := uintptr(rng.IntN(int(64*uintptr(len(got)) - words*count)))
		for i := range words * count {
			word := start + i
			want[word/64] = want[word/64]&^(1<<(word%64)) | pattern>>(i%words)&1<<(word%64)
		}
		if got.repeat(pattern, start, words, count); got != want || got.read(start, words) != pattern {
			t.Fatalf("%d blocks of %d words from word %d have the wrong bits", count, words, start)
		}
	}
}

package integer

import (
	"math/big"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// workspace spares the allocations of operations on large ints. No Python code
// runs while it is in use.
type workspace struct {
	x, y, result, spare big.Int
	// recycled holds the storage of long temporaries that are done with, the newest last. It is likely to be in the cache.
	recycled [][]big.Word
}

var workspaces = object.NewPerThread[workspace]()

// operands returns the ints a and b, which must not be changed or kept.
func operands(t *object.Thread, a, b object.Value) (w *workspace, x, y *big.Int) {
	w = workspaces.Get(t)
	return w, widen(a, &w.x), widen(b, &w.y)
}

func widen(v object.Value, scratch *big.Int) *big.Int {
	if n, ok := object.AsInt64(v); ok {
		return scratch.SetInt64(n)
	}
	return object.BigOf(v)
}

// take returns w.result, and lets go of storage that is too large to keep.
func (w *workspace) take() object.Value {
	const keptWords = 1 << 10
	v := object.TakeBig(&w.result)
	if cap(w.result.Bits()) > keptWords || cap(w.spare.Bits()) > keptWords {
		w.result, w.spare = big.Int{}, big.Int{}
	}
	return v
}

// leastRecycled is the length from which reusing storage saves more than a result in three parts costs.
const leastRecycled = 64

func (w *workspace) recycle(words []big.Word) {
	const most = 4
	if len(w.recycled) == most {
		w.recycled = slices.Delete(w.recycled, 0, 1)
	}
	w.recycled = append(w.recycled, words)
}

// compute is object.ComputeBig.
func (w *workspace) compute(n int, fill func(z *big.Int)) object.Value {
	if n < leastRecycled || w.recycled == nil {
		return object.ComputeBig(n, &w.result, fill)
	}
	z := new(big.Int)
	if i := slices.IndexFunc(w.recycled, func(words []big.Word) bool { return n <= cap(words) && cap(words) <= n+n/4 }); i >= 0 {
		z.SetBits(w.recycled[i][:0])
		w.recycled = slices.Delete(w.recycled, i, i+1)
	} else {
		z.SetBits(make([]big.Word, 0, n+n/16))
	}
	if fill(z); len(z.Bits()) < n/2 {
		return object.TakeBig(z)
	}
	return object.Big(z)
}

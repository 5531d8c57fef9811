package jit

import (
	"sync/atomic"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// workspace is the memory of a pass, which the next one uses again.
type workspace struct {
	f     *ssa.Func
	facts ssa.Arena[fact]
	slots ssa.Arena[slot]
	paths ssa.Arena[state]
	calls ssa.Arena[frame]

	constants        expressionTable[ssa.Value]
	known            expressionTable[fact]
	shapes           map[*ssa.Value]*object.Shape // by their constants
	boxes            map[*ssa.Value]*ssa.Value    // the words that numbers were unboxed from
	unsigned         map[*ssa.Value]*ssa.Value    // the bits of the boxes that unsignedValue has made
	made             map[*ssa.Value]origin        // the instructions that made new lists and long ints
	small, immediate map[*ssa.Value]bool          // ints that need no box; words that are numbers
}

// spareWorkspace is weak, or the collector would scan its megabytes long after the last compilation.
var spareWorkspace atomic.Pointer[weak.Pointer[workspace]]

func takeWorkspace() *workspace {
	if spare := spareWorkspace.Swap(nil); spare != nil {
		if w := spare.Value(); w != nil {
			return w
		}
	}
	return &workspace{f: new(ssa.Func)}
}

func (w *workspace) giveBack() {
	w.reset()
	spare := weak.Make(w)
	spareWorkspace.Store(&spare)
}

// reset also lets go of all that the last pass referred to.
func (w *workspace) reset() {
	w.f.Reset()
	w.facts.Reset()
	w.slots.Reset()
	w.paths.Reset()
	w.calls.Reset()
	w.constants.reset()
	w.known.reset()
	empty(&w.shapes)
	empty(&w.boxes)
	empty(&w.unsigned)
	empty(&w.made)
	empty(&w.small)
	empty(&w.immediate)
}

func empty[K comparable, V any](m *map[K]V) {
	if clear(*m); *m == nil {
		*m = map[K]V{}
	}
}

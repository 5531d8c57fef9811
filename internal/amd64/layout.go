package amd64

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/ssa"
)

// layOut returns f's blocks in the order of their code: cold ones last, and no detours.
func layOut(f *ssa.Func) []*ssa.Block {
	var hot, cold []*ssa.Block
	for _, b := range f.Blocks {
		switch {
		case isDetour(b):
		case b.Cold:
			cold = append(cold, b)
		default:
			hot = append(hot, b)
		}
	}
	for end, b := range hot {
		if len(b.Succs) == 1 && destination(b.Succs[0]).ID < b.ID {
			if start := slices.Index(hot[:end], destination(b.Succs[0])); start >= 0 {
				testLast(hot[start:end+1], b.ID)
			}
		}
	}
	return append(hot, cold...)
}

// testLast moves the first blocks of an innermost loop, up to the test that ends it, behind the others. That saves a jump in each turn.
func testLast(loop []*ssa.Block, lastID int) {
	const maxBlocks = 32
	if len(loop) > maxBlocks || !slices.IsSortedFunc(loop, func(a, b *ssa.Block) int { return a.ID - b.ID }) {
		return
	}
	leaves := func(succ *ssa.Block) bool { return !succ.Cold && destination(succ).ID > lastID }
	if test := slices.IndexFunc(loop, func(b *ssa.Block) bool { return slices.ContainsFunc(b.Succs, leaves) }); test >= 0 && len(loop[test].Succs) == 2 {
		copy(loop, slices.Concat(loop[test+1:], loop[:test+1]))
	}
}

// isDetour reports whether b only jumps on, with nothing to move.
func isDetour(b *ssa.Block) bool {
	if b.Receiver != nil || len(b.Values) != 1 || b.Values[0].Op != ssa.Jump || b.Succs[0] == b {
		return false
	}
	for i, arg := range b.Values[0].Args {
		if arg.Place != b.Succs[0].Params[i].Place {
			return false
		}
	}
	return true
}

// destination skips detours. Every loop polls, so they form no cycle.
func destination(b *ssa.Block) *ssa.Block {
	for isDetour(b) {
		b = b.Succs[0]
	}
	return b
}

// loopTops returns the blocks that hot code jumps back to, over only a few others.
func loopTops(order []*ssa.Block) map[*ssa.Block]bool {
	const mostBlocks = 4
	tops := map[*ssa.Block]bool{}
	for end, b := range order {
		for _, succ := range b.Succs {
			if !b.Cold && slices.Contains(order[max(end-mostBlocks, 0):end+1], destination(succ)) {
				tops[destination(succ)] = true
			}
		}
	}
	return tops
}

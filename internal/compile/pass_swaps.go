package compile

import (
	"iter"
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
)

// simplifySwaps shortens each run of swaps, and then removes those that can be
// made by reordering the stores after them.
func (b *block) simplifySwaps() {
	for i := 0; i < len(b.instrs); i++ {
		if b.instrs[i].op != bc.Swap {
			continue
		}
		start := i
		for i+1 < len(b.instrs) && (b.opAt(i+1) == bc.Swap || b.opAt(i+1) == bc.Nop) {
			i++
		}
		shortenSwaps(b.instrs[start : i+1])
		b.reorderStores(i)
	}
}

// shortenSwaps rewrites a run of Swaps and Nops to have the fewest Swaps, at its end.
func shortenSwaps(run []instr) {
	depth, swaps := 0, 0
	for _, in := range run {
		if in.op == bc.Swap {
			depth, swaps = max(depth, int(in.arg)), swaps+1
		}
	}
	if swaps < 2 {
		return
	}
	// source[i] is where the value that ends up i below the top comes from.
	source := make([]int, depth)
	for i := range source {
		source[i] = i
	}
	for i := range run {
		if in := &run[i]; in.op == bc.Swap {
			source[0], source[in.arg-1] = source[in.arg-1], source[0]
			in.clear()
		}
	}
	free := len(run)
	for position := range cycles(source) {
		if position > 0 {
			free--
			run[free].set(bc.Swap, position+1)
		}
	}
}

// cycles yields each cycle of a permutation, with its first position again at its
// end. Swapping the top with those positions in reverse order performs it.
func cycles(source []int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for first := range source {
			if source[first] == first {
				continue
			}
			for i := first; source[i] != i; {
				if !yield(i) {
					return
				}
				i, source[i] = source[i], i
			}
			if !yield(first) {
				return
			}
		}
	}
}

// takesTop reports whether an instruction only disposes of the top of the stack.
func (in *instr) takesTop() bool { return in.op == bc.PopTop || in.storesLocal() }

func (in *instr) storesLocal() bool { return in.op == bc.StoreFast || in.op == bc.StoreFastMaybeNull }

// reorderStores works back from index through the swaps that only feed stores.
func (b *block) reorderStores(index int) {
	for ; index >= 0; index-- {
		in := &b.instrs[index]
		if in.op == bc.Nop || in.takesTop() {
			continue
		}
		if in.op != bc.Swap {
			return
		}
		takers := b.takers(index+1, int(in.arg))
		if takers == nil || conflicts(takers[0], takers[1:]) || conflicts(takers[len(takers)-1], takers[:len(takers)-1]) {
			return
		}
		first, last := takers[0], takers[len(takers)-1]
		*first, *last = *last, *first
		in.clear()
	}
}

// takers returns the next count instructions if they all take the top of the
// stack, on one line.
func (b *block) takers(index, count int) []*instr {
	var found []*instr
	for ; index < len(b.instrs) && len(found) < count; index++ {
		in := &b.instrs[index]
		if len(found) > 0 && found[0].span.Line >= 0 && in.span.Line != found[0].span.Line {
			return nil
		}
		if in.takesTop() {
			found = append(found, in)
		} else if in.op != bc.Nop {
			return nil
		}
	}
	if len(found) < count {
		return nil
	}
	return found
}

// conflicts reports whether one of others stores to the same local as in.
func conflicts(in *instr, others []*instr) bool {
	return in.storesLocal() && slices.ContainsFunc(others, func(o *instr) bool { return o.storesLocal() && o.arg == in.arg })
}

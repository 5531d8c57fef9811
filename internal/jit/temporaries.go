package jit

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A list or long int that only one operator ever sees can be used again at once.

// origin is an instruction.
type origin struct {
	source *source
	at     int
}

func (b *builder) noteNew(w *ssa.Value) { b.made[w] = origin{b.top().source, b.top().at} }

// isSpent reports whether r is a temporary whose new value the current instruction is the only one to see.
// No frame has held it, or its SSA value would have been forgotten.
func (b *builder) isSpent(r vm.Reg) bool {
	f := b.top()
	made, isNew := b.made[f.regs[r].ssa]
	return isNew && f.regs[r].dirty && int(r) >= f.FirstTemp && b.in().B != b.in().C && !f.outlives(r, f.at) &&
		made.source == f.source && made.at < f.at && f.Instrs[made.at].A == r &&
		!slices.ContainsFunc(f.inputs[made.at+1:f.at], func(inputs []vm.Reg) bool { return slices.Contains(inputs, r) })
}

// spentOperands has the bit 1 set if the current operator's left operand is spent, and the bit 2 if its right one is.
func (b *builder) spentOperands() (bits int) {
	for i, r := range []vm.Reg{b.in().B, b.in().C} {
		if r != vm.NoReg && b.isSpent(r) {
			bits |= 1 << i
		}
	}
	return bits
}

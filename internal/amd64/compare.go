package amd64

import "github.com/gorgon-py/gorgon/internal/ssa"

// foldsInto reports whether v is a load that only the comparison next uses, and can do itself.
func foldsInto(v, next *ssa.Value) bool {
	return v.Op == ssa.Load && v.Uses == 1 && (next.Op == ssa.Guard || next.Op == ssa.Branch) &&
		(v.Width == 8 && next.Cond < ssa.Bit || next.Cond >= ssa.Preempted) && (next.Args[0] == v || next.Args[1] == v)
}

// compare sets the flags, and returns those that mean that cond holds. For
// FEq and its negation, the parity flag overrides them.
func (g *generator) compare(cond ssa.Cond, args []*ssa.Value) flags {
	switch {
	case cond >= ssa.Preempted: // Go asks by making the guard negative, and no address has more than 48 bits
		if load := g.folded; load == args[0] {
			g.emit(loads[load.Width], rax, g.memory(load, load.Args))
		} else {
			g.copyWord(rax, args[0])
		}
		if args[0].Op != ssa.Const {
			g.shift(shiftShl, rax, 48)
		}
		g.emit(alu(aluCmp), rax, at(r14, stackGuardOffset))
	case cond >= ssa.FEq: // swapped, so that a NaN gives "below"
		second := g.word(args[1])
		if second.scale != 0 {
			g.copyFloat(floatScratch, args[1])
			second = direct(floatScratch)
		}
		g.emit(floatCompare, second.base, g.word(args[0]))
	case cond >= ssa.Bit:
		g.emit(bitTest, 4, direct(g.inRegister(args[0], rax)))
		g.bytes(byte(args[1].Aux))
	default:
		g.compareWords(args[0], args[1])
	}
	return [...]flags{equal, less, notGreater, below, below, equal, above, notBelow, greater}[cond>>1] ^ flags(cond&1)
}

func (g *generator) compareWords(x, y *ssa.Value) {
	switch load := g.folded; {
	case x == load && y.Op == ssa.Const && fits32(y.Aux):
		g.immediate(aluCmp, g.memory(load, load.Args), int32(y.Aux))
	case x == load:
		g.emit(compareWith, g.inRegister(y, rax), g.memory(load, load.Args))
	case y == load:
		g.emit(alu(aluCmp), g.inRegister(x, rax), g.memory(load, load.Args))
	default:
		g.combine(aluCmp, g.inRegister(x, rax), y)
	}
}

func (g *generator) jumpIf(cond ssa.Cond, args []*ssa.Value, to *label) {
	when := g.compare(cond, args)
	switch cond {
	case ssa.FEq:
		past := g.newLabel()
		g.jump(parity, past)
		defer g.bind(past)
	case ssa.NotFEq:
		g.jump(parity, to)
	}
	g.jump(when, to)
}

func (g *generator) choose(v *ssa.Value) {
	when := g.compare(v.Cond, v.Args)
	g.copyWord(rax, v.Args[3])
	g.emit(moveIf(when), rax, g.word(v.Args[2]))
	g.keep(v, rax)
}

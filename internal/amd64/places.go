package amd64

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// scratch returns a word of an array in the thread's execmem.Scratch.
func (g *generator) scratch(field uintptr, i int) operand {
	return at(threadRegister, g.Scratch+int(field)+8*i)
}

func (g *generator) operandOf(p ssa.Place) operand {
	switch p.Kind {
	case ssa.WordRegister:
		return direct(wordRegisters[p.Index])
	case ssa.FloatRegister:
		return direct(register(p.Index))
	}
	return g.scratch(unsafe.Offsetof(execmem.Scratch{}.Slots), p.Index)
}

// word returns where v is. A constant is in memory.
func (g *generator) word(v *ssa.Value) operand {
	switch v.Op {
	case ssa.Const:
		return g.literal(v.Aux)
	case ssa.Thread:
		return direct(threadRegister)
	case ssa.Registers:
		return direct(frameRegister)
	}
	return g.operandOf(v.Place)
}

func (g *generator) copyWord(r register, v *ssa.Value) {
	if v.Op == ssa.Const {
		g.constant(r, v.Aux)
	} else if o := g.word(v); o != direct(r) {
		g.emit(load64, r, o)
	}
}

// inRegister returns v's register, or loads it into spare.
func (g *generator) inRegister(v *ssa.Value, spare register) register {
	if v.Op != ssa.Const && v.Place.Kind != ssa.Slot {
		return g.word(v).base
	}
	g.copyWord(spare, v)
	return spare
}

func (g *generator) copyFloat(r register, v *ssa.Value) { g.move(direct(r), g.word(v), true) }

// target returns the register to make v in. keep must follow.
func (g *generator) target(v *ssa.Value) register {
	switch {
	case v.Place.Kind != ssa.Slot:
		return g.operandOf(v.Place).base
	case v.Class == ssa.Float:
		return floatScratch
	}
	return rax
}

// keep moves v from the register that it was made in to its place.
func (g *generator) keep(v *ssa.Value, r register) {
	g.move(g.operandOf(v.Place), direct(r), v.Class == ssa.Float)
}

// move copies a word or a float. From memory to memory, it passes through RDX.
func (g *generator) move(to, from operand, float bool) {
	switch {
	case to == from:
	case to.scale != 0 && from.scale != 0:
		g.emit(load64, rdx, from)
		g.emit(store64, rdx, to)
	case to.scale != 0 && float:
		g.emit(floatStore, from.base, to)
	case to.scale != 0:
		g.emit(store64, from.base, to)
	case float && from.scale != 0:
		g.emit(floatLoad, to.base, from)
	case float:
		g.emit(floatMove, to.base, from)
	default:
		g.emit(load64, to.base, from)
	}
}

// put copies v to an operand.
func (g *generator) put(to operand, v *ssa.Value) {
	if v.Class != ssa.Float && to.scale == 0 {
		g.copyWord(to.base, v)
	} else {
		g.move(to, g.word(v), v.Class == ssa.Float)
	}
}

// pass moves a jump's arguments to its target's parameters, as if all at once.
func (g *generator) pass(args, params []*ssa.Value) {
	type pending struct {
		to, from ssa.Place // from is Nowhere once the value has been set aside
		float    bool
	}
	var moves []pending
	for i, arg := range args {
		if arg.Block != nil && arg.Place != params[i].Place {
			moves = append(moves, pending{params[i].Place, arg.Place, arg.Class == ssa.Float})
		}
	}
	aside := map[bool]operand{false: direct(rax), true: direct(floatScratch)}
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m pending) bool {
			return !slices.ContainsFunc(moves, func(reader pending) bool { return reader.from == m.to })
		})
		if i < 0 { // only cycles are left
			g.move(aside[moves[0].float], g.operandOf(moves[0].from), moves[0].float)
			moves[0].from = ssa.Place{}
			continue
		}
		m := moves[i]
		from := aside[m.float]
		if m.from.Kind != ssa.Nowhere {
			from = g.operandOf(m.from)
		}
		g.move(g.operandOf(m.to), from, m.float)
		moves = slices.Delete(moves, i, i+1)
	}
	for i, arg := range args {
		if arg.Block == nil {
			g.put(g.operandOf(params[i].Place), arg)
		}
	}
}

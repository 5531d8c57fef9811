package amd64

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// The code that deals with Go: exits, helpers and the write barrier.

const (
	resultsField = unsafe.Offsetof(execmem.Scratch{}.Results)
	wordsField   = unsafe.Offsetof(execmem.Scratch{}.Words)
	savedField   = unsafe.Offsetof(execmem.Scratch{}.Saved)
)

// findPins leaves the address of the pins in R11. They move with the stack.
func (g *generator) findPins() {
	g.emit(load64, r11, at(rsp, execmem.PinsDistance))
	g.emit(alu(aluAdd), r11, direct(rsp))
}

// handOver puts values where Go looks for them: pointers in the pins, and the rest in the words.
func (g *generator) handOver(values []*ssa.Value) {
	if slices.ContainsFunc(values, isRef) {
		g.findPins()
	}
	pins := 0
	words := 0
	for _, v := range values {
		if v.Class == ssa.Ref {
			g.put(at(r11, 8*pins), v)
			pins++
		} else {
			g.put(g.scratch(wordsField, words), v)
			words++
		}
	}
	if pins > execmem.NumPins || words > execmem.NumSlots {
		g.err = ssa.ErrTooManyLive
	}
}

func isRef(v *ssa.Value) bool { return v.Class == ssa.Ref }

// exit returns the label of the code that takes e.
func (g *generator) exit(e *ssa.Exit) *label {
	if g.exits[e] == nil {
		g.exits[e] = g.newLabel()
		g.later = append(g.later, func() {
			g.bind(g.exits[e])
			g.handOver(e.Values)
			g.constant(rax, int64(g.ExitRequest(e)))
			g.ret()
		})
	}
	return g.exits[e]
}

func (g *generator) savedPlace(p ssa.Place) operand {
	if p.Kind == ssa.FloatRegister {
		return g.scratch(savedField, 16+p.Index)
	}
	return g.scratch(savedField, p.Index)
}

// goArguments holds where the routine that calls Go wants the arguments after the first.
var goArguments = func() (places []*ssa.Value) {
	for _, r := range []register{rcx, rdi, rsi} {
		places = append(places, &ssa.Value{Place: ssa.Place{Kind: ssa.WordRegister, Index: slices.Index(wordRegisters[:], r)}})
	}
	return places
}()

func (g *generator) callGo(v *ssa.Value) {
	var pinned []*ssa.Value
	for _, live := range v.Live {
		if isRef(live) {
			pinned = append(pinned, live)
		} else if live.Place.Kind != ssa.Slot {
			g.put(g.savedPlace(live.Place), live)
		}
	}
	g.handOver(pinned)
	if len(v.Args) > 1 {
		g.copyWord(r11, v.Args[1])
		g.pass(v.Args[2:], goArguments)
		g.emit(load64, rax, direct(r11))
	}
	g.copyWord(rdx, v.Args[0])
	g.emit(indirect, 2, at(rsp, execmem.CallGo))
	if v.Aux > 1 {
		g.emit(store64, r11, g.scratch(resultsField, 0))
		g.emit(store64, rcx, g.scratch(resultsField, 1))
	}
	if len(pinned) > 0 {
		g.findPins()
	}
	for i, live := range pinned {
		if live.Place.Kind != ssa.Slot {
			g.emit(load64, g.operandOf(live.Place).base, at(r11, 8*i))
		}
		g.emit(floatStore, zeros, at(r11, 8*i))
	}
	for _, live := range v.Live {
		if !isRef(live) && live.Place.Kind != ssa.Slot {
			g.move(g.operandOf(live.Place), g.savedPlace(live.Place), live.Class == ssa.Float)
		}
	}
	g.keep(v, rax)
}

// tellCollector precedes a store. The flag cannot change before the store is
// done, since that takes a stop of the world.
func (g *generator) tellCollector(v *ssa.Value) {
	flag, _ := execmem.Barrier()
	marking, back := g.newLabel(), g.newLabel()
	if fits32(int64(flag)) {
		g.bytes(0x83, 0x3c, 0x25) // cmp with the 32 bits at an absolute address
		g.int32(int32(flag))
	} else {
		g.constant(r11, int64(flag))
		g.emit(alu32Imm8, aluCmp, at(r11, 0))
	}
	g.bytes(0)
	g.jump(notEqual, marking)
	g.bind(back)
	g.later = append(g.later, func() {
		g.bind(marking)
		g.emit(lea, rdx, g.memory(v, v.Args[1:]))
		g.copyWord(rax, v.Args[0])
		g.call(g.barrier)
		g.jump(always, back)
	})
}

// barrierRoutine records that the word in RAX is about to replace the one at RDX.
func (g *generator) barrierRoutine() {
	_, routine := execmem.Barrier()
	record := g.newLabel()
	g.bind(g.barrier)
	g.emit(load64, rdx, at(rdx, 0))
	// Go ignores nil and words with a tag, so a pair of those need not be recorded.
	for _, r := range []register{rax, rdx} {
		g.emit(lea, r11, at(r, -1))
		g.shift(shiftShr, r11, 62)
		g.jump(equal, record)
	}
	g.ret()

	g.bind(record)
	for i := range g.floats { // Go's routine sometimes destroys them
		g.emit(floatStore, register(i), g.scratch(savedField, 16+i))
	}
	g.constant(r11, int64(routine))
	g.emit(indirect, 2, direct(r11))
	g.emit(store64, rax, at(r11, 0))
	g.emit(store64, rdx, at(r11, 8))
	for i := range g.floats {
		g.emit(floatLoad, register(i), g.scratch(savedField, 16+i))
	}
	g.ret()
}

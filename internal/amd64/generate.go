package amd64

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/ssa"
)

// R14, X15 and BP belong to Go. RAX, RDX, R11 and X14
// are for the use of one operation at a time.
const (
	threadRegister = r15
	frameRegister  = rbx

	zeros, floatScratch register = 15, 14
	numFloatRegisters            = 14

	stackGuardOffset = 16 // of stackguard0 in Go's g, which every Go prologue reads
)

var wordRegisters = [...]register{rsi, rdi, r8, r9, r10, r12, r13, rcx}

// Config says how the code fits into its surroundings.
type Config struct {
	// Scratch is the offset of the execmem.Scratch in a thread.
	Scratch int
	// ExitRequest returns what to ask of Go at an exit.
	ExitRequest func(*ssa.Exit) uint64
	// OmitBarriers makes wrong code, so that a test can show that it would notice.
	OmitBarriers bool
}

type generator struct {
	assembler
	Config
	blocks  []*label
	exits   map[*ssa.Exit]*label
	later   []func() // code that goes after all blocks
	barrier *label
	folded  *ssa.Value // the value that the next comparison computes itself
	floats  int        // how many vector registers hold values
	err     error
}

// Generate returns the machine code for f, and the offset of each block in it.
func Generate(f *ssa.Func, config Config) (code []byte, offsets []int, err error) {
	if err := f.Allocate(len(wordRegisters), numFloatRegisters, execmem.NumSlots); err != nil {
		return nil, nil, err
	}
	g := &generator{Config: config, exits: map[*ssa.Exit]*label{}}
	g.code = make([]byte, 0, 8*f.NumValues)
	g.barrier = g.newLabel()
	for range f.Blocks {
		g.blocks = append(g.blocks, g.newLabel())
	}
	order := append(layOut(f), nil)
	tops := loopTops(order[:len(order)-1])
	for i, b := range order[:len(order)-1] {
		if tops[b] {
			g.align()
		}
		g.block(b, order[i+1])
	}
	for i := 0; i < len(g.later); i++ {
		g.later[i]()
	}
	g.barrierRoutine()
	g.bytes(trap)
	for _, b := range f.Blocks {
		offsets = append(offsets, g.blocks[destination(b).ID].at)
	}
	return g.link(), offsets, g.err
}

func (g *generator) labelOf(b *ssa.Block) *label { return g.blocks[destination(b).ID] }

func (g *generator) block(b, next *ssa.Block) {
	if b.Receiver != nil && len(b.Preds) == 0 {
		g.receive(b.Receiver)
	}
	g.bind(g.blocks[b.ID])
	for _, v := range slices.Concat(b.Params, b.Values) {
		if v.Place.Kind == ssa.FloatRegister {
			g.floats = max(g.floats, v.Place.Index+1)
		}
	}
	for i := 0; i < len(b.Values); i++ {
		v := b.Values[i]
		if i+1 < len(b.Values) && g.fuse(v, b.Values[i+1]) {
			i++
			continue
		} else if i+1 < len(b.Values) && foldsInto(v, b.Values[i+1]) {
			g.folded = v
			continue
		}
		switch v.Op {
		case ssa.Jump:
			g.pass(v.Args, b.Succs[0].Params)
			g.goTo(b.Succs[0], next)
		case ssa.Branch:
			cond, yes, no := v.Cond, b.Succs[0], b.Succs[1]
			if destination(yes) == next || no.Cold {
				cond, yes, no = cond.Not(), no, yes
			}
			g.jumpIf(cond, v.Args, g.labelOf(yes))
			g.goTo(no, next)
		default:
			g.value(v)
		}
	}
}

func (g *generator) goTo(b, next *ssa.Block) {
	if destination(b) != next {
		g.jump(always, g.labelOf(b))
	}
}

var (
	aluOps   = map[ssa.Op]register{ssa.Add: aluAdd, ssa.Sub: aluSub, ssa.And: aluAnd, ssa.Or: aluOr, ssa.Xor: aluXor, ssa.AddChecked: aluAdd, ssa.SubChecked: aluSub}
	shiftOps = map[ssa.Op]register{ssa.Shl: shiftShl, ssa.Sar: shiftSar, ssa.Shr: shiftShr, ssa.Rotate: shiftRol}
	bitScans = map[ssa.Op]opcode{ssa.LowestBit: lowestBit, ssa.HighestBit: highestBit}
	loads    = [...]opcode{1: load8, 2: load16, 4: load32, 8: load64}
	stores   = [...]opcode{1: store8, 4: store32, 8: store64}
	floatOps = map[ssa.Op]opcode{ssa.FAdd: floatAdd, ssa.FSub: floatSub, ssa.FMul: floatMul, ssa.FDiv: floatDiv}
)

func (g *generator) value(v *ssa.Value) {
	switch v.Op {
	case ssa.Address:
		g.address(g.target(v), g.resumption(v.Target))
		g.keep(v, g.target(v))
	case ssa.Add, ssa.Sub, ssa.And, ssa.Or, ssa.Xor, ssa.Mul, ssa.AddChecked, ssa.SubChecked, ssa.MulChecked:
		g.arithmetic(v)
	case ssa.Shl, ssa.Sar, ssa.Shr, ssa.Rotate:
		g.shiftValue(v)
	case ssa.Div:
		g.copyWord(rax, v.Args[0])
		g.bytes(0x48, 0x99) // cqo
		g.emit(unary, 7, g.word(v.Args[1]))
		g.keep(v, rax)
	case ssa.MulHigh:
		g.copyWord(rax, v.Args[0])
		g.emit(unary, 4, g.word(v.Args[1]))
		g.keep(v, rdx)
	case ssa.LowestBit, ssa.HighestBit:
		g.emit(bitScans[v.Op], g.target(v), direct(g.inRegister(v.Args[0], rax)))
		g.keep(v, g.target(v))
	case ssa.Select:
		g.choose(v)
	case ssa.Cast, ssa.IntToFloat, ssa.FloatToInt:
		g.convert(v)
	case ssa.FAdd, ssa.FSub, ssa.FMul, ssa.FDiv, ssa.FSqrt:
		g.floatArithmetic(v)
	case ssa.Load:
		g.emit(loads[v.Width], g.target(v), g.memory(v, v.Args))
		g.keep(v, g.target(v))
	case ssa.Store, ssa.StoreSeen:
		g.store(v)
	case ssa.Guard:
		g.jumpIf(v.Cond.Not(), v.Args, g.exit(v.Exit))
	case ssa.Helper, ssa.Call:
		if v.Box != nil {
			g.box(v)
		} else {
			g.callGo(v)
		}
	case ssa.SideExit:
		g.jump(always, g.exit(v.Exit))
	case ssa.Leave:
		g.constant(rax, v.Aux)
		g.ret()
	case ssa.Transfer:
		g.copyWord(frameRegister, v.Args[1])
		g.emit(indirect, 4, g.word(v.Args[0]))
	case ssa.Deliver:
		g.copyWord(frameRegister, v.Args[1])
		g.copyWord(rax, v.Args[2])
		g.emit(lea, r11, at(g.inRegister(v.Args[0], r11), -receiverSize))
		g.emit(indirect, 4, direct(r11))
	}
}

// receiverSize is the length of the code that precedes the address of a block with a Receiver, and takes a word in RAX.
const receiverSize = 12

func (g *generator) box(v *ssa.Value) {
	slow, done := g.newLabel(), g.newLabel()
	g.copyWord(rax, v.Args[1])
	g.emit(alu(aluCmp), rax, g.literal(v.Box.Below))
	g.jump(notBelow, slow)
	g.emit(alu(aluAdd), rax, g.literal(v.Box.Plus))
	g.keep(v, rax)
	g.jump(always, done)
	g.bind(slow)
	g.callGo(v)
	g.bind(done)
}

func (g *generator) receive(r *ssa.Receiver) {
	g.bytes(0x48, 0x89, 0x83) // a store at a 32-bit offset from RBX
	if g.int32(int32(r.Offset)); r.Then != nil {
		g.jump(always, g.labelOf(r.Then))
	} else {
		g.bytes(0x0f, 0x1f, 0x44, 0, 0) // nop
	}
}

// resumption returns the label for the Address of b. Where other blocks may run on into b, its receiver stands apart.
func (g *generator) resumption(b *ssa.Block) *label {
	if b.Receiver == nil || len(b.Preds) == 0 {
		return g.labelOf(b)
	}
	apart := g.newLabel()
	g.later = append(g.later, func() {
		g.receive(b.Receiver)
		g.bind(apart)
		g.jump(always, g.labelOf(b))
	})
	return apart
}

// accumulator returns the register to compute v in, starting from its first argument.
func (g *generator) accumulator(v *ssa.Value) register {
	r := g.target(v)
	// An exit needs the operands as they were.
	if v.Exit != nil || v.Args[1] != v.Args[0] && v.Args[1].Place == v.Place {
		r = rax
	}
	g.copyWord(r, v.Args[0])
	return r
}

func (g *generator) arithmetic(v *ssa.Value) {
	if a, b := v.Args[0], v.Args[1]; v.Op == ssa.Add && a.Place != v.Place && a.Place.Kind == ssa.WordRegister && b.Op == ssa.Const && fits32(b.Aux) {
		g.emit(lea, g.target(v), at(g.word(a).base, int(b.Aux)))
		g.keep(v, g.target(v))
		return
	}
	if a, b := v.Args[0], v.Args[1]; v.Op == ssa.Mul && b.Op == ssa.Const && (b.Aux == 3 || b.Aux == 5) {
		o := at(g.inRegister(a, rax), 0)
		o.index, o.scale = o.base, uint8(b.Aux-1)
		g.emit(lea, g.target(v), o)
		g.keep(v, g.target(v))
		return
	}
	r, b := g.accumulator(v), v.Args[1]
	if v.Op == ssa.Mul || v.Op == ssa.MulChecked {
		g.emit(multiply, r, g.word(b))
	} else {
		g.combine(aluOps[v.Op], r, b)
	}
	if v.Exit != nil {
		g.jump(overflow, g.exit(v.Exit))
	}
	g.keep(v, r)
}

func (g *generator) combine(operation, r register, b *ssa.Value) {
	if b.Op == ssa.Const && fits32(b.Aux) {
		g.immediate(operation, direct(r), int32(b.Aux))
	} else {
		g.emit(alu(operation), r, g.word(b))
	}
}

func (g *generator) shiftValue(v *ssa.Value) {
	if count := v.Args[1]; count.Op == ssa.Const {
		r := g.accumulator(v)
		g.shift(shiftOps[v.Op], r, count.Aux)
		g.keep(v, r)
		return
	}
	g.copyWord(rax, v.Args[0])
	g.emit(load64, rdx, direct(rcx))
	g.copyWord(rcx, v.Args[1])
	g.emit(shiftCL, shiftOps[v.Op], direct(rax))
	g.emit(load64, rcx, direct(rdx))
	g.keep(v, rax)
}

func (g *generator) convert(v *ssa.Value) {
	a := v.Args[0]
	switch r := g.target(v); {
	case v.Op == ssa.IntToFloat:
		g.emit(floatXor, r, direct(r)) // the conversion would otherwise wait for the old value
		g.emit(intToFloat, r, g.word(a))
	case v.Op == ssa.FloatToInt:
		g.emit(floatToInt, r, g.word(a))
	case v.Class == ssa.Float:
		g.emit(bitsToFloat, r, g.word(a))
	case a.Place.Kind == ssa.FloatRegister:
		g.emit(floatToBits, register(a.Place.Index), direct(r))
	default:
		g.copyWord(r, a)
	}
	g.keep(v, g.target(v))
}

func (g *generator) floatArithmetic(v *ssa.Value) {
	r, last := g.target(v), v.Args[len(v.Args)-1]
	if last != v.Args[0] && last.Place == v.Place {
		r = floatScratch
	}
	if g.copyFloat(r, v.Args[0]); v.Op == ssa.FSqrt {
		g.emit(floatSqrt, r, direct(r))
	} else {
		g.emit(floatOps[v.Op], r, g.word(last))
	}
	g.keep(v, r)
}

// memory returns the operand of a load or store, whose base and index are given. It may use R11 and RDX.
func (g *generator) memory(v *ssa.Value, address []*ssa.Value) operand {
	o := at(g.inRegister(address[0], r11), int(v.Aux))
	if len(address) > 1 {
		o.index, o.scale = g.inRegister(address[1], rdx), v.Scale
	}
	return o
}

// fuse clears two neighbouring words at once, from Go's register of zeros, and reports whether that is what v and next do.
func (g *generator) fuse(v, next *ssa.Value) bool {
	clears := func(v *ssa.Value) bool {
		return v.Op == ssa.Store && v.Width == 8 && len(v.Args) == 2 && v.Args[0].Op == ssa.Const && v.Args[0].Aux == 0
	}
	if !clears(v) || !clears(next) || v.Args[1] != next.Args[1] || next.Aux != v.Aux+8 {
		return false
	}
	g.emit(vectorStore, zeros, g.memory(v, v.Args[1:]))
	return true
}

func (g *generator) store(v *ssa.Value) {
	x := v.Args[0]
	if v.Op == ssa.StoreSeen && !g.OmitBarriers {
		g.tellCollector(v)
	}
	if o := g.memory(v, v.Args[1:]); x.Op == ssa.Const && fits32(x.Aux) && v.Width == 8 {
		g.emit(storeImm, 0, o)
		g.int32(int32(x.Aux))
	} else {
		g.emit(stores[v.Width], g.inRegister(x, rax), o)
	}
}

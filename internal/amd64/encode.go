// Package amd64 turns SSA into x86-64 machine code.
package amd64

import "encoding/binary"

// register numbers a general or a vector register; the instruction decides which.
type register uint8

const (
	rax register = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	noIndex = rsp // as the encoding has it
)

// operand is a register, or the memory at base + index*scale + offset.
type operand struct {
	base, index register
	scale       uint8 // 0 for a register
	offset      int32
	literal     *label // in place of all the others, for a word among the code
}

func direct(r register) operand { return operand{base: r} }

func at(base register, offset int) operand {
	return operand{base: base, index: noIndex, scale: 1, offset: int32(offset)}
}

// opcode is an instruction that has a register and an operand.
type opcode struct {
	prefix byte
	wide   bool // 64-bit operands
	bytes  string
}

var (
	load64      = opcode{0, true, "\x8b"}
	load32      = opcode{0, false, "\x8b"}
	load16      = opcode{0, false, "\x0f\xb7"}
	load8       = opcode{0, false, "\x0f\xb6"}
	store64     = opcode{0, true, "\x89"}
	store32     = opcode{0, false, "\x89"}
	store8      = opcode{0, false, "\x88"}
	storeImm    = opcode{0, true, "\xc7"}
	lea         = opcode{0, true, "\x8d"}
	multiply    = opcode{0, true, "\x0f\xaf"}
	lowestBit   = opcode{0xf3, true, "\x0f\xbc"} // tzcnt, which older processors take for bsf
	highestBit  = opcode{0, true, "\x0f\xbd"}
	unary       = opcode{0, true, "\xf7"}  // 4: mul, 7: idiv
	indirect    = opcode{0, false, "\xff"} // 2: call, 4: jmp
	aluImm8     = opcode{0, true, "\x83"}
	aluImm32    = opcode{0, true, "\x81"}
	alu32Imm8   = opcode{0, false, "\x83"}
	shiftImm    = opcode{0, true, "\xc1"}
	bitTest     = opcode{0, true, "\x0f\xba"} // 4: bt
	compareWith = opcode{0, true, "\x39"}     // the operand comes first
	shiftCL     = opcode{0, true, "\xd3"}

	floatLoad    = opcode{0xf2, false, "\x0f\x10"}
	floatStore   = opcode{0xf2, false, "\x0f\x11"}
	vectorStore  = opcode{0, false, "\x0f\x11"}
	floatMove    = opcode{0, false, "\x0f\x28"}
	floatXor     = opcode{0, false, "\x0f\x57"}
	floatAdd     = opcode{0xf2, false, "\x0f\x58"}
	floatMul     = opcode{0xf2, false, "\x0f\x59"}
	floatSub     = opcode{0xf2, false, "\x0f\x5c"}
	floatDiv     = opcode{0xf2, false, "\x0f\x5e"}
	floatSqrt    = opcode{0xf2, false, "\x0f\x51"}
	floatCompare = opcode{0x66, false, "\x0f\x2e"}
	intToFloat   = opcode{0xf2, true, "\x0f\x2a"}
	floatToInt   = opcode{0xf2, true, "\x0f\x2c"}
	bitsToFloat  = opcode{0x66, true, "\x0f\x6e"}
	floatToBits  = opcode{0x66, true, "\x0f\x7e"}
)

// The operations that share the alu and shift opcodes, as their register field selects them.
const (
	aluAdd, aluOr, aluAnd, aluSub, aluXor, aluCmp register = 0, 1, 4, 5, 6, 7
	shiftRol, shiftShl, shiftShr, shiftSar        register = 0, 4, 5, 7
)

func alu(operation register) opcode {
	return opcode{0, true, "\x03\x0b\x13\x1b\x23\x2b\x33\x3b"[operation:][:1]}
}

// flags is a condition code. Flipping its lowest bit negates it.
type flags uint8

const (
	overflow, below, notBelow, equal, notEqual, above flags = 0, 2, 3, 4, 5, 7
	parity, less, notLess, notGreater, greater        flags = 10, 12, 13, 14, 15
	always                                            flags = 16
)

type label struct {
	at   int
	uses []int
}

type assembler struct {
	code   []byte
	labels []*label
	// literals holds the words that follow the code, and literalOrder their order.
	literals     map[int64]*label
	literalOrder []int64
}

// literal returns an operand that holds n.
func (a *assembler) literal(n int64) operand {
	if a.literals[n] == nil {
		if a.literals == nil {
			a.literals = map[int64]*label{}
		}
		a.literals[n], a.literalOrder = a.newLabel(), append(a.literalOrder, n)
	}
	return operand{scale: 1, literal: a.literals[n]}
}

func (a *assembler) bytes(b ...byte) { a.code = append(a.code, b...) }
func (a *assembler) int32(n int32)   { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(n)) }

func (a *assembler) emit(op opcode, r register, o operand) {
	if op.prefix != 0 {
		a.bytes(op.prefix)
	}
	rex := byte(r>>3<<2 | o.index>>3<<1 | o.base>>3)
	if op.wide {
		rex |= 8
	}
	if rex != 0 || op == store8 {
		a.bytes(0x40 | rex)
	}
	a.code = append(a.code, op.bytes...)
	field := byte(r & 7 << 3)
	if o.scale == 0 {
		a.bytes(0xc0 | field | byte(o.base&7))
		return
	}
	if o.literal != nil { // relative to the next instruction, so no immediate may follow
		a.bytes(field | 5)
		a.refer(o.literal)
		return
	}
	short := o.offset == int32(int8(o.offset))
	if field |= 0x80; short {
		field ^= 0xc0
	}
	if o.index != noIndex || o.base&7 == rsp {
		a.bytes(field|4, [...]byte{2: 0x40, 4: 0x80, 8: 0xc0}[o.scale]|byte(o.index&7<<3|o.base&7))
	} else {
		a.bytes(field | byte(o.base&7))
	}
	if short {
		a.bytes(byte(o.offset))
	} else {
		a.int32(o.offset)
	}
}

func fits32(n int64) bool { return n == int64(int32(n)) }

// constant loads n, and leaves the flags alone.
func (a *assembler) constant(r register, n int64) {
	switch {
	case n == int64(uint32(n)):
		if r >= r8 {
			a.bytes(0x41)
		}
		a.bytes(0xb8 | byte(r&7))
		a.int32(int32(n))
	case fits32(n):
		a.emit(storeImm, 0, direct(r))
		a.int32(int32(n))
	default:
		a.bytes(0x48|byte(r>>3), 0xb8|byte(r&7))
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
	}
}

func (a *assembler) immediate(operation register, o operand, n int32) {
	if n == int32(int8(n)) {
		a.emit(aluImm8, operation, o)
		a.bytes(byte(n))
	} else {
		a.emit(aluImm32, operation, o)
		a.int32(n)
	}
}

func (a *assembler) shift(operation, r register, n int64) {
	a.emit(shiftImm, operation, direct(r))
	a.bytes(byte(n))
}

func (a *assembler) newLabel() *label {
	a.labels = append(a.labels, new(label))
	return a.labels[len(a.labels)-1]
}

// align pads to the start of a cache line. A short loop that straddles two can take half as long again.
func (a *assembler) align() {
	const line, nop = 64, "\x0f\x1f\x84\x00\x00\x00\x00\x00"
	for len(a.code)%len(nop) != 0 {
		a.bytes(0x90)
	}
	for len(a.code)%line != 0 {
		a.code = append(a.code, nop...)
	}
}

func (a *assembler) bind(l *label) { l.at = len(a.code) }

func (a *assembler) refer(l *label) {
	l.uses = append(l.uses, len(a.code))
	a.int32(0)
}

func (a *assembler) jump(when flags, l *label) {
	if when == always {
		a.bytes(0xe9)
	} else {
		a.bytes(0x0f, 0x80|byte(when))
	}
	a.refer(l)
}

func (a *assembler) call(l *label) {
	a.bytes(0xe8)
	a.refer(l)
}

func (a *assembler) address(r register, l *label) {
	a.bytes(0x48|byte(r>>3<<2), 0x8d, byte(r&7<<3|5))
	a.refer(l)
}

func moveIf(when flags) opcode { return opcode{0, true, string([]byte{0x0f, 0x40 | byte(when)})} }

// trap ends the instructions, and fills the gap after them.
const trap = 0xcc

func (a *assembler) ret() { a.bytes(0xc3) }

// link returns the code, followed by its literals.
func (a *assembler) link() []byte {
	for _, n := range a.literalOrder {
		for len(a.code)%8 != 0 {
			a.bytes(trap)
		}
		a.bind(a.literals[n])
		a.code = binary.LittleEndian.AppendUint64(a.code, uint64(n))
	}
	for _, l := range a.labels {
		for _, use := range l.uses {
			binary.LittleEndian.PutUint32(a.code[use:], uint32(l.at-use-4))
		}
	}
	return a.code
}

package amd64

// An Assembler encodes instructions one by one, for generators that don't go through SSA.
// Operands are 64 bits wide unless a name says otherwise, and the destination comes first.
type Assembler struct{ a assembler }

type (
	// A Register is a general or a vector register; the instruction decides which.
	Register = register
	// An Operand is a register or a place in memory.
	Operand = operand
	// A Label is a place in the code.
	Label = *label
	// A Condition is a state of the flags.
	Condition = flags
)

// The registers that machine code may change.
const (
	RAX, RCX, RDX, RBX, RSI, RDI    = rax, rcx, rdx, rbx, rsi, rdi
	R8, R9, R10, R11, R12, R13, R15 = r8, r9, r10, r11, r12, r13, r15
)

// The conditions, of which all but Always compare signed numbers.
const (
	Equal, NotEqual, Less, NotLess, Greater, NotGreater, Always = equal, notEqual, less, notLess, greater, notGreater, always
)

// In returns a register as an operand.
func In(r Register) Operand { return direct(r) }

// At returns the memory at base + offset.
func At(base Register, offset int) Operand { return at(base, offset) }

// Indexed returns the memory at base + index*scale + offset.
func Indexed(base, index Register, scale uint8, offset int) Operand {
	return operand{base: base, index: index, scale: scale, offset: int32(offset)}
}

// An Instruction takes a register and an operand.
type Instruction = opcode

// The instructions for Do. Store and Store32 write to the operand, and the others to the register.
var (
	Load, Load32, LoadByte, LoadAddress, Store, Store32 = load64, load32, load8, lea, store64, store32
	Add, Subtract, And, Or, Compare                     = alu(aluAdd), alu(aluSub), alu(aluAnd), alu(aluOr), alu(aluCmp)

	LoadSigned32  = opcode{0, true, "\x63"}
	LoadIfGreater = opcode{0, true, "\x0f\x4f"}
	LowestBit     = opcode{0xf3, false, "\x0f\xbc"} // of a 32-bit operand that is not zero

	// These work on 16 bytes. All but VectorLoad need memory to be aligned.
	VectorLoad    = opcode{0xf3, false, "\x0f\x6f"}
	VectorAnd     = opcode{0x66, false, "\x0f\xdb"}
	VectorOr      = opcode{0x66, false, "\x0f\xeb"}
	VectorEqual   = opcode{0x66, false, "\x0f\x74"}
	VectorSigns   = opcode{0x66, false, "\x0f\xd7"}     // into a general register
	VectorShuffle = opcode{0x66, false, "\x0f\x38\x00"} // needs SSSE3
)

// Do emits an instruction.
func (a *Assembler) Do(in Instruction, r Register, o Operand) { a.a.emit(in, r, o) }

// Set loads n, and leaves the flags alone.
func (a *Assembler) Set(r Register, n int) { a.a.constant(r, int64(n)) }

// StoreInt stores n, which like the n of the following methods must fit 32 bits.
func (a *Assembler) StoreInt(o Operand, n int) {
	a.a.emit(storeImm, 0, o)
	a.a.int32(int32(n))
}

// AddInt adds n to o.
func (a *Assembler) AddInt(o Operand, n int) { a.a.immediate(aluAdd, o, int32(n)) }

// AndInt keeps the bits of o that n has.
func (a *Assembler) AndInt(o Operand, n int) { a.a.immediate(aluAnd, o, int32(n)) }

// XorInt flips the bits of o that n has.
func (a *Assembler) XorInt(o Operand, n int) { a.a.immediate(aluXor, o, int32(n)) }

// CompareInt compares o with n.
func (a *Assembler) CompareInt(o Operand, n int) { a.a.immediate(aluCmp, o, int32(n)) }

// Compare32 compares four bytes of memory with n.
func (a *Assembler) Compare32(o Operand, n uint32) {
	a.a.emit(opcode{0, false, "\x81"}, aluCmp, o)
	a.a.int32(int32(n))
}

// CompareByte compares a byte of memory with b.
func (a *Assembler) CompareByte(o Operand, b byte) {
	a.a.emit(opcode{0, false, "\x80"}, aluCmp, o)
	a.a.bytes(b)
}

// TestByte gives Equal if a byte of memory has none of the bits.
func (a *Assembler) TestByte(o Operand, bits byte) {
	a.a.emit(opcode{0, false, "\xf6"}, 0, o)
	a.a.bytes(bits)
}

// VectorShiftRight shifts each 16 bits of r.
func (a *Assembler) VectorShiftRight(r Register, n byte) {
	a.a.emit(opcode{0x66, false, "\x0f\x71"}, 2, direct(r))
	a.a.bytes(n)
}

// NewLabel returns a label, which Bind must place.
func (a *Assembler) NewLabel() Label { return a.a.newLabel() }

// Bind puts l before the next instruction, and returns its offset.
func (a *Assembler) Bind(l Label) int {
	a.a.bind(l)
	return l.at
}

// Address loads the address of l.
func (a *Assembler) Address(r Register, l Label) { a.a.address(r, l) }

// Jump goes to l if the condition holds.
func (a *Assembler) Jump(when Condition, l Label) { a.a.jump(when, l) }

// JumpTo goes to the address in o.
func (a *Assembler) JumpTo(o Operand) { a.a.emit(indirect, 4, o) }

// Return returns.
func (a *Assembler) Return() { a.a.ret() }

// Finish returns the code, followed by data at the label l, which is aligned for vectors.
func (a *Assembler) Finish(l Label, data []byte) []byte {
	for a.a.bytes(trap); len(a.a.code)%16 != 0; {
		a.a.bytes(trap)
	}
	a.a.bind(l)
	a.a.bytes(data...)
	return a.a.link()
}

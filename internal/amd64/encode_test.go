package amd64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
	"pgregory.net/rapid"
)

// form is what a decoder should make of an opcode.
type form struct {
	op                opcode
	name              x86asm.Op
	register, operand x86asm.Reg // the first of the registers that each can be
	stores            bool       // whether the operand comes first
}

var forms = []form{
	{load64, x86asm.MOV, x86asm.RAX, x86asm.RAX, false},
	{load32, x86asm.MOV, x86asm.EAX, x86asm.EAX, false},
	{store64, x86asm.MOV, x86asm.RAX, x86asm.RAX, true},
	{store32, x86asm.MOV, x86asm.EAX, x86asm.EAX, true},
	{lowestBit, x86asm.TZCNT, x86asm.RAX, x86asm.RAX, false},
	{highestBit, x86asm.BSR, x86asm.RAX, x86asm.RAX, false},
	{multiply, x86asm.IMUL, x86asm.RAX, x86asm.RAX, false},
	{alu(aluAdd), x86asm.ADD, x86asm.RAX, x86asm.RAX, false},
	{alu(aluOr), x86asm.OR, x86asm.RAX, x86asm.RAX, false},
	{alu(aluAnd), x86asm.AND, x86asm.RAX, x86asm.RAX, false},
	{alu(aluSub), x86asm.SUB, x86asm.RAX, x86asm.RAX, false},
	{alu(aluXor), x86asm.XOR, x86asm.RAX, x86asm.RAX, false},
	{alu(aluCmp), x86asm.CMP, x86asm.RAX, x86asm.RAX, false},
	{moveIf(less), x86asm.CMOVL, x86asm.RAX, x86asm.RAX, false},
	{moveIf(notBelow), x86asm.CMOVAE, x86asm.RAX, x86asm.RAX, false},
	{floatLoad, x86asm.MOVSD_XMM, x86asm.X0, x86asm.X0, false},
	{floatStore, x86asm.MOVSD_XMM, x86asm.X0, x86asm.X0, true},
	{floatMove, x86asm.MOVAPS, x86asm.X0, x86asm.X0, false},
	{floatXor, x86asm.XORPS, x86asm.X0, x86asm.X0, false},
	{floatAdd, x86asm.ADDSD, x86asm.X0, x86asm.X0, false},
	{floatSub, x86asm.SUBSD, x86asm.X0, x86asm.X0, false},
	{floatMul, x86asm.MULSD, x86asm.X0, x86asm.X0, false},
	{floatDiv, x86asm.DIVSD, x86asm.X0, x86asm.X0, false},
	{floatSqrt, x86asm.SQRTSD, x86asm.X0, x86asm.X0, false},
	{floatCompare, x86asm.UCOMISD, x86asm.X0, x86asm.X0, false},
	{intToFloat, x86asm.CVTSI2SD, x86asm.X0, x86asm.RAX, false},
	{floatToInt, x86asm.CVTTSD2SI, x86asm.RAX, x86asm.X0, false},
	{bitsToFloat, x86asm.MOVQ, x86asm.X0, x86asm.RAX, false},
	{floatToBits, x86asm.MOVQ, x86asm.X0, x86asm.RAX, true},
}

var anyRegister = rapid.Map(rapid.IntRange(0, 15), func(n int) register { return register(n) })

func decode(t *rapid.T, a *assembler) x86asm.Inst {
	instruction, err := x86asm.Decode(a.link(), 64)
	if err != nil || instruction.Len != len(a.code) {
		t.Fatalf("% x decodes as %v, of %d bytes: %v", a.code, instruction, instruction.Len, err)
	}
	return instruction
}

func TestOperandsDecodeAsTheyWereEncoded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, r := rapid.SampledFrom(forms).Draw(t, "form"), anyRegister.Draw(t, "register")
		o := operand{anyRegister.Draw(t, "base"), anyRegister.Draw(t, "index"), rapid.SampledFrom([]uint8{0, 1, 2, 4, 8}).Draw(t, "scale"), rapid.Int32().Draw(t, "offset"), nil}
		if o.scale == 0 {
			o = direct(o.base)
		}
		a := new(assembler)
		a.emit(f.op, r, o)
		instruction := decode(t, a)
		gotRegister, gotOperand := instruction.Args[0], instruction.Args[1]
		if f.stores {
			gotRegister, gotOperand = gotOperand, gotRegister
		}
		matches := gotOperand == f.operand+x86asm.Reg(o.base)
		if m, ok := gotOperand.(x86asm.Mem); ok {
			indexed := m.Index == x86asm.RAX+x86asm.Reg(o.index) && m.Scale == o.scale
			matches = m.Base == x86asm.RAX+x86asm.Reg(o.base) && int32(m.Disp) == o.offset && (indexed || o.index == noIndex && m.Index == 0)
		}
		if instruction.Op != f.name || gotRegister != f.register+x86asm.Reg(r) || !matches {
			t.Fatalf("%v of %d and %+v decodes as %v", f.name, r, o, instruction)
		}
	})
}

func TestConstantsLoadWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, n := anyRegister.Draw(t, "register"), rapid.Int64().Draw(t, "n")
		a := new(assembler)
		a.constant(r, n)
		instruction := decode(t, a)
		got := int64(instruction.Args[1].(x86asm.Imm))
		if instruction.Args[0] == x86asm.EAX+x86asm.Reg(r) {
			got = int64(uint32(got))
		} else if instruction.Args[0] != x86asm.RAX+x86asm.Reg(r) {
			t.Fatalf("loading register %d decodes as %v", r, instruction)
		}
		if got != n {
			t.Fatalf("loading %#x decodes as %v", n, instruction)
		}
	})
}

func TestJumpsReachTheirLabels(t *testing.T) {
	a := new(assembler)
	start, end := a.newLabel(), a.newLabel()
	a.bind(start)
	a.jump(overflow, end)
	a.call(start)
	a.jump(always, start)
	a.bind(end)
	got := strings.Join(strings.Fields(Disassemble(append([]byte{0x90}, a.link()...))), " ")
	if want := fmt.Sprintf("0 nop 1 jo %#x 7 call 0x1 c jmp 0x1", end.at+1); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package amd64

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// Disassemble lists machine code in Intel's syntax.
func Disassemble(code []byte) string {
	var out strings.Builder
	for at := 0; at < len(code) && code[at] != trap; {
		instruction, err := x86asm.Decode(code[at:], 64)
		if err != nil {
			fmt.Fprintf(&out, "%6x  (%v)\n", at, err)
			break
		}
		fmt.Fprintf(&out, "%6x  %s\n", at, x86asm.IntelSyntax(instruction, uint64(at), nil))
		at += instruction.Len
	}
	return out.String()
}

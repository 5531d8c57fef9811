//go:build !race

#include "textflag.h"

// Never NOSPLIT: the prologue honours preemption, and leaves the stack room for the write barrier.
TEXT ·Enter(SB), 0, $0-56
	MOVQ  code+0(FP), DX
	MOVQ  thread+8(FP), R15
	MOVQ  registers+16(FP), BX
	MOVQ  scratch+24(FP), CX
	MOVQ  pins+32(FP), SI
	MOVQ  SI, (CX)
	MOVQ  result+40(FP), AX
	MOVQ  (TLS), R14
	XORPS X15, X15
	CALL  DX
	MOVQ  AX, request+48(FP)
	RET

//go:build !race

#include "textflag.h"
#include "funcdata.h"

// Never NOSPLIT: the prologue honours preemption, and leaves the stack room for callGo and the write barrier.
TEXT ·Enter(SB), 0, $16-40
	NO_LOCAL_POINTERS
	MOVQ  pins+24(FP), SI
	SUBQ  SP, SI
	ADDQ  $8, SI
	MOVQ  SI, 0(SP)              // PinsDistance
	LEAQ  callGo<>(SB), SI
	MOVQ  SI, 8(SP)              // CallGo
	MOVQ  code+0(FP), DX
	MOVQ  thread+8(FP), R15
	MOVQ  registers+16(FP), BX
	MOVQ  (TLS), R14
	XORPS X15, X15
	CALL  DX
	MOVQ  AX, request+32(FP)
	RET

// callGo calls the Go function value in DX with the thread, AX, CX, DI and SI, and
// returns its results in AX, R11 and CX. Machine code's return address is off the
// stack meanwhile, so that Go sees a frame that Enter has called. The assembler
// must not count the pop and the push.
TEXT callGo<>(SB), NOSPLIT|NOFRAME, $0-0
	NO_LOCAL_POINTERS
	WORD  $0x5b41                // POPQ R11
	PUSHQ BP
	MOVQ  SP, BP
	ADJSP $64                    // the callee may spill its five arguments
	MOVQ  R11, 40(SP)
	MOVQ  BX, 48(SP)
	MOVQ  R15, 56(SP)
	MOVQ  AX, BX
	MOVQ  R15, AX
	MOVQ  (DX), R11
	CALL  R11
	MOVQ  BX, R11
	MOVQ  40(SP), DX
	MOVQ  48(SP), BX
	MOVQ  56(SP), R15
	ADJSP $-64
	POPQ  BP
	BYTE  $0x52                  // PUSHQ DX
	RET

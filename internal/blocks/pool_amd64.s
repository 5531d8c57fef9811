//go:build !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

#include "go_asm.h"
#include "textflag.h"

// RUNNING_PROC loads g.m.p.id into BX. Only Go code calls these functions, so R14 holds g.
#define RUNNING_PROC \
	MOVQ 48(R14), BX; \
	MOVQ 208(BX), BX; \
	MOVL (BX), BX

// TAKE returns a block of the pool whose index is in AX, or jumps to empty.
#define TAKE \
	RUNNING_PROC;                    \
	CMPQ  BX, $const_maxProcs;       \
	JAE   empty;                     \
	SHLQ  $const_poolShift, AX;      \
	LEAQ  ·pools(SB), CX;            \
	ADDQ  CX, AX;                    \
	SHLQ  $const_procShift, BX;      \
	ADDQ  AX, BX;                    \
	MOVQ  ·era+eras_current(SB), DX; \
	CMPQ  DX, pool_era(BX);          \
	JNE   empty;                     \
	MOVQ  run_loose(BX), AX;        \
	TESTQ AX, AX;                    \
	JNZ   loose;                     \
	MOVQ  run_next(BX), AX;         \
	MOVL  run_size(BX), CX;         \
	SUBL  $1, run_left(BX);         \
	JL    spent;                     \
	ADDQ  AX, CX;                    \
	MOVQ  CX, run_next(BX);         \
	MOVQ  AX, ret+8(FP);             \
	RET;                             \
loose:                               \
	MOVQ  (AX), CX;                  \
	MOVQ  CX, run_loose(BX);        \
	MOVQ  $0, (AX);                  \
	MOVQ  AX, ret+8(FP);             \
	RET;                             \
spent:                               \
	MOVL  $0, run_left(BX)

TEXT ·takeScanned(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), AX
	CMPQ AX, $const_maxWords
	JA   empty
	TAKE

empty:
	JMP ·refillScanned(SB)

TEXT ·takeUnscanned(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), AX
	CMPQ AX, $const_maxWords
	JA   empty
	ADDQ $const_unscannedPools, AX
	TAKE

empty:
	JMP ·refillUnscanned(SB)

TEXT ·takeKind(SB), NOSPLIT, $0-16
	MOVQ k+0(FP), AX
	MOVQ Kind_pool(AX), AX
	TAKE

empty:
	JMP ·refillKind(SB)

TEXT ·runningProc(SB), NOSPLIT, $0-8
	RUNNING_PROC
	MOVQ BX, ret+0(FP)
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ address+0(FP), AX
	MOVQ size+8(FP), CX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, CX
	JG         line
	RET

TEXT ·vendor(SB), NOSPLIT, $0-4
	XORL AX, AX
	CPUID
	MOVL BX, ret+0(FP)
	RET

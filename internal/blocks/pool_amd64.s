//go:build !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

#include "go_asm.h"
#include "textflag.h"

// RUNNING_PROC loads g.m.p.id into BX.
#define RUNNING_PROC \
	MOVQ (TLS), BX;   \
	MOVQ 48(BX), BX;  \
	MOVQ 208(BX), BX; \
	MOVL (BX), BX

// TAKE replaces AX, the index of a pool, by one of its blocks, or jumps to empty.
#define TAKE \
	RUNNING_PROC;                   \
	CMPQ  BX, $const_maxProcs;      \
	JAE   empty;                    \
	IMULQ $const_poolsPerProc, BX;  \
	ADDQ  AX, BX;                   \
	IMULQ $pool__size, BX;          \
	LEAQ  ·pools(SB), CX;           \
	ADDQ  CX, BX;                   \
	MOVQ  ·era+eras_current(SB), DX; \
	CMPQ  DX, pool_era(BX);         \
	JNE   empty;                    \
	MOVQ  pool_free(BX), CX;        \
	TESTQ CX, CX;                   \
	JZ    empty;                    \
	REP; BSFQ CX, AX;               \
	LEAQ  -1(CX), DX;               \
	ANDQ  DX, CX;                   \
	MOVQ  CX, pool_free(BX);        \
	IMULQ pool_size(BX), AX;        \
	ADDQ  pool_first(BX), AX

TEXT ·takeScanned(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), AX
	CMPQ AX, $const_maxWords
	JA   empty
	TAKE
	MOVQ AX, ret+8(FP)
	RET

empty:
	JMP ·refillScanned(SB)

TEXT ·takeUnscanned(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), AX
	CMPQ AX, $const_maxWords
	JA   empty
	ADDQ $const_unscannedPools, AX
	TAKE
	MOVQ AX, ret+8(FP)
	RET

empty:
	JMP ·refillUnscanned(SB)

TEXT ·takeKind(SB), NOSPLIT, $0-16
	MOVQ k+0(FP), AX
	MOVQ Kind_pool(AX), AX
	TAKE
	MOVQ AX, ret+8(FP)
	RET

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
	PREFETCHNTA (AX)
	ADDQ        $64, AX
	SUBQ        $64, CX
	JG          line
	RET

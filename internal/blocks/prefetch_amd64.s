//go:build !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ address+0(FP), AX
	MOVQ size+8(FP), CX

line:
	PREFETCHNTA (AX)
	ADDQ        $64, AX
	SUBQ        $64, CX
	JG          line
	RET

//go:build !purego

#include "textflag.h"

// func prefetch(table *uint64, size int, rows []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ table+0(FP), DI
	MOVQ size+8(FP), DX
	MOVQ rows_base+16(FP), SI
	MOVQ rows_len+24(FP), BX
	LEAQ -1(DI)(DX*1), R8
	XORL CX, CX
	JMP  test

next:
	MOVL       (SI)(CX*4), AX
	IMULQ      DX, AX
	PREFETCHT0 (DI)(AX*1)
	PREFETCHT0 (R8)(AX*1)
	INCQ       CX

test:
	CMPQ CX, BX
	JLT  next
	RET

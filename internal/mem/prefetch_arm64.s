//go:build !purego

#include "textflag.h"

// func prefetch(table *uint64, size int, rows []uint32)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVD table+0(FP), R0
	MOVD size+8(FP), R1
	MOVD rows_base+16(FP), R2
	MOVD rows_len+24(FP), R3
	SUB  $1, R1, R5
	CBZ  R3, done

next:
	MOVWU.P 4(R2), R4
	MUL     R1, R4, R4
	ADD     R0, R4, R4
	PRFM    (R4), PLDL2KEEP
	ADD     R5, R4, R4
	PRFM    (R4), PLDL2KEEP
	SUB     $1, R3
	CBNZ    R3, next

done:
	RET

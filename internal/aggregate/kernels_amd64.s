//go:build !purego

#include "textflag.h"

// Every loop here has the row in CX, the number of rows in BX, and ids in SI.

// func addIntsAsm(words []uint64, stride int, ids []uint32, values []int64)
TEXT ·addIntsAsm(SB), NOSPLIT, $0-80
	MOVQ words_base+0(FP), DI
	MOVQ stride+24(FP), R15
	MOVQ ids_base+32(FP), SI
	MOVQ ids_len+40(FP), BX
	MOVQ values_base+56(FP), R8
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MOVL (SI)(CX*4), R9
	MOVQ (R8)(CX*8), AX
	IMULQ R15, R9
	CQO
	ADDQ AX, (DI)(R9*8)
	ADCQ $0, DX
	JNE  carry

next:
	INCQ CX

test:
	CMPQ CX, BX
	JLT  row
	RET

carry:
	ADDQ DX, 8(DI)(R9*8)
	JMP  next

// ADD192 adds the signed DX:AX to the three words from word R9 of DI on.
#define ADD192 \
	MOVQ DX, R10; \
	SARQ $63, R10; \
	ADDQ AX, (DI)(R9*8); \
	ADCQ DX, 8(DI)(R9*8); \
	ADCQ R10, 16(DI)(R9*8)

// func addProductsAsm(words []uint64, stride int, ids []uint32, xs, ys []int64)
TEXT ·addProductsAsm(SB), NOSPLIT, $0-104
	MOVQ words_base+0(FP), DI
	MOVQ stride+24(FP), R15
	MOVQ ids_base+32(FP), SI
	MOVQ ids_len+40(FP), BX
	MOVQ xs_base+56(FP), R8
	MOVQ ys_base+80(FP), R11
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MOVL  (SI)(CX*4), R9
	IMULQ R15, R9
	MOVQ  (R8)(CX*8), AX
	IMULQ (R11)(CX*8)
	ADD192
	INCQ  CX

test:
	CMPQ CX, BX
	JLT  row
	RET

// MANTISSA sets AX to the mantissa of the float at R8, and R10 to its exponent
// less the first (in R12). It leaves the loop at one that is outside the
// window's count (in R13) and is not zero. R11 is the leading bit of a word.
#define MANTISSA \
	MOVQ  (R8)(CX*8), DX; \
	LEAQ  (DX)(DX*1), R10; \
	RORXQ $53, DX, AX; \
	ORQ   R11, AX; \
	SHRQ  $11, AX; \
	TESTQ R10, R10; \
	CMOVQEQ R10, AX; \
	SHRQ  $53, R10; \
	SUBQ  R12, R10; \
	CMPQ  R10, R13; \
	JCS   inside; \
	TESTQ AX, AX; \
	JNE   done

// func addWindowBMI2(words, tally []uint64, ids []uint32, values []float64, first, count, base, stride int) int
TEXT ·addWindowBMI2(SB), NOSPLIT, $0-136
	MOVQ words_base+0(FP), DI
	MOVQ tally_base+24(FP), R14
	MOVQ ids_base+48(FP), SI
	MOVQ ids_len+56(FP), BX
	MOVQ values_base+72(FP), R8
	MOVQ first+96(FP), R12
	MOVQ count+104(FP), R13
	MOVQ R12, R15
	SUBQ base+112(FP), R15
	MOVQ $0x8000000000000000, R11
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MANTISSA

inside:
	MOVL  (SI)(CX*4), R9
	IMULQ stride+120(FP), R9
	INCQ  (R14)(R9*8)
	ADDQ  R15, R10
	SARQ  $63, DX
	XORQ  DX, AX
	SUBQ  DX, AX
	MOVQ  AX, DX
	SHLXQ R10, AX, AX
	NOTQ  R10
	SARQ  $1, DX
	SARXQ R10, DX, DX
	ADD192
	INCQ  CX

test:
	CMPQ CX, BX
	JLT  row

done:
	MOVQ CX, ret+128(FP)
	RET

// func addSquaresBMI2(words []uint64, ids []uint32, values []float64, first, count, base, stride int) int
TEXT ·addSquaresBMI2(SB), NOSPLIT, $0-112
	MOVQ words_base+0(FP), DI
	MOVQ ids_base+24(FP), SI
	MOVQ ids_len+32(FP), BX
	MOVQ values_base+48(FP), R8
	MOVQ first+72(FP), R12
	MOVQ count+80(FP), R13
	MOVQ R12, R15
	SUBQ base+88(FP), R15
	MOVQ $0x8000000000000000, R11
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MANTISSA

inside:
	// With the term as R14:DX, its square is DX*DX + (2*R14*DX << 64) + (R14*R14 << 128).
	ADDQ  R15, R10
	SHLXQ R10, AX, DX
	NOTQ  R10
	SHRQ  $1, AX
	SHRXQ R10, AX, R14
	MOVL  (SI)(CX*4), R9
	IMULQ stride+96(FP), R9
	LEAQ  (DI)(R9*8), R9
	MULXQ DX, AX, R10
	ADDQ  AX, (R9)
	ADCQ  $0, R10
	LEAQ  (R14)(R14*1), AX
	MULXQ AX, AX, DX
	ADDQ  AX, R10
	ADCQ  $0, DX
	XCHGQ DX, R14
	MULXQ DX, AX, DX
	ADDQ  R14, AX
	ADCQ  $0, DX
	ADDQ  R10, 8(R9)
	ADCQ  AX, 16(R9)
	ADCQ  DX, 24(R9)
	JCS   carry

next:
	INCQ CX

test:
	CMPQ CX, BX
	JLT  row

done:
	MOVQ CX, ret+104(FP)
	RET

carry:
	INCQ 32(R9)
	JMP  next

// func lowerAsm(words []uint64, stride int, ids []uint32, values []int64, flip, negativeFlip int64) (unsets int)
TEXT ·lowerAsm(SB), NOSPLIT, $0-104
	MOVQ words_base+0(FP), DI
	MOVQ stride+24(FP), R15
	MOVQ ids_base+32(FP), SI
	MOVQ ids_len+40(FP), BX
	MOVQ values_base+56(FP), R8
	MOVQ flip+80(FP), R10
	MOVQ negativeFlip+88(FP), R11
	MOVQ $-0x7fffffffffffffff, R12
	XORL R13, R13
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MOVL (SI)(CX*4), R9
	IMULQ R15, R9
	MOVQ (R8)(CX*8), AX
	CQO
	ANDQ R11, DX
	XORQ R10, AX
	XORQ DX, AX
	LEAQ (AX)(R12*1), DX
	CMPQ DX, $1
	ADCQ $0, R13
	CMPQ AX, (DI)(R9*8)
	JLT  lesser

next:
	INCQ CX

test:
	CMPQ CX, BX
	JLT  row
	MOVQ R13, unsets+96(FP)
	RET

lesser:
	MOVQ AX, (DI)(R9*8)
	JMP  next

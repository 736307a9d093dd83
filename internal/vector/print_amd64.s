//go:build !purego

#include "textflag.h"

#define SPLAT(word, x, y) \
	MOVQ         $word, AX; \
	VMOVQ        AX, x; \
	VPBROADCASTQ x, y

#define DIGIT_CONSTANTS \
	SPLAT(109951163, X5, Y5); \
	SPLAT(10000, X6, Y6); \
	SPLAT(0x147b147b147b147b, X7, Y7); \
	SPLAT(0x0064006400640064, X8, Y8); \
	SPLAT(0x199a199a199a199a, X9, Y9); \
	SPLAT(0x000a000a000a000a, X10, Y10); \
	SPLAT(0x3030303030303030, X11, Y11)

// DIGITS halves the digits in the low half of each word of Y0 three times, as
// exact.Digits8 does.
#define DIGITS \
	VPMULUDQ Y5, Y0, Y1; \
	VPSRLQ   $40, Y1, Y1; \
	VPMULUDQ Y6, Y1, Y2; \
	VPSUBQ   Y2, Y0, Y0; \
	VPSLLQ   $32, Y0, Y0; \
	VPOR     Y1, Y0, Y0; \
	VPMULHUW Y7, Y0, Y1; \
	VPSRLW   $3, Y1, Y1; \
	VPMULLW  Y8, Y1, Y2; \
	VPSUBW   Y2, Y0, Y0; \
	VPSLLD   $16, Y0, Y0; \
	VPOR     Y1, Y0, Y0; \
	VPMULHUW Y9, Y0, Y1; \
	VPMULLW  Y10, Y1, Y2; \
	VPSUBW   Y2, Y0, Y0; \
	VPSLLW   $8, Y0, Y0; \
	VPOR     Y1, Y0, Y0

// func printShortAVX2(views []View, values []int64) int
TEXT ·printShortAVX2(SB), NOSPLIT, $0-56
	MOVQ views_base+0(FP), DI
	MOVQ values_base+24(FP), SI
	MOVQ values_len+32(FP), BX
	ANDQ $-4, BX
	XORL CX, CX
	SPLAT(99999999, X4, Y4)
	DIGIT_CONSTANTS
	SPLAT(0x0001010101010101, X12, Y12)
	SPLAT(8, X13, Y13)
	VPXOR Y14, Y14, Y14
	JMP   test

four:
	VPERMQ   $0xd8, (SI)(CX*8), Y0
	VPMINUD  Y4, Y0, Y1
	VPXOR    Y0, Y1, Y1
	VPTEST   Y1, Y1
	JNE      done

	DIGITS

	// Y1 counts the leading zeros, the run of zero bytes at the bottom, up to seven.
	VPCMPEQB Y14, Y0, Y1
	VPCMPEQQ Y2, Y2, Y2
	VPSUBQ   Y2, Y1, Y2
	VPANDN   Y1, Y2, Y1
	VPAND    Y12, Y1, Y1
	VPSADBW  Y14, Y1, Y1
	VPOR     Y11, Y0, Y0
	VPSLLQ   $3, Y1, Y2
	VPSRLVQ  Y2, Y0, Y0
	VPSUBQ   Y1, Y13, Y1

	VPSLLQ      $32, Y0, Y2
	VPOR        Y1, Y2, Y2
	VPSRLQ      $32, Y0, Y0
	VPUNPCKLQDQ Y0, Y2, Y1
	VPUNPCKHQDQ Y0, Y2, Y2
	VMOVDQU     Y1, (DI)
	VMOVDQU     Y2, 32(DI)
	ADDQ        $64, DI
	ADDQ        $4, CX

test:
	CMPQ CX, BX
	JLT  four

done:
	VZEROUPPER
	MOVQ CX, ret+48(FP)
	RET

// RECIPE sets R to the offset of the recipe for the view at VIEW, whose digits
// that are printed have their bits in the low half of AX.
#define RECIPE(VIEW, R) \
	MOVWLZX AX, DX; \
	TZCNTL  DX, R10; \
	BSRL    DX, DX; \
	MOVL    (VIEW+4)(DI), R; \
	SHLL    $4, R; \
	ADDL    R10, R; \
	SHLL    $4, R; \
	ADDL    DX, R; \
	SHLL    $4, R

// func printHalvesAVX2(views []View, recipes *recipes, units uint64)
TEXT ·printHalvesAVX2(SB), NOSPLIT, $0-40
	MOVQ   views_base+0(FP), DI
	MOVQ   views_len+8(FP), BX
	MOVQ   recipes+24(FP), SI
	MOVQ   units+32(FP), CX
	IMUL3L $0x10001, CX, CX
	DIGIT_CONSTANTS
	SPLAT(0x7f7f7f7f7f7f7f7f, X12, Y12)
	VPXOR  Y14, Y14, Y14
	JMP    test

pair:
	VMOVDQU     (DI), Y0
	DIGITS
	VPCMPGTB    Y14, Y0, Y1
	VPMOVMSKB   Y1, AX
	ORL         CX, AX
	RECIPE(0, R8)
	SHRL        $16, AX
	RECIPE(16, R9)
	VMOVDQU     (SI)(R8*1), X1
	VINSERTI128 $1, (SI)(R9*1), Y1, Y1
	VPOR        Y11, Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPAND       Y12, Y1, Y2
	VPBLENDVB   Y1, Y2, Y0, Y0
	VMOVDQU     Y0, (DI)
	ADDQ        $32, DI

test:
	SUBQ $2, BX
	JGE  pair
	VZEROUPPER
	RET

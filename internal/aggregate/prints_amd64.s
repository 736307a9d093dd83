//go:build !purego

#include "textflag.h"

#define SPLAT(name, word) \
	DATA name<>+0(SB)/8, $word; \
	DATA name<>+8(SB)/8, $word; \
	DATA name<>+16(SB)/8, $word; \
	DATA name<>+24(SB)/8, $word; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SPLAT(lowByte, 0xff)
SPLAT(lowHalf, 0xffffffff)
SPLAT(minus, 0x2d)
SPLAT(one, 1)
SPLAT(eight, 8)
SPLAT(zeros, 0x3030303030303030)
SPLAT(points, 0x1e1e1e1e1e1e1e1e)
SPLAT(nines, 0x0909090909090909)
SPLAT(ones, 0x0101010101010101)
SPLAT(tens, 0x010a010a010a010a)
SPLAT(hundreds, 0x0001006400010064)
SPLAT(myriad, 10000)
SPLAT(twoTo52, 0x4330000000000000)

// VALUE turns the eight digits in each word of y into a float64. It uses Y15.
#define VALUE(y) \
	VPMADDUBSW tens<>(SB), y, y; \
	VPMADDWD   hundreds<>(SB), y, y; \
	VPSRLQ     $32, y, Y15; \
	VPMULUDQ   myriad<>(SB), y, y; \
	VPADDQ     Y15, y, y; \
	VPOR       twoTo52<>(SB), y, y; \
	VSUBPD     twoTo52<>(SB), y, y

// func readPrintsAVX2(floats []uint64, views []vector.View)
// It is shortPrint for four views at a time. Y8 gathers all ones for each fault.
TEXT ·readPrintsAVX2(SB), NOSPLIT, $0-48
	MOVQ     floats_base+0(FP), DI
	MOVQ     views_base+24(FP), SI
	MOVQ     views_len+32(FP), CX
	VPXOR    Y14, Y14, Y14
	VPCMPEQQ Y13, Y13, Y13
	JMP      test

four:
	// Y0: the first eight bytes. Y1: the length. Y2: all ones after a minus sign.
	VMOVDQU     (SI), Y2
	VMOVDQU     32(SI), Y3
	VPUNPCKLQDQ Y3, Y2, Y0
	VPUNPCKHQDQ Y3, Y2, Y3
	VPAND       lowHalf<>(SB), Y0, Y1
	VPSRLQ      $32, Y0, Y0
	VPSLLQ      $32, Y3, Y3
	VPOR        Y3, Y0, Y0
	VPCMPGTQ    eight<>(SB), Y1, Y8
	VPAND       lowByte<>(SB), Y0, Y2
	VPCMPEQQ    minus<>(SB), Y2, Y2
	VPAND       eight<>(SB), Y2, Y3
	VPSRLVQ     Y3, Y0, Y0
	VPADDQ      Y2, Y1, Y1

	// The first byte must be a digit, and 0 only if alone or before the point.
	VPXOR    zeros<>(SB), Y0, Y0
	VPAND    lowByte<>(SB), Y0, Y3
	VPSUBUSB nines<>(SB), Y3, Y4
	VPCMPGTQ Y14, Y4, Y4
	VPOR     Y4, Y8, Y8
	VPCMPEQQ Y14, Y3, Y3
	VPCMPGTQ one<>(SB), Y1, Y4
	VPAND    Y4, Y3, Y3
	VPCMPEQB points<>(SB), Y0, Y4
	VPSLLQ   $48, Y4, Y4
	VPCMPGTQ Y4, Y14, Y4
	VPANDN   Y3, Y4, Y3
	VPOR     Y3, Y8, Y8

	// Y0: the digits, aligned to the top. Y3: the point's byte. Y4: its low bit.
	VMOVDQU  eight<>(SB), Y3
	VPSUBQ   Y1, Y3, Y1
	VPSLLQ   $3, Y1, Y1
	VPSLLVQ  Y1, Y0, Y0
	VPCMPEQB points<>(SB), Y0, Y3
	VPANDN   Y0, Y3, Y0
	VPAND    ones<>(SB), Y3, Y4

	// All else must be digits; one point at most; and after it a last digit above 0.
	VPSUBUSB nines<>(SB), Y0, Y5
	VPADDQ   Y13, Y4, Y6
	VPAND    Y4, Y6, Y7
	VPOR     Y7, Y5, Y5
	VPCMPEQQ Y14, Y5, Y5
	VPXOR    Y13, Y5, Y5
	VPOR     Y5, Y8, Y8
	VPCMPEQQ Y14, Y4, Y7
	VPSRLQ   $56, Y0, Y5
	VPCMPEQQ Y14, Y5, Y5
	VPANDN   Y5, Y7, Y5
	VPOR     Y5, Y8, Y8

	// Close the digits before the point up over it. A 1 in its place is the divisor.
	VPANDN Y6, Y7, Y6
	VPAND  Y6, Y0, Y5
	VPANDN Y0, Y6, Y0
	VPSLLQ $8, Y5, Y5
	VPOR   Y5, Y0, Y0
	VPSRLQ $63, Y7, Y7
	VPSLLQ $56, Y7, Y7
	VPOR   Y7, Y4, Y4

	// -0 is no number's print.
	VPCMPEQQ Y14, Y0, Y5
	VPAND    Y2, Y5, Y5
	VPOR     Y5, Y8, Y8

	VALUE(Y0)
	VALUE(Y4)
	VDIVPD  Y4, Y0, Y0
	VPSLLQ  $63, Y2, Y2
	VPOR    Y2, Y0, Y0
	VPOR    Y8, Y0, Y0
	VPERMQ  $0xd8, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $64, SI
	ADDQ    $32, DI

test:
	SUBQ $4, CX
	JGE  four
	VZEROUPPER
	RET

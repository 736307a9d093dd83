//go:build !purego

#include "textflag.h"

// Each byte of the 32-bit lanes 0 to 3 gets the lane's lowest byte.
DATA lowBytes<>+0(SB)/8, $0x0404040400000000
DATA lowBytes<>+8(SB)/8, $0x0c0c0c0c08080808
GLOBL lowBytes<>(SB), RODATA|NOPTR, $16

DATA counting<>+0(SB)/8, $0x0706050403020100
GLOBL counting<>(SB), RODATA|NOPTR, $8

// func unpackAVX2(dst []uint32, src []byte, width int) uint32
//
// Each half of a register takes the bytes of four values. A shuffle gives each
// value the four bytes that it lies in; a shift and a mask finish it.
TEXT ·unpackAVX2(SB), NOSPLIT, $0-60
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), DX
	MOVQ src_base+24(FP), SI
	MOVQ width+48(FP), CX
	MOVQ CX, BX
	SHRQ $1, BX // the byte where the fifth value starts

	VMOVD          CX, X0
	VPBROADCASTD   X0, Y0
	VPCMPEQD       Y5, Y5, Y5
	VPSLLVD        Y0, Y5, Y3
	VPXOR          Y5, Y3, Y3 // the mask
	VPMOVZXBD      counting<>(SB), Y1
	VPMULLW        Y0, Y1, Y1 // each value's first bit
	VPSRLD         $29, Y5, Y2
	VPAND          Y1, Y2, Y2 // the shifts
	VPSRLD         $3, Y1, Y1
	VPSHUFD        $0, Y1, Y4
	VPSUBD         Y4, Y1, Y1 // each value's first byte in its half
	VBROADCASTI128 lowBytes<>(SB), Y4
	VPSHUFB        Y4, Y1, Y1
	VPBROADCASTD   counting<>(SB), Y4
	VPADDB         Y4, Y1, Y1 // the shuffle
	VPXOR          Y4, Y4, Y4 // the largest values

loop:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(BX*1), Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPSRLVD     Y2, Y0, Y0
	VPAND       Y3, Y0, Y0
	VMOVDQU     Y0, (DI)
	VPMAXUD     Y0, Y4, Y4
	ADDQ        CX, SI
	ADDQ        $32, DI
	SUBQ        $8, DX
	JG          loop

	VEXTRACTI128 $1, Y4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0x4e, X4, X0
	VPMAXUD      X0, X4, X4
	VPSHUFD      $0xb1, X4, X0
	VPMAXUD      X0, X4, X4
	VMOVD        X4, AX
	MOVL         AX, ret+56(FP)
	VZEROUPPER
	RET

// GATHER4 copies the entries of the four codes from number i on.
#define GATHER4(i) \
	MOVL         (4*i)(SI), AX; \
	MOVL         (4*i+4)(SI), BX; \
	MOVL         (4*i+8)(SI), R9; \
	MOVL         (4*i+12)(SI), R10; \
	VMOVQ        (R8)(AX*8), X0; \
	VPBROADCASTQ (R8)(BX*8), Y1; \
	VPBROADCASTQ (R8)(R9*8), Y2; \
	VPBROADCASTQ (R8)(R10*8), Y3; \
	VPBLENDD     $0x0c, Y1, Y0, Y0; \
	VPBLENDD     $0xc0, Y3, Y2, Y2; \
	VPBLENDD     $0xf0, Y2, Y0, Y0; \
	VMOVDQU      Y0, (8*i)(DI)

// func gatherAVX2(dst, entries []uint64, codes []uint32)
//
// The gather instruction is slow on AMD, and on Intel with recent microcode.
TEXT ·gatherAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), DX
	MOVQ entries_base+24(FP), R8
	MOVQ codes_base+48(FP), SI

loop:
	GATHER4(0)
	GATHER4(4)
	ADDQ $32, SI
	ADDQ $64, DI
	SUBQ $8, DX
	JG   loop
	VZEROUPPER
	RET

// func spreadAVX2(dst, src []uint32, present []byte, null uint32, sources *[256][8]int8)
TEXT ·spreadAVX2(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), DX
	MOVQ         src_base+24(FP), SI
	MOVQ         present_base+48(FP), BX
	MOVL         null+72(FP), AX
	MOVQ         sources+80(FP), R8
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2

loop:
	MOVBLZX   (BX), AX
	VPMOVSXBD (R8)(AX*8), Y1
	VPERMD    (SI), Y1, Y0
	VBLENDVPS Y1, Y2, Y0, Y0
	VMOVDQU   Y0, (DI)
	POPCNTL   AX, AX
	LEAQ      (SI)(AX*4), SI
	INCQ      BX
	ADDQ      $32, DI
	SUBQ      $8, DX
	JG        loop
	VZEROUPPER
	RET

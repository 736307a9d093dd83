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

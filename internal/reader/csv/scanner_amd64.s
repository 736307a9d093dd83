//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Both scanners follow classifier.scan, with these registers:
//
//	SI, R8  the next stride, and the chunk's end
//	DI      the next start to write
//	AX      separators, then all field ends
//	BX      LFs, then all row ends
//	CX, DX  quotes and CRs
//	R9      rows found
//	R10     all ones if the last stride ended inside quotes
//	R11     1 if it ended with a closing quote
//	R12     its separators, line breaks and quotes
//	R13     what was seen

#define BEGIN \
	ADDQ SI, R8   \
	XORL R9, R9   \
	XORL R10, R10 \
	XORL R11, R11 \
	MOVQ $-1, R12 \
	XORL R13, R13

#define SPLAT(value, x, y) \
	MOVL         value, AX \
	VMOVD        AX, x     \
	VPBROADCASTB x, y

#define NOTE(flag) \
	SETNE R14B      \
	NEGL  R14       \
	ANDL  flag, R14 \
	ORL   R14, R13

// QUOTES takes in R15 the LFs one byte further on. It adds lone CRs to BX and
// clears the bits of AX and BX that are inside quotes.
#define QUOTES \
	ANDNQ      DX, R15, R15    \
	ORQ        AX, DX          \
	ORQ        BX, DX          \
	ORQ        CX, DX          \
	ORQ        R15, BX         \
	VMOVQ      CX, X2          \
	VPCLMULQDQ $0, X9, X2, X2  \
	VMOVQ      X2, R15         \
	XORQ       R15, R10        \ // inside
	ANDNQ      AX, R10, AX     \
	ANDNQ      BX, R10, BX     \
	ANDNQ      CX, R10, R15    \ // closing quotes
	ANDQ       R10, CX         \ // opening quotes
	SARQ       $63, R10        \
	LEAQ       (R11)(R15*2), R14 \
	SHRQ       $63, R15        \
	MOVQ       R15, R11        \
	MOVQ       R14, R15        \ // bytes after closing quotes
	SHRQ       $63, R12        \
	LEAQ       (R12)(DX*2), R12 \
	ANDNQ      CX, R12, R12    \
	ANDNQ      R15, DX, R14    \
	ORQ        R12, R14        \
	NOTE($const_sawStray)      \
	TESTQ      CX, R15         \
	NOTE($const_sawEscape)     \
	MOVQ       DX, R12         \
	ORQ        BX, AX

#define MASK(low, high, wanted, mask) \
	VPCMPEQB  low, wanted, Y2  \
	VPCMPEQB  high, wanted, Y3 \
	VPMOVMSKB Y2, mask         \
	VPMOVMSKB Y3, R14          \
	SHLQ      $32, R14         \
	ORQ       R14, mask

// LIST8 writes the starts for the low byte of AX, with no branch to mispredict.
#define LIST8 \
	MOVBLZX   AX, CX          \
	SHRQ      $8, AX          \
	VPMOVZXBD (DX)(CX*8), Y2  \
	VPADDD    Y6, Y2, Y2      \
	VPADDD    Y7, Y6, Y6      \
	VMOVDQU   Y2, (DI)        \
	POPCNTL   CX, CX          \
	LEAQ      (DI)(CX*4), DI

// func scanAVX2(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int)
TEXT ·scanAVX2(SB), NOSPLIT, $0-80
	MOVQ chunk_base+0(FP), SI
	MOVQ chunk_len+8(FP), R8
	MOVQ starts_base+32(FP), DI
	BEGIN
	MOVBLZX separator+28(FP), BX
	SPLAT(BX, X10, Y10)
	SPLAT($'\n', X11, Y11)
	SPLAT($'\r', X12, Y12)
	SPLAT($const_quote, X13, Y13)
	VPCMPEQB     X9, X9, X9
	VPXOR        Y8, Y8, Y8   // all bytes, ORed
	MOVL         $8, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	MOVL         offset+24(FP), AX
	INCL         AX
	VMOVD        AX, X6
	VPBROADCASTD X6, Y6       // the start that follows the next byte
	JMP          more

next:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	VPOR    Y0, Y8, Y8
	VPOR    Y1, Y8, Y8
	MASK(Y0, Y1, Y10, AX)
	MASK(Y0, Y1, Y11, BX)
	VPCMPEQB  Y0, Y12, Y2
	VPCMPEQB  Y1, Y12, Y3
	VPCMPEQB  Y0, Y13, Y4
	VPCMPEQB  Y1, Y13, Y5
	VPOR      Y2, Y3, Y2
	VPOR      Y4, Y5, Y4
	VPOR      Y2, Y4, Y2
	VPMOVMSKB Y2, CX
	ORQ       R10, CX
	ORQ       R11, CX
	JNE       quotes
	ORQ       BX, AX
	MOVQ      AX, R12

list:
	POPCNTQ BX, BX
	ADDQ    BX, R9
	LEAQ    ·bitPlaces(SB), DX
	LIST8
	LIST8
	LIST8
	LIST8
	LIST8
	LIST8
	LIST8
	LIST8
	ADDQ    $const_stride, SI

more:
	CMPQ      SI, R8
	JB        next
	VPMOVMSKB Y8, AX
	TESTL     AX, AX
	NOTE($const_sawNonASCII)
	SUBQ      starts_base+32(FP), DI
	SHRQ      $2, DI
	MOVQ      DI, fields+56(FP)
	MOVQ      R9, rows+64(FP)
	MOVQ      R13, saw+72(FP)
	VZEROUPPER
	RET

quotes:
	MASK(Y0, Y1, Y13, CX)
	MASK(Y0, Y1, Y12, DX)
	MASK(1(SI), 33(SI), Y11, R15)
	QUOTES
	JMP list

DATA places<>+0(SB)/8, $0x0706050403020100
DATA places<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA places<>+16(SB)/8, $0x1716151413121110
DATA places<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA places<>+32(SB)/8, $0x2726252423222120
DATA places<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA places<>+48(SB)/8, $0x3736353433323130
DATA places<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL places<>(SB), RODATA|NOPTR, $64

#define LIST16(places, at) \
	VPMOVZXBD places, Z3 \
	VPADDD    Z6, Z3, Z3 \
	VMOVDQU32 Z3, at(DI)

// func scanAVX512(chunk []byte, offset uint32, separator byte, starts []uint32) (fields, rows, saw int)
TEXT ·scanAVX512(SB), NOSPLIT, $0-80
	MOVQ chunk_base+0(FP), SI
	MOVQ chunk_len+8(FP), R8
	MOVQ starts_base+32(FP), DI
	BEGIN
	MOVBLZX separator+28(FP), BX
	SPLAT(BX, X10, Z10)
	SPLAT($'\n', X11, Z11)
	SPLAT($'\r', X12, Z12)
	SPLAT($const_quote, X13, Z13)
	VPCMPEQB     X9, X9, X9
	VPXORQ       Z8, Z8, Z8
	VMOVDQU64    places<>(SB), Z5
	MOVL         $const_stride, AX
	VPBROADCASTD AX, Z7
	MOVL         offset+24(FP), AX
	INCL         AX
	VPBROADCASTD AX, Z6
	JMP          more

next:
	VMOVDQU64 (SI), Z0
	VPORQ     Z0, Z8, Z8
	VPCMPEQB  Z0, Z10, K1
	VPCMPEQB  Z0, Z11, K2
	VPCMPEQB  Z0, Z12, K3
	VPCMPEQB  Z0, Z13, K4
	KMOVQ     K1, AX
	KMOVQ     K2, BX
	KORTESTQ  K3, K4
	JNE       quotes
	MOVQ      R10, CX
	ORQ       R11, CX
	JNE       quotes
	ORQ       BX, AX
	MOVQ      AX, R12

list:
	POPCNTQ     BX, BX
	ADDQ        BX, R9
	KMOVQ       AX, K1
	VMOVDQA64   Z5, Z2
	VPCOMPRESSB Z5, K1, Z2
	POPCNTQ     AX, AX
	LIST16(X2, 0)
	CMPL        AX, $16
	JA          many

listed:
	LEAQ   (DI)(AX*4), DI
	VPADDD Z7, Z6, Z6
	ADDQ   $const_stride, SI

more:
	CMPQ     SI, R8
	JB       next
	VPMOVB2M Z8, K1
	KORTESTQ K1, K1
	NOTE($const_sawNonASCII)
	SUBQ     starts_base+32(FP), DI
	SHRQ     $2, DI
	MOVQ     DI, fields+56(FP)
	MOVQ     R9, rows+64(FP)
	MOVQ     R13, saw+72(FP)
	VZEROUPPER
	RET

many:
	VEXTRACTI32X4 $1, Z2, X4
	LIST16(X4, 64)
	CMPL          AX, $32
	JBE           listed
	VEXTRACTI32X4 $2, Z2, X4
	LIST16(X4, 128)
	VEXTRACTI32X4 $3, Z2, X4
	LIST16(X4, 192)
	JMP           listed

quotes:
	VPCMPEQB 1(SI), Z11, K2
	KMOVQ    K4, CX
	KMOVQ    K3, DX
	KMOVQ    K2, R15
	QUOTES
	JMP      list

// func simpleTextAVX2(text []byte) bool
TEXT ·simpleTextAVX2(SB), NOSPLIT, $0-25
	MOVQ  text_base+0(FP), SI
	MOVQ  text_len+8(FP), R8
	MOVB  $1, ret+24(FP)
	TESTQ R8, R8
	JEQ   done
	ADDQ  SI, R8
	CMPB  (SI), $-0x40
	SETGE ret+24(FP)
	JLT   done
	SPLAT($0xc0, X10, Y10)
	SPLAT($0xc2, X11, Y11)
	SPLAT($0xcc, X12, Y12)
	SPLAT($0xd1, X13, Y13)
	SPLAT($1, X9, Y9)
	VPXOR Y8, Y8, Y8 // has a high bit wherever a byte is wrong

next:
	VMOVDQU  (SI), Y0
	VPCMPGTB Y11, Y0, Y1
	VPCMPGTB Y0, Y12, Y2
	VPAND    Y1, Y2, Y1
	VPOR     Y9, Y0, Y2
	VPCMPEQB Y13, Y2, Y2
	VPOR     Y2, Y1, Y1     // simple leads
	VPCMPGTB 1(SI), Y10, Y2 // bytes before continuations
	VPXOR    Y1, Y2, Y2
	VPADDB   Y0, Y0, Y3
	VPAND    Y0, Y3, Y3     // all leads
	VPXOR    Y1, Y3, Y3
	VPOR     Y2, Y3, Y2
	VPOR     Y2, Y8, Y8
	ADDQ     $32, SI
	CMPQ     SI, R8
	JB       next
	VPMOVMSKB Y8, AX
	TESTL    AX, AX
	SETEQ    ret+24(FP)
	VZEROUPPER

done:
	RET

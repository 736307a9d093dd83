//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define MAX_WINDOW 1024 // bytes of input; the frame holds two for each

#define TABLES R8
#define OUT DI
#define OUT_START R9
#define OUT_END R10
#define WINDOW SI
#define IN_END R11
#define AT BX // the tag's place in the window
#define SIZE R12 // of the window
#define TAG AX
#define OFFSET DX
#define FROM CX
#define LENGTH R13

// Each byte's place in a vector, plus the tag's own byte.
DATA places<>+0(SB)/8, $0x0807060504030201
DATA places<>+8(SB)/8, $0x100f0e0d0c0b0a09
GLOBL places<>(SB), RODATA|NOPTR, $16

#define WORDS(value, x, y) MOVL value, AX; VMOVD AX, x; VPBROADCASTW x, y

// func decodeSnappyAVX2(s *snappyDecoder, dst, tags []byte) bool
//
// The input is taken a window at a time. The frame holds, for each byte of the
// window, where the next tag would be if that byte were one, so that going from
// tag to tag takes a single load.
TEXT ·decodeSnappyAVX2(SB), $2048-57
	MOVQ s+0(FP), TABLES
	MOVQ dst_base+8(FP), OUT
	MOVQ OUT, OUT_START
	MOVQ dst_len+16(FP), OUT_END
	ADDQ OUT, OUT_END
	MOVQ tags_base+32(FP), WINDOW
	MOVQ tags_len+40(FP), IN_END
	ADDQ WINDOW, IN_END
	XORL AT, AT
	WORDS($1, X5, Y5)
	WORDS($3, X6, Y6)
	WORDS($16, X7, Y7)
	VPXOR Y8, Y8, Y8

window:
	ADDQ AT, WINDOW
	MOVQ IN_END, SIZE
	SUBQ WINDOW, SIZE
	JLE  end
	MOVL $MAX_WINDOW, AX
	CMPQ SIZE, AX
	CMOVQGT AX, SIZE
	VPMOVZXBW places<>(SB), Y4
	XORL AT, AT

index:
	// A literal's tag is followed by tag>>2 + 1 bytes, a copy's by tag&3.
	VPMOVZXBW (WINDOW)(AT*1), Y0
	VPAND     Y6, Y0, Y1
	VPSRLW    $2, Y0, Y0
	VPADDW    Y5, Y0, Y0
	VPCMPEQW  Y8, Y1, Y2
	VPAND     Y2, Y0, Y0
	VPADDW    Y4, Y1, Y1
	VPADDW    Y1, Y0, Y0
	VMOVDQU   Y0, 0(SP)(AT*2)
	VPADDW    Y7, Y4, Y4
	ADDQ      $16, AT
	CMPQ      AT, SIZE
	JB        index
	XORL      AT, AT

	PCALIGN $64
tag:
	MOVBLZX (WINDOW)(AT*1), TAG
	MOVL    1(WINDOW)(AT*1), OFFSET
	ANDL    snappyDecoder_offsetMask(TABLES)(TAG*4), OFFSET
	ORL     snappyDecoder_offsetHigh(TABLES)(TAG*4), OFFSET
	MOVL    snappyDecoder_length(TABLES)(TAG*4), LENGTH
	MOVQ    OUT, FROM
	SUBQ    OFFSET, FROM
	CMPQ    FROM, OUT_START
	JLT     decline
	LEAQ    1(WINDOW)(AT*1), R14
	TESTB   $3, TAG
	CMOVQEQ R14, FROM
	CMPL    OFFSET, snappyDecoder_minOffset(TABLES)(TAG*4)
	JB      long
	VMOVDQU (FROM), Y0
	VMOVDQU Y0, (OUT)
	ADDQ    LENGTH, OUT

advance:
	MOVWLZX 0(SP)(AT*2), AT

check:
	CMPQ OUT, OUT_END
	JA   decline
	CMPQ AT, SIZE
	JB   tag
	JMP  window

long:
	TESTB $3, TAG
	JZ    literal
	TESTL OFFSET, OFFSET // also 0 for a copy with four bytes of offset
	JZ    decline
	CMPL  OFFSET, LENGTH
	JB    repeat

twoMoves:
	VMOVDQU (FROM), Y0
	VMOVDQU 32(FROM), Y1
	VMOVDQU Y0, (OUT)
	VMOVDQU Y1, 32(OUT)
	ADDQ    LENGTH, OUT
	JMP     advance

repeat:
	// The copy overlaps its own output: each move doubles the pattern.
	VMOVDQU (FROM), Y0
	VMOVDQU 32(FROM), Y1
	VMOVDQU Y0, (OUT)
	VMOVDQU Y1, 32(OUT)
	ADDQ    OFFSET, OUT
	SUBL    OFFSET, LENGTH
	ADDL    OFFSET, OFFSET
	CMPL    OFFSET, LENGTH
	JB      repeat
	JMP     twoMoves

literal:
	CMPL LENGTH, $60
	JBE  twoMoves

	// The length, less one, is in the next LENGTH-60 bytes.
	LEAQ -60(FROM)(LENGTH*1), R14
	MOVL (FROM), AX
	LEAL -480(LENGTH*8), CX
	MOVL $1, LENGTH
	SHLQ CX, LENGTH
	DECQ LENGTH
	ANDQ AX, LENGTH
	INCQ LENGTH
	MOVQ OUT, AX
	ADDQ LENGTH, OUT
	LEAQ (R14)(LENGTH*1), AT
	CMPQ OUT, OUT_END
	JA   decline
	CMPQ AT, IN_END
	JA   decline
	SUBQ WINDOW, AT

bulk:
	VMOVDQU (R14), Y0
	VMOVDQU 32(R14), Y1
	VMOVDQU Y0, (AX)
	VMOVDQU Y1, 32(AX)
	ADDQ    $64, R14
	ADDQ    $64, AX
	CMPQ    AX, OUT
	JB      bulk
	JMP     check

end:
	JNE  decline
	CMPQ OUT, OUT_END
	SETEQ ret+56(FP)
	VZEROUPPER
	RET

decline:
	MOVB $0, ret+56(FP)
	VZEROUPPER
	RET

//go:build !purego

#include "textflag.h"

// LANES defines a 32-byte constant with the same two words in each half.
#define LANES(name, low, high) \
	DATA name<>+0(SB)/8, $low; DATA name<>+8(SB)/8, $high; \
	DATA name<>+16(SB)/8, $low; DATA name<>+24(SB)/8, $high; \
	GLOBL name<>(SB), RODATA|NOPTR, $32
#define WORDS(name, word) LANES(name, word, word)

LANES(places, 0x0706050403020100, 0x0f0e0d0c0b0a0908)
LANES(markWeights, 0x4746454443424140, 0x4f4e4d4c4b4a4948)
LANES(minusFirst, 0x303030303030302d, 0x3030303030303030)
WORDS(zeroDigits, 0x3030303030303030)
WORDS(nines, 0x0909090909090909)
WORDS(eights, 0x0808080808080808)
WORDS(lastPlace, 0x0f0f0f0f0f0f0f0f)
WORDS(tens, 0x010a010a010a010a)
WORDS(hundreds, 0x0001006400010064)
WORDS(myriads, 0x0001271000012710)
WORDS(hundredMillion, 100000000)
WORDS(lengthBits, 0x00000000ffffffff)
WORDS(firstByte, 0x000000ff00000000)
WORDS(minusByte, 0x0000002d00000000)
WORDS(oneMark, 64)
WORDS(mostWeight, 127)
WORDS(maxInline, 12)
WORDS(one, 1)
WORDS(unreadRow, 0x8000000000000000)

// CLASSIFY turns two views into their digits, with zeros for all other bytes,
// and into weights whose sum is 0 for digits alone, 64 plus its place for one
// decimal mark, and over 127 for anything else.
#define CLASSIFY(views, weights) \
	VPSHUFB  Y15, views, Y4; \
	VPCMPGTB places<>(SB), Y4, Y4; \
	VPSRLDQ  $4, views, views; \
	VPCMPEQB Y14, views, weights; \
	VPCMPEQB minusFirst<>(SB), views, Y5; \
	VPSUBB   zeroDigits<>(SB), views, views; \
	VPMINUB  nines<>(SB), views, Y6; \
	VPCMPEQB Y6, views, Y6; \
	VPAND    Y6, views, views; \
	VPOR     weights, Y5, Y5; \
	VPOR     Y6, Y5, Y5; \
	VPANDN   Y4, Y5, Y5; \
	VPAND    markWeights<>(SB), weights, weights; \
	VPOR     Y5, weights, weights; \
	VPSADBW  Y15, weights, weights

// ALIGN moves the digits of two rows to their places among sixteen, given the
// place of the mark in every byte, and adds them up in fours.
#define ALIGN(digits, mark) \
	VPADDB     Y13, mark, mark; \
	VPMINSB    lastPlace<>(SB), mark, mark; \
	VPSHUFB    mark, digits, digits; \
	VPMADDUBSW tens<>(SB), digits, digits; \
	VPMADDWD   hundreds<>(SB), digits, digits

// func readShortAVX2(views []vector.View, mark byte, scale int, out []int64) bool
TEXT ·readShortAVX2(SB), NOSPLIT, $0-65
	MOVQ         views_base+0(FP), SI
	MOVQ         views_len+8(FP), CX
	MOVQ         out_base+40(FP), DI
	VPXOR        Y15, Y15, Y15
	VPXOR        Y10, Y10, Y10             // the rows not read
	MOVBLZX      mark+24(FP), AX
	VMOVQ        AX, X14
	VPBROADCASTB X14, Y14
	MOVQ         scale+32(FP), AX
	LEAQ         1(AX), BX
	VMOVQ        BX, X12
	VPBROADCASTQ X12, Y12                  // the most bytes from the mark on
	MOVQ         $16, BX
	SUBQ         AX, BX
	VMOVQ        BX, X11
	VPBROADCASTB X11, Y0
	VPBROADCASTQ X11, Y11                  // the most bytes before the mark
	VMOVDQU      places<>(SB), Y13
	VPSUBB       Y0, Y13, Y13
	VPCMPEQB     Y0, Y0, Y0
	VPCMPGTB     Y0, Y13, Y0
	VPSUBB       Y0, Y13, Y13              // where each digit is, from the mark
	JMP          more

four:
	VMOVDQU     (SI), Y0
	VMOVDQU     32(SI), Y1
	VPUNPCKLQDQ Y1, Y0, Y7                 // the heads of rows 0, 2, 1 and 3
	CLASSIFY(Y0, Y2)
	CLASSIFY(Y1, Y3)
	VPUNPCKLQDQ Y3, Y2, Y4
	VPUNPCKHQDQ Y3, Y2, Y2
	VPADDQ      Y4, Y2, Y2                 // weights
	VPAND       lengthBits<>(SB), Y7, Y3   // lengths
	VPAND       firstByte<>(SB), Y7, Y7
	VPCMPEQQ    minusByte<>(SB), Y7, Y7    // -1 for a negative row
	VPXOR       oneMark<>(SB), Y2, Y4
	VPMINUD     Y3, Y4, Y4                 // the place of the mark, or the length
	VPSHUFB     Y15, Y4, Y5
	VPSHUFB     eights<>(SB), Y4, Y6
	ALIGN(Y0, Y5)
	ALIGN(Y1, Y6)
	VPACKUSDW   Y1, Y0, Y0
	VPMADDWD    myriads<>(SB), Y0, Y0
	VPSRLQ      $32, Y0, Y1
	VPMULUDQ    hundredMillion<>(SB), Y0, Y0
	VPADDQ      Y1, Y0, Y0
	VPXOR       Y7, Y0, Y0
	VPSUBQ      Y7, Y0, Y0

	// Each of these is negative in a row that cannot be read.
	VPCMPGTQ  mostWeight<>(SB), Y2, Y8     // an odd byte
	VPCMPGTQ  maxInline<>(SB), Y3, Y9      // not inline
	VPSUBQ    Y4, Y11, Y5                  // too large
	VPSUBQ    Y4, Y3, Y6
	VPCMPGTQ  Y12, Y6, Y6                  // too many decimals
	VPCMPGTQ  Y15, Y2, Y2
	VPADDQ    Y7, Y3, Y3
	VPADDQ    Y2, Y3, Y3
	VPSUBQ    one<>(SB), Y3, Y3            // no digit
	VPOR      Y9, Y8, Y8
	VPOR      Y6, Y5, Y5
	VPOR      Y3, Y8, Y8
	VPOR      Y5, Y8, Y8
	VPOR      Y8, Y10, Y10
	VBLENDVPD Y8, unreadRow<>(SB), Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $32, DI

more:
	SUBQ      $4, CX
	JGE       four
	VMOVMSKPD Y10, AX
	TESTL     AX, AX
	SETEQ     ret+64(FP)
	VZEROUPPER
	RET

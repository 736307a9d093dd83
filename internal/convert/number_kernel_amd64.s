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
WORDS(ones, 0x0101010101010101)
WORDS(lowByte, 0xff)
WORDS(minusDigit, 0x1d)
WORDS(myriad, 10000)
WORDS(unreadRow, 0x8000000000000000)

// A window of 32 bytes into this keeps as many of the last bytes as its offset.
DATA lastBytes<>+32(SB)/8, $-1
DATA lastBytes<>+40(SB)/8, $-1
DATA lastBytes<>+48(SB)/8, $-1
DATA lastBytes<>+56(SB)/8, $-1
GLOBL lastBytes<>(SB), RODATA|NOPTR, $64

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

// func readTinyAVX2(views []vector.View, mark byte, factors *[8]uint32, out []int64) (rows int, all bool)
TEXT ·readTinyAVX2(SB), NOSPLIT, $0-73
	MOVQ         views_base+0(FP), SI
	MOVQ         views_len+8(FP), CX
	MOVQ         out_base+40(FP), DI
	MOVQ         factors+32(FP), AX
	VMOVDQU      (AX), Y13
	MOVBLZX      mark+24(FP), AX
	XORL         $0x30, AX
	VMOVQ        AX, X14
	VPBROADCASTB X14, Y14
	VPXOR        Y15, Y15, Y15
	VPCMPEQB     Y10, Y10, Y10             // the rows that were read
	VMOVDQU      oneMark<>(SB), Y12        // 64
	VMOVDQU      unreadRow<>(SB), Y11
	XORL         BX, BX
	JMP          more

four:
	VMOVDQU     (SI), Y0
	VMOVDQU     32(SI), Y1
	VPUNPCKLQDQ Y1, Y0, Y3
	VPAND       lengthBits<>(SB), Y3, Y3   // the lengths of rows 0, 2, 1 and 3
	VPSLLQ      $3, Y3, Y2
	VPSUBQ      Y2, Y12, Y2
	VTESTPD     Y2, Y2
	JNE         done
	VSHUFPS     $0x99, Y1, Y0, Y0          // their texts
	VPXOR       zeroDigits<>(SB), Y0, Y0
	VPAND       lowByte<>(SB), Y0, Y1
	VPCMPEQQ    minusDigit<>(SB), Y1, Y7   // -1 for a negative row
	VPAND       Y7, Y1, Y1
	VPXOR       Y1, Y0, Y0
	VPSLLVQ     Y2, Y0, Y0                 // at the top of their words

	// The digits before the mark move up into its place.
	VPCMPEQB  Y14, Y0, Y1
	VPCMPEQQ  Y15, Y1, Y6                  // -1 for a row with no mark
	VPSLLQ    $8, Y1, Y1
	VPAND     ones<>(SB), Y1, Y1
	VPSUBQ    Y1, Y15, Y1                  // the bytes after the mark
	VPOR      Y6, Y1, Y2
	VPSLLQ    $8, Y0, Y4
	VPBLENDVB Y2, Y0, Y4, Y0
	VPAND     ones<>(SB), Y1, Y1
	VPSADBW   Y15, Y1, Y1
	VPERMD    Y13, Y1, Y1                  // the factor for that many decimals

	VPSUBUSB   nines<>(SB), Y0, Y8
	VPCMPEQQ   Y15, Y8, Y8                 // only digits
	VPADDQ     Y7, Y3, Y3
	VPCMPGTQ   one<>(SB), Y3, Y4
	VPCMPGTQ   Y15, Y3, Y3
	VPAND      Y6, Y3, Y3
	VPOR       Y4, Y3, Y3                  // at least one
	VPAND      Y3, Y8, Y8
	VPSLLQ     $32, Y1, Y4
	VPCMPGTQ   Y15, Y4, Y4                 // not too many decimals
	VPAND      Y4, Y8, Y8
	VPAND      Y8, Y10, Y10
	VPMADDUBSW tens<>(SB), Y0, Y0
	VPMADDWD   hundreds<>(SB), Y0, Y0
	VPSRLQ     $32, Y0, Y2
	VPMULUDQ   myriad<>(SB), Y0, Y0
	VPADDQ     Y2, Y0, Y0
	VPMULUDQ   Y1, Y0, Y0
	VPXOR      Y7, Y0, Y0
	VPSUBQ     Y7, Y0, Y0
	VBLENDVPD  Y8, Y0, Y11, Y0
	VPERMQ     $0xd8, Y0, Y0
	VMOVDQU    Y0, (DI)(BX*8)
	ADDQ       $64, SI
	ADDQ       $4, BX

more:
	CMPQ BX, CX
	JLT  four

done:
	MOVQ      BX, rows+64(FP)
	VMOVMSKPD Y10, AX
	CMPL      AX, $15
	SETEQ     all+72(FP)
	VZEROUPPER
	RET

// func readLongAVX2(views []vector.View, data []byte, mark byte, out []exact.Number)
TEXT ·readLongAVX2(SB), NOSPLIT, $0-80
	MOVQ         views_base+0(FP), SI
	MOVQ         views_len+8(FP), R8
	MOVQ         data_base+24(FP), R9
	MOVQ         out_base+56(FP), DI
	MOVBLZX      mark+48(FP), AX
	VMOVQ        AX, X14
	VPBROADCASTB X14, Y14
	LEAQ         lastBytes<>(SB), R10
	LEAQ         33(R9), R11               // the lowest end with 33 bytes before it
	MOVQ         $10000000000000000, R12
	JMP          more

row:
	MOVL    (SI), CX                       // length
	MOVL    12(SI), BX
	ADDQ    R9, BX
	LEAQ    4(SI), AX
	XORL    R13, R13
	CMPQ    CX, $12
	CMOVQLE AX, BX
	CMOVQGT R11, R13
	ADDQ    CX, BX                         // the end of the text
	CMPQ    BX, R13
	JCS     refuse
	XORL    R13, R13
	CMPB    4(SI), $'-'
	SETEQ   R13
	SUBQ    R13, CX                        // length without the sign
	CMPQ    CX, $32
	JHI     refuse
	VMOVDQU -32(BX), Y0
	VMOVDQU -33(BX), Y1

	// AX is the number of decimals, and DX the bytes that stay where they are.
	VPCMPEQB  Y14, Y0, Y2
	VPAND     (R10)(CX*1), Y2, Y2
	VPMOVMSKB Y2, AX
	LZCNTL    AX, DX
	MOVL      DX, AX
	ANDL      $31, AX
	CMPL      DX, $32
	SBBQ      $0, CX                       // the number of digits
	JEQ       refuse
	VMOVDQU   (R10)(DX*1), Y2
	VPBLENDVB Y2, Y0, Y1, Y0
	VPSUBB    zeroDigits<>(SB), Y0, Y0
	VPAND     (R10)(CX*1), Y0, Y0
	VPSUBUSB  nines<>(SB), Y0, Y1
	VPTEST    Y1, Y1
	JNE       refuse

	VPMADDUBSW   tens<>(SB), Y0, Y0
	VPMADDWD     hundreds<>(SB), Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     myriads<>(SB), Y0, Y0
	VPSRLQ       $32, Y0, Y1
	VPMULUDQ     hundredMillion<>(SB), Y0, Y0
	VPADDQ       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, BX                    // the first sixteen digits
	VMOVQ        X1, CX
	CMPQ         BX, $100
	JCC          refuse
	IMULQ        R12, BX
	ADDQ         CX, BX
	NEGQ         R13
	XORQ         R13, BX
	SUBQ         R13, BX
	MOVQ         BX, (DI)
	SARQ         $63, BX
	MOVQ         BX, 8(DI)

next:
	MOVQ AX, 16(DI)
	ADDQ $16, SI
	ADDQ $24, DI

more:
	SUBQ $1, R8
	JGE  row
	VZEROUPPER
	RET

refuse:
	MOVQ unreadRow<>(SB), AX
	JMP  next

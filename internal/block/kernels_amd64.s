//go:build !purego

#include "textflag.h"

// func copyTextsAVX2(out []byte, lengths []int64, views []vector.View, data []byte) (done, size int)
TEXT ·copyTextsAVX2(SB), NOSPLIT, $0-112
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R13
	LEAQ -32(DI)(R13*1), R13 // the last place where a text may end
	MOVQ lengths_base+24(FP), R8
	MOVQ views_base+48(FP), SI
	MOVQ data_base+72(FP), R10
	MOVQ data_len+80(FP), R15
	SUBQ $32, R15            // the same in data
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MOVL    (SI), DX
	MOVL    12(SI), R11
	LEAQ    4(SI), AX
	LEAQ    (R11)(DX*1), R12
	ADDQ    R10, R11
	CMPL    DX, $12
	CMOVQHI R11, AX
	CMOVQLS R15, R12
	LEAQ    (DI)(DX*1), BX
	CMPQ    R12, R15
	JGT     done
	CMPQ    BX, R13
	JGT     done
	MOVQ    DX, (R8)(CX*8)

copy:
	VMOVDQU (AX), Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, AX
	ADDQ    $32, DI
	SUBQ    $32, DX
	JGT     copy
	MOVQ    BX, DI
	ADDQ    $16, SI
	INCQ    CX

test:
	CMPQ CX, views_len+56(FP)
	JLT  row

done:
	VZEROUPPER
	MOVQ CX, done+96(FP)
	SUBQ out_base+0(FP), DI
	MOVQ DI, size+104(FP)
	RET

// func viewTextsAVX2(views []vector.View, lengths []int64, data []byte)
TEXT ·viewTextsAVX2(SB), NOSPLIT, $0-72
	MOVQ views_base+0(FP), DI
	MOVQ lengths_base+24(FP), R8
	MOVQ lengths_len+32(FP), BX
	MOVQ data_base+48(FP), SI
	LEAQ ·textMasks(SB), R9
	MOVL $13, R11
	XORL R12, R12
	XORL R10, R10 // the text's offset
	XORL CX, CX
	JMP  test
	PCALIGN $32

row:
	MOVQ    (R8)(CX*8), DX
	MOVQ    DX, AX
	MOVQ    R10, R13
	CMPQ    DX, $12
	CMOVQHI R11, AX
	CMOVQLS R12, R13
	SHLQ    $4, AX
	VMOVDQU -4(SI)(R10*1), X0
	VPAND   (R9)(AX*1), X0, X0
	VMOVD   DX, X1
	VPINSRD $3, R13, X1, X1
	VPOR    X1, X0, X0
	VMOVDQU X0, (DI)
	ADDQ    DX, R10
	ADDQ    $16, DI
	INCQ    CX

test:
	CMPQ CX, BX
	JLT  row
	RET

// SHUFFLE sets Y1 to the entry of a table for the width in DX, and doubles DX.
#define SHUFFLE(table) \
	ADDQ           DX, DX; \
	LEAQ           table(SB), AX; \
	VBROADCASTI128 (AX)(DX*8), Y1

// func narrowAVX2(out []byte, values []int64, low int64, width int)
TEXT ·narrowAVX2(SB), NOSPLIT, $0-64
	MOVQ         out_base+0(FP), DI
	MOVQ         values_base+24(FP), SI
	MOVQ         values_len+32(FP), BX
	VPBROADCASTQ low+48(FP), Y2
	MOVQ         width+56(FP), DX
	SHUFFLE(·narrowings)
	JMP          test

four:
	VMOVDQU      (SI), Y0
	VPSUBQ       Y2, Y0, Y0
	VPSHUFB      Y1, Y0, Y0
	VMOVDQU      X0, (DI)
	VEXTRACTI128 $1, Y0, (DI)(DX*1)
	LEAQ         (DI)(DX*2), DI
	ADDQ         $32, SI

test:
	SUBQ $4, BX
	JGE  four
	VZEROUPPER
	RET

// func widenAVX2(values []int64, packed []byte, low int64, width int)
TEXT ·widenAVX2(SB), NOSPLIT, $0-64
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), BX
	MOVQ         packed_base+24(FP), SI
	VPBROADCASTQ low+48(FP), Y2
	MOVQ         width+56(FP), DX
	SHUFFLE(·widenings)
	JMP          test

four:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(DX*1), Y0, Y0
	VPSHUFB     Y1, Y0, Y0
	VPADDQ      Y2, Y0, Y0
	VMOVDQU     Y0, (DI)
	LEAQ        (SI)(DX*2), SI
	ADDQ        $32, DI

test:
	SUBQ $4, BX
	JGE  four
	VZEROUPPER
	RET

#define BOUND(at, low, high) \
	VMOVDQU   at, Y4; \
	VPCMPGTQ  Y4, low, Y5; \
	VPCMPGTQ  high, Y4, Y6; \
	VBLENDVPD Y5, Y4, low, low; \
	VBLENDVPD Y6, Y4, high, high

// func boundsAVX2(lanes *[16]int64, values []int64)
TEXT ·boundsAVX2(SB), NOSPLIT, $0-32
	MOVQ    values_base+8(FP), SI
	MOVQ    values_len+16(FP), BX
	VMOVDQU -64(SI)(BX*8), Y0
	VMOVDQU -32(SI)(BX*8), Y1
	VMOVDQU Y0, Y2
	VMOVDQU Y1, Y3

eight:
	BOUND((SI), Y0, Y2)
	BOUND(32(SI), Y1, Y3)
	ADDQ $64, SI
	SUBQ $8, BX
	CMPQ BX, $8
	JGT  eight

	MOVQ    lanes+0(FP), DI
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	VZEROUPPER
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Sixteen bytes at keep<>+12-n are the mask for the first n bytes of a text.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $0xffffffff
DATA keep<>+16(SB)/8, $0
DATA keep<>+24(SB)/8, $0
GLOBL keep<>(SB), RODATA|NOPTR, $32

// func viewsAMD64(out []vector.View, data []byte, starts []uint32, width int, unquote bool, odd []uint32) int
TEXT ·viewsAMD64(SB), NOSPLIT, $0-120
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), R8
	SHLQ $4, R8
	ADDQ DI, R8
	MOVQ data_base+24(FP), SI
	MOVQ starts_base+48(FP), R9
	MOVQ width+72(FP), R10
	MOVQ odd_base+88(FP), R11
	LEAQ keep<>+12(SB), R12
	MOVL $12, R13
	CMPQ DI, R8
	JAE  done
	PCALIGN $64

next:
	MOVL (R9), AX   // the field's start
	MOVL 4(R9), BX
	LEAQ (R9)(R10*4), R9
	DECL BX         // its end

check:
	MOVL BX, CX
	SUBL AX, CX     // its length
	JEQ  odd
	CMPB -1(SI)(BX*1), $const_quote
	JBE  lowEnd
	CMPB (SI)(AX*1), $const_quote
	JBE  odd

view:
	MOVQ    R12, DX
	MOVL    CX, BX
	SHLQ    $32, AX
	CMPL    CX, R13
	CMOVLHI R13, BX
	SUBQ    BX, DX
	MOVQ    AX, BX
	SHRQ    $32, BX
	MOVL    (SI)(BX*1), R14
	ANDL    (DX), R14
	MOVQ    4(SI)(BX*1), BX
	ANDQ    4(DX), BX
	CMPL    CX, R13
	CMOVQHI AX, BX
	SHLQ    $32, R14
	ORQ     CX, R14
	MOVQ    R14, (DI)
	MOVQ    BX, 8(DI)

advance:
	ADDQ $16, DI
	CMPQ DI, R8
	JB   next

done:
	SUBQ odd_base+88(FP), R11
	SHRQ $2, R11
	MOVQ R11, ret+112(FP)
	RET

lowEnd:
	DECL BX
	CMPB (SI)(BX*1), $'\r'
	JEQ  check
	CMPB (SI)(AX*1), $const_quote
	JNE  odd
	CMPB unquote+80(FP), $0
	JEQ  odd
	INCL AX
	SUBL $2, CX
	JGT  view

odd:
	MOVQ DI, AX
	SUBQ out_base+0(FP), AX
	SHRQ $4, AX
	MOVL AX, (R11)
	ADDQ $4, R11
	JMP  advance

// func regularRowsAMD64(rowStarts []uint32, data []byte, starts []uint32, width int, class *[256]uint8) int
TEXT ·regularRowsAMD64(SB), NOSPLIT, $0-96
	MOVQ rowStarts_base+0(FP), DI
	MOVQ rowStarts_len+8(FP), R8
	MOVQ data_base+24(FP), SI
	MOVQ starts_base+48(FP), R9
	MOVQ width+72(FP), R10
	MOVQ class+80(FP), R11
	XORL CX, CX
	MOVL (R9), AX
	JMP  more
	PCALIGN $64

next:
	LEAQ    (R9)(R10*4), R9
	MOVBLZX (SI)(AX*1), BX
	TESTB   $const_filler, (R11)(BX*1)
	JNE     done
	MOVL    AX, (DI)(CX*4)
	MOVL    (R9), AX
	MOVBLZX -1(SI)(AX*1), BX
	TESTB   $const_endsRow, (R11)(BX*1)
	JEQ     done
	INCQ    CX

more:
	CMPQ CX, R8
	JB   next

done:
	MOVQ CX, ret+88(FP)
	RET

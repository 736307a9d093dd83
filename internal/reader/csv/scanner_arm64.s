//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// NEON has no instruction that gathers a bit from each byte. Each match is
// given its bit's weight instead, and neighbours are added up: twice here, which
// leaves four bits in each byte of out, and once more by the caller.
#define MATCH(wanted, out) \
	VCMEQ wanted.B16, V0.B16, V4.B16 \
	VCMEQ wanted.B16, V1.B16, V5.B16 \
	VCMEQ wanted.B16, V2.B16, V6.B16 \
	VCMEQ wanted.B16, V3.B16, V7.B16 \
	VAND  V20.B16, V4.B16, V4.B16    \
	VAND  V20.B16, V5.B16, V5.B16    \
	VAND  V20.B16, V6.B16, V6.B16    \
	VAND  V20.B16, V7.B16, V7.B16    \
	VADDP V5.B16, V4.B16, V4.B16     \
	VADDP V7.B16, V6.B16, V6.B16     \
	VADDP V6.B16, V4.B16, out.B16

// func classifyNEON(text []byte, separator byte, out *maskGroup) bool
TEXT ·classifyNEON(SB), NOSPLIT, $0-41
	MOVD  text_base+0(FP), R0
	MOVD  text_len+8(FP), R1
	MOVD  out+32(FP), R2
	MOVBU separator+24(FP), R3
	VDUP  R3, V16.B16
	VMOVI $'\n', V17.B16
	VMOVI $'\r', V18.B16
	VMOVI $const_quote, V19.B16
	MOVD  $0x8040201008040201, R3
	VDUP  R3, V20.D2
	VMOVI $0, V21.B16 // all bytes, ORed
	CBZ   R1, done

next:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VORR   V0.B16, V1.B16, V4.B16
	VORR   V2.B16, V3.B16, V5.B16
	VORR   V4.B16, V5.B16, V4.B16
	VORR   V4.B16, V21.B16, V21.B16
	MATCH(V16, V22)
	MATCH(V17, V23)
	MATCH(V18, V24)
	MATCH(V19, V25)
	VADDP  V23.B16, V22.B16, V22.B16
	VADDP  V25.B16, V24.B16, V23.B16
	VST1.P [V22.B16, V23.B16], 32(R2)
	SUBS   $const_stride, R1
	BGT    next

done:
	VMOV V21.D[0], R3
	VMOV V21.D[1], R4
	ORR  R4, R3
	TST  $0x8080808080808080, R3
	CSET NE, R3
	MOVB R3, ret+40(FP)
	RET

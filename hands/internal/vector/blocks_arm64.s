#include "textflag.h"

// MEANS leaves in V6 or V7 eight 16-bit means, of the even and odd samples of both rows in V0 to V3.
#define MEANS(widen, lanes, out) \
	widen V0.lanes, V16.H8, out.H8; \
	widen V1.lanes, out.H8, out.H8; \
	widen V2.lanes, out.H8, out.H8; \
	widen V3.lanes, out.H8, out.H8; \
	VUSHR $2, out.H8, out.H8

// func halveBlocks(out, upper, lower []byte) int
TEXT ·halveBlocks(SB), NOSPLIT, $0-80
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD upper_base+24(FP), R2
	MOVD lower_base+48(FP), R3
	MOVD R1, ret+72(FP)
	CBZ  R1, done
	MOVD $2, R4
	VDUP R4, V16.H8

loop:
	VLD2.P 32(R2), [V0.B16, V1.B16]
	VLD2.P 32(R3), [V2.B16, V3.B16]
	MEANS(VUADDW, B8, V6)
	MEANS(VUADDW2, B16, V7)
	VUZP1  V7.B16, V6.B16, V6.B16
	VST1.P [V6.B16], 16(R0)
	SUBS   $16, R1
	BNE    loop

done:
	RET

// SPREAD fills out with the byte of the Range at offset.
#define SPREAD(offset, out) \
	MOVBU offset(R5), R6; \
	VDUP  R6, out.B16

// RANGE fills V16 to V23 from the Range at R5.
#define RANGE \
	SPREAD(0, V16); \
	SPREAD(1, V17); \
	SPREAD(2, V18); \
	SPREAD(3, V19); \
	SPREAD(4, V20); \
	SPREAD(5, V21); \
	SPREAD(6, V22); \
	SPREAD(7, V23)

// OUTSIDE adds to V0 how far the 16 samples in V1 lie outside low to high. Each part is capped, so that three fit a byte.
#define OUTSIDE(low, high) \
	VUMAX low.B16, V1.B16, V2.B16; \
	VUMIN high.B16, V1.B16, V1.B16; \
	VSUB  V1.B16, V2.B16, V1.B16; \
	VUMIN V22.B16, V1.B16, V1.B16; \
	VADD  V1.B16, V0.B16, V0.B16

// TALLY caps and flips the misses in V0, and adds them to 16 sums.
#define TALLY \
	VUMIN   V22.B16, V0.B16, V0.B16; \
	VEOR    V23.B16, V0.B16, V0.B16; \
	VLD1    (R0), [V4.H8, V5.H8]; \
	VUADDW  V0.B8, V4.H8, V4.H8; \
	VUADDW2 V0.B16, V5.H8, V5.H8; \
	VST1.P  [V4.H8, V5.H8], 32(R0)

// func addMissBlocks(sums []uint16, y, cb, cr []byte, r *Range) int
TEXT ·addMissBlocks(SB), NOSPLIT, $0-112
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD y_base+24(FP), R2
	MOVD cb_base+48(FP), R3
	MOVD cr_base+72(FP), R4
	MOVD r+96(FP), R5
	MOVD R1, ret+104(FP)
	CBZ  R1, done
	RANGE

loop:
	VEOR   V0.B16, V0.B16, V0.B16
	VLD1.P 16(R2), [V1.B16]
	OUTSIDE(V16, V19)
	VLD1.P 16(R3), [V1.B16]
	OUTSIDE(V17, V20)
	VLD1.P 16(R4), [V1.B16]
	OUTSIDE(V18, V21)
	TALLY
	SUBS   $16, R1
	BNE    loop

done:
	RET

// CONTRAST leaves in V1 the contrast of 16 samples with those R7 ahead: their mean with the others' complement,
// which rounded up is (a | b) - (a ^ b) / 2.
#define CONTRAST(plane) \
	ADD    R7, plane, R6; \
	VLD1   (R6), [V2.B16]; \
	VLD1.P 16(plane), [V1.B16]; \
	VEOR   V24.B16, V2.B16, V2.B16; \
	VEOR   V1.B16, V2.B16, V3.B16; \
	VORR   V1.B16, V2.B16, V1.B16; \
	VUSHR  $1, V3.B16, V3.B16; \
	VSUB   V3.B16, V1.B16, V1.B16

// func addContrastBlocks(sums []uint16, y, cb, cr []byte, r *Range, ahead int) int
TEXT ·addContrastBlocks(SB), NOSPLIT, $0-120
	MOVD  sums_base+0(FP), R0
	MOVD  sums_len+8(FP), R1
	MOVD  y_base+24(FP), R2
	MOVD  cb_base+48(FP), R3
	MOVD  cr_base+72(FP), R4
	MOVD  r+96(FP), R5
	MOVD  ahead+104(FP), R7
	MOVD  R1, ret+112(FP)
	CBZ   R1, done
	RANGE
	VMOVI $255, V24.B16

loop:
	VEOR V0.B16, V0.B16, V0.B16
	CONTRAST(R2)
	OUTSIDE(V16, V19)
	CONTRAST(R3)
	OUTSIDE(V17, V20)
	CONTRAST(R4)
	OUTSIDE(V18, V21)
	TALLY
	SUBS $16, R1
	BNE  loop

done:
	RET

// func sumEightBlocks(sums []uint16, pix []byte, stride, rows int) int
TEXT ·sumEightBlocks(SB), NOSPLIT, $0-72
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD pix_base+24(FP), R2
	MOVD stride+48(FP), R3
	MOVD rows+56(FP), R4
	MOVD R1, ret+64(FP)
	CBZ  R1, done

block:
	MOVD R2, R5
	MOVD R4, R6
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

row:
	VLD1.P  (R5)(R3), [V2.B16]
	VUADDW  V2.B8, V0.H8, V0.H8
	VUADDW2 V2.B16, V1.H8, V1.H8
	SUBS    $1, R6
	BNE     row
	VADDP   V1.H8, V0.H8, V0.H8
	VADDP   V0.H8, V0.H8, V0.H8
	VADDP   V0.H8, V0.H8, V0.H8
	VMOV    V0.S[0], R7
	MOVW.P  R7, 4(R0)
	ADD     $16, R2
	SUBS    $2, R1
	BNE     block

done:
	RET

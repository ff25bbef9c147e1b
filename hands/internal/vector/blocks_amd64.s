#include "textflag.h"

// SSE2 only.

// MEANS leaves in out eight 16-bit means of the 16 samples at offset in both rows.
#define MEANS(offset, out) \
	MOVOU offset(SI)(AX*2), out; \
	MOVOU offset(DX)(AX*2), X2; \
	MOVO  out, X3; \
	MOVO  X2, X4; \
	PAND  X6, out; \
	PAND  X6, X2; \
	PSRLW $8, X3; \
	PSRLW $8, X4; \
	PADDW X2, out; \
	PADDW X4, X3; \
	PADDW X7, out; \
	PADDW X3, out; \
	PSRLW $2, out

// func halveBlocks(out, upper, lower []byte) int
TEXT ·halveBlocks(SB), NOSPLIT, $0-80
	MOVQ    out_base+0(FP), DI
	MOVQ    out_len+8(FP), CX
	MOVQ    upper_base+24(FP), SI
	MOVQ    lower_base+48(FP), DX
	MOVQ    CX, ret+72(FP)
	PCMPEQW X6, X6
	MOVO    X6, X7
	PSRLW   $8, X6 // 0x00ff
	PSRLW   $15, X7
	PSLLW   $1, X7 // 2
	XORQ    AX, AX
	JMP     test

loop:
	MEANS(0, X0)
	MEANS(16, X1)
	PACKUSWB X1, X0
	MOVOU    X0, (DI)(AX*1)
	ADDQ     $16, AX

test:
	CMPQ AX, CX
	JLT  loop
	RET

// SPREAD fills out with the byte of the Range at offset.
#define SPREAD(offset, out) \
	MOVBLZX offset(R8), AX; \
	IMULL   $0x01010101, AX; \
	MOVQ    AX, out; \
	PSHUFD  $0, out, out

// RANGE fills X6 to X13 from the Range at R8.
#define RANGE \
	SPREAD(0, X6); \
	SPREAD(1, X7); \
	SPREAD(2, X8); \
	SPREAD(3, X9); \
	SPREAD(4, X10); \
	SPREAD(5, X11); \
	SPREAD(6, X12); \
	SPREAD(7, X13)

// OUTSIDE adds to X0 how far the 16 samples in X1 lie outside low to high.
#define OUTSIDE(low, high) \
	MOVO    low, X2; \
	PSUBUSB X1, X2; \
	PSUBUSB high, X1; \
	POR     X2, X1; \
	PADDUSB X1, X0

// TALLY caps and flips the misses in X0, and adds them to 16 sums.
#define TALLY \
	PMINUB    X12, X0; \
	PXOR      X13, X0; \
	MOVO      X0, X1; \
	PUNPCKLBW X5, X0; \
	PUNPCKHBW X5, X1; \
	MOVOU     (DI)(AX*2), X2; \
	MOVOU     16(DI)(AX*2), X3; \
	PADDW     X2, X0; \
	PADDW     X3, X1; \
	MOVOU     X0, (DI)(AX*2); \
	MOVOU     X1, 16(DI)(AX*2)

// func addMissBlocks(sums []uint16, y, cb, cr []byte, r *Range) int
TEXT ·addMissBlocks(SB), NOSPLIT, $0-112
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), CX
	MOVQ y_base+24(FP), SI
	MOVQ cb_base+48(FP), BX
	MOVQ cr_base+72(FP), DX
	MOVQ r+96(FP), R8
	MOVQ CX, ret+104(FP)
	RANGE
	PXOR X5, X5
	XORQ AX, AX
	JMP  test

loop:
	PXOR  X0, X0
	MOVOU (SI)(AX*1), X1
	OUTSIDE(X6, X9)
	MOVOU (BX)(AX*1), X1
	OUTSIDE(X7, X10)
	MOVOU (DX)(AX*1), X1
	OUTSIDE(X8, X11)
	TALLY
	ADDQ  $16, AX

test:
	CMPQ AX, CX
	JLT  loop
	RET

// CONTRAST leaves in X1 the contrast of 16 samples at AX with those at R9: their mean with the others' complement.
#define CONTRAST(plane) \
	MOVOU (plane)(AX*1), X1; \
	MOVOU (plane)(R9*1), X2; \
	PXOR  X4, X2; \
	PAVGB X2, X1

// func addContrastBlocks(sums []uint16, y, cb, cr []byte, r *Range, ahead int) int
TEXT ·addContrastBlocks(SB), NOSPLIT, $0-120
	MOVQ    sums_base+0(FP), DI
	MOVQ    sums_len+8(FP), CX
	MOVQ    y_base+24(FP), SI
	MOVQ    cb_base+48(FP), BX
	MOVQ    cr_base+72(FP), DX
	MOVQ    r+96(FP), R8
	MOVQ    ahead+104(FP), R9
	MOVQ    CX, ret+112(FP)
	RANGE
	PCMPEQB X4, X4
	PXOR    X5, X5
	XORQ    AX, AX
	JMP     test

loop:
	PXOR X0, X0
	CONTRAST(SI)
	OUTSIDE(X6, X9)
	CONTRAST(BX)
	OUTSIDE(X7, X10)
	CONTRAST(DX)
	OUTSIDE(X8, X11)
	TALLY
	ADDQ $16, AX
	ADDQ $16, R9

test:
	CMPQ AX, CX
	JLT  loop
	RET

// func sumEightBlocks(sums []uint16, pix []byte, stride, rows int) int
TEXT ·sumEightBlocks(SB), NOSPLIT, $0-72
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), CX
	MOVQ pix_base+24(FP), SI
	MOVQ stride+48(FP), R8
	MOVQ rows+56(FP), R9
	MOVQ CX, ret+64(FP)
	PXOR X5, X5
	XORQ AX, AX
	JMP  test

block:
	LEAQ (SI)(AX*8), BX
	MOVQ R9, DX
	PXOR X0, X0

row:
	MOVOU  (BX), X1
	PSADBW X5, X1
	PADDW  X1, X0
	ADDQ   R8, BX
	DECQ   DX
	JNZ    row
	PSHUFD  $0x08, X0, X0
	PSHUFLW $0x08, X0, X0
	MOVL    X0, (DI)(AX*2)
	ADDQ    $2, AX

test:
	CMPQ AX, CX
	JLT  block
	RET

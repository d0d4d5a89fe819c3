#include "go_asm.h"
#include "textflag.h"

// func passPairsAVX2(data []byte, quote byte) int
//
// Adding its first bit to a run of bits carries to the bit behind it. The run is odd if
// one of those two is at an even place, and the other is not.
TEXT ·passPairsAVX2(SB), NOSPLIT, $0-40
	MOVQ         data_base+0(FP), SI
	MOVQ         data_len+8(FP), CX
	MOVBLZX      quote+24(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	MOVQ         $0x5555555555555555, R8
	SUBQ         $32, CX
	XORL         BX, BX

chunk:
	CMPQ      BX, CX
	JG        end
	VPCMPEQB  (SI)(BX*1), Y0, Y1
	VPMOVMSKB Y1, AX
	LEAQ      (AX)(AX*1), DX
	ANDNQ     AX, DX, DX         // the runs' first bits
	ANDNQ     DX, R8, R9         // those at odd places
	XORQ      R9, DX             // and at even ones
	ADDQ      AX, R9
	ADDQ      AX, DX
	ANDQ      R8, R9
	ANDNQ     DX, R8, DX
	ORQ       R9, DX
	ANDNQ     DX, AX, DX         // the bits behind odd runs
	ADDQ      $32, BX
	TESTQ     DX, DX
	JZ        chunk
	TZCNTQ    DX, DX
	LEAQ      -33(BX)(DX*1), BX  // the run's last quote
	CMPQ      DX, $32
	JE        chunk              // which may have its pair in the next chunk

end:
	MOVQ BX, ret+32(FP)
	VZEROUPPER
	RET

// QUOTES loads the word at SI into X1, and the mask of its quotes into AX.
#define QUOTES VMOVQ (SI), X1; VPCMPEQB X1, X0, X2; VPMOVMSKB X2, AX; MOVBLZX AX, AX; ADDQ $8, SI

// func undoubleAVX2(text []byte, quote byte, table *[512]undoubling) (written, open int)
TEXT ·undoubleAVX2(SB), NOSPLIT, $0-56
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), CX
	MOVBLZX      quote+24(FP), AX
	MOVQ         table+32(FP), R8
	VMOVD        AX, X0
	VPBROADCASTB X0, X0
	ADDQ         SI, CX
	MOVQ         SI, DI
	XORL         BX, BX              // 256 while a pair is open

word:
	QUOTES
	POPCNTL AX, DX
	ORL     BX, AX
	SHLL    $8, DX
	XORL    DX, BX
	ANDL    $256, BX
	IMUL3Q  $undoubling__size, AX, AX
	VPSHUFB undoubling_order(R8)(AX*1), X1, X1
	VMOVQ   X1, (DI)
	ADDQ    undoubling_count(R8)(AX*1), DI
	CMPQ    SI, CX
	JB      word
	SUBQ    text_base+0(FP), DI
	SHRL    $8, BX
	MOVQ    DI, written+40(FP)
	MOVQ    BX, open+48(FP)
	RET

// func doubleAVX2(out *byte, text []byte, quote byte, table *[256][16]byte) int
TEXT ·doubleAVX2(SB), NOSPLIT, $0-56
	MOVQ         out+0(FP), DI
	MOVQ         text_base+8(FP), SI
	MOVQ         text_len+16(FP), CX
	MOVBLZX      quote+32(FP), AX
	MOVQ         table+40(FP), R8
	VMOVD        AX, X0
	VPBROADCASTB X0, X0
	ADDQ         SI, CX

word:
	QUOTES
	POPCNTL AX, DX
	SHLL    $4, AX
	VPSHUFB (R8)(AX*1), X1, X1
	VMOVDQU X1, (DI)
	LEAQ    8(DI)(DX*1), DI
	CMPQ    SI, CX
	JB      word
	SUBQ    out+0(FP), DI
	MOVQ    DI, ret+48(FP)
	RET

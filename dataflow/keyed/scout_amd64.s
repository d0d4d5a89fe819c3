#include "go_asm.h"
#include "textflag.h"

// func prefetch(slots uintptr, places []int32)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ slots+0(FP), DI
	MOVQ places_base+8(FP), SI
	MOVQ places_len+16(FP), CX
	LEAQ (SI)(CX*4), CX

place:
	CMPQ       SI, CX
	JAE        end
	MOVL       (SI), AX
	IMUL3Q     $Key__size, AX, AX
	PREFETCHT1 (DI)(AX*1)
	PREFETCHT1 48(DI)(AX*1)
	ADDQ       $4, SI
	JMP        place

end:
	RET

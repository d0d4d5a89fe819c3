#include "go_asm.h"
#include "textflag.h"

// Each register holds four numbers, or four words of characters with the first one lowest.

// LOAD puts the word at the start of one of the four spans into a register, four times.
#define LOAD(offset, to) MOVL offset(R8)(BX*8), AX; VPBROADCASTQ (SI)(AX*1), to

// JOIN makes numbers of the digits in Y1, by way of pairs and fours.
#define JOIN \
	VPMADDUBSW quads_timesTen(DX), Y1, Y1; VPMADDWD quads_timesHundred(DX), Y1, Y1; \
	VPSRLQ $32, Y1, Y2; VPMULUDQ quads_tenThousand(DX), Y1, Y1; VPADDQ Y2, Y1, Y1

// SPLIT makes digits of the numbers in Y0, by way of fours and pairs.
#define SPLIT \
	VPMULUDQ quads_byTenThousand(DX), Y0, Y1; VPSRLQ $45, Y1, Y1; VPMULUDQ quads_tenThousand(DX), Y1, Y2; \
	VPSUBQ Y2, Y0, Y0; VPSLLQ $32, Y0, Y0; VPOR Y1, Y0, Y0; \
	VPMULHUW quads_byHundred(DX), Y0, Y1; VPSRLW $3, Y1, Y1; VPMULLW quads_hundred(DX), Y1, Y2; \
	VPSUBW Y2, Y0, Y0; VPSLLD $16, Y0, Y0; VPOR Y1, Y0, Y0; \
	VPMULHUW quads_byTen(DX), Y0, Y1; VPMULLW quads_ten(DX), Y1, Y2; \
	VPSUBW Y2, Y0, Y0; VPSLLW $8, Y0, Y0; VPOR Y1, Y0, Y0

// func readAVX2(to []int64, spans *int64, data *byte, lastSpan, scale, leastLength, point int64) int
TEXT ·readAVX2(SB), NOSPLIT, $0-80
	MOVQ         to_base+0(FP), DI
	MOVQ         to_len+8(FP), CX
	MOVQ         spans+24(FP), R8
	MOVQ         data+32(FP), SI
	LEAQ         ·constants(SB), DX
	VPBROADCASTQ lastSpan+40(FP), Y13
	VPBROADCASTQ scale+48(FP), Y12
	VPBROADCASTQ leastLength+56(FP), Y11
	VMOVQ        point+64(FP), X14
	VPBROADCASTB X14, Y14
	VPXOR        Y10, Y10, Y10
	VPCMPEQQ     Y9, Y9, Y9
	VMOVDQU      quads_powers(DX), Y8
	XORL         BX, BX

four:
	CMPQ     BX, CX
	JAE      end
	VMOVDQU  (R8)(BX*8), Y0
	VPCMPGTD Y13, Y0, Y7                 // too long, or too near the end
	VPTEST   Y7, Y7
	JNZ      end
	LOAD(4, Y1); LOAD(12, Y2); LOAD(20, Y3); LOAD(28, Y4)
	VPBLENDD $0x0C, Y2, Y1, Y1
	VPBLENDD $0xC0, Y4, Y3, Y3
	VPBLENDD $0xF0, Y3, Y1, Y1

	// Y7 collects what is wrong. Y6 marks the negative ones, and Y0 is the length after the sign.
	VPAND    quads_lowHalf(DX), Y0, Y0
	VPCMPGTQ Y0, Y11, Y7
	VPAND    quads_lowByte(DX), Y1, Y6
	VPCMPEQQ quads_minus(DX), Y6, Y6
	VPADDQ   Y6, Y0, Y0
	VPCMPEQQ Y10, Y0, Y2
	VPAND    Y6, Y2, Y2
	VPOR     Y2, Y7, Y7                  // only a sign

	// Y1 is the digits' values, with the last in the top byte and zeros before the first.
	VPXOR   quads_zeroChars(DX), Y1, Y1
	VPAND   quads_eight(DX), Y6, Y2
	VPSRLVQ Y2, Y1, Y1
	VPSLLQ  $3, Y0, Y0
	VMOVDQU quads_sixtyFour(DX), Y2
	VPSUBQ  Y0, Y2, Y2
	VPSLLVQ Y2, Y1, Y1

	// Y2 marks the point, Y3 what is before it, and Y5 what is after it.
	VPCMPEQB Y14, Y1, Y2
	VPANDN   Y1, Y2, Y1
	VPSUBUSB quads_nines(DX), Y1, Y3
	VPOR     Y3, Y7, Y7                  // no digit
	VPAND    quads_topByte(DX), Y2, Y3
	VPOR     Y3, Y7, Y7                  // a point at the end
	VPAND    quads_ones(DX), Y2, Y4
	VPADDQ   Y9, Y4, Y3
	VPAND    Y3, Y4, Y5
	VPOR     Y5, Y7, Y7                  // two points
	VPOR     Y3, Y2, Y5
	VPANDN   quads_ones(DX), Y5, Y5
	VPCMPEQQ Y10, Y4, Y4
	VPANDN   Y3, Y4, Y3
	VPSADBW  Y10, Y5, Y5
	VPCMPGTQ Y12, Y5, Y4
	VPOR     Y4, Y7, Y7                  // too many places
	VPTEST   Y7, Y7
	JNZ      end
	VPAND    Y3, Y1, Y4
	VPANDN   Y1, Y3, Y1
	VPSLLQ   $8, Y4, Y4
	VPOR     Y4, Y1, Y1

	// The digits join. Then come the missing places and the sign.
	JOIN
	VPSUBQ     Y5, Y12, Y5
	VPERMD     Y8, Y5, Y5
	VPMULUDQ   Y5, Y1, Y1
	VPXOR      Y6, Y1, Y1
	VPSUBQ     Y6, Y1, Y1
	VMOVDQU    Y1, (DI)(BX*8)
	ADDQ       $4, BX
	JMP        four

end:
	MOVQ BX, ret+72(FP)
	VZEROUPPER
	RET

// func writeAVX2(spans []int64, values *int64, data *byte, firstSpan int64, shape *numberShape) int
TEXT ·writeAVX2(SB), NOSPLIT, $0-64
	MOVQ         spans_base+0(FP), R8
	MOVQ         spans_len+8(FP), CX
	MOVQ         values+24(FP), SI
	MOVQ         data+32(FP), DI
	MOVQ         shape+48(FP), AX
	LEAQ         ·constants(SB), DX
	VPBROADCASTQ firstSpan+40(FP), Y15
	VPADDQ       quads_rows(DX), Y15, Y15
	VPBROADCASTQ numberShape_limit(AX), Y14
	VPBROADCASTQ numberShape_negativeLimit(AX), Y13
	VPBROADCASTQ numberShape_units(AX), Y12
	VPBROADCASTQ numberShape_whole(AX), Y11
	VPBROADCASTQ numberShape_point(AX), Y8
	VPBROADCASTQ numberShape_pointBits(AX), Y7
	VPXOR        Y10, Y10, Y10
	VPCMPEQQ     Y9, Y9, Y9
	XORL         BX, BX

four:
	CMPQ BX, CX
	JAE  end

	// Y6 marks the negative ones, and Y0 is the magnitude.
	VMOVDQU   (SI)(BX*8), Y0
	VPCMPGTQ  Y0, Y10, Y6
	VPXOR     Y6, Y0, Y0
	VPSUBQ    Y6, Y0, Y0
	VPBLENDVB Y6, Y13, Y14, Y1
	VPCMPGTQ  Y1, Y0, Y1
	VPOR      Y0, Y1, Y1                 // the least integer stays negative
	VMOVMSKPD Y1, AX
	TESTL     AX, AX
	JNZ       end

	SPLIT

	// Y2 is the bits of the leading zeros, less those that the point and the sign take.
	VPOR     Y12, Y0, Y1
	VPADDQ   Y9, Y1, Y2
	VPANDN   Y2, Y1, Y2
	VPCMPEQB Y9, Y2, Y2
	VPAND    quads_ones(DX), Y2, Y2
	VPSADBW  Y10, Y2, Y2
	VPADDQ   Y6, Y2, Y2
	VPSLLQ   $3, Y2, Y2
	VPSUBQ   Y7, Y2, Y2

	// The whole digits make way for the point, and the zero before them becomes the sign.
	VPOR    quads_zeroChars(DX), Y0, Y0
	VPAND   Y11, Y0, Y1
	VPANDN  Y0, Y11, Y0
	VPSRLVQ Y7, Y1, Y1
	VPOR    Y8, Y0, Y0
	VPOR    Y1, Y0, Y0
	VPSRLVQ Y2, Y0, Y0
	VPAND   quads_sign(DX), Y6, Y6
	VPXOR   Y6, Y0, Y0
	VMOVDQU Y0, (DI)(BX*8)

	VPSRLQ  $3, Y2, Y2
	VPADDQ  quads_eight(DX), Y15, Y1
	VPSUBQ  Y2, Y1, Y1
	VMOVDQU Y1, (R8)(BX*8)
	VPADDQ  quads_four(DX), Y15, Y15
	ADDQ    $4, BX
	JMP     four

end:
	MOVQ BX, ret+56(FP)
	VZEROUPPER
	RET

// func readPlainsAVX2(room *[stride]plainNumber, data []byte, spans []int64, point byte) int
//
// Here a register holds one number, whose last character is its last byte.
TEXT ·readPlainsAVX2(SB), NOSPLIT, $32-72
	MOVQ         room+0(FP), DI
	MOVQ         data_base+8(FP), SI
	MOVQ         spans_base+32(FP), R8
	LEAQ         ·constants(SB), DX
	MOVBLZX      point+56(FP), AX
	VMOVD        AX, X14
	VPBROADCASTB X14, Y14
	XORL         BX, BX

number:
	CMPQ BX, spans_len+40(FP)
	JAE  end
	MOVL (R8)(BX*8), CX       // its length
	MOVL 4(R8)(BX*8), R9      // its start
	LEAQ -1(CX), AX
	CMPQ AX, $21
	JAE  other
	LEAQ (R9)(CX*1), R10      // its end
	CMPQ R10, $33
	JB   end
	XORL AX, AX
	CMPB (SI)(R9*1), $0x2D    // a minus
	SETEQ AX
	MOVB AX, plainNumber_negative(DI)
	SUBQ AX, CX

	// R11 counts the characters after the last point, and CX the digits. Those before the point move up by one.
	VMOVDQU   -32(SI)(R10*1), Y0
	VPCMPEQB  Y14, Y0, Y1
	VPMOVMSKB Y1, AX
	LZCNTL    AX, R11
	XORL      AX, AX
	CMPQ      R11, CX
	CMOVQCS   R11, AX
	SBBQ      $0, CX
	MOVQ      AX, plainNumber_places(DI)
	MOVQ      CX, plainNumber_count(DI)
	LEAQ      -1(CX), AX
	CMPQ      AX, $19
	JAE       other
	TESTL     R11, R11
	JZ        other
	VMOVDQU   quads_tails(DX)(R11*1), Y2
	VMOVDQU   -33(SI)(R10*1), Y1
	VPBLENDVB Y2, Y0, Y1, Y1
	VPXOR     quads_zeroChars(DX), Y1, Y1
	VPAND     quads_tails(DX)(CX*1), Y1, Y1
	VPSUBUSB  quads_nines(DX), Y1, Y2
	VPTEST    Y2, Y2
	JNZ       other
	JOIN
	VMOVDQU   Y1, (SP)
	IMUL3Q    $100000000, 8(SP), AX
	ADDQ      16(SP), AX
	IMUL3Q    $100000000, AX, AX
	ADDQ      24(SP), AX
	MOVQ      AX, plainNumber_digits(DI)

next:
	ADDQ $plainNumber__size, DI
	INCQ BX
	JMP  number

other:
	VPXOR   Y0, Y0, Y0
	VMOVDQU Y0, (DI)
	JMP     next

end:
	MOVQ BX, ret+64(FP)
	VZEROUPPER
	RET

// func spellSlotsAVX2(spans []int64, slots *byte)
TEXT ·spellSlotsAVX2(SB), NOSPLIT, $0-32
	MOVQ  spans_base+0(FP), R8
	MOVQ  spans_len+8(FP), CX
	MOVQ  slots+24(FP), SI
	LEAQ  ·constants(SB), DX
	VPXOR Y10, Y10, Y10
	XORL  BX, BX               // where the slot starts

slot:
	MOVBLZX const_slotDigits(SI), R9      // the point
	MOVBLZX (const_slotDigits+1)(SI), R10 // the sign
	XORL    R11, R11
	TESTL   R9, R9
	JZ      next
	VMOVDQU (SI), Y0
	SPLIT

	// AX marks the digits that are written in any case: those that are not zero, and the one before the point.
	VPCMPGTB  Y10, Y0, Y1
	VPMOVMSKB Y1, AX
	ANDL      $((1<<const_slotDigits)-1), AX
	LEAL      -1(R9), R11
	BTSL      R11, AX
	TZCNTL    AX, R11
	BSRL      AX, AX
	VPOR      quads_zeroChars(DX), Y0, Y0
	VMOVDQU   Y0, (SI)
	MOVB      $0x2D, -1(SI)(R11*1)
	MOVB      $0x2E, (SI)(R9*1)
	SUBL      R10, R11
	SUBL      R11, AX
	ADDQ      BX, R11
	SHLQ      $32, R11
	LEAQ      1(R11)(AX*1), R11

next:
	MOVQ R11, (R8)
	ADDQ $8, R8
	ADDQ $32, SI
	ADDQ $32, BX
	DECQ CX
	JNZ  slot
	VZEROUPPER
	RET

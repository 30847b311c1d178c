//go:build !purego

#include "go_asm.h"
#include "funcdata.h"

// This file is the amd64 version of propagatePortable: both produce the same solver state and ticks. It keeps the loop
// variables in registers and prefetches watch lists. AX, BX, CX, DI and R15 are temporaries.

#define SOLVER    SI
#define VALS      DX
#define ARENA     R8
#define READ      R9  // address of the next watch to visit
#define WRITE     R10 // address at which the next kept long watch is stored
#define END       R11 // end address of the watch list
#define FALSIFIED R12 // the literal whose watch list is visited
#define TRAIL_LEN R13
#define CLAUSE    R14 // address of the header of the visited clause

#define POOL  (Solver_watches+watches_pool)(SOLVER)
#define LISTS (Solver_watches+watches_lists)(SOLVER)

// Byte offsets in a clause.
#define SIZE   clauseHeader_size
#define SEARCH clauseHeader_searchOffset
#define LIT0   (4*const_headerSize)
#define LIT1   (4*const_headerSize+4)

#define LOAD_SOLVER \
	MOVQ s+0(FP), SOLVER;            \
	MOVQ Solver_vals(SOLVER), VALS;   \
	MOVQ Solver_arena(SOLVER), ARENA; \
	MOVQ (Solver_trail+8)(SOLVER), TRAIL_LEN

// ASSIGN assigns the literal CX with the reason AX, and prefetches the watch list of its negation. It writes the
// varInfo as two words: level and reason, then pos and marks.
#define ASSIGN \
	MOVB       $const_isTrue, (VALS)(CX*1);  \
	MOVQ       Solver_trail(SOLVER), BX;     \
	MOVL       CX, (BX)(TRAIL_LEN*4);        \
	XORL       $1, CX;                       \
	MOVB       $const_isFalse, (VALS)(CX*1); \
	MOVQ       LISTS, BX;                    \
	LEAQ       (CX)(CX*1), DI;               \
	MOVL       watchList_low(BX)(DI*8), DI;  \
	MOVQ       POOL, BX;                     \
	PREFETCHT0 (BX)(DI*4);                   \
	PREFETCHT0 64(BX)(DI*4);                 \
	ANDL       $-2, CX;                      \
	MOVQ       Solver_vars(SOLVER), BX;      \
	SHLQ       $32, AX;                      \
	ORQ        level-8(SP), AX;              \
	MOVQ       AX, varInfo_level(BX)(CX*8);  \
	MOVQ       TRAIL_LEN, varInfo_pos(BX)(CX*8); \
	INCQ       TRAIL_LEN

// END_LIST ends the watch list of FALSIFIED at WRITE.
#define END_LIST \
	SUBQ POOL, WRITE; \
	SHRQ $2, WRITE;   \
	MOVQ LISTS, BX;   \
	SHLQ $4, FALSIFIED; \
	MOVL WRITE, watchList_high(BX)(FALSIFIED*1)

// func propagateWatches(s *Solver, litLimit cnf.Lit) bool
TEXT ·propagateWatches(SB), 0, $64-17
	NO_LOCAL_POINTERS
	LOAD_SOLVER
	MOVQ (Solver_levelStarts+8)(SOLVER), AX
	DECQ AX
	MOVQ AX, level-8(SP)
	MOVL $2, firstUnwatched-44(SP)

nextLiteral:
	MOVQ Solver_propagated(SOLVER), AX
	CMPQ AX, TRAIL_LEN
	JGE  fixpoint
	MOVQ Solver_trail(SOLVER), BX
	MOVL (BX)(AX*4), FALSIFIED
	INCQ AX
	MOVQ AX, Solver_propagated(SOLVER)
	XORL $1, FALSIFIED
	CMPL FALSIFIED, litLimit+8(FP)
	JCC  nextLiteral
	INCQ (Solver_stats+Stats_Propagations)(SOLVER)
	MOVQ FALSIFIED, R15
	SHLQ $4, R15
	ADDQ LISTS, R15
	MOVL watchList_low(R15), READ
	MOVL watchList_mid(R15), WRITE
	MOVL watchList_high(R15), END
	LEAQ 16(END), AX // ticks += 2 + (high-low)/8
	SUBQ READ, AX
	SHRQ $3, AX
	ADDQ AX, Solver_ticks(SOLVER)
	MOVQ POOL, BX
	LEAQ (BX)(READ*4), READ
	LEAQ (BX)(WRITE*4), WRITE
	LEAQ (BX)(END*4), END
	CMPQ READ, WRITE
	JEQ  nextWatch

visitBinary:
	MOVL (READ), CX
	ADDQ $4, READ
	CMPB (VALS)(CX*1), $0
	JGT  nextBinary
	LEAL -const_binaryBit(FALSIFIED), AX // sets binaryBit, and preserves the flags
	JLT  conflict
	ASSIGN

nextBinary:
	CMPQ READ, WRITE
	JNE  visitBinary

nextWatch:
	CMPQ READ, END
	JEQ  endList

visitWatch:
	MOVQ (READ), AX
	ADDQ $8, READ
	MOVQ AX, (WRITE)
	ADDQ $8, WRITE
	MOVL AX, CX
	CMPB (VALS)(CX*1), $0
	JLE  visitClause
	CMPQ READ, END
	JNE  visitWatch

endList:
	END_LIST
	JMP nextLiteral

visitClause:
	// From here on, AX is the clauseRef and CX is the other watched literal.
	SHRQ $32, AX
	LEAQ (ARENA)(AX*4), CLAUSE
	MOVL LIT0(CLAUSE), CX
	XORL LIT1(CLAUSE), CX
	XORL FALSIFIED, CX
	INCQ Solver_ticks(SOLVER)
	CMPB (VALS)(CX*1), $0
	JLE  search
	MOVL CX, -8(WRITE)
	JMP  nextWatch

search:
	// BX is the index of the candidate for the new watch, DI is that literal, and R15 is the first such index.
	MOVWLZX SEARCH(CLAUSE), BX
	ADDL    $2, BX
	MOVL    BX, R15

nextCandidate:
	MOVL    LIT0(CLAUSE)(BX*4), DI
	CMPB    (VALS)(DI*1), $0
	JGE     foundCandidate
	INCL    BX
	CMPL    BX, SIZE(CLAUSE)
	CMOVLEQ firstUnwatched-44(SP), BX
	CMPL    BX, R15
	JNE     nextCandidate

	// The clause is unit or falsified.
	CMPL AX, Solver_ignoredClause(SOLVER)
	JEQ  nextWatch
	MOVL CX, LIT0(CLAUSE)
	MOVL FALSIFIED, LIT1(CLAUSE)
	CMPB (VALS)(CX*1), $0
	JLT  keepRemainingWatches
	ASSIGN
	JMP  nextWatch

foundCandidate:
	LEAL -2(BX), R15 // preserves the flags
	MOVW R15, SEARCH(CLAUSE)
	JEQ  moveWatch
	MOVL DI, -8(WRITE) // the candidate is true, and becomes the blocker
	JMP  nextWatch

moveWatch:
	SUBQ $8, WRITE
	MOVL CX, LIT0(CLAUSE)
	MOVL DI, LIT1(CLAUSE)
	MOVL FALSIFIED, LIT0(CLAUSE)(BX*4)
	SHLQ $32, AX
	ORQ  CX, AX

appendWatch:
	// Appends the watch AX to the list of DI.
	MOVQ DI, R15
	SHLQ $4, R15
	ADDQ LISTS, R15
	MOVL watchList_high(R15), BX
	CMPL BX, watchList_capacityEnd(R15)
	JEQ  growList
	MOVQ POOL, CX
	MOVQ AX, (CX)(BX*4)
	ADDL $2, BX
	MOVL BX, watchList_high(R15)
	JMP  nextWatch

growList:
	// The call clobbers all registers and may move every list, so READ and WRITE are saved relative to END.
	MOVQ AX, watch-16(SP)
	MOVL DI, target-20(SP)
	MOVL FALSIFIED, falsified-24(SP)
	SUBQ END, READ
	SUBQ END, WRITE
	MOVQ READ, read-32(SP)
	MOVQ WRITE, write-40(SP)
	MOVQ TRAIL_LEN, (Solver_trail+8)(SOLVER)
	MOVQ SOLVER, 0(SP)
	MOVL DI, 8(SP)
	CALL ·growWatchList(SB)
	LOAD_SOLVER
	MOVQ watch-16(SP), AX
	MOVL target-20(SP), DI
	MOVL falsified-24(SP), FALSIFIED
	MOVQ LISTS, BX
	LEAQ (FALSIFIED)(FALSIFIED*1), CX
	MOVL watchList_high(BX)(CX*8), END
	MOVQ POOL, BX
	LEAQ (BX)(END*4), END
	MOVQ read-32(SP), READ
	MOVQ write-40(SP), WRITE
	ADDQ END, READ
	ADDQ END, WRITE
	JMP  appendWatch

keepRemainingWatches:
	CMPQ READ, END
	JEQ  endListAtConflict
	MOVQ (READ), BX
	MOVQ BX, (WRITE)
	ADDQ $8, READ
	ADDQ $8, WRITE
	JMP  keepRemainingWatches

endListAtConflict:
	END_LIST

conflict:
	MOVL CX, (Solver_conflict+conflict_lit)(SOLVER)
	MOVL AX, (Solver_conflict+conflict_reason)(SOLVER)
	MOVQ TRAIL_LEN, (Solver_trail+8)(SOLVER)
	MOVB $0, ret+16(FP)
	RET

fixpoint:
	MOVQ TRAIL_LEN, (Solver_trail+8)(SOLVER)
	MOVB $1, ret+16(FP)
	RET

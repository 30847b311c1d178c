package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
)

// extensionStack stores the clauses of eliminated variables. They are used to extend a model to these variables, and to
// restore a variable that occurs in a new clause or assumption (Fazekas, Biere and Scholl, SAT 2019).
type extensionStack struct {
	clauses cnf.Clauses // each has the eliminated variable first
	blocks  []block     // in order of elimination
	blockOf []int32     // indexed by variable: its index in blocks

	restoredLitCount int // number of literals in the blocks of restored variables
}

// block is the range of clauses of one eliminated variable. It starts at the end of the previous block.
type block struct {
	v   cnf.Var // noVar once restored
	end int32
}

func (e *extensionStack) getClauseRange(i int32) (start, end int) {
	if i > 0 {
		start = int(e.blocks[i-1].end)
	}
	return start, int(e.blocks[i].end)
}

// markEliminated marks v as eliminated. Its clauses must be the last ones pushed on s.extension.
func (s *Solver) markEliminated(v cnf.Var) {
	stack := &s.extension
	stack.blockOf = sliceutil.Extend(stack.blockOf, len(s.vars))
	stack.blockOf[v] = int32(len(stack.blocks))
	stack.blocks = append(sliceutil.Reserve(stack.blocks, 1), block{v, int32(stack.clauses.Len())})
	s.flags[v] |= eliminated
}

// extendModel assigns the eliminated variables in model so that their clauses are satisfied.
func (e *extensionStack) extendModel(model cnf.Model) {
	for i, b := range slices.Backward(e.blocks) {
		if b.v == noVar {
			continue
		}
		model[b.v] = false
		for c, end := e.getClauseRange(int32(i)); c < end; c++ {
			if clause := e.clauses.At(c); clause[0].IsPos() && !model.Satisfies(clause[1:]) {
				model[b.v] = true
				break
			}
		}
	}
}

// restoreVar restores the clauses of the eliminated variable v and, transitively, the eliminated variables in them.
func (s *Solver) restoreVar(v cnf.Var) {
	stack := &s.extension
	var blocks []int32
	reactivateVar := func(v cnf.Var) {
		s.flags[v] &^= eliminated | eliminationTried
		stack.blocks[stack.blockOf[v]].v = noVar
		blocks = append(blocks, stack.blockOf[v])
		if s.stable {
			s.heap.push(v)
		}
	}
	reactivateVar(v)
	s.queue.cursor = s.queue.front
	for i := 0; i < len(blocks); i++ {
		for c, end := stack.getClauseRange(blocks[i]); c < end; c++ {
			clause := stack.clauses.At(c)
			for _, l := range clause {
				if s.flags[l.Var()]&eliminated != 0 {
					reactivateVar(l.Var())
				}
			}
			s.addActiveClause(clause)
			stack.restoredLitCount += len(clause)
		}
	}
	if stack.restoredLitCount > max(params.SATMinRestoredLits.Get(s.clock), len(stack.clauses.Lits())/2) {
		stack.compactBlocks()
	}
}

// compactBlocks removes the blocks of restored variables. It copies the clauses, because solver clones may share them.
func (e *extensionStack) compactBlocks() {
	kept := extensionStack{blockOf: e.blockOf}
	for i, b := range e.blocks {
		if b.v == noVar {
			continue
		}
		for c, end := e.getClauseRange(int32(i)); c < end; c++ {
			kept.clauses.Add(e.clauses.At(c)...)
		}
		kept.blockOf[b.v] = int32(len(kept.blocks))
		kept.blocks = append(kept.blocks, block{b.v, int32(kept.clauses.Len())})
	}
	*e = kept
}

package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// This file is conflict analysis by cutting planes, with the division rule of RoundingSat (Elffers and Nordström, IJCAI
// 2018) and partial weakening. It uses constraints of the form: the weights of the true literals sum to at least
// degree.

// maxCutDegree keeps the product of two weights, and the sum of a cut's weights, within int64.
const maxCutDegree = 1 << 30

// cutTerm is a term of an at-least constraint.
type cutTerm struct {
	lit    cnf.Lit
	weight int64
}

// cutAnalysis is the constraint that the analysis has derived so far. The first end literals of the trail violate it.
type cutAnalysis struct {
	weights  []int64   // by literal; at most one literal of a variable has a weight
	vars     []cnf.Var // those that have had a weight
	isListed []bool    // by variable: it is in vars
	degree   int64
	end      int
	terms    []cutTerm // the constraint that is about to be added
}

// LearnCuts makes the solver learn linear constraints from conflicts that involve linear constraints.
func (s *Solver) LearnCuts() { s.learnsCuts = true }

// resolveConflictByCut learns a linear constraint from s.conflict, backjumps and propagates that constraint. It returns
// false, and changes nothing, if the derived constraint is only a clause.
func (s *Solver) resolveConflictByCut() bool {
	cut, a := &s.cut, &s.analysis
	cut.weights = sliceutil.Extend(cut.weights, len(s.vals))
	cut.isListed = sliceutil.Extend(cut.isListed, len(s.vars))
	s.reserveLevelInfos()
	cut.degree, cut.end = 0, len(s.trail)
	s.addToCut(s.loadCutTerms(s.conflict.lit, s.conflict.reason, false), 1)
	level := s.level()
	for level > 0 {
		slack, maxWeight := s.saturateCut(int(s.levelStarts[level]))
		if slack < 0 { // the lower levels alone violate the cut
			cut.end, level = int(s.levelStarts[level]), level-1
			continue
		} else if maxWeight > slack {
			break
		}
		for cut.end--; cut.weights[s.trail[cut.end].Not()] == 0; {
			cut.end--
		}
		l := s.trail[cut.end]
		s.addToCut(s.loadCutTerms(l, s.vars[l.Var()].reason, true), cut.weights[l.Not()])
	}
	c := s.takeCut()
	if level > 0 && slices.Min(c.Weights) >= c.ComputeExcess() {
		s.clearMarks()
		return false
	}
	s.bumpVars(a.seen)
	s.clearMarks()
	s.stats.Cuts++
	s.updateRestartState(s.countLevels(c.Lits))
	s.backtrack(max(0, level-1))
	s.learnLinear(c)
	return true
}

// loadCutTerms sets cut.terms to the constraint of cause, and returns its degree, which is at most maxCutDegree. If
// isReason is set, the constraint is divided so that the literal l that it implies has the weight 1.
func (s *Solver) loadCutTerms(l cnf.Lit, cause reason, isReason bool) int64 {
	cut := &s.cut
	var buf [1]cnf.Lit
	var antecedents []cnf.Lit
	if cause.isLinear() {
		degree, weight := s.loadLinearTerms(cause.linearIndex(), l)
		if !isReason {
			return s.divideCutTerms(degree, 1+(degree-1)/maxCutDegree)
		} else if degree/weight < maxCutDegree {
			return s.divideCutTerms(degree, weight)
		}
		antecedents = s.explainLinear(cause.linearIndex(), l, cut.end)
	} else {
		if cause.isClause() {
			s.markClauseUsed(clauseRef(cause))
		}
		antecedents = s.getAntecedents(&varInfo{reason: cause}, &buf)
	}
	cut.terms = append(cut.terms[:0], cutTerm{l, 1})
	for _, other := range antecedents {
		if s.vars[other.Var()].level > 0 && other != l {
			cut.terms = append(cut.terms, cutTerm{other, 1})
		}
	}
	return 1
}

// loadLinearTerms sets cut.terms to a linear constraint without its fixed variables. It returns the degree, and the
// weight of l.
func (s *Solver) loadLinearTerms(index int32, l cnf.Lit) (degree, weight int64) {
	c, terms := &s.linear.constraints[index], s.cut.terms[:0]
	c.usedAt, degree = s.stats.Conflicts, -c.Bound
	for i, other := range c.Lits {
		if value := s.getRootValue(other); value == unassigned {
			terms, degree = append(terms, cutTerm{other.Not(), c.Weights[i]}), degree+c.Weights[i]
		} else if value == isTrue {
			degree += c.Weights[i]
		}
		if other == l.Not() {
			weight = c.Weights[i]
		}
	}
	s.cut.terms = terms
	s.ticks += work.Ticks(4 + len(c.Lits))
	return degree, weight
}

// divideCutTerms divides cut.terms by divisor, and returns the new degree. It first weakens each literal that is not
// falsified to a multiple of divisor, so the slack stays negative or below the implied literal's weight.
func (s *Solver) divideCutTerms(degree, divisor int64) int64 {
	if divisor == 1 {
		return degree
	}
	cut := &s.cut
	for i, t := range cut.terms {
		quotient, remainder := t.weight/divisor, t.weight%divisor
		if remainder > 0 && s.isTrueBefore(t.lit.Not(), cut.end) {
			quotient++
		} else {
			degree -= remainder
		}
		cut.terms[i].weight = quotient
	}
	s.ticks += work.Ticks(len(cut.terms))
	return (degree-1)/divisor + 1
}

// addToCut adds multiplier times the constraint of cut.terms and degree to the cut, and marks its falsified variables.
func (s *Solver) addToCut(degree, multiplier int64) {
	cut, a := &s.cut, &s.analysis
	cut.degree += multiplier * degree
	for _, t := range cut.terms {
		if t.weight == 0 {
			continue
		}
		v, weight := t.lit.Var(), multiplier*min(t.weight, degree)
		if !cut.isListed[v] {
			cut.isListed[v], cut.vars = true, append(cut.vars, v)
		}
		cancelled := min(weight, cut.weights[t.lit.Not()])
		cut.weights[t.lit] += weight - cancelled
		cut.weights[t.lit.Not()] -= cancelled
		cut.degree -= cancelled
		if s.vals[t.lit] == isFalse && s.vars[v].marks == 0 {
			s.vars[v].marks, a.seen = seen, append(a.seen, v)
		}
	}
	s.ticks += work.Ticks(2 + len(cut.terms))
	if cut.degree > maxCutDegree {
		degree = s.moveCutToTerms()
		s.addToCut(s.divideCutTerms(degree, 1+degree/(maxCutDegree>>10)), 1)
	}
}

// saturateCut limits the cut's weights to its degree. It returns the slack under trail[:end], and the maximum weight of
// a literal that is not assigned there.
func (s *Solver) saturateCut(end int) (slack, maxWeight int64) {
	cut := &s.cut
	slack = -cut.degree
	for _, v := range cut.vars {
		l := v.Lit(cut.weights[v.Pos()] > 0)
		weight := min(cut.weights[l], cut.degree)
		cut.weights[l] = weight
		if s.vals[l] == unassigned || int(s.vars[v].pos) >= end {
			slack, maxWeight = slack+weight, max(maxWeight, weight)
		} else if s.vals[l] == isTrue {
			slack += weight
		}
	}
	s.ticks += work.Ticks(2 + len(cut.vars)/2)
	return slack, maxWeight
}

// moveCutToTerms moves the saturated cut to cut.terms, and returns its degree.
func (s *Solver) moveCutToTerms() (degree int64) {
	cut := &s.cut
	cut.terms = cut.terms[:0]
	for _, v := range cut.vars {
		if l := v.Lit(cut.weights[v.Pos()] > 0); cut.weights[l] > 0 {
			cut.terms = append(cut.terms, cutTerm{l, min(cut.weights[l], cut.degree)})
			cut.weights[l] = 0
		}
		cut.isListed[v] = false
	}
	degree, cut.degree, cut.vars = cut.degree, 0, cut.vars[:0]
	return degree
}

// takeCut empties the cut, and returns it as an at-most constraint.
func (s *Solver) takeCut() wcnf.AtMost {
	degree, terms := s.moveCutToTerms(), s.cut.terms
	c := wcnf.AtMost{Lits: make([]cnf.Lit, len(terms)), Weights: make([]int64, len(terms)), Bound: -degree}
	for i, t := range terms {
		c.Lits[i], c.Weights[i], c.Bound = t.lit.Not(), t.weight, c.Bound+t.weight
	}
	return c
}

// countLevels returns the number of distinct decision levels of the true literals of lits.
func (s *Solver) countLevels(lits []cnf.Lit) (count int32) {
	a := &s.analysis
	a.stamp++
	for _, l := range lits {
		if s.vals[l] == isTrue && a.levelInfos[s.vars[l.Var()].level].stamp != a.stamp {
			a.levelInfos[s.vars[l.Var()].level].stamp, count = a.stamp, count+1
		}
	}
	return count
}

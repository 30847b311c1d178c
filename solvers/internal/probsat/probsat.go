// Package probsat is probSAT local search (Balint and Schöning, SAT 2012).
package probsat

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// MaxClauseLength is the length of the longest clause that Search accepts.
const MaxClauseLength = math.MaxUint8

// Truncate returns the longest prefix of clause that Search accepts. A model of the prefix satisfies the clause.
func Truncate(clause []cnf.Lit) []cnf.Lit { return clause[:min(len(clause), MaxClauseLength)] }

// Options configure one search.
type Options struct {
	Budget work.Ticks
	// RequiresProgress ends the search once its recent rate of progress predicts no model within Budget.
	RequiresProgress bool
	Rand             *rand.Rand
	// Clock supplies the parameters.
	Clock *work.Clock
	// AddTicks receives the ticks of the flips, and returns false if the search must stop.
	AddTicks func(work.Ticks) bool
}

type search struct {
	Options
	clauses       *cnf.Clauses
	occurrences   cnf.Occurrences
	model         cnf.Model
	trueLitCounts []uint8 // by clause; one byte each, because reading them dominates the run time
	violated      []int32
	violatedIndex []int32 // by clause: its index in violated

	// The variables flipped since the best assignment, without duplicates.
	flipped   []cnf.Var
	isFlipped []bool

	breakWeights [32]float64
	window       int
	cumulative   []float64
	breaking     [][]int32 // for each literal of the selected clause, the clauses that contain its negation
}

// Search starts from assignment, and overwrites it with the one with the fewest violated clauses that it finds. It
// reports whether that satisfies all clauses, which must not be empty.
func Search(clauses *cnf.Clauses, assignment cnf.Model, options Options) (isModel bool) {
	s := newSearch(clauses, assignment, options)
	minViolatedCount := len(s.violated)
	progressInterval := 1 + s.Budget/params.SATWalkProgressChecks.Get(s.Clock)
	nextCheck, checkedCount := progressInterval, minViolatedCount
	for used := work.Ticks(0); len(s.violated) > 0 && used < s.Budget; {
		ticks := s.flipOnce()
		used += ticks
		if len(s.violated) < minViolatedCount {
			minViolatedCount = len(s.violated)
			for _, v := range s.flipped {
				assignment[v], s.isFlipped[v] = s.model[v], false
			}
			s.flipped = s.flipped[:0]
		}
		if !s.AddTicks(ticks) {
			break
		}
		if s.RequiresProgress && used >= nextCheck {
			if (checkedCount-minViolatedCount)*int(1+(s.Budget-used)/progressInterval) < minViolatedCount {
				break
			}
			nextCheck, checkedCount = used+progressInterval, minViolatedCount
		}
	}
	return minViolatedCount == 0
}

func newSearch(clauses *cnf.Clauses, assignment cnf.Model, options Options) *search {
	clauseCount := clauses.Len()
	s := &search{
		Options: options, clauses: clauses, occurrences: clauses.Occurrences(len(assignment)),
		model: slices.Clone(assignment), isFlipped: make([]bool, len(assignment)),
		trueLitCounts: sliceutil.Make[uint8](clauseCount, clauseCount),
		violatedIndex: sliceutil.Make[int32](clauseCount, clauseCount),
		breakWeights:  computeBreakWeights(options.Clock, float64(len(clauses.Lits()))/float64(clauseCount+1)),
		window:        params.SATWalkWindow.Get(options.Clock),
	}
	for i, clause := range clauses.All() {
		var count uint8
		for _, l := range clause {
			if s.model.Holds(l) {
				count++
			}
		}
		s.trueLitCounts[i] = count
	}
	for i, count := range s.trueLitCounts {
		if count == 0 {
			s.addViolated(int32(i))
		}
	}
	return s
}

// computeBreakWeights returns the relative probability of a flip for each break count. The distribution is polynomial
// for short clauses, and otherwise exponential with a base that increases with meanSize, the mean clause size.
func computeBreakWeights(clock *work.Clock, meanSize float64) (weights [32]float64) {
	base := params.SATWalkMinBase.Get(clock) + float64(max(0, meanSize-2)*params.SATWalkBaseSlope.Get(clock))
	for breaks := range weights {
		weights[breaks] = math.Pow(min(base, params.SATWalkMaxBase.Get(clock)), -float64(breaks))
		if base < params.SATWalkPolynomialThreshold.Get(clock) {
			weights[breaks] = math.Pow(params.SATWalkEpsilon.Get(clock)+float64(breaks), -params.SATWalkExponent.Get(clock))
		}
	}
	return weights
}

// flipOnce flips a variable of a recently violated clause, and returns the ticks used.
func (s *search) flipOnce() (ticks work.Ticks) {
	recent := s.violated[max(0, len(s.violated)-s.window):]
	clause := s.clauses.At(int(recent[s.Rand.IntN(len(recent))]))
	// A separate loop, so that the cache misses of the literals overlap.
	s.breaking = s.breaking[:0]
	for _, l := range clause {
		s.breaking = append(s.breaking, s.occurrences.Of(l.Not()))
	}
	s.cumulative = s.cumulative[:0]
	sum := 0.0
	for _, clauses := range s.breaking {
		sum += s.breakWeights[min(s.countBreaks(clauses), len(s.breakWeights)-1)]
		s.cumulative = append(s.cumulative, sum)
		ticks += work.Ticks(2 + len(clauses)/4)
	}
	i, _ := slices.BinarySearch(s.cumulative, s.Rand.Float64()*sum)
	s.flipLit(clause[i])
	return ticks + work.Ticks(4+len(s.occurrences.Of(clause[i]))/2)
}

func (s *search) addViolated(c int32) {
	s.violatedIndex[c] = int32(len(s.violated))
	s.violated = append(s.violated, c)
}

// countBreaks returns how many of the satisfied clauses have exactly one true literal.
func (s *search) countBreaks(clauses []int32) int {
	n := 0
	for _, c := range clauses {
		n += int((uint32(s.trueLitCounts[c]) - 2) >> 31) // 1 if the count is 1, without a branch
	}
	return n
}

func (s *search) flipLit(l cnf.Lit) {
	s.model[l.Var()] = l.IsPos()
	if !s.isFlipped[l.Var()] {
		s.flipped, s.isFlipped[l.Var()] = append(s.flipped, l.Var()), true
	}
	for _, c := range s.occurrences.Of(l) {
		s.trueLitCounts[c]++
		if s.trueLitCounts[c] == 1 {
			last := s.violated[len(s.violated)-1]
			s.violated[s.violatedIndex[c]], s.violatedIndex[last] = last, s.violatedIndex[c]
			s.violated = s.violated[:len(s.violated)-1]
		}
	}
	for _, c := range s.occurrences.Of(l.Not()) {
		s.trueLitCounts[c]--
		if s.trueLitCounts[c] == 0 {
			s.addViolated(c)
		}
	}
}

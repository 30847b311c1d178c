package localsearch

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// indexSet is a set of small integers with constant-time insertion, removal and random access.
type indexSet struct {
	members   []int32
	positions []int32 // by integer: 1 + its index in members, or 0 if it is absent
}

func newIndexSet(n int) indexSet { return indexSet{positions: sliceutil.Make[int32](n, n)} }

func (s *indexSet) add(i int32) {
	if s.positions[i] == 0 {
		s.members = append(s.members, i)
		s.positions[i] = int32(len(s.members))
	}
}

func (s *indexSet) remove(i int32) {
	n, position := len(s.members)-1, s.positions[i]
	last := s.members[n]
	s.members[position-1], s.positions[last] = last, position
	s.members, s.positions[i] = s.members[:n], 0
}

func (s *indexSet) clear() {
	for _, i := range s.members {
		s.positions[i] = 0
	}
	s.members = s.members[:0]
}

// The clause kinds, which index assignment.violated and the entries of assignment.scores.
const (
	hard = iota
	soft
)

// softWeightScale is the initial dynamic weight of a soft clause of mean weight.
const softWeightScale = 1 << 16

type clauseState struct {
	trueLitCount int32
	criticalVar  cnf.Var // XOR of the variables of the true literals: the only such variable if trueLitCount is 1
	weight       int64   // dynamic weight
}

// assignment is a complete assignment with incrementally maintained clause states and variable scores.
type assignment struct {
	problem     *solvers.Problem
	clauses     cnf.Clauses // the hard clauses, then the soft clauses
	numHard     int32
	occurrences cnf.Occurrences
	states      []clauseState
	linear      linearAssignment

	model    cnf.Model
	cost     uint64
	violated [2]indexSet
	// scores[v][kind] is the decrease in the violated dynamic weight of that clause kind if v is flipped.
	scores [][2]int64
	// objectiveWeight is the factor of the soft score relative to the hard score (the SPB constraint's weight).
	objectiveWeight float64
	goodVars        indexSet // a superset of the variables with a positive score
	flippedAt       []int64  // by variable: the value of flipCount at its last flip
	flipCount       int64
	ticks           work.Ticks // not yet added to the clock
}

// newAssignment returns nil if the clock stops the search or the memory limit would be exceeded.
func newAssignment(p *solvers.Problem, clock *work.Clock) *assignment {
	if !clock.RequireMemory(uint64(8*p.NumLiterals() + 28*p.NumClauses())) {
		return nil
	}
	a := &assignment{problem: p, model: make(cnf.Model, p.NumVars)}
	a.scores, a.flippedAt = sliceutil.Make[[2]int64](p.NumVars, p.NumVars), sliceutil.Make[int64](p.NumVars, p.NumVars)
	a.clauses.Reserve(p.NumClauses(), p.NumLiterals())
	var buf []cnf.Lit
	for _, clause := range p.Hard.All() {
		buf = append(buf[:0], clause...)
		if lits, isFalsifiable := cnf.Normalize(buf); isFalsifiable {
			a.clauses.Add(lits...)
		}
		if !clock.AddTicks(work.Ticks(4 + 2*len(clause))) {
			return nil
		}
	}
	a.numHard = int32(a.clauses.Len())
	for _, clause := range p.Soft.All() {
		a.clauses.Add(clause...)
	}
	clauseCount := a.clauses.Len()
	a.occurrences, a.states = a.clauses.Occurrences(p.NumVars), sliceutil.Make[clauseState](clauseCount, clauseCount)
	a.violated[hard] = newIndexSet(clauseCount)
	a.violated[soft] = a.violated[hard] // the sets are disjoint, so they can share their positions
	a.goodVars, a.linear = newIndexSet(p.NumVars), newLinearAssignment(p.AtMosts, p.NumVars)
	return a
}

func (a *assignment) getKind(c int32) int {
	if c < a.numHard {
		return hard
	}
	return soft
}

func (a *assignment) getScore(v cnf.Var) float64 {
	g := &a.scores[v]
	score := float64(g[hard]) + float64(a.objectiveWeight*float64(g[soft]))
	if a.linear.scores != nil {
		score += float64(a.linear.scores[v]) / linearScoreScale
	}
	return score
}

func (a *assignment) isFeasible() bool {
	return len(a.violated[hard].members)+len(a.linear.violated.members) == 0
}

// recomputeScores recomputes the clause states, scores and cost from the model and the dynamic weights.
func (a *assignment) recomputeScores() {
	clear(a.scores)
	a.violated[hard].clear()
	a.violated[soft].clear()
	a.goodVars.clear()
	a.cost = a.problem.Offset
	for i, clause := range a.clauses.All() {
		c, state := int32(i), &a.states[i]
		state.trueLitCount, state.criticalVar = 0, 0
		for _, l := range clause {
			if a.model.Holds(l) {
				state.trueLitCount++
				state.criticalVar ^= l.Var()
			}
		}
		switch state.trueLitCount {
		case 0:
			a.markViolated(c)
		case 1:
			a.scores[state.criticalVar][a.getKind(c)] -= state.weight
		}
	}
	a.resetLinear()
	a.ticks += work.Ticks(2 * len(a.clauses.Lits()))
}

// addToScores adds delta to the score of each variable of clause c.
func (a *assignment) addToScores(c int32, delta int64) {
	kind, clause := a.getKind(c), a.clauses.At(int(c))
	a.ticks += work.Ticks(2 + len(clause))
	for _, l := range clause {
		a.scores[l.Var()][kind] += delta
		if delta > 0 && a.getScore(l.Var()) > 0 {
			a.goodVars.add(int32(l.Var()))
		}
	}
}

func (a *assignment) markViolated(c int32) {
	a.violated[a.getKind(c)].add(c)
	if c >= a.numHard {
		a.cost += a.problem.Weights[c-a.numHard]
	}
	a.addToScores(c, a.states[c].weight)
}

func (a *assignment) flipVar(v cnf.Var) {
	a.flipCount++
	a.model[v], a.flippedAt[v] = !a.model[v], a.flipCount
	l := v.Lit(a.model[v])
	trueOccurrences, falseOccurrences := a.occurrences.Of(l), a.occurrences.Of(l.Not())
	a.ticks += work.Ticks(8 + (len(trueOccurrences)+len(falseOccurrences))*3/4)
	states, scores := a.states, a.scores
	for _, c := range trueOccurrences {
		state := &states[c]
		state.trueLitCount++
		switch state.trueLitCount {
		case 1:
			a.violated[a.getKind(c)].remove(c)
			if c >= a.numHard {
				a.cost -= a.problem.Weights[c-a.numHard]
			}
			a.addToScores(c, -state.weight)
			scores[v][a.getKind(c)] -= state.weight
		case 2:
			previous := state.criticalVar
			scores[previous][a.getKind(c)] += state.weight
			if a.getScore(previous) > 0 {
				a.goodVars.add(int32(previous))
			}
		}
		state.criticalVar ^= v
	}
	for _, c := range falseOccurrences {
		state := &states[c]
		state.criticalVar ^= v
		state.trueLitCount--
		switch state.trueLitCount {
		case 0:
			scores[v][a.getKind(c)] += state.weight
			a.markViolated(c)
		case 1:
			scores[state.criticalVar][a.getKind(c)] -= state.weight
		}
	}
	if a.linear.scores != nil {
		a.updateLinear(v)
	}
}

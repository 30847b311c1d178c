package branchbound

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// maxSatzSearch is depth-first branch and bound without clause learning, in the style of MaxSatz (Li, Manyà and
// Planes, JAIR 2007).
type maxSatzSearch struct {
	*solvers.Run
	nodeBuilder      nodeBuilder
	underestimator   underestimator
	nodes            []*node   // by depth
	isTrue           []bool    // by literal: whether path contains it
	path             []cnf.Lit // the current partial assignment
	model            cnf.Model
	branchingScore   []float64 // by literal: the weights of its clauses, scaled by a factor for the clause length
	occurrenceWeight []uint64  // by literal: the total weight of its clauses
	maxSoftWeight    uint64
}

// searchWithResolution is the engine that runs a maxSatzSearch.
func searchWithResolution(run *solvers.Run) error {
	n := run.Problem.NumVars
	s := &maxSatzSearch{
		Run: run, nodes: []*node{{}}, isTrue: make([]bool, 2*n), model: make(cnf.Model, n),
		branchingScore: make([]float64, 2*n), occurrenceWeight: make([]uint64, 2*n),
		underestimator: newUnderestimator(n, params.BnBMinProbeImplications.Get(run.Clock)), maxSoftWeight: 1,
	}
	for _, weight := range run.Problem.Weights {
		s.maxSoftWeight = max(s.maxSoftWeight, weight)
	}
	s.nodeBuilder.loadProblem(s.nodes[0], run.Problem)
	if v, ok := s.findSymmetryBreakingVar(); ok {
		s.assignLit(v.Pos())
	}
	s.searchNode(1)
	if !run.Clock.Stopped() {
		run.Incumbent.UpdateLowerBound(solvers.Infinity)
	}
	return nil
}

// findSymmetryBreakingVar returns a variable that can be fixed to either value, if complementing all variables
// preserves the cost of every assignment. Max-cut instances have this symmetry.
func (s *maxSatzSearch) findSymmetryBreakingVar() (v cnf.Var, ok bool) {
	root := s.nodes[0]
	if len(root.longs) > 0 || len(root.binaries) == 0 {
		return 0, false
	}
	for l := 0; l < len(root.units); l += 2 {
		if root.units[l] != root.units[l+1] {
			return 0, false
		}
	}
	for _, c := range root.binaries {
		complement := s.nodeBuilder.findBinary(c.a.Not(), c.b.Not())
		if complement == nil || complement.weight != c.weight {
			return 0, false
		}
	}
	s.computeScores(root)
	l := s.pickBranchLit()
	return l.Var(), l != cnf.NoLit
}

func (s *maxSatzSearch) assignLit(l cnf.Lit) {
	s.isTrue[l], s.model[l.Var()] = true, l.IsPos()
	s.path = append(s.path, l)
}

func (s *maxSatzSearch) backtrack(length int) {
	for _, l := range s.path[length:] {
		s.isTrue[l] = false
	}
	s.path = s.path[:length]
}

// searchNode builds nodes[depth] by restricting nodes[depth-1] to path, and searches its subtree. The caller must
// backtrack over the literals that it appends to path.
func (s *maxSatzSearch) searchNode(depth int) {
	if depth == len(s.nodes) {
		s.nodes = append(s.nodes, new(node))
	}
	n := s.nodes[depth]
	ticks := s.nodeBuilder.restrictNode(n, s.nodes[depth-1], s.isTrue)
	if !s.Clock.AddTicks(ticks) || n.emptyClauseWeight >= s.Incumbent.UpperBound() {
		return
	}
	pathLength := len(s.path)
	s.hardenUnits(n.units, s.Incumbent.UpperBound()-n.emptyClauseWeight)
	if len(s.path) > pathLength {
		s.searchNode(depth + 1)
		return
	}
	lowerBound := s.underestimator.computeLowerBound(n, s.Incumbent.UpperBound())
	s.Clock.AddTicks(s.underestimator.ticks)
	if depth == 1 {
		s.Incumbent.UpdateLowerBound(lowerBound)
	}
	if lowerBound >= s.Incumbent.UpperBound() || s.Done() {
		return
	}
	s.computeScores(n)
	s.hardenUnits(s.underestimator.getResidualUnitWeights(), s.Incumbent.UpperBound()-lowerBound)
	if len(s.path) == pathLength {
		s.assignDominatingUnits(n)
	}
	if len(s.path) > pathLength {
		s.searchNode(depth + 1)
		return
	}
	l := s.pickBranchLit()
	if l == cnf.NoLit {
		s.Incumbent.UpdateModel(s.model)
		return
	}
	for _, l := range [2]cnf.Lit{l, l.Not()} {
		s.assignLit(l)
		s.searchNode(depth + 1)
		s.backtrack(pathLength)
	}
}

// hardenUnits assigns each literal whose weight in units is at least gap, since no better model violates it.
func (s *maxSatzSearch) hardenUnits(units []uint64, gap uint64) {
	for l, weight := range units {
		if weight >= gap && !s.isTrue[l^1] {
			s.assignLit(cnf.Lit(l))
		}
	}
}

// assignDominatingUnits assigns each literal whose unit clause has at least the total weight of the clauses that
// contain its complement (the dominating unit clause rule).
func (s *maxSatzSearch) assignDominatingUnits(n *node) {
	for l, weight := range n.units {
		opposingWeight := s.occurrenceWeight[l^1]
		if weight >= opposingWeight && opposingWeight != hardWeight && s.occurrenceWeight[l] > 0 && !s.isTrue[l^1] {
			s.assignLit(cnf.Lit(l))
		}
	}
}

// computeScores sets occurrenceWeight and branchingScore from the clauses of n.
func (s *maxSatzSearch) computeScores(n *node) {
	copy(s.occurrenceWeight, n.units)
	// Scores cap each weight at the gap and at maxSoftWeight, so that hard clauses do not dominate them.
	weightCap := min(s.Incumbent.UpperBound()-min(n.emptyClauseWeight, s.Incumbent.UpperBound()), s.maxSoftWeight)
	for l, weight := range n.units {
		s.branchingScore[l] = float64(min(weight, weightCap))
	}
	addOccurrence := func(l cnf.Lit, weight uint64, factor float64) {
		s.occurrenceWeight[l] = solvers.AddCosts(s.occurrenceWeight[l], weight)
		s.branchingScore[l] += float64(factor * float64(min(weight, weightCap)))
	}
	binaryFactor, longFactor := params.BnBBinaryScore.Get(s.Clock), params.BnBLongScore.Get(s.Clock)
	for _, c := range n.binaries {
		addOccurrence(c.a, c.weight, binaryFactor)
		addOccurrence(c.b, c.weight, binaryFactor)
	}
	for _, c := range n.longs {
		for _, l := range n.getLits(c) {
			addOccurrence(l, c.weight, longFactor/float64(c.lits.to-c.lits.from))
		}
	}
	s.Clock.AddTicks(work.Ticks(len(n.units)/2 + len(n.binaries) + len(n.lits)/2))
}

// pickBranchLit selects the variable that maximizes pos*neg + pos + neg over the branching scores of its literals,
// and returns the literal with the higher score. It returns NoLit if no clause remains.
func (s *maxSatzSearch) pickBranchLit() cnf.Lit {
	best, bestScore := cnf.NoLit, -1.0
	for v := range cnf.Var(len(s.model)) {
		pos, neg := s.branchingScore[v.Pos()], s.branchingScore[v.Neg()]
		score := float64(pos*neg) + pos + neg
		if score > bestScore && s.occurrenceWeight[v.Pos()]|s.occurrenceWeight[v.Neg()] != 0 {
			best, bestScore = v.Lit(pos >= neg), score
		}
	}
	return best
}

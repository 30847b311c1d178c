package ilp

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/atmostone"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// row is the integer constraint terms·x >= bound. In the LP, both sides are multiplied by scale.
type row struct {
	terms  []simplex.Term
	bound  int64
	scale  float64
	origin int32 // the index in relaxation.pool, or one of the constants below
	age    int   // the number of dropAgedRows calls since the row was last binding

	proofID    proof.ID          // 0 for a clause that the proof has not used yet
	derivation *proof.Derivation // of a cut that is not added yet, if there is a proof
}

const (
	originCut   = -1 // a clique, cover, MIR, zero-half or Gomory cut
	originModel = -2 // an inequality of the problem, which is never dropped
)

// relaxation is the LP over the variables that are unassigned at level 0. It represents columns as column literals:
// variable j is column j, and the positive literal is true if the column is 1.
type relaxation struct {
	solver *sat.Solver
	clock  *work.Clock
	lp     *simplex.LP
	rows   []row

	columnOf []cnf.Lit // by literal of the solver: its column literal, or NoLit
	lits     []cnf.Lit // by column: the solver's literal that is true if the column is 1
	costs    []uint64  // by column, as multiples of unit
	softs    []int     // by column, for the leading columns that are objective terms: the index of the soft clause
	base     uint64    // the cost when every column is 0
	unit     uint64    // the weights' greatest common divisor
	scale    float64   // the LP cost of one unit
	shift    int       // exact bounds are integer multiples of unit * 2^-shift

	pool                          cnf.Clauses      // all clauses; one becomes a row when an LP solution violates it
	inLP                          []bool           // by pool index
	inactiveClauseCount           int              // the number of pool clauses that are not rows
	conflictGraph                 *atmostone.Graph // over column literals
	modelRowCount, modelTermCount int              // the number and the total length of the rows of originModel
	knapsacks                     []knapsack       // the inequalities with unequal weights, for cover cuts

	proof        relaxationProof
	sum          rowSum  // scratch, for cuts
	reducedCosts []int64 // by column: the exact reduced costs from the last computeBound
	exactBound   int64   // the exact bound from the last computeBound
}

// newRelaxation builds the LP without any clause rows. s must be at decision level 0.
func newRelaxation(s *sat.Solver, run *solvers.Run, objective []pb.Term) *relaxation {
	r := &relaxation{solver: s, clock: run.Clock, base: run.Problem.Offset}
	r.proof.log = sat.GetProofLog(s)
	columnOf := slices.Repeat([]cnf.Lit{cnf.NoLit}, 2*s.NumVars())
	r.columnOf = columnOf
	addColumn := func(l cnf.Lit, cost uint64) {
		j := cnf.Var(len(r.lits))
		columnOf[l], columnOf[l.Not()] = j.Pos(), j.Neg()
		r.lits, r.costs, r.unit = append(r.lits, l), append(r.costs, cost), pb.GCD(r.unit, cost)
	}
	for i, t := range objective {
		if s.Fixed(t.Lit) {
			r.base += t.Weight
		} else if !s.Fixed(t.Lit.Not()) {
			addColumn(t.Lit, t.Weight)
			r.softs = append(r.softs, i)
		}
	}
	getColumn := func(l cnf.Lit) cnf.Lit {
		if columnOf[l] == cnf.NoLit {
			addColumn(l.Var().Pos(), 0)
		}
		return columnOf[l]
	}
	var mapped []cnf.Lit
	for clause := range s.Clauses() {
		mapped = mapped[:0]
		for _, l := range clause {
			mapped = append(mapped, getColumn(l))
		}
		r.pool.Add(mapped...)
		r.clock.AddTicks(work.Ticks(2 * len(clause)))
	}
	var knapsacks []knapsack
	var sources []*wcnf.AtMost // by knapsack
	for i := range run.Problem.AtMosts {
		source := &run.Problem.AtMosts[i]
		c := source.Substitute(func(l cnf.Lit) (cnf.Lit, bool) {
			if s.Fixed(l) || s.Fixed(l.Not()) {
				return cnf.NoLit, s.Fixed(l)
			}
			return getColumn(l), false
		})
		if normal, isNeeded := c.Normalize(r.pool.Add); isNeeded {
			knapsacks, sources = append(knapsacks, knapsack{normal.ListTerms(), uint64(normal.Bound)}), append(sources, source)
		}
		r.clock.AddTicks(work.Ticks(10 * len(c.Lits)))
	}
	r.inLP, r.inactiveClauseCount = make([]bool, r.pool.Len()), r.pool.Len()
	r.reducedCosts, r.sum = make([]int64, len(r.lits)), newRowSum(len(r.lits))
	r.lp = simplex.New(r.scaleCosts(rand.New(rand.NewPCG(run.Seed, 5))), r.clock)
	r.proof.costBound = r.deriveCostBound(objective)
	for i, k := range knapsacks {
		r.addKnapsack(k, r.proveKnapsack(sources[i], k))
	}

	lits := make([]cnf.Lit, 0, 2*len(r.lits))
	for _, l := range r.lits {
		lits = append(lits, l, l.Not())
	}
	ticksPerLiteral := params.ILPConflictGraphTicksPerLiteral.Get(r.clock)
	budget := params.ILPConflictGraphTicks.Get(r.clock) + ticksPerLiteral*work.Ticks(len(r.pool.Lits())+r.countTerms())
	r.conflictGraph = atmostone.NewGraph(s, r.clock, lits, budget)
	return r
}

// scaleCosts divides r.costs by r.unit, sets r.shift and r.scale, and returns the LP costs. To reduce
// degeneracy, it perturbs them by a total of less than one unit.
func (r *relaxation) scaleCosts(rng *rand.Rand) []float64 {
	r.unit = max(r.unit, 1)
	var total uint64
	var logSum, count float64
	for j := range r.costs {
		r.costs[j] /= r.unit
		if r.costs[j] > 0 {
			total += r.costs[j]
			logSum, count = logSum+float64(bits.Len64(r.costs[j])-1), count+1
		}
	}
	r.shift = 52 - bits.Len64(total)
	r.scale = math.Ldexp(1, -max(int(logSum/max(count, 1)), bits.Len64(total)-20))
	costs := make([]float64, len(r.costs))
	for j, c := range r.costs {
		costs[j] = float64(c) * r.scale
		costs[j] += (1 + rng.Float64()) * max(1e-9, min(1e-5*(costs[j]+0.1), 0.1*r.scale/float64(len(costs))))
	}
	return costs
}

// toSolverLit converts a column literal to the SAT solver's literal.
func (r *relaxation) toSolverLit(l cnf.Lit) cnf.Lit { return r.lits[l.Var()] ^ l&1 }

func (r *relaxation) isUnassigned(j int) bool {
	return !r.solver.IsTrue(r.lits[j]) && !r.solver.IsTrue(r.lits[j].Not())
}

// evaluateLit returns the value of the column literal l in the LP solution x.
func evaluateLit(x []float64, l cnf.Lit) float64 {
	if l.IsPos() {
		return x[l.Var()]
	}
	return 1 - x[l.Var()]
}

func (r *relaxation) addRow(c row) {
	if c.derivation != nil {
		c.proofID, c.derivation = r.proof.log.Derive(c.derivation), nil
	}
	r.lp.AddRow(c.terms, float64(c.bound), c.scale)
	r.rows = append(r.rows, c)
	if c.origin == originModel {
		r.modelRowCount, r.modelTermCount = r.modelRowCount+1, r.modelTermCount+len(c.terms)
	}
	r.clock.AddTicks(work.Ticks(10 + 2*len(c.terms)))
}

// addAtLeast adds the row that at least k of lits are true: one, or all but one.
func (r *relaxation) addAtLeast(k int, lits []cnf.Lit, origin int32) {
	c := row{terms: make([]simplex.Term, len(lits)), bound: int64(k), scale: 1, origin: origin}
	for i, l := range lits {
		c.terms[i] = simplex.Term{Index: int32(l.Var()), Coefficient: 1}
		if !l.IsPos() {
			c.terms[i].Coefficient = -1
			c.bound--
		}
	}
	if k > 1 && r.proof.log != nil {
		c.proofID = r.solver.ProveAtMostOne(cnf.Negate(r.toSolverLits(lits)))
	} else if origin == originCut {
		c.proofID = r.proof.log.AddLemma(r.toSolverLits(lits)...)
	}
	r.addRow(c)
}

// dropAgedRows increments the age of each non-binding row. It removes the rows older than maxAge if they exceed the
// fraction ilp.row_drop_fraction of all rows. Removed clauses and cliques are separated again when violated.
func (r *relaxation) dropAgedRows(maxAge int) {
	agedCount := 0
	for i := range r.rows {
		r.rows[i].age++
		if r.lp.IsBinding(i) || r.rows[i].origin == originModel {
			r.rows[i].age = 0
		} else if r.rows[i].age > maxAge {
			agedCount++
		}
	}
	if float64(agedCount) <= params.ILPRowDropFraction.Get(r.clock)*float64(len(r.rows)) {
		return
	}
	r.lp.DropRows(func(i int) bool { return r.rows[i].age > maxAge })
	r.rows = slices.DeleteFunc(r.rows, func(c row) bool {
		if c.age > maxAge && c.origin >= 0 {
			r.inLP[c.origin] = false
			r.inactiveClauseCount++
		}
		if c.age > maxAge && c.proofID != 0 {
			r.solver.DeleteLemmas(c.proofID)
		}
		return c.age > maxAge
	})
}

// syncBounds sets the LP's column bounds from the solver's current assignment.
func (r *relaxation) syncBounds() {
	for j := range r.lits {
		lower, upper := r.getBounds(j)
		r.lp.SetBounds(j, float64(lower), float64(upper))
	}
	r.clock.AddTicks(work.Ticks(len(r.lits) / 2))
}

func (r *relaxation) getBounds(j int) (lower, upper int64) {
	switch l := r.lits[j]; {
	case r.solver.IsTrue(l):
		return 1, 1
	case r.solver.IsTrue(l.Not()):
		return 0, 0
	}
	return 0, 1
}

// computeCutoff returns the LP objective above which a node has no model of cost less than upperBound.
func (r *relaxation) computeCutoff(upperBound uint64) float64 {
	if upperBound <= r.base {
		return -1
	}
	return (float64((upperBound-r.base-1)/r.unit) + 0.25) * r.scale
}

// countTerms returns the number of terms of all rows.
func (r *relaxation) countTerms() (count int) {
	for i := range r.rows {
		count += len(r.rows[i].terms)
	}
	return count
}

package coreguided

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// maxLPWeight limits the total weight of a core LP, so that float64 represents every weight exactly.
const maxLPWeight = 1 << 50

// coreLP is the linear program of all reformulation steps so far (Katsirelos, SAT 2025). OLL's weights are a feasible
// dual solution that is built greedily. The optimal dual solution gives a higher lower bound with the same cores.
type coreLP struct {
	terms []pb.Term // the original objective
	rows  []coreRow

	solvedRowCount int        // len(rows) at the last LP solve
	usedTicks      work.Ticks // by all LP solves
	minBudget      work.Ticks // the minimum budget for the next LP solve
}

// coreRow is the equation: violated inputs = minViolated + violated outputs.
type coreRow struct {
	inputs      []cnf.Lit
	minViolated int
	sumIndex    int32   // 1 + the index of the cardinality sum whose bounds are the outputs, or 0
	output      cnf.Lit // the only output if sumIndex is 0
	proofRow    int
}

// newCoreLP returns the LP without rows, or nil if the weights are all equal or too large.
func newCoreLP(terms []pb.Term) *coreLP {
	differsFromFirst := func(t pb.Term) bool { return t.Weight != terms[0].Weight }
	if !isExactInFloat64(terms) || !slices.ContainsFunc(terms, differsFromFirst) {
		return nil
	}
	return &coreLP{terms: terms}
}

// isExactInFloat64 reports whether the total weight of terms is at most maxLPWeight.
func isExactInFloat64(terms []pb.Term) bool {
	var total uint64
	for _, t := range terms {
		total = solvers.AddCosts(total, t.Weight)
	}
	return total <= maxLPWeight
}

func (lp *coreLP) addRow(row coreRow) {
	if lp != nil {
		lp.rows = append(lp.rows, row)
	}
}

// visitTerms calls visit with the coefficient of each literal's violation in the row: 1 for inputs, -1 for outputs.
func (o *oll) visitTerms(row *coreRow, visit func(l cnf.Lit, coefficient int64)) {
	for _, l := range row.inputs {
		visit(l, 1)
	}
	if row.sumIndex == 0 {
		visit(row.output, -1)
		return
	}
	for c, k := &o.sums[row.sumIndex-1], 2; k <= c.currentBound; k++ {
		visit(c.AtLeast(k).Not(), -1)
	}
}

// reweightCores solves the core LP if its budget allows, and applies the duals if they raise the lower bound. All
// cores must be relaxed.
func (o *oll) reweightCores() {
	lp := o.lp
	if lp == nil || o.isDone() {
		return
	}
	budget := o.computeBudget(lp.usedTicks, params.OLLLPEffort.Get(o.Clock))
	if budget < lp.minBudget || float64(len(lp.rows)) <= params.OLLLPRowGrowth.Get(o.Clock)*float64(lp.solvedRowCount) {
		return
	}
	defer o.Clock.EnterPhase("core LP")()
	start := o.Clock.Ticks()
	var multipliers []int64
	isSolved := o.Clock.RunWithLimit(budget, func(clock *work.Clock) { multipliers = o.solveCoreLP(clock) })
	if isSolved && !o.isDone() {
		o.applyMultipliers(multipliers)
	}
	ticks := o.Clock.Ticks() - start
	lp.solvedRowCount, lp.usedTicks, lp.minBudget = len(lp.rows), lp.usedTicks+ticks, 2*ticks
}

// solveCoreLP returns the dual value of each row, rounded to an integer weight.
func (o *oll) solveCoreLP(clock *work.Clock) []int64 {
	// Column j is the violation of columnLits[j].
	var columnLits []cnf.Lit
	columnOf := make([]int32, len(o.infos)) // by variable: 1 + its column, or 0
	rows, bounds := make([][]simplex.Term, len(o.lp.rows)), make([]int64, len(o.lp.rows))
	for i := range rows {
		bounds[i] = int64(o.lp.rows[i].minViolated)
		o.visitTerms(&o.lp.rows[i], func(l cnf.Lit, coefficient int64) {
			if isViolated, isFixed := o.getFixedViolation(l); isFixed {
				if isViolated {
					bounds[i] -= coefficient
				}
				return
			}
			if columnOf[l.Var()] == 0 {
				columnLits = append(columnLits, l)
				columnOf[l.Var()] = int32(len(columnLits))
			}
			j := columnOf[l.Var()] - 1
			if columnLits[j] != l {
				bounds[i], coefficient = bounds[i]-coefficient, -coefficient
			}
			rows[i] = append(rows[i], simplex.Term{Index: j, Coefficient: int32(coefficient)})
		})
		clock.AddTicks(work.Ticks(10 + 3*len(rows[i])))
	}
	costs := make([]float64, len(columnLits))
	var total, count float64
	for _, t := range o.lp.terms {
		if j := columnOf[t.Lit.Var()] - 1; j >= 0 {
			costs[j], total, count = float64(t.Weight), total+float64(t.Weight), count+1
			if columnLits[j] == t.Lit {
				costs[j] = -costs[j]
			}
		}
	}
	unit := max(total, 1) / max(count, 1)
	rng := rand.New(rand.NewPCG(o.Seed, 7))
	for j := range costs { // the perturbation reduces degeneracy
		costs[j] = costs[j]/unit + float64(1e-6*(1+rng.Float64()))
	}
	clock.AddTicks(work.Ticks(len(o.lp.terms) + len(o.infos)/8))
	lp := simplex.New(costs, clock)
	for i, terms := range rows {
		lp.AddRow(terms, float64(bounds[i]), 1)
	}
	lp.Solve(math.Inf(1), math.MaxInt)
	multipliers := make([]int64, len(rows))
	for i, y := range lp.Duals() {
		if y > 0 {
			multipliers[i] = int64(min(math.Round(y*unit), maxLPWeight))
		}
	}
	return multipliers
}

// getFixedViolation reports whether the soft literal l is fixed at the root level, and whether it is then violated. A
// falsified bound of a cardinality sum counts as not fixed, since it also represents the sum's higher bounds.
func (o *oll) getFixedViolation(l cnf.Lit) (isViolated, isFixed bool) {
	if o.sat.Fixed(l) {
		return false, true
	}
	isViolated = o.getInfo(l).sumIndex == 0 && o.sat.Fixed(l.Not())
	return isViolated, isViolated
}

// applyMultipliers subtracts each row, times its multiplier, from the original objective. If the resulting lower bound
// is higher than the current one, the result replaces the reformulated objective. The arithmetic is exact.
func (o *oll) applyMultipliers(multipliers []int64) {
	var bound int64
	var magnitude float64
	costs := make([]int64, len(o.infos)) // by variable: its cost if true minus its cost if false
	addViolationCost := func(l cnf.Lit, cost int64) {
		magnitude += math.Abs(float64(cost))
		if l.IsPos() {
			bound, cost = bound+cost, -cost
		}
		costs[l.Var()] += cost
	}
	for _, t := range o.lp.terms {
		addViolationCost(t.Lit.Not(), int64(t.Weight))
	}
	for i, y := range multipliers {
		bound += y * int64(o.lp.rows[i].minViolated)
		o.visitTerms(&o.lp.rows[i], func(l cnf.Lit, coefficient int64) { addViolationCost(l, -coefficient*y) })
		o.Clock.AddTicks(work.Ticks(len(o.lp.rows[i].inputs)))
	}
	var softs []cnf.Lit
	for v, cost := range costs {
		if cost == 0 {
			continue
		}
		l := cnf.Var(v).Lit(cost < 0)
		bound += min(cost, 0)
		if isViolated, isFixed := o.getFixedViolation(l); isViolated {
			bound += max(cost, -cost)
		} else if !isFixed {
			softs = append(softs, l)
		}
	}
	o.Clock.AddTicks(work.Ticks(len(costs) + len(o.lp.terms)))
	if magnitude > 1<<60 || bound <= int64(o.lowerBound-o.Problem.Offset) {
		return
	}
	for _, l := range o.softs {
		o.getInfo(l).weight = 0
	}
	o.softs, o.maxWeight = softs, 0
	for _, l := range softs {
		o.getInfo(l).weight = uint64(max(costs[l.Var()], -costs[l.Var()]))
		o.maxWeight = max(o.maxWeight, o.getWeight(l))
	}
	for i, y := range multipliers {
		o.proof.setWeight(o.lp.rows[i].proofRow, uint64(y))
		if index := o.lp.rows[i].sumIndex; index != 0 {
			o.sums[index-1].weight = uint64(y)
		}
	}
	o.Clock.AddCount("reweightings", 1)
	o.raiseLowerBound(uint64(bound) - (o.lowerBound - o.Problem.Offset))
	o.hardenSofts()
}

package ilp

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// addCuts runs one round of separation, and returns the number of added rows.
func (r *relaxation) addCuts() int {
	if r.proof.log != nil { // the other kinds have no derivation
		return r.addBestCuts(r.findZeroHalfCuts(nil))
	}
	return r.addBestCuts(r.findGomoryCuts(r.findZeroHalfCuts(r.findMIRCuts(r.findCoverCuts(nil)))))
}

// getMaxCutTerms returns the maximum length of a cut. It grows with the problem's inequalities, since a cut adds little
// to the cost of an LP that has dense rows already.
func (r *relaxation) getMaxCutTerms() int {
	return params.ILPCutMaxTerms.Get(r.clock) + int(params.ILPCutMaxDensity.Get(r.clock)*float64(len(r.lits))) +
		int(params.ILPCutRowLengthFactor.Get(r.clock)*float64(r.modelTermCount)/float64(max(r.modelRowCount, 1)))
}

// addBestCuts adds the cuts of highest efficacy that are not nearly parallel, and returns their number.
func (r *relaxation) addBestCuts(cuts []row) (addedCount int) {
	type scoredCut struct {
		*row
		efficacy, score float64
	}
	var scored []scoredCut
	x := r.lp.X()
	for i := range cuts {
		c := &cuts[i]
		if efficacy := c.computeEfficacy(x); efficacy > params.ILPCutMinEfficacy.Get(r.clock) {
			scored = append(scored, scoredCut{c, efficacy, efficacy / math.Sqrt(math.Sqrt(float64(len(c.terms))))})
		}
		r.clock.AddTicks(work.Ticks(20 + len(c.terms)))
	}
	slices.SortStableFunc(scored, func(a, b scoredCut) int { return cmp.Compare(b.score, a.score) })
	projection := slices.Clone(x)
	for _, c := range scored {
		// Projecting the point onto each selected cut filters out the cuts that are nearly parallel to it.
		efficacy := c.computeEfficacy(projection)
		if efficacy > params.ILPCutMinResidual.Get(r.clock)*c.efficacy {
			step := efficacy / c.computeNorm()
			for _, t := range c.terms {
				projection[t.Index] += step * float64(t.Coefficient)
			}
			r.addRow(*c.row)
			addedCount++
		}
	}
	r.clock.AddCount("cuts", int64(addedCount))
	return addedCount
}

// inheritCuts adds the binding cuts of previous, an earlier relaxation of the same solver, without the fixed columns.
func (r *relaxation) inheritCuts(previous *relaxation) {
	sum := &r.sum
nextRow:
	for i, c := range previous.rows {
		if c.origin != originCut || !previous.lp.IsBinding(i) {
			continue
		}
		sum.reset()
		sum.bound = c.bound
		for _, t := range c.terms {
			l := previous.lits[t.Index]
			switch column := r.columnOf[l]; {
			case r.solver.Fixed(l):
				sum.bound -= int64(t.Coefficient)
			case r.solver.Fixed(l.Not()):
			case column == cnf.NoLit || !column.IsPos():
				continue nextRow
			default:
				sum.coefficients[column.Var()] = int64(t.Coefficient)
				sum.support.Add(int32(column.Var()))
			}
		}
		if cut, ok := sum.toCut(len(c.terms)); ok {
			r.addRow(cut)
			r.clock.AddCount("inherited cuts", 1)
		}
		r.clock.AddTicks(work.Ticks(sum.operations + len(c.terms)))
	}
}

func (r *row) computeNorm() float64 {
	var squares float64
	for _, t := range r.terms {
		squares += float64(t.Coefficient) * float64(t.Coefficient)
	}
	return math.Sqrt(squares)
}

// computeEfficacy returns the Euclidean distance from x to the row's hyperplane if x violates the row, and otherwise 0.
func (r *row) computeEfficacy(x []float64) float64 {
	violation := float64(r.bound)
	for _, t := range r.terms {
		violation -= float64(t.Coefficient) * x[t.Index]
	}
	if violation <= 0 {
		return 0
	}
	return violation / r.computeNorm()
}

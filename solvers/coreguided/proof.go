package coreguided

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/proof"
)

// reformulation is the proof that the cost is at least the lower bound plus the reformulated objective (Berg et al.,
// CADE 2023). It has a row for each core and each at-most-one group. Its methods do nothing if log is nil.
type reformulation struct {
	log  *proof.Log
	rows []weightedRow
	sum  proof.Combination // of the rows, of which the first is the hypothesis
}

type weightedRow struct {
	id     proof.ID
	weight uint64
}

func newReformulation(log *proof.Log) reformulation {
	r := reformulation{log: log}
	r.addRow(proof.Hypothesis, 1)
	return r
}

// addRow returns the index of a new row.
func (r *reformulation) addRow(id proof.ID, weight uint64) int {
	if r.log == nil {
		return 0
	}
	r.rows = append(r.rows, weightedRow{})
	r.setRow(len(r.rows)-1, weightedRow{id, weight})
	return len(r.rows) - 1
}

func (r *reformulation) setRow(index int, row weightedRow) {
	r.rows[index] = row
	r.sum.SetRow(index, row.id, row.weight)
	r.log.SetRefutation(r.sum)
}

// addCore returns the index of a new row for a core of soft literals. A unit core needs none, since its literal is
// fixed.
func (r *reformulation) addCore(lits []cnf.Lit, weight uint64) int {
	if r.log == nil || len(lits) == 1 {
		return 0
	}
	return r.addRow(r.log.AddLemma(cnf.Negate(lits)...), weight)
}

func (r *reformulation) setWeight(index int, weight uint64) {
	if r.log != nil {
		r.setRow(index, weightedRow{r.rows[index].id, weight})
	}
}

// extendRow adds the output k of its totalizer to the row of a core.
func (r *reformulation) extendRow(index, k int, output cnf.Lit) {
	if r.log != nil {
		row := r.rows[index]
		r.setRow(index, weightedRow{r.log.DeriveExtendedCore(row.id, k-1, output), row.weight})
		r.log.Delete(row.id)
	}
}

// deriveCostBound returns the constraint that the hypothesis puts on the reformulated objective.
func (r *reformulation) deriveCostBound() proof.ID {
	if r.log == nil {
		return 0
	}
	return r.log.Derive(r.sum.BuildSum())
}

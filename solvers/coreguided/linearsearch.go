package coreguided

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/linearsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// linearSearch is the state of core-boosted linear search (Berg, Demirović and Stuckey, CPAIOR 2019): SAT-UNSAT search
// on the objective that the cores have reformulated.
type linearSearch struct {
	stallCount int                    // number of SAT calls of the main loop that reached stallLimit
	encoding   *linearsearch.Encoding // the reformulated objective
	offset     uint64                 // oll.lowerBound at the time that encoding was built
}

// stallLimit returns the limit of the main loop's SAT calls, which doubles after every stall.
func (o *oll) stallLimit() sat.Limit {
	shift := min(o.linearSearch.stallCount, 30)
	return sat.Limit{Ticks: min(o.stallTicks, work.Unlimited>>shift) << shift}
}

// handleStall runs linear search for as many ticks as the SAT call that has just reached stallLimit.
func (o *oll) handleStall() {
	if o.isDone() {
		return
	}
	budget := o.stallLimit().Ticks
	o.linearSearch.stallCount++
	o.hardenSofts()
	o.relaxPendingCores()
	o.reweightCores()
	if !o.bisectOrderedObjective(1+budget/2) && !o.isDone() && o.encodeObjective() {
		o.runLinearSearch(o.Clock.Ticks() + budget)
	}
	o.collectAssumptions()
}

// encodeObjective reports whether linearSearch.encoding is available. It encodes the objective again once the lower
// bound has closed half the gap between linearSearch.offset and the upper bound.
func (o *oll) encodeObjective() bool {
	search, gap := &o.linearSearch, o.Incumbent.UpperBound()-o.lowerBound
	if search.encoding != nil && o.lowerBound-search.offset < gap {
		return true
	}
	// Extend each cardinality sum until the total weight of its soft bounds is at least gap, or it has no further bound.
	maxInputs := params.OLLMaxObjectiveInputs.Get(o.Clock)
	for i := 0; i < len(o.softs) && len(o.softs) < 2*maxInputs; i++ {
		l := o.softs[i]
		if index := o.getInfo(l).sumIndex; index != 0 && o.sumBoundWeights(index-1) < gap {
			o.extendBoundAfter(l)
		}
	}
	var terms []pb.Term
	for _, l := range o.softs {
		if w := o.getWeight(l); w > 0 {
			terms = append(terms, pb.Term{Lit: l.Not(), Weight: w})
		}
	}
	if linearsearch.CountInputs(terms) > maxInputs || len(o.softs) >= 2*maxInputs ||
		!linearsearch.CanEncode(o.sat, terms) {
		return search.encoding != nil
	}
	search.encoding = linearsearch.NewEncoding(o.sat, o.encoding, terms, o.proof.deriveCostBound())
	search.offset = o.lowerBound
	return true
}

// sumBoundWeights returns the total weight of the soft bounds of sums[index].
func (o *oll) sumBoundWeights(index int32) uint64 {
	c := &o.sums[index]
	var total uint64
	for k := 2; k <= c.currentBound; k++ {
		total = solvers.AddCosts(total, o.getWeight(c.AtLeast(k)))
	}
	return total
}

// runLinearSearch searches for models that cost less than the upper bound, until the clock reaches deadline.
func (o *oll) runLinearSearch(deadline work.Ticks) {
	for !o.isDone() && o.Clock.Ticks() < deadline {
		upperBound := o.Incumbent.UpperBound()
		assumptions := o.linearSearch.encoding.AtMost(upperBound - o.linearSearch.offset - 1)
		for v, value := range o.Incumbent.Model() {
			o.sat.SetPhase(cnf.Var(v).Lit(value))
		}
		limit := sat.Limit{Ticks: max(1, deadline-o.Clock.Ticks())}
		if linearsearch.SolveBelow(o.Run, o.sat, upperBound, assumptions, limit) == sat.Sat {
			o.Clock.AddTicks(work.Ticks(o.Problem.Soft.Len()))
		}
	}
}

package ilp

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const minViolation = 1e-4

// addViolatedRows separates cliques if withCliques is set, then clauses unless the cliques exceed the fraction
// params.ILPClauseSeparationThreshold of all rows. It returns the number of added rows.
func (r *relaxation) addViolatedRows(withCliques bool) (addedCount int) {
	if withCliques {
		addedCount = r.addViolatedCliques()
	}
	if float64(addedCount) <= params.ILPClauseSeparationThreshold.Get(r.clock)*float64(len(r.rows)) {
		addedCount += r.addViolatedClauses()
	}
	return addedCount
}

// addViolatedClauses adds violated pool clauses as rows, most violated first, and returns their number. It limits the
// number of new rows per column, because a single pivot often satisfies all rows that share a column.
func (r *relaxation) addViolatedClauses() int {
	if r.inactiveClauseCount == 0 {
		return 0
	}
	type violation struct {
		clause int32
		sum    float64
	}
	var violations []violation
	x := r.lp.X()
	for i, clause := range r.pool.All() {
		if r.inLP[i] {
			continue
		}
		sum := 0.0
		for _, l := range clause {
			sum += evaluateLit(x, l)
			if sum >= 1 {
				break
			}
		}
		if sum < 1-minViolation {
			// Among equally violated clauses, shorter ones come first.
			violations = append(violations, violation{int32(i), sum + 1e-3*float64(min(len(clause), 100))})
		}
	}
	r.clock.AddTicks(work.Ticks(r.pool.Len()/4 + r.inactiveClauseCount + 10*len(violations)))
	slices.SortFunc(violations, func(a, b violation) int {
		return cmp.Or(cmp.Compare(a.sum, b.sum), cmp.Compare(a.clause, b.clause))
	})
	occurrenceCounts, addedCount := make([]int32, len(x)), 0
	for _, v := range violations {
		clause := r.pool.At(int(v.clause))
		overlap := 0
		for _, l := range clause {
			overlap += int(occurrenceCounts[l.Var()])
		}
		if overlap > params.ILPClauseMaxOverlap.Get(r.clock)*len(clause) {
			continue
		}
		for _, l := range clause {
			occurrenceCounts[l.Var()]++
		}
		r.addAtLeast(1, clause, v.clause)
		r.inLP[v.clause] = true
		r.inactiveClauseCount--
		addedCount++
	}
	return addedCount
}

// addViolatedCliques adds violated at-most-one rows, each extended to a maximal clique of the conflict graph, and
// returns their number.
func (r *relaxation) addViolatedCliques() int {
	x, minActivity := r.lp.X(), params.ILPCliqueMinActivity.Get(r.clock)
	getValue := func(i int32) float64 { return evaluateLit(x, cnf.Lit(i)) }
	byValue := func(a, b int32) int { return cmp.Or(cmp.Compare(getValue(b), getValue(a)), cmp.Compare(a, b)) }
	covered, addedCount := make([]bool, 2*len(x)), 0
	var candidates []int32
	for seed := range int32(len(covered)) {
		neighbors := r.conflictGraph.GetNeighbors(seed)
		if covered[seed] || len(neighbors) < 2 || getValue(seed) < minViolation {
			continue
		}
		candidates = candidates[:0]
		maxActivity := getValue(seed)
		for _, i := range neighbors {
			if getValue(i) >= minViolation {
				candidates, maxActivity = append(candidates, i), maxActivity+getValue(i)
			}
		}
		r.clock.AddTicks(work.Ticks(len(neighbors)/2 + 4*len(candidates)))
		if maxActivity < minActivity {
			continue
		}
		slices.SortFunc(candidates, byValue)
		sum := 0.0
		for _, i := range r.conflictGraph.GrowClique(seed, candidates) {
			sum += getValue(i)
		}
		if sum < minActivity {
			continue
		}
		for _, i := range neighbors {
			if getValue(i) < minViolation {
				candidates = append(candidates, i)
			}
		}
		var negated []cnf.Lit
		for _, i := range r.conflictGraph.GrowClique(seed, candidates) {
			covered[i], negated = true, append(negated, cnf.Lit(i).Not())
		}
		// A clique with complementary literals implies that its other literals are false. Propagation finds that.
		if negated, ok := cnf.Normalize(negated); ok {
			r.addAtLeast(len(negated)-1, negated, originCut)
			addedCount++
		}
	}
	r.clock.AddTicks(work.Ticks(len(x)))
	return addedCount
}

package incremental

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Enumerate yields the solutions that differ in a variable of projection, best first: all of them, or only the optima.
// It adds a blocking clause after each one. If ctx ends first, the last item is its error.
func Enumerate(
	ctx context.Context, solve SolveFunc, e encode.Encoding, projection []cnf.Var, onlyOptima bool,
) iter.Seq2[encode.Answer, error] {
	return func(yield func(encode.Answer, error) bool) {
		s, e := &Solver{SolveFromScratch: solve, Incremental: true}, e
		e.Hard.Hard = e.Hard.Hard.Share()
		var previousCosts []uint64
		for {
			a, err := s.solve(ctx, e, previousCosts)
			isWorse := previousCosts != nil && !slices.Equal(previousCosts, a.LowerBounds)
			if onlyOptima && isWorse && err == nil && a.Status == wcnf.Optimum || !yieldOptimum(ctx, a, err, yield) {
				return
			}
			blockingClause := make([]cnf.Lit, len(projection))
			for i, v := range projection {
				blockingClause[i] = v.Lit(!a.Model[v])
			}
			e.Hard.AddClause(blockingClause...)
			previousCosts, e.Hint, e.Differences = a.LowerBounds, nil, nil
		}
	}
}

// yieldOptimum yields a if it is optimal, and an error if the solve failed or was stopped. It reports whether the
// enumeration continues.
func yieldOptimum(ctx context.Context, a encode.Answer, err error, yield func(encode.Answer, error) bool) bool {
	if err == nil && a.Status != wcnf.Optimum && a.Status != wcnf.Unsatisfiable {
		err = cmp.Or(context.Cause(ctx), errors.New("the solver stopped before proving the next solution optimal"))
	}
	if err != nil {
		yield(encode.Answer{}, err)
	}
	return err == nil && a.Status == wcnf.Optimum && yield(a, nil)
}

// EnumerateParetoFront yields one solution for each non-dominated cost vector, in lexicographic order. Each is the
// lexicographic optimum among the solutions that no earlier one dominates. If ctx ends first, the last item is its
// error.
func EnumerateParetoFront(ctx context.Context, solve SolveFunc, e encode.Encoding) iter.Seq2[encode.Answer, error] {
	return func(yield func(encode.Answer, error) bool) {
		// A later solution is no better in the first objective, so the points omit that cost.
		var points [][]uint64
		var previousCosts []uint64
		for {
			restricted := e.Restrict(requireImprovements(e.Objectives, points))
			a, err := (&Solver{SolveFromScratch: solve}).solve(ctx, restricted, previousCosts)
			if !yieldOptimum(ctx, a, err, yield) || len(e.Objectives) == 0 {
				return
			}
			point := a.LowerBounds[1:]
			points = append(slices.DeleteFunc(points, func(other []uint64) bool { return isAtMost(point, other) }), point)
			previousCosts = a.LowerBounds
		}
	}
}

// requireImprovements returns for each point the disjunction that some objective after the first has a lower cost.
func requireImprovements(objectives [][]pb.Term, points [][]uint64) [][]wcnf.AtMost {
	disjunctions := make([][]wcnf.AtMost, len(points))
	for i, point := range points {
		for k, cost := range point {
			if cost > 0 {
				disjunctions[i] = append(disjunctions[i], wcnf.NewAtMost(objectives[1+k], int64(cost-1)))
			}
		}
	}
	return disjunctions
}

// isAtMost reports whether each cost of a is at most that of b.
func isAtMost(a, b []uint64) bool {
	for i, cost := range a {
		if cost > b[i] {
			return false
		}
	}
	return true
}

// Package mus extracts a minimal unsatisfiable subset (MUS) of the labelled constraints and assumptions of an encoding.
package mus

import (
	"context"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/portfolio/internal/incremental"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Extractor computes MUSes of encodings to which hard constraints are only added, and keeps its SAT solver between
// calls. The constraints of one label form a group with a selector literal. The zero value is ready for use.
type Extractor struct {
	solver    *incremental.MappedSolver
	synced    encode.Labels // of the constraints that solver has
	labels    []string      // by group
	selectors []cnf.Lit     // by group
	groupOf   map[string]int
}

// Result is a MUS: labels, and indices into Encoding.Assumed.
type Result struct {
	Labels  []string
	Assumed []int
}

// Extract returns a MUS of the unsatisfiable encoding e, or nil if ctx ends first. It returns the MUS whose last
// member has the lowest index, with ties broken by the preceding members, so the result depends only on e.
func (x *Extractor) Extract(ctx context.Context, e encode.Encoding) (*Result, error) {
	clock := work.NewClock(ctx)
	defer clock.EnterPhase("explaining")()
	if !x.syncSolver(e, clock) {
		return nil, nil
	}
	r := x.newRotation(e, clock)
	oracle := &subsetOracle{
		MappedSolver: x.solver, constraints: r.constraintSet, clock: clock,
		candidates: slices.Concat(x.selectors, x.solver.ToSolverLits(e.Assumed)),
	}
	if err := oracle.extractMUS(r); err != nil || clock.Stopped() {
		return nil, err
	}
	result := &Result{Labels: []string{}}
	for _, i := range slices.Backward(oracle.members) {
		if i < len(x.labels) {
			result.Labels = append(result.Labels, x.labels[i])
		} else {
			result.Assumed = append(result.Assumed, i-len(x.labels))
		}
	}
	return result, nil
}

// syncSolver adds the new constraints of e to the solver, which it first replaces if a label has changed. It returns
// false if the clock stops.
func (x *Extractor) syncSolver(e encode.Encoding, clock *work.Clock) bool {
	labels := e.ListLabels()
	isPrefix := func(prefix, all []string) bool { return slices.Equal(prefix, all[:len(prefix)]) }
	if x.solver == nil || !isPrefix(x.synced.Clauses, labels.Clauses) || !isPrefix(x.synced.AtMosts, labels.AtMosts) {
		*x = Extractor{solver: incremental.NewMappedSolver(clock), groupOf: map[string]int{}}
	}
	for _, label := range labels.InOrder {
		if _, known := x.groupOf[label]; !known {
			x.groupOf[label], x.labels = len(x.labels), append(x.labels, label)
			x.selectors = append(x.selectors, sat.FreezingSink{Interface: x.solver.SAT}.NewVar().Pos())
		}
	}
	listSelectors := func(labels []string) []cnf.Lit {
		selectors := slices.Repeat([]cnf.Lit{cnf.NoLit}, len(labels))
		for i, label := range labels {
			if label != "" {
				selectors[i] = x.selectors[x.groupOf[label]]
			}
		}
		return selectors
	}
	x.synced = labels
	return x.solver.Sync(&e.Hard, clock, listSelectors(labels.Clauses), listSelectors(labels.AtMosts))
}

// newRotation returns the model rotation state for e. Its candidates are the groups, and then the assumptions.
func (x *Extractor) newRotation(e encode.Encoding, clock *work.Clock) *rotation {
	set := &constraintSet{numVars: e.Hard.NumVars, clauses: e.Hard.Hard.Share(), atMosts: e.Hard.AtMosts}
	appendOwners := func(labels []string) {
		for _, label := range labels {
			if group, isLabelled := x.groupOf[label]; isLabelled {
				set.owners = append(set.owners, group)
			} else {
				set.owners = append(set.owners, -1)
			}
		}
	}
	appendOwners(x.synced.Clauses)
	for i, l := range e.Assumed {
		set.clauses.Add(l)
		set.owners = append(set.owners, len(x.labels)+i)
	}
	appendOwners(x.synced.AtMosts)
	set.indexConstraints()
	return &rotation{
		constraintSet: set, necessary: make([]bool, len(x.labels)+len(e.Assumed)), clock: clock,
		surpluses: make([]int64, len(set.owners)),
	}
}

package mus

import (
	"errors"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/portfolio/internal/incremental"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// subsetOracle decides the satisfiability of subsets of the candidates. It uses the SAT solver, which gives cores, and
// branch and cut, which is stronger on linear constraints.
type subsetOracle struct {
	*incremental.MappedSolver
	constraints *constraintSet
	clock       *work.Clock
	candidates  []cnf.Lit       // the selectors, and then the assumptions
	indexOf     map[cnf.Lit]int // the first index of each literal in candidates
	preferILP   bool            // branch and cut finished first in the last check in which it ran

	members    []int // the MUS members found so far, which are part of every check
	memberLits []cnf.Lit
}

// checkResult has a model, or a core: candidates in ascending order that are unsatisfiable with the members.
type checkResult struct {
	status        sat.Status
	model         cnf.Model
	core          []int
	isTrivialCore bool // core is the whole prefix
}

// extractMUS sets o.members to a MUS of the candidates, in descending order. The next member is the last candidate of
// the shortest prefix that is unsatisfiable together with the members so far.
func (o *subsetOracle) extractMUS(r *rotation) error {
	o.indexOf = make(map[cnf.Lit]int, len(o.candidates))
	for i, l := range slices.Backward(o.candidates) {
		o.indexOf[l] = i
	}
	result, err := o.checkPrefix(len(o.candidates))
	if result.status == sat.Sat {
		return errors.New("there is no conflict: the hard constraints are satisfiable")
	}
	// Branch and cut gives only trivial cores, so the prefix is then shortened by an exponentially growing stride.
	remaining, stride := result.core, 1
	for len(remaining) > 0 && result.status != sat.Unknown && err == nil {
		if last := remaining[len(remaining)-1]; r.necessary[last] {
			o.addMember(last)
			remaining = remaining[:len(remaining)-1]
			continue
		}
		result, err = o.checkPrefix(remaining[max(0, len(remaining)-stride)])
		switch {
		case result.isTrivialCore:
			remaining, stride = result.core, 2*stride
		case result.status == sat.Unsat:
			remaining, stride = result.core, 1
		case result.status == sat.Sat && stride == 1:
			r.rotateModel(result.model, remaining)
		default:
			stride = max(1, stride/params.MUSStrideDivisor.Get(o.clock))
		}
	}
	return err
}

func (o *subsetOracle) addMember(member int) {
	o.members, o.memberLits = append(o.members, member), append(o.memberLits, o.candidates[member])
}

// checkPrefix decides whether the members and candidates[:prefix] are satisfiable. With linear constraints, it
// alternates between SAT and branch and cut in doubling time slices; o.preferILP selects which has the larger share.
func (o *subsetOracle) checkPrefix(prefix int) (checkResult, error) {
	if len(o.constraints.atMosts) == 0 {
		return o.solveWithSAT(prefix, sat.Limit{}), o.SAT.Err()
	}
	timeSlice := params.MUSTimeSlice.Get(o.clock) + work.Ticks(len(o.constraints.clauses.Lits()))
	satShare, ilpShare := params.MUSLeaderShare.Get(o.clock), params.MUSILPShare.Get(o.clock)
	if o.preferILP {
		satShare, ilpShare = params.MUSSATShare.Get(o.clock), params.MUSLeaderShare.Get(o.clock)
	}
	if result := o.solveWithSAT(prefix, sat.Limit{Ticks: satShare * timeSlice}); result.status != sat.Unknown {
		return result, nil
	}
	isMember := make([]bool, len(o.candidates))
	for _, i := range o.members {
		isMember[i] = true
	}
	isActive := func(owner int) bool { return owner < prefix || isMember[owner] }
	p := solvers.NewProblem(o.constraints.buildFormula(isActive), o.clock)
	if p == nil {
		return checkResult{}, nil
	}
	incumbent := solvers.NewIncumbent(p, nil)
	search := solvers.Engine(ilp.Search).Start(o.clock.Context(), solvers.Run{Problem: p, Incumbent: incumbent})
	defer search.Close()
	for ; !o.clock.Stopped() && o.SAT.Err() == nil; timeSlice *= 2 {
		if _, err := search.ResumeWithin(o.clock, ilpShare*timeSlice); err != nil {
			return checkResult{}, err
		}
		o.preferILP = incumbent.Solved()
		if o.preferILP {
			return getILPResult(p, incumbent, prefix), nil
		}
		if result := o.solveWithSAT(prefix, sat.Limit{Ticks: satShare * timeSlice}); result.status != sat.Unknown {
			return result, nil
		}
	}
	return checkResult{}, o.SAT.Err()
}

func getILPResult(p *solvers.Problem, incumbent *solvers.Incumbent, prefix int) checkResult {
	if incumbent.HasModel() {
		return checkResult{status: sat.Sat, model: p.Vars.LiftModel(incumbent.Model())}
	}
	result := checkResult{status: sat.Unsat, isTrivialCore: true}
	for i := range prefix {
		result.core = append(result.core, i)
	}
	return result
}

func (o *subsetOracle) solveWithSAT(prefix int, limit sat.Limit) checkResult {
	result := checkResult{status: o.SAT.Solve(slices.Concat(o.memberLits, o.candidates[:prefix]), limit)}
	switch result.status {
	case sat.Unknown:
	case sat.Sat:
		result.model = o.ToFormulaModel(o.SAT.Model())
	case sat.Unsat:
		for _, l := range o.SAT.Core() {
			if o.indexOf[l] < prefix {
				result.core = append(result.core, o.indexOf[l])
			}
		}
		slices.Sort(result.core)
	}
	return result
}

package coreguided

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// hittingSetSearch is the implicit hitting set algorithm (Davies and Bacchus, CP 2011 and 2013). It uses OLL's core
// extraction, but never reformulates the objective, so o.softs[i] remains the literal of soft clause i.
type hittingSetSearch struct {
	*oll
	optimizer solvers.Engine
	// master is the hitting set problem. Its variable i is true if soft clause i is violated. Its hard clauses are the
	// cores, and the problem's hard clauses that have only variables of soft literals.
	master     wcnf.Formula
	masterLits []cnf.Lit // by variable v of the SAT solver: the literal of master that equals v.Pos(), or NoLit
	hittingSet cnf.Model // an assignment of master's variables
	coreCounts []int     // by soft clause: the number of cores that contain it
}

// NewHittingSetEngine returns the implicit hitting set engine, which solves its hitting set problems with optimizer.
func NewHittingSetEngine(optimizer solvers.Engine) solvers.Engine {
	return func(run *solvers.Run) error {
		defer run.Clock.EnterPhase("hitting set search")()
		o, terms := newOLL(run, config{encoding: pb.Totalizer})
		if o.isDone() {
			return o.sat.Err()
		}
		h := &hittingSetSearch{
			oll: o, optimizer: optimizer, master: wcnf.Formula{NumVars: len(terms)},
			masterLits: slices.Repeat([]cnf.Lit{cnf.NoLit}, max(len(o.infos), run.Problem.NumVars)),
			hittingSet: make(cnf.Model, len(terms)), coreCounts: make([]int, len(terms)),
		}
		for i, t := range terms {
			h.masterLits[t.Lit.Var()] = t.Lit.On(cnf.Var(i))
			h.master.AddSoft(t.Weight, cnf.Var(i).Neg())
		}
		if !isExactInFloat64(terms) { // an LP bound would be too imprecise to prune
			h.optimizer = CGSS
		}
		h.seedMaster()
		for !h.isDone() {
			start := h.Clock.Ticks()
			if err := h.solveMaster(); err != nil {
				return err
			}
			deadline := 2*h.Clock.Ticks() - start
			for h.extendHittingSet() > 0 && h.Clock.Ticks() < deadline {
				h.shrinkHittingSet()
			}
		}
		return o.sat.Err()
	}
}

// addMasterClause adds clause to master if each of its variables belongs to a soft literal.
func (h *hittingSetSearch) addMasterClause(clause []cnf.Lit) {
	if slices.ContainsFunc(clause, func(l cnf.Lit) bool { return h.masterLits[l.Var()] == cnf.NoLit }) {
		return
	}
	mapped := make([]cnf.Lit, len(clause))
	for i, l := range clause {
		mapped[i] = h.masterLits[l.Var()] ^ l&1
	}
	h.master.Hard.Add(mapped...)
}

func (h *hittingSetSearch) seedMaster() {
	for _, clause := range h.Problem.Hard.All() {
		h.addMasterClause(clause)
		h.Clock.AddTicks(2)
	}
}

// extendHittingSet extracts cores that are disjoint from hittingSet, and adds one soft clause of each core to
// hittingSet, until the soft clauses outside it are satisfiable. It returns the number of cores.
func (h *hittingSetSearch) extendHittingSet() (coreCount int) {
	h.units.Import(h.Run, h.sat)
	getIndex := func(l cnf.Lit) cnf.Var { return h.masterLits[l.Var()].Var() }
	isHit := func(l cnf.Lit) bool { return h.hittingSet[getIndex(l)] }
	h.selectAssumptions(func(l cnf.Lit) bool { return !isHit(l) })
	for !h.isDone() && h.callSAT(h.assumptions, h.stallLimit()) == sat.Unsat {
		for _, lits := range h.extractCoreBatch([][]cnf.Lit{slices.Clone(h.sat.Core())}) {
			if h.isDone() || slices.ContainsFunc(lits, isHit) {
				continue
			}
			lits = h.reduceCore(lits)
			if len(lits) == 0 {
				return coreCount
			}
			h.addMasterClause(cnf.Negate(lits))
			for _, l := range lits {
				h.coreCounts[getIndex(l)]++
			}
			getScore := func(l cnf.Lit) float64 { return float64(h.coreCounts[getIndex(l)]) / float64(h.getWeight(l)) }
			best := slices.MaxFunc(lits, func(a, b cnf.Lit) int { return cmp.Compare(getScore(a), getScore(b)) })
			h.hittingSet[getIndex(best)] = true
			h.Clock.AddCount("cores", 1)
			coreCount++
		}
		h.assumptions = slices.DeleteFunc(h.assumptions, isHit)
		h.Clock.AddTicks(work.Ticks(len(h.assumptions)))
	}
	return coreCount
}

// shrinkHittingSet removes soft clauses from hittingSet, in descending order of weight. It keeps those that are the
// only true literal of a clause of master.
func (h *hittingSetSearch) shrinkHittingSet() {
	clauses := &h.master.Hard
	occurrences, trueCounts := clauses.Occurrences(h.master.NumVars), make([]int32, clauses.Len())
	var members []cnf.Lit
	for v, value := range h.hittingSet {
		for _, c := range occurrences.Of(cnf.Var(v).Lit(value)) {
			trueCounts[c]++
		}
		if value {
			members = append(members, cnf.Var(v).Pos())
		}
	}
	sliceutil.SortByWeightDescending(members, func(l cnf.Lit) uint64 { return h.master.Weights[l.Var()] })
	for _, l := range members {
		if !slices.ContainsFunc(occurrences.Of(l), func(c int32) bool { return trueCounts[c] == 1 }) {
			h.hittingSet[l.Var()] = false
			for _, c := range occurrences.Of(l) {
				trueCounts[c]--
			}
		}
	}
	h.Clock.AddTicks(work.Ticks(2 * h.master.NumLiterals()))
}

// solveMaster sets hittingSet to an optimal model of master. If the optimizer exceeds its budget, any model that costs
// less than the incumbent suffices. The optimizer's lower bounds hold for the whole problem.
func (h *hittingSetSearch) solveMaster() error {
	problem := solvers.NewProblem(&h.master, h.Clock)
	if problem == nil {
		return nil
	}
	offset := h.Problem.Offset
	incumbent := solvers.NewIncumbent(problem, func(in *solvers.Incumbent) {
		h.Incumbent.UpdateLowerBound(solvers.AddCosts(offset, in.LowerBound()))
	})
	if model := h.Incumbent.Model(); model != nil {
		for i, clause := range h.Problem.Soft.All() {
			h.hittingSet[i] = !model.Satisfies(clause)
		}
		if _, err := h.master.Check(h.hittingSet); err == nil {
			incumbent.UpdateModel(problem.Vars.ProjectModel(h.hittingSet))
		}
	}
	task := h.optimizer.Start(h.Clock.Context(), h.ForProblem(problem, incumbent))
	defer task.Close()
	budget := params.IHSOptimizerTicks.Get(h.Clock) + h.Clock.Ticks()/params.IHSOptimizerDivisor.Get(h.Clock)
	for !h.isDone() {
		finished, err := task.ResumeWithin(h.Clock, budget)
		if err != nil {
			return err
		}
		if finished || solvers.AddCosts(offset, incumbent.UpperBound()) < h.Incumbent.UpperBound() {
			break
		}
	}
	if incumbent.HasModel() {
		h.hittingSet = problem.Vars.LiftModel(incumbent.Model())
	}
	h.Incumbent.UpdateLowerBound(solvers.AddCosts(offset, incumbent.LowerBound()))
	return nil
}

package coreguided

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// oll is the state of one OLL search. Invariant: the cost of a model that is better than the incumbent equals
// lowerBound, plus the weights of the soft literals that it falsifies, plus the weights of the violated cardinality
// bounds that are not soft literals yet.
type oll struct {
	*solvers.Run
	config
	sat     sat.Interface
	encoder *pb.Encoder

	objective
	lowerBound    uint64
	stratumWeight uint64    // minimum weight of an assumed soft literal
	assumptions   []cnf.Lit // the soft literals of the current stratum
	pendingCores  []core    // included in lowerBound, but not yet relaxed
	maxWeight     uint64    // maximum weight of a soft literal after the last hardening

	reduceTicks, exhaustTicks work.Ticks // used so far by reduceCore and exhaustCore
	longCallDebt              float64    // the unsuccessful long calls of isCore that no successful one has compensated
	linearSearch              linearSearch
	lp                        *coreLP               // nil if the cores are not reweighted
	units                     *solvers.UnitExchange // nil in incremental solving, which must not fix literals
}

// core is a set of soft literals of which at least one is false in every model.
type core struct {
	lits     []cnf.Lit
	weight   uint64
	proofRow int
}

// newOLL loads the problem into a SAT solver, and also returns the objective's terms.
func newOLL(run *solvers.Run, cfg config) (*oll, []pb.Term) {
	o := &oll{
		Run: run, config: cfg, sat: run.NewSAT(run.Clock, run.Seed), units: new(solvers.UnitExchange),
		lowerBound: run.Problem.Offset, stratumWeight: solvers.Infinity, maxWeight: solvers.Infinity,
	}
	terms := run.LoadProblem(o.sat)
	o.encoder, o.proof = sat.NewEncoder(o.sat, cfg.encoding), newReformulation(sat.GetProofLog(o.sat))
	for _, t := range terms {
		o.addSoft(t.Lit.Not(), t.Weight)
	}
	if native, ok := o.sat.(*sat.Solver); ok {
		native.SetClauseBuffer(run.Clauses, native.NumVars(), true)
		native.SetWorkerPool(run.Workers)
		native.AllowNewVars()
	}
	return o, terms
}

func runOLL(run *solvers.Run, cfg config) error {
	defer run.Clock.EnterPhase("core-guided search")()
	o, terms := newOLL(run, cfg)
	if cfg.reweightsCores {
		o.lp = newCoreLP(terms)
	}
	if !o.isDone() {
		o.addKnownCores()
		sizeTicks := params.OLLBisectionEffort.Get(o.Clock) * work.Ticks(run.Problem.NumLiterals())
		o.bisectOrderedObjective(params.OLLBisectionTicks.Get(o.Clock) + sizeTicks)
		if run.IsReplica { // the order of the assumptions determines the cores
			rng := rand.New(rand.NewPCG(run.Seed, 9))
			rng.Shuffle(len(o.softs), func(i, j int) { o.softs[i], o.softs[j] = o.softs[j], o.softs[i] })
		}
		o.runMainLoop(o.extractCores, o.processModel)
	}
	return o.sat.Err()
}

func (o *oll) isDone() bool { return o.Done() || o.sat.Err() != nil }

// callSAT runs the SAT solver and passes a model to the incumbent. An empty core ends the search, since the clauses
// then exclude every model that is better than the incumbent.
func (o *oll) callSAT(assumptions []cnf.Lit, limit sat.Limit) sat.Status {
	status := o.sat.Solve(assumptions, limit)
	if status == sat.Sat {
		o.Incumbent.UpdateModel(o.sat.Model())
		o.Clock.AddTicks(work.Ticks(o.Problem.Soft.Len()))
	} else if status == sat.Unsat && len(o.sat.Core()) == 0 {
		o.Incumbent.UpdateLowerBound(solvers.Infinity)
	}
	return status
}

// runMainLoop repeatedly solves under o.assumptions and calls processCore or processModel, which update
// o.assumptions. Cores are relaxed only in processModel, when the remaining assumptions are satisfiable (weight-aware
// core extraction; Berg and Järvisalo, CP 2017).
func (o *oll) runMainLoop(processCore, processModel func()) {
	for !o.isDone() {
		if o.units != nil {
			o.units.Import(o.Run, o.sat)
		}
		switch o.callSAT(o.assumptions, o.stallLimit()) {
		case sat.Unsat:
			processCore()
		case sat.Sat:
			processModel()
		case sat.Unknown:
			o.handleStall()
		}
	}
}

// processModel hardens soft literals, then relaxes the pending cores or, if there are none, moves to the next stratum.
func (o *oll) processModel() {
	o.hardenSofts()
	if len(o.pendingCores) > 0 {
		o.relaxPendingCores()
		o.reweightCores()
	} else if next := o.stratify(o.listWeightsBelow(o.stratumWeight), o.Clock); next > 0 {
		o.stratumWeight = next
		o.extractAtMostOnes()
	}
	o.collectAssumptions()
}

func (o *oll) raiseLowerBound(increase uint64) {
	o.lowerBound = solvers.AddCosts(o.lowerBound, increase)
	o.Incumbent.UpdateLowerBound(o.lowerBound)
}

// collectAssumptions sets assumptions to the soft literals of the current stratum.
func (o *oll) collectAssumptions() {
	o.removeZeroWeights()
	o.selectAssumptions(func(l cnf.Lit) bool { return o.getWeight(l) >= o.stratumWeight })
}

func (o *oll) selectAssumptions(isSelected func(cnf.Lit) bool) {
	o.assumptions = o.assumptions[:0]
	for _, l := range o.softs {
		if isSelected(l) {
			o.assumptions = append(o.assumptions, l)
		}
	}
	o.sortAssumptions()
	o.Clock.AddTicks(work.Ticks(len(o.softs)))
}

// sortAssumptions sorts by descending weight. Cores then tend to avoid literals of low weight, and so increase the
// lower bound more.
func (o *oll) sortAssumptions() {
	byDescendingWeight := func(a, b cnf.Lit) int { return cmp.Compare(o.getWeight(b), o.getWeight(a)) }
	if !slices.IsSortedFunc(o.assumptions, byDescendingWeight) {
		sliceutil.SortByWeightDescending(o.assumptions, o.getWeight)
		o.Clock.AddTicks(work.Ticks(2 * len(o.assumptions)))
	}
	o.Clock.AddTicks(work.Ticks(len(o.assumptions) / 2))
}

// extractCores reduces the core of the last SAT call and adds it. With more than batchThreshold assumptions, it first
// extracts a batch of cores, and reduces and adds each of them.
func (o *oll) extractCores() {
	cores := [][]cnf.Lit{slices.Clone(o.sat.Core())}
	if len(o.assumptions) > o.batchThreshold {
		cores = o.extractCoreBatch(cores)
	}
	for _, lits := range cores {
		if !o.isDone() && o.findMinWeight(lits) >= o.stratumWeight {
			lits = o.reduceCore(lits)
			o.addCore(lits, o.findMinWeight(lits))
		}
	}
	if native, ok := o.sat.(*sat.Solver); ok {
		native.ReleaseCores()
	}
	if o.Incumbent.UpperBound()-o.lowerBound <= o.maxWeight {
		o.hardenSofts()
	}
	o.assumptions = slices.DeleteFunc(o.assumptions, func(l cnf.Lit) bool { return o.getWeight(l) < o.stratumWeight })
	o.sortAssumptions()
}

// extractCoreBatch appends the cores that SAT calls find within oll.batch_conflicts each, and sorts all by size. It
// removes only the last assumption of each core, so that the SAT solver can reuse its trail and propagates the
// assumptions once per batch.
func (o *oll) extractCoreBatch(cores [][]cnf.Lit) [][]cnf.Lit {
	for i, l := range o.assumptions {
		o.getInfo(l).scratch = int32(i)
	}
	remaining := slices.Clone(o.assumptions)
	for !o.isDone() {
		var last int32
		for _, l := range o.sat.Core() {
			last = max(last, o.getInfo(l).scratch)
		}
		remaining[last] = remaining[len(remaining)-1]
		o.getInfo(remaining[last]).scratch = last
		remaining = remaining[:len(remaining)-1]
		if o.callSAT(remaining, sat.Limit{Conflicts: params.OLLBatchConflicts.Get(o.Clock)}) != sat.Unsat {
			break
		}
		cores = append(cores, slices.Clone(o.sat.Core()))
	}
	slices.SortStableFunc(cores, func(a, b []cnf.Lit) int { return cmp.Compare(len(a), len(b)) })
	return cores
}

// addCore calls splitCoreWeight for a non-empty core. It also adds the negation of a unit core as a clause.
func (o *oll) addCore(lits []cnf.Lit, weight uint64) {
	if len(lits) == 1 {
		o.sat.AddClause(lits[0].Not())
	}
	if len(lits) > 0 {
		o.splitCoreWeight(lits, weight)
	}
}

// splitCoreWeight subtracts weight from each literal of a core, adds it to the lower bound, and queues the core for
// relaxation.
func (o *oll) splitCoreWeight(lits []cnf.Lit, weight uint64) {
	for _, l := range lits {
		o.getInfo(l).weight -= weight
	}
	o.pendingCores = append(o.pendingCores, core{lits, weight, o.proof.addCore(lits, weight)})
	o.Clock.AddCount("cores", 1)
	o.raiseLowerBound(weight)
}

// addKnownCores reformulates the objective with the cores that another engine has found. It requires that softs[i] is
// still the literal of soft clause i.
func (o *oll) addKnownCores() {
	for _, c := range o.knownCores {
		lits := make([]cnf.Lit, len(c.Softs))
		for i, soft := range c.Softs {
			lits[i] = o.softs[soft]
		}
		switch weight := min(c.Weight, o.findMinWeight(lits)); {
		case weight == 0:
		case c.Violated == 1:
			o.addCore(lits, weight)
		default:
			o.addAtMostOne(lits, weight)
		}
	}
}

// hardenSofts adds as unit clauses the soft literals whose weight is at least the gap between the bounds.
func (o *oll) hardenSofts() {
	if o.isDone() {
		return
	}
	gap := o.Incumbent.UpperBound() - o.lowerBound
	o.maxWeight = 0
	var costBound proof.ID
	for _, l := range o.softs {
		if weight := o.getWeight(l); weight > gap || weight == gap && !o.keepsOptima {
			if costBound == 0 {
				costBound = o.proof.deriveCostBound()
			}
			o.sat.AddClause(l)
			*o.getInfo(l) = softInfo{}
		}
		o.maxWeight = max(o.maxWeight, o.getWeight(l))
	}
	if costBound != 0 {
		o.sat.(*sat.Solver).DeleteLemmas(costBound)
	}
	o.units.Export(o.Run, o.sat)
	o.Clock.AddTicks(work.Ticks(len(o.softs)))
}

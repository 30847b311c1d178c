package maxsat

import (
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/anytime"
	"github.com/satchel/satchel/solvers/branchbound"
	"github.com/satchel/satchel/solvers/cashw"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/cuttingplanes"
	"github.com/satchel/satchel/solvers/external/gophersat"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/localsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/dp"
)

// localSearchName is the entry that gives upper bounds to a named exact solver.
const localSearchName = "local search"

// NewRegistry returns the built-in engines, with the parameter values of clock. To add an engine, add its entry here.
func NewRegistry(clock *work.Clock, gophersatCommand []string) Registry {
	cdclTickScale, parallelShare := params.CDCLTickScale.Get(clock), params.ParallelPresolveShare.Get(clock)
	suitsLocalSearch := func(p *solvers.Problem) bool { return p.Soft.Len() > 0 || p.IsLinear() }
	isXORDominated := func(p *solvers.Problem) bool {
		return parity.IsDominant(&p.Formula, work.NewClock(clock.Context()))
	}
	return Registry{{
		Name: "cgss", Search: coreguided.CGSS, Role: CoreGuided, TickScale: cdclTickScale,
		NeedsModel: true, UsesWorkerPool: true, IsCertified: true,
	}, {
		Name: "cashw", Search: cashw.Search, Role: CoreGuided, TickScale: cdclTickScale,
		MinShare: params.CASHWMinShare.Get(clock), PresolveShare: params.LeadPresolveShare.Get(clock),
		LinearShare:     params.CASHWLinearShare.Get(clock),
		Partners:        map[string]float64{"ilp": params.CASHWILPFraction.Get(clock)},
		ReplicaSearches: []solvers.Engine{coreguided.CGSS, coreguided.CASHW},
		NeedsModel:      true, UsesWorkerPool: true, UsesCache: true, IsCertified: true,
	}, {
		Name: "ihs", Search: coreguided.NewHittingSetEngine(ilp.Search), Role: CoreGuided, TickScale: cdclTickScale,
		NeedsModel: true, UsesWorkerPool: true,
	}, {
		Name: "maxcdcl", Search: branchbound.Search, Role: BranchAndBound, TickScale: cdclTickScale,
		MinShare: params.BranchBoundMinShare.Get(clock), ParallelPresolveShare: parallelShare,
		LinearShare:     params.BranchBoundLinearShare.Get(clock),
		ReplicaSearches: []solvers.Engine{branchbound.Search},
		NeedsModel:      true, UsesWorkerPool: true, IsCertified: true,
	}, {
		Name: "ilp", Search: ilp.Search, Role: Relaxation, TickScale: params.ILPTickScale.Get(clock),
		MinShare: params.ILPMinShare.Get(clock), ParallelPresolveShare: parallelShare,
		LinearShare: params.ILPLinearShare.Get(clock), NeedsModel: true, FindsLinearModels: true, IsCertified: true,
	}, {
		Name: "cuttingplanes", Search: cuttingplanes.Search, TickScale: params.CuttingPlanesTickScale.Get(clock),
		LinearShare: params.CuttingPlanesLinearShare.Get(clock), ReplicaSearches: []solvers.Engine{cuttingplanes.Search},
		NeedsModel: true, FindsLinearModels: true, IsCertified: true,
	}, {
		Name: "anytime", Search: anytime.Search, Role: ModelImproving, TickScale: params.AnytimeTickScale.Get(clock),
		MinShare: params.AnytimeMinShare.Get(clock), LinearShare: params.AnytimeLinearShare.Get(clock),
		Partners:        map[string]float64{localSearchName: params.AnytimeLocalSearchFraction.Get(clock)},
		ReplicaSearches: []solvers.Engine{anytime.SearchNeighborhoods, anytime.Search},
		NeedsModel:      true,
	}, {
		Name: localSearchName, Search: localsearch.Search, Role: ModelImproving, IsApplicable: suitsLocalSearch,
		MinShare: params.LocalSearchMinShare.Get(clock), PresolveShare: params.LocalSearchPresolveShare.Get(clock),
		ReplicaSearches: []solvers.Engine{localsearch.Search},
		LinearShare:     params.LocalSearchLinearShare.Get(clock), IsAuxiliary: true,
	}, {
		Name: "treedp", Plan: planTreeDPSearch, TickScale: params.TableTickScale.Get(clock), NeedsClauses: true,
		EstimateMemory: func(*wcnf.Formula) uint64 { return 0 }, // planTreeDPSearch limits the table size
	}, {
		Name: "gophersat", Search: gophersat.Engine(gophersatCommand), IsBlocking: true, NeedsClauses: true,
	}, {
		Name: "parity", Plan: planParitySearch, IsApplicable: isXORDominated, IsAuxiliary: true,
		BestBoundShare: params.ParityShare.Get(clock), NeedsClauses: true,
		EstimateMemory: func(*wcnf.Formula) uint64 { return 0 }, // parity.Plan limits the size of its matrices
	}}
}

// newFeasibilityEntry returns the entry of the search for a first model, which is not in the registry.
func newFeasibilityEntry(clock *work.Clock) Entry {
	return Entry{
		Name: "first model", Search: feasibility.Search, TickScale: params.CDCLTickScale.Get(clock),
		PresolveShare: params.LeadPresolveShare.Get(clock), LinearShare: params.FeasibilityLinearShare.Get(clock),
		UsesWorkerPool: true, UsesCache: true, IsCertified: true,
	}
}

func planTreeDPSearch(run *solvers.Run, isNamedSolver bool) (solvers.Engine, work.Ticks) {
	if isNamedSolver {
		return dp.Search, 0
	}
	plan := PlanTreeDP(run)
	if plan == nil {
		return nil, 0
	}
	return plan.Run, plan.EstimatedTicks
}

// PlanTreeDP returns the plan of treedp under Auto, or nil if the problem's width exceeds the table limit.
func PlanTreeDP(run *solvers.Run) *dp.Plan {
	maxBytes := min(params.TableBytes.Get(run.Clock), run.Clock.MemoryBudget()/4)
	return dp.NewPlan(run, maxBytes, params.PlanningTicks.Get(run.Clock))
}

// planParitySearch predicts more than the length of the presolving schedule, so that the engine never runs exclusively:
// its prediction is only an extrapolation.
func planParitySearch(run *solvers.Run, _ bool) (solvers.Engine, work.Ticks) {
	search, predictedTicks := parity.Plan(run)
	sizeTicks := params.PresolveEffort.Get(run.Clock) * work.Ticks(run.Problem.NumLiterals())
	return search, max(predictedTicks, params.PresolveTicks.Get(run.Clock)+sizeTicks+1)
}

package maxsat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/work"
)

// Auto is the name of the solver that runs all engines of the registry, with tick shares from a selector.
const Auto = "auto"

// Role tells the share policy how to interpret an engine's bounds.
type Role uint8

// The roles. An engine without one keeps the selector's share.
const (
	NoRole         Role = iota
	CoreGuided          // raises the lower bound in steps
	BranchAndBound      // reports no progress on the lower bound until it terminates
	Relaxation          // is rated by the bound of its LP relaxation
	ModelImproving      // mainly lowers the upper bound
)

// Entry describes an engine to the pipeline. Name and one of Search and Plan are required.
type Entry struct {
	Name   string
	Search solvers.Engine
	// Plan is for an engine that can predict its ticks. It returns the search and the prediction, or nil if it cannot
	// solve the problem. isNamedSolver is set if Config.Solver names the engine.
	Plan func(run *solvers.Run, isNamedSolver bool) (solvers.Engine, work.Ticks)
	// BestBoundShare is for a Plan that also searches: its share under Auto while it has the best lower bound.
	BestBoundShare float64
	// ReplicaSearches are the searches of further instances of the engine, in cyclic order. Replicas have other seeds,
	// and run only on threads that would be idle.
	ReplicaSearches []solvers.Engine
	Role            Role

	// IsApplicable, if set, restricts the problems on which the engine runs.
	IsApplicable func(*solvers.Problem) bool
	// EstimateMemory returns the engine's peak bytes on a formula. The default is that of one SAT solver.
	EstimateMemory func(*wcnf.Formula) uint64

	// MinShare is the engine's minimum share under Auto. PresolveShare and ParallelPresolveShare are its share before
	// the selector has run; with several threads, the larger of the two applies.
	MinShare, PresolveShare, ParallelPresolveShare float64
	// LinearShare replaces those and the selector's share where UsesLinearSchedule holds.
	LinearShare float64
	// TickScale converts the engine's ticks to the scheduler's, which are proportional to time. The default is 1.
	TickScale float64
	// Partners maps the names of other engines to the fraction of this engine's share that they receive. It applies
	// both when Config.Solver names this engine and when the selector assigns it a share.
	Partners map[string]float64

	NeedsModel        bool // it starts only once the incumbent has a model
	UsesWorkerPool    bool // it passes Run.Workers to its SAT solver
	UsesCache         bool // it takes Run.Cache; at most one entry that runs at a time may set this
	NeedsClauses      bool // it cannot read linear constraints, so they are encoded if Config.Solver names it
	FindsLinearModels bool // NeedsModel does not apply where UsesLinearSchedule holds
	IsCertified       bool // it proves its bounds; with a proof, another engine runs only if it is ModelImproving
	IsAuxiliary       bool // Config.Solver cannot name it, since it proves no lower bound
	IsBlocking        bool // it counts no ticks and never pauses, so it runs only if Config.Solver names it
}

func (e *Entry) estimateMemory(f *wcnf.Formula) uint64 {
	if e.EstimateMemory != nil {
		return e.EstimateMemory(f)
	}
	return solvers.EngineBytesPerLiteral * uint64(f.NumLiterals())
}

// Registry is the list of engines. A slice of shares has one element for each entry.
type Registry []Entry

// findEntry returns the index of the entry with the given name, or -1.
func (r Registry) findEntry(name string) int {
	return slices.IndexFunc(r, func(e Entry) bool { return e.Name == name })
}

// ListSolvers returns the values that Config.Solver can take.
func (r Registry) ListSolvers() []string {
	names := []string{Auto}
	for _, e := range r {
		if !e.IsAuxiliary {
			names = append(names, e.Name)
		}
	}
	return names
}

// ListCertifiedSolvers is ListSolvers for a run with a proof.
func (r Registry) ListCertifiedSolvers() []string {
	return slices.DeleteFunc(slices.Clone(r), func(e Entry) bool { return !e.IsCertified }).ListSolvers()
}

// SelectPasses returns the preprocessing passes that a solver has by default.
func (r Registry) SelectPasses(solver string) preprocess.Passes {
	if solver != Auto && r[r.findEntry(solver)].IsBlocking {
		return preprocess.None
	}
	// The exact engines detect at-most-one constraints themselves, after hardening has added more, and local search
	// performs better without the reformulation.
	return preprocess.All &^ preprocess.AtMostOnes
}

func (r Registry) needsModel(solver string) bool {
	return solver == Auto || r[r.findEntry(solver)].NeedsModel
}

func (r Registry) needsClauses(solver string) bool {
	return solver != Auto && r[r.findEntry(solver)].NeedsClauses
}

// addSolverShare distributes a share of the solver of entry i over that entry and its partners.
func (r Registry) addSolverShare(shares []float64, i int, share float64) {
	shares[i] += share
	for k, e := range r {
		partnerShare := float64(share * r[i].Partners[e.Name])
		shares[k] += partnerShare
		shares[i] -= partnerShare
	}
}

// admitEngines returns which engines fit in memory together, in descending order of priority. The engines of
// the presolving schedule are always admitted.
func (r Registry) admitEngines(f *wcnf.Formula, priorities []float64, clock *work.Clock) []bool {
	order := make([]int, len(r))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(r[b].PresolveShare, r[a].PresolveShare), cmp.Compare(priorities[b], priorities[a]))
	})
	// The input and its preprocessed form use about as much memory as one engine.
	inputBytes := min(new(Entry).estimateMemory(f), clock.MemoryBudget())
	budget := min(params.EngineMemory.Get(clock), clock.MemoryBudget()-inputBytes)
	admitted := make([]bool, len(r))
	for _, i := range order {
		size := r[i].estimateMemory(f)
		admitted[i] = r[i].PresolveShare > 0 || size <= budget
		if admitted[i] && (priorities[i] > 0 || r[i].PresolveShare > 0) {
			budget -= min(size, budget)
		}
	}
	return admitted
}

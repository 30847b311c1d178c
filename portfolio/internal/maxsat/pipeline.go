// Package maxsat is the MaxSAT pipeline: it normalises and preprocesses a formula, finds a first model, splits the
// formula into components, schedules the engines of a registry on each, and verifies the answer. Start at Solve.
package maxsat

import (
	"context"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/counting"
	"github.com/satchel/satchel/solvers/differencelogic"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Input is a valid formula, with an optional hint and a known lower bound.
type Input struct {
	Formula     *wcnf.Formula
	Differences *pb.DifferenceSystem // nil, or a description of Formula
	Hint        []cnf.Lit
	LowerBound  uint64
	Proof       *Proof // nil if no proof is needed
}

// Proof has the spool for the logs of a solve, and receives the certificate of its lower bound.
type Proof struct {
	Spool       proof.Spool
	Certificate *proof.Certificate
}

// Config selects the engines, the preprocessing passes and the thread count.
type Config struct {
	Registry Registry
	Solver   string // Auto, or the name of an entry
	Passes   preprocess.Passes
	// LoadSelector is called at most once, and only if the presolving schedule does not solve the formula.
	LoadSelector func() (*selection.Model, error)
	// Dispatch, if set, chooses among the native engines and outside solvers before the stages 2 to 5.
	Dispatch   *Dispatch
	NewSAT     sat.Factory
	Seed       uint64
	Threads    int            // at least 1
	OnProgress func(Snapshot) // may be nil
	// IsMemoryLow reports whether the process is close to its memory limit. It may be nil.
	IsMemoryLow func() bool
}

// pipeline is the state that all stages of one solve share.
type pipeline struct {
	Config
	// The sizes in the statistics, which a second reduction replaces.
	reportedVarCount, reportedClauseCount int

	selection *sharedSelection
	// link connects the incumbents before and after preprocessing.
	link            *solvers.Link
	nextExportTicks work.Ticks
	inputSize       work.Ticks // the number of literals before preprocessing
	// hasLocalSearchModel is set if the first model is from local search, so that CDCL may need long to find one.
	hasLocalSearchModel bool
}

// Solve runs the pipeline. If ctx ends first, it returns the best model and lower bound so far, and no error.
func Solve(ctx context.Context, input Input, config Config) (wcnf.Answer, error) {
	clock := work.NewClock(ctx)
	problem, err := normalizeFormula(input.Formula, config, clock) // 1. Normalise.
	if problem == nil {
		return wcnf.Answer{}, err
	}
	if input.Proof != nil {
		problem.DeriveProof(proof.NewInputScope(&input.Proof.Spool), nil)
	}
	incumbent := solvers.NewIncumbent(problem, func(incumbent *solvers.Incumbent) {
		if config.OnProgress != nil {
			config.OnProgress(takeSnapshot(problem, incumbent))
		}
	})
	incumbent.UpdateLowerBound(input.LowerBound)
	run := &solvers.Run{Problem: problem, Incumbent: incumbent, Clock: clock, Seed: config.Seed, NewSAT: config.NewSAT}
	completeHint(run, input.Hint)

	var claim wcnf.Answer
	if config.Dispatch != nil {
		claim, err = runDispatch(run, input, config)
	} else {
		err = newNativeEngine(input, problem, config)(run) // 2 to 5.
	}
	if err != nil {
		return wcnf.Answer{}, err
	}
	if input.Proof != nil {
		input.Proof.Certificate = incumbent.Certificate()
	}
	defer clock.EnterPhase("checking")()
	snapshot := takeSnapshot(problem, incumbent)
	isRefuted := incumbent.HasModel() && (claim.Status != wcnf.Optimum || incumbent.UpperBound() < claim.Cost)
	if claim.ClaimedBy != "" && !isRefuted && !incumbent.Solved() { // a native engine may report a model as it ends
		snapshot.Bounds = claim
	}
	return snapshot.Answer(input.Formula) // 6. Reconstruct and verify.
}

// newNativeEngine is NewEngine, interleaved with the searches on the structure of the whole input.
func newNativeEngine(input Input, problem *solvers.Problem, config Config) solvers.Engine {
	engine := NewEngine(input.Formula, config)
	if config.Solver == Auto && input.Differences != nil {
		return differencelogic.NewEngine(engine, input.Differences)
	} else if config.Solver == Auto && config.Passes&preprocess.Structure != 0 && !problem.IsLinear() {
		return counting.NewEngine(engine)
	}
	return engine
}

// normalizeFormula returns the problem of f, or nil if the clock stops. It encodes the at-most constraints as clauses
// if the solver needs that.
func normalizeFormula(f *wcnf.Formula, config Config, clock *work.Clock) (_ *solvers.Problem, err error) {
	defer clock.EnterPhase("preprocessing")()
	if config.Registry.needsClauses(config.Solver) {
		f, err = encode.Clausify(clock.Context(), f)
		if clock.CheckStopped() {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	return solvers.NewProblem(f, clock), nil
}

// NewEngine returns the stages between normalisation and verification, for the problem of a formula.
func NewEngine(formula *wcnf.Formula, config Config) solvers.Engine {
	if config.Solver != Auto {
		config.Threads = 1
	}
	return func(outer *solvers.Run) error {
		p := &pipeline{Config: config, selection: newSharedSelection(outer.Clock.Context(), formula, config)}
		p.inputSize = work.Ticks(outer.Problem.NumLiterals())
		return p.solveClauses(outer)
	}
}

func (p *pipeline) solveClauses(outer *solvers.Run) error {
	defer outer.Clock.EnterPhase("preprocessing")()
	p.hasLocalSearchModel = feasibility.SearchUnstructured(outer)
	return preprocess.SimplifyAndSolve(outer, p.Passes, p.solveReduction) // 2. Preprocess.
}

// solveReduction runs the stages 3 to 5. It is called twice if the passes are deferred.
func (p *pipeline) solveReduction(outer *solvers.Run, reduction *preprocess.Reduction) error {
	clock := outer.Clock
	run := new(outer.ForProblem(reduction.Problem, solvers.NewIncumbent(reduction.Problem, nil)))
	p.link = &solvers.Link{Outer: outer.Incumbent, Inner: run.Incumbent, Mapping: reduction}
	p.nextExportTicks, run.SeedPhases = 0, p.hasLocalSearchModel
	run.Cache = &reduction.Cache
	if p.Solver != Auto {
		run.Cache.Take()
		run.Cache = nil
	}
	defer p.link.Export()
	p.importBounds(run)
	clock.AddCount("variables left", int64(run.Problem.NumVars-p.reportedVarCount))
	clock.AddCount("clauses left", int64(run.Problem.NumClauses()-p.reportedClauseCount))
	p.reportedVarCount, p.reportedClauseCount = run.Problem.NumVars, run.Problem.NumClauses()

	first, err := p.findFirstModel(run) // 3. Find a first model.
	defer first.closeWorkers()
	if err != nil || run.Done() {
		return err
	}

	learnt := first.learnt.listClauses()
	var partition *preprocess.Partition
	if p.Passes&preprocess.Components != 0 {
		partition = preprocess.SplitComponents(run.Problem, clock) // 4. Split.
	}

	if partition != nil { // 5. Schedule the engines.
		run.Cache.Take()
		first.closeWorkers()
		return p.solveComponents(run, partition, learnt)
	}
	clock.AddCount("components", 1)
	engines := p.newEngineSet(run, learnt)
	engines.takeWorkers(first)
	defer engines.closeWorkers()
	return p.runEngines(engines, run.Incumbent.Solved)
}

// findFirstModel runs one search for a model on all threads, interleaved with the engines without NeedsModel. It
// returns their set, which the caller must close. Only the engines with FindsLinearModels are still open.
func (p *pipeline) findFirstModel(run *solvers.Run) (engines *engineSet, err error) {
	if run.Incumbent.HasModel() || p.Passes&preprocess.Components == 0 && !p.Registry.needsModel(p.Solver) {
		return &engineSet{learnt: new(clauseHistory)}, nil
	}
	engines = p.newFeasibilitySet(run)
	err = p.runEngines(engines, func() bool { return run.Incumbent.HasModel() || run.Incumbent.Solved() })
	for _, w := range slices.Concat(engines.workers, engines.replicas) {
		if !w.startsWithoutModel() {
			w.closeTask()
		}
	}
	p.link.Export()
	run.SeedPhases = true
	return engines, err
}

// runEngines runs rounds of an engine set on the whole preprocessed problem, until isDone returns true.
func (p *pipeline) runEngines(engines *engineSet, isDone func() bool) (err error) {
	engines.exportIncumbent = func() { p.link.Export() }
	for active := true; active && err == nil; {
		p.importBounds(engines.run)
		active, err = engines.runRound(engines.run.Clock, isDone)
		p.exportBounds(engines.run, nil)
	}
	return err
}

// importBounds copies the bounds, model and fixed literals of the outer incumbent to the preprocessed problem's.
func (p *pipeline) importBounds(run *solvers.Run) {
	if p.link.Import() {
		run.Clock.AddTicks(work.Ticks(run.Problem.NumLiterals() / 4))
	}
}

// exportBounds copies the bounds to the outer incumbent, after calling prepare if it is not nil. Reconstructing a
// model takes time linear in the formula, so each reconstruction advances nextExportTicks.
func (p *pipeline) exportBounds(run *solvers.Run, prepare func()) {
	if run.Clock.Ticks() < p.nextExportTicks {
		return
	}
	if prepare != nil {
		prepare()
	}
	if p.link.Export() {
		literalCount := p.inputSize
		p.nextExportTicks = run.Clock.Ticks() + params.ExportInterval.Get(run.Clock)*literalCount
		run.Clock.AddTicks(literalCount / 4)
	}
}

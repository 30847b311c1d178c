package solvers

import (
	"cmp"
	"context"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Engine is a MaxSAT algorithm. It searches until the incumbent is solved or the clock stops, and adds all its
// ticks to the clock. Each AddTicks call may pause the engine, and the incumbent may improve during the pause.
type Engine func(*Run) error

// Run is the input and environment of an engine.
type Run struct {
	Problem   *Problem
	Incumbent *Incumbent
	Clock     *work.Clock
	Seed      uint64
	NewSAT    sat.Factory
	Clauses   *sat.ClauseBuffer // for clause sharing with other engines on the same problem; may be nil
	Workers   *sat.WorkerPool   // for parallel SAT calls; may be nil
	ProofLog  *proof.Log        // LoadHardConstraints continues it instead of starting a log; may be nil
	Cache     *SolverCache      // LoadHardConstraints takes its solver; may be nil
	// SeedPhases makes LoadProblem take the initial phases from the incumbent's model, so that an engine does not
	// repeat the search for that model.
	SeedPhases bool
	// IsReplica is set if other instances of the engine run on the same problem. The engine should then use Seed to
	// diversify its search.
	IsReplica bool
}

// Start returns the engine as a paused task with its own clock. The engine allocates nothing before the first Resume.
func (e Engine) Start(ctx context.Context, run Run) *work.Task { return work.NewTask(ctx, e.Bind(run)) }

// Bind returns a function that runs the engine on a copy of run, with run.Clock set to the function's argument.
func (e Engine) Bind(run Run) func(*work.Clock) error {
	return func(clock *work.Clock) error {
		run.Clock = clock
		return e(&run)
	}
}

// ForProblem returns a run with the same clock, seed and SAT back end on another problem.
func (r *Run) ForProblem(p *Problem, incumbent *Incumbent) Run {
	return Run{Problem: p, Incumbent: incumbent, Clock: r.Clock, Seed: r.Seed, NewSAT: r.NewSAT}
}

// Done reports whether the engine should return.
func (r *Run) Done() bool { return r.Clock.Stopped() || r.Incumbent.Solved() }

const (
	// clauseStoreBytesPerLiteral estimates the size of the allocation in sat.Solver.ReserveClauses.
	clauseStoreBytesPerLiteral = 12
	// EngineBytesPerLiteral estimates the peak memory of one engine's copy of a formula.
	EngineBytesPerLiteral = 40
)

// LoadHardConstraints adds the problem's variables and hard constraints to s, which must be new. It returns false if
// the clock stops.
func (r *Run) LoadHardConstraints(s sat.Interface) bool {
	native, isNative := s.(*sat.Solver)
	if cached := r.Cache.Take(); cached != nil && isNative {
		native.TakeClauses(cached)
		if r.Problem.Proof != nil {
			r.Incumbent.log = sat.GetProofLog(s)
		}
		return !r.Clock.Stopped()
	}
	s.Reserve(r.Problem.NumVars)
	if !r.Clock.RequireMemory(clauseStoreBytesPerLiteral * uint64(len(r.Problem.Hard.Lits()))) {
		return false
	}
	if isNative {
		native.ReserveClauses(&r.Problem.Hard)
	}
	for _, clause := range r.Problem.Hard.All() {
		s.AddClause(clause...)
		if !r.Clock.AddTicks(1) {
			return false
		}
	}
	for i := 0; i < len(r.Problem.AtMosts) && r.Clock.AddTicks(work.Ticks(len(r.Problem.AtMosts[i].Lits))); i++ {
		s.AddAtMost(r.Problem.AtMosts[i])
	}
	if isNative && r.Problem.Proof != nil {
		r.Incumbent.log = cmp.Or(r.ProofLog, r.Problem.Proof.NewLog())
		native.SetProofLog(r.Incumbent.log)
	}
	return !r.Clock.Stopped()
}

// LoadProblem adds the problem to s, and returns its objective without the offset: one term for each soft clause.
// A non-unit soft clause gets a relaxation variable that is true if the clause is violated. The terms' variables are
// frozen. If the clock stops, it returns nil and s is incomplete.
func (r *Run) LoadProblem(s sat.Interface) []pb.Term {
	p := r.Problem
	if !r.LoadHardConstraints(s) {
		return nil
	}
	if log := sat.GetProofLog(s); log != nil {
		log.DeclareRelaxationVars()
		native := s.(*sat.Solver)
		defer native.SetProofLog(native.SetProofLog(nil)) // the relaxed clauses are premises
	}
	terms := make([]pb.Term, p.Soft.Len())
	var relaxed []cnf.Lit
	for i, clause := range p.Soft.All() {
		violated := clause[0].Not()
		if len(clause) > 1 {
			violated = s.NewVar().Pos()
			relaxed = append(append(relaxed[:0], clause...), violated)
			s.AddClause(relaxed...)
		}
		s.Freeze(violated.Var())
		s.SetPhase(violated.Not())
		terms[i] = pb.Term{Lit: violated, Weight: p.Weights[i]}
		if !r.Clock.AddTicks(4) {
			return nil
		}
	}
	if model := r.Incumbent.Model(); r.SeedPhases && model != nil {
		for i, clause := range p.Soft.All() {
			s.SetPhase(terms[i].Lit.Var().Lit(terms[i].Lit.IsPos() != model.Satisfies(clause)))
		}
		for v, value := range model {
			s.SetPhase(cnf.Var(v).Lit(value))
		}
	}
	return terms
}

// Core is a weighted cardinality constraint on soft clauses that one engine passes to another: every model
// violates at least Violated of the clauses in Softs.
type Core struct {
	Softs    []int  // indices of the problem's soft clauses
	Violated int    // 1, or len(Softs)-1
	Weight   uint64 // the amount to subtract from the weight of each soft clause in Softs
}

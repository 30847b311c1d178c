package portfolio

import (
	"context"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Satisfy runs the SAT solver on the hard constraints of f, and ignores its soft clauses. The status of the answer is
// Satisfiable with a verified model, Unsatisfiable, or Unknown if ctx ends or the memory limit is reached first. It
// uses the options Seed, Threads, MemoryLimit, Params and Proof. With a proof, it uses one thread.
func Satisfy(ctx context.Context, f *wcnf.Formula, opts Options) (answer wcnf.Answer, err error) {
	if err := checkInput(f, opts); err != nil {
		return wcnf.Answer{}, err
	}
	record, err := opts.Proof.startRecording(f, true)
	if err != nil {
		return wcnf.Answer{}, err
	}
	defer func() { opts.Proof.setAnswer(f, answer, err) }()
	ctx, release := opts.configureContext(ctx)
	defer release()
	hard := &wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard, AtMosts: f.AtMosts}
	clock := work.NewClock(ctx)
	problem := solvers.NewProblem(hard, clock)
	if problem == nil {
		return wcnf.Answer{}, nil
	}
	if record != nil {
		problem.DeriveProof(proof.NewInputScope(&record.Spool), nil)
	}
	run := solvers.Run{Problem: problem, Incumbent: solvers.NewIncumbent(problem, nil), Clock: clock, Seed: opts.Seed}
	if threadCount := resolveThreadCount(opts.Threads); record != nil {
		defer func() { record.Certificate = run.Incumbent.Certificate() }()
	} else if threadCount > 1 {
		run.Workers = &sat.WorkerPool{Size: threadCount - 1, ExchangeInterval: 3 * params.MinSlice.Get(clock)}
	}
	feasibility.SearchUnstructured(&run)
	if err := feasibility.Search(&run); err != nil || !run.Incumbent.HasModel() {
		return wcnf.Answer{Status: run.Incumbent.Bounds().Status}, err
	}
	model := problem.Vars.LiftModel(run.Incumbent.Model())[:f.NumVars]
	answer = wcnf.Answer{Status: wcnf.Satisfiable, Model: model}
	if err := hard.Verify(answer); err != nil {
		return wcnf.Answer{}, err
	}
	return answer, nil
}

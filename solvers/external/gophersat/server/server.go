// Package server is the child process of the gophersat engine. It is a separate package so that programs that
// import portfolio do not link the gophersat library.
package server

import (
	"encoding/gob"
	"io"

	"github.com/crillab/gophersat/solver"

	"github.com/satchel/satchel/solvers/external/gophersat"
)

// Serve reads a Request from in, and writes a Reply to out for each improving model. It returns at the end of in,
// which occurs when the parent process exits. The caller must then exit, since the search cannot be cancelled.
func Serve(in io.Reader, out io.Writer) error {
	var req gophersat.Request
	if err := gob.NewDecoder(in).Decode(&req); err != nil {
		return err
	}
	results := make(chan solver.Result)
	go newSolver(req).Optimal(results, nil)
	go func() {
		// A write fails only after the parent has exited, which also closes in.
		replies := gob.NewEncoder(out)
		for r := range results {
			if r.Status == solver.Sat {
				_ = replies.Encode(gophersat.Reply{Model: r.Model})
			}
		}
		_ = replies.Encode(gophersat.Reply{Finished: true})
	}()
	_, err := io.Copy(io.Discard, in)
	return err
}

// newSolver uses neither gophersat's maxsat package, which gives wrong optima, nor its parser, which drops long lines.
func newSolver(req gophersat.Request) *solver.Solver {
	problem := solver.ParseSliceNb(req.Clauses, req.NumVars)
	if len(req.Relax) > 0 {
		relax := make([]solver.Lit, len(req.Relax))
		for i, v := range req.Relax {
			relax[i] = solver.IntToLit(int32(v))
		}
		problem.SetCostFunc(relax, req.Weights)
	}
	return solver.New(problem)
}

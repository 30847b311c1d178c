// Package gophersat runs the gophersat solver as an engine. It uses a child process, because gophersat cannot be
// cancelled and its solvers share global state. The engine counts no ticks, so it cannot be paused.
package gophersat

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
)

// maxWeightSum is the maximum sum of soft weights. Above it, gophersat's 30-bit bounds overflow and its search does
// not terminate.
const maxWeightSum = 1<<30 - 1

var errWeightSum = errors.New("gophersat needs soft weights whose sum is less than 2^30")

// Request is the problem that the child process solves, with DIMACS literals.
// The field names of Request and Reply are part of the gob protocol, and the child may be a different version.
type Request struct {
	NumVars int
	Clauses [][]int
	Relax   []int // the relaxation variable of each soft clause
	Weights []int
}

// Reply is a message of the child process: an improving model, or the end of the search.
type Reply struct {
	Model    []bool
	Finished bool
}

// Engine returns an engine that runs command as its child process. That program must call server.Serve.
func Engine(command []string) solvers.Engine {
	return func(run *solvers.Run) error {
		req, err := newRequest(run.Problem)
		if err != nil {
			return err
		}
		ctx := run.Clock.Context()
		err = runChild(exec.CommandContext(ctx, command[0], command[1:]...), req, run.Incumbent)
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("gophersat: %w", err)
		}
		return nil
	}
}

func newRequest(p *solvers.Problem) (Request, error) {
	// One extra variable ensures that the problem is not empty, which gophersat does not handle.
	req := Request{NumVars: p.NumVars + 1}
	toDimacs := func(clause []cnf.Lit) []int {
		ints := make([]int, len(clause), len(clause)+1)
		for i, l := range clause {
			ints[i] = l.Dimacs()
		}
		return ints
	}
	for _, clause := range p.Hard.All() {
		if clause, needed := cnf.Normalize(slices.Clone(clause)); needed {
			req.Clauses = append(req.Clauses, toDimacs(clause))
		}
	}
	var sum uint64
	for i, clause := range p.Soft.All() {
		sum += p.Weights[i]
		if sum > maxWeightSum {
			return Request{}, errWeightSum
		}
		req.NumVars++
		req.Clauses = append(req.Clauses, append(toDimacs(clause), req.NumVars))
		req.Relax, req.Weights = append(req.Relax, req.NumVars), append(req.Weights, int(p.Weights[i]))
	}
	return req, nil
}

// runChild sends req to child, and passes its models to incumbent until the problem is solved or child exits.
func runChild(child *exec.Cmd, req Request, incumbent *solvers.Incumbent) error {
	var stderr bytes.Buffer
	child.Stderr = &stderr
	in, err := child.StdinPipe()
	if err != nil {
		return err
	}
	out, err := child.StdoutPipe()
	if err != nil {
		return err
	}
	if err := child.Start(); err != nil {
		return err
	}
	err = gob.NewEncoder(in).Encode(req)
	for replies := gob.NewDecoder(out); err == nil && !incumbent.Solved(); {
		var r Reply
		err = replies.Decode(&r)
		switch {
		case err != nil:
		case r.Finished:
			incumbent.UpdateLowerBound(solvers.Infinity)
		case len(r.Model) < req.NumVars:
			err = fmt.Errorf("the child's model has %d variables, expected %d", len(r.Model), req.NumVars)
		default:
			incumbent.UpdateModel(r.Model)
		}
	}
	_ = child.Process.Kill() // it may have exited already
	_ = child.Wait()
	if firstLine, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && firstLine != "" {
		return errors.New(firstLine)
	}
	return err
}

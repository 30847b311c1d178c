// Package program runs an outside MaxSAT solver as a child process that can be paused, and verifies its output.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/internal/solveroutput"
)

// StopGrace is the time between SIGTERM and SIGKILL, in which a solver can print its best model.
const StopGrace = 300 * time.Millisecond

// Solver is a program that reads WCNF and prints MaxSAT Evaluation output.
type Solver struct {
	Name string
	// Command has the program and its arguments, in which {} is the file. Without {}, the file is on standard input.
	Command []string
	Dialect wcnf.Dialect
}

// Process is a started solver. Its methods must not be called concurrently.
type Process struct {
	requests chan process.Request
	kill     context.CancelFunc
	exited   chan struct{} // closed after answer and err are set
	answer   wcnf.Answer
	err      error
}

// Start runs the solver on f, which must have only clauses. memoryLimit is in bytes; 0 is no limit. The caller must
// call Wait.
func (s Solver) Start(f *wcnf.Formula, memoryLimit uint64) *Process {
	ctx, kill := context.WithCancel(context.Background())
	p := &Process{requests: make(chan process.Request), kill: kill, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		p.answer, p.err = s.solveFormula(ctx, f, process.Command{Requests: p.requests, Memory: memoryLimit})
	}()
	return p
}

func (s Solver) solveFormula(ctx context.Context, f *wcnf.Formula, c process.Command) (_ wcnf.Answer, err error) {
	dir, err := process.NewTempDir("satchel-solve-")
	if err != nil {
		return wcnf.Answer{}, err
	}
	defer func() { err = errors.Join(err, dir.Remove()) }()
	monitor, err := process.NewMonitor()
	if err != nil {
		return wcnf.Answer{}, err
	}
	defer func() { err = errors.Join(err, monitor.Close()) }()

	written := *f
	written.Decimals, written.NumVars = 0, f.CountUsedVars() // the 2022 format cannot declare unused variables
	c.InputPath = filepath.Join(dir.Path, "formula.wcnf")
	file, err := os.Create(c.InputPath)
	if err != nil {
		return wcnf.Answer{}, err
	}
	if err := errors.Join(written.WriteDialect(file, s.Dialect), file.Close()); err != nil {
		return wcnf.Answer{}, err
	}

	in := &instance.Instance{WCNF: &written}
	var output *solveroutput.Output
	var readErr error
	c.Args, c.Wall, c.CPU = s.Command, math.MaxInt64, math.MaxInt64
	c.ReadOutput = func(stdout io.Reader, _ time.Time) {
		// The monitor closes stdout when ctx ends.
		output, readErr = solveroutput.Read(context.Background(), stdout, "output", in.OutputOptions())
	}
	usage, err := monitor.Run(ctx, c)
	if output == nil || readErr != nil {
		return wcnf.Answer{}, errors.Join(err, readErr)
	}
	answer, err := checkOutput(in, output, usage)
	if answer.Status.HasModel() {
		answer.Model = append(answer.Model, slices.Repeat([]bool{false}, f.NumVars-written.NumVars)...)
	}
	return answer, err
}

// checkOutput returns the verified answer. The error says why a solver that was not stopped has made no claim.
func checkOutput(in *instance.Instance, output *solveroutput.Output, usage process.Usage) (wcnf.Answer, error) {
	answer, err := in.CheckFinalOutput(output, usage.TimedOut || usage.HasFailed())
	if err != nil {
		answer = wcnf.Answer{}
	}
	switch isClaim := answer.Status == wcnf.Optimum || answer.Status == wcnf.Unsatisfiable; {
	case usage.TimedOut && errors.Is(err, solveroutput.ErrTruncated):
		err = nil
	case usage.OutOfMemory && !isClaim:
		err = errors.New("out of memory")
	case err != nil:
		err = fmt.Errorf("invalid answer: %w", err)
	case !isClaim && !usage.TimedOut:
		err = fmt.Errorf("no proof: %s", usage.DescribeExit())
	}
	return answer, err
}

func (p *Process) sendRequest(r process.Request) {
	select {
	case p.requests <- r:
	case <-p.exited:
	}
}

// Pause suspends the solver until the next RunFor call, where the system allows that.
func (p *Process) Pause() { p.sendRequest(process.Pause) }

// RunFor resumes the solver, and blocks for duration or until ctx ends. It returns true at once if the solver exits.
func (p *Process) RunFor(ctx context.Context, duration time.Duration) (hasExited bool) {
	p.sendRequest(process.Resume)
	select {
	case <-p.exited:
		return true
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return false
}

// Terminate asks the solver to print its best model and exit, and kills it after StopGrace.
func (p *Process) Terminate() {
	time.AfterFunc(StopGrace, p.kill)
	p.sendRequest(process.Terminate)
}

// Kill ends the solver at once.
func (p *Process) Kill() { p.kill() }

// Wait blocks until the solver has exited and its files are removed. The answer's model is verified, and may be set
// despite an error. The statuses Optimum and Unsatisfiable are the solver's claims.
func (p *Process) Wait() (wcnf.Answer, error) {
	<-p.exited
	p.kill()
	return p.answer, p.err
}

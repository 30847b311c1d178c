package portfolio

import (
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/solvers/external/program"
)

// ExternalSolver is an outside MaxSAT solver. Its models are verified, but its claims of optimality or unsatisfiability
// are not: an answer that rests on one has the solver's name in ClaimedBy.
type ExternalSolver struct {
	Name string // as in the selection model
	// Command has the program and its arguments, in which {} is a WCNF file. Without {}, the file is on standard input.
	Command []string
	Dialect wcnf.Dialect // of that file
}

// ExternalStopGrace is the time that a stopped solve waits for the outside solvers to print their best models.
const ExternalStopGrace = program.StopGrace

// ParseExternalSolver parses NAME=COMMAND, in the syntax of "satchel solve --external".
func ParseExternalSolver(spec string) (ExternalSolver, error) {
	name, command, err := process.ParseNamedCommand(spec)
	return ExternalSolver{Name: name, Command: command}, err
}

var errExternalEnumeration = errors.New("an enumeration cannot use outside solvers, whose claims are not verified")

// needsDispatch reports whether Selector decides on the whole input, and does not just set the shares of "auto".
func (o Options) needsDispatch() bool {
	return o.Selector != nil && (!o.Selector.IsTimeSliced() || len(o.Externals) > 0 ||
		slices.Contains(o.Selector.Solvers, maxsat.Auto))
}

func (o Options) buildDispatch() *maxsat.Dispatch {
	d := &maxsat.Dispatch{Model: o.Selector, MemoryLimit: o.MemoryLimit, OnFailure: o.ExternalFailed}
	for _, s := range o.Externals {
		d.Externals = append(d.Externals, program.Solver(s))
	}
	return d
}

func (o Options) isExternal(name string) bool {
	return slices.ContainsFunc(o.Externals, func(s ExternalSolver) bool { return s.Name == name })
}

// checkExternals returns an error unless Externals has exactly one valid entry for each outside solver of Selector.
func (o Options) checkExternals(registry maxsat.Registry) error {
	for i, s := range o.Externals {
		switch {
		case !slices.Contains(o.Selector.Solvers, s.Name):
			return fmt.Errorf("the model has no solver %q: it has %q", s.Name, o.Selector.Solvers)
		case (Options{Externals: o.Externals[:i]}).isExternal(s.Name):
			return fmt.Errorf("the outside solver %q has two commands", s.Name)
		case len(s.Command) == 0:
			return fmt.Errorf("the command of the outside solver %q is empty", s.Name)
		case s.Dialect.Validate() != nil:
			return fmt.Errorf("solver %q: %w", s.Name, s.Dialect.Validate())
		}
	}
	for _, name := range o.Selector.Solvers {
		if !registry.IsNative(name) && !o.isExternal(name) {
			return fmt.Errorf("the model chooses %q, which is not a native engine: give its command with "+
				"--external NAME=COMMAND or Options.Externals", name)
		}
	}
	return nil
}

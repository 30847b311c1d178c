package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/portfolio"
)

// Solver is a program that prints MaxSAT Evaluation or Pseudo-Boolean Competition output, or a .td file.
type Solver struct {
	Name string `json:"name"`
	// Command and GraphCommand run it on a formula and on a graph; nil means that
	// kind is unsupported. {} in any argument is replaced by the instance's path; without it, the instance
	// is passed on standard input.
	Command      []string `json:"command"`
	GraphCommand []string `json:"graph_command"`
	// BuiltIn is set if the program is satchel, which then gets an instance's Format as --input-format.
	BuiltIn bool `json:"built_in,omitempty"`
	// Dialect, if set, is the format to which each CNF and WCNF instance is converted for this solver.
	Dialect wcnf.Dialect `json:"dialect,omitempty"`
}

// ParseSolver parses spec, which is NAME=COMMAND or the NAME of a built-in solver. The satchel executable at
// self runs a built-in solver on one thread. The command is split into arguments
// with a shell's quoting rules, but no shell runs it. A command that ends in
// "< {}" gets the instance on standard input. Without {}, the instance's path is appended as the last argument.
func ParseSolver(spec, self string) (Solver, error) {
	if !strings.Contains(spec, "=") {
		return newBuiltInSolver(spec, self)
	}
	name, args, err := process.ParseNamedCommand(spec)
	return Solver{Name: name, Command: args, GraphCommand: args}, err
}

func newBuiltInSolver(name, self string) (Solver, error) {
	s := Solver{Name: name, BuiltIn: true}
	if slices.Contains(portfolio.Solvers(), name) {
		s.Command = []string{self, "solve", "--solver", name, "--threads", "1", process.Placeholder}
	}
	graphCommand := []string{self, "treewidth", "--threads", "1", "--timeout", "0", "--status", process.Placeholder}
	switch {
	case name == "exact":
		s.GraphCommand = append(graphCommand, "--exact")
	case slices.Contains(portfolio.LocalSolvers(), name):
		s.GraphCommand = append(graphCommand, "--local", name)
	case slices.Contains(portfolio.Policies(), name):
		s.GraphCommand = append(graphCommand, "--policy", name)
	}
	if s.Command == nil && s.GraphCommand == nil {
		graphSolvers := append(portfolio.LocalSolvers(), portfolio.Policies()[1:]...)
		return Solver{}, fmt.Errorf(
			"unknown solver %q: choose from %s for formulas, %s and exact for graphs, or give NAME=COMMAND",
			name, strings.Join(portfolio.Solvers(), ", "), strings.Join(graphSolvers, ", "))
	}
	return s, nil
}

func (s Solver) selectCommand(in Instance) []string {
	if in.IsGraph() {
		return s.GraphCommand
	}
	return s.Command
}

// buildArgs returns the command for an instance.
func (s Solver) buildArgs(in Instance) []string {
	if s.BuiltIn && in.Format != "" {
		return append(slices.Clone(s.selectCommand(in)), "--input-format", string(in.Format))
	}
	return s.selectCommand(in)
}

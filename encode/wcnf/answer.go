package wcnf

import (
	"errors"
	"fmt"

	"github.com/satchel/satchel/encode/cnf"
)

// Status is what a solver claims about a formula.
type Status uint8

// The statuses of the MaxSAT Evaluation.
const (
	Unknown       Status = iota // no model and no proof
	Satisfiable                 // a model that is not proved optimal
	Unsatisfiable               // the hard clauses have no model
	Optimum                     // a model of minimum cost
)

var statuses = [...]struct {
	name, line string
	exitCode   int
}{
	Unknown:       {"unknown", "UNKNOWN", 0},
	Satisfiable:   {"satisfiable", "SATISFIABLE", 10},
	Unsatisfiable: {"unsatisfiable", "UNSATISFIABLE", 20},
	Optimum:       {"optimum", "OPTIMUM FOUND", 30},
}

func (s Status) String() string { return statuses[s].name }

// Line returns the text of the MaxSAT Evaluation's "s" line.
func (s Status) Line() string { return statuses[s].line }

// ExitCode returns the exit code that the Evaluation assigns to s.
func (s Status) ExitCode() int { return statuses[s].exitCode }

// HasModel reports whether an answer of this status comes with a model.
func (s Status) HasModel() bool { return s == Satisfiable || s == Optimum }

// Answer is the outcome of a MaxSAT solver.
type Answer struct {
	Status     Status
	Model      cnf.Model // if Status.HasModel()
	Cost       uint64    // of Model
	LowerBound uint64    // no model costs less
	// ClaimedBy is the name of the outside solver whose unverified claim Status and LowerBound rest on, or "".
	ClaimedBy string
}

// AppendBits appends a model as one 0 or 1 for each variable.
func AppendBits(text []byte, m cnf.Model) []byte {
	for _, value := range m {
		digit := byte('0')
		if value {
			digit = '1'
		}
		text = append(text, digit)
	}
	return text
}

// Verify returns an error if the answer's model violates a hard clause or
// contradicts its cost or lower bound. It cannot confirm a claim that no
// better model exists.
func (f *Formula) Verify(a Answer) error {
	if !a.Status.HasModel() {
		return nil
	}
	if a.Model == nil && f.NumVars > 0 {
		return errors.New("the answer claims a model but has none")
	}
	cost, err := f.Check(a.Model)
	switch units := f.Units(); {
	case err != nil:
		return err
	case cost != a.Cost:
		return fmt.Errorf("the answer claims cost %s, but its model costs %s", units.Format(a.Cost), units.Format(cost))
	case a.LowerBound > cost:
		return fmt.Errorf("the answer claims the lower bound %s, but its model costs %s",
			units.Format(a.LowerBound), units.Format(cost))
	}
	return nil
}

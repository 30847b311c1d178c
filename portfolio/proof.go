package portfolio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/internal/checker"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/proof"
)

// Proof records why an answer holds. Pass a new one as Options.Proof to one call of Solve for a formula or of Satisfy,
// then call Write, and then Close. Until then it may hold a temporary file.
type Proof struct {
	// Origin describes the formula's file, for the names and numbers in the proof of Solve.
	Origin wcnf.Origin

	record   maxsat.Proof
	formula  *wcnf.Formula // nil until the search has returned an answer
	answer   wcnf.Answer
	isUsed   bool
	isForSAT bool
}

// Write writes the proof of the answer. For Solve, that is a VeriPB 3.0 proof of the optimum, of infeasibility, or of
// the bounds of a stopped search. For Satisfy, it is a DRAT proof, which is empty unless the answer is Unsatisfiable.
// The formula must not have changed.
func (p *Proof) Write(ctx context.Context, w io.Writer) error {
	switch {
	case p.formula == nil:
		return errors.New("the proof has no answer: pass it as Options.Proof to a search that succeeds")
	case !p.isForSAT:
		return proof.WriteVeriPB(ctx, w, p.formula, &p.Origin, p.answer, p.record.Certificate)
	case p.answer.Status == wcnf.Unsatisfiable:
		return proof.WriteDRAT(ctx, w, p.formula.NumVars, p.record.Certificate)
	}
	return nil
}

// Close deletes the temporary file.
func (p *Proof) Close() error { return p.record.Spool.Close() }

// startRecording returns the record for a search on f, or nil if p is nil.
func (p *Proof) startRecording(f *wcnf.Formula, isForSAT bool) (*maxsat.Proof, error) {
	switch {
	case p == nil:
		return nil, nil
	case p.isUsed:
		return nil, errors.New("Options.Proof is from an earlier search")
	case isForSAT && len(f.AtMosts) > 0:
		return nil, fmt.Errorf("a DRAT proof needs clauses only, but the formula has %d at-most constraints", len(f.AtMosts))
	}
	p.isUsed, p.isForSAT = true, isForSAT
	return &p.record, p.Origin.Validate(f)
}

// setAnswer ends the recording, unless p is nil or err is set.
func (p *Proof) setAnswer(f *wcnf.Formula, answer wcnf.Answer, err error) {
	if p != nil && err == nil {
		p.formula, p.answer = f, answer
	}
}

var errProofUnsupported = errors.New("Options.Proof applies only to Solve and Satisfy on a formula")

// restrictToCertified removes the passes that support no proof from config. It is an error if o selects such a
// technique explicitly.
func (o Options) restrictToCertified(config *maxsat.Config) error {
	named, _ := preprocess.None.ApplyList(strings.ReplaceAll(o.Preprocess, "all", "none"))
	switch solvers := config.Registry.ListCertifiedSolvers(); {
	case !slices.Contains(solvers, config.Solver):
		return fmt.Errorf("the solver %s writes no proof: choose from %s", config.Solver, strings.Join(solvers, ", "))
	case o.SAT == "gini":
		return errors.New("the SAT solver gini writes no proof")
	case config.Dispatch != nil:
		return errors.New("a proof needs a selection model of the kind default, without outside solvers")
	case named&^preprocess.Certified != 0:
		return fmt.Errorf("the preprocessing pass %s writes no proof", (named &^ preprocess.Certified).Names()[0])
	}
	config.Passes &= preprocess.Certified
	return nil
}

// ProofError is the error for a proof that is malformed, has an invalid step, or does not show the answer.
type ProofError struct {
	Line   int // 0 if the proof is valid, but its conclusion differs from the answer
	Reason string
}

func (e *ProofError) Error() string {
	if e.Line == 0 {
		return e.Reason
	}
	return fmt.Sprintf("line %d of the proof: %s", e.Line, e.Reason)
}

// CheckProof returns nil if the answer's model is valid, and the VeriPB 3.0 proof in r shows its status, its cost and
// its lower bound. The text can be compressed. origin describes the file of f. The error for an invalid proof is a
// *ProofError.
func CheckProof(ctx context.Context, f *wcnf.Formula, origin wcnf.Origin, answer wcnf.Answer, r io.Reader) error {
	if err := checkInput(f, Options{}); err != nil {
		return err
	} else if err := errors.Join(origin.Validate(f), f.Verify(answer)); err != nil {
		return err
	}
	rejection, err := checker.Check(ctx, f, &origin, answer, r)
	if rejection != nil {
		return &ProofError{rejection.Line, rejection.Reason}
	}
	return err
}

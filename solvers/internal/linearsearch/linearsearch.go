// Package linearsearch provides the iteration that all SAT-UNSAT searches share. The caller chooses the phases, the
// encoding of the cost bound and the limit of each SAT call.
package linearsearch

import (
	"math"
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
)

// SolveBelow searches for a model that costs less than bound, which s must enforce under assumptions. It stores
// the model in run.Incumbent, or raises the lower bound to bound if there is no such model.
func SolveBelow(run *solvers.Run, s sat.Interface, bound uint64, assumptions []cnf.Lit, limit sat.Limit) sat.Status {
	status := s.Solve(assumptions, limit)
	switch status {
	case sat.Sat:
		run.Incumbent.UpdateModel(s.Model())
	case sat.Unsat:
		run.Incumbent.UpdateLowerBound(bound)
	case sat.Unknown:
	}
	return status
}

// CountInputs returns the number of inputs of a polynomial watchdog over terms: one per set bit of each weight.
func CountInputs(terms []pb.Term) (count int) {
	for _, t := range terms {
		count += bits.OnesCount64(t.Weight)
	}
	return count
}

// Encoding is an objective as a polynomial watchdog in a SAT solver.
type Encoding struct {
	watchdog *pb.Watchdog
	log      *proof.Log
	// costBound bounds the objective by the hypothesis, and boundLemma relates it to the last result of AtMost.
	costBound, boundLemma proof.ID
}

// CanEncode reports whether the proof of s, if it has one, supports an Encoding of terms.
func CanEncode(s sat.Interface, terms []pb.Term) bool {
	var total uint64
	for _, t := range terms {
		total = solvers.AddCosts(total, t.Weight)
	}
	return total <= math.MaxInt64 || sat.GetProofLog(s) == nil
}

// NewEncoding encodes terms in s. If s has a proof log, its constraint costBound must bound their sum.
func NewEncoding(s sat.Interface, method pb.Method, terms []pb.Term, costBound proof.ID) *Encoding {
	watchdog := sat.NewEncoder(s, method).EncodeWatchdog(terms)
	return &Encoding{watchdog: watchdog, log: sat.GetProofLog(s), costBound: costBound}
}

// AtMost is pb.Watchdog.AtMost. In a proof, a refutation of the result is one of a sum of at most bound.
func (e *Encoding) AtMost(bound uint64) []cnf.Lit {
	assumptions := e.watchdog.AtMost(bound)
	if e.log == nil || len(assumptions) == 0 {
		return assumptions
	}
	e.log.SetParameters(assumptions[1:])
	if definition, exists := e.log.GetDefinition(assumptions[0].Var()); exists {
		sum := new(proof.Derivation).AddMultiple(e.costBound, 1).AddMultiple(definition.Forward, e.watchdog.GetTraceWeight())
		e.log.Delete(e.boundLemma)
		e.boundLemma = e.log.Derive(sum)
	}
	return assumptions
}

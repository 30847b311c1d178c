package solvers

import (
	"math"
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/proof"
)

// Infinity is the upper bound before any model is known, and the lower bound of an unsatisfiable problem.
// It exceeds the cost of every model.
const Infinity uint64 = math.MaxUint64

// AddCosts returns a+b, or Infinity if that overflows.
func AddCosts(a, b uint64) uint64 {
	if sum, carry := bits.Add64(a, b, 0); carry == 0 {
		return sum
	}
	return Infinity
}

// Incumbent holds the best known model, lower bound and fixed literals of a problem. It is not safe for
// concurrent use.
type Incumbent struct {
	problem                *Problem
	model                  cnf.Model
	lowerBound, upperBound uint64
	onImprove              func(*Incumbent)

	// If the problem needs a proof, certificate shows lowerBound, and log is that of the solver that was loaded last.
	certificate *proof.Certificate
	log         *proof.Log

	localLowerBound    uint64
	hasLocalLowerBound bool
	fixed              []cnf.Lit
	isFixed            []bool             // indexed by literal
	mergedLitCounts    map[*Incumbent]int // for each other incumbent, the number of fixed literals that Merge has read
}

// NewIncumbent returns an incumbent without a model. onImprove, if not nil, is called whenever a bound improves.
func NewIncumbent(p *Problem, onImprove func(*Incumbent)) *Incumbent {
	return &Incumbent{
		problem: p, lowerBound: p.Offset, upperBound: Infinity, onImprove: onImprove, certificate: p.Proof.CertifyOffset(),
	}
}

// UpperBound returns the cost of the best model, or Infinity.
func (in *Incumbent) UpperBound() uint64 { return in.upperBound }

// LowerBound returns the best lower bound. It never exceeds UpperBound.
func (in *Incumbent) LowerBound() uint64 { return in.lowerBound }

// Solved reports whether the bounds are equal: at the optimum, or at Infinity if the problem is unsatisfiable.
func (in *Incumbent) Solved() bool { return in.lowerBound >= in.upperBound }

// HasModel reports whether a model is known.
func (in *Incumbent) HasModel() bool { return in.upperBound != Infinity }

// Bounds returns the status, the cost and the lower bound, without the model.
func (in *Incumbent) Bounds() wcnf.Answer {
	switch {
	case in.HasModel() && in.Solved():
		return wcnf.Answer{Status: wcnf.Optimum, Cost: in.upperBound, LowerBound: in.lowerBound}
	case in.HasModel():
		return wcnf.Answer{Status: wcnf.Satisfiable, Cost: in.upperBound, LowerBound: in.lowerBound}
	case in.Solved():
		return wcnf.Answer{Status: wcnf.Unsatisfiable}
	}
	return wcnf.Answer{LowerBound: in.lowerBound}
}

// Model returns the best model. The slice is immutable: a better model gets a new one.
func (in *Incumbent) Model() cnf.Model { return in.model }

// UpdateModel stores a copy of m if it is better than the best model. m must satisfy the hard clauses. Values
// beyond the problem's variables are ignored.
func (in *Incumbent) UpdateModel(m cnf.Model) (improved bool) {
	cost := in.problem.Cost(m)
	if cost >= in.upperBound {
		return false
	}
	in.model, in.upperBound = append(cnf.Model{}, m[:in.problem.NumVars]...), cost
	in.notifyImprovement()
	return true
}

// UpdateLowerBound records that every model that costs less than UpperBound costs at least bound. An engine may
// therefore prune all assignments of cost UpperBound or more, and pass Infinity when no assignment remains.
//
// If the problem needs a proof, the log of the solver that Run.LoadHardConstraints loaded last must meet the condition
// of proof.Log.Certify. Without such a solver, only the local lower bound changes.
func (in *Incumbent) UpdateLowerBound(bound uint64) {
	in.UpdateLocalLowerBound(bound)
	if bound := min(bound, in.upperBound); bound > in.lowerBound {
		in.AddCertifiedBound(bound, in.log.Certify(bound))
	}
}

// UpdateLocalLowerBound is UpdateLowerBound for a bound that only guides the scheduling.
func (in *Incumbent) UpdateLocalLowerBound(bound uint64) {
	in.localLowerBound, in.hasLocalLowerBound = max(in.localLowerBound, bound), true
}

// Certificate returns the evidence for LowerBound, or nil if the problem needs no proof.
func (in *Incumbent) Certificate() *proof.Certificate { return in.certificate }

// LocalLowerBound returns the best bound passed to UpdateLowerBound, excluding bounds from other incumbents.
func (in *Incumbent) LocalLowerBound() (bound uint64, exists bool) {
	return min(max(in.localLowerBound, in.problem.Offset), in.upperBound), in.hasLocalLowerBound
}

// AddCertifiedBound raises LowerBound to bound, unless the problem needs a proof and certificate is nil.
func (in *Incumbent) AddCertifiedBound(bound uint64, certificate *proof.Certificate) {
	if bound := min(bound, in.upperBound); bound > in.lowerBound && (certificate != nil || in.problem.Proof == nil) {
		in.lowerBound = bound
		if in.problem.Proof != nil {
			in.certificate = certificate
		}
		in.notifyImprovement()
	}
}

func (in *Incumbent) notifyImprovement() {
	if in.onImprove != nil {
		in.onImprove(in)
	}
}

// FixLiteral records that l is true in every model that costs less than UpperBound. It does nothing if the
// problem needs a proof, in which each engine's steps must be independent of the others'.
func (in *Incumbent) FixLiteral(l cnf.Lit) {
	if in.problem.Proof != nil {
		return
	} else if in.isFixed == nil {
		in.isFixed = make([]bool, 2*in.problem.NumVars)
	}
	if !in.isFixed[l] {
		in.isFixed[l], in.fixed = true, append(in.fixed, l)
	}
}

// FixedLiterals returns the literals passed to FixLiteral, in that order.
func (in *Incumbent) FixedLiterals() []cnf.Lit { return in.fixed }

// Merge imports the model, lower bound and fixed literals of other, an incumbent of the same problem.
func (in *Incumbent) Merge(other *Incumbent) {
	// Copy the model first: the fixed literals of other hold only in models that cost less than other.upperBound.
	if other.upperBound < in.upperBound {
		in.model, in.upperBound = other.model, other.upperBound
		in.notifyImprovement()
	}
	in.AddCertifiedBound(other.lowerBound, other.certificate)
	if len(other.fixed) > in.mergedLitCounts[other] {
		for _, l := range other.fixed[in.mergedLitCounts[other]:] {
			in.FixLiteral(l)
		}
		if in.mergedLitCounts == nil {
			in.mergedLitCounts = map[*Incumbent]int{}
		}
		in.mergedLitCounts[other] = len(other.fixed)
	}
}

// Package wcnf holds weighted partial MaxSAT formulas, reads and writes their
// files, and checks models and solver output against them.
package wcnf

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// Limits of a formula, in addition to cnf.MaxVars.
const (
	MaxClauses   = 1 << 28
	MaxLiterals  = 1 << 30
	MaxWeightSum = math.MaxUint64 - 1 // math.MaxUint64 is reserved for "no model"
)

// maxDecimals covers the decimal places of every float64.
const maxDecimals = 400

var (
	errWeightSum = errors.New("the soft weights add up to more than 2^64-2")
	errTooLarge  = errors.New("the formula has more than 2^28 clauses or 2^30 literals")
)

// Formula is a set of hard clauses and weighted soft clauses. The cost of a model is the total weight of the soft
// clauses that it violates. The zero value is the empty formula.
type Formula struct {
	NumVars int // every variable is below this
	Hard    cnf.Clauses
	Soft    cnf.Clauses
	Weights []uint64 // one for each soft clause
	AtMosts []AtMost // additional hard constraints
	// Decimals is the number of decimal places of a file's weights. Weights and costs are the file's values times
	// 10^Decimals. Units converts them back.
	Decimals int
}

// Units returns the conversion of the formula's costs to those of its file.
func (f *Formula) Units() Units { return Units{Decimals: f.Decimals} }

// NewVar adds a variable.
func (f *Formula) NewVar() cnf.Var {
	f.NumVars++
	return cnf.Var(f.NumVars - 1)
}

// AddClause adds a hard clause.
func (f *Formula) AddClause(lits ...cnf.Lit) {
	f.growNumVars(lits)
	f.Hard.Add(lits...)
}

// AddSoft adds a clause whose violation costs weight.
func (f *Formula) AddSoft(weight uint64, lits ...cnf.Lit) {
	f.growNumVars(lits)
	f.Soft.Add(lits...)
	f.Weights = append(sliceutil.Reserve(f.Weights, 1), weight)
}

func (f *Formula) growNumVars(lits []cnf.Lit) {
	n := f.NumVars
	for _, l := range lits {
		n = max(n, int(l.Var())+1)
	}
	f.NumVars = n
}

// NumClauses counts the hard and the soft clauses.
func (f *Formula) NumClauses() int { return f.Hard.Len() + f.Soft.Len() }

// NumLiterals counts the literals of all clauses.
func (f *Formula) NumLiterals() int { return len(f.Hard.Lits()) + len(f.Soft.Lits()) }

func (f *Formula) isTooLarge() bool {
	return f.NumClauses() > MaxClauses || f.NumLiterals() > MaxLiterals
}

func addWeight(sum, weight uint64) (uint64, error) {
	sum, carry := bits.Add64(sum, weight, 0)
	if carry != 0 || sum > MaxWeightSum {
		return 0, errWeightSum
	}
	return sum, nil
}

// Validate returns an error if the formula's fields are inconsistent or exceed a limit. Read returns only valid
// formulas.
func (f *Formula) Validate() error {
	switch {
	case f.NumVars < 0 || f.NumVars > cnf.MaxVars:
		return fmt.Errorf("the formula has %d variables; the limit is 2^28", f.NumVars)
	case f.Decimals < 0 || f.Decimals > maxDecimals:
		return fmt.Errorf("the formula's Decimals must be in [0, %d], got %d", maxDecimals, f.Decimals)
	case f.isTooLarge():
		return errTooLarge
	case len(f.Weights) != f.Soft.Len():
		return fmt.Errorf("the formula has %d weights for %d soft clauses", len(f.Weights), f.Soft.Len())
	}
	literalLists := [][]cnf.Lit{f.Hard.Lits(), f.Soft.Lits()}
	for _, c := range f.AtMosts {
		if _, err := c.sumWeights(); err != nil {
			return err
		}
		literalLists = append(literalLists, c.Lits)
	}
	for _, lits := range literalLists {
		for _, l := range lits {
			if int(l.Var()) >= f.NumVars {
				return fmt.Errorf("literal %v is outside the formula's %d variables", l, f.NumVars)
			}
		}
	}
	var sum uint64
	var err error
	for _, w := range f.Weights {
		if sum, err = addWeight(sum, w); err != nil {
			return err
		}
	}
	return nil
}

// Unsolved returns an answer with the status Unknown. It determines the result type of portfolio.Solve.
func (*Formula) Unsolved() Answer { return Answer{} }

// Cost returns the total weight of the soft clauses that m violates. m must assign every variable.
func (f *Formula) Cost(m cnf.Model) uint64 {
	var cost uint64
	for i, clause := range f.Soft.All() {
		if !m.Satisfies(clause) {
			cost += f.Weights[i]
		}
	}
	return cost
}

// Check returns the cost of m, or an error if m is too short or violates a hard clause or constraint.
func (f *Formula) Check(m cnf.Model) (uint64, error) {
	if len(m) < f.NumVars {
		return 0, fmt.Errorf("the model has %d values for %d variables", len(m), f.NumVars)
	}
	for i, clause := range f.Hard.All() {
		if !m.Satisfies(clause) {
			return 0, fmt.Errorf("the model violates hard clause %d: %s", i+1, formatClause(clause))
		}
	}
	for i, c := range f.AtMosts {
		if !c.Holds(m) {
			return 0, fmt.Errorf("the model violates at-most constraint %d, over %s", i+1, formatClause(c.Lits))
		}
	}
	return f.Cost(m), nil
}

func formatClause(clause []cnf.Lit) string {
	const maxShown = 10
	if len(clause) > maxShown {
		return fmt.Sprintf("%v and %d more literals", clause[:maxShown], len(clause)-maxShown)
	}
	return fmt.Sprint(clause)
}

// CountUsedVars returns 1 plus the highest variable that occurs in a clause, or 0 if none does.
func (f *Formula) CountUsedVars() (count int) {
	for _, lits := range [][]cnf.Lit{f.Hard.Lits(), f.Soft.Lits()} {
		if len(lits) > 0 {
			count = max(count, int(slices.Max(lits).Var())+1)
		}
	}
	return count
}

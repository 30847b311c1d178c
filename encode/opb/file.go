package opb

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
)

// File is the content of an OPB or WBO file, not yet encoded as clauses.
type File struct {
	// Names has the name of each variable, in the order of first occurrence. Variables that only the
	// header declares come last, from index UsedVarCount on.
	Names        []string
	UsedVarCount int
	// HasObjective is false for a decision problem.
	HasObjective bool
	// Units converts the costs that Check returns to values of the objective.
	Units wcnf.Units
	// Warnings reports header counts that differ from the content.
	Warnings []string

	varByName map[string]cnf.Var
	// Term i is coefficients[i] times the product of the literals factors.At(i).
	coefficients []int64
	factors      cnf.Clauses
	statements   []statement
	oversized    oversizedTerms
	top          int64 // WBO: the cost must be below this
	topLine      int   // 0 if there is no top cost
}

type statementKind uint8

const (
	hardConstraint statementKind = iota
	softConstraint
	objective
)

// relation is a comparison operator, as a bit set of the orderings of sum and bound that satisfy it.
type relation uint8

const (
	less relation = 1 << iota
	equal
	greater
)

type statement struct {
	kind               statementKind
	relation           relation
	line               int
	firstTerm, endTerm int
	bound              int64
	cost               int64 // of violating a soft constraint
}

// FindVar returns the variable of a name.
func (f *File) FindVar(name string) (cnf.Var, bool) {
	v, found := f.varByName[name]
	return v, found
}

func (f *File) isTermTrue(index int, m cnf.Model) bool {
	for _, l := range f.factors.At(index) {
		if !m.Holds(l) {
			return false
		}
	}
	return true
}

func (f *File) evaluateSum(s *statement, m cnf.Model) (sum int64) {
	for i := s.firstTerm; i < s.endTerm; i++ {
		if f.isTermTrue(i, m) {
			sum += f.coefficients[i]
		}
	}
	return sum
}

// Check returns the cost of m, which has a value for each name, or an error if m violates a hard constraint.
// It evaluates the statements as written, independently of any encoding. The error wraps ErrUnsupported if the
// cost includes a term that BuildRestrictedProblem excludes.
func (f *File) Check(m cnf.Model) (cost uint64, err error) {
	if len(m) < len(f.Names) {
		return 0, fmt.Errorf("the model has %d values for %d variables", len(m), len(f.Names))
	}
	for i := range f.statements {
		s := &f.statements[i]
		sum := f.evaluateSum(s, m)
		holds := s.relation&(less<<(cmp.Compare(sum, s.bound)+1)) != 0
		switch {
		case s.kind == objective && f.Units.Negated:
			cost = uint64(-sum - f.Units.Offset)
		case s.kind == objective:
			cost = uint64(sum - f.Units.Offset)
		case holds:
		case s.kind == softConstraint:
			cost += uint64(s.cost)
		default:
			return 0, fmt.Errorf("the model violates the constraint on line %d", s.line)
		}
	}
	if f.topLine != 0 && int64(cost) >= f.top {
		return 0, fmt.Errorf("the model costs %d, which is not below the top cost %d", cost, f.top)
	}
	return cost, f.checkOversizedTerms(m)
}

// ListScopes returns the literals of each constraint, and of each product in the objective.
func (f *File) ListScopes() (scopes cnf.Clauses) {
	var lits []cnf.Lit
	for _, s := range f.statements {
		for i := s.firstTerm; i < s.endTerm; i++ {
			lits = append(lits, f.factors.At(i)...)
			if s.kind == objective || i == s.endTerm-1 {
				scopes.Add(lits...)
				lits = lits[:0]
			}
		}
	}
	return scopes
}

// ListIndices returns the index k of each variable named xk, and the maximum k. ok is false if any name differs.
func (f *File) ListIndices() (indices []int, maxIndex int, ok bool) {
	indices = make([]int, len(f.Names))
	for v, name := range f.Names {
		digits, hasPrefix := strings.CutPrefix(name, "x")
		index, err := strconv.Atoi(digits)
		if !hasPrefix || err != nil || !input.IsDigits(digits) || digits[0] == '0' {
			return nil, 0, false
		}
		indices[v], maxIndex = index, max(maxIndex, index)
	}
	return indices, maxIndex, true
}

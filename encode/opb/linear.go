package opb

import (
	"fmt"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// Translate returns the file as a formula over the same variables and with the costs of Check. It has one at-most
// constraint for each inequality and two for each equality, as VeriPB numbers them. It is an error if the file has
// products, soft constraints or the relation !=, which need an encoding. Unless VeriPB accepts all its names, the
// origin has none.
func (f *File) Translate() (*wcnf.Formula, wcnf.Origin, error) {
	formula := &wcnf.Formula{NumVars: len(f.Names)}
	origin := wcnf.Origin{Names: f.Names, Offset: f.Units.Offset, IsDecision: !f.HasObjective}
	if err := f.CheckUnrestricted(); err != nil {
		return nil, origin, err
	} else if f.topLine != 0 {
		return nil, origin, fmt.Errorf("line %d has a top cost", f.topLine)
	}
	for i := range f.statements {
		s := &f.statements[i]
		if err := f.checkLinear(s); err != nil {
			return nil, origin, err
		}
		if s.kind == objective {
			f.addObjective(s, formula, &origin.Lines)
			continue
		}
		for _, forbidden := range []relation{less, greater} {
			if s.relation&forbidden == 0 {
				formula.AtMosts = append(formula.AtMosts, f.buildAtMost(s, forbidden))
				origin.Lines.AtMosts = append(origin.Lines.AtMosts, s.line)
			}
		}
	}
	if origin.Validate(formula) != nil {
		origin.Names = nil
	}
	return formula, origin, nil
}

func (f *File) checkLinear(s *statement) error {
	if s.kind == softConstraint {
		return fmt.Errorf("line %d has a soft constraint", s.line)
	} else if s.relation == less|greater {
		return fmt.Errorf("line %d has the relation !=", s.line)
	}
	for i := s.firstTerm; i < s.endTerm; i++ {
		if len(f.factors.At(i)) > 1 {
			return fmt.Errorf("line %d has a product of literals", s.line)
		}
	}
	return nil
}

// addObjective adds a soft clause for each term: a unit clause, or an empty one for a positive constant.
func (f *File) addObjective(s *statement, formula *wcnf.Formula, lines *wcnf.Lines) {
	for i := s.firstTerm; i < s.endTerm; i++ {
		coefficient, factors := f.coefficients[i], f.factors.At(i)
		if f.Units.Negated {
			coefficient = -coefficient
		}
		switch {
		case coefficient > 0:
			formula.AddSoft(uint64(coefficient), cnf.Negate(factors)...)
		case coefficient < 0 && len(factors) > 0:
			formula.AddSoft(uint64(-coefficient), factors...)
		default:
			continue
		}
		lines.Soft = append(lines.Soft, s.line)
	}
}

// buildAtMost returns the constraint that excludes one ordering, less or greater, of the sum and the bound of s.
func (f *File) buildAtMost(s *statement, forbidden relation) wcnf.AtMost {
	sign := int64(1)
	if forbidden == less {
		sign = -1
	}
	var c wcnf.AtMost
	var minSum, maxSum int64
	for i := s.firstTerm; i < s.endTerm; i++ {
		l, coefficient := f.factors.At(i)[0], sign*f.coefficients[i]
		minSum, maxSum = minSum+min(coefficient, 0), maxSum+max(coefficient, 0)
		if coefficient < 0 {
			l, coefficient = l.Not(), -coefficient
		}
		c.Lits, c.Weights = append(c.Lits, l), append(c.Weights, coefficient)
	}
	bound := sign * s.bound
	if s.relation&equal == 0 {
		bound--
	}
	c.Bound = max(minSum-1, min(bound, maxSum)) - minSum // the limits prevent an overflow
	return c
}

package opb

import "github.com/satchel/satchel/encode/cnf"

// The functions in this file build a File for the readers of other formats. They may change in any release.

// Term is a multiple of a literal. It may change in any release.
type Term struct {
	Lit         cnf.Lit
	Coefficient int64
}

// NewFile returns a file without statements, whose variables have the distinct names. It may change in any release.
func NewFile(names []string) *File {
	f := &File{Names: names, UsedVarCount: len(names), varByName: make(map[string]cnf.Var, len(names))}
	for v, name := range names {
		f.varByName[name] = cnf.Var(v)
	}
	return f
}

func (f *File) appendTerms(terms []Term) {
	for _, t := range terms {
		f.factors.Add(t.Lit)
		f.coefficients = append(f.coefficients, t.Coefficient)
	}
}

// AddConstraint adds a hard constraint. The magnitudes of its coefficients must sum to less than 2^63. It may change in
// any release.
func (f *File) AddConstraint(line int, terms []Term, relation string, bound int64) {
	firstTerm := f.factors.Len()
	f.appendTerms(terms)
	f.statements = append(f.statements, statement{
		relation: parseRelation(relation), line: line, firstTerm: firstTerm, endTerm: f.factors.Len(), bound: bound,
	})
}

// SetObjective adds the objective (terms + constant) / 10^decimals, under the condition of AddConstraint. It may change
// in any release.
func (f *File) SetObjective(line int, terms []Term, constant int64, decimals int, isMaximized bool) {
	s := statement{kind: objective, line: line, firstTerm: f.factors.Len()}
	f.appendTerms(terms)
	f.factors.Add()
	f.coefficients, s.endTerm = append(f.coefficients, constant), f.factors.Len()
	f.statements, f.HasObjective = append(f.statements, s), true
	f.setUnits(&s, decimals, isMaximized)
}

// setUnits sets f.Units for the objective s, which is the last statement.
func (f *File) setUnits(s *statement, decimals int, isMaximized bool) {
	f.Units.Decimals, f.Units.Negated = decimals, isMaximized
	for _, coefficient := range f.coefficients[s.firstTerm:] {
		if isMaximized {
			coefficient = -coefficient
		}
		f.Units.Offset += min(coefficient, 0)
	}
}

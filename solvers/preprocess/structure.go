package preprocess

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/counting"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/work"
)

// solveXORs applies Gaussian elimination to the XORs among clauses, which the hard clauses of p must imply. It returns
// the XORs, and their solution if that is a model of p.
func solveXORs(
	p *solvers.Problem, clauses *cnf.Clauses, clock *work.Clock,
) (xors []parity.XOR, model cnf.Model, isRefuted bool) {
	xors = parity.FindXORs(clauses, clock)
	model, isRefuted = parity.SolveXORs(xors, p.NumVars, clock)
	if model != nil {
		if _, err := p.Check(model); err != nil {
			model = nil
		}
	}
	return xors, model, isRefuted
}

// decideByStructure tries to refute the hard clauses by Gaussian elimination and counting, or to find a model by
// Gaussian elimination. It must precede variable elimination, which destroys the constraints' encodings.
func (s *simplifier) decideByStructure(budget work.Ticks) {
	p, incumbent := s.run.Problem, s.run.Incumbent
	if incumbent.HasModel() {
		return
	}
	budget = min(budget, params.ImmediateTicks.Get(s.clock))
	if s.isXORDominated || p.IsLinear() || counting.ResemblesCardinalityEncoding(&p.Hard, s.clock) {
		budget += params.StructureBaseTicks.Get(s.clock)
	} else if budget > 2*params.PassBaseTicks.Get(s.clock) {
		return // the pass would double the preprocessing time, which is acceptable only on a small formula
	}
	s.clock.RunWithLimit(budget, func(clock *work.Clock) {
		defer clock.EnterPhase("structure")()
		clauses := s.reduceInputClauses(clock)
		xors, model, isRefuted := solveXORs(p, &clauses, clock)
		f := &wcnf.Formula{NumVars: p.NumVars, Hard: clauses, AtMosts: p.AtMosts}
		if model != nil {
			incumbent.UpdateModel(model)
		} else if isRefuted || counting.Refute(f, xors, clock) {
			incumbent.UpdateLowerBound(solvers.Infinity)
		}
	})
}

// reduceInputClauses returns the fixed literals as unit clauses, and the input clauses, normalised and simplified by
// those literals. Unlike s.hard.Clauses, the result excludes learnt clauses and includes eliminated ones.
func (s *simplifier) reduceInputClauses(clock *work.Clock) (clauses cnf.Clauses) {
	input := &s.run.Problem.Hard
	clauses.Reserve(input.Len(), len(input.Lits()))
	for l := range cnf.Lit(2 * s.run.Problem.NumVars) {
		if s.hard.Fixed(l) {
			clauses.Add(l)
		}
	}
	var buffer []cnf.Lit
	for _, clause := range input.All() {
		if !clock.AddTicks(work.Ticks(2+len(clause))) || slices.ContainsFunc(clause, s.hard.Fixed) {
			continue
		}
		buffer = slices.DeleteFunc(append(buffer[:0], clause...), func(l cnf.Lit) bool { return s.hard.Fixed(l.Not()) })
		if normalized, isNeeded := cnf.Normalize(buffer); isNeeded {
			clauses.Add(normalized...)
		}
	}
	return clauses
}

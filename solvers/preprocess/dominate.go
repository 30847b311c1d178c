package preprocess

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// dominator fixes a literal to false if every model can replace it by other literals at no extra cost. It
// generalizes subsumed label elimination (Berg, Saikko and Järvisalo, ECAI 2016) to several replacements, and
// includes pure-literal elimination.
type dominator struct {
	*simplifier
	clauses      *cnf.Clauses // the hard clauses, or at least those with a literal that has a cost
	occurs       []bool       // by literal: whether any hard clause contains it
	occurrences  cnf.Occurrences
	costs        []costRange
	costIndex    []int32 // by literal: its index in costs, which is 0 if its negation is in no soft clause
	clauseStamps []int32 // by clause: stamp if it needs a replacement literal, stamp+1 once it has one
	stamp        int32
	witness      []cnf.Lit // the argument l of the last findReplacement call, followed by its replacements
}

// costRange bounds the weight of the soft clauses that making a literal true can violate.
type costRange struct{ min, max uint64 }

func (d *dominator) getCost(l cnf.Lit) *costRange { return &d.costs[d.costIndex[l]] }

func (s *simplifier) fixDominatedLiterals(budget work.Ticks) {
	d := dominator{simplifier: s, clauses: s.listHardClauses()}
	if s.run.Problem.IsLinear() {
		d.clauses = s.listLockingClauses()
	}
	if !d.hasPureLiteral() {
		return
	}
	d.costs, d.costIndex = make([]costRange, 1), make([]int32, 2*s.soft.NumVars)
	var candidates []cnf.Lit
	for i, clause := range s.soft.Soft.All() {
		for _, l := range clause {
			if d.costIndex[l.Not()] == 0 {
				d.costIndex[l.Not()] = int32(len(d.costs))
				d.costs = append(d.costs, costRange{})
				candidates = append(candidates, l.Not())
			}
			d.getCost(l.Not()).max = solvers.AddCosts(d.getCost(l.Not()).max, s.soft.Weights[i])
		}
		if len(clause) == 1 {
			d.getCost(clause[0].Not()).min += s.soft.Weights[i]
		}
	}
	d.omitUnrelatedClauses()
	d.occurrences, d.clauseStamps = d.clauses.Occurrences(s.soft.NumVars), make([]int32, d.clauses.Len())
	s.clock.AddTicks(work.Ticks(4 * len(d.clauses.Lits())))
	sliceutil.SortByWeightDescending(candidates, func(l cnf.Lit) uint64 { return d.getCost(l).min })
	deadline := s.clock.Ticks() + budget
	for _, l := range candidates {
		if s.clock.Ticks() > deadline || !s.clock.AddTicks(4) {
			return
		}
		saving := d.getCost(l).min - d.getCost(l.Not()).max
		if d.isUnassigned(l) && d.getCost(l).min >= d.getCost(l.Not()).max && d.findReplacement(l, saving) {
			s.hard.AddClause(l.Not())
			s.dominations.Add(d.witness...)
		}
	}
}

// omitUnrelatedClauses replaces d.clauses by those that have a literal with a cost, if the copy is at most half as
// large.
func (d *dominator) omitUnrelatedClauses() {
	hasCost := func(l cnf.Lit) bool { return d.costIndex[l] != 0 }
	related := new(cnf.Clauses)
	for _, clause := range d.clauses.All() {
		if slices.ContainsFunc(clause, hasCost) {
			related.Add(clause...)
		}
		if len(related.Lits()) > len(d.clauses.Lits())/2 {
			return
		}
	}
	d.clauses = related
}

// listLockingClauses returns the hard clauses, and the negation of each literal of a linear constraint as a unit
// clause. Domination then never makes such a literal true.
func (s *simplifier) listLockingClauses() *cnf.Clauses {
	clauses := s.listHardClauses().Share()
	for c := range s.hard.AtMosts() {
		for _, l := range c.Lits {
			clauses.Add(l.Not())
		}
	}
	return &clauses
}

// hasPureLiteral sets d.occurs, and reports whether an unassigned variable of the formula lacks a positive or a
// negative occurrence in the hard clauses. Otherwise no literal is dominated.
func (d *dominator) hasPureLiteral() bool {
	occurs := make([]bool, 2*d.soft.NumVars)
	d.occurs = occurs
	for _, l := range d.clauses.Lits() {
		occurs[l] = true
	}
	d.clock.AddTicks(work.Ticks(len(d.clauses.Lits())/4 + len(occurs)))
	for l, isPresent := range occurs {
		if isPresent && !occurs[l^1] {
			return true
		}
	}
	return slices.ContainsFunc(d.soft.Soft.Lits(), func(l cnf.Lit) bool { return !occurs[l] && d.isUnassigned(l) })
}

func (d *dominator) isUnassigned(l cnf.Lit) bool { return !d.hard.Fixed(l) && !d.hard.Fixed(l.Not()) }

// findReplacement greedily selects literals that satisfy all hard clauses of l, whose negations occur in no hard
// clause, and that cost at most saving in total.
func (d *dominator) findReplacement(l cnf.Lit, saving uint64) (found bool) {
	d.witness = append(d.witness[:0], l)
	occurrences := d.occurrences.Of(l)
	if len(occurrences) == 0 {
		return true
	}
	d.stamp += 2
	uncovered, covered := d.stamp, d.stamp+1
	for _, c := range occurrences {
		d.clauseStamps[c] = uncovered
	}
	for _, c := range occurrences {
		clause := d.clauses.At(int(c))
		d.clock.AddTicks(work.Ticks(1 + len(clause)))
		if d.clauseStamps[c] == covered || slices.ContainsFunc(clause, d.hard.Fixed) {
			continue
		}
		best, bestRate := cnf.NoLit, 0.0
		for _, m := range clause {
			if m == l || d.getCost(m).max > saving || d.occurs[m.Not()] || !d.isUnassigned(m) {
				continue
			}
			gain := 0
			for _, other := range d.occurrences.Of(m) {
				if d.clauseStamps[other] == uncovered {
					gain++
				}
			}
			d.clock.AddTicks(work.Ticks(len(d.occurrences.Of(m)) / 2))
			if rate := float64(gain) / (float64(d.getCost(m).max) + 0.5); rate > bestRate {
				best, bestRate = m, rate
			}
		}
		if best == cnf.NoLit {
			return false
		}
		saving -= d.getCost(best).max
		d.witness = append(d.witness, best)
		for _, other := range d.occurrences.Of(best) {
			d.clauseStamps[other] = covered
		}
	}
	return true
}

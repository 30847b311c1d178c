package counting

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// detector recovers cardinality constraints by unit propagation (Biere, Le Berre, Lonca and Manthey, SAT 2014). It
// works for every encoding in which any k true inputs of an at-most-k constraint falsify the other inputs. It
// proves a constraint of n inputs by propagating all their subsets of size k, so k or n-k must be small.
type detector struct {
	*solvers.Run
	solver         *sat.Solver
	primaryClauses cnf.Clauses // see listPrimaryClauses
	inputs         []cnf.Lit   // the literals that may occur in a constraint
	isInput        []bool      // by literal
	constraints    []atMost
	equalities     []atMost  // those of constraints that hold with equality
	constraintsOf  [][]int32 // by literal

	candidates []cnf.Lit  // the literals that can extend the current constraint
	deadline   work.Ticks // of the current extension
	rng        *rand.Rand
}

// newDetector returns nil if the clock stops or unit propagation refutes the hard clauses.
func newDetector(run *solvers.Run) *detector {
	p := run.Problem
	d := &detector{Run: run, solver: sat.New(run.Clock, run.Seed), rng: rand.New(rand.NewPCG(run.Seed, 3))}
	if !run.LoadHardConstraints(d.solver) || !d.solver.PropagateAtRoot() {
		return nil
	}
	d.isInput, d.constraintsOf = make([]bool, 2*p.NumVars), make([][]int32, 2*p.NumVars)
	d.primaryClauses = listPrimaryClauses(p, run.Clock)
	for _, l := range slices.Concat(d.primaryClauses.Lits(), p.Soft.Lits()) {
		if !d.isInput[l] && !d.solver.IsTrue(l) && !d.solver.IsTrue(l.Not()) {
			d.isInput[l], d.inputs = true, append(d.inputs, l)
		}
	}
	return d
}

// recoverFromPrimaryClauses adds the at-most-one constraints among the literals of each primary clause. Once there is a
// model, the detector omits all at-most-one constraints, because the other engines detect them.
func (d *detector) recoverFromPrimaryClauses() {
	for _, clause := range d.primaryClauses.All() {
		if len(clause) > 2 && !d.Incumbent.HasModel() && !d.Done() {
			d.addConstraint(d.extendConstraint(clause[:1], clause[1:]))
		}
	}
}

// recoverFromDives adds the constraints that it finds from the nogoods of random assignments. It stops after
// counting.dives consecutive assignments without a new constraint.
func (d *detector) recoverFromDives() {
	for failureCount := 0; failureCount < params.CountingDives.Get(d.Clock) && !d.Done(); failureCount++ {
		if d.extendNogoods(d.sampleNogoods()) {
			failureCount = -1
		}
	}
}

// listPrimaryClauses returns the normalised hard clauses that are unlikely to contain auxiliary variables of an
// encoding: those with at least four literals, and those with two roots of the binary implication graph.
func listPrimaryClauses(p *solvers.Problem, clock *work.Clock) (primaryClauses cnf.Clauses) {
	isInBinary := make([]bool, 2*p.NumVars)
	for _, clause := range p.Hard.All() {
		if len(clause) == 2 {
			isInBinary[clause[0]], isInBinary[clause[1]] = true, true
		}
	}
	var buffer []cnf.Lit
	for _, clause := range p.Hard.All() {
		rootCount := 0
		for _, l := range clause {
			if !isInBinary[l] && isInBinary[l.Not()] {
				rootCount++
			}
		}
		if len(clause) > 3 || rootCount >= 2 {
			buffer = append(buffer[:0], clause...)
			if normalized, isFalsifiable := cnf.Normalize(buffer); isFalsifiable {
				primaryClauses.Add(normalized...)
			}
		}
	}
	clock.AddTicks(work.Ticks(len(p.Hard.Lits())))
	return primaryClauses
}

// sampleNogoods makes the inputs true in random order. For each decision that falsifies other inputs, it returns a
// nogood: one of those inputs, followed by the decisions that falsify it.
func (d *detector) sampleNogoods() (nogoods cnf.Clauses) {
	s := d.solver
	defer s.Backtrack(0)
	d.rng.Shuffle(len(d.inputs), func(i, j int) { d.inputs[i], d.inputs[j] = d.inputs[j], d.inputs[i] })
	var nogood []cnf.Lit
	for _, decision := range d.inputs {
		start := len(s.Trail())
		if !d.Clock.AddTicks(2) || s.IsTrue(decision) || s.IsTrue(decision.Not()) {
			continue
		}
		if !s.DecideAndPropagate(decision) {
			s.Backtrack(0)
			continue
		}
		// A random one of the newly falsified inputs suffices, because later dives sample the others.
		falsified := d.appendFalsifiedInputs(d.candidates[:0], s.Trail()[start+1:])
		d.candidates = falsified
		if len(falsified) > 0 {
			l := falsified[d.rng.IntN(len(falsified))]
			nogood, _ = s.Explain(l.Not(), 0, append(nogood[:0], l), nil)
			nogoods.Add(nogood...)
		}
		s.FlushTicks()
	}
	return nogoods
}

func (d *detector) appendFalsifiedInputs(falsified, trail []cnf.Lit) []cnf.Lit {
	for _, l := range trail {
		if d.isInput[l.Not()] {
			falsified = append(falsified, l.Not())
		}
	}
	return falsified
}

// extendNogoods extends each nogood that no known constraint implies, shortest first. It stops after a number of
// consecutive failures, and reports whether it found a constraint.
func (d *detector) extendNogoods(nogoods cnf.Clauses) (found bool) {
	var sorted [][]cnf.Lit
	for _, nogood := range nogoods.All() {
		if len(nogood) > 2 || !d.Incumbent.HasModel() {
			sorted = append(sorted, nogood)
		}
	}
	slices.SortStableFunc(sorted, func(a, b []cnf.Lit) int { return len(a) - len(b) })
	failureCount := 0
	for _, nogood := range sorted {
		if failureCount >= params.CountingMaxFailures.Get(d.Clock) || d.Done() {
			break
		} else if d.isImplied(nogood) {
			continue
		}
		failureCount++
		if d.addConstraint(d.extendConstraint(nogood[1:], d.listCandidates(nogood))) {
			found, failureCount = true, 0
		}
	}
	return found
}

// isImplied reports whether a known constraint is violated if all literals of nogood are true.
func (d *detector) isImplied(nogood []cnf.Lit) bool {
	return slices.ContainsFunc(d.constraintsOf[nogood[0]], func(i int32) bool {
		memberCount := 0
		for _, l := range nogood {
			if _, isMember := slices.BinarySearch(d.constraintsOf[l], i); isMember {
				memberCount++
			}
		}
		d.Clock.AddTicks(work.Ticks(len(nogood)))
		return memberCount > d.constraints[i].bound
	})
}

// listCandidates returns nogood[0], followed in random order by the other inputs that the decisions nogood[1:] falsify.
func (d *detector) listCandidates(nogood []cnf.Lit) []cnf.Lit {
	s := d.solver
	defer s.Backtrack(0)
	start := len(s.Trail())
	for _, l := range nogood[1:] {
		if s.IsTrue(l.Not()) || !s.IsTrue(l) && !s.DecideAndPropagate(l) {
			return nil
		}
	}
	others := slices.DeleteFunc(d.appendFalsifiedInputs(nil, s.Trail()[start:]), func(l cnf.Lit) bool {
		return slices.ContainsFunc(nogood, func(member cnf.Lit) bool { return member.Var() == l.Var() })
	})
	d.rng.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return append(nogood[:1:1], others...)
}

// extendConstraint starts with the trivial constraint that at most len(seed) literals of seed are true. It adds, in
// order, each candidate that every subset of len(seed) members falsifies. All variables must be distinct.
func (d *detector) extendConstraint(seed, candidates []cnf.Lit) atMost {
	c := atMost{lits: slices.Clone(seed), bound: len(seed)}
	d.candidates = append(d.candidates[:0], candidates...)
	d.deadline = d.Clock.Ticks() + params.CountingProofTicks.Get(d.Clock)
	for len(d.candidates) > 0 {
		// The subsets without the newest member have been propagated before.
		last := len(c.lits) - 1
		d.filterCandidates(c.lits[last], c.lits[:last], c.bound-1)
		if len(d.candidates) > 0 {
			c.lits, d.candidates = append(c.lits, d.candidates[0]), d.candidates[1:]
		}
	}
	return c
}

// filterCandidates keeps the candidates that are false whenever decision and any count literals of members are true.
func (d *detector) filterCandidates(decision cnf.Lit, members []cnf.Lit, count int) {
	s := d.solver
	defer s.Backtrack(s.Level())
	if !s.FlushTicks() || !d.Clock.AddTicks(work.Ticks(2+len(d.candidates)/4)) || d.Clock.Ticks() > d.deadline {
		d.candidates = d.candidates[:0]
	}
	if len(d.candidates) == 0 || s.IsTrue(decision.Not()) || !s.IsTrue(decision) && !s.DecideAndPropagate(decision) {
		return
	}
	if count == 0 {
		d.candidates = slices.DeleteFunc(d.candidates, func(l cnf.Lit) bool { return !s.IsTrue(l.Not()) })
		return
	}
	for i := 0; i <= len(members)-count && len(d.candidates) > 0; i++ {
		d.filterCandidates(members[i], members[i+1:], count-1)
	}
}

// addConstraint records c, also in d.equalities if it can prove equality. It ignores c and returns false if c is
// trivial or equivalent to a single clause.
func (d *detector) addConstraint(c atMost) bool {
	if len(c.lits) <= c.bound+1 {
		return false
	}
	slices.Sort(c.lits)
	negated, falseCount := cnf.Negate(c.lits), len(c.lits)-c.bound
	if len(d.extendConstraint(negated[:falseCount], negated[falseCount:]).lits) == len(c.lits) {
		d.equalities = append(d.equalities, c)
	}
	for _, l := range c.lits {
		d.constraintsOf[l] = append(d.constraintsOf[l], int32(len(d.constraints)))
	}
	d.constraints = append(d.constraints, c)
	return true
}

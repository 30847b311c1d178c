package anytime

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// lns is the state of large neighborhood search (LNS). It frees the variables near a violated soft clause, fixes all
// others to their values in the current model, and solves the resulting subproblem with OLL.
type lns struct {
	hard, soft, linear cnf.Occurrences
	size               float64 // target number of free variables
	localIndex         []int32 // by variable: 1 + its index in freeVars, or 0 if it is fixed
	freeVars           []cnf.Var
	hardSeen           []bool // by hard clause: scratch marks of listTouched
	linearSeen         []bool // by linear constraint: scratch marks of listTouched
	softSeen           []bool // by soft clause: scratch marks of listTouched
}

// SearchNeighborhoods is an engine that runs only LNS, as a sequence of short independent subproblems. The incumbent
// must have a model. It holds no copy of the formula.
func SearchNeighborhoods(run *solvers.Run) error {
	defer run.Clock.EnterPhase("model improvement")()
	im := &improver{Run: run, rng: rand.New(rand.NewPCG(run.Seed, 3)), currentCost: solvers.Infinity}
	for !run.Done() {
		if cost := run.Incumbent.UpperBound(); cost < im.currentCost {
			im.current, im.currentCost = slices.Clone(run.Incumbent.Model()), cost
		}
		im.runLNS(run.Clock.Ticks() + params.AnytimeLNSTicks.Get(run.Clock) + work.Ticks(run.Problem.NumVars))
	}
	return nil
}

// runLNS solves neighborhoods until the clock reaches deadline. lns.size grows after a subproblem is solved within
// its tick budget, and shrinks otherwise.
func (im *improver) runLNS(deadline work.Ticks) {
	p := im.Problem
	if im.lns == nil {
		var scopes cnf.Clauses
		for _, c := range p.AtMosts {
			scopes.Add(c.Lits...)
		}
		im.lns = &lns{
			linear: scopes.Occurrences(p.NumVars), linearSeen: make([]bool, scopes.Len()),
			hard: p.Hard.Occurrences(p.NumVars), soft: p.Soft.Occurrences(p.NumVars),
			size: float64(min(params.AnytimeLNSInitialSize.Get(im.Clock), p.NumVars)), localIndex: make([]int32, p.NumVars),
			hardSeen: make([]bool, p.Hard.Len()), softSeen: make([]bool, p.Soft.Len()),
		}
		im.Clock.AddTicks(work.Ticks(2 * p.NumLiterals()))
	}
	for n := im.lns; !im.Done() && im.Clock.Ticks() < deadline; {
		im.selectNeighborhood()
		if im.solveNeighborhood() {
			if len(n.freeVars) == p.NumVars {
				im.Incumbent.UpdateModel(im.current)
				im.Incumbent.UpdateLowerBound(im.currentCost)
			}
			n.size = min(float64(n.size*params.AnytimeLNSGrowth.Get(im.Clock))+1, float64(p.NumVars))
		} else {
			minSize := min(params.AnytimeLNSMinSize.Get(im.Clock), p.NumVars)
			n.size = max(n.size*params.AnytimeLNSDecay.Get(im.Clock), float64(minSize))
		}
		for _, v := range n.freeVars {
			n.localIndex[v] = 0
		}
	}
	im.Incumbent.UpdateModel(im.current)
}

func (n *lns) isFull() bool { return float64(len(n.freeVars)) >= n.size }

// selectNeighborhood fills freeVars by a randomized breadth-first search from a violated soft clause.
func (im *improver) selectNeighborhood() {
	p, n := im.Problem, im.lns
	n.freeVars = n.freeVars[:0]
	addFreeVars := func(clause []cnf.Lit) {
		im.Clock.AddTicks(work.Ticks(2 + len(clause)/2))
		for _, l := range clause {
			if v := l.Var(); n.localIndex[v] == 0 && !n.isFull() {
				n.freeVars = append(n.freeVars, v)
				n.localIndex[v] = int32(len(n.freeVars))
			}
		}
	}
	seed := im.rng.IntN(p.Soft.Len())
	for i := params.AnytimeLNSSeedSamples.Get(im.Clock); i > 0 && im.isSatisfied(im.current, seed); i-- {
		seed = im.rng.IntN(p.Soft.Len())
	}
	addFreeVars(p.Soft.At(seed))
	for i := 0; i < len(n.freeVars) && !n.isFull(); i++ {
		// Expanding a random frontier variable diversifies the neighborhoods.
		j := i + im.rng.IntN(len(n.freeVars)-i)
		n.freeVars[i], n.freeVars[j] = n.freeVars[j], n.freeVars[i]
		v := n.freeVars[i]
		// Flipping v can violate only the clauses that v currently satisfies.
		l := v.Lit(im.current[v])
		for _, c := range n.hard.Of(l) {
			addFreeVars(p.Hard.At(int(c)))
		}
		for _, c := range n.soft.Of(l) {
			addFreeVars(p.Soft.At(int(c)))
		}
		if constraints := n.linear.Of(l.Not()); len(constraints) > 0 {
			addFreeVars(im.sampleTerms(p.AtMosts[constraints[im.rng.IntN(len(constraints))]].Lits))
		}
		// If the frontier is empty, continue from a random fixed variable.
		for other := im.rng.IntN(p.NumVars); i == len(n.freeVars)-1 && !n.isFull(); other = (other + 1) % p.NumVars {
			addFreeVars([]cnf.Lit{cnf.Var(other).Pos()})
		}
	}
	for i, v := range n.freeVars {
		n.localIndex[v] = int32(i) + 1
	}
}

// sampleTerms returns a random true and a random false literal of a linear constraint, where they exist.
func (im *improver) sampleTerms(lits []cnf.Lit) (sample []cnf.Lit) {
	for _, value := range []bool{true, false} {
		matchCount, chosen := 0, cnf.NoLit
		for _, l := range lits {
			if im.current.Holds(l) == value {
				matchCount++
				if im.rng.IntN(matchCount) == 0 {
					chosen = l
				}
			}
		}
		if matchCount > 0 {
			sample = append(sample, chosen)
		}
	}
	im.Clock.AddTicks(work.Ticks(2 * len(lits)))
	return sample
}

// listTouched returns the constraints in which a free variable occurs. seen must be all false, and remains so.
func (im *improver) listTouched(occurrences *cnf.Occurrences, seen []bool) (touched []int32) {
	for _, v := range im.lns.freeVars {
		for _, l := range [2]cnf.Lit{v.Pos(), v.Neg()} {
			for _, c := range occurrences.Of(l) {
				if !seen[c] {
					seen[c], touched = true, append(touched, c)
				}
			}
		}
	}
	for _, c := range touched {
		seen[c] = false
	}
	im.Clock.AddTicks(work.Ticks(4 * len(touched)))
	return touched
}

// restrictLit renumbers the literal of a free variable by localIndex. For any other it returns NoLit and its value.
func (im *improver) restrictLit(l cnf.Lit) (restricted cnf.Lit, isTrue bool) {
	if localIndex := im.lns.localIndex[l.Var()]; localIndex != 0 {
		return l.On(cnf.Var(localIndex - 1)), false
	}
	return cnf.NoLit, im.current.Holds(l)
}

// restrictClauses calls add for each touched clause that no fixed variable satisfies, with its index and its free
// literals.
func (im *improver) restrictClauses(clauses *cnf.Clauses, touched []int32, add func(int32, []cnf.Lit)) {
	var restricted []cnf.Lit
nextClause:
	for _, c := range touched {
		restricted = restricted[:0]
		for _, l := range clauses.At(int(c)) {
			if free, isTrue := im.restrictLit(l); free != cnf.NoLit {
				restricted = append(restricted, free)
			} else if isTrue {
				continue nextClause
			}
		}
		add(c, restricted)
	}
}

// solveNeighborhood optimizes the current model over freeVars, and reports whether it solved the subproblem to
// optimality.
func (im *improver) solveNeighborhood() bool {
	p, n := im.Problem, im.lns
	f := &wcnf.Formula{NumVars: len(n.freeVars)}
	im.restrictClauses(&p.Hard, im.listTouched(&n.hard, n.hardSeen), func(_ int32, lits []cnf.Lit) {
		f.Hard.Add(lits...)
	})
	im.restrictClauses(&p.Soft, im.listTouched(&n.soft, n.softSeen), func(c int32, lits []cnf.Lit) {
		f.AddSoft(p.Weights[c], lits...)
	})
	for _, c := range im.listTouched(&n.linear, n.linearSeen) {
		f.AtMosts = append(f.AtMosts, p.AtMosts[c].Substitute(im.restrictLit))
		im.Clock.AddTicks(work.Ticks(len(p.AtMosts[c].Lits)))
	}
	subproblem := solvers.NewProblem(f, im.Clock)
	if subproblem == nil {
		return false
	}
	initial := make(cnf.Model, len(n.freeVars))
	for i, v := range n.freeVars {
		initial[i] = im.current[v]
	}
	run := im.ForProblem(subproblem, solvers.NewIncumbent(subproblem, nil))
	run.Seed = im.rng.Uint64()
	task := solvers.Engine(coreguided.CGSS).Start(im.Clock.Context(), run)
	defer task.Close()
	// The subproblem has no initial upper bound, so OLL can return a different model of equal cost (a plateau move).
	budget := params.AnytimeLNSTicks.Get(im.Clock) + im.Clock.Ticks()/params.AnytimeLNSDivisor.Get(im.Clock)
	if _, err := task.ResumeWithin(im.Clock, budget); err != nil {
		return false
	}
	if cost := f.Cost(initial); run.Incumbent.UpperBound() <= cost {
		for i, value := range subproblem.Vars.LiftModel(run.Incumbent.Model()) {
			im.current[n.freeVars[i]] = value
		}
		im.currentCost -= cost - run.Incumbent.UpperBound()
	}
	return run.Incumbent.Solved()
}

// Package anytime improves a model by solution-guided SAT calls, which take their phases from that model. It includes
// complete methods, so it proves optimality if it is not stopped.
package anytime

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// improver is the state of SAT-based model improvement in the style of Aperture (Nadel, Slonimski and Strichman,
// FMCAD 2026).
type improver struct {
	*solvers.Run
	sat   *sat.Solver
	rng   *rand.Rand
	terms []pb.Term // by soft clause: its weight and the literal that is true if it is violated

	// current determines the phases. It is the incumbent's model, or another whose cost is not higher.
	current     cnf.Model
	currentCost uint64

	// conservativePolarity sets the phase of each term from current, so that the next model stays close to it.
	// Otherwise the phases satisfy all soft clauses (TORC; Nadel, FMCAD 2019).
	conservativePolarity bool

	polosatQueue []int // soft clauses that the current Polosat pass has not visited yet
	pass         beaverPass
	lns          *lns
	descent      *descent
}

// method is an improvement method. Its run function returns when the clock reaches deadline.
type method struct {
	run                  func(deadline work.Ticks)
	conservativePolarity bool
	sliceScale, minScale float64 // multiplier of the time slice, and its lower limit
}

// Search is the anytime engine. The incumbent must have a model. It runs the improvement methods round-robin, and a
// method's time slice grows when it improves the model. Linear search and LNS can prove optimality.
func Search(run *solvers.Run) error {
	defer run.Clock.EnterPhase("model improvement")()
	im := newImprover(run)
	clock, maxScale := run.Clock, params.AnytimeMaxScale.Get(run.Clock)
	linearScale := params.AnytimeLinearScale.Get(clock)
	methods := []method{
		{im.runMrsBeaver, false, params.AnytimeBeaverScale.Get(clock), 1},
		{im.runPolosat, true, 1, 1},
		{im.runLNS, false, 1, 1},
		{im.runPolosat, false, 1, 1},
		{im.runLinearSearch, true, linearScale, linearScale},
	}
	sizeTicks := params.AnytimeSlicePerLiteral.Get(clock) * run.Problem.NumLiterals()
	slice := float64(params.AnytimeBaseSlice.Get(clock) + sizeTicks)
	for ; !im.isDone(); slice = min(params.AnytimeSliceGrowth.Get(clock)*slice, params.AnytimeMaxSlice.Get(clock)) {
		for i := 0; i < len(methods) && !im.isDone(); i++ {
			m := &methods[i]
			im.conservativePolarity = m.conservativePolarity
			im.syncWithIncumbent()
			previousCost := im.currentCost
			m.run(im.Clock.Ticks() + work.Ticks(m.sliceScale*slice))
			if im.currentCost < previousCost {
				m.sliceScale = min(float64(params.AnytimeScaleGrowth.Get(clock)*m.sliceScale)+1, maxScale*m.minScale)
			} else {
				m.sliceScale = max(params.AnytimeScaleDecay.Get(clock)*m.sliceScale, m.minScale)
			}
		}
	}
	return im.getError()
}

func newImprover(run *solvers.Run) *improver {
	im := &improver{Run: run, sat: sat.New(run.Clock, run.Seed), rng: rand.New(rand.NewPCG(run.Seed, 3))}
	im.terms, im.currentCost = run.LoadProblem(im.sat), solvers.Infinity
	return im
}

// getError returns the error of the descent's solver if it has one, and otherwise that of sat.
func (im *improver) getError() error {
	if im.descent != nil && im.descent.sat.Err() != nil {
		return im.descent.sat.Err()
	}
	return im.sat.Err()
}

func (im *improver) isDone() bool { return im.Done() || im.getError() != nil }

// syncWithIncumbent makes the incumbent's model current if its cost is lower. It resets the phases in either case.
func (im *improver) syncWithIncumbent() {
	if im.Incumbent.UpperBound() < im.currentCost {
		im.setCurrentModel(im.Incumbent.Model(), im.Incumbent.UpperBound())
	} else {
		im.setCurrentModel(im.current, im.currentCost)
	}
}

// setCurrentModel copies m to current, and forces the phases of the SAT solver accordingly.
func (im *improver) setCurrentModel(m cnf.Model, cost uint64) {
	im.current, im.currentCost = append(im.current[:0], m[:im.Problem.NumVars]...), cost
	for v, value := range im.current {
		im.sat.ForcePhase(cnf.Var(v).Lit(value))
	}
	for i, t := range im.terms {
		if im.conservativePolarity && !im.isSatisfied(m, i) {
			im.sat.ForcePhase(t.Lit)
		} else {
			im.sat.ForcePhase(t.Lit.Not())
		}
	}
	im.Clock.AddTicks(work.Ticks(len(im.current) + len(im.terms)))
}

// solveAssuming runs a conflict-limited SAT call under assumptions, and returns its model or nil. The model becomes
// current if its cost is at most currentCost.
func (im *improver) solveAssuming(assumptions []cnf.Lit) cnf.Model {
	if im.sat.Solve(assumptions, sat.Limit{Conflicts: params.AnytimeCallConflicts.Get(im.Clock)}) != sat.Sat {
		return nil
	}
	m := im.sat.Model()
	im.Clock.AddTicks(work.Ticks(len(im.terms)))
	if cost := im.Problem.Cost(m); cost <= im.currentCost {
		im.Incumbent.UpdateModel(m)
		im.setCurrentModel(m, cost)
	}
	return m
}

func (im *improver) isSatisfied(m cnf.Model, i int) bool { return m.Satisfies(im.Problem.Soft.At(i)) }

// orderSofts returns the indices of the soft clauses by descending weight, after multiplying each weight by a random
// factor in [1, 1+weightNoise). Ties are broken randomly.
func (im *improver) orderSofts(weightNoise float64) []int {
	keys := make([]float64, len(im.terms))
	for i, t := range im.terms {
		keys[i] = float64(t.Weight) * (1 + float64(weightNoise*im.rng.Float64()))
	}
	order := im.rng.Perm(len(keys))
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(keys[b], keys[a]) })
	im.Clock.AddTicks(work.Ticks(len(keys) * bits.Len(uint(len(keys)))))
	return order
}

// runPolosat assumes one violated soft clause per SAT call. The phases keep the other variables close to current
// (Polosat; Nadel, FMCAD 2020).
func (im *improver) runPolosat(deadline work.Ticks) {
	for !im.isDone() && im.Clock.AddTicks(4) && im.Clock.Ticks() < deadline {
		if len(im.polosatQueue) == 0 {
			im.polosatQueue = im.orderSofts(params.AnytimePolosatNoise.Get(im.Clock))
		}
		i := im.polosatQueue[0]
		im.polosatQueue = im.polosatQueue[1:]
		if !im.isSatisfied(im.current, i) {
			im.solveAssuming([]cnf.Lit{im.terms[i].Lit.Not()})
		}
	}
}

// beaverPass is the state of one pass of Mrs Beaver over the soft clauses.
type beaverPass struct {
	number         int
	remaining      []int     // soft clauses that the pass has not visited yet
	assumptions    []cnf.Lit // literals of the visited soft clauses that the pass satisfies
	violatedWeight uint64    // Problem.Offset plus the weights of the visited soft clauses that are not assumed
	model          cnf.Model // satisfies assumptions
}

// runMrsBeaver visits the soft clauses in order, and adds each to the assumptions if a SAT call shows that it is
// consistent with them (Mrs Beaver; Nadel, SAT 2018). A pass ends early when its violatedWeight reaches currentCost.
func (im *improver) runMrsBeaver(deadline work.Ticks) {
	noiseStep, noisePeriod := params.AnytimeBeaverNoise.Get(im.Clock), params.AnytimeBeaverNoisePeriod.Get(im.Clock)
	for p := &im.pass; !im.isDone() && im.Clock.AddTicks(2) && im.Clock.Ticks() < deadline; {
		if len(p.remaining) == 0 || p.violatedWeight >= im.currentCost {
			order := im.orderSofts(float64(p.number%noisePeriod) * noiseStep)
			*p = beaverPass{p.number + 1, order, p.assumptions[:0], im.Problem.Offset, slices.Clone(im.current)}
		}
		i := p.remaining[0]
		p.remaining, p.assumptions = p.remaining[1:], append(p.assumptions, im.terms[i].Lit.Not())
		if im.isSatisfied(p.model, i) {
			continue
		}
		if m := im.solveAssuming(p.assumptions); m != nil {
			copy(p.model, m)
		} else {
			p.assumptions, p.violatedWeight = p.assumptions[:len(p.assumptions)-1], p.violatedWeight+im.terms[i].Weight
		}
	}
}

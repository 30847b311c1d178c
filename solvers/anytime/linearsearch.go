package anytime

import (
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/linearsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// encodingBytesPerTick is the approximate memory that the encoded objective takes per tick of its construction.
const encodingBytesPerTick = 4

// descent is the part of linear search between two restarts. Its phases keep it near its best model, so it ends in a
// local optimum. Every other descent therefore starts from a random model, and ignores the incumbent.
type descent struct {
	sat         *sat.Solver // not improver.sat, because the encoding would slow down the other methods
	terms       []pb.Term
	encoding    *pb.Watchdog // of terms; nil until the descent has a model
	cost        uint64       // of its best model
	assumptions []cnf.Lit    // restrict sat to models below cost

	ignoresIncumbent  bool
	ticks, improvedAt work.Ticks // of its SAT calls: in total, and until its best model
	stagnationLimit   work.Ticks // it ends when ticks exceeds twice improvedAt by this much
}

// canStartLinearSearch reports whether encoding the objective would fit the memory budget, and whether the
// clock has reached a multiple (params.AnytimeLinearDelay) of the estimated encoding ticks.
func (im *improver) canStartLinearSearch() bool {
	inputs := linearsearch.CountInputs(im.terms)
	depth := bits.Len(uint(inputs))
	encodingTicks := work.Ticks(10 * inputs * depth * depth)
	maxBytes := im.Clock.MemoryBudget() / params.AnytimeLinearMemoryDivisor.Get(im.Clock)
	return im.Clock.Ticks() >= params.AnytimeLinearDelay.Get(im.Clock)*encodingTicks &&
		uint64(encodingTicks) <= maxBytes/encodingBytesPerTick
}

// startDescent replaces im.descent. The stagnation limit grows geometrically, so linear search remains complete.
func (im *improver) startDescent() {
	d := &descent{sat: sat.New(im.Clock, im.rng.Uint64()), cost: solvers.Infinity}
	d.stagnationLimit = params.AnytimeDescentTicks.Get(im.Clock) +
		params.AnytimeDescentEffort.Get(im.Clock)*work.Ticks(im.Problem.NumLiterals())
	if previous := im.descent; previous != nil {
		d.ignoresIncumbent = !previous.ignoresIncumbent
		d.stagnationLimit = 1 + work.Ticks(params.AnytimeDescentGrowth.Get(im.Clock)*float64(previous.stagnationLimit))
	}
	im.descent = d
	d.terms = im.LoadProblem(d.sat)
	if d.ignoresIncumbent {
		for v := range im.Problem.NumVars {
			d.sat.SetPhase(cnf.Var(v).Lit(im.rng.IntN(2) == 0))
		}
	}
}

// searchBelow makes m, which has the given cost, the best model of the descent.
func (im *improver) searchBelow(m cnf.Model, cost uint64) {
	d := im.descent
	d.cost, d.improvedAt = cost, d.ticks
	for v, value := range m[:im.Problem.NumVars] {
		d.sat.ForcePhase(cnf.Var(v).Lit(value))
	}
	maxCost := cost - im.Problem.Offset - 1
	if d.encoding == nil {
		method, inputs := pb.Sorter, uint64(linearsearch.CountInputs(d.terms))
		if inputs*min(inputs, maxCost) <= params.AnytimeTotalizerClauses.Get(im.Clock) {
			method = pb.Totalizer
		}
		d.encoding = sat.NewEncoder(d.sat, method).EncodeWatchdog(d.terms)
	}
	d.assumptions = d.encoding.AtMost(maxCost)
	if len(d.assumptions) > 0 {
		d.sat.AddClause(d.assumptions[0])
		d.assumptions = d.assumptions[1:]
	}
}

// runLinearSearch searches for models that cost less than currentCost, until there is none or the clock reaches
// deadline.
func (im *improver) runLinearSearch(deadline work.Ticks) {
	if im.descent == nil && !im.canStartLinearSearch() {
		return
	}
	for !im.isDone() && im.Clock.Ticks() < deadline {
		im.syncWithIncumbent()
		d := im.descent
		switch {
		case d == nil || d.ticks > 2*d.improvedAt+d.stagnationLimit:
			im.startDescent()
		case !d.ignoresIncumbent && im.currentCost < d.cost:
			im.searchBelow(im.current, im.currentCost)
		default:
			start := im.Clock.Ticks()
			status := linearsearch.SolveBelow(im.Run, d.sat, d.cost, d.assumptions, sat.Limit{Ticks: max(1, deadline-start)})
			d.ticks += im.Clock.Ticks() - start
			if status == sat.Sat && !im.Done() {
				im.searchBelow(d.sat.Model(), im.Problem.Cost(d.sat.Model()))
			}
		}
	}
	im.syncWithIncumbent()
}

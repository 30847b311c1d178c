package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/branchbound"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/localsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// prober runs engines with a small tick budget. They do not share bounds.
type prober struct {
	problem    *solvers.Problem // nil if the formula is too large
	clock      *work.Clock
	upperBound uint64 // the lowest cost that any probe has found
	isSolved   bool   // a probe has proved upperBound optimal
}

// runProbe returns the lower bound that engine reaches, minus the problem's offset, or NaN if problem is nil. Once
// a probe has solved the problem, it returns the optimum without running engine.
func (p *prober) runProbe(engine solvers.Engine) float64 {
	if p.problem == nil {
		return math.NaN()
	}
	if p.isSolved {
		return float64(p.upperBound - p.problem.Offset)
	}
	best := solvers.NewIncumbent(p.problem, nil)
	budget := params.FeaturesProbeTicks.Get(p.clock)
	budget += params.FeaturesProbeTicksPerLiteral.Get(p.clock) * work.Ticks(p.problem.NumLiterals())
	p.clock.RunWithLimit(budget, func(clock *work.Clock) {
		// The bounds in best are valid even if the engine returns an error.
		_ = engine(&solvers.Run{Problem: p.problem, Incumbent: best, Clock: clock, NewSAT: sat.Native})
	})
	p.upperBound = min(p.upperBound, best.UpperBound())
	p.isSolved = best.Solved() && best.HasModel()
	return float64(best.LowerBound() - p.problem.Offset)
}

// Bounds holds the upper bound on a problem's cost and the lower bound of each kind of engine, without the problem's
// offset. An unknown bound is NaN.
type Bounds struct{ Upper, Cores, LP, Lookahead float64 }

func (b Bounds) tighten(other Bounds) Bounds {
	// cmp.Less orders NaN before all numbers.
	getMax := func(x, y float64) float64 {
		if cmp.Less(x, y) {
			return y
		}
		return x
	}
	return Bounds{
		-getMax(-b.Upper, -other.Upper), getMax(b.Cores, other.Cores), getMax(b.LP, other.LP),
		getMax(b.Lookahead, other.Lookahead),
	}
}

// runProbes measures the sizes of the first cores, and the bounds after a short run of each engine.
func (p *Probed) runProbes(f *wcnf.Formula, clock *work.Clock) {
	runner := prober{clock: clock, upperBound: solvers.Infinity}
	if f.NumLiterals()+f.NumClauses()/4 <= params.FeaturesProbeMaxLiterals.Get(clock) {
		runner.problem = solvers.NewProblem(f, clock)
	}
	var sizes histogram
	runner.runProbe(func(run *solvers.Run) error { return collectCoreSizes(run, &sizes) })
	coreBound, lpBound := runner.runProbe(coreguided.CGSS), runner.runProbe(ilp.Search)
	lookaheadBound := runner.runProbe(branchbound.Search)
	lowerBound := max(coreBound, lpBound, lookaheadBound)
	if runner.problem != nil && lowerBound < float64(runner.upperBound-runner.problem.Offset) {
		runner.runProbe(localsearch.Search)
	}
	coreSizes, upperBound := summarizeBins(sizes.toBins()), math.NaN()
	if runner.upperBound != solvers.Infinity {
		upperBound = float64(runner.upperBound - runner.problem.Offset)
	}
	if coreSizes.max == 0 {
		coreSizes.mean, coreSizes.max = math.NaN(), math.NaN()
	}
	p.coreSizes, p.bounds = coreSizes, Bounds{upperBound, coreBound, lpBound, lookaheadBound}
}

// buildVector returns the static features, followed by the core sizes and the gaps between the bounds b.
func (p *Probed) buildVector(staticPrefix, probePrefix string, b Bounds) (v Vector) {
	for i, name := range p.static.Names {
		v.add(staticPrefix+name, p.static.Values[i])
	}
	gap := b.Upper - max(b.Cores, b.LP, b.Lookahead)
	v.add(probePrefix+"core_size_mean", p.coreSizes.mean)
	v.add(probePrefix+"core_size_max", p.coreSizes.max)
	v.add(probePrefix+"cost_share", divideOrZero(b.Upper, p.static.get("s_weight_sum")))
	v.add(probePrefix+"gap", divideOrZero(gap, b.Upper))
	v.add(probePrefix+"gap_in_weights", divideOrZero(gap, p.static.get("s_weight_mean")))
	v.add(probePrefix+"gap_cores", divideOrZero(b.Upper-b.Cores, b.Upper))
	v.add(probePrefix+"gap_lp", divideOrZero(b.Upper-b.LP, b.Upper))
	v.add(probePrefix+"gap_lookahead", divideOrZero(b.Upper-b.Lookahead, b.Upper))
	v.add(probePrefix+"lp_lead", divideOrZero(b.LP-b.Cores, b.Upper-min(b.LP, b.Cores)))
	return v
}

// collectCoreSizes adds the sizes of the first disjoint cores to sizes.
func collectCoreSizes(run *solvers.Run, sizes *histogram) error {
	s := sat.New(run.Clock, 0)
	var assumptions []cnf.Lit
	for _, t := range run.LoadProblem(s) {
		assumptions = append(assumptions, t.Lit.Not())
	}
	for range params.FeaturesProbeCores.Get(run.Clock) {
		if run.Done() || s.Solve(assumptions, sat.Limit{}) != sat.Unsat || len(s.Core()) == 0 {
			break
		}
		core := slices.Sorted(slices.Values(s.Core()))
		sizes.add(uint64(len(core)))
		assumptions = slices.DeleteFunc(assumptions, func(l cnf.Lit) bool {
			_, found := slices.BinarySearch(core, l)
			return found
		})
		run.Clock.AddTicks(work.Ticks(len(assumptions)))
	}
	return s.Err()
}

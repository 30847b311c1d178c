// Package dp solves MaxSAT by dynamic programming over a tree decomposition of the primal graph, using bucket
// elimination (Dechter, 1999). Time and memory are exponential in the width, and are estimated in advance.
package dp

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/slim"
)

// maxPlanWidth ensures that an entry index fits in 32 bits.
const maxPlanWidth = 30

// Search is the treedp engine. It returns without a result if the tables would exceed dp.max_bytes or half of the
// memory budget.
func Search(run *solvers.Run) error {
	maxBytes := min(params.DPMaxBytes.Get(run.Clock), run.Clock.MemoryBudget()/2)
	if plan := NewPlan(run, maxBytes, params.DPPlanTicks.Get(run.Clock)); plan != nil {
		return plan.Run(run)
	}
	return nil
}

// Plan is an elimination order together with a cutset under which its tables fit in memory.
type Plan struct {
	// EstimatedTicks is the estimated number of ticks that Run takes.
	EstimatedTicks work.Ticks
	Width          int // the width of the order before the cutset is removed

	cutset       []treewidth.Vertex // variables whose values are enumerated
	graph        *treewidth.Graph   // the primal graph without the edges incident to cutset
	elimination  *treewidth.Elimination
	literalCount int
	needs64Bits  bool // the total soft weight is too large for uint32 costs

	// If recovery is set, this plan records no choices and computes only the optimum and the optimal cutset values.
	// recovery, whose cutset extends this one, then computes a model under those values.
	recovery *Plan
}

// NewPlan returns a plan whose tables need at most maxBytes, or nil if it finds none. If the first order has many
// table entries but a width near the limit, it uses about tickLimit ticks for randomized restarts.
func NewPlan(run *solvers.Run, maxBytes uint64, tickLimit work.Ticks) *Plan {
	defer run.Clock.EnterPhase("DP planning")()
	p := run.Problem
	var total uint64
	for _, w := range p.Weights {
		total += w
	}
	needs64Bits := total >= math.MaxUint32/2
	maxWidth := int(math.Log2(float64(maxBytes) / getCostBytes(needs64Bits)))
	g := buildPrimalGraph(run, maxWidth, params.DPPrimalBudgetFactor.Get(run.Clock)*tickLimit)
	if g == nil {
		return nil
	}
	best := findOrder(run, g, maxWidth, tickLimit)
	if best == nil || run.Clock.Stopped() || best.Width > maxPlanWidth {
		return nil
	}
	plan := &Plan{Width: best.Width, graph: g, elimination: best, literalCount: p.NumLiterals(), needs64Bits: needs64Bits}
	plan.estimateTicks()
	plan = plan.chooseCutset(run.Clock)
	if run.Clock.Stopped() || plan.estimateBytes() > float64(maxBytes) {
		return nil
	}
	return plan
}

// findOrder returns an order of g with few table entries, or nil if the AMD order is far wider than maxWidth.
func findOrder(run *solvers.Run, g *treewidth.Graph, maxWidth int, tickLimit work.Ticks) *treewidth.Elimination {
	budget := tickLimit + params.DPOrderBudget.Get(run.Clock)*graphutil.GetSize(g)
	best := treewidth.Eliminate(g, greedy.ComputeAMDOrder(g, budget, run.Clock))
	if best.Width > params.DPWidthFactor.Get(run.Clock)*maxWidth {
		return nil
	}
	tableSize := cost.NewTableSize(slices.Repeat([]float64{1}, g.NumVertices()))
	restarter := slim.NewRestarter(g, tableSize, rand.New(rand.NewPCG(run.Seed, 9)))
	// The outer limit interrupts a single order, which on a large graph can exceed budget.
	run.Clock.RunWithLimit(params.DPRestartLimitFactor.Get(run.Clock)*tickLimit, func(clock *work.Clock) {
		minEntries := params.DPMinEntriesPerTick.Get(clock) * float64(budget)
		for end := budget; clock.Ticks() < end && countEntries(best) > minEntries && !clock.Stopped(); {
			e := restarter.FindBest(max(best.Width, min(best.Width+1, maxWidth)), 1, clock)
			if e != nil && countEntries(e.Elimination) < countEntries(best) {
				best = e.Elimination
			}
			if best.Width <= maxWidth+params.DPWidthSlack.Get(clock) {
				end = max(end, work.Ticks(countEntries(best)*params.DPRestartTicksPerEntry.Get(clock)))
			}
		}
	})
	return best
}

func (p *Plan) estimateTicks() {
	p.EstimatedTicks = (work.Ticks(countEntries(p.elimination)) + work.Ticks(10*p.literalCount)) << len(p.cutset)
}

func (p *Plan) estimateBytes() float64 {
	stored, streaming := estimateFootprint(p.elimination)
	tables := stored*getCostBytes(p.needs64Bits) + streaming*(3*getCostBytes(p.needs64Bits)+2)*(1<<blockBits)
	if p.recovery != nil {
		return tables + p.recovery.estimateBytes()
	}
	return tables + countEntries(p.elimination)/8
}

// buildPrimalGraph returns the primal graph, or nil if its clause lengths or edge count imply a treewidth above
// maxWidth, or if the clauses have more than budget literal pairs (the construction cannot be interrupted).
func buildPrimalGraph(run *solvers.Run, maxWidth int, budget work.Ticks) *treewidth.Graph {
	p, pairs := run.Problem, 0
	for _, clauses := range []*cnf.Clauses{&p.Hard, &p.Soft} {
		for _, clause := range clauses.All() {
			if len(clause) > maxWidth+1 {
				if distinct, _ := cnf.Normalize(slices.Clone(clause)); len(distinct) > maxWidth+1 {
					return nil
				}
			}
			pairs += len(clause) * len(clause)
		}
	}
	if work.Ticks(pairs) > budget || !run.Clock.AddTicks(work.Ticks(2*pairs+p.NumVars)) {
		return nil
	}
	g, err := treewidth.Primal(&p.Formula)
	if err != nil || g.NumEdges() > maxWidth*g.NumVertices() { // a graph of treewidth k has at most k*n edges
		return nil
	}
	return g
}

func getCostBytes(needs64Bits bool) float64 {
	if needs64Bits {
		return 8
	}
	return 4
}

// countEntries returns the total number of entries of all messages.
func countEntries(e *treewidth.Elimination) (sum float64) {
	for _, degree := range e.Degree {
		sum += math.Ldexp(1, int(degree))
	}
	return sum
}

// estimateFootprint returns the peak number of stored costs and the peak number of streaming tables. A message is live
// until the table that receives it has been eliminated.
func estimateFootprint(e *treewidth.Elimination) (stored, streaming float64) {
	var liveCosts, liveTables float64
	pending := make([]struct{ costs, tables float64 }, len(e.Order))
	for _, v := range e.Order {
		size, parent, held := math.Ldexp(1, int(e.Degree[v])), e.Parent[v], pending[v]
		if parent >= 0 && isStreamed(int(e.Degree[v]), int(e.Degree[parent])+1) {
			liveTables, held.tables = liveTables+1, held.tables+1
			streaming = max(streaming, liveTables)
		} else {
			stored = max(stored, liveCosts+size)
			liveCosts, liveTables = liveCosts+size-held.costs, liveTables-held.tables
			held.costs, held.tables = size, 0
		}
		if parent >= 0 {
			pending[parent].costs += held.costs
			pending[parent].tables += held.tables
		}
	}
	return stored, streaming
}

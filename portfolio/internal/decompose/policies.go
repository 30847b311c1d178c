package decompose

import (
	"fmt"
	"math/rand/v2"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/slim"
)

// Policies returns the names of Xia and Szeider's policies, which Settings.Policy accepts.
func Policies() []string {
	return []string{"sb-all", "sb-one", "cc-sta", "cc-dyn", "ca", "icp-sta", "icp-dyn"}
}

// policyState runs a pool-based policy on a subproblem. In each round, several configurations start from the
// decomposition base, and the best result becomes the next round's base.
type policyState struct {
	*subproblem
	pool         *tune.Pool
	base, best   *cost.Order
	improved     bool // the previous round decreased the cost
	memberIndex  int  // the index of the selected pool member, or -1
	configurator *tune.Configurator
}

func (sub *subproblem) improveByPolicy(clock *work.Clock) error {
	pool, err := sub.Pool()
	if err != nil || !isTreeStorable(sub.best.Elimination, clock) {
		return err
	}
	p := &policyState{subproblem: sub, pool: pool, base: sub.best, improved: true, memberIndex: -1}
	p.configurator = tune.NewConfigurator(sub.Seed)
	return scheduler.Scheduler{NextRound: p.planRound, Done: sub.isSolved}.Run(clock)
}

func (sub *subproblem) computeFeatures(e *cost.Order, clock *work.Clock) features.Vector {
	d, _ := e.Decomposition(0)
	clock.AddTicks(work.Ticks(e.CountEntries(0)) + 4*graphutil.GetSize(sub.graph))
	return features.ComputeForDecomposition(sub.graph, d)
}

func (p *policyState) planRound(elapsed work.Ticks, clock *work.Clock) (scheduler.Round, error) {
	if p.best != nil && p.Policy != "sb-one" { // like SMAC, sb-one evaluates every configuration on the same input
		p.improved, p.base = isDecrease(p.base.Cost, p.best.Cost, clock), p.best
	}
	p.best = nil
	runs := p.selectRuns(clock)
	// A run is at least as long as a training run, and grows with elapsed. LT and ST are fractions of it.
	runTicks := max(p.pool.RunTicks, elapsed/work.Ticks(params.SLIMRunDivisor.Get(clock)*max(len(runs), 2)))
	threads := min(p.Threads, len(runs))
	round := scheduler.Round{Ticks: runTicks * work.Ticks(len(runs)) / work.Ticks(threads), Threads: threads}
	for _, run := range runs {
		run.policy, run.runTicks, run.rng = p, runTicks, rand.New(rand.NewPCG(p.rng.Uint64(), 0))
		round.Arms = append(round.Arms, &scheduler.Arm{Worker: run, Share: 1})
	}
	return round, nil
}

// selectRuns returns the runs of the next round. A policy that selects one configuration runs it once per thread.
func (p *policyState) selectRuns(clock *work.Clock) (runs []*policyRun) {
	pool := p.pool
	newMemberRun := func(i int) *policyRun {
		return &policyRun{config: pool.Members[i].Config, name: pool.DescribeMember(i)}
	}
	assignCluster := func() int { return pool.Clusters.Assign(p.computeFeatures(p.base, clock).Values) }
	switch {
	case p.Policy == "icp-sta" || p.Policy == "icp-dyn":
		clusterIndex := tune.AllClusters
		if p.Policy == "icp-dyn" {
			clusterIndex = assignCluster()
		}
		for _, i := range pool.Cascade(clusterIndex, p.Ordering) {
			runs = append(runs, newMemberRun(i))
		}
		return runs
	case p.Policy == "cc-sta" && p.memberIndex < 0 || p.Policy == "cc-dyn" && p.improved:
		p.memberIndex = assignCluster()
	case p.Policy == "cc-dyn" && len(pool.Members) > 1:
		p.memberIndex = (p.memberIndex + 1 + p.rng.IntN(len(pool.Members)-1)) % len(pool.Members)
	case p.Policy == "ca" && p.memberIndex < 0:
		p.memberIndex = pool.SelectMember(p.computeFeatures(p.base, clock))
	}
	for range p.Threads {
		switch p.Policy {
		case "sb-all":
			name := fmt.Sprintf("the overall configuration (%v)", pool.Overall)
			runs = append(runs, &policyRun{config: pool.Overall, name: name})
		case "sb-one":
			config := p.configurator.Suggest()
			runs = append(runs, &policyRun{config: config, name: fmt.Sprintf("a trial (%v)", config)})
		default:
			runs = append(runs, newMemberRun(p.memberIndex))
		}
	}
	return runs
}

// policyRun is one TW-SLIM run with one configuration. It implements scheduler.Worker.
type policyRun struct {
	policy     *policyState
	config     tune.Config
	name       string
	runTicks   work.Ticks
	rng        *rand.Rand
	lowerBound int
	result     *cost.Order
}

func (run *policyRun) ImportShared() {
	run.lowerBound, run.result = run.policy.lowerBound, run.policy.base
}

func (run *policyRun) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	sub, end := run.policy.subproblem, clock.Ticks()+budget
	function := sub.function.Restrict(nil) // runs are concurrent
	tree := slim.NewTree(sub.graph, function, run.result.Elimination, clock)
	configs := []slim.Config{scaleConfig(run.config, run.runTicks)}
	limit := params.SLIMMaxNonImprovingSteps.Get(clock)
	canContinue := func() bool {
		return clock.Ticks() < end && tree.ComputeCost() > sub.computeCostBound(run.lowerBound) && !clock.Stopped()
	}
	for nonImproving := 0; nonImproving < limit && canContinue(); nonImproving++ {
		report := tree.Step(configs, run.rng, clock)[0]
		run.lowerBound = max(run.lowerBound, report.LowerBound)
		if report.Gain > 0 {
			nonImproving = -1
		}
	}
	run.result = evaluateOrder(sub.graph, function, tree.Decomposition().Order(), clock)
	return true, nil
}

func (run *policyRun) ExportShared() (gain float64) {
	p := run.policy
	p.lowerBound = max(p.lowerBound, run.lowerBound)
	if p.best == nil || cost.ComputeGain(p.best, run.result) > 0 {
		p.best = run.result
	}
	p.updateBest(run.result, run.name)
	gain = cost.ComputeGain(p.base, run.result)
	if p.Policy == "sb-one" {
		p.configurator.RecordScore(run.config, max(gain, 0))
	}
	return gain
}

package counting

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// addSequentialCounter encodes that at most bound of lits are true (Sinz, CP 2005).
func addSequentialCounter(f *wcnf.Formula, lits []cnf.Lit, bound int) {
	var previous []cnf.Lit
	for _, l := range lits {
		counts := make([]cnf.Lit, min(bound, len(previous)+1))
		for j := range counts {
			counts[j] = cnf.Var(f.NumVars).Pos()
			f.NumVars++
		}
		f.AddClause(l.Not(), counts[0])
		for j, count := range previous {
			f.AddClause(count.Not(), counts[j])
			f.AddClause(append([]cnf.Lit{count.Not(), l.Not()}, counts[j+1:min(j+2, len(counts))]...)...)
		}
		previous = counts
	}
}

// buildPigeonhole returns the formula that assigns pigeons to holes of the given capacity, with random signs.
func buildPigeonhole(rng *rand.Rand, pigeonCount, holeCount, capacity int) *wcnf.Formula {
	f, holes := &wcnf.Formula{NumVars: pigeonCount * holeCount}, make([][]cnf.Lit, holeCount)
	for pigeon := range pigeonCount {
		var clause []cnf.Lit
		for hole := range holes {
			l := cnf.Var(pigeon*holeCount + hole).Lit(rng.IntN(2) == 0)
			clause, holes[hole] = append(clause, l), append(holes[hole], l)
		}
		f.AddClause(clause...)
	}
	for _, lits := range holes {
		rng.Shuffle(len(lits), func(i, j int) { lits[i], lits[j] = lits[j], lits[i] })
		addSequentialCounter(f, lits, capacity)
	}
	return f
}

func newTestRun(t *testing.T, f *wcnf.Formula, seed uint64) *solvers.Run {
	clock := work.NewClock(t.Context())
	p := solvers.NewProblem(f, clock)
	return &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock, Seed: seed, NewSAT: sat.Native}
}

func TestRecoveredConstraintsHoldInEveryModel(t *testing.T) {
	constraintCount, equalityCount := 0, 0
	for seed := range testutil.GetSeedCount(1000) {
		rng := testutil.NewRand(seed)
		f := &wcnf.Formula{NumVars: 4 + rng.IntN(5)}
		for range 1 + rng.IntN(60) {
			clause := testutil.RandomClause(rng, f.NumVars, 2+rng.IntN(3))
			for i, l := range clause { // clauses of equal signs form binomial encodings
				clause[i] = l.Var().Lit(len(clause) == 4 || rng.IntN(20) == 0)
			}
			f.AddClause(clause...)
		}
		run := newTestRun(t, f, seed)
		d := newDetector(run)
		if d == nil {
			continue
		}
		d.recoverFromPrimaryClauses()
		d.recoverFromDives()
		constraintCount, equalityCount = constraintCount+len(d.constraints), equalityCount+len(d.equalities)
		model := make(cnf.Model, run.Problem.NumVars)
		countTrue := func(c atMost) int {
			return len(c.lits) - len(slices.DeleteFunc(slices.Clone(c.lits), model.Holds))
		}
		for bits := range 1 << len(model) {
			for v := range model {
				model[v] = bits>>v&1 == 1
			}
			if _, err := run.Problem.Check(model); err != nil {
				continue
			}
			if slices.ContainsFunc(d.constraints, func(c atMost) bool { return countTrue(c) > c.bound }) ||
				slices.ContainsFunc(d.equalities, func(c atMost) bool { return countTrue(c) != c.bound }) ||
				refuteEqualities(run, d.equalities) {
				t.Fatalf("seed %d: got constraints %v and equalities %v, expected them to allow the model %v",
					seed, d.constraints, d.equalities, model)
			}
		}
	}
	if constraintCount == 0 || equalityCount == 0 {
		t.Errorf("got %d constraints and %d equalities, expected some of each", constraintCount, equalityCount)
	}
}

func TestCountingDecidesPigeonholeWithCapacities(t *testing.T) {
	const holeCount, budget = 6, 50_000_000
	for seed := range uint64(6) {
		capacity, excess := 1+int(seed/2), int(seed%2)
		run := newTestRun(t, buildPigeonhole(testutil.NewRand(seed), holeCount*capacity+excess, holeCount, capacity), seed)
		task := solvers.Engine(new(search).applyCountingArguments).Start(t.Context(), *run)
		_, err := task.Resume(budget)
		task.Close()
		if err != nil || !run.Incumbent.Solved() || run.Incumbent.HasModel() != (excess == 0) {
			t.Errorf("capacity %d, excess %d: got %+v and error %v, expected a model only without excess",
				capacity, excess, run.Incumbent.Bounds(), err)
		}
	}
}

func TestInterleavedEngineContract(t *testing.T) {
	clausalEngine := func(run *solvers.Run) error {
		if err := feasibility.Search(run); err != nil || run.Done() {
			return err
		}
		return coreguided.CGSS(run)
	}
	enginetest.Subject{
		Engine: NewEngine(clausalEngine), StartsWithoutModel: true,
		Params: map[string]float64{"scheduler.min_slice": 20, "counting.share": 5, "counting.start_effort": 0},
	}.Run(t, 30)
}

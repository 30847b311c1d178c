package preprocess

import (
	"math/bits"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Every model of the original projects to a model of the reduction that costs no more, and lifts back at that cost.
func TestReductionMapsModelsBothWays(t *testing.T) {
	dominatedCount := 0
	for seed := range testutil.GetSeedCount(1500) {
		clock := work.NewClock(t.Context())
		p := solvers.NewProblem(testutil.RandomFormula(seed, 9, 20), clock)
		run := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
		reduction := SimplifyProblem(run, All&^Passes(1<<(seed%13)))
		if reduction == nil {
			continue
		}
		dominatedCount += reduction.dominations.Len()
		for bits := range 1 << p.NumVars {
			model := make(cnf.Model, p.NumVars)
			for v := range model {
				model[v] = bits>>v&1 == 1
			}
			if _, err := p.Check(model); err != nil || p.Cost(model) > run.Incumbent.UpperBound() {
				continue
			}
			projected := reduction.ProjectModel(model)
			lifted, cost := reduction.LiftModel(projected), reduction.Problem.Cost(projected)
			_, projectErr := reduction.Problem.Check(projected)
			_, liftErr := p.Check(lifted)
			if projectErr != nil || liftErr != nil || cost > p.Cost(model) || p.Cost(lifted) != cost {
				t.Fatalf("seed %d: got projected cost %d (error %v) and lifted cost %d (error %v), expected equal costs <= %d",
					seed, cost, projectErr, p.Cost(lifted), liftErr, p.Cost(model))
			}
		}
	}
	if dominatedCount == 0 {
		t.Error("got no dominated literal, expected at least one")
	}
}

func TestEachPassYieldsExpectedSize(t *testing.T) {
	type size struct {
		hard, soft, components int
		offset                 uint64
	}
	for _, c := range []struct {
		passes   Passes
		input    string
		expected size
	}{
		{Components, "h 1 0  h -1 2 3 0  4 -1 0", size{1, 0, 1, 4}},
		{Hardening, "9 1 2 0  9 2 3 0  9 1 3 0  4 -1 0  4 -2 0", size{3, 2, 1, 0}},
		{Hardening, "8 1 2 0  8 2 3 0  8 1 3 0  4 -1 0  4 -2 0", size{0, 5, 1, 0}},
		{Hardening, "9 1 2 0  9 -1 0  9 -2 0  1 1 3 0", size{0, 4, 1, 0}},
		{Units, "h -1 2 0  h -1 -2 0  4 1 0", size{0, 0, 0, 4}},
		{Equivalences, "h -1 2 0  h 1 -2 0  4 1 0  5 -2 0", size{0, 1, 1, 4}},
		{Equivalences | Merging | AtMostOnes, "h -1 2 0  h 1 -2 0  h -1 -3 0  2 1 0  2 2 0  4 3 0", size{1, 1, 1, 4}},
		{Subsumption, "h 1 2 0  h 1 2 3 0  h -1 2 4 0  1 4 0", size{2, 1, 1, 0}},
		{Elimination, "h 1 2 0  h -2 3 0  1 -1 0  1 -3 0", size{1, 2, 1, 0}},
		{Domination, "h 1 2 0  h 1 3 0  5 -1 0  2 -2 0  3 -3 0", size{0, 0, 0, 5}},
		{AtMostOnes, "h -1 -2 0  h -1 -3 0  h -2 -3 0  2 1 0  2 2 0  2 3 0", size{3, 1, 1, 4}},
		{Components, "h 1 2 0  h 3 4 0  1 6 5 0  1 -2 -5 0", size{2, 2, 2, 0}},
	} {
		f, _, err := wcnf.Read(t.Context(), strings.NewReader(c.input), "f")
		if err != nil {
			t.Fatal(err)
		}
		clock := work.NewClock(t.Context())
		p := solvers.NewProblem(f, clock)
		p = SimplifyProblem(&solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}, c.passes).Problem
		got := size{p.Hard.Len(), p.Soft.Len(), 1, p.Offset}
		if partition := SplitComponents(p, clock); partition != nil {
			got.components = len(partition.Components)
		}
		if got != c.expected {
			t.Errorf("passes %v: got size %+v, expected %+v", c.passes.Names(), got, c.expected)
		}
	}
}

// addTseitinClauses adds XORs on the edges at each vertex of a random 4-regular multigraph, as soft clauses unless
// weight is 0. They are satisfiable if oddVertexCount is even.
func addTseitinClauses(f *wcnf.Formula, vertexCount, oddVertexCount int, weight uint64) {
	f.NumVars = 2 * vertexCount
	cycle := testutil.NewRand(1).Perm(vertexCount)
	for i, v := range cycle {
		edges := []int{v, (v + 1) % vertexCount, vertexCount + i, vertexCount + (i+1)%vertexCount}
		for signs := range uint(16) {
			var clause []cnf.Lit
			for k, edge := range edges {
				clause = append(clause, cnf.Var(edge).Lit(signs>>k&1 == 0))
			}
			switch {
			case (bits.OnesCount(signs)%2 == 1) == (i < oddVertexCount):
			case weight == 0:
				f.AddClause(clause...)
			default:
				f.AddSoft(weight, clause...)
			}
		}
	}
}

func TestStructurePassDecidesTseitinFormulas(t *testing.T) {
	for _, c := range []struct {
		oddVertexCount int
		weight         uint64
		expected       wcnf.Status
	}{{41, 0, wcnf.Unsatisfiable}, {40, 0, wcnf.Satisfiable}, {40, 1000, wcnf.Satisfiable}} {
		f := &wcnf.Formula{}
		addTseitinClauses(f, 100, c.oddVertexCount, c.weight)
		for v := range cnf.Var(f.NumVars) {
			f.AddSoft(1, v.Neg())
		}
		clock := work.NewClock(params.WithOverrides(t.Context(), map[string]float64{
			"preprocess.model_conflicts": 1, "preprocess.hardening_conflicts": 1,
		}))
		p := solvers.NewProblem(f, clock)
		incumbent := solvers.NewIncumbent(p, nil)
		reduction := SimplifyProblem(&solvers.Run{Problem: p, Incumbent: incumbent, Clock: clock}, All)
		if got := incumbent.Bounds().Status; got != c.expected {
			t.Errorf("%+v: got status %v, expected %v", c, got, c.expected)
		}
		if reduction != nil && reduction.Problem.Hard.Len() != 800 {
			t.Errorf("%+v: got %d hard clauses, expected 800", c, reduction.Problem.Hard.Len())
		}
	}
}

func TestApplyListParsesPassLists(t *testing.T) {
	for list, expected := range map[string]Passes{
		"": Units, "none": None, "all, no-merging": All &^ Merging, "components": Units | Components,
	} {
		if got, err := Units.ApplyList(list); got != expected || err != nil {
			t.Errorf("list %q: got passes %v and error %v, expected passes %v", list, got.Names(), err, expected.Names())
		}
	}
	if _, err := Units.ApplyList("unit"); err == nil {
		t.Error(`ApplyList("unit"): got no error, expected an unknown pass error`)
	}
}

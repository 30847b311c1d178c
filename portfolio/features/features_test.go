package features_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

func computeFeatures(t *testing.T, text string) features.Vector {
	t.Helper()
	f, _, err := wcnf.Read(t.Context(), strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	return features.ComputeForFormula(f, work.NewClock(t.Context()))
}

func TestValuesOfSmallFormula(t *testing.T) {
	v := computeFeatures(t, "h 1 2 0\nh -1 -2 4 0\nh 1 0\n1 -1 0\n1 -2 0\n5000000000 2 -4 0\n")
	for name, expected := range map[string]float64{
		"h_clauses": 3, "variables": 4, "h_cls3": 1, "h_horn": 2, "h_invhorn": 2, "h_positive": 2, "h_negative": 0,
		"h_hornvars_mean": 1, "h_hornvars_variance": 0.5, "h_hornvars_entropy": 1.5 / math.Log2(3), "h_balancecls_max": 0.5,
		"h_balancevars_mean": 0.5, "s_weight_sum": 5000000002, "s_cls2": 1, "h_vcg_cdegree_mean": 2,
		"h_vg_degree_max": 6, "h_cg_degree_max": 6,
		"weight_distinct": 2, "weight_levels": 2, "width": 2, "probe_core_size_max": 1, "probe_gap": 0,
	} {
		if got := v.Values[slices.Index(v.Names, name)]; !(math.Abs(got-expected) < 1e-9) {
			t.Errorf("%s: got %v, expected %v", name, got, expected)
		}
	}
	if !slices.Equal(v.Names, features.Names()) || v.Names[features.BaseFeatureCount-1] != "h_cg_degree_entropy" {
		t.Errorf("got names %v, expected Names() with the base features first", v.Names)
	}
}

func TestFeaturesAreIndependentOfWCNFDialect(t *testing.T) {
	expected := computeFeatures(t, "h 1 2 0\nh -1 3 0\n4 -2 0\n7 -3 0\n")
	got := computeFeatures(t, "p wcnf 90 4 50\n50 1 2 0\n99 -1 3 0\n4 -2 0\n7 -3 0\n")
	if fmt.Sprint(got) != fmt.Sprint(expected) {
		t.Errorf("got %v with a header, expected %v", got, expected)
	}
}

func TestUnusedVariablesCountWithoutAllocation(t *testing.T) {
	v := computeFeatures(t, "h 1 -200000000 0\n")
	if got := v.Values[slices.Index(v.Names, "h_vcg_vdegree_mean")]; got != 1e-8 {
		t.Errorf("got mean degree %v, expected 1e-8", got)
	}
}

func TestValuesOfSmallDecomposition(t *testing.T) {
	g, _ := treewidth.NewGraph(5, [][2]treewidth.Vertex{{0, 1}, {1, 2}, {1, 3}, {3, 4}})
	bags := [][]treewidth.Vertex{{3, 4}, {1, 3}, {2, 1, 0}, {1}}
	d := &treewidth.Decomposition{NumVertices: 5, Bags: bags, Edges: [][2]int32{{0, 1}, {1, 3}, {2, 3}}}
	if got := features.ComputeForDecomposition(g, d).Values; !slices.Equal(got, []float64{4, 3, 5, 8, 1, 3, 2, 2, 4}) {
		t.Errorf("got %v, expected [4 3 5 8 1 3 2 2 4]", got)
	}
}

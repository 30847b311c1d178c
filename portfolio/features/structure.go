package features

import (
	"math"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/greedy"
)

func divideOrZero(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// addRatios adds statistics of the soft weights, and ratios of the GBD counts, which are independent of formula size.
func (v *Vector) addRatios(f *wcnf.Formula, weights []bin) {
	vars, hard, soft := float64(f.NumVars), float64(f.Hard.Len()), float64(f.Soft.Len())
	inSoft, softVars := make([]bool, f.NumVars), 0.0
	for _, l := range f.Soft.Lits() {
		if !inSoft[l.Var()] {
			inSoft[l.Var()], softVars = true, softVars+1
		}
	}
	v.add("hard_per_variable", divideOrZero(hard, vars))
	v.add("soft_per_variable", divideOrZero(soft, vars))
	v.add("soft_share", divideOrZero(soft, soft+hard))
	v.add("soft_variable_share", divideOrZero(softVars, vars))
	v.add("soft_unit_share", divideOrZero(v.get("s_cls1"), soft))
	v.add("soft_length_mean", divideOrZero(float64(len(f.Soft.Lits())), soft))
	v.add("hard_binary_share", divideOrZero(v.get("h_cls2"), hard))
	v.add("hard_long_share", divideOrZero(v.get("h_cls10p"), hard))
	v.add("hard_horn_share", divideOrZero(max(v.get("h_horn"), v.get("h_invhorn")), hard))
	v.add("hard_one_sign_share", divideOrZero(v.get("h_positive")+v.get("h_negative"), hard))

	var lowerWeightSum, levelCount, maxFrequency float64
	for _, w := range weights {
		if w.value > lowerWeightSum { // a lexicographic level: the weight exceeds the sum of all lower weights
			levelCount++
		}
		lowerWeightSum += float64(w.value * float64(w.count))
		maxFrequency = max(maxFrequency, float64(w.count))
	}
	v.add("weight_distinct", float64(len(weights)))
	v.add("weight_distinct_share", divideOrZero(float64(len(weights)), soft))
	v.add("weight_commonest_share", divideOrZero(maxFrequency, soft))
	v.add("weight_levels", levelCount)
	v.add("weight_range", divideOrZero(v.get("s_weight_max"), v.get("s_weight_min")))
	v.add("weight_variation", divideOrZero(math.Sqrt(v.get("s_weight_variance")), v.get("s_weight_mean")))
}

// addWidth adds the width of a minimum-degree elimination order of the primal graph.
func (v *Vector) addWidth(f *wcnf.Formula, clock *work.Clock) {
	width, vars := math.NaN(), float64(f.NumVars)
	edges := (v.get("h_vg_degree_mean") - v.get("h_vcg_vdegree_mean")) * vars / 2
	for _, clause := range f.Soft.All() {
		edges += float64(len(clause) * (len(clause) - 1) / 2)
	}
	if edges+vars <= float64(params.FeaturesWidthMaxEdges.Get(clock)) {
		g, _ := treewidth.Primal(f) // f is valid, and the parameter's range is within the graph size limits
		width = float64(treewidth.Eliminate(g, greedy.ComputeAMDOrder(g, params.FeaturesWidthTicks.Get(clock), clock)).Width)
	}
	v.add("width", width)
	v.add("width_share", divideOrZero(width, vars))
}

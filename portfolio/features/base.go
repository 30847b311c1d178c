package features

import (
	"fmt"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// occurrences counts the occurrences of one variable in hard clauses. It fits in one cache line.
type occurrences struct {
	bySign        [2]uint32
	horn, invHorn uint32
	lengthSum     uint64 // sum of the lengths of its clauses
}

func (o *occurrences) degree() uint64 { return uint64(o.bySign[0] + o.bySign[1]) }

// addBase adds the base features of the Global Benchmark Database (Iser and Jabs, SAT 2024). It returns the histogram
// of the soft clause weights.
func (v *Vector) addBase(f *wcnf.Formula, clock *work.Clock) (weights []bin) {
	// Renumber sparse variables, so that memory does not grow with the highest variable index.
	compacted := &wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard}
	if f.NumVars > 1<<16+f.NumLiterals() {
		compacted = new(wcnf.Formula)
		if p := solvers.NewProblem(&wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard}, clock); p != nil {
			compacted = &p.Formula
		}
	}
	hard, vars := &compacted.Hard, make([]occurrences, compacted.NumVars)
	var horn, invHorn, positive, negative uint32
	var lengths histogram
	var clauseBalance balanceHistogram
	for _, clause := range hard.All() {
		var neg uint32
		for _, l := range clause {
			neg += uint32(l & 1)
		}
		pos := uint32(len(clause)) - neg
		isHorn, isInvHorn := boolToInt(pos <= 1), boolToInt(neg <= 1)
		horn, invHorn = horn+isHorn, invHorn+isInvHorn
		positive, negative = positive+boolToInt(neg == 0), negative+boolToInt(pos == 0)
		for _, l := range clause {
			o := &vars[l.Var()]
			o.bySign[l&1]++
			o.horn, o.invHorn, o.lengthSum = o.horn+isHorn, o.invHorn+isInvHorn, o.lengthSum+uint64(len(clause))
		}
		lengths.add(uint64(len(clause)))
		clauseBalance.add(pos, neg)
		if !clock.AddTicks(work.Ticks(2 + len(clause))) {
			break
		}
	}
	var hornVars, invHornVars, degrees, varGraph, clauseGraph, weightCounts histogram
	var varBalance balanceHistogram
	for _, t := range []*histogram{&hornVars, &invHornVars, &degrees, &varGraph} {
		t.small = []int32{int32(f.NumVars - len(vars))}
	}
	for i := range vars {
		o := &vars[i]
		hornVars.add(uint64(o.horn))
		invHornVars.add(uint64(o.invHorn))
		degrees.add(o.degree())
		varGraph.add(o.lengthSum)
		varBalance.add(o.bySign[0], o.bySign[1])
	}
	for _, clause := range hard.All() {
		var sum uint64
		for _, l := range clause {
			sum += vars[l.Var()].degree()
		}
		clauseGraph.add(sum)
		if !clock.AddTicks(work.Ticks(len(clause))) {
			break
		}
	}
	var weightSum uint64
	for _, w := range f.Weights {
		weightSum += w
		weightCounts.add(w)
	}

	v.add("h_clauses", float64(f.Hard.Len()))
	v.add("variables", float64(f.NumVars))
	v.addLengths("h", &f.Hard)
	v.add("h_horn", float64(horn))
	v.add("h_invhorn", float64(invHorn))
	v.add("h_positive", float64(positive))
	v.add("h_negative", float64(negative))
	v.addHistogram("h_hornvars", &hornVars)
	v.addHistogram("h_invhornvars", &invHornVars)
	v.addBalance("h_balancecls", &clauseBalance)
	v.addBalance("h_balancevars", &varBalance)
	v.add("s_clauses", float64(f.Soft.Len()))
	v.add("s_weight_sum", float64(weightSum))
	v.addLengths("s", &f.Soft)
	weights = v.addHistogram("s_weight", &weightCounts)
	v.addHistogram("h_vcg_cdegree", &lengths)
	v.addHistogram("h_vcg_vdegree", &degrees)
	v.addHistogram("h_vg_degree", &varGraph)
	v.addHistogram("h_cg_degree", &clauseGraph)
	return weights
}

func boolToInt(condition bool) uint32 {
	if condition {
		return 1
	}
	return 0
}

func (v *Vector) addLengths(kind string, clauses *cnf.Clauses) {
	var counts [11]int
	for _, clause := range clauses.All() {
		counts[min(len(clause), 10)]++
	}
	for length := 1; length < 10; length++ {
		v.add(fmt.Sprintf("%s_cls%d", kind, length), float64(counts[length]))
	}
	v.add(kind+"_cls10p", float64(counts[10]))
}

package parity

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
)

// addRelaxedXORs adds to r, the XORs of f.Hard, the soft XORs that are encoded as hard clauses with a label. A
// label is a literal l whose variable occurs only in those clauses and in the soft unit clause (¬l). In an optimal
// model, l is true exactly if the XOR is violated, so l becomes a term of the XOR. This preserves the optimum, but not
// all models.
func (r *recoveredXORs) addRelaxedXORs(f *wcnf.Formula, clock *work.Clock) {
	occurrenceCounts, hasCost := make([]int32, f.NumVars), make([]bool, 2*f.NumVars)
	for _, lits := range [][]cnf.Lit{f.Hard.Lits(), f.Soft.Lits()} {
		for _, l := range lits {
			occurrenceCounts[l.Var()]++
		}
	}
	for _, clause := range f.Soft.All() {
		if len(clause) == 1 {
			hasCost[clause[0].Not()] = true
		}
	}
	// The labels are passed to recoverXORs as weights, so that each XOR consists of clauses with the same label.
	var unlabelled cnf.Clauses
	var labels []uint64
	var hardIndices []int
	var buffer []cnf.Lit
	for i, clause := range f.Hard.All() {
		if r.isEncoded[i] || len(clause) < 4 || len(clause) > maxXORSize {
			continue
		}
		isLabel := func(l cnf.Lit) bool { return hasCost[l] && occurrenceCounts[l.Var()] == 1+1<<(len(clause)-2) }
		if k := slices.IndexFunc(clause, isLabel); k >= 0 {
			buffer = append(append(buffer[:0], clause[:k]...), clause[k+1:]...)
			unlabelled.Add(buffer...)
			labels, hardIndices = append(labels, uint64(clause[k])), append(hardIndices, i)
		}
	}
	clock.AddTicks(work.Ticks(f.NumLiterals() / 2))
	relaxed := recoverXORs(&unlabelled, labels, clock)
	for i, x := range relaxed.xors {
		label := cnf.Lit(relaxed.weights[i])
		position, _ := slices.BinarySearch(x.Vars, label.Var())
		r.xors = append(r.xors, XOR{slices.Insert(x.Vars, position, label.Var()), x.IsOdd == label.IsPos()})
		r.weights = append(r.weights, 0)
	}
	for k, i := range hardIndices {
		r.isEncoded[i] = relaxed.isEncoded[k]
	}
}

package ilp

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/work"
)

// parityRow is a sum of rows modulo 2. Its variables are the fractional columns with an odd coefficient, and the slack
// variable of each row in the sum. If isOdd is set, half of the sum gives a cut with violation (1 - w)/2, where w is
// the total weight of the variables.
type parityRow struct {
	variables []int32 // ascending; columns precede slack variables
	isOdd     bool    // the parity of the bound, after complementing the columns above 1/2
	isPivot   bool
	best      []int32 // a copy of variables from when the row had its highest score
	score     float64
}

// paritySystem is the LP's rows modulo 2, restricted to the rows with a slack below 1.
type paritySystem struct {
	rows        []parityRow
	weights     []float64 // by variable: its distance from the nearest bound
	occurrences [][]int32 // by column: a superset of the rows that contain it
	merged      []int32   // scratch
	operations  int
}

const maxParityWeight = 0.9

// findZeroHalfCuts appends {0,1/2}-Chvátal-Gomory cuts to cuts. It finds them by Gaussian elimination modulo 2 (Koster,
// Zymolka and Kutschka, 2009).
func (r *relaxation) findZeroHalfCuts(cuts []row) []row {
	maxCuts, maxSize := params.ILPZeroHalfMaxCuts.Get(r.clock), params.ILPZeroHalfMaxSize.Get(r.clock)
	if maxCuts == 0 {
		return cuts
	}
	system := r.newParitySystem()
	for _, j := range system.orderColumns() {
		system.eliminateColumn(j, maxSize)
		if !r.clock.AddTicks(work.Ticks(system.operations)) {
			return cuts
		}
		system.operations = 0
	}
	found := slices.DeleteFunc(system.rows, func(p parityRow) bool { return p.best == nil })
	slices.SortFunc(found, func(a, b parityRow) int {
		return cmp.Or(cmp.Compare(b.score, a.score), slices.Compare(a.best, b.best))
	})
	found = slices.CompactFunc(found, func(a, b parityRow) bool { return slices.Equal(a.best, b.best) })
	for _, p := range found[:min(len(found), maxCuts)] {
		if cut, ok := r.deriveZeroHalfCut(p.best); ok {
			cuts = append(cuts, cut)
			r.clock.AddCount("zero-half cuts", 1)
		}
	}
	return cuts
}

func (r *relaxation) newParitySystem() *paritySystem {
	x := r.lp.X()
	s := &paritySystem{weights: make([]float64, len(x)+len(r.rows)), occurrences: make([][]int32, len(x))}
	for j := range x {
		s.weights[j] = getFractionality(x[j])
	}
	for i := range r.rows {
		c, slackVariable := &r.rows[i], int32(len(x)+i)
		s.weights[slackVariable] = max(r.lp.GetSlack(i)/c.scale, 0)
		if s.weights[slackVariable] > maxParityWeight || c.scale < 1.0/16 && c.origin == originCut {
			continue
		}
		p := parityRow{isOdd: c.bound&1 != 0}
		for _, t := range c.terms {
			if t.Coefficient&1 == 0 {
				continue
			}
			p.isOdd = p.isOdd != (x[t.Index] > 0.5)
			if s.weights[t.Index] > integralTolerance {
				p.variables = append(p.variables, t.Index)
				s.occurrences[t.Index] = append(s.occurrences[t.Index], int32(len(s.rows)))
			}
		}
		s.operations += len(c.terms) + 8*len(p.variables)
		if len(p.variables) > 0 || p.isOdd {
			slices.Sort(p.variables)
			p.variables = append(p.variables, slackVariable)
			s.recordViolation(&p)
			s.rows = append(s.rows, p)
		}
	}
	s.operations += len(s.weights)
	return s
}

// orderColumns returns the columns of the system by descending weight, and then by ascending occurrence count.
func (s *paritySystem) orderColumns() (columns []int32) {
	for j, rows := range s.occurrences {
		if len(rows) > 0 {
			columns = append(columns, int32(j))
		}
	}
	getRank := func(j int32) int { return int(s.weights[j]*64 + 0.5) }
	slices.SortFunc(columns, func(a, b int32) int {
		return cmp.Or(getRank(b)-getRank(a), len(s.occurrences[a])-len(s.occurrences[b]), int(a-b))
	})
	s.operations += 20 * len(columns)
	return columns
}

// eliminateColumn adds the row with the least slack to all other rows that contain column j. It deletes the rows that
// exceed maxSize variables.
func (s *paritySystem) eliminateColumn(j int32, maxSize int) {
	containsColumn := func(i int32) bool {
		_, found := slices.BinarySearch(s.rows[i].variables, j)
		return found
	}
	var pivot *parityRow
	minCost := s.weights[j] + 0.1
	for _, i := range s.occurrences[j] {
		p := &s.rows[i]
		if p.isPivot || !containsColumn(i) {
			continue
		}
		cost := 1e-4 * float64(len(p.variables))
		for k := len(p.variables) - 1; k >= 0 && int(p.variables[k]) >= len(s.occurrences); k-- {
			cost += s.weights[p.variables[k]]
		}
		s.operations += len(p.variables) / 4
		if cost < minCost {
			pivot, minCost = p, cost
		}
	}
	s.operations += 8 * len(s.occurrences[j])
	if pivot == nil {
		return
	}
	pivot.isPivot = true
	for _, i := range s.occurrences[j] {
		if p := &s.rows[i]; p != pivot && containsColumn(i) {
			s.addPivotRow(i, pivot)
			s.recordViolation(p)
			if len(p.variables) > maxSize {
				p.variables = nil
			}
		}
	}
}

func (s *paritySystem) addPivotRow(i int32, pivot *parityRow) {
	p, merged := &s.rows[i], s.merged[:0]
	rest := p.variables
	for _, v := range pivot.variables {
		for len(rest) > 0 && rest[0] < v {
			merged, rest = append(merged, rest[0]), rest[1:]
		}
		if len(rest) > 0 && rest[0] == v {
			rest = rest[1:]
			continue
		}
		merged = append(merged, v)
		if int(v) < len(s.occurrences) {
			s.occurrences[v] = append(s.occurrences[v], i)
		}
	}
	s.operations += 10 + len(p.variables) + 2*len(pivot.variables)
	s.merged, p.variables, p.isOdd = p.variables, append(merged, rest...), p.isOdd != pivot.isOdd
}

// recordViolation sets p.best if p gives a violated cut with a higher estimated efficacy than before.
func (s *paritySystem) recordViolation(p *parityRow) {
	if !p.isOdd {
		return
	}
	weight := 0.0
	for _, v := range p.variables {
		weight += s.weights[v]
		if weight > maxParityWeight {
			return
		}
	}
	if score := (1 - weight) / math.Sqrt(float64(len(p.variables))); score > p.score {
		p.best, p.score = append(p.best[:0], p.variables...), score
	}
}

// deriveZeroHalfCut sums the rows whose slack variables are in variables, and makes each coefficient even by adding a
// bound constraint of its column. toCut then divides the sum and rounds its bound up, which is valid for any set of
// rows.
func (r *relaxation) deriveZeroHalfCut(variables []int32) (cut row, ok bool) {
	sum, x := &r.sum, r.lp.X()
	sum.reset()
	var axioms []cnf.Lit
	for _, v := range variables {
		if int(v) >= len(x) {
			sum.addRow(&r.rows[int(v)-len(x)], 1)
		}
	}
	for j := range sum.support.All() {
		switch {
		case sum.coefficients[j]&1 == 0:
		case x[j] > 0.5:
			sum.coefficients[j]--
			sum.bound--
			axioms = append(axioms, r.lits[j].Not())
		default:
			sum.coefficients[j]++
			axioms = append(axioms, r.lits[j])
		}
	}
	cut, ok = sum.toCut(r.getMaxCutTerms())
	if ok && r.proof.log != nil {
		cut.derivation = new(proof.Derivation)
		for _, v := range variables {
			if int(v) >= len(x) {
				cut.derivation.AddMultiple(r.proveRow(int(v)-len(x)), 1)
			}
		}
		for _, l := range axioms {
			cut.derivation.AddLiteral(l, 1)
		}
		cut.derivation.Divide(sum.divisor)
	}
	r.clock.AddTicks(work.Ticks(sum.operations))
	return cut, ok
}

package dp

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
)

// bucket holds the data for eliminating one variable. Variables are identified by their position in the order.
type bucket struct {
	scope   []int32  // the variable itself, then the variables of its outgoing message, ascending
	choices []uint64 // bitset by message entry: the variable's optimal value; nil if not recorded
	clauses []int32  // the clauses whose earliest variable this is; soft clauses are indexed after hard ones
}

// layout is the partition of a problem's clauses into the buckets of a plan. It is independent of the cutset's values.
type layout struct {
	problem       *solvers.Problem
	order         []int32 // the elimination order without the cutset variables
	position      []int32 // by variable: its index in order, or len(order) for a cutset variable
	buckets       []bucket
	cutsetClauses []int32 // the clauses that contain only cutset variables
}

func newLayout(p *solvers.Problem, plan *Plan) *layout {
	l := &layout{problem: p, position: make([]int32, p.NumVars)}
	isCutsetVar := func(v int32) bool { return slices.Contains(plan.cutset, v) }
	l.order = slices.DeleteFunc(slices.Clone(plan.elimination.Order), isCutsetVar)
	cutsetPosition := int32(len(l.order))
	for i, v := range l.order {
		l.position[v] = int32(i)
	}
	for _, v := range plan.cutset {
		l.position[v] = cutsetPosition
	}
	buckets := make([]bucket, cutsetPosition+1)
	for index := range int32(p.NumClauses()) {
		clause, _ := l.getClause(index)
		first := cutsetPosition
		for _, lit := range clause {
			first = min(first, l.position[lit.Var()])
		}
		buckets[first].clauses = append(buckets[first].clauses, index)
	}
	l.buckets, l.cutsetClauses = buckets[:cutsetPosition], buckets[cutsetPosition].clauses
	for i := range cutsetPosition {
		l.findScope(i)
	}
	return l
}

func (l *layout) getClause(index int32) (clause []cnf.Lit, weight uint64) {
	p := l.problem
	if soft := int(index) - p.Hard.Len(); soft >= 0 {
		return p.Soft.At(soft), p.Weights[soft]
	}
	return p.Hard.At(int(index)), solvers.Infinity
}

func (l *layout) isInCutset(v cnf.Var) bool { return int(l.position[v]) == len(l.order) }

// findScope computes the scope of a bucket from its clauses and its children's messages, and adds the scope of its
// outgoing message to that of its parent.
func (l *layout) findScope(position int32) {
	b := &l.buckets[position]
	scope := append(b.scope, position)
	for _, index := range b.clauses {
		clause, _ := l.getClause(index)
		for _, lit := range clause {
			if !l.isInCutset(lit.Var()) {
				scope = append(scope, l.position[lit.Var()])
			}
		}
	}
	slices.Sort(scope)
	b.scope = slices.Clone(slices.Compact(scope))
	if len(b.scope) > 1 {
		parent := &l.buckets[b.scope[1]]
		parent.scope = append(parent.scope, b.scope[1:]...)
	}
}

// cube is the set of assignments to a scope that falsify a clause: the entry indices i with i&mask == values.
type cube struct {
	mask, values uint32
	weight       uint64
}

// appendCubes appends the cube of each clause, except tautologies and clauses that model satisfies on the cutset.
func (l *layout) appendCubes(cubes []cube, clauses, scope []int32, model cnf.Model) []cube {
	for _, index := range clauses {
		clause, weight := l.getClause(index)
		var bySign [2]uint32
		satisfied := false
		for _, lit := range clause {
			if l.isInCutset(lit.Var()) {
				satisfied = satisfied || model.Holds(lit)
			} else {
				bit, _ := slices.BinarySearch(scope, l.position[lit.Var()])
				bySign[lit&1] |= 1 << bit
			}
		}
		if !satisfied && bySign[0]&bySign[1] == 0 {
			cubes = append(cubes, cube{bySign[0] | bySign[1], bySign[1], weight})
		}
	}
	return cubes
}

// completeModel assigns the non-cutset variables from the recorded choices, in reverse elimination order.
func (l *layout) completeModel(model cnf.Model) {
	for i, b := range slices.Backward(l.buckets) {
		entry := 0
		for bit, later := range b.scope[1:] {
			if model[l.order[later]] {
				entry |= 1 << bit
			}
		}
		model[l.order[i]] = b.choices[entry/64]>>(entry%64)&1 == 1
	}
}

package sat

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// substituteEquivalences replaces the literals of each SCC of the binary implication graph by one representative.
// Protected variables are kept, and so are the binary clauses that make them equivalent to the representative.
func (s *Solver) substituteEquivalences() (replace []cnf.Lit) {
	var equivalences []cnf.Lit
	s.findSCCs(func(component []cnf.Lit) {
		rep := component[0]
		for _, l := range component[1:] {
			isProtected, isRepProtected := s.isProtected(l.Var()), s.isProtected(rep.Var())
			if isProtected && !isRepProtected || isProtected == isRepProtected && l < rep {
				rep = l
			}
		}
		s.markLits(component, true)
		if s.litMarks[rep.Not()] {
			s.unsat = true
			s.proof.log.AddClause(rep)
		}
		s.markLits(component, false)
		if !rep.IsPos() { // handled with the complementary SCC
			return
		}
		for _, l := range component {
			if !s.isProtected(l.Var()) && l != rep {
				equivalences = append(equivalences, l, rep)
			}
		}
	})
	if s.unsat {
		return nil
	}
	if len(equivalences) > 0 {
		replace = s.newIdentityMap()
	}
	for i := 0; i < len(equivalences); i += 2 {
		l, rep := equivalences[i], equivalences[i+1]
		replace[l], replace[l.Not()] = rep, rep.Not()
		s.extension.clauses.Add(l, rep.Not())
		s.extension.clauses.Add(l.Not(), rep)
		s.markEliminated(l.Var())
		s.stats.Substituted++
	}
	newUnitCount := len(s.trail) - s.schedule.collectedUnits
	if replace != nil || newUnitCount > len(s.vars)/params.SATSubstituteVarsPerUnit.Get(s.clock) {
		s.collectGarbage(replace)
	}
	return replace
}

// newIdentityMap returns a slice that maps each literal to itself.
func (s *Solver) newIdentityMap() []cnf.Lit {
	lits := make([]cnf.Lit, len(s.vals))
	for l := range lits {
		lits[l] = cnf.Lit(l)
	}
	return lits
}

// findSCCs calls visit for each strongly connected component (SCC) of the binary implication graph that has more than
// one literal. It is Tarjan's algorithm with an explicit stack, because a path may contain every literal.
func (s *Solver) findSCCs(visit func(component []cnf.Lit)) {
	const done = math.MaxUint32
	type frame struct {
		lit   cnf.Lit
		edge  int32
		index uint32
	}
	low := make([]uint32, len(s.vals))
	var path []frame
	var stack []cnf.Lit
	var index uint32
	enterLit := func(l cnf.Lit) {
		index++
		low[l] = index
		path, stack = append(path, frame{lit: l, index: index}), append(stack, l)
	}
	s.ticks += work.Ticks(len(s.vals) + s.binaryCount)
	for root := range cnf.Lit(len(s.vals)) {
		if low[root] == 0 && s.isActive(root.Var()) {
			enterLit(root)
		}
		for len(path) > 0 {
			f := &path[len(path)-1]
			if implied := s.watches.getBinaries(f.lit.Not()); int(f.edge) < len(implied) {
				switch next := implied[f.edge]; {
				case s.vals[next] != unassigned:
					f.edge++
				case low[next] == 0:
					enterLit(next)
				default:
					low[f.lit] = min(low[f.lit], low[next])
					f.edge++
				}
				continue
			}
			path = path[:len(path)-1]
			if low[f.lit] != f.index {
				continue
			}
			start := len(stack) - 1
			for stack[start] != f.lit {
				start--
			}
			for _, l := range stack[start:] {
				low[l] = done
			}
			if len(stack)-start > 1 {
				visit(stack[start:])
			}
			stack = stack[:start]
		}
	}
}

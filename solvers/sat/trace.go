package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// traceReasons traverses the implication graph backward from the assigned variables of lit and more. It appends the
// decisions above level base to decisions, and the reached literals of the levels 1 to base to baseLits. It takes time
// linear in the visited reasons and independent of the trail length.
func (s *Solver) traceReasons(lit cnf.Lit, more []cnf.Lit, base int32, decisions, baseLits []cnf.Lit) (_, _ []cnf.Lit) {
	a := &s.analysis
	visit := func(l cnf.Lit) {
		if info := &s.vars[l.Var()]; info.marks == 0 && info.level > 0 {
			info.marks = seen
			a.seen = append(a.seen, l.Var())
		}
	}
	visit(lit)
	for _, l := range more {
		visit(l)
	}
	var buf [1]cnf.Lit
	for i := 0; i < len(a.seen); i++ {
		switch info := &s.vars[a.seen[i]]; {
		case info.level <= base:
			baseLits = append(baseLits, s.trail[info.pos])
		case info.reason == decision:
			decisions = append(decisions, s.trail[info.pos])
		default:
			antecedents := s.getAntecedents(info, &buf)
			s.ticks += work.Ticks(2 + len(antecedents)/4)
			for _, l := range antecedents {
				visit(l)
			}
		}
	}
	s.clearMarks()
	return decisions, baseLits
}

// traceToDecisions appends the decisions that imply the values of the variables of lit and more.
func (s *Solver) traceToDecisions(decisions []cnf.Lit, lit cnf.Lit, more []cnf.Lit) []cnf.Lit {
	decisions, _ = s.traceReasons(lit, more, 0, decisions, nil)
	return decisions
}

// traceConflict appends the decisions that imply s.conflict.
func (s *Solver) traceConflict(decisions []cnf.Lit) []cnf.Lit {
	decisions, _ = s.Explain(cnf.NoLit, 0, decisions, nil)
	return decisions
}

package solvers

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// UnitExchange passes fixed literals between one SAT solver and an incumbent. The zero value is ready to use.
type UnitExchange struct {
	importedCount int
	nextScan      work.Ticks
}

// Import adds the literals that the incumbent has fixed since the last call to s, as unit clauses.
func (u *UnitExchange) Import(run *Run, s sat.Interface) {
	for fixed := run.Incumbent.FixedLiterals(); u.importedCount < len(fixed); u.importedCount++ {
		if l := fixed[u.importedCount]; !s.Fixed(l) {
			s.AddClause(l)
		}
	}
}

// Export fixes the root-level literals of s in the incumbent. It scans all variables, so it is rate-limited. The
// clauses of s must hold in every model that is better than the incumbent's.
func (u *UnitExchange) Export(run *Run, s sat.Interface) {
	if run.Clock.Ticks() < u.nextScan {
		return
	}
	for l := range cnf.Lit(2 * run.Problem.NumVars) {
		if s.Fixed(l) {
			run.Incumbent.FixLiteral(l)
		}
	}
	u.nextScan = run.Clock.Ticks() + params.UnitScanInterval.Get(run.Clock)*work.Ticks(run.Problem.NumVars)
}

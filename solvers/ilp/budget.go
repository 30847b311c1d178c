package ilp

import (
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// budget limits a technique to a fraction of the search's ticks. The fraction decreases while the technique fails.
type budget struct {
	chargedTicks float64
	penalty      float64 // a call is charged 1+penalty times its ticks
}

// isWithinBudget reports whether b.chargedTicks is less than effort times the total ticks of this search.
func (s *search) isWithinBudget(b *budget, effort params.Param[float64]) bool {
	return b.chargedTicks < effort.Get(s.Clock)*float64(s.Clock.Ticks()-s.startTicks)
}

// chargeBudget records a call that began when the clock was at start.
func (s *search) chargeBudget(b *budget, start work.Ticks, isSuccess bool) {
	b.penalty = min(b.penalty+1, params.ILPMaxFailurePenalty.Get(s.Clock))
	if isSuccess {
		b.penalty = 0
	}
	b.chargedTicks += float64((1 + b.penalty) * float64(s.Clock.Ticks()-start))
}

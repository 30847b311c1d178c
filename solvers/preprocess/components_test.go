package preprocess

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

func TestSplitRespectsTickLimit(t *testing.T) {
	f := new(wcnf.Formula)
	for v := range cnf.Var(1000) {
		f.AddClause((2 * v).Pos(), (2*v + 1).Pos())
	}
	for budget, expectsSplit := range map[work.Ticks]bool{100: false, 6000: false, work.Unlimited: true} {
		var partition *Partition
		var ticks work.Ticks
		work.NewClock(t.Context()).RunWithLimit(budget, func(clock *work.Clock) {
			partition, ticks = SplitComponents(&solvers.Problem{Formula: *f}, clock), clock.Ticks()
		})
		if (partition != nil && len(partition.Components) == 1000) != expectsSplit || ticks > budget+10 {
			t.Errorf("budget %d: got split %v after %d ticks, expected split %v", budget, partition != nil, ticks, expectsSplit)
		}
	}
}

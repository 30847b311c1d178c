package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// capacityPlan holds the capacity that each watch list gets in the next pool. To need no memory, it overwrites
// capacityStart and capacityEnd with the word counts below and above mid, so no watch can be added before repackLists.
type capacityPlan struct{ watches *watches }

// planCapacities returns a plan with capacity for the current watches. Long watches get 50% more, since propagation
// moves them between lists.
func (w *watches) planCapacities() capacityPlan {
	plan := capacityPlan{w}
	for l, list := range w.lists {
		above := list.high - list.mid
		plan.setCapacity(l, list.mid-list.low, above+(above/2+1)&^1)
	}
	return plan
}

func (p capacityPlan) setCapacity(l int, below, above uint32) {
	p.watches.capacityStart[l], p.watches.lists[l].capacityEnd = below, above
}

func (p capacityPlan) reserveBinary(l cnf.Lit) { p.watches.capacityStart[l]++ }

// reserveLong adds capacity for one long watch to the list of each literal.
func (p capacityPlan) reserveLong(lits []cnf.Lit) {
	for _, l := range lits {
		p.watches.lists[l].capacityEnd += 2
	}
}

// repackLists stores the lists contiguously in literal order, in a pool with at least extraWords unused words. If all
// lists are empty, it reuses the old pool unless that is too small or much too large.
func (p capacityPlan) repackLists(extraWords int) {
	w, total, isEmpty := p.watches, 0, true
	for l, list := range w.lists {
		total, isEmpty = total+int(w.capacityStart[l]+list.capacityEnd), isEmpty && list.low == list.high
	}
	pool := w.pool
	if minCapacity := total + total/8 + extraWords + 1; !isEmpty || cap(pool) < minCapacity || cap(pool) > 4*minCapacity {
		pool = sliceutil.Make[cnf.Lit](0, total+total/2+extraWords+1)
	}
	pool = pool[:total]
	var start uint32
	for l := range w.lists {
		start = w.copyList(cnf.Lit(l), pool, start, w.capacityStart[l], w.lists[l].capacityEnd)
	}
	w.pool, w.wastedWords = pool, 0
}

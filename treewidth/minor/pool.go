package minor

import (
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/exact"
)

// bagPool has the bags of the decompositions of almost the width that were found on a minor, its ancestors or its
// descendants. As in RTW, PID combines them, so that a decomposition is not searched for again on each minor.
type bagPool struct {
	bitset.Table
	inheritedCount int32 // the bags with lower IDs are from the parent
	// isCandidate has an element for each bag that the minor's PID search has received. It is false if the bag is not
	// a potential maximal clique.
	isCandidate []bool
}

// suggestBags passes the bags to pid that it has not yet received.
func (p *bagPool) suggestBags(pid *exact.Search) {
	for id := int32(len(p.isCandidate)); id < p.Len(); id++ {
		p.isCandidate = append(p.isCandidate, pid.SuggestBag(p.Get(id)))
	}
}

func (p *bagPool) isRejected(id int32) bool {
	return int(id) < len(p.isCandidate) && !p.isCandidate[id]
}

// inheritBags fills m.pool with the images of the parent's latest bags.
func (m *minor) inheritBags(clock *work.Clock) {
	source, image := &m.parent.pool, bitset.New(len(m.order))
	first := max(0, source.Len()-params.MinorMaxInheritedBags.Get(clock))
	m.pool.Table = bitset.NewTable(len(m.order))
	for id := first; id < source.Len(); id++ {
		if source.isRejected(id) {
			continue
		}
		clear(image)
		for v := range source.Get(id).All() {
			image.Add(m.images[v])
		}
		m.pool.Intern(image)
	}
	m.pool.inheritedCount = m.pool.Len()
	clock.AddTicks(20 * work.Ticks(source.Len()-first))
}

// liftBags adds the preimages of the bags that m has not inherited to its parent's pool, if they have at most maxSize
// vertices.
func (m *minor) liftBags(maxSize int, clock *work.Clock) {
	preimage := bitset.New(len(m.images))
	for id := m.pool.inheritedCount; id < m.pool.Len(); id++ {
		clear(preimage)
		for v, image := range m.images {
			if m.pool.Get(id).Has(image) {
				preimage.Add(vertex(v))
			}
		}
		if !m.pool.isRejected(id) && preimage.Len() <= maxSize {
			m.parent.pool.Intern(preimage)
		}
	}
	clock.AddTicks(work.Ticks(len(m.images)/2) * work.Ticks(m.pool.Len()-m.pool.inheritedCount))
}

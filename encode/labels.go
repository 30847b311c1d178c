package encode

// ownerRange assigns the clauses and at-most constraints from its indices up to those of the next range to a
// constraint. The owner is nil for definitions, which can always be satisfied by assigning their auxiliary variables.
type ownerRange struct {
	firstClause, firstAtMost int
	owner                    *Constraint
}

// setOwner sets the owner of the next clauses and at-most constraints.
func (m *Model) setOwner(owner *Constraint) {
	if last := len(m.owners) - 1; last < 0 || m.owners[last].owner != owner {
		m.owners = append(m.owners, ownerRange{m.clauses.Hard.Len(), len(m.clauses.AtMosts), owner})
	}
}

// Labels has the label of each hard constraint of an Encoding, or "". It may change in any release.
type Labels struct {
	Clauses, AtMosts []string
	// InOrder has the labels other than "" in the order of their constraints, possibly repeated.
	InOrder []string
}

func (m *Model) listLabels() Labels {
	labels := Labels{Clauses: make([]string, m.clauses.Hard.Len()), AtMosts: make([]string, len(m.clauses.AtMosts))}
	for i, r := range m.owners {
		if r.owner == nil || r.owner.label == "" {
			continue
		}
		next := ownerRange{firstClause: len(labels.Clauses), firstAtMost: len(labels.AtMosts)}
		if i+1 < len(m.owners) {
			next = m.owners[i+1]
		}
		for _, owned := range [][]string{
			labels.Clauses[r.firstClause:next.firstClause], labels.AtMosts[r.firstAtMost:next.firstAtMost],
		} {
			for k := range owned {
				owned[k] = r.owner.label
			}
		}
		labels.InOrder = append(labels.InOrder, r.owner.label)
	}
	return labels
}

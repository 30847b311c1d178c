package sat

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/work"
)

func TestPropagationMatchesPortableVersion(t *testing.T) {
	const varCount = 60
	for seed := range testutil.GetSeedCount(400) / 10 {
		s, portable, rng := New(work.NewClock(t.Context()), seed), new(Solver), testutil.NewRand(seed)
		s.Reserve(varCount)
		for range 6 * varCount {
			s.AddClause(testutil.RandomClause(rng, varCount, 2+rng.IntN(4)+rng.IntN(4))...)
		}
		for step := 0; step < 300 && (s.level() > 0 || s.PropagateAtRoot()); step++ {
			l, litLimit := cnf.Lit(rng.IntN(2*varCount)), cnf.Lit(2*varCount-rng.IntN(2)*rng.IntN(varCount))
			if s.vals[l] != unassigned {
				s.backtrack(s.level() / 2)
				continue
			}
			s.decideLit(l)
			s.ignoredClause = noRef
			if list := s.watches.lists[l.Not()]; list.mid < list.high && step%4 == 0 {
				s.ignoredClause = clauseRef(s.watches.pool[list.mid+1])
			}
			portable.copyFrom(s)
			got, expected := s.propagateBelow(litLimit), portable.propagatePortable(litLimit)
			if got != expected || !hasSamePropagationState(s, portable) {
				t.Fatalf("seed %d, step %d: got result %v and trail %v, expected %v and %v with equal watches and ticks",
					seed, step, got, s.trail, expected, portable.trail)
			}
			if !got {
				s.backtrack(s.level() - 1)
			}
		}
	}
}

func hasSamePropagationState(a, b *Solver) bool {
	for l, list := range a.watches.lists {
		other := b.watches.lists[l]
		if !slices.Equal(a.watches.pool[list.low:list.high], b.watches.pool[other.low:other.high]) {
			return false
		}
	}
	return a.ticks == b.ticks && a.stats == b.stats && a.conflict == b.conflict && a.propagated == b.propagated &&
		slices.Equal(a.trail, b.trail) && slices.Equal(a.vals, b.vals) && slices.Equal(a.vars, b.vars) &&
		slices.Equal(a.arena, b.arena)
}

package sat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// gateSet holds the gates that the clauses define. Each is stored as its output followed by its inputs.
type gateSet struct {
	gates    cnf.Clauses
	andCount int // the first andCount gates are AND gates; the others have the inputs condition, then and else
}

// extractAndGates adds each gate out = a ∧ b ∧ … that is encoded as (out ¬a ¬b …), (¬out a), (¬out b), …. It stops when
// s.ticks reaches end.
func (s *Solver) extractAndGates(set *gateSet, end work.Ticks) {
	var gate []cnf.Lit
	for c := range s.iterateClauses(0) {
		if s.ticks >= end || !s.FlushTicks() {
			break
		}
		if *s.getMeta(c)&learnt != 0 {
			continue
		}
		lits := s.getLits(c)
		s.ticks += work.Ticks(len(lits))
		for _, out := range lits {
			if !s.impliesOtherNegations(out, lits) {
				continue
			}
			gate = append(gate[:0], out)
			for _, l := range lits {
				if l != out {
					gate = append(gate, l.Not())
				}
			}
			set.gates.Add(gate...)
		}
	}
	set.andCount = set.gates.Len()
}

// impliesOtherNegations reports whether the binary clause (¬out ¬l) exists for each l in lits other than out.
func (s *Solver) impliesOtherNegations(out cnf.Lit, lits []cnf.Lit) bool {
	implied := s.watches.getBinaries(out.Not())
	if len(implied) < len(lits)-1 {
		return false
	}
	return !slices.ContainsFunc(lits, func(l cnf.Lit) bool {
		if l == out {
			return false
		}
		list, other := s.watches.getBinaries(l.Not()), out.Not()
		if len(implied) < len(list) {
			list, other = implied, l.Not()
		}
		s.ticks += work.Ticks(1 + len(list)/8)
		return !slices.Contains(list, other)
	})
}

// conditionalEquivalence states that out equals input if condition is true. out is positive.
type conditionalEquivalence struct{ out, condition, input cnf.Lit }

// extractIfThenElseGates adds a gate for each pair of conditional equivalences with the same output and complementary
// conditions. XOR is the special case of complementary inputs.
func (s *Solver) extractIfThenElseGates(set *gateSet, end work.Ticks) {
	equivalences := s.findConditionalEquivalences(end)
	slices.SortFunc(equivalences, func(a, b conditionalEquivalence) int {
		return cmp.Or(cmp.Compare(a.out, b.out), cmp.Compare(a.condition, b.condition), cmp.Compare(a.input, b.input))
	})
	const maxDistance = 8 // keeps the number of gates linear
	for i, b := range equivalences {
		for _, a := range equivalences[max(0, i-maxDistance):i] {
			if a.out == b.out && a.condition == b.condition.Not() {
				set.gates.Add(a.out, a.condition, a.input, b.input)
			}
		}
	}
}

// findConditionalEquivalences finds the pairs of ternary clauses (¬condition a b) and (¬condition ¬a ¬b). It stops when
// s.ticks reaches end. The order of the result is not deterministic.
func (s *Solver) findConditionalEquivalences(end work.Ticks) (equivalences []conditionalEquivalence) {
	// signSets maps three variables to the set of their clauses: bit i is set for the clause whose sign bits equal i.
	signSets := map[[3]cnf.Var]uint8{}
	for c := range s.iterateClauses(0) {
		if s.ticks >= end || !s.FlushTicks() {
			break
		}
		if s.getSize(c) == 3 && *s.getMeta(c)&learnt == 0 {
			lits := [3]cnf.Lit(s.getLits(c))
			slices.Sort(lits[:])
			signs := getPhase(lits[0]) | getPhase(lits[1])<<1 | getPhase(lits[2])<<2
			signSets[[3]cnf.Var{lits[0].Var(), lits[1].Var(), lits[2].Var()}] |= 1 << signs
			s.ticks += 16
		}
	}
	for vars, signSet := range signSets {
		for signs := range phase(8) {
			for i := 0; i < 3 && signSet>>signs&1 != 0; i++ {
				partnerSigns := signs ^ 7 ^ 1<<i
				if partnerSigns < signs || signSet>>partnerSigns&1 == 0 {
					continue
				}
				j, k := (i+1)%3, (i+2)%3
				condition, isEqual := (signs >> i & 1).toLit(vars[i]).Not(), signs>>j&1 != signs>>k&1
				equivalences = append(equivalences,
					conditionalEquivalence{vars[j].Pos(), condition, vars[k].Lit(isEqual)},
					conditionalEquivalence{vars[k].Pos(), condition, vars[j].Lit(isEqual)})
			}
		}
	}
	s.ticks += work.Ticks(16 * len(equivalences)) // includes sorting
	return equivalences
}

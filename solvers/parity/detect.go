package parity

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/internal/sethash"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// maxXORSize limits the variables of a recovered XOR, whose encoding has 2^(size-1) clauses.
const maxXORSize = 24

// XOR is the constraint that the number of true variables of Vars is odd, or even if IsOdd is false.
type XOR struct {
	Vars  []cnf.Var // ascending
	IsOdd bool
}

// recoveredXORs is the result of a search for XORs in a list of clauses.
type recoveredXORs struct {
	xors      []XOR
	weights   []uint64 // by XOR: the weight of each of its clauses, or 0 if they are hard
	isEncoded []bool   // by clause: whether it is part of an XOR
}

type hashedClause struct {
	hash  uint64
	index int
}

// FindXORs returns the XORs whose direct encoding is a subset of clauses.
func FindXORs(clauses *cnf.Clauses, clock *work.Clock) []XOR {
	return recoverXORs(clauses, nil, clock).xors
}

// recoverXORs groups the clauses by their variables and weight. weights is nil for hard clauses.
func recoverXORs(clauses *cnf.Clauses, weights []uint64, clock *work.Clock) recoveredXORs {
	r := recoveredXORs{isEncoded: make([]bool, clauses.Len())}
	candidates := listCandidates(clauses, weights, clock)
	slices.SortFunc(candidates, func(a, b hashedClause) int { return cmp.Compare(a.hash, b.hash) })
	for len(candidates) > 0 {
		size := 1
		for size < len(candidates) && candidates[size].hash == candidates[0].hash {
			size++
		}
		r.addGroup(clauses, weights, candidates[:size])
		candidates = candidates[size:]
		if !clock.AddTicks(work.Ticks(20 * size)) {
			break
		}
	}
	return r
}

// listCandidates returns the clauses whose hash bucket has enough clauses for an XOR of their size. It omits soft unit
// clauses.
func listCandidates(clauses *cnf.Clauses, weights []uint64, clock *work.Clock) (candidates []hashedClause) {
	const maxCount = 255
	bucketSizes := make([]uint8, 4<<bits.Len(uint(clauses.Len())))
	for _, isCounted := range []bool{false, true} {
		for i, clause := range clauses.All() {
			if len(clause) == 0 || len(clause) > maxXORSize || len(clause) == 1 && weights != nil {
				continue
			}
			hash := sethash.HashVars(clause) + getWeight(weights, i)
			size := &bucketSizes[hash&uint64(len(bucketSizes)-1)]
			switch {
			case !isCounted && *size < maxCount:
				*size++
			case isCounted && int(*size) >= min(1<<(len(clause)-1), maxCount):
				candidates = append(candidates, hashedClause{hash, i})
			}
			if !clock.AddTicks(2) {
				return nil
			}
		}
	}
	return candidates
}

func getWeight(weights []uint64, index int) uint64 {
	if weights == nil {
		return 0
	}
	return weights[index]
}

// addGroup adds the XORs that a group of clauses with the same hash encodes.
func (r *recoveredXORs) addGroup(clauses *cnf.Clauses, weights []uint64, group []hashedClause) {
	first, weight := clauses.At(group[0].index), getWeight(weights, group[0].index)
	if len(group) < 1<<(len(first)-1) {
		return
	}
	vars := make([]cnf.Var, len(first))
	for i, l := range first {
		vars[i] = l.Var()
	}
	slices.Sort(vars)
	// A clause excludes one assignment. excludedCounts and members are indexed by its parity.
	var excludedCounts [2]int
	var members [2][]int
	excluded := bitset.New(1 << len(vars))
	for _, c := range group {
		assignment, matches := getExcludedAssignment(clauses.At(c.index), vars)
		if !matches || getWeight(weights, c.index) != weight {
			continue
		}
		parity := bits.OnesCount32(uint32(assignment)) % 2
		members[parity] = append(members[parity], c.index)
		if !excluded.Has(assignment) {
			excluded.Add(assignment)
			excludedCounts[parity]++
		}
	}
	for parity, count := range excludedCounts {
		if count == 1<<(len(vars)-1) {
			r.xors, r.weights = append(r.xors, XOR{slices.Clone(vars), parity == 0}), append(r.weights, weight)
			for _, i := range members[parity] {
				r.isEncoded[i] = true
			}
		}
	}
}

// getExcludedAssignment returns the assignment that violates clause, in which bit i is the value of vars[i]. matches is
// false unless clause has exactly one literal of each element of vars.
func getExcludedAssignment(clause []cnf.Lit, vars []cnf.Var) (assignment int32, matches bool) {
	var present int32
	for _, l := range clause {
		i := slices.Index(vars, l.Var())
		if i < 0 {
			return 0, false
		}
		present |= 1 << i
		if !l.IsPos() {
			assignment |= 1 << i
		}
	}
	return assignment, len(clause) == len(vars) && present == 1<<len(vars)-1
}

// IsDominant reports whether XORs of at least 3 variables account for most literals of the non-unit clauses of f.
func IsDominant(f *wcnf.Formula, clock *work.Clock) bool {
	_, _, isDominant := recoverDominantXORs(f, clock)
	return isDominant
}

func recoverDominantXORs(f *wcnf.Formula, clock *work.Clock) (hard, soft recoveredXORs, isDominant bool) {
	var nonUnitCount, binaryCount, imbalance, encodedCount int // of literals
	signSums := make([]int32, f.NumVars)
	for _, clauses := range []*cnf.Clauses{&f.Hard, &f.Soft} {
		for _, clause := range clauses.All() {
			switch {
			case len(clause) == 2:
				binaryCount += 2
			case len(clause) > 2:
				nonUnitCount += len(clause)
				for _, l := range clause {
					signSums[l.Var()] += 1 - 2*int32(l&1)
				}
			}
		}
	}
	for _, sum := range signSums {
		imbalance += int(max(sum, -sum))
	}
	nonUnitCount += binaryCount
	// Each variable of an XOR occurs equally often with both signs. Testing this rejects most formulas without hashing.
	minCount := int(math.Ceil(params.ParityMinFraction.Get(clock) * float64(max(1, nonUnitCount))))
	if !clock.AddTicks(work.Ticks(f.NumLiterals()/4)) || nonUnitCount-binaryCount-imbalance < minCount {
		return hard, soft, false
	}
	hard, soft = recoverXORs(&f.Hard, nil, clock), recoverXORs(&f.Soft, f.Weights, clock)
	hard.addRelaxedXORs(f, clock)
	for _, x := range slices.Concat(hard.xors, soft.xors) {
		if len(x.Vars) > 2 {
			encodedCount += len(x.Vars) << (len(x.Vars) - 1)
		}
	}
	return hard, soft, encodedCount >= minCount && !clock.Stopped()
}

package cost

import (
	"math"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// coverSearch is a depth-first branch and bound for the set cover of a bag. Its elements are the indices into the bag,
// and its sets are the hyperedges' intersections with the bag.
type coverSearch struct {
	setOfEdge     []int32   // by hyperedge: 1 plus its set, or 0; all 0 between searches
	edges         []int32   // by set: its hyperedge
	members       [][]int32 // by set: its elements
	setsOf        [][]int32 // by element
	gains         []int32   // by set: its uncovered elements
	coverCounts   []int32   // by element: the chosen sets that contain it
	candidates    []int32   // a stack of each level's sets to branch on
	chosen, best  []int32
	ticks, budget work.Ticks // in quarters of a tick
}

// findCover returns hyperedges that cover those vertices of bag that have any. The cover is minimum if the search ends
// within budget ticks. It is valid until the next call.
func (s *coverSearch) findCover(bag []vertex, incident [][]int32, budget work.Ticks) ([]int32, work.Ticks) {
	s.loadBag(bag, incident)
	s.coverGreedily()
	s.budget = s.ticks + 4*budget
	if len(s.best) > 2 { // the greedy cover has one set if any cover does
		s.branch()
	}
	for i, set := range s.best {
		s.best[i] = s.edges[set]
	}
	return s.best, s.ticks / 4
}

func (s *coverSearch) loadBag(bag []vertex, incident [][]int32) {
	s.edges, s.members, s.setsOf, s.gains, s.ticks = s.edges[:0], s.members[:0], s.setsOf[:0], s.gains[:0], 40
	for _, v := range bag {
		if len(incident[v]) == 0 {
			continue
		}
		element := int32(len(s.setsOf))
		s.setsOf = appendEmptyList(s.setsOf)
		s.setOfEdge = sliceutil.Extend(s.setOfEdge, int(incident[v][len(incident[v])-1])+1)
		for _, edge := range incident[v] {
			if s.setOfEdge[edge] == 0 {
				s.edges, s.members, s.gains = append(s.edges, edge), appendEmptyList(s.members), append(s.gains, 0)
				s.setOfEdge[edge] = int32(len(s.edges))
			}
			set := s.setOfEdge[edge] - 1
			s.members[set] = append(s.members[set], element)
			s.gains[set]++
		}
		s.ticks += work.Ticks(8 + 6*len(incident[v]))
	}
	for set, edge := range s.edges {
		s.setOfEdge[edge] = 0
		if members := s.members[set]; len(members) > 1 {
			for _, element := range members {
				s.setsOf[element] = append(s.setsOf[element], int32(set))
			}
		}
	}
	for set, members := range s.members { // a set of one element matters only if that is in no other set
		if len(s.setsOf[members[0]]) == 0 {
			s.setsOf[members[0]] = append(s.setsOf[members[0]], int32(set))
		}
	}
	s.coverCounts = sliceutil.Extend(s.coverCounts[:0], len(s.setsOf))
}

// appendEmptyList appends an empty list that reuses the memory of the list that was there.
func appendEmptyList(lists [][]int32) [][]int32 {
	lists = slices.Grow(lists, 1)[:len(lists)+1]
	lists[len(lists)-1] = lists[len(lists)-1][:0]
	return lists
}

// updateCover adds set to the cover if change is 1, and removes it if change is -1.
func (s *coverSearch) updateCover(set, change int32) {
	for _, element := range s.members[set] {
		before := s.coverCounts[element]
		s.coverCounts[element] += change
		if before == 0 || s.coverCounts[element] == 0 {
			for _, other := range s.setsOf[element] {
				s.gains[other] -= change
			}
			s.ticks += work.Ticks(2 + len(s.setsOf[element]))
		}
	}
}

// coverGreedily sets s.best in linear time: each uncovered element takes its set with the largest gain.
func (s *coverSearch) coverGreedily() {
	s.best = s.best[:0]
	for element, sets := range s.setsOf {
		if s.coverCounts[element] == 0 {
			set := slices.MaxFunc(sets, func(a, b int32) int { return int(s.gains[a] - s.gains[b]) })
			s.best = append(s.best, set)
			s.updateCover(set, 1)
		}
	}
	for _, set := range s.best {
		s.updateCover(set, -1)
	}
}

// selectElement returns the uncovered element with the fewest sets that also cover another one, or -1. It also returns
// a lower bound on the number of further sets: the dual solution that gives each element 1 / its largest gain.
func (s *coverSearch) selectElement() (selected, lowerBound int) {
	selected, minCount, dualSum := -1, int32(math.MaxInt32), 0.0
	for element, sets := range s.setsOf {
		if s.coverCounts[element] > 0 {
			continue
		}
		var count, maxGain int32
		for _, set := range sets {
			count, maxGain = count+min(s.gains[set]-1, 1), max(maxGain, s.gains[set])
		}
		dualSum += 1 / float64(maxGain)
		s.ticks += work.Ticks(3 + len(sets))
		if count < minCount {
			selected, minCount = element, count
		}
	}
	s.ticks += work.Ticks(10 + len(s.setsOf)/2)
	return selected, int(math.Ceil(dualSum - Tolerance))
}

func (s *coverSearch) branch() {
	element, lowerBound := s.selectElement()
	if len(s.chosen)+lowerBound >= len(s.best) {
		return
	} else if element < 0 {
		s.best = append(s.best[:0], s.chosen...)
		return
	}
	start := len(s.candidates)
	s.candidates = append(s.candidates, s.setsOf[element]...)
	sets := s.candidates[start:]
	slices.SortStableFunc(sets, func(a, b int32) int { return int(s.gains[b] - s.gains[a]) })
	s.ticks += work.Ticks(8 * len(sets))
	for i, set := range sets {
		if s.ticks > s.budget || len(s.chosen)+lowerBound >= len(s.best) || i > 0 && s.gains[set] == 1 {
			break
		}
		s.chosen = append(s.chosen, set)
		s.updateCover(set, 1)
		s.branch()
		s.updateCover(set, -1)
		s.chosen = s.chosen[:len(s.chosen)-1]
	}
	s.candidates = s.candidates[:start]
}

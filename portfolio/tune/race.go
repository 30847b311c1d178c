package tune

import "gonum.org/v1/gonum/floats"

// race compares candidates with an incumbent on a growing prefix of a list of items, such as graphs. It is SMAC's
// intensification (Hutter, Hoos and Leyton-Brown, 2011).
type race struct {
	// evaluate returns a candidate's score on each of the items from start to end. Higher is better.
	evaluate func(candidate, start, end int) ([]float64, error)

	incumbent int
	scores    [][]float64 // by candidate and item
}

func (r *race) extendScores(candidate, itemCount int) error {
	if start := len(r.scores[candidate]); start < itemCount {
		scores, err := r.evaluate(candidate, start, itemCount)
		r.scores[candidate] = append(r.scores[candidate], scores...)
		return err
	}
	return nil
}

// addChallenger races the next candidate on up to itemCount items, which must not decrease between calls. The number
// of its items doubles until it falls behind the incumbent. It becomes the incumbent if it is ahead on all of them.
func (r *race) addChallenger(itemCount int) error {
	challenger := len(r.scores)
	r.scores = append(r.scores, nil)
	if err := r.extendScores(r.incumbent, itemCount); err != nil || challenger == r.incumbent {
		return err
	}
	for count := min(2, itemCount); ; count = min(2*count, itemCount) {
		if err := r.extendScores(challenger, count); err != nil {
			return err
		}
		lead := r.computeLead(challenger)
		if lead > 0 && count == itemCount {
			r.incumbent = challenger
		}
		if lead < 0 || count == itemCount {
			return nil
		}
	}
}

// computeLead returns the mean difference between the scores of candidate and the incumbent, on the candidate's items.
func (r *race) computeLead(candidate int) float64 {
	scores := r.scores[candidate]
	return (floats.Sum(scores) - floats.Sum(r.scores[r.incumbent][:len(scores)])) / float64(len(scores))
}

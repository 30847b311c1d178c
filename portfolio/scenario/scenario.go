// Package scenario holds the data of algorithm selection: solver runtimes and instance features, with PAR-2 scores,
// baselines and cross-validation folds. Package bench/scenarioio reads and writes them.
package scenario

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Status is the ASlib run status.
type Status string

// The statuses that Satchel writes. ASlib also has not_applicable.
const (
	OK      Status = "ok"
	Timeout Status = "timeout"
	Memout  Status = "memout"
	Crash   Status = "crash"
	Other   Status = "other"
)

// Run is the result of one solver on one instance.
type Run struct {
	Seconds float64 `json:"seconds"`
	Status  Status  `json:"status"`
	// Repetitions has the individual runs if there are several. Status is then OK if more than half of them solved the
	// instance, and Seconds is the mean time of those.
	Repetitions []Run `json:"-"`
}

// Samples returns the repetitions of r, or r itself if it was not repeated.
func (r Run) Samples() []Run {
	if len(r.Repetitions) > 0 {
		return r.Repetitions
	}
	return []Run{r}
}

// CombineRepetitions returns the Run that represents one or more repetitions.
func (s *Scenario) CombineRepetitions(repetitions []Run) Run {
	if len(repetitions) == 1 {
		return repetitions[0]
	}
	combined := Run{Seconds: s.Cutoff, Status: Timeout, Repetitions: repetitions}
	solvedCount, solvedSeconds := 0, 0.0
	for _, r := range repetitions {
		if s.IsSolved(r) {
			solvedCount, solvedSeconds = solvedCount+1, solvedSeconds+r.Seconds
		} else if r.Status != OK {
			combined.Status = r.Status
		}
	}
	if 2*solvedCount > len(repetitions) {
		combined.Seconds, combined.Status = solvedSeconds/float64(solvedCount), OK
	}
	return combined
}

// Instance holds the runs and features of one problem instance.
type Instance struct {
	Name, Family string
	Runs         []Run     // by solver
	Features     []float64 // NaN where missing
	Folds        []int     // one-based fold for each repetition of the scenario's cross-validation
	Years        []int     // the years of the competitions that used the instance, if known
	FeatureCost  float64   // seconds needed to compute Features
	Presolved    bool      // computing Features solves the instance
}

// Scenario has a run for every pair of a solver and an instance.
type Scenario struct {
	Name      string
	Cutoff    float64 // seconds
	Solvers   []string
	Features  []string
	Instances []*Instance
	Warnings  []string // the rows and columns that the reader skipped
}

// IgnoreFeatureCosts clears FeatureCost and Presolved of every instance.
func (s *Scenario) IgnoreFeatureCosts() {
	for _, in := range s.Instances {
		in.FeatureCost, in.Presolved = 0, false
	}
}

// IsSolved reports whether r has status OK and took less than the cutoff.
func (s *Scenario) IsSolved(r Run) bool { return r.Status == OK && r.Seconds < s.Cutoff }

// PAR2 returns a run's time, or twice the cutoff if it did not solve its instance, averaged over repetitions.
func (s *Scenario) PAR2(r Run) float64 {
	if len(r.Repetitions) > 0 {
		var sum float64
		for _, repetition := range r.Repetitions {
			sum += s.PAR2(repetition)
		}
		return sum / float64(len(r.Repetitions))
	}
	if s.IsSolved(r) {
		return r.Seconds
	}
	return 2 * s.Cutoff
}

// Filter returns a scenario with the instances whose index satisfies keep. It shares them with s.
func (s *Scenario) Filter(keep func(index int) bool) *Scenario {
	subset := *s
	subset.Instances = nil
	for i, in := range s.Instances {
		if keep(i) {
			subset.Instances = append(subset.Instances, in)
		}
	}
	return &subset
}

// WithSolvers returns a copy of s with only the named solvers, in the order of names.
func (s *Scenario) WithSolvers(names []string) (*Scenario, error) {
	subset := *s
	subset.Solvers, subset.Instances = names, nil
	columns := make([]int, len(names))
	for i, name := range names {
		columns[i] = slices.Index(s.Solvers, name)
		if columns[i] < 0 || slices.Index(names, name) < i {
			return nil, fmt.Errorf("solver %q is repeated, or not one of %q", name, s.Solvers)
		}
	}
	for _, in := range s.Instances {
		row := *in
		row.Runs = nil
		for _, column := range columns {
			row.Runs = append(row.Runs, in.Runs[column])
		}
		subset.Instances = append(subset.Instances, &row)
	}
	return &subset, nil
}

// SelectFeatures keeps only the named features, in the order of names.
func (s *Scenario) SelectFeatures(names []string) error {
	if slices.Equal(names, s.Features) {
		return nil
	}
	columns := make([]int, len(names))
	for i, name := range names {
		columns[i] = slices.Index(s.Features, name)
		if columns[i] < 0 {
			return fmt.Errorf("feature %q is missing", name)
		}
	}
	for _, in := range s.Instances {
		values := make([]float64, len(columns))
		for i, column := range columns {
			values[i] = in.Features[column]
		}
		in.Features = values
	}
	s.Features = names
	return nil
}

// ComputeScore returns the PAR-2 score of running the solver that choose returns for each instance.
func (s *Scenario) ComputeScore(choose func(*Instance) int) (score float64) {
	for _, in := range s.Instances {
		score += s.PAR2(in.Runs[choose(in)])
	}
	return score / float64(max(len(s.Instances), 1))
}

// ComputeSolverScores returns each solver's PAR-2 score.
func (s *Scenario) ComputeSolverScores() []float64 {
	scores := make([]float64, len(s.Solvers))
	for solver := range scores {
		scores[solver] = s.ComputeScore(func(*Instance) int { return solver })
	}
	return scores
}

// SingleBest returns the index of the single best solver (SBS), which has the lowest PAR-2 score.
func (s *Scenario) SingleBest() int {
	scores := s.ComputeSolverScores()
	return slices.Index(scores, slices.Min(scores))
}

// VirtualBest returns the virtual best solver (VBS), which chooses the fastest solver for each instance. Ties are
// broken by the number of solved instances in s, and then by name.
func (s *Scenario) VirtualBest() func(*Instance) int {
	solved := make([]int, len(s.Solvers))
	for _, in := range s.Instances {
		for solver, r := range in.Runs {
			if s.IsSolved(r) {
				solved[solver]++
			}
		}
	}
	return func(in *Instance) (best int) {
		for solver, r := range in.Runs {
			order := cmp.Or(cmp.Compare(s.PAR2(r), s.PAR2(in.Runs[best])), solved[best]-solved[solver])
			if cmp.Or(order, cmp.Compare(s.Solvers[solver], s.Solvers[best])) < 0 {
				best = solver
			}
		}
		return best
	}
}

// FamilyBest returns the family best solver (FBS), which chooses the solver with the lowest score on the instance's
// family in s, after MergeSmallFamilies(minFamilySize).
func (s *Scenario) FamilyBest(minFamilySize int) func(*Instance) int {
	merged, bestByFamily, bestByLabel := s.MergeSmallFamilies(minFamilySize), map[string]int{}, map[string]int{}
	for _, family := range merged.SplitByFamily() {
		bestByFamily[family.Name] = family.SingleBest()
	}
	for i, in := range s.Instances {
		bestByLabel[in.Family] = bestByFamily[merged.Instances[i].Family]
	}
	return func(in *Instance) int { return bestByLabel[in.Family] }
}

// TimingNoise returns the assumed measurement error of a PAR-2 cost: 10 ms plus 5% if the run solved its instance.
func (s *Scenario) TimingNoise(cost float64) float64 {
	if cost >= s.Cutoff {
		return 0
	}
	return 0.01 + 0.05*cost
}

// Gap is the difference between the PAR-2 scores of the SBS and the VBS.
type Gap struct {
	SBS, VBS float64
	Noise    float64 // the mean TimingNoise of the VBS's runs
}

// Closure returns (SBS - score) / (SBS - VBS). It returns NaN if the gap is within Noise, or if an error of Noise
// in the gap would change the result by about 1 (100 percentage points) or more.
func (g Gap) Closure(score float64) float64 {
	gap := g.SBS - g.VBS
	closure := (g.SBS - score) / gap
	if !(gap > 1e-9*g.SBS && gap > g.Noise*max(1, math.Abs(closure))) {
		return math.NaN()
	}
	return closure
}

// FormatFeatures formats values as decimal numbers, and each NaN as the string in the parameter missing.
func FormatFeatures(values []float64, missing string) []string {
	cells := slices.Repeat([]string{missing}, len(values))
	for i, value := range values {
		if !math.IsNaN(value) {
			cells[i] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return cells
}

package bench

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/satchel/satchel/solvers"
)

// A measurement depends on one run alone. A verdict also depends on the other runs and on the known costs, which
// may change, so it is recomputed whenever a campaign is read or written. A refuted run has the status Wrong,
// and its note starts with the measured status and note.

const (
	refutedByKnownModel = "refuted by the known model"
	refutedByOtherModel = "refuted by the model of "
	beatsKnownOptimum   = "a valid model beats the known optimum"
)

// deriveVerdicts returns a copy of measurements in which a run has the status Wrong if another run's model or a
// known cost of the same instance refutes its claim.
func deriveVerdicts(measurements []Run, instances []Instance) []Run {
	type model struct {
		cost        uint64
		description string
	}
	bestModels, knownOptima := map[string]model{}, map[string]uint64{}
	for _, in := range instances {
		if in.Known != nil && in.Known.Cost != solvers.Infinity {
			bestModels[in.Name] = model{in.Known.Cost, refutedByKnownModel}
		}
		if in.Known != nil && in.Known.Optimal {
			knownOptima[in.Name] = in.Known.Cost
		}
	}
	for _, r := range measurements {
		if best, exists := bestModels[r.Instance]; r.HasModel && (!exists || r.Cost < best.cost) {
			bestModels[r.Instance] = model{r.Cost, refutedByOtherModel + r.Solver}
		}
	}
	runs := slices.Clone(measurements)
	for i, r := range runs {
		switch best, exists := bestModels[r.Instance]; {
		case !exists || r.Status == Wrong:
		case r.Status == Unsatisfiable || r.Status == Optimum && r.Cost > best.cost || r.LowerBound > best.cost:
			runs[i].markRefuted(best.description + ", of cost " + r.Units.Format(best.cost))
		case r.HasModel && r.Cost < knownOptima[r.Instance]:
			runs[i].markRefuted(beatsKnownOptimum + ": the instance or the table of known costs is wrong")
		}
	}
	return runs
}

func (r *Run) markRefuted(reason string) {
	measurement := "measured " + string(r.Status)
	if r.Note != "" {
		measurement += fmt.Sprintf(" %q", r.Note)
	}
	r.Status, r.Note = Wrong, measurement+"; "+reason
}

// restoreMeasurements reverts stored runs to their measured status. A verdict from a known cost is kept if m lacks the
// instance, since it could not be derived again.
func restoreMeasurements(runs []Run, traces []Trace, m *manifest) {
	notePattern := regexp.MustCompile(`^measured (\w+)(?: ("(?:[^"\\]|\\.)*"))?; `)
	hasInstance, lastPoints := map[string]bool{}, map[runKey]Point{}
	for _, in := range m.Instances {
		hasInstance[in.Name] = true
	}
	for _, t := range traces {
		lastPoints[t.key()] = t.Points[len(t.Points)-1]
	}
	for i, r := range runs {
		if r.Status != Wrong {
			continue
		}
		match, reason := notePattern.FindStringSubmatch(r.Note), r.Note
		if match != nil {
			reason = r.Note[len(match[0]):]
		}
		usesKnownCost := strings.HasPrefix(reason, refutedByKnownModel) || strings.HasPrefix(reason, beatsKnownOptimum)
		switch {
		case !strings.HasPrefix(reason, refutedByOtherModel) && (!usesKnownCost || !hasInstance[r.Instance]):
		case match == nil:
			runs[i].Status, runs[i].Note = inferMeasuredStatus(r, lastPoints[r.key()], m.Limits.Cores), ""
		case Status(match[1]).isValid():
			runs[i].Status = Status(match[1])
			runs[i].Note, _ = strconv.Unquote(match[2]) // "" if there was no note
		}
	}
}

// inferMeasuredStatus returns the measured status of a refuted run whose note has only the reason, as earlier
// versions wrote it. It returns the weakest status that explains the verdict and the run's last bounds.
func inferMeasuredStatus(r Run, lastPoint Point, cores int) Status {
	refutingCost, err := strconv.ParseUint(r.Note[strings.LastIndexByte(r.Note, ' ')+1:], 10, 64)
	statusWasRefuted := err == nil && r.LowerBound <= refutingCost
	// The trace of an optimal run ends with a lower bound that equals its cost.
	areBoundsEqual := max(r.LowerBound, lastPoint.LowerBound) == r.Cost
	isWithinLimit := r.Wall < r.Limit && r.CPU <= r.Limit*time.Duration(max(cores, 1))
	switch {
	case r.HasModel && (statusWasRefuted || areBoundsEqual && isWithinLimit):
		return Optimum
	case r.HasModel:
		return Feasible
	case statusWasRefuted:
		return Unsatisfiable
	}
	return Timeout
}

package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/solvers"
)

// KnownCost is the cost of a model that is known to exist, or math.MaxUint64 if none exists.
type KnownCost struct {
	Cost    uint64 `json:"cost"`
	Optimal bool   `json:"optimal"`
	// Value is the cost as a decimal number in the units of the instance's file. If Value is empty, Cost is in the file's
	// units. Once the instance has a run, Campaign.Run and Load set Cost to Value in the units of Run.Cost.
	Value string `json:"value,omitempty"`
}

// convertKnownCost returns in.Known with a Cost in the given units.
func (in Instance) convertKnownCost(units wcnf.Units) (*KnownCost, error) {
	known := in.Known
	if known == nil || known.Value == "" && (known.Cost == solvers.Infinity || units == wcnf.Units{}) {
		return known, nil
	}
	value := cmp.Or(known.Value, strconv.FormatUint(known.Cost, 10))
	cost, err := parseReportedCost(units, value)
	if err != nil {
		return nil, fmt.Errorf("%s: the known %w", in.Path, err)
	}
	return &KnownCost{cost, known.Optimal, value}, nil
}

// convertKnownCosts converts the known cost of each instance that has a run to the units of that run. It removes
// those that it cannot convert, and returns their errors.
func convertKnownCosts(instances []Instance, runs []Run) error {
	unitsByInstance := map[string]wcnf.Units{}
	for _, r := range runs {
		unitsByInstance[r.Instance] = r.Units
	}
	var errs []error
	for i, in := range instances {
		if units, hasRun := unitsByInstance[in.Name]; hasRun {
			known, err := in.convertKnownCost(units)
			instances[i].Known, errs = known, append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// AttachKnownCosts sets Known from a CSV file with the columns path, best_cost or published_width, and is_optimal.
// Paths are relative to that file, and match an instance if they lead to the same file. A cost is a number in the
// units of the instance, empty, or "unsatisfiable".
func AttachKnownCosts(instances []Instance, file string) error {
	t, err := csvutil.Load(file)
	if err != nil {
		return err
	}
	pathColumn, optimalColumn := csvutil.FindColumn(t.Header, "path"), csvutil.FindColumn(t.Header, "is_optimal")
	costColumn := csvutil.FindColumn(t.Header, "best_cost", "published_width")
	if min(pathColumn, costColumn, optimalColumn) < 0 {
		return t.WrapError(t.HeaderLine,
			errors.New("expected the columns path, best_cost or published_width, and is_optimal"))
	}
	indexByFile := fileIndex[int]{}
	for i, in := range instances {
		if info, err := os.Stat(in.Path); err == nil {
			indexByFile.add(info, i)
		}
	}
	knownCosts, lines := make([]*KnownCost, len(instances)), map[int]int{}
	hasMatch := false
	for _, row := range t.Rows {
		_, info, err := statRelative(file, row.Cells[pathColumn])
		if err != nil {
			continue // a table may cover more files than are present
		}
		i, isInstance := indexByFile.get(info)
		hasMatch = hasMatch || isInstance
		if !isInstance || row.Cells[costColumn] == "" {
			continue
		}
		known, err := parseKnownCost(t, row.Cells[costColumn], row.Cells[optimalColumn])
		if err == nil && knownCosts[i] != nil && *knownCosts[i] != known {
			err = fmt.Errorf("contradicts line %d, which refers to the same file", lines[i])
		}
		if err != nil {
			return t.WrapError(row.Line, err)
		}
		knownCosts[i], lines[i] = &known, row.Line
	}
	if !hasMatch {
		return fmt.Errorf("%s: has a cost for none of the instances; its paths are relative to its own directory", file)
	}
	for i := range instances {
		instances[i].Known = knownCosts[i]
	}
	return nil
}

func parseKnownCost(t *csvutil.Table, costCell, optimalCell string) (known KnownCost, err error) {
	switch strings.ToLower(optimalCell) {
	case "1", "1.0", "t", "true", "yes":
		known.Optimal = true
	case "0", "0.0", "f", "false", "no":
	default:
		return known, fmt.Errorf("expected 0 or 1 for is_optimal, found %q", optimalCell)
	}
	if strings.EqualFold(costCell, string(Unsatisfiable)) {
		known.Cost = solvers.Infinity
		return known, nil
	}
	if known.Value, err = t.NormalizeNumber(costCell); err != nil {
		return known, err
	}
	if cost, err := (wcnf.Units{}).Parse(known.Value); err == nil {
		known.Cost, known.Value = cost, ""
	}
	return known, nil
}

package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/portfolio/scenario"
)

// Results is a campaign as it is stored.
type Results struct {
	Name      string
	Runs      []Run
	Traces    []Trace
	Instances []Instance // empty if the directory has no campaign.json
	WallTime  bool       // runs had several cores, so scores use wall time

	Dir string // "" for an ASlib scenario

	imported *scenario.Scenario
}

// Load reads a campaign's directory (even while it runs), a runs.csv file, or an ASlib scenario. It derives the
// verdicts of the runs from their measurements and the known costs in campaign.json.
func Load(source string) (*Results, error) {
	if scenarioio.IsASlib(source) {
		return loadScenario(source)
	}
	dir, file := source, filepath.Join(source, runsFile)
	if info, err := os.Stat(source); err == nil && !info.IsDir() {
		dir, file = filepath.Dir(source), source
	}
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: found neither a campaign (%s) nor an ASlib scenario (description.txt)",
			source, runsFile)
	}
	data := campaignData{manifest: new(manifest)}
	var err error
	if filepath.Base(file) == runsFile {
		data, err = readCampaign(dir)
	} else {
		data.measurements, err = ReadRuns(file)
		restoreMeasurements(data.measurements, nil, data.manifest)
	}
	if err != nil {
		return nil, err
	}
	r := &Results{
		Name: filepath.Base(canonicalizePath(dir)), Traces: data.traces, WallTime: data.manifest.Limits.Cores > 1, Dir: dir,
	}
	r.Runs, r.Instances = data.deriveResults()
	return r, nil
}

// Seconds returns the time of run that scores use: wall time if r.WallTime is set, and otherwise CPU time.
func (r *Results) Seconds(run Run) float64 {
	if r.WallTime {
		return run.Wall.Seconds()
	}
	return run.CPU.Seconds()
}

// Grid returns the runs by instance and then by solver, both sorted by name. It omits the instances that lack a run
// of some solver, and counts them.
func (r *Results) Grid() (grid [][]Run, unfinished int) {
	columns := indexNames(r.Runs, func(run Run) string { return run.Solver })
	rows := indexNames(r.Runs, func(run Run) string { return run.Instance })
	counts := make([]int, len(rows))
	for _, run := range r.Runs {
		counts[rows[run.Instance]]++
	}
	grid = make([][]Run, len(rows))
	for _, run := range r.Runs {
		if i := rows[run.Instance]; counts[i] >= len(columns) {
			if grid[i] == nil {
				grid[i] = make([]Run, len(columns))
			}
			grid[i][columns[run.Solver]] = run
		}
	}
	grid = slices.DeleteFunc(grid, func(row []Run) bool { return row == nil || slices.Contains(row, Run{}) })
	return grid, len(rows) - len(grid)
}

// indexNames returns the index of each distinct name in sorted order.
func indexNames(runs []Run, name func(Run) string) map[string]int {
	indexes := map[string]int{}
	for _, run := range runs {
		indexes[name(run)] = 0
	}
	for index, name := range slices.Sorted(maps.Keys(indexes)) {
		indexes[name] = index
	}
	return indexes
}

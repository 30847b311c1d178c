package bench

import (
	"slices"
	"strconv"
	"time"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/csvutil"
)

// Status is the outcome of a run.
type Status string

// The outcomes of a run.
const (
	Optimum       Status = "optimum"       // a valid model, claimed optimal within the time limit and not refuted
	Unsatisfiable Status = "unsatisfiable" // claimed within the time limit and not refuted
	Feasible      Status = "feasible"      // a valid model
	Timeout       Status = "timeout"       // no answer
	OutOfMemory   Status = "out_of_memory" // exceeded the memory limit, or failed to allocate memory
	Crash         Status = "crash"         // no answer, and an abnormal exit
	Wrong         Status = "wrong"         // an invalid model or a refuted claim
)

func (s Status) isValid() bool {
	return slices.Contains([]Status{Optimum, Unsatisfiable, Feasible, Timeout, OutOfMemory, Crash, Wrong}, s)
}

// Run is the result of one solver on one instance.
type Run struct {
	Instance, Solver string
	Status           Status
	HasModel         bool
	Cost             uint64 // cost of the verified model, if HasModel
	LowerBound       uint64
	CPU, Wall, Limit time.Duration
	PeakMemory       uint64 // bytes; 0 if unknown
	Note             string
	// Units converts Cost and LowerBound to values of the instance's objective. It is the identity for graphs and
	// for WCNF files with integer weights.
	Units wcnf.Units `json:",omitzero"`
}

// Solved reports whether the run proved optimality or unsatisfiability.
func (r Run) Solved() bool { return r.Status == Optimum || r.Status == Unsatisfiable }

// runKey identifies a run within its campaign.
type runKey struct{ instance, solver string }

func (r Run) key() runKey { return runKey{r.Instance, r.Solver} }

func getRunsColumns() []string {
	return []string{
		"instance", "solver", "status", "cost", "lower_bound", "cpu_s", "wall_s", "limit_s", "peak_kib", "note",
	}
}

func formatRuns(runs ...Run) []row {
	rows := make([]row, len(runs))
	for i, r := range runs {
		rows[i] = row{units: r.Units, cells: []string{
			csvutil.Escape(r.Instance), csvutil.Escape(r.Solver), string(r.Status),
			formatOptionalCost(r.Units, r.Cost, r.HasModel), r.Units.Format(r.LowerBound),
			formatSeconds(r.CPU), formatSeconds(r.Wall), formatSeconds(r.Limit),
			strconv.FormatUint(r.PeakMemory>>10, 10), csvutil.Escape(r.Note),
		}}
	}
	return rows
}

// ReadRuns reads the runs.csv file at path. Unlike Load, it does not recompute the statuses. It omits a truncated
// last row.
func ReadRuns(path string) (runs []Run, err error) {
	err = readJournal(path, getRunsColumns(), func(p *cellParser, cells []string) {
		r := Run{
			Instance: csvutil.Unescape(cells[0]), Solver: csvutil.Unescape(cells[1]), Status: Status(cells[2]),
			LowerBound: p.parseCost(cells[4]),
			CPU:        p.parseSeconds(cells[5]), Wall: p.parseSeconds(cells[6]), Limit: p.parseSeconds(cells[7]),
			PeakMemory: p.parseUint(cells[8]) << 10, Note: csvutil.Unescape(cells[9]), Units: p.units,
		}
		r.Cost, r.HasModel = p.parseOptionalCost(cells[3])
		p.expect(r.Status.isValid(), "a status", cells[2])
		runs = append(runs, r)
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

package bench

import (
	"time"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/csvutil"
)

// Point holds the bounds that a solver had reported at time At. Only the cost of a run's last point is verified.
type Point struct {
	At         time.Duration // wall time
	LowerBound uint64
	HasModel   bool
	Cost       uint64
}

// Trace is the bounds of one run over time.
type Trace struct {
	Instance, Solver string
	Points           []Point
	Units            wcnf.Units // as in Run
}

func (t Trace) key() runKey { return runKey{t.Instance, t.Solver} }

// appendPoint appends p, and drops the last point if its predecessor is within about 2% of p.At. The number of
// points is therefore logarithmic in the duration of the run.
func appendPoint(points []Point, p Point) []Point {
	if n := len(points); n >= 2 && p.At-points[n-2].At < p.At/50+time.Millisecond {
		points = points[:n-1]
	}
	return append(points, p)
}

func getBoundsColumns() []string {
	return []string{"instance", "solver", "wall_s", "lower_bound", "cost"}
}

func formatTraces(traces ...Trace) (rows []row) {
	for _, t := range traces {
		for _, p := range t.Points {
			rows = append(rows, row{units: t.Units, cells: []string{
				csvutil.Escape(t.Instance), csvutil.Escape(t.Solver), formatSeconds(p.At),
				t.Units.Format(p.LowerBound), formatOptionalCost(t.Units, p.Cost, p.HasModel),
			}})
		}
	}
	return rows
}

func readTraces(path string) (traces []Trace, err error) {
	err = readJournal(path, getBoundsColumns(), func(p *cellParser, cells []string) {
		key := runKey{csvutil.Unescape(cells[0]), csvutil.Unescape(cells[1])}
		if n := len(traces); n == 0 || traces[n-1].key() != key {
			traces = append(traces, Trace{Instance: key.instance, Solver: key.solver, Units: p.units})
		}
		point, last := Point{At: p.parseSeconds(cells[2]), LowerBound: p.parseCost(cells[3])}, &traces[len(traces)-1]
		point.Cost, point.HasModel = p.parseOptionalCost(cells[4])
		last.Points = append(last.Points, point)
	})
	return traces, err
}

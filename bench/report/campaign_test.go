package report_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/encode/format"
)

// newResults has a run for each entry of times. A time of 10 is a timeout, and a cost of 0 means no model.
func newResults(solvers []string, times map[string][]float64, costs map[string][]uint64) *bench.Results {
	r := &bench.Results{Name: "test"}
	for instance, row := range times {
		for i, seconds := range row {
			run := bench.Run{Instance: instance, Solver: solvers[i], Status: bench.Optimum}
			run.CPU, run.Limit = time.Duration(seconds*1e9), 10*time.Second
			if seconds >= 10 {
				run.Status = bench.Timeout
			}
			if costs != nil {
				run.Cost, run.HasModel = costs[instance][i], costs[instance][i] > 0
				points := []bench.Point{{At: run.CPU, HasModel: true, Cost: run.Cost}}
				r.Traces = append(r.Traces, bench.Trace{Instance: instance, Solver: run.Solver, Points: points})
			}
			r.Runs = append(r.Runs, run)
		}
	}
	return r
}

func TestCampaignComputesBaselinesAndGapClosure(t *testing.T) {
	c, err := report.NewCampaign(newResults([]string{"a", "b", "c"}, map[string][]float64{
		"x/1": {1, 10, 2}, "x/2": {3, 1, 2}, "y/1": {10, 2, 3}, "y/2": {4, 2, 5}, "y/3": {1},
	}, nil), report.Options{MinFamilySize: 2})
	if err != nil {
		t.Fatal(err)
	}
	if c.SingleBest != "c" || c.SBS != 3 || c.VBS != 1.5 || c.FBS != 2 || c.Unfinished != 1 ||
		c.Families[0].Name != "y" || c.Families[0].Q != 6 {
		t.Errorf("got %+v, expected SBS 3 (c), VBS 1.5, FBS 2, 1 unfinished, and family y with Q 6", c)
	}
	// Without c, the SBS is 6.25 and the VBS 1.5.
	if math.Abs(*c.GapClosure["c"]-3.25/4.75) > 1e-9 || math.Abs(*c.GapClosure["FBS"]-2.0/3) > 1e-9 {
		t.Errorf("got gap closures %v, expected 3.25/4.75 for c and 2/3 for the FBS", c.GapClosure)
	}
}

func TestNoGapClosureWithinNoise(t *testing.T) {
	c, err := report.NewCampaign(newResults([]string{"a", "b", "slow"}, map[string][]float64{
		"1": {0.004, 0.005, 10}, "2": {0.005, 0.004, 1},
	}, nil), report.Options{})
	var text strings.Builder
	if err = errors.Join(err, c.Page().WriteText(&text)); err != nil {
		t.Fatal(err)
	}
	if closure, listed := c.GapClosure["slow"]; closure != nil || !listed || !strings.Contains(text.String(), "FBS: n/a") {
		t.Errorf("got gap closures %v, expected nil and n/a in:\n%s", c.GapClosure, &text)
	}
}

func TestWidthGainsAreRelativeToMinFill(t *testing.T) {
	timeouts := []float64{10, 10, 10}
	times := map[string][]float64{"1.gr": timeouts, "2.gr": timeouts, "3.gr": timeouts}
	c, err := report.NewCampaign(newResults([]string{"a", "b", "min-fill"}, times,
		map[string][]uint64{"1.gr": {7, 9, 10}, "2.gr": {6, 4, 5}, "3.gr": {8, 0, 0}}), report.Options{})
	expected := &report.Widths{
		Baseline: "min-fill", Graphs: 2,
		VirtualBest: report.Gain{Solver: "virtual best", Sum: 4, Improved: 2, Narrowest: 3},
		Solvers: []report.Gain{
			{Solver: "a", Sum: 3, Improved: 1, Narrowest: 2}, {Solver: "b", Sum: 2, Improved: 2, Narrowest: 1},
			{Solver: "min-fill"},
		},
	}
	if err != nil || !reflect.DeepEqual(c.Widths, expected) {
		t.Errorf("got %+v, error %v; expected %+v", c.Widths, err, expected)
	}
}

func TestWidthsOfGraphsWithAnExplicitFormat(t *testing.T) {
	r := newResults([]string{"a", "b"}, map[string][]float64{"g": {10, 10}}, map[string][]uint64{"g": {7, 9}})
	graphFormat, _ := format.ByExtension("g.gr")
	r.Instances = []bench.Instance{{Name: "g", Format: graphFormat}}
	if c, err := report.NewCampaign(r, report.Options{}); err != nil || c.Widths == nil || c.Widths.VirtualBest.Sum != 2 {
		t.Errorf("got %+v, error %v; expected a virtual best TΣ of 2", c, err)
	}
}

func TestNamesAreEscaped(t *testing.T) {
	const name = "<script>\"&$x$\x1b[2J"
	r := newResults([]string{name, "b"}, map[string][]float64{name + "/1.gr": {0, 10}, "y/1.gr": {1, 2}},
		map[string][]uint64{name + "/1.gr": {1, 2}, "y/1.gr": {3, 3}})
	c, err := report.NewCampaign(r, report.Options{})
	var terminal strings.Builder
	dir := t.TempDir()
	if err = errors.Join(err, c.Page().Save(dir), c.Page().WriteText(&terminal)); err != nil {
		t.Fatal(err)
	}
	html, _ := os.ReadFile(filepath.Join(dir, "report.html"))
	all := string(html) + strings.ReplaceAll(terminal.String(), "<script>", "")
	if strings.Contains(all, "<script") || strings.Contains(all, "\x1b") || !strings.Contains(all, "&lt;script&gt;") {
		t.Errorf("got an unescaped %q, expected it escaped in the HTML and terminal output", name)
	}
	plots, _ := filepath.Glob(filepath.Join(dir, "*.svg"))
	for _, path := range plots {
		svg, _ := os.ReadFile(path)
		if err := xml.Unmarshal(svg, new(struct{})); err != nil || strings.Contains(string(svg), "<script") {
			t.Errorf("%s: got XML error %v, expected valid XML without a script element", path, err)
		}
		if strings.Count(string(svg), "<text textLength=") != strings.Count(string(svg), "</text>") {
			t.Errorf("%s: got a text element without textLength, expected that attribute on each", path)
		}
	}
	if len(plots) != 4 || strings.Count(string(html), `src="data:image/svg`) != 4 {
		t.Errorf("got plots %v, expected 4, all embedded in the page", plots)
	}
}

func BenchmarkReportOn100000Runs(b *testing.B) {
	rng, times, costs := rand.New(rand.NewPCG(1, 1)), map[string][]float64{}, map[string][]uint64{}
	for i := range 100_000 {
		name := fmt.Sprintf("family%d/%d.wcnf", i/10%100, i/10)
		times[name], costs[name] = append(times[name], math.Exp(2*rng.NormFloat64())), append(costs[name], rng.Uint64N(100))
	}
	r := newResults(strings.Split("a b c d e f g h i j", " "), times, costs)
	for b.Loop() {
		c, err := report.NewCampaign(r, report.Options{})
		p := c.Page()
		if err = errors.Join(err, p.WriteText(io.Discard), p.Save(b.TempDir())); err != nil {
			b.Fatal(err)
		}
	}
}

// Package report formats campaign results, selectors and configuration pools as tables and plots.
package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/scenario"
)

// Options adjusts a campaign's report.
type Options struct {
	// MinFamilySize is the minSize of scenario.MergeSmallFamilies.
	MinFamilySize int
	// FamiliesFile, if set, is a CSV file with the columns instance and family.
	FamiliesFile string
	// Baseline is the solver whose widths are the reference for TΣ and T#. The default is "min-fill" if the campaign
	// has it, and otherwise the maximum width found for each graph.
	Baseline string
}

// Campaign holds the statistics of a campaign.
type Campaign struct {
	bench.Summary
	Unfinished int     `json:"unfinished"` // instances omitted because some solver has no run on them
	SingleBest string  `json:"single_best"`
	SBS        float64 `json:"sbs"`
	VBS        float64 `json:"vbs"`
	FBS        float64 `json:"fbs"`
	// GapClosure has an entry for each solver and for "FBS". A value is nil if the gap is within timing noise.
	GapClosure map[string]*float64 `json:"gap_closure"`
	Families   []Family            `json:"families"`
	Widths     *Widths             `json:"widths,omitempty"`

	results    *bench.Results
	scenario   *scenario.Scenario
	grid       [][]bench.Run
	familyBest func(*scenario.Instance) int
}

// Family holds the scores on one family, as in Table 6.1 of Hummel's thesis.
type Family struct {
	Name  string             `json:"family"`
	Count int                `json:"count"`
	PAR2  map[string]float64 `json:"par2"`
	// Q is the ratio of the highest to the lowest PAR-2 score.
	Q float64 `json:"q"`
}

// minSeconds is the lower clamp for times in a ratio or on a logarithmic axis.
const minSeconds = 0.001

// NewCampaign computes the statistics of a campaign.
func NewCampaign(r *bench.Results, o Options) (*Campaign, error) {
	s, err := r.Scenario()
	if err != nil {
		return nil, err
	}
	if o.FamiliesFile != "" {
		if err := scenarioio.ReadFamilies(s, o.FamiliesFile); err != nil {
			return nil, err
		}
	}
	c := &Campaign{Summary: r.Summary(), results: r, scenario: s, familyBest: s.FamilyBest(o.MinFamilySize)}
	c.grid, c.Unfinished = r.Grid()
	scores := s.ComputeSolverScores()
	c.SingleBest, c.SBS = s.Solvers[s.SingleBest()], slices.Min(scores)
	c.VBS, c.FBS = s.ComputeScore(s.VirtualBest()), s.ComputeScore(c.familyBest)
	// Unlike the summary, the scenario's scores include all repetitions of a run.
	for i, score := range c.Solvers {
		c.Solvers[i].PAR2 = scores[slices.Index(s.Solvers, score.Solver)]
	}
	slices.SortStableFunc(c.Solvers, func(a, b bench.Score) int { return cmp.Compare(a.PAR2, b.PAR2) })
	c.VirtualBest.PAR2 = c.VBS
	c.GapClosure = map[string]*float64{"FBS": omitNaN(computeGap(s, scores, -1).Closure(c.FBS))}
	for solver, name := range s.Solvers {
		c.GapClosure[name] = omitNaN(computeGap(s, scores, solver).Closure(scores[solver]))
	}
	for _, f := range s.MergeSmallFamilies(o.MinFamilySize).SplitByFamily() {
		scores := f.ComputeSolverScores()
		row := Family{Name: f.Name, Count: len(f.Instances), PAR2: map[string]float64{}}
		row.Q = max(slices.Max(scores), minSeconds) / max(slices.Min(scores), minSeconds)
		for solver, score := range scores {
			row.PAR2[s.Solvers[solver]] = score
		}
		c.Families = append(c.Families, row)
	}
	slices.SortStableFunc(c.Families, func(a, b Family) int { return cmp.Compare(b.Q, a.Q) })
	c.Widths, err = newWidths(c.grid, r.Instances, o.Baseline)
	return c, err
}

// computeGap returns the SBS-VBS gap without the solver at index excluded; -1 excludes no solver.
func computeGap(s *scenario.Scenario, scores []float64, excluded int) scenario.Gap {
	gap, count := scenario.Gap{SBS: math.Inf(1)}, float64(len(s.Instances))
	for solver, score := range scores {
		if solver != excluded {
			gap.SBS = min(gap.SBS, score)
		}
	}
	for _, in := range s.Instances {
		minCost := math.Inf(1)
		for solver, r := range in.Runs {
			if solver != excluded {
				minCost = min(minCost, s.PAR2(r))
			}
		}
		gap.VBS, gap.Noise = gap.VBS+minCost/count, gap.Noise+s.TimingNoise(minCost)/count
	}
	return gap
}

func (c *Campaign) getGapClosure(name string) render.Percent {
	if closure := c.GapClosure[name]; closure != nil {
		return render.Percent(*closure)
	}
	return render.Percent(math.NaN())
}

// Page returns the tables and plots.
func (c *Campaign) Page() *render.Page {
	s, timeKind := c.scenario, "CPU"
	if c.results.WallTime {
		timeKind = "wall"
	}
	p := &render.Page{
		Title: "Campaign " + render.QuoteUnprintable(s.Name),
		Lead: fmt.Sprintf("%d solvers on %d instances, with a limit of %g s. Times are %s seconds.",
			len(s.Solvers), len(s.Instances), s.Cutoff, timeKind),
	}
	p.Add(c.buildSolverSection())
	if c.Widths != nil {
		p.Add(c.Widths.buildSection())
	}
	p.Add(render.Section{Title: "Solved over time", Figures: []render.Figure{c.plotCactus()}})
	if len(s.Solvers) > 1 {
		p.Add(render.Section{
			Title: "Against the single best solver", Figures: c.plotScatters(),
			Text: "Each point is an instance. Below the diagonal, the other solver is faster. " +
				"An unsolved instance is plotted at twice the limit.",
		})
	}
	if figure, ok := c.plotAnytimeScores(); ok {
		p.Add(render.Section{
			Title: "Anytime score", Figures: []render.Figure{figure},
			Text: "Computed from the costs that the solvers printed. Only the last cost of each run is verified.",
		})
	}
	p.Add(c.buildFamilySection())
	if failures := c.buildFailureSection(); failures.Table.Rows != nil {
		p.Add(failures)
	}
	return p
}

func (c *Campaign) buildSolverSection() render.Section {
	t := render.NewTable(c.Table())
	t.Header = append(t.Header, "gap closure")
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], render.Cell{Text: "-"})
		if i < len(c.Solvers) {
			t.Rows[i][len(t.Header)-1].Text = c.getGapClosure(c.Solvers[i].Solver).String()
		}
	}
	remark := fmt.Sprintf("SBS %.3f (%s), FBS %.3f, VBS %.3f. Gap closure of the FBS: %v.",
		c.SBS, render.QuoteUnprintable(c.SingleBest), c.FBS, c.VBS, c.getGapClosure("FBS"))
	if c.Unfinished > 0 {
		remark += fmt.Sprintf(" %d instances are omitted because some solver has no run on them.", c.Unfinished)
	}
	return render.Section{
		Title: "Solvers", Table: t, OnTerminal: true, Remark: remark,
		Text: "PAR-2 is the mean time, with twice the limit for an unsolved instance. " +
			"The anytime score is the mean of (best + 1) / (cost + 1). " +
			"SBS, FBS and VBS use the best solver overall, for each family and for each instance. " +
			"A solver's gap closure is (SBS - PAR-2) / (SBS - VBS), with the SBS and VBS of the other solvers; " +
			"it is n/a if that gap is within timing noise.",
	}
}

// maxRows is the maximum number of rows of the family and failure tables.
const maxRows = 500

func (c *Campaign) buildFamilySection() render.Section {
	t := render.Table{Header: []string{"family"}}
	for _, s := range c.Solvers {
		t.Header = append(t.Header, s.Solver)
	}
	t.Header = append(t.Header, "count", "Q")
	for i, f := range c.Families[:min(len(c.Families), maxRows)] {
		row, best := []any{f.Name}, 0
		for j, s := range c.Solvers {
			row = append(row, f.PAR2[s.Solver])
			if f.PAR2[s.Solver] < f.PAR2[c.Solvers[best].Solver] {
				best = j
			}
		}
		t.Add(append(row, f.Count, fmt.Sprintf("%.2f", f.Q))...)
		t.Rows[i][1+best].Best = f.Q > 1
	}
	return render.Section{
		Title: "Families", Table: t, OnTerminal: len(c.Families) > 1 && len(c.Solvers) > 1,
		Remark: describeTruncation(len(c.Families)),
		Text:   "PAR-2 on each family. Q is the ratio of the highest score to the lowest.",
	}
}

func describeTruncation(rowCount int) string {
	if rowCount <= maxRows {
		return ""
	}
	return fmt.Sprintf("These are the first %d of %d rows.", maxRows, rowCount)
}

func (c *Campaign) buildFailureSection() render.Section {
	t, count := render.Table{Header: []string{"instance", "solver", "status", "note"}}, 0
	for _, status := range []bench.Status{bench.Wrong, bench.Crash, bench.OutOfMemory} {
		for _, r := range c.results.Runs {
			if r.Status != status {
				continue
			}
			count++
			if count <= maxRows {
				t.Add(r.Instance, r.Solver, r.Status, r.Note)
			}
		}
	}
	return render.Section{Title: "Faults", Table: t, Remark: describeTruncation(count)}
}

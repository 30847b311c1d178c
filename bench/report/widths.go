package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/render"
)

// Widths compares solvers on graphs by Xia and Szeider's measures TΣ and T#.
type Widths struct {
	Baseline string `json:"baseline"` // a solver, or "" for the maximum width found for each graph
	Graphs   int    `json:"graphs"`   // number of graphs with a baseline width
	Solvers  []Gain `json:"solvers"`  // in descending order of TΣ
	// VirtualBest uses the minimum width found for each graph.
	VirtualBest Gain `json:"virtual_best"`
}

// Gain is one solver's improvement on the baseline.
type Gain struct {
	Solver    string `json:"solver"`
	Sum       uint64 `json:"t_sum"`     // TΣ: the sum of the reductions in width
	Improved  int    `json:"t_count"`   // T#: the number of graphs with a reduction
	Narrowest int    `json:"narrowest"` // number of graphs on which the solver has the minimum width
}

// newWidths returns nil for a campaign without graphs.
func newWidths(grid [][]bench.Run, instances []bench.Instance, baseline string) (*Widths, error) {
	baselineIndex := slices.IndexFunc(grid[0], func(r bench.Run) bool { return r.Solver == cmp.Or(baseline, "min-fill") })
	if baselineIndex < 0 && baseline != "" {
		return nil, fmt.Errorf("the baseline %q is not a solver of this campaign", baseline)
	}
	w := &Widths{VirtualBest: Gain{Solver: "virtual best"}}
	for i, r := range grid[0] {
		w.Solvers = append(w.Solvers, Gain{Solver: r.Solver})
		if i == baselineIndex {
			w.Baseline = r.Solver
		}
	}
	formats := map[string]format.Format{}
	for _, in := range instances {
		formats[in.Name] = in.Format
	}
	byCost := func(a, b bench.Run) int { return cmp.Compare(a.Cost, b.Cost) }
	for _, row := range grid {
		valid := slices.DeleteFunc(slices.Clone(row), func(r bench.Run) bool { return !r.HasModel })
		if len(valid) == 0 || !(bench.Instance{Name: row[0].Instance, Format: formats[row[0].Instance]}).IsGraph() {
			continue
		}
		reference, narrowest := slices.MaxFunc(valid, byCost), slices.MinFunc(valid, byCost)
		if baselineIndex >= 0 {
			reference = row[baselineIndex]
		}
		if reference.HasModel {
			w.Graphs++
		}
		addGain := func(g *Gain, r bench.Run) {
			if r.HasModel && r.Cost == narrowest.Cost {
				g.Narrowest++
			}
			if r.HasModel && reference.HasModel && r.Cost < reference.Cost {
				g.Sum, g.Improved = g.Sum+reference.Cost-r.Cost, g.Improved+1
			}
		}
		for i, r := range row {
			addGain(&w.Solvers[i], r)
		}
		addGain(&w.VirtualBest, narrowest)
	}
	if w.VirtualBest.Narrowest == 0 {
		return nil, nil
	}
	slices.SortStableFunc(w.Solvers, func(a, b Gain) int { return cmp.Compare(b.Sum, a.Sum) })
	return w, nil
}

func (w *Widths) buildSection() render.Section {
	t := render.Table{Header: []string{"solver", "TΣ", "T#", fmt.Sprintf("narrowest of %d", w.VirtualBest.Narrowest)}}
	var names []string
	var sums []float64
	for _, g := range append(slices.Clone(w.Solvers), w.VirtualBest) {
		t.Add(g.Solver, g.Sum, g.Improved, g.Narrowest)
		names, sums = append(names, g.Solver), append(sums, float64(g.Sum))
	}
	return render.Section{
		Title: "Widths", Table: t, OnTerminal: true,
		Figures: []render.Figure{render.NewBarChart("widths", "Total reduction in width", "TΣ", names, sums)},
		Text:    "TΣ is the sum of the reductions in width, and T# the number of graphs with a reduction.",
		Remark: fmt.Sprintf("TΣ and T# are relative to %s, on %d graphs.",
			render.QuoteUnprintable(cmp.Or(w.Baseline, "the widest decomposition")), w.Graphs),
	}
}

package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/selection"
)

// AddStructure adds each hierarchical model's results by group on the first split, and plots of the clusters
// and families, as in the appendix of Hummel's thesis.
func (r *Selectors) AddStructure(ctx context.Context) error {
	split, clustersShown := r.study.Splits[0], false
	for i, name := range r.names {
		settings := r.study.Settings
		settings.Model = name
		switch name {
		case "fp":
			r.details = append(r.details, r.buildFamilyAccuracySection(r.outcomes[i]))
			continue
		case "SBS", "FBS", "VBS", "dsp", "default":
			continue
		}
		m, err := selection.Train(split.Train, settings)
		if err != nil {
			return err
		}
		if m.IsClustered() && !clustersShown {
			trained, err := selection.Evaluate(ctx, []selection.Split{{Train: split.Train, Test: split.Train}},
				func(selection.Split) (selection.Selector, error) { return m.Select, nil })
			if err != nil {
				return err
			}
			r.details, clustersShown = append(r.details, buildClusterSection(m, trained)), true
		}
		if name != "cp" {
			r.details = append(r.details, buildGroupSection(m, filterBySplit(r.outcomes[i], 0)))
		}
	}
	return nil
}

// buildGroupSection returns a table of the groups of m by size, with their test results unless outcomes is nil.
func buildGroupSection(m *selection.Model, outcomes []selection.Outcome) render.Section {
	t := render.Table{Header: []string{"group", "training size", "solver selection"}}
	if outcomes != nil {
		t.Header = append(t.Header, "test size", "accuracy", "gap closure")
	}
	groups := m.Groups()
	slices.SortStableFunc(groups, func(a, b selection.Group) int { return b.Size - a.Size })
	for _, g := range groups {
		row := []any{g.Name, g.Size, cmp.Or(g.Solver, "random forest")}
		if outcomes != nil {
			isInOtherGroup := func(o selection.Outcome) bool { return o.Group != g.Name && len(groups) > 1 }
			groupOutcomes := slices.DeleteFunc(slices.Clone(outcomes), isInOtherGroup)
			metrics := selection.ComputeMetrics(groupOutcomes)
			row = append(row, len(groupOutcomes), render.Percent(metrics.Accuracy), render.Percent(metrics.GapClosure))
		}
		t.Add(row...)
	}
	const text = "The model's groups, and how each chooses its solver. The results are from the first split."
	return render.Section{Title: "Structure of " + m.Name, Table: t, OnTerminal: outcomes == nil, Text: text}
}

func buildClusterSection(m *selection.Model, trained []selection.Outcome) render.Section {
	counts, sizes, groups := map[string][]float64{}, map[string]float64{}, m.Groups()
	for _, o := range trained {
		if counts[o.Instance.Family] == nil {
			counts[o.Instance.Family] = make([]float64, len(groups))
		}
		cluster := slices.IndexFunc(groups, func(g selection.Group) bool { return g.Name == o.Group })
		counts[o.Instance.Family][max(0, cluster)]++
		sizes[o.Instance.Family]++
	}
	families := sortKeysByValue(sizes)
	var names []string
	var totals []float64
	for cluster := range groups {
		total, top := 0.0, families[0]
		for _, family := range families {
			total += counts[family][cluster]
			if counts[family][cluster] > counts[top][cluster] {
				top = family
			}
		}
		names = append(names, fmt.Sprintf("%d: %s, %.0f%%", cluster, top, 100*counts[top][cluster]/math.Max(total, 1)))
		totals = append(totals, total)
	}
	families = families[:min(len(families), 40)]
	var shares [][]float64
	for _, family := range families {
		floats.Scale(1/sizes[family], counts[family])
		shares = append(shares, counts[family])
	}
	const text = "The training instances of the first split, each in its nearest cluster."
	return render.Section{Title: "Clusters and families", Text: text, Figures: []render.Figure{
		render.NewBarChart("cluster-sizes", "Each cluster's size, and its largest family", "instances", names, totals),
		render.NewHeatmap("cluster-families", "The largest families by cluster", "cluster", families, shares),
	}}
}

// Description is the output of "selector show".
type Description struct {
	Model     string         `json:"model"`
	Solvers   []string       `json:"solvers"`
	Cutoff    float64        `json:"cutoff"`
	Features  []string       `json:"features"`
	Instances int            `json:"instances"`
	Families  map[string]int `json:"families"`
	Groups    map[string]int `json:"groups"`
	// Importance has the positive values of selection.Model.ComputeImportance, by feature name.
	Importance map[string]float64 `json:"importance"`

	model *selection.Model
}

// Describe returns the description of a model.
func Describe(m *selection.Model) *Description {
	families := m.TrainingFamilies()
	d := &Description{Model: m.Name, Solvers: m.Solvers, Cutoff: m.Cutoff, Features: m.Features, model: m}
	d.Instances, d.Families = len(families), map[string]int{}
	d.Groups, d.Importance = map[string]int{}, map[string]float64{}
	for _, family := range families {
		d.Families[family]++
	}
	for _, g := range m.Groups() {
		d.Groups[g.Name] = g.Size
	}
	for feature, fraction := range m.ComputeImportance() {
		if fraction > 0 {
			d.Importance[m.Features[feature]] = fraction
		}
	}
	return d
}

// Page returns the description as tables.
func (d *Description) Page() *render.Page {
	t := render.Table{Header: []string{"model", d.Model}}
	t.Add("solvers", strings.Join(d.Solvers, ", "))
	t.Add("trained on", fmt.Sprintf("%d instances of %d families, with %d features and a cutoff of %g s",
		d.Instances, len(d.Families), len(d.Features), d.Cutoff))
	p := &render.Page{Title: "Model " + render.QuoteUnprintable(d.Model)}
	p.Add(render.Section{Title: "Summary", Table: t, OnTerminal: true})
	if len(d.Groups) > 1 {
		p.Add(buildGroupSection(d.model, nil))
	}
	if names := sortKeysByValue(d.Importance); len(names) > 0 {
		names = names[:min(len(names), 12)]
		t, percentages := render.Table{Header: []string{"feature", "share of the splits"}}, []float64{}
		for _, name := range names {
			t.Add(name, render.Percent(d.Importance[name]))
			percentages = append(percentages, 100*d.Importance[name])
		}
		figure := render.NewBarChart("importance", "The most used features", "% of the samples split", names, percentages)
		p.Add(render.Section{Title: "Features", Table: t, OnTerminal: true, Figures: []render.Figure{figure}})
	}
	return p
}

package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/tune"
)

// textBuilder accumulates paragraphs and indented tables for a terminal.
type textBuilder struct{ strings.Builder }

func (b *textBuilder) addParagraph(format string, args ...any) {
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintf(&b.Builder, format+"\n", args...)
}

func (b *textBuilder) addTable(t render.Table) {
	var text strings.Builder
	_ = t.WriteText(&text) // writing to a strings.Builder cannot fail
	for line := range strings.Lines(text.String()) {
		b.WriteString("  " + line)
	}
}

// WriteExplanation writes the schedule that the solver auto would use on a formula, and the evidence for it.
func WriteExplanation(w io.Writer, e *portfolio.Explanation) error {
	var b textBuilder
	if e.IsLinear {
		b.addParagraph("The file has linear constraints, so no model is consulted. The engines are time-sliced with\n" +
			"these shares. An engine's share grows when it tightens the bounds:")
		b.addTable(buildShareTable(e.Stages))
		_, err := io.WriteString(w, b.String())
		return err
	}
	switch {
	case e.Forecasts == nil:
		b.addParagraph("The model gives all the time to one solver. If that ends without a proof, auto continues.")
	case e.IsDispatched:
		b.addParagraph("The native engines run first, for a few hundredths of a second, and then keep a small share.\n" +
			"The model's solvers are time-sliced with these shares:")
	default:
		b.addParagraph("Core-guided search and local search run first, for a few hundredths of a second.\n" +
			"The engines are then time-sliced with these shares. An engine's share grows when it tightens the bounds:")
	}
	b.addTable(buildShareTable(e.Stages))
	if e.IsRepeated {
		b.addParagraph("These are the first shares of the largest preprocessed component. Selection is repeated as the\n" +
			"run goes on, from the engines' bounds and the time that each has used.")
	}
	if e.Tables != nil {
		b.addParagraph("The formula has width %d. Dynamic programming would solve it in about %.2g s, and starts\n"+
			"when the other engines have run for that time.", e.Tables.Width, e.Tables.Seconds)
	}
	if e.Forecasts != nil {
		b.addParagraph("Results on similar training instances, with a cutoff of %g s:", e.Cutoff)
		t := render.Table{Header: []string{"solver", "solved", "median time", "interquartile range"}}
		formatSeconds := func(s float64) string {
			if s >= e.Cutoff {
				return "unsolved"
			}
			return fmt.Sprintf("%.2g s", s)
		}
		for _, f := range e.Forecasts {
			t.Add(f.Solver, fmt.Sprintf("%.0f%%", 100*f.SolveProbability), formatSeconds(f.Median),
				formatSeconds(f.LowerQuartile)+" to "+formatSeconds(f.UpperQuartile))
		}
		b.addTable(t)
	}
	if e.Group != "" {
		b.addParagraph("The model %s assigns the file to group %s.", render.QuoteUnprintable(e.Model),
			render.QuoteUnprintable(e.Group))
	}
	b.addParagraph("Of the model's solvers, %s gets the most time.", render.QuoteUnprintable(e.BestSolver))
	if len(e.Reasons) > 0 {
		b.WriteString("These features affect its rating most, along the trees' decision paths:\n")
		b.addTable(buildReasonTable(e))
	}
	rangeNote := "It is within the range of the training data."
	if e.IsOutlier {
		rangeNote = "It is outside the range of the training data, so the prediction is unreliable."
	}
	b.addParagraph("The nearest training instance is of the family %s. The file is in cluster %d, "+
		"which mostly contains %s.\n%s Its distance is %.2f; 95%% of the training instances are within 1 of another.",
		render.QuoteUnprintable(e.Family), e.Cluster, render.QuoteUnprintable(strings.Join(e.ClusterFamilies, ", ")),
		rangeNote, e.Novelty)
	_, err := io.WriteString(w, b.String())
	return err
}

// sortKeysByValue returns the keys of values in descending order of their value, and by name among equal values.
func sortKeysByValue(values map[string]float64) []string {
	return slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(values[b], values[a]), cmp.Compare(a, b))
	})
}

func buildShareTable(stages []portfolio.Stage) render.Table {
	t, totals := render.Table{Header: []string{"engine"}}, map[string]float64{}
	for _, stage := range stages {
		t.Header = append(t.Header, fmt.Sprintf("from %.2g s", stage.From))
		for name, share := range stage.Shares {
			totals[name] += share
		}
	}
	for _, name := range sortKeysByValue(totals) {
		row := []any{name}
		for _, stage := range stages {
			row = append(row, fmt.Sprintf("%.0f%%", 100*stage.Shares[name]))
		}
		t.Add(row...)
	}
	return t
}

func buildReasonTable(e *portfolio.Explanation) render.Table {
	t := render.Table{Header: []string{"feature", "value", "training median", "effect on " + e.BestSolver}}
	for _, r := range e.Reasons {
		value, effect := fmt.Sprintf("%.4g", r.Value), fmt.Sprintf("%+.0f points of probability", 100*r.Contribution)
		if r.IsMissing {
			value = "not measured"
		}
		if e.Forecasts != nil {
			effect = fmt.Sprintf("%+.0f%% relative speed", 100*math.Expm1(r.Contribution))
		}
		t.Add(r.Feature, value, fmt.Sprintf("%.4g", r.Median), effect)
	}
	return t
}

// WriteGraphExplanation writes a graph's features, its cluster and the cascade of that cluster.
func WriteGraphExplanation(w io.Writer, e *portfolio.GraphExplanation) error {
	var b textBuilder
	b.addParagraph("A %s order gives width %d. Features of the graph and its decomposition:", e.Order, e.MinFillWidth)
	t := render.Table{Header: []string{"feature", "value"}}
	for _, name := range slices.Sorted(maps.Keys(e.Features)) {
		t.Add(name, int64(e.Features[name]))
	}
	b.addTable(t)
	b.addParagraph("The graph is in cluster %d. Its cascade, with the gains on %d training graphs:", e.Cluster, e.Graphs)
	t = render.Table{Header: []string{"configuration", "parameters", "TΣ", "T#"}}
	for _, step := range e.Cascade {
		t.Add(step.Member, step.Config, step.Sum, step.Count)
	}
	b.addTable(t)
	b.addParagraph("The policy icp-dyn runs them in this order, and finds the cluster again after each round.\n"+
		"The default policy first splits the graph. On each part, the first %d of that part's cascade compete\n"+
		"with built-in configurations and with randomized heuristic orders.", tune.DefaultConfigCount)
	_, err := io.WriteString(w, b.String())
	return err
}

package report

import (
	"fmt"
	"slices"

	"github.com/satchel/satchel/bench/pooltraining"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/tune"
)

// ClustersFigure is the name of the only figure on the page of a Pool.
const ClustersFigure = "clusters"

// Pool holds the statistics of a pool on its training graphs.
type Pool struct {
	Graphs  int           `json:"graphs"`
	Skipped int           `json:"skipped"`
	Members []tune.Member `json:"members"`
	Overall tune.Config   `json:"overall"`
	// Gains has three entries: the single best member, the member of each graph's cluster, and the virtual best.
	Gains      []Gain                   `json:"gains"`
	Selector   tune.SelectorConfig      `json:"selector"`
	Evaluation *pooltraining.Evaluation `json:"evaluation,omitempty"`

	result *pooltraining.Result
}

// NewPool computes the statistics of a training.
func NewPool(r *pooltraining.Result) *Pool {
	p := &Pool{Graphs: len(r.Graphs), Skipped: r.Skipped, Members: r.Members, Overall: r.Overall, result: r}
	p.Selector, p.Evaluation = r.SelectorConfig, r.Evaluation
	p.Gains = []Gain{{Solver: "single best"}, {Solver: "own cluster's"}, {Solver: "virtual best"}}
	singleBest := r.Cascade(tune.AllClusters, tune.Ordering{})[0]
	for g, gains := range r.Gains {
		for i, gain := range []int{gains[singleBest], gains[r.ClusterOf[g]], slices.Max(gains)} {
			p.Gains[i].Sum, p.Gains[i].Improved = p.Gains[i].Sum+uint64(gain), p.Gains[i].Improved+min(gain, 1)
		}
	}
	return p
}

// Page returns the pool as tables, with a plot of the clusters.
func (p *Pool) Page() *render.Page {
	members := render.Table{Header: []string{"configuration", "cluster", "its graphs", "TΣ", "T#", "unique best"}}
	for _, i := range p.result.Cascade(tune.AllClusters, tune.Ordering{}) {
		m, sum, count := p.Members[i], 0, 0
		for cluster := range m.Sum {
			sum, count = sum+m.Sum[cluster], count+m.Count[cluster]
		}
		members.Add(m.Config, i, m.GraphCount, sum, count, m.UniqueBest)
	}
	gains := render.Table{Header: []string{"configuration", "TΣ", "T#"}}
	for _, g := range p.Gains {
		gains.Add(g.Solver, g.Sum, g.Improved)
	}
	page := &render.Page{Title: "Configuration pool"}
	page.Lead = "TΣ is the sum of the reductions from min-fill's width, and T# the number of graphs with a reduction."
	overall := fmt.Sprintf("Tuned on all clusters together: %v.\nThe selector of ca: %v.", p.Overall, p.Selector)
	counts := fmt.Sprintf("Graphs used: %d. Skipped as too small, too large or already optimal: %d.",
		p.Graphs, p.Skipped)
	page.Add(render.Section{Title: "The static cascade", Table: members, OnTerminal: true, Remark: overall})
	page.Add(render.Section{Title: "On the training graphs", Table: gains, OnTerminal: true, Remark: counts})
	if p.Evaluation != nil {
		page.Sections = append(page.Sections, buildEvaluationSections(p.Evaluation)...)
	}
	page.Add(render.Section{Title: "Clusters", Figures: []render.Figure{p.plotClusters()}})
	return page
}

// plotClusters plots the graphs by t-SNE on their features, as in the paper's Figure 2.
func (p *Pool) plotClusters() render.Figure {
	series := make([]render.Series, len(p.Members))
	for g, point := range p.result.EmbedGraphs(p.result.Graphs) {
		cluster := p.result.ClusterOf[g]
		series[cluster].Name = fmt.Sprint(cluster, ": ", p.Members[cluster].Local)
		series[cluster].Add(point[0], point[1])
	}
	return render.NewScatterPlot(ClustersFigure, "The training graphs by cluster, with each cluster's local solver",
		render.Axis{Label: "t-SNE 1"}, render.Axis{Label: "t-SNE 2"}, series...)
}

func buildEvaluationSections(e *pooltraining.Evaluation) []render.Section {
	table4 := render.Table{Header: []string{"Table 4", "training", "test"}}
	table6 := render.Table{Header: []string{"Table 6", "training", "test"}}
	for i, m := range e.Training.Static {
		row := []any{m.Name, m.Scores[0], e.Test.Static[i].Scores[0]}
		if m.Name == pooltraining.HandTuned || m.Name == pooltraining.Overall {
			table4.Add(row...)
		}
		if m.Name != pooltraining.HandTuned {
			table6.Add(row...)
		}
	}
	remark := fmt.Sprintf("TΣ/T# on %d training graphs and %d test graphs, at the time limit of the training.",
		e.Training.GraphCount, e.Test.GraphCount)
	return []render.Section{
		{Title: "Table 4: one configuration", Table: table4, OnTerminal: true},
		{Title: "Table 6: one configuration for each graph", Table: table6, OnTerminal: true, Remark: remark},
		buildPolicySection("training", e.Training, e.Limits), buildPolicySection("test", e.Test, e.Limits),
	}
}

func buildPolicySection(setName string, c pooltraining.Comparison, limits []float64) render.Section {
	t := render.Table{Header: []string{"Table 7"}}
	for _, limit := range limits {
		t.Header = append(t.Header, fmt.Sprintf("%g s", limit))
	}
	for _, m := range c.Policies {
		row := []any{m.Name}
		for _, score := range m.Scores {
			row = append(row, score)
		}
		t.Add(row...)
	}
	remark := fmt.Sprintf("TΣ/T# on %d %s graphs.", c.PolicyGraphCount, setName)
	return render.Section{Title: "Table 7: policies on " + setName + " graphs", Table: t, OnTerminal: true, Remark: remark}
}

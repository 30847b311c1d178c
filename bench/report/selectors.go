package report

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

// Study specifies an evaluation of selectors.
type Study struct {
	Splits     []selection.Split
	Method     string // description of the splits, for the report
	Models     []string
	Settings   selection.Settings
	Sweep      [2]int // inclusive range of cluster counts to evaluate; zero for no sweep
	Portfolios []selection.Portfolio
	// TestSets are evaluated in addition to Splits, by their names "holdout" and "test".
	TestSets map[string]selection.Split
}

// Selectors holds the results of a Study.
type Selectors struct {
	// SBS uses the single best solver of each training set, and GlobalSBS that of all test instances.
	SBS         float64                `json:"sbs"`
	GlobalSBS   float64                `json:"sbs_global"`
	VBS         float64                `json:"vbs"`
	FBS         float64                `json:"fbs"`
	FeatureCost float64                `json:"feature_cost"` // mean seconds, which the models' scores include
	Models      map[string]Selector    `json:"models"`
	Sweep       []selection.SweepPoint `json:"sweep,omitempty"`
	Portfolios  []selection.Portfolio  `json:"portfolios,omitempty"`
	TestSets    map[string]*Selectors  `json:"test_sets,omitempty"`

	study    Study
	tested   *scenario.Scenario
	names    []string // names of the baselines and the models
	outcomes [][]selection.Outcome
	details  []render.Section
}

// Selector holds one model's metrics. A gap closure is nil if the gap is within timing noise.
type Selector struct {
	PAR2       float64  `json:"par2"`
	GapClosure *float64 `json:"gap_closure"`
	// SingleSolverGapClosure is defined in selection.Metrics.
	SingleSolverGapClosure *float64 `json:"gap_closure_one_pick"`
	Accuracy               float64  `json:"accuracy"`
	MCC                    float64  `json:"mcc"`
}

func omitNaN(x float64) *float64 {
	if math.IsNaN(x) {
		return nil
	}
	return &x
}

// FigureNames returns the names of the figures that the study's page may have.
func (s Study) FigureNames() []string {
	names := []string{"gap-closure", "cactus", "accuracy", "mcc", "par2", "cluster-sizes", "cluster-families"}
	names = append(names, "family-accuracy", "family-years")
	for name := range s.TestSets {
		names = append(names, name+"-gap-closure", name+"-cactus")
	}
	if s.Sweep[0] > 0 {
		names = append(names, "sweep-par2", "sweep-wcss")
	}
	return names
}

// NewSelectors runs a study.
func NewSelectors(ctx context.Context, study Study) (*Selectors, error) {
	r := &Selectors{study: study, Models: map[string]Selector{}, Portfolios: study.Portfolios}
	r.names = append([]string{"SBS", "FBS", "VBS"}, study.Models...)
	r.tested = study.Splits[0].Test.Filter(func(int) bool { return false })
	isTested := map[*scenario.Instance]bool{} // repeated cross-validation tests an instance several times
	for _, split := range study.Splits {
		for _, in := range split.Test.Instances {
			if !isTested[in] {
				isTested[in], r.tested.Instances = true, append(r.tested.Instances, in)
			}
		}
	}
	for _, in := range r.tested.Instances {
		r.FeatureCost += in.FeatureCost
	}
	r.FeatureCost /= float64(len(r.tested.Instances))
	for _, name := range r.names {
		outcomes, err := selection.Evaluate(ctx, study.Splits, r.getSelectorFactory(name))
		if err != nil {
			return nil, err
		}
		m := selection.ComputeMetrics(outcomes)
		r.outcomes = append(r.outcomes, outcomes)
		if slices.Contains(study.Models, name) {
			r.Models[name] = Selector{m.PAR2, omitNaN(m.GapClosure), omitNaN(m.SingleSolverGapClosure), m.Accuracy, m.MCC}
		} else if name == "FBS" {
			r.SBS, r.FBS, r.VBS, r.GlobalSBS = m.SBS, m.PAR2, m.VBS, slices.Min(r.tested.ComputeSolverScores())
		}
	}
	r.TestSets = map[string]*Selectors{}
	for name, split := range study.TestSets {
		var err error
		testStudy := Study{Splits: []selection.Split{split}, Models: study.Models, Settings: study.Settings}
		if r.TestSets[name], err = NewSelectors(ctx, testStudy); err != nil {
			return nil, err
		}
	}
	if study.Sweep[0] == 0 {
		return r, nil
	}
	var err error
	r.Sweep, err = selection.Sweep(ctx, study.Splits, study.Settings, study.Sweep[0], study.Sweep[1])
	return r, err
}

func (r *Selectors) getSelectorFactory(name string) func(selection.Split) (selection.Selector, error) {
	settings := r.study.Settings
	settings.Model = name
	if slices.Contains(r.study.Models, name) {
		return selection.NewTrainer(settings)
	}
	familyBest := r.tested.FamilyBest(settings.MinFamilySize)
	return func(split selection.Split) (selection.Selector, error) {
		singleBest := split.Train.SingleBest()
		return selection.NewOracle(map[string]func(*scenario.Instance) int{
			"SBS": func(*scenario.Instance) int { return singleBest }, "FBS": familyBest, "VBS": split.Train.VirtualBest(),
		}[name]), nil
	}
}

// Page returns the tables and plots that correspond to chapter 6 of Hummel's thesis.
func (r *Selectors) Page() *render.Page {
	s := r.tested
	p := &render.Page{
		Title: "Solver selection on " + render.QuoteUnprintable(s.Name),
		Lead: fmt.Sprintf("%d solvers and %d features, tested on %d instances by %s. The cutoff is %g s.",
			len(s.Solvers), len(s.Features), len(s.Instances), r.study.Method, s.Cutoff),
	}
	p.Add(r.buildModelSection(""))
	for _, name := range slices.Sorted(maps.Keys(r.TestSets)) {
		test := r.TestSets[name]
		section := test.buildModelSection(name + "-")
		section.Title, section.Text, section.Table.Header[0] = "The "+name+" set", "", "model on the "+name+" set"
		section.Remark = strings.TrimSpace(fmt.Sprintf("Trained on all %d instances above, and tested on %d others. %s",
			len(s.Instances), len(test.tested.Instances), section.Remark))
		p.Add(section)
	}
	if len(r.study.Splits) > 1 {
		p.Add(render.Section{Title: "Across the folds", Figures: []render.Figure{
			r.plotMetricByFold("accuracy", "Accuracy", func(m selection.Metrics) float64 { return m.Accuracy }),
			r.plotMetricByFold("mcc", "MCC", func(m selection.Metrics) float64 { return m.MCC }),
			r.plotMetricByFold("par2", "PAR-2", func(m selection.Metrics) float64 { return m.PAR2 }),
		}})
	}
	if r.Portfolios != nil {
		p.Add(buildPortfolioSection(r.Portfolios))
	}
	if r.Sweep != nil {
		p.Add(buildSweepSection(r.Sweep))
	}
	if section, hasYears := buildYearSection(r.listAllInstances(), r.study.Settings.MinFamilySize); hasYears {
		p.Add(section)
	}
	p.Sections = append(p.Sections, r.details...)
	return p
}

func (r *Selectors) buildModelSection(figurePrefix string) render.Section {
	s := r.tested
	t := render.Table{Header: []string{"model", "PAR-2", "gap closure", "as one pick", "accuracy", "MCC"}}
	closures, times := make([]float64, len(r.names)), make([][]float64, len(r.names))
	for i, name := range r.names {
		m := selection.ComputeMetrics(r.outcomes[i])
		t.Add(name, m.PAR2, render.Percent(m.GapClosure), render.Percent(m.SingleSolverGapClosure),
			render.Percent(m.Accuracy), m.MCC)
		closures[i] = 100 * m.GapClosure
		for _, o := range r.outcomes[i][:len(s.Instances)] { // the first repetition of the cross-validation
			times[i] = append(times[i], o.Cost)
		}
	}
	cactus := newCactusPlot(s.Cutoff, r.names, times)
	cactus.Name = figurePrefix + cactus.Name
	var remark string
	if r.FeatureCost > 0 {
		remark = fmt.Sprintf("The models' scores include feature costs, %.3f s on average; SBS, FBS and VBS have none.",
			r.FeatureCost)
	}
	return render.Section{
		Title: "Models", Table: t, OnTerminal: true, Remark: remark,
		Text: "Each metric is pooled over the test instances, and the SBS comes from the training instances. " +
			`The default model time-slices the solvers; "as one pick" gives all the time to the solver with the ` +
			"lowest expected PAR-2. Accuracy and MCC compare that solver with the fastest.",
		Figures: []render.Figure{
			render.NewBarChart(figurePrefix+"gap-closure", "Gap closure", "% of the gap from SBS to VBS", r.names, closures),
			cactus,
		},
	}
}

func (r *Selectors) plotMetricByFold(name, label string, metric func(selection.Metrics) float64) render.Figure {
	values := make([][]float64, len(r.names))
	for i, outcomes := range r.outcomes {
		for split := range r.study.Splits {
			values[i] = append(values[i], metric(selection.ComputeMetrics(filterBySplit(outcomes, split))))
		}
	}
	return render.NewBoxPlot(name, label+" on each fold", label, r.names, values)
}

func filterBySplit(outcomes []selection.Outcome, split int) []selection.Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o selection.Outcome) bool { return o.Split != split })
}

func buildPortfolioSection(portfolios []selection.Portfolio) render.Section {
	t := render.Table{Header: []string{"portfolio", "size", "VBS"}}
	for _, p := range portfolios {
		t.Add(strings.Join(p.Solvers, ", "), len(p.Solvers), p.VBS)
	}
	const text = "Found by beam search on all training data. The models choose from the last portfolio."
	return render.Section{Title: "Portfolios", Table: t, OnTerminal: true, Text: text}
}

func buildSweepSection(points []selection.SweepPoint) render.Section {
	t := render.Table{Header: []string{"k", "PAR-2 of cp", "WCSS"}}
	var par2, wcss render.Series
	for _, p := range points {
		t.Add(p.K, p.PAR2, p.WCSS)
		par2.Add(float64(p.K), p.PAR2)
		wcss.Add(float64(p.K), p.WCSS)
	}
	k := render.Axis{Label: "clusters"}
	return render.Section{Title: "Number of clusters", Table: t, OnTerminal: true, Figures: []render.Figure{
		render.NewLinePlot("sweep-par2", "PAR-2 of cp", k, render.Axis{Label: "PAR-2"}, false, par2),
		render.NewLinePlot("sweep-wcss", "Within-cluster sum of squares", k, render.Axis{Label: "WCSS"}, false, wcss),
	}}
}

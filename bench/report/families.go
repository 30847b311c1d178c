package report

import (
	"maps"
	"slices"
	"strconv"

	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

// buildFamilyAccuracySection compares how well fp predicts the family, in outcomes, with how well dsp predicts the
// solver. Its plot is Figure 6.7 of Hummel's thesis.
func (r *Selectors) buildFamilyAccuracySection(outcomes []selection.Outcome) render.Section {
	isRetained := map[string]bool{}
	for _, in := range r.tested.MergeSmallFamilies(r.study.Settings.MinFamilySize).Instances {
		isRetained[in.Family] = in.Family != scenario.Miscellaneous
	}
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o selection.Outcome) bool {
		return !isRetained[o.Instance.Family]
	})
	computeAgreement := func(outcomes []selection.Outcome) (accuracy, mcc float64) {
		var truth, predicted []string
		for _, o := range outcomes {
			truth, predicted = append(truth, o.Instance.Family), append(predicted, o.Group)
		}
		return selection.ComputeAgreement(truth, predicted)
	}
	t := render.Table{Header: []string{"model", "instances", "accuracy", "MCC"}}
	accuracy, mcc := computeAgreement(outcomes)
	t.Add("fp", len(outcomes), render.Percent(accuracy), mcc)

	names, values := []string{"fp: family accuracy", "fp: family MCC"}, make([][]float64, 4)
	dspIndex := slices.Index(r.names, "dsp")
	if dspIndex >= 0 {
		names = append(names, "dsp: solver accuracy", "dsp: solver MCC")
	}
	for split := range r.study.Splits {
		if fold := filterBySplit(outcomes, split); len(fold) > 0 {
			accuracy, mcc := computeAgreement(fold)
			values[0], values[1] = append(values[0], accuracy), append(values[1], mcc)
		}
		if dspIndex >= 0 {
			m := selection.ComputeMetrics(filterBySplit(r.outcomes[dspIndex], split))
			values[2], values[3] = append(values[2], m.Accuracy), append(values[3], m.MCC)
		}
	}
	const text = "On the test instances whose family is not merged into miscellaneous."
	figure := render.NewBoxPlot("family-accuracy", "Accuracy and MCC on each fold", "score", names, values[:len(names)])
	return render.Section{Title: "Predicting the family", Table: t, Text: text, Figures: []render.Figure{figure}}
}

// listAllInstances returns the instances of the splits and of the test sets.
func (r *Selectors) listAllInstances() []*scenario.Instance {
	instances := slices.Concat(r.study.Splits[0].Train.Instances, r.study.Splits[0].Test.Instances)
	for _, test := range r.TestSets {
		instances = append(instances, test.tested.Instances...)
	}
	return instances
}

// buildYearSection counts the instances by family and year, as in Figure 6.2 of Hummel's thesis. It omits families of
// fewer than minFamilySize instances. hasYears is false unless the others span several years.
func buildYearSection(instances []*scenario.Instance, minFamilySize int) (_ render.Section, hasYears bool) {
	counts, sizes, maxCounts := map[string]map[int]float64{}, map[string]float64{}, map[int]float64{}
	for _, in := range (&scenario.Scenario{Instances: instances}).MergeSmallFamilies(minFamilySize).Instances {
		if in.Family == scenario.Miscellaneous || len(in.Years) == 0 {
			continue
		}
		sizes[in.Family]++
		if counts[in.Family] == nil {
			counts[in.Family] = map[int]float64{}
		}
		for _, year := range in.Years {
			counts[in.Family][year]++
			maxCounts[year] = max(maxCounts[year], counts[in.Family][year])
		}
	}
	years, families := slices.Sorted(maps.Keys(maxCounts)), sortKeysByValue(sizes)
	t, shares := render.Table{Header: []string{"family"}}, make([][]float64, len(families))
	for _, year := range years {
		t.Header = append(t.Header, strconv.Itoa(year))
	}
	for i, family := range families {
		row := []any{family}
		for _, year := range years {
			row, shares[i] = append(row, int(counts[family][year])), append(shares[i], counts[family][year]/maxCounts[year])
		}
		t.Add(row...)
	}
	figure := render.NewHeatmap("family-years", "Each family's instances, relative to the year's largest family", "year",
		families, shares)
	figure.LabelColumns(t.Header[1:])
	section := render.Section{Title: "Families by year", Table: t, OnTerminal: true, Figures: []render.Figure{figure}}
	return section, len(years) > 1
}

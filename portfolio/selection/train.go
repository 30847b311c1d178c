package selection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/portfolio/internal/ml"
	"github.com/satchel/satchel/portfolio/scenario"
)

// modelSpec defines a model by how it groups the training instances and chooses a solver within a group.
type modelSpec struct {
	name string
	// fitGroups returns each instance's group and the group names. It is nil for the performance model.
	fitGroups func(*trainer) (labels []int, names []string)
	// Which groups get a solver classifier: all, or those with at least as many instances as there are features.
	alwaysClassifies, classifiesLargeGroups bool
	// A group without a classifier uses the overall single best solver instead of its own best solver.
	fallsBackToSBS bool
}

func getModelSpecs() []modelSpec {
	byFamily, byCluster := (*trainer).fitFamilies, (*trainer).fitClusters
	return []modelSpec{
		{name: "dsp", fitGroups: (*trainer).fitSingleGroup, alwaysClassifies: true},
		{name: "fp", fitGroups: byFamily},
		{name: "cp", fitGroups: byCluster},
		{name: "fhp", fitGroups: byFamily, classifiesLargeGroups: true},
		{name: "chp", fitGroups: byCluster, classifiesLargeGroups: true},
		{name: "fhp-sbs", fitGroups: byFamily, classifiesLargeGroups: true, fallsBackToSBS: true},
		{name: "chp-sbs", fitGroups: byCluster, classifiesLargeGroups: true, fallsBackToSBS: true},
		{name: "default"},
	}
}

// ModelNames returns the names that Settings.Model accepts.
func ModelNames() (names []string) {
	for _, spec := range getModelSpecs() {
		names = append(names, spec.name)
	}
	return names
}

// Settings configures training. A zero field has the default in parentheses.
type Settings struct {
	Model           string // one of ModelNames ("default")
	TreeCount       int    // trees in each forest (100, and 250 in the "default" model)
	MaxClusters     int    // maximum number of clusters (34)
	MinClusterSize  int    // minimum cluster size (the number of features)
	MinFamilySize   int    // smaller families are merged (scenario.DefaultMinFamilySize)
	MaxFamilyWeight int    // maximum total weight of a family, where an instance has weight 1 (unlimited)
	Seed            uint64
}

// Validate returns the error that Train would return for these settings.
func (s Settings) Validate() error {
	if s.Model != "" && !slices.Contains(ModelNames(), s.Model) {
		return fmt.Errorf("unknown model %q: choose from %s", s.Model, strings.Join(ModelNames(), ", "))
	}
	switch {
	case s.TreeCount < 0 || s.TreeCount > 100_000:
		return fmt.Errorf("the number of trees must be in [0, 100000], got %d", s.TreeCount)
	case s.MaxClusters < 0 || s.MaxClusters > 1000:
		return fmt.Errorf("the number of clusters must be in [0, 1000], got %d", s.MaxClusters)
	case min(s.MinClusterSize, s.MinFamilySize, s.MaxFamilyWeight) < 0:
		return fmt.Errorf("the minimum cluster size, minimum family size and cap must not be negative, got %d, %d and %d",
			s.MinClusterSize, s.MinFamilySize, s.MaxFamilyWeight)
	}
	return nil
}

// trainer holds the state of fitting a Model.
type trainer struct {
	Settings
	*Model
	spec    modelSpec
	data    *scenario.Scenario
	x       [][]float64 // imputed features, by instance
	weights []float64   // by instance
	inertia float64     // of ByCluster
}

// Train fits a model to a scenario.
func Train(data *scenario.Scenario, s Settings) (*Model, error) {
	t, err := fitForScheduling(data, s)
	if err != nil {
		return nil, err
	}
	if t.fitted.Performance == nil {
		t.indexInstances()
	}
	t.clusterInstances()
	return t.Model, nil
}

// fitForScheduling trains the parts of a model that Schedule needs, without those that only Explain needs.
func fitForScheduling(data *scenario.Scenario, s Settings) (*trainer, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if len(data.Instances) == 0 || len(data.Features) == 0 {
		return nil, fmt.Errorf("got %d instances and %d features, expected both > 0", len(data.Instances), len(data.Features))
	}
	m := &Model{Name: cmp.Or(s.Model, "default"), Solvers: data.Solvers, Cutoff: data.Cutoff, Features: data.Features}
	m.fitted.Medians = computeMedians(data)
	t := &trainer{Settings: s, Model: m, spec: getModelSpecs()[slices.Index(ModelNames(), m.Name)], data: data}
	sizes, maxFamilyWeight := map[string]int{}, float64(cmp.Or(s.MaxFamilyWeight, len(data.Instances)))
	for _, in := range data.Instances {
		sizes[in.Family]++
	}
	for _, in := range data.Instances {
		t.x = append(t.x, m.imputeMissing(in.Features))
		t.weights = append(t.weights, min(1, maxFamilyWeight/float64(sizes[in.Family])))
	}
	if t.spec.fitGroups == nil {
		t.indexInstances()
		t.fitPerformance()
		return t, nil
	}
	labels, names := t.spec.fitGroups(t)
	for label, name := range names {
		m.fitted.Groups = append(m.fitted.Groups, t.newGroup(name, func(i int) bool { return labels[i] == label }))
	}
	return t, nil
}

func (t *trainer) fitSingleGroup() (labels []int, names []string) {
	return make([]int, len(t.x)), []string{"all"}
}

func (t *trainer) fitFamilies() (labels []int, names []string) {
	labels, names = getFamilyLabels(t.data.MergeSmallFamilies(t.MinFamilySize))
	t.fitted.ByFamily = t.fitClassifier(t.x, labels, t.weights)
	return labels, names
}

func (t *trainer) fitClusters() (labels []int, names []string) {
	clusters, c := t.runKMeans(false, cmp.Or(t.MaxClusters, 34), cmp.Or(t.MinClusterSize, len(t.Features)))
	t.fitted.ByCluster, t.inertia = clusters, c.Inertia
	for label := range c.Centers {
		names = append(names, strconv.Itoa(label))
	}
	return c.Labels, names
}

func computeMedians(data *scenario.Scenario) []float64 {
	medians := make([]float64, len(data.Features))
	for feature := range medians {
		var values []float64
		for _, in := range data.Instances {
			if value := in.Features[feature]; !math.IsNaN(value) {
				values = append(values, value)
			}
		}
		slices.Sort(values)
		if len(values) > 0 {
			medians[feature] = values[(len(values)-1)/2]/2 + values[len(values)/2]/2
		}
	}
	return medians
}

func getFamilyLabels(data *scenario.Scenario) (labels []int, names []string) {
	for _, family := range data.SplitByFamily() {
		names = append(names, family.Name)
	}
	for _, in := range data.Instances {
		label, _ := slices.BinarySearch(names, in.Family)
		labels = append(labels, label)
	}
	return labels, names
}

func (t *trainer) fitClassifier(x [][]float64, labels []int, weights []float64) *classifier {
	settings := ml.ForestSettings{TreeCount: t.TreeCount, Seed: t.Seed}
	return &classifier{ml.FitClassifier(x, labels, weights, settings), labels}
}

// runKMeans returns up to k clusters of at least minSize instances. See ml.Scaler for isLogarithmic.
func (t *trainer) runKMeans(isLogarithmic bool, k, minSize int) (*ml.Clusters, ml.Clustering) {
	minSize = min(minSize, len(t.x))
	scaler := ml.NewScaler(t.x, isLogarithmic)
	c := ml.KMeans(scaler.ApplyAll(t.x), min(k, len(t.x)/minSize), minSize, len(t.x), t.Seed)
	return &ml.Clusters{Scaler: scaler, Centers: c.Centers}, c
}

func (t *trainer) newGroup(name string, isMember func(i int) bool) fittedGroup {
	members := t.data.Filter(isMember)
	g := fittedGroup{Name: name, Size: len(members.Instances), Solver: members.SingleBest()}
	if !t.spec.alwaysClassifies && (!t.spec.classifiesLargeGroups || g.Size < len(t.Features)) {
		if t.spec.fallsBackToSBS {
			g.Solver = t.data.SingleBest()
		}
		return g
	}
	var x [][]float64
	var labels []int
	var weights []float64
	fastest := t.data.VirtualBest()
	for i, in := range t.data.Instances {
		if isMember(i) {
			x, labels, weights = append(x, t.x[i]), append(labels, fastest(in)), append(weights, t.weights[i])
		}
	}
	g.SolverClassifier = t.fitClassifier(x, labels, weights)
	return g
}

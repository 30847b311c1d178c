// Package selection implements per-instance algorithm selection: the five models of Hummel's thesis "Explainable Solver
// Selection for MaxSAT" (2025), and a "default" model that computes a time-slicing schedule.
package selection

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/portfolio/internal/ml"
)

// Model is a trained selector. It is immutable, and safe for concurrent use.
type Model struct {
	Name     string   `json:"model"` // one of ModelNames
	Solvers  []string `json:"solvers"`
	Cutoff   float64  `json:"cutoff"` // of the training runs, in seconds
	Features []string `json:"features"`

	fitted fittedState
}

// fittedState is the learned part of a Model. The thesis's models predict a group with ByFamily or ByCluster, or have a
// single group; the group then determines the solver. The "default" model has Performance instead.
type fittedState struct {
	Medians     []float64         `json:"medians"` // imputed for missing features
	ByFamily    *classifier       `json:"by_family,omitempty"`
	ByCluster   *ml.Clusters      `json:"by_cluster,omitempty"`
	Groups      []fittedGroup     `json:"groups,omitempty"`
	Performance *performanceModel `json:"performance,omitempty"`
	TrainingSet trainingSet       `json:"atlas"`
}

// classifier is a random forest with the labels of its training samples.
type classifier struct {
	Forest *ml.Forest `json:"forest"`
	Labels []int      `json:"labels"`
}

func (c *classifier) predictLabel(x []float64) int { return c.Forest.PredictLabel(x, c.Labels) }

type fittedGroup struct {
	Name             string      `json:"name"`
	Size             int         `json:"size"`
	SolverClassifier *classifier `json:"picker,omitempty"`
	Solver           int         `json:"solver"` // chosen if SolverClassifier is nil
}

// Group describes a family or a cluster of training instances.
type Group struct {
	Name   string
	Size   int
	Solver string // chosen for the whole group, or "" if a random forest chooses for each instance
}

// Groups returns the groups of the model. The "default" model has none.
func (m *Model) Groups() (groups []Group) {
	for i, g := range m.fitted.Groups {
		groups = append(groups, Group{Name: g.Name, Size: g.Size})
		if g.SolverClassifier == nil {
			groups[i].Solver = m.Solvers[g.Solver]
		}
	}
	return groups
}

// IsClustered reports whether the groups are k-means clusters.
func (m *Model) IsClustered() bool { return m.fitted.ByCluster != nil }

// TrainingFamilies returns the family of each training instance.
func (m *Model) TrainingFamilies() (families []string) {
	for _, label := range m.fitted.TrainingSet.Families {
		families = append(families, m.fitted.TrainingSet.FamilyNames[label])
	}
	return families
}

// imputeMissing returns a copy of features with each NaN replaced by the training median.
func (m *Model) imputeMissing(features []float64) []float64 {
	x := slices.Clone(features)
	for i, value := range x {
		if math.IsNaN(value) {
			x[i] = m.fitted.Medians[i]
		}
	}
	return x
}

// SelectFeatures returns the values that correspond to m.Features, given parallel slices of names and values.
func (m *Model) SelectFeatures(names []string, values []float64) ([]float64, error) {
	features := make([]float64, len(m.Features))
	for i, name := range m.Features {
		index := slices.Index(names, name)
		if index < 0 {
			return nil, fmt.Errorf("the model needs the feature %q, which is not available", name)
		}
		features[i] = values[index]
	}
	return features, nil
}

func (m *Model) predictGroup(x []float64) int {
	switch {
	case m.fitted.ByFamily != nil:
		return m.fitted.ByFamily.predictLabel(x)
	case m.fitted.ByCluster != nil:
		return m.fitted.ByCluster.Assign(x)
	}
	return 0
}

// Schedule returns the time shares for features, which are in the order of m.Features. The thesis's models give all the
// time to one solver.
func (m *Model) Schedule(features []float64) Schedule {
	x := m.imputeMissing(features)
	if m.fitted.Performance != nil {
		return m.planSchedule(m.computeInstanceWeights(x), nil, m.Cutoff)
	}
	return newSingleSolverSchedule(m.PickSolver(x), len(m.Solvers))
}

// PickSolver returns the BestSolver of the schedule for features, without computing the shares.
func (m *Model) PickSolver(features []float64) int {
	x := m.imputeMissing(features)
	if m.fitted.Performance != nil {
		return m.findBestSolver(m.computeInstanceWeights(x))
	}
	g := m.fitted.Groups[m.predictGroup(x)]
	if g.SolverClassifier != nil {
		g.Solver = g.SolverClassifier.predictLabel(x)
	}
	return g.Solver
}

// storedModel is the JSON form of a Model.
type storedModel struct {
	atomicfile.Header
	modelFields
	fittedState
}

// modelFields is Model without its methods.
type modelFields Model

func getHeader() atomicfile.Header { return atomicfile.Header{Kind: "selection model", Format: 1} }

func (m *Model) toStored() *storedModel { return &storedModel{getHeader(), modelFields(*m), m.fitted} }

func (s *storedModel) toModel() *Model {
	return &Model{s.Name, s.Solvers, s.Cutoff, s.Features, s.fittedState}
}

// Validate is called by atomicfile after decoding.
func (s *storedModel) Validate() error { return s.toModel().Validate() }

// MarshalJSON implements json.Marshaler.
func (m *Model) MarshalJSON() ([]byte, error) { return json.Marshal(m.toStored()) }

// UnmarshalJSON implements json.Unmarshaler. Unlike Decode, it does not validate the model.
func (m *Model) UnmarshalJSON(text []byte) error {
	s := new(storedModel)
	err := json.Unmarshal(text, s)
	*m = *s.toModel()
	return err
}

// Save writes the model to path atomically.
func (m *Model) Save(path string) error { return atomicfile.WriteJSON(path, m.toStored()) }

// CheckDestination returns an error if Save would fail on path, or the file there is not a model.
func CheckDestination(path string) error {
	return atomicfile.CheckDestination(path, getHeader().FileKind())
}

// Load reads and validates the model at path.
func Load(path string) (*Model, error) {
	s := new(storedModel)
	err := atomicfile.ReadJSON(path, getHeader(), s)
	return s.toModel(), err
}

// Decode is Load for JSON text in memory.
func Decode(text []byte) (*Model, error) {
	s := new(storedModel)
	err := atomicfile.DecodeJSON(text, getHeader(), s)
	return s.toModel(), err
}

// Validate returns an error if the sizes or indices in the model are inconsistent.
func (m *Model) Validate() error {
	f, featureCount, solverCount := &m.fitted, len(m.Features), len(m.Solvers)
	if solverCount == 0 || featureCount == 0 || len(f.Medians) != featureCount || !(m.Cutoff > 0) {
		return fmt.Errorf("got %d solvers, %d features, %d medians and cutoff %g, expected all > 0 and a median per feature",
			solverCount, featureCount, len(f.Medians), m.Cutoff)
	}
	errs, instanceCount := []error{f.TrainingSet.validate(featureCount)}, len(f.TrainingSet.Families)
	if p := f.Performance; p != nil {
		if expected := instanceCount * solverCount; len(p.Times) != expected {
			errs = append(errs, fmt.Errorf("performance.times has %d values, expected %d", len(p.Times), expected))
		}
		return errors.Join(append(errs, p.Forest.Validate(instanceCount, featureCount))...)
	}
	if f.ByCluster != nil {
		errs = append(errs, f.ByCluster.Validate(featureCount))
	}
	if len(f.Groups) == 0 || f.ByCluster != nil && len(f.ByCluster.Centers) != len(f.Groups) {
		errs = append(errs, fmt.Errorf("expected at least one group, and one for each cluster, got %d", len(f.Groups)))
	}
	for _, g := range f.Groups {
		errs = append(errs, g.SolverClassifier.validate(solverCount, featureCount), checkLabels([]int{g.Solver}, solverCount))
	}
	return errors.Join(append(errs, f.ByFamily.validate(len(f.Groups), featureCount))...)
}

func (c *classifier) validate(classCount, featureCount int) error {
	if c == nil {
		return nil
	}
	return errors.Join(c.Forest.Validate(len(c.Labels), featureCount), checkLabels(c.Labels, classCount))
}

func checkLabels(labels []int, classCount int) error {
	if len(labels) == 0 || slices.Min(labels) < 0 || slices.Max(labels) >= classCount {
		return fmt.Errorf("expected a non-empty list of labels in [0, %d)", classCount)
	}
	return nil
}

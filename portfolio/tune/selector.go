package tune

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

// This file configures the selector of the policy ca, as AutoFolio does (Lindauer et al., 2015): the kind of model, its
// hyperparameters, its features and its members are chosen by their cross-validated regret.

const (
	selectorCandidateCount = 60
	selectorFoldCount      = 10
)

// SelectorConfig is one point of the selector's configuration space.
type SelectorConfig struct {
	Model        string   `json:"model"`
	TreeCount    int      `json:"trees"`
	ClusterCount int      `json:"clusters"`
	MemberCount  int      `json:"members"` // the size of the subset of the pool that beam search chooses
	Features     []string `json:"features"`
}

func (c SelectorConfig) String() string {
	return fmt.Sprintf("model %s with %d trees and up to %d clusters, on %d members and the features %s",
		c.Model, c.TreeCount, c.ClusterCount, c.MemberCount, strings.Join(c.Features, ", "))
}

func drawSelectorConfig(data *scenario.Scenario, rng *rand.Rand) SelectorConfig {
	models := []string{"default", "dsp", "cp", "chp"}
	c := SelectorConfig{
		Model: models[rng.IntN(len(models))], TreeCount: 10 + rng.IntN(50), ClusterCount: 1 + rng.IntN(30),
		MemberCount: 1 + rng.IntN(len(data.Solvers)),
	}
	for _, i := range slices.Sorted(slices.Values(rng.Perm(len(data.Features))[:1+rng.IntN(len(data.Features))])) {
		c.Features = append(c.Features, data.Features[i])
	}
	return c
}

func (c SelectorConfig) trainModel(data *scenario.Scenario, seed uint64) (*selection.Model, error) {
	const beamWidth = 3
	portfolios := selection.BeamSearch(data, c.MemberCount, beamWidth)
	subset, err := data.WithSolvers(portfolios[len(portfolios)-1].Solvers)
	if err == nil {
		err = subset.SelectFeatures(c.Features)
	}
	if err != nil {
		return nil, err
	}
	settings := selection.Settings{Model: c.Model, TreeCount: c.TreeCount, MaxClusters: c.ClusterCount, Seed: seed}
	return selection.Train(subset, settings)
}

// selectFeatures returns the values of m.Features. A model of all features has them in order, under any names.
func selectFeatures(m *selection.Model, v features.Vector) ([]float64, error) {
	if len(m.Features) == len(v.Values) {
		return v.Values, nil
	}
	return m.SelectFeatures(v.Names, v.Values)
}

// predictMember returns the member that m chooses for the features v. Pool.Validate checks that this succeeds.
func predictMember(m *selection.Model, v features.Vector) int {
	values, _ := selectFeatures(m, v)
	member, _ := strconv.Atoi(m.Solvers[m.PickSolver(values)])
	return member
}

// SelectMember returns the index of the member that the policy ca chooses for the features v of a decomposition.
func (p *Pool) SelectMember(v features.Vector) int { return predictMember(p.Selector, v) }

// configureSelector races random configurations over the folds of a cross-validation, and returns the best.
func configureSelector(ctx context.Context, data *scenario.Scenario, seed uint64) (SelectorConfig, error) {
	candidates := []SelectorConfig{{"default", 30, 1, len(data.Solvers), data.Features}}
	if len(data.Instances) < 2 {
		return candidates[0], nil
	}
	splits, err := selection.NewSplits(data, data.AssignStratifiedFolds(min(selectorFoldCount, len(data.Instances)), seed))
	r := race{evaluate: func(candidate, start, end int) (scores []float64, err error) {
		for _, split := range splits[start:end] {
			m, err := candidates[candidate].trainModel(split.Train, seed)
			if err = cmp.Or(err, context.Cause(ctx)); err != nil {
				return nil, err
			}
			scores = append(scores, -split.Test.ComputeScore(func(in *scenario.Instance) int {
				return predictMember(m, features.Vector{Names: data.Features, Values: in.Features})
			}))
		}
		return scores, nil
	}}
	for rng := rand.New(rand.NewPCG(seed, 13)); err == nil && len(r.scores) < selectorCandidateCount; {
		err = r.addChallenger(len(splits))
		candidates = append(candidates, drawSelectorConfig(data, rng))
	}
	return candidates[r.incumbent], err
}

// buildRegretScenario models the choice of a member as algorithm selection. A member's runtime on a graph is 1 plus its
// regret, the difference between the best gain and its own.
func (r *Result) buildRegretScenario(graphs []features.Vector) *scenario.Scenario {
	s := &scenario.Scenario{Features: graphs[0].Names}
	for i := range r.Members {
		s.Solvers = append(s.Solvers, strconv.Itoa(i))
	}
	for g, gains := range r.Gains {
		in := &scenario.Instance{Features: graphs[g].Values, Family: strconv.Itoa(r.ClusterOf[g])}
		for _, gain := range gains {
			in.Runs = append(in.Runs, scenario.Run{Seconds: float64(1 + slices.Max(gains) - gain), Status: scenario.OK})
		}
		s.Instances, s.Cutoff = append(s.Instances, in), max(s.Cutoff, float64(2+slices.Max(gains)))
	}
	return s
}

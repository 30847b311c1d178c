package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/internal/ml"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers/work"
)

// Pool has a configuration for each cluster of training graphs, with its gains on every cluster. A gain is a reduction
// in width. A Pool is immutable.
type Pool struct {
	RunTicks work.Ticks `json:"work"` // the ticks of one training run
	Clusters Clusters   `json:"clusters"`
	Members  []Member   `json:"members"` // by cluster
	// Overall is the configuration that was tuned on all clusters together: the paper's SB-all.
	Overall Config `json:"overall"`
	// Selector predicts the best member from a graph's features. Its solvers are member indices.
	Selector *selection.Model `json:"selector"`
}

// Clusters is a k-means clustering of decomposition features.
type Clusters struct{ kMeans ml.Clusters }

// Assign returns the index of the cluster nearest to the feature values.
func (c *Clusters) Assign(values []float64) int { return c.kMeans.Assign(values) }

// EmbedGraphs returns two t-SNE coordinates for each of the first 2,000 graphs, from the z-scores of their features.
func (p *Pool) EmbedGraphs(graphs []features.Vector) [][2]float64 {
	const maxCount = 2000 // the time is quadratic
	var scores [][]float64
	for _, v := range graphs[:min(len(graphs), maxCount)] {
		scores = append(scores, p.Clusters.kMeans.Scaler.Apply(v.Values))
	}
	return ml.EmbedByTSNE(scores)
}

// MarshalJSON implements json.Marshaler.
func (c *Clusters) MarshalJSON() ([]byte, error) { return json.Marshal(c.kMeans) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *Clusters) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &c.kMeans) }

// Member is the configuration of one cluster.
type Member struct {
	Config
	GraphCount int `json:"graphs"` // the size of its cluster
	// By cluster: Sum is the member's total gain (the paper's TΣ), Count the number of graphs with a gain (T#).
	Sum   []int `json:"t_sum"`
	Count []int `json:"t_count"`
	// UniqueBest is the number of graphs on which its gain exceeds that of every other member.
	UniqueBest int `json:"unique_best"`
}

// storedPool is the JSON form of a Pool.
type storedPool struct {
	atomicfile.Header
	Pool
}

func getHeader() atomicfile.Header { return atomicfile.Header{Kind: "configuration pool", Format: 1} }

// Ordering determines which members a cascade has, and their order.
type Ordering struct {
	ByCount    bool // sort by Member.Count instead of Member.Sum
	UniqueBest bool // omit the members with UniqueBest 0, unless none would remain
}

// AllClusters is the cluster argument of Cascade for the whole training set.
const AllClusters = -1

// Cascade returns the member indices in descending order of their gains on cluster. Ties are broken by the gains on all
// clusters.
func (p *Pool) Cascade(cluster int, o Ordering) (members []int) {
	var clusterGains, totalGains []int
	for i, m := range p.Members {
		gains, total := m.Sum, 0
		if o.ByCount {
			gains = m.Count
		}
		for _, gain := range gains {
			total += gain
		}
		clusterGains, totalGains = append(clusterGains, total), append(totalGains, total)
		if cluster != AllClusters {
			clusterGains[i] = gains[cluster]
		}
		members = append(members, i)
	}
	slices.SortStableFunc(members, func(a, b int) int {
		return cmp.Or(clusterGains[b]-clusterGains[a], totalGains[b]-totalGains[a])
	})
	unique := slices.DeleteFunc(slices.Clone(members), func(i int) bool { return p.Members[i].UniqueBest == 0 })
	if o.UniqueBest && len(unique) > 0 {
		return unique
	}
	return members
}

// DescribeMember returns the description of a member for logs.
func (p *Pool) DescribeMember(member int) string {
	return fmt.Sprintf("configuration %d (%v)", member, p.Members[member].Config)
}

// Save writes the pool to path atomically.
func (p *Pool) Save(path string) error {
	return atomicfile.WriteJSON(path, &storedPool{getHeader(), *p})
}

// CheckDestination returns an error if Save would fail on path, or the file there is not a pool.
func CheckDestination(path string) error {
	return atomicfile.CheckDestination(path, getHeader().FileKind())
}

// Load reads and validates the pool at path.
func Load(path string) (*Pool, error) {
	stored := new(storedPool)
	return &stored.Pool, atomicfile.ReadJSON(path, getHeader(), stored)
}

// Decode is Load for JSON text in memory.
func Decode(text []byte) (*Pool, error) {
	stored := new(storedPool)
	return &stored.Pool, atomicfile.DecodeJSON(text, getHeader(), stored)
}

// Validate returns an error if a value is out of range, or the sizes in the pool are inconsistent.
func (p *Pool) Validate() error {
	n := len(p.Clusters.kMeans.Centers)
	isInvalid := func(m Member) bool { return !m.isValid() || len(m.Sum) != n || len(m.Count) != n }
	isUnknownMember := func(name string) bool {
		index, err := strconv.Atoi(name)
		return err != nil || index < 0 || index >= n
	}
	switch {
	case p.RunTicks < 1 || p.RunTicks > 1<<50:
		return fmt.Errorf("work must be in [1, 2^50], got %d", p.RunTicks)
	case len(p.Members) != n || slices.ContainsFunc(p.Members, isInvalid) || !p.Overall.isValid():
		return fmt.Errorf("expected a valid overall configuration and a valid member for each of %d clusters", n)
	case p.Selector == nil || slices.ContainsFunc(p.Selector.Solvers, isUnknownMember):
		return fmt.Errorf("expected a selector whose solvers are member indices below %d", n)
	}
	names := features.ListDecompositionNames()
	_, err := selectFeatures(p.Selector, features.Vector{Names: names, Values: make([]float64, len(names))})
	return errors.Join(err, p.Clusters.kMeans.Validate(len(names)), p.Selector.Validate())
}

// DefaultConfigCount is the number of leading configurations of a cascade that the default policy uses.
const DefaultConfigCount = 3

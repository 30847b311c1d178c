package pooltraining

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/portfolio/tune"
)

// The files of the output directory, in addition to the campaign subdirectories.
const (
	poolFile     = "pool.json"
	testListFile = "test.list"
	settingsFile = "tuning.json"
)

// settings is the content of tuning.json: the values that determine the runs of a training. They are compared before
// the first run, since a campaign would detect a change only after earlier campaigns have been extended.
type settings struct {
	atomicfile.Header
	Timeout    time.Duration     `json:"timeout_ns"`
	Seed       uint64            `json:"seed"`
	Clusters   int               `json:"clusters"`
	Iterations int               `json:"iterations"`
	Sample     int               `json:"sample"`
	Graphs     map[string]string `json:"graphs"`    // SHA-256 by name
	TestList   string            `json:"test_list"` // the content of the test.list that the training wrote
}

func getSettingsHeader() atomicfile.Header {
	return atomicfile.Header{Kind: "tuning settings", Format: 1}
}

// describeChange returns the first difference from old that invalidates runs, or "".
func (s *settings) describeChange(old *settings, hasPoolRuns bool) string {
	switch {
	case s.Timeout != old.Timeout:
		return fmt.Sprintf("--timeout has changed from %v to %v", old.Timeout, s.Timeout)
	case s.Seed != old.Seed:
		return fmt.Sprintf("--seed has changed from %d to %d", old.Seed, s.Seed)
	case s.Clusters != old.Clusters:
		return fmt.Sprintf("--clusters has changed from %d to %d", old.Clusters, s.Clusters)
	case s.Sample != old.Sample:
		return fmt.Sprintf("--sample has changed from %d to %d", old.Sample, s.Sample)
	case s.Iterations != old.Iterations && hasPoolRuns:
		return fmt.Sprintf("--iterations has changed from %d to %d", old.Iterations, s.Iterations)
	case !maps.Equal(s.Graphs, old.Graphs):
		return "the training graphs have changed"
	}
	return ""
}

func (t *Tuning) getPath(name string) string { return filepath.Join(t.Dir, name) }

func (t *Tuning) hasFile(name string) bool {
	_, err := os.Stat(t.getPath(name))
	return err == nil
}

// hasCampaigns reports whether an earlier training has started in Dir.
func (t *Tuning) hasCampaigns() bool { return t.hasFile("cluster-0") }

// checkDestinations returns an error if pool.json or test.list would replace unrelated data. It returns the stored
// settings, or nil if there are none.
func (t *Tuning) checkDestinations(testList string) (*settings, error) {
	if err := tune.CheckDestination(t.getPath(poolFile)); err != nil {
		return nil, err
	}
	old := new(settings)
	if err := atomicfile.ReadJSON(t.getPath(settingsFile), getSettingsHeader(), old); errors.Is(err, fs.ErrNotExist) {
		old = nil
	} else if err != nil {
		return nil, err
	}
	if testList == "" {
		return old, nil
	}
	return old, atomicfile.CheckDestination(t.getPath(testListFile), atomicfile.Kind{
		Name: "a test list that this training may replace",
		Matches: func([]byte) bool {
			content, err := os.ReadFile(t.getPath(testListFile))
			return err == nil && (string(content) == testList || t.isOwnTestList(string(content), old))
		},
	})
}

// isOwnTestList reports whether an earlier training wrote test.list with this content, and it is not in InputPaths.
func (t *Tuning) isOwnTestList(content string, old *settings) bool {
	info, err := os.Stat(t.getPath(testListFile))
	if err != nil || slices.ContainsFunc(t.InputPaths, func(path string) bool {
		inputInfo, err := os.Stat(path)
		return err == nil && os.SameFile(info, inputInfo)
	}) {
		return false
	}
	if old != nil && old.TestList != "" {
		return content == old.TestList
	}
	for line := range strings.Lines(content) { // earlier versions wrote no tuning.json
		if !slices.ContainsFunc(t.Instances, func(in bench.Instance) bool { return in.Path+"\n" == line }) {
			return false
		}
	}
	return t.hasCampaigns()
}

// prepareSettings returns the current settings, or an error if they conflict with the runs in Dir.
func (t *Tuning) prepareSettings(old *settings) (*settings, error) {
	current := &settings{
		Header: getSettingsHeader(), Timeout: t.Timeout, Seed: t.Seed, Clusters: t.Clusters, Iterations: t.Iterations,
		Sample: t.Sample, Graphs: map[string]string{}, TestList: cmp.Or(old, new(settings)).TestList,
	}
	for _, in := range t.training.instances {
		hash := sha256.New()
		err := input.ReadFile(in.Path, func(text io.Reader) error {
			_, err := io.Copy(hash, text)
			return err
		})
		if err != nil {
			return nil, err
		}
		current.Graphs[in.Name] = hex.EncodeToString(hash.Sum(nil))
	}
	if t.RerunChanged || !t.hasCampaigns() {
		return current, atomicfile.WriteJSON(t.getPath(settingsFile), current)
	}
	if change := current.describeChange(cmp.Or(old, current), t.hasFile("pool")); change != "" {
		return nil, fmt.Errorf("%s holds an earlier training, and %s: choose another directory, or use --rerun-changed",
			t.Dir, change)
	}
	return current, nil
}

// saveResult writes the pool with its test list. It removes an earlier test list if no graph is held out now,
// since the pool may have been trained on those graphs.
func (t *Tuning) saveResult(pool *tune.Pool, current *settings, testList string) error {
	if err := pool.Save(t.getPath(poolFile)); err != nil {
		return err
	}
	var err error
	if testList != "" {
		err = atomicfile.WriteBytes(t.getPath(testListFile), []byte(testList))
	} else if content, _ := os.ReadFile(t.getPath(testListFile)); current.TestList != "" &&
		t.isOwnTestList(string(content), current) {
		err = os.Remove(t.getPath(testListFile))
	}
	if err != nil {
		return err
	}
	current.TestList = testList
	return atomicfile.WriteJSON(t.getPath(settingsFile), current)
}

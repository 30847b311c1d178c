package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
)

// manifest is campaign.json: the conditions under which the runs of a directory were measured.
type manifest struct {
	atomicfile.Header
	Limits    limits           `json:"limits"`
	Solvers   []storedSolver   `json:"solvers"`
	Instances []storedInstance `json:"instances"`
}

func getManifestHeader() atomicfile.Header { return atomicfile.Header{Kind: "campaign", Format: 1} }

type limits struct {
	Timeout time.Duration `json:"timeout_ns"`
	Memory  uint64        `json:"memory_bytes"`
	Cores   int           `json:"cores"`
	Rewrite bool          `json:"rewrite"`
	Exact   bool          `json:"exact"`
}

func (l limits) String() string {
	return fmt.Sprintf("timeout %v, memory %d MiB, cores %d, rewrite %t, exact %t",
		l.Timeout, l.Memory>>20, l.Cores, l.Rewrite, l.Exact)
}

type storedInstance struct {
	Instance
	SHA256 string `json:"sha256"`

	info os.FileInfo // set by newManifest only
}

type storedSolver struct {
	Solver
	// Files has the SHA-256 of each argument that names a file, such as the program, a script or a JAR file.
	Files map[string]string `json:"files"`
}

// readManifest returns an empty manifest if dir has none.
func readManifest(dir string) (*manifest, error) {
	m := new(manifest)
	err := atomicfile.ReadJSON(filepath.Join(dir, manifestFile), getManifestHeader(), m)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return m, nil
}

// newManifest describes c with the current content of its files.
func newManifest(c *Campaign, digests *digestCache) (*manifest, error) {
	m := &manifest{Header: getManifestHeader(), Limits: limits{c.Timeout, c.Memory, max(c.Cores, 1), c.Rewrite, c.Exact}}
	for _, s := range c.Solvers {
		m.Solvers = append(m.Solvers, newStoredSolver(s, "", digests))
	}
	for _, in := range c.Instances {
		d, err := digests.hashFile(in.Path)
		if err != nil {
			return nil, err
		}
		m.Instances = append(m.Instances, storedInstance{in, d.sha256, d.info})
	}
	return m, nil
}

// newStoredSolver describes s with the current content of its files. Paths are resolved relative to workDir.
func newStoredSolver(s Solver, workDir string, digests *digestCache) storedSolver {
	stored := storedSolver{s, map[string]string{}}
	for _, command := range [][]string{s.Command, s.GraphCommand} {
		for i, arg := range command {
			path := arg
			if i == 0 && !strings.ContainsRune(arg, filepath.Separator) {
				path, _ = exec.LookPath(arg)
			} else if !filepath.IsAbs(arg) {
				path = cmp.Or(workDir, ".") + string(filepath.Separator) + arg
			}
			if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
				continue
			}
			if d, err := digests.hashFile(path); err == nil { // a program may lack read permission
				stored.Files[arg] = d.sha256
			}
		}
	}
	return stored
}

// describeChange returns what distinguishes s from old, or "". A file that has only moved is unchanged.
func (s storedSolver) describeChange(old storedSolver) string {
	args := slices.Concat(s.Command, []string{""}, s.GraphCommand)
	oldArgs := slices.Concat(old.Command, []string{""}, old.GraphCommand)
	if len(args) != len(oldArgs) {
		return "its command"
	} else if s.Dialect != old.Dialect {
		return "its format"
	}
	for i, arg := range args {
		if oldDigest := old.Files[oldArgs[i]]; oldDigest == "" && arg != oldArgs[i] {
			return "its command"
		} else if oldDigest != "" && oldDigest != s.Files[arg] {
			return "the file " + arg
		}
	}
	return ""
}

// selectDialect returns the format to which formulas are converted for a solver, or "" if they are not converted.
func (m *manifest) selectDialect(solverIndex int) wcnf.Dialect {
	if dialect := m.Solvers[solverIndex].Dialect; dialect != "" || !m.Limits.Rewrite {
		return dialect
	}
	return wcnf.Dialect2022
}

func (m *manifest) listInstances() []Instance {
	instances := make([]Instance, len(m.Instances))
	for i, in := range m.Instances {
		instances[i] = in.Instance
	}
	return instances
}

// allRunKeys iterates over the runs of the campaign, by instance and then by solver.
func (m *manifest) allRunKeys(yield func(runKey) bool) {
	for _, in := range m.Instances {
		for _, s := range m.Solvers {
			if !yield(runKey{in.Name, s.Name}) {
				return
			}
		}
	}
}

// mergeStored returns a manifest with the entries of m, and those that only old has. describeChange returns why a run
// that was measured under old is invalid under merged, or "" if it is valid.
func (m *manifest) mergeStored(old *manifest) (merged *manifest, describeChange func(runKey) string) {
	merged = &manifest{m.Header, m.Limits, slices.Clone(m.Solvers), slices.Clone(m.Instances)}
	solverChanges, instanceChanges := map[string]string{}, map[string]string{}
	for _, oldEntry := range old.Solvers {
		solverChanges[oldEntry.Name] = ""
		i := slices.IndexFunc(m.Solvers, func(s storedSolver) bool { return s.Name == oldEntry.Name })
		if i < 0 {
			merged.Solvers = append(merged.Solvers, oldEntry)
		} else if change := m.Solvers[i].describeChange(oldEntry); change != "" {
			solverChanges[oldEntry.Name] = fmt.Sprintf("solver %q has changed (%s)", oldEntry.Name, change)
		}
	}
	instancesByName := map[string]storedInstance{}
	for _, in := range m.Instances {
		instancesByName[in.Name] = in
	}
	for _, oldEntry := range old.Instances {
		instanceChanges[oldEntry.Name] = ""
		switch in, exists := instancesByName[oldEntry.Name]; {
		case !exists:
			merged.Instances = append(merged.Instances, oldEntry)
		case in.SHA256 != oldEntry.SHA256:
			instanceChanges[oldEntry.Name] = fmt.Sprintf("instance %q has changed", oldEntry.Name)
		case oldEntry.getFormat() != "" && in.getFormat() != oldEntry.getFormat() && in.Format+oldEntry.Format != "":
			instanceChanges[oldEntry.Name] = fmt.Sprintf("the format of instance %q has changed", oldEntry.Name)
		}
	}
	return merged, func(key runKey) string {
		solverChange, hasSolver := solverChanges[key.solver]
		instanceChange, hasInstance := instanceChanges[key.instance]
		switch {
		case !hasSolver || !hasInstance:
			return "there is no record of how its rows were measured"
		case m.Limits != old.Limits:
			return fmt.Sprintf("the limits have changed (they were: %v)", old.Limits)
		}
		return cmp.Or(solverChange, instanceChange)
	}
}

// isSubsetOf reports whether other has every run of m, under the same conditions. Known costs may differ.
func (m *manifest) isSubsetOf(other *manifest) bool {
	_, describeChange := m.mergeStored(other)
	for key := range m.allRunKeys {
		if describeChange(key) != "" {
			return false
		}
	}
	return true
}

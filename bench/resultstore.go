package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/satchel/satchel/internal/atomicfile"
)

// The files of a campaign's directory.
const (
	runsFile     = "runs.csv"
	boundsFile   = "bounds.csv"
	manifestFile = "campaign.json"
	lockFile     = ".lock"
)

// campaignData is the content of a campaign's directory.
type campaignData struct {
	manifest     *manifest
	measurements []Run // without verdicts
	traces       []Trace
}

// readCampaign reads the files in dir. A missing file is ignored, and a file in another format is an error.
func readCampaign(dir string) (data campaignData, err error) {
	for _, name := range []string{runsFile, boundsFile, manifestFile} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.Mode().IsRegular() {
			return data, fmt.Errorf("%s: not a regular file", filepath.Join(dir, name))
		}
	}
	// A writer adds a run to these files in the opposite order, so each run that is read has its trace and instance.
	if data.measurements, err = ReadRuns(filepath.Join(dir, runsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data.traces, err = readTraces(filepath.Join(dir, boundsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data.manifest, err = readManifest(dir); err != nil {
		return data, err
	}
	restoreMeasurements(data.measurements, data.traces, data.manifest)
	return data, nil
}

// deriveResults returns the runs with their verdicts, and the instances with their converted known costs.
func (d campaignData) deriveResults() ([]Run, []Instance) {
	instances := d.manifest.listInstances()
	_ = convertKnownCosts(instances, d.measurements) // reported by prepareUpdate and prepareInstance
	return deriveVerdicts(d.measurements, instances), instances
}

// resultStore is a campaign's directory, locked for writing. A run is recorded once its row is in runs.csv; its
// bounds are written just before. No file changes before applyUpdate, so a rejected command has no effect.
type resultStore struct {
	campaignData
	dir                        string
	lock                       *flock.Flock
	runIndex                   map[runKey]int // index into measurements
	runsJournal, boundsJournal journal
	isUpdated                  bool // applyUpdate has succeeded
}

// openStore locks and reads dir, which it creates if necessary.
func openStore(dir string) (*resultStore, error) {
	if _, err := os.Lstat(filepath.Join(dir, lockFile)); err != nil { // create no lock file in an unrelated directory
		if _, err := readCampaign(dir); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	s := &resultStore{
		dir: dir, lock: flock.New(filepath.Join(dir, lockFile)),
		runsJournal:   journal{path: filepath.Join(dir, runsFile), columns: getRunsColumns()},
		boundsJournal: journal{path: filepath.Join(dir, boundsFile), columns: getBoundsColumns()},
	}
	isLocked, err := s.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	} else if !isLocked {
		return nil, fmt.Errorf("%s: another campaign is writing to this directory", dir)
	}
	if s.campaignData, err = readCampaign(dir); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// storeUpdate is a validated change that applyUpdate makes to a resultStore.
type storeUpdate struct {
	manifest               *manifest // nil leaves campaign.json as it is
	keptRuns, replacedRuns []Run
}

// hasAllRuns reports whether the update keeps every run of m.
func (u storeUpdate) hasAllRuns(m *manifest) bool {
	runIndex := indexRuns(u.keptRuns)
	for key := range m.allRunKeys {
		if _, exists := runIndex[key]; !exists {
			return false
		}
	}
	return true
}

func indexRuns(runs []Run) map[runKey]int {
	runIndex := make(map[runKey]int, len(runs))
	for i, r := range runs {
		runIndex[r.key()] = i
	}
	return runIndex
}

// prepareUpdate adds the campaign m to the stored one, and renames m's instances as assignNames does. Runs that were
// measured under other conditions are an error unless rerunChanged is set.
func (s *resultStore) prepareUpdate(m *manifest, rerunChanged bool) (update storeUpdate, err error) {
	stored := s.manifest
	if len(s.measurements) == 0 {
		stored = new(manifest)
	}
	assignNames(m.Instances, stored.Instances)
	merged, describeChange := m.mergeStored(stored)
	update.manifest = merged
	for _, r := range s.measurements {
		switch change := describeChange(r.key()); {
		case change == "":
			update.keptRuns = append(update.keptRuns, r)
		case rerunChanged:
			update.replacedRuns = append(update.replacedRuns, r)
		default:
			return update, fmt.Errorf("%s holds earlier results, and %s: choose another directory, "+
				"or rerun what has changed with --rerun-changed", s.dir, change)
		}
	}
	return update, convertKnownCosts(m.listInstances(), update.keptRuns)
}

// applyUpdate rewrites the files, which also removes a truncated row. It first copies the replaced runs, and the
// bounds that are left without a run, to new files.
func (s *resultStore) applyUpdate(update storeUpdate) error {
	s.measurements, s.runIndex = update.keptRuns, indexRuns(update.keptRuns)
	var replacedTraces []Trace
	s.traces = slices.DeleteFunc(s.traces, func(t Trace) bool {
		if !s.hasRun(t.key()) {
			replacedTraces = append(replacedTraces, t)
		}
		return !s.hasRun(t.key())
	})
	if err := s.archiveRows(formatRuns(update.replacedRuns...), formatTraces(replacedTraces...)); err != nil {
		return err
	}
	if update.manifest != nil {
		s.manifest = update.manifest
	}
	if err := s.runsJournal.replaceRows(s.formatRunRows()); err != nil {
		return err
	}
	if err := s.boundsJournal.replaceRows(s.formatBoundRows()); err != nil {
		return err
	}
	if update.manifest != nil {
		if err := atomicfile.WriteJSON(filepath.Join(s.dir, manifestFile), s.manifest); err != nil {
			return err
		}
	}
	s.isUpdated = true
	return nil
}

func (s *resultStore) archiveRows(runRows, boundRows []row) error {
	writeArchive := func(prefix string, columns []string, rows []row) error {
		for now := time.Now().UTC(); len(rows) > 0; now = now.Add(time.Millisecond) {
			j := journal{path: filepath.Join(s.dir, prefix+now.Format("20060102-150405.000")+".csv"), columns: columns}
			if _, err := os.Lstat(j.path); err != nil {
				return j.replaceRows(rows)
			}
		}
		return nil
	}
	return errors.Join(
		writeArchive("replaced-", getRunsColumns(), runRows), writeArchive("bounds-replaced-", getBoundsColumns(), boundRows))
}

func (s *resultStore) formatRunRows() []row {
	runs, _ := s.deriveResults()
	return formatRuns(runs...)
}

func (s *resultStore) formatBoundRows() []row { return formatTraces(s.traces...) }

func (s *resultStore) hasRun(key runKey) bool {
	_, exists := s.runIndex[key]
	return exists
}

// recordRun adds a run, unless the store has it.
func (s *resultStore) recordRun(result runResult) error {
	run := result.Run
	if s.hasRun(run.key()) {
		return nil
	}
	trace := Trace{run.Instance, run.Solver, result.Points, run.Units}
	if err := s.boundsJournal.appendRows(formatTraces(trace), s.formatBoundRows); err != nil {
		return err
	}
	s.traces = append(s.traces, trace)
	if err := s.runsJournal.appendRows(formatRuns(run), s.formatRunRows); err != nil {
		return err
	}
	s.runIndex[run.key()], s.measurements = len(s.measurements), append(s.measurements, run)
	return nil
}

// listMissingRuns returns the runs of m that the store lacks, by instance.
func (s *resultStore) listMissingRuns(m *manifest) (batches []batch) {
	for i, in := range m.Instances {
		b := batch{Instance: i}
		for j, solver := range m.Solvers {
			if !s.hasRun(runKey{in.Name, solver.Name}) {
				b.Solvers = append(b.Solvers, j)
			}
		}
		if len(b.Solvers) > 0 {
			batches = append(batches, b)
		}
	}
	return batches
}

// listRecordedRuns returns the runs of m that the store has, with their verdicts, in the order of m.
func (s *resultStore) listRecordedRuns(m *manifest) (recorded []Run) {
	runs, _ := s.deriveResults()
	for key := range m.allRunKeys {
		if i, exists := s.runIndex[key]; exists {
			recorded = append(recorded, runs[i])
		}
	}
	return recorded
}

// Close writes the current verdicts to runs.csv, and releases the lock.
func (s *resultStore) Close() error {
	var err error
	if s.isUpdated {
		err = s.runsJournal.replaceRows(s.formatRunRows())
	}
	return errors.Join(err, s.runsJournal.closeFile(), s.boundsJournal.closeFile(), s.lock.Unlock())
}

// createCampaign stores runs in dir, which must hold no campaign yet. It calls writeExtraFiles once dir is
// validated and locked, and before it writes runs.csv.
func createCampaign(dir string, runs []Run, writeExtraFiles func() error) (err error) {
	s, err := openStore(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if len(s.measurements)+len(s.traces)+len(s.manifest.Instances) > 0 {
		return fmt.Errorf("%s holds earlier results: choose another directory", dir)
	}
	if err := writeExtraFiles(); err != nil {
		return err
	}
	return s.applyUpdate(storeUpdate{keptRuns: runs})
}

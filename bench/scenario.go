package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/scenario"
)

// An imported scenario has no instance files, so its directory has these files in addition to runs.csv.
const (
	featuresFile = "features.csv"
	detailsFile  = "aslib.json"
)

// loadScenario reads an ASlib scenario as the results of a campaign.
func loadScenario(source string) (*Results, error) {
	s, err := scenarioio.ReadASlib(source)
	if err != nil {
		return nil, err
	}
	return convertScenario(s), nil
}

// WithFeatures is Scenario with the instances' features. It computes them from the campaign's instance files, which
// must be unchanged.
func (r *Results) WithFeatures(ctx context.Context) (*scenario.Scenario, error) {
	return r.addFeatures(ctx, false)
}

// WithSearchFeatures is WithFeatures with the features of the search. See portfolio.ComputeFeatures.
func (r *Results) WithSearchFeatures(ctx context.Context) (*scenario.Scenario, error) {
	if len(r.Instances) == 0 {
		return nil, fmt.Errorf("%s: the features of the search need a campaign with instance files", r.Name)
	}
	return r.addFeatures(ctx, true)
}

func (r *Results) addFeatures(ctx context.Context, ofSearch bool) (*scenario.Scenario, error) {
	s, err := r.Scenario()
	if err != nil || r.imported != nil {
		return s, err
	}
	m, err := readManifest(r.Dir)
	if err != nil {
		return nil, err
	}
	if len(m.Instances) == 0 {
		if err = scenarioio.ReadFeatures(s, filepath.Join(r.Dir, featuresFile)); errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s: found neither instance paths in %s nor %s", r.Dir, manifestFile, featuresFile)
		}
		return s, err
	}
	stored := map[string]storedInstance{}
	for _, in := range m.Instances {
		stored[in.Name] = in
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	vectors := make([]features.Vector, len(s.Instances))
	for i, in := range s.Instances {
		group.Go(func() (err error) {
			vectors[i], err = stored[in.Name].computeFeatures(ctx, ofSearch)
			in.Features = vectors[i].Values
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	s.Features = vectors[0].Names
	return s, nil
}

// Scenario returns the runtimes of Grid as a selection scenario, without computing features.
func (r *Results) Scenario() (*scenario.Scenario, error) {
	if r.imported != nil {
		return r.imported, nil
	}
	grid, _ := r.Grid()
	if len(grid) == 0 {
		return nil, fmt.Errorf("%s: no instance has been run by every solver yet", r.Name)
	}
	limit := grid[0][0].Limit
	s := &scenario.Scenario{Name: r.Name, Cutoff: limit.Seconds()}
	for _, run := range grid[0] {
		s.Solvers = append(s.Solvers, run.Solver)
	}
	statuses := map[Status]scenario.Status{
		Optimum: scenario.OK, Unsatisfiable: scenario.OK, Feasible: scenario.Timeout, Timeout: scenario.Timeout,
		OutOfMemory: scenario.Memout, Crash: scenario.Crash, Wrong: scenario.Other,
	}
	for _, row := range grid {
		in := &scenario.Instance{Name: row[0].Instance, Runs: make([]scenario.Run, len(row))}
		for i, run := range row {
			if run.Limit != limit {
				return nil, fmt.Errorf("%s: the runs have different time limits, %v and %v", r.Name, limit, run.Limit)
			}
			in.Runs[i] = scenario.Run{Seconds: s.Cutoff, Status: statuses[run.Status]}
			if run.Solved() {
				in.Runs[i].Seconds = min(r.Seconds(run), math.Nextafter(s.Cutoff, 0))
			}
		}
		s.Instances = append(s.Instances, in)
	}
	s.LabelFamilies()
	if r.Dir == "" || len(r.Instances) > 0 {
		return s, nil
	}
	return s, scenarioio.ReadDetails(s, filepath.Join(r.Dir, detailsFile))
}

func convertScenario(s *scenario.Scenario) *Results {
	r := &Results{Name: s.Name, imported: s}
	for _, in := range s.Instances {
		for solver, cell := range in.Runs {
			run := Run{Instance: in.Name, Solver: s.Solvers[solver], Status: Timeout, Limit: toDuration(s.Cutoff)}
			run.CPU = toDuration(min(cell.Seconds, s.Cutoff))
			run.Wall = run.CPU
			switch {
			case s.IsSolved(cell):
				run.Status = Optimum
			case cell.Status == scenario.Memout:
				run.Status = OutOfMemory
			case cell.Status != scenario.OK && cell.Status != scenario.Timeout:
				run.Status, run.Note = Crash, "ASlib status "+string(cell.Status)
			}
			r.Runs = append(r.Runs, run)
		}
	}
	return r
}

// Export writes the campaign at source as an ASlib scenario in dir. See scenarioio.CheckASlibDestination.
func Export(ctx context.Context, source, dir string) error {
	if _, err := os.Stat(filepath.Join(dir, runsFile)); err == nil {
		return fmt.Errorf("%s holds a campaign, which a scenario there would hide; choose another directory", dir)
	}
	results, err := Load(source)
	if err != nil {
		return err
	}
	s, err := results.Scenario()
	if err != nil {
		return err
	}
	if err := scenarioio.CheckASlibDestination(s, dir); err != nil {
		return err
	}
	if s, err = results.WithFeatures(ctx); err != nil {
		return err
	}
	return scenarioio.WriteASlib(s, dir)
}

// Import writes the ASlib scenario at source as a campaign in dir, which must hold no campaign or scenario.
func Import(source, dir string) error {
	s, err := scenarioio.ReadASlib(source)
	if err != nil {
		return err
	}
	if scenarioio.IsASlib(dir) {
		return fmt.Errorf("%s holds an ASlib scenario; choose another directory", dir)
	}
	for _, name := range []string{runsFile, boundsFile, manifestFile, featuresFile, detailsFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s holds earlier results (%s exists); choose another directory", dir, name)
		}
	}
	return createCampaign(dir, convertScenario(s).Runs, func() error {
		if err := scenarioio.WriteDetails(s, filepath.Join(dir, detailsFile)); err != nil || len(s.Features) == 0 {
			return err
		}
		return atomicfile.Write(filepath.Join(dir, featuresFile), func(w io.Writer) error {
			return scenarioio.WriteFeatures(s, w)
		})
	})
}

// computeFeatures computes the features of the instance's file, which must be unchanged.
func (in storedInstance) computeFeatures(ctx context.Context, ofSearch bool) (features.Vector, error) {
	if d, err := new(digestCache).hashFile(in.Path); err != nil {
		return features.Vector{}, err
	} else if d.sha256 != in.SHA256 {
		return features.Vector{}, fmt.Errorf("%s has changed since the campaign ran", in.Path)
	}
	problem, err := instance.ReadFile(ctx, in.Path, string(in.Format))
	if err != nil {
		return features.Vector{}, err
	}
	formula, err := problem.BuildFormula(ctx)
	if err != nil {
		return features.Vector{}, fmt.Errorf("%s: %w", in.Path, err)
	}
	return portfolio.ComputeFeatures(ctx, formula, ofSearch)
}

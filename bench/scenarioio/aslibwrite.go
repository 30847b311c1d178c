package scenarioio

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/satchel/satchel/portfolio/scenario"

	"go.yaml.in/yaml/v3"

	"github.com/satchel/satchel/internal/atomicfile"
)

// getASlibFiles returns the file names in write order. The description is last because IsASlib tests for it.
func getASlibFiles() []string {
	return []string{
		runsFile, featureValuesFile, featureStatusFile, featureCostsFile, foldsFile, readmeFile, descriptionFile,
	}
}

// WriteASlib writes the scenario into dir, with ten stratified folds if it has none. See CheckASlibDestination.
func WriteASlib(s *scenario.Scenario, dir string) error {
	files, err := encodeASlib(s)
	if err != nil {
		return err
	}
	existing := files // a file with identical content remains from an interrupted export
	if IsASlib(dir) {
		if existing, err = readReplaceableExport(s, dir); err != nil {
			return err
		}
	}
	for _, name := range getASlibFiles() {
		kind := atomicfile.KindEqualTo("an earlier export of these runs", existing[name])
		if err := atomicfile.CheckDestination(filepath.Join(dir, name), kind); err != nil {
			return err
		}
	}
	for _, name := range getASlibFiles() {
		if content, ok := files[name]; ok {
			if err := atomicfile.WriteBytes(filepath.Join(dir, name), content); err != nil {
				return err
			}
		}
	}
	return nil
}

// CheckASlibDestination returns an error if dir is unwritable or holds a scenario, other than an unmodified
// export of a subset of the runs of s. It does not need the features of s.
func CheckASlibDestination(s *scenario.Scenario, dir string) error {
	if IsASlib(dir) {
		_, err := readReplaceableExport(s, dir)
		return err
	}
	return atomicfile.CheckDestination(filepath.Join(dir, descriptionFile),
		atomicfile.KindEqualTo("an ASlib description", nil))
}

// readReplaceableExport returns the files of the scenario in dir, or an error if replacing them would lose data.
func readReplaceableExport(s *scenario.Scenario, dir string) (map[string][]byte, error) {
	errOccupied := fmt.Errorf("%s already holds an ASlib scenario; choose another directory, or remove it", dir)
	existing, err := ReadASlib(dir)
	if err != nil || !containsRuns(s, existing) {
		return nil, errOccupied
	}
	files, err := encodeASlib(existing)
	if err != nil {
		return nil, err
	}
	for name, expected := range files {
		if actual, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(actual, expected) {
			return nil, errOccupied
		}
	}
	return files, nil
}

func containsRuns(s *scenario.Scenario, other *scenario.Scenario) bool {
	projected, err := s.WithSolvers(other.Solvers)
	if err != nil || s.Cutoff != other.Cutoff {
		return false
	}
	runs := map[string][]scenario.Run{}
	for _, in := range projected.Instances {
		runs[in.Name] = in.Runs
	}
	return !slices.ContainsFunc(other.Instances, func(in *scenario.Instance) bool {
		return !reflect.DeepEqual(runs[in.Name], in.Runs)
	})
}

// encodeASlib returns the content of each file. All features belong to one step, "all".
func encodeASlib(s *scenario.Scenario) (map[string][]byte, error) {
	description, err := yaml.Marshal(buildDescription(s))
	files := map[string][]byte{
		descriptionFile: description,
		readmeFile:      []byte("Exported from a Satchel campaign.\n"),
		runsFile:        encodeRuns(s),
		foldsFile:       encodeFolds(s),
	}
	if len(s.Features) == 0 {
		return files, err
	}
	var attributes []string
	for _, name := range s.Features {
		attributes = append(attributes, quoteARFF(name)+" NUMERIC")
	}
	files[featureValuesFile] = encodeARFF(s, "FEATURE_VALUES", attributes, func(in *scenario.Instance) []string {
		return []string{"1," + strings.Join(scenario.FormatFeatures(in.Features, "?"), ",")}
	})
	attributes = []string{"all {ok, timeout, memout, presolved, crash, other, unknown}"}
	files[featureStatusFile] = encodeARFF(s, "FEATURE_RUNSTATUS", attributes, func(in *scenario.Instance) []string {
		if in.Presolved {
			return []string{"1,presolved"}
		}
		return []string{"1,ok"}
	})
	if slices.ContainsFunc(s.Instances, func(in *scenario.Instance) bool { return in.FeatureCost > 0 }) {
		attributes = []string{"all NUMERIC"}
		files[featureCostsFile] = encodeARFF(s, "FEATURE_COSTS", attributes, func(in *scenario.Instance) []string {
			return []string{fmt.Sprint("1,", in.FeatureCost)}
		})
	}
	return files, err
}

func encodeRuns(s *scenario.Scenario) []byte {
	attributes := []string{
		"algorithm STRING", "runtime NUMERIC", "runstatus {ok, timeout, memout, not_applicable, crash, other}",
	}
	return encodeARFF(s, "ALGORITHM_RUNS", attributes, func(in *scenario.Instance) (rows []string) {
		for solver, run := range in.Runs {
			for i, r := range run.Samples() {
				rows = append(rows, fmt.Sprintf("%d,%s,%v,%s", i+1, quoteARFF(s.Solvers[solver]), r.Seconds, r.Status))
			}
		}
		return rows
	})
}

func encodeFolds(s *scenario.Scenario) []byte {
	repetitions, rows := s.ListStoredFolds(), map[*scenario.Instance][]string{}
	if repetitions == nil {
		repetitions = [][]int{s.AssignStratifiedFolds(10, 0)}
	}
	for repetition, folds := range repetitions {
		for i, in := range s.Instances {
			rows[in] = append(rows[in], fmt.Sprintf("%d,%d", repetition+1, folds[i]+1))
		}
	}
	return encodeARFF(s, "CV", []string{"fold NUMERIC"}, func(in *scenario.Instance) []string { return rows[in] })
}

func buildDescription(s *scenario.Scenario) map[string]any {
	algorithms := map[string]any{}
	for solver, name := range s.Solvers {
		isRepeated := func(in *scenario.Instance) bool { return in.Runs[solver].Repetitions != nil }
		algorithms[name] = map[string]any{"configuration": "", "deterministic": !slices.ContainsFunc(s.Instances, isRepeated)}
	}
	return map[string]any{
		"scenario_id": s.Name, "metainfo_algorithms": algorithms,
		"performance_measures": []string{"runtime"}, "maximize": []bool{false}, "performance_type": []string{"runtime"},
		"algorithm_cutoff_time": s.Cutoff, "algorithm_cutoff_memory": "?",
		"features_cutoff_time": "?", "features_cutoff_memory": "?",
		"features_deterministic": s.Features, "features_stochastic": nil,
		"number_of_feature_steps": 1, "default_steps": []string{"all"},
		"feature_steps": map[string]any{"all": map[string]any{"provides": s.Features}},
	}
}

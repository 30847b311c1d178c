package scenarioio

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/portfolio/scenario"
)

func writeTable(t *testing.T, text string) string {
	t.Helper()
	return filepath.Join(writeFiles(t, map[string]string{"t.csv": text}), "t.csv")
}

func TestReadRuntimesSkipsSummariesAndRejectsInvalidTables(t *testing.T) {
	const rows, scores = "x1,1,8\nx2,2,1.5\nx3,6,2.5\n", "[a b] [3 4]"
	for text, expected := range map[string]string{
		"\ufeffname,a,b,VBS\r\nx-1, 1.5 ,FAILED,1.5\r\nx-2,,2,2\r\n,,,\r\n": "[a b] [10.75 11]",

		"Times\n\nInstance;a;b\nx1;1;8\nx2;2;1,5\nx3;6;2,5\n":             scores,
		"name,a,b\n" + rows + "Total,9,12\nAverage (s),3,4\n# solved,3,3": scores,
		"name,a,b\nx1,1,8\nx Total,1,8\nx2,2,1.5\nx3,6,2.5\nPAR-2,3,4\n":  scores,
		"name,a,b\n" + rows + "Yhteensä,9,12\nKeskiarvo,3,4\n":            scores,
		"name,a,b\n" + rows + ",9,12\nSource: our cluster,,\n":            scores,
		"name,a,b\n,s,s\n" + rows:                                         scores,
		"name,a,b\nkaikki,9,12\n" + rows:                                  scores,
		"name,a,b,z\nx1,1,8,9\nx2,2,1.5,3.5\nx3,6,2.5,8.5\nz,9,12,21\n":   scores,
		"name,a,b,z\nx1,1,8,1\nx2,2,1.5,1.5\nx3,6,2.5,2.5\n":              scores,
		",name,a,b,why\n0,x1,1,8,easy\n1,x2,2,1.5,\n2,x3,6,2.5,hard\n":    scores,
		"a,name,b,family\n1,x1,8,f\n2,x2,1.5,f\n6,x3,2.5,g\n":             scores,
		"name,a,b\n" + rows + "x4,3,4\n":                                  scores,
		"name,a,b\nx1,1,2\nx2,2,1\nx3,3,3\n":                              "[a b] [2 2]",
		"name,a,b,c\np,1,9,5\nq,9,1,5\nr,5,5,5\n":                         "[a b c] [5 5 5]",
		"name,a\nx,10\ny,NaN\nz,>10\n":                                    "[20]",
		"name,2023,2024\nx,1,2\n":                                         "[2023 2024] [1 2]",

		rows:                          ":1: the header is missing",
		"x1,FAILED,\nx2,1,2\n":        ":1: the header is missing",
		"x1,gave up,2\nx2,1,2\n":      ":1: the header is missing",
		"name,a\nx,\"1,500\"\n":       ":2: column \"a\": ambiguous number \"1,500\"",
		"name,a\nx,１.５\n":             ":2: column \"a\": expected seconds",
		"name a\nx 1\n":               ":1: expected a header",
		"name,a\nx,1\nx,2\n":          ":3: instance \"x\" is repeated",
		"name,a,b\nx,1\n":             ":2: wrong number",
		"name,a,a\nx,1,2\n":           ":1: column \"a\" is repeated",
		"name,a,b\n" + rows + ",1,1.": ":5: the row has no instance name",
	} {
		s, err := ReadRuntimes(writeTable(t, text), 10)
		actual := fmt.Sprint(err)
		if err == nil {
			actual = fmt.Sprint(s.Solvers, s.ComputeSolverScores())
		}
		if !strings.Contains(actual, expected) {
			t.Errorf("%q: got %s, expected %s", text, actual, expected)
		}
	}
}

func TestKnownSolverIsNotASummary(t *testing.T) {
	s, err := ReadRuntimes(writeTable(t, "name,a,best,mean\nx,1,2,1.5\n"), 10, "best")
	if err != nil || fmt.Sprint(s.Solvers) != "[a best]" || len(s.Warnings) != 1 {
		t.Errorf("got %+v, error %v; expected solvers a and best, and one warning", s, err)
	}
}

func TestFeatureAndFamilyTablesAreParsed(t *testing.T) {
	s := &scenario.Scenario{Instances: []*scenario.Instance{{Name: "x"}, {Name: "y"}}}
	err := ReadFeatures(s, writeTable(t, "Name;f;g;h\ny;1.200,5;#N/A;text\nx;-0,5;TRUE;\nTotal;#VALUE!;;\n"))
	if actual := fmt.Sprint(s.Instances[0].Features, s.Instances[1].Features); actual != "[-0.5 1] [1200.5 NaN]" {
		t.Errorf("got features %s, error %v; expected [-0.5 1] [1200.5 NaN]", actual, err)
	}
	if err := ReadFamilies(s, writeTable(t, "Family\tInstance\nf\ty\n")); err != nil || s.Instances[1].Family != "f" {
		t.Errorf("got %+v, error %v; expected family f", s.Instances[1], err)
	}
	if ReadFamilies(s, writeTable(t, "instance,family\nx,f\nx,g\n")) == nil {
		t.Error("got no error, expected one for conflicting families")
	}
}

func FuzzRuntimes(f *testing.F) {
	f.Add("name,a,b,z\nx1,1,8,9\nx2,2,,2\nTotal,3,8,11\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ReadRuntimes(writeTable(t, text), 10)
		if err != nil {
			return
		}
		for _, score := range s.ComputeSolverScores() {
			if !(score >= 0 && score <= 20) {
				t.Errorf("got PAR-2 score %v, expected one in [0, 20]", score)
			}
		}
	})
}

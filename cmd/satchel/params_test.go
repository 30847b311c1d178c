package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/satchel/satchel/solvers/params"
)

func listParams(t *testing.T) (definitions []params.Definition) {
	t.Helper()
	got := runSatchel(t, "", "params", "--json")
	if err := json.Unmarshal([]byte(got.stdout), &definitions); err != nil || len(definitions) == 0 {
		t.Fatalf("got %+v and error %v, expected a non-empty JSON array", got, err)
	}
	return definitions
}

func TestVersionFlagPrintsCommitAndGoVersion(t *testing.T) {
	got := runSatchel(t, "", "--version")
	if got.code != 0 || !strings.Contains(got.stdout, ", commit ") || !strings.Contains(got.stdout, runtime.Version()) {
		t.Errorf("got %+v, expected a commit and the Go version %s", got, runtime.Version())
	}
}

func TestParamsListsEveryParameter(t *testing.T) {
	definitions, text := listParams(t), runSatchel(t, "", "params").stdout
	unwrapped := strings.Join(strings.Fields(text), " ")
	for _, d := range definitions {
		heading := fmt.Sprintf("\n%s = %g ", d.Name, d.Default)
		if !strings.Contains("\n"+text, heading) || !strings.Contains(unwrapped, d.Description) {
			t.Errorf("the output lacks the heading %q or the description %q", heading, d.Description)
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, " ") && len(line) > 81 {
			t.Errorf("got the line %q, expected at most 80 columns", line)
		}
	}
	lastName := definitions[len(definitions)-1].Name
	if got := runSatchel(t, "", "params", lastName); !strings.HasPrefix(got.stdout, lastName+" = ") {
		t.Errorf("got %+v, expected only %s", got, lastName)
	}
	if got := runSatchel(t, "", "params", "no.such"); got.code != 1 || !strings.Contains(got.stderr, `"no.such"`) {
		t.Errorf("got %+v, expected an error that names the prefix", got)
	}
}

func TestParamFlagValidatesNameAndValue(t *testing.T) {
	d := listParams(t)[0]
	for _, command := range []struct{ name, stdin, expectedStdout string }{
		{"solve", smallFormula, "o 3\ns OPTIMUM FOUND\n"},
		{"treewidth", "p tw 4 4\n1 2\n2 3\n3 4\n4 1\n", "c width 2\n"},
	} {
		got := runSatchel(t, command.stdin, command.name, "--param", fmt.Sprint(d.Name, "=", d.Max))
		if got.stderr != "" || !strings.Contains(got.stdout, command.expectedStdout) {
			t.Errorf("%s: got %+v, expected stdout with %q", command.name, got, command.expectedStdout)
		}
		for argument, expectedError := range map[string]string{
			"no.such=1":                        `unknown parameter "no.such"`,
			fmt.Sprint(d.Name, "=", 2*d.Max+1): d.Name + " must be in [",
			d.Name:                             "expected NAME=NUMBER",
		} {
			got := runSatchel(t, command.stdin, command.name, "--param", argument)
			if got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, expectedError) {
				t.Errorf("%s --param %s: got %+v, expected the error %q", command.name, argument, got, expectedError)
			}
		}
	}
}

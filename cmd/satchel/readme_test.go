package main

import (
	"bytes"
	"os"
	"testing"
)

// .ci/run also builds the example as a separate module.
func TestREADMEProgramMatchesExample(t *testing.T) {
	readme, _ := os.ReadFile("../../README.md")
	example, err := os.ReadFile("../../examples/picnic/main.go")
	_, program, _ := bytes.Cut(example, []byte("\n"))
	if err != nil || !bytes.Contains(readme, program) || bytes.Count(program, []byte("\n")) > 30 {
		t.Errorf("expected README.md to contain examples/picnic/main.go, of at most 30 lines; error %v", err)
	}
}

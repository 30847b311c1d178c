package main

import (
	"strings"
	"testing"
)

func TestPetersenGraphHasTreewidthFour(t *testing.T) {
	var out strings.Builder
	if err := decompose(&out); err != nil || !strings.HasPrefix(out.String(), "width 4, lower bound 4\n") {
		t.Errorf("got output %q and error %v, expected width 4", &out, err)
	}
}

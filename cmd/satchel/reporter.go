package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/satchel/satchel/encode/instance"
)

// reporter prints the bounds and the answer of "satchel solve".
type reporter struct {
	liveLine
	json                           bool
	start                          time.Time
	printedCost, printedLowerBound json.Number
}

func newReporter(json bool) *reporter {
	return &reporter{liveLine: newLiveLine(), json: json, start: time.Now(), printedLowerBound: "0"}
}

// printProgress prints the bounds that have changed, and updates the live line.
func (r *reporter) printProgress(current result) error {
	if err := r.printText(r.formatChangedBounds(current)); err != nil {
		return err
	}
	text := fmt.Sprintf("%.1fs", time.Since(r.start).Seconds())
	if current.LowerBound != nil {
		text += "  lower bound " + current.LowerBound.String()
	}
	if current.Cost == nil {
		text += "  no model yet"
	} else {
		text += "  cost " + current.Cost.String()
	}
	if current.Cost != nil && current.LowerBound != nil {
		cost, _ := current.Cost.Float64()
		lowerBound, _ := current.LowerBound.Float64()
		if scale := max(cost, -lowerBound); scale > 0 {
			text += fmt.Sprintf("  gap %.2f%%", 100*(cost-lowerBound)/scale)
		}
	}
	r.showLiveLine(text)
	return nil
}

// printText writes text to stdout, unless --json is set.
func (r *reporter) printText(text []byte) error {
	if r.json || len(text) == 0 {
		return nil
	}
	r.clearLiveLine()
	_, err := os.Stdout.Write(text)
	return err
}

func (r *reporter) formatChangedBounds(current result) (text []byte) {
	if current.LowerBound != nil && *current.LowerBound != r.printedLowerBound {
		r.printedLowerBound, text = *current.LowerBound, fmt.Appendln(text, "c LB", *current.LowerBound)
	}
	if current.Cost != nil && *current.Cost != r.printedCost {
		r.printedCost, text = *current.Cost, fmt.Appendln(text, "o", *current.Cost)
	}
	return text
}

func appendDetails(text []byte, r result) []byte {
	if r.ClaimedBy != "" {
		text = fmt.Appendf(text, "c status claimed by the outside solver %q, and not verified\n", r.ClaimedBy)
	}
	for _, location := range r.Violated {
		text = fmt.Appendf(text, "c violated: line %d, weight %s\n", location.Line, *location.Weight)
	}
	for _, location := range r.Conflict {
		text = fmt.Appendf(text, "c conflict: line %d\n", location.Line)
	}
	return text
}

func appendModel(text []byte, r result) []byte {
	if r.Model == nil {
		return text
	}
	return append(append(append(text, "v "...), *r.Model...), '\n')
}

func (r *reporter) printJSONAnswer(status string, final result, solutions []result) error {
	return printJSON(struct {
		Status string `json:"status"`
		result
		Seconds   float64  `json:"seconds"`
		Solutions []result `json:"solutions,omitzero"`
	}{status, final, time.Since(r.start).Seconds(), solutions})
}

// printAnswer prints the final result. solutions is nil unless the run enumerated.
func (r *reporter) printAnswer(final result, solutions []result) error {
	if r.json {
		return r.printJSONAnswer(final.Status.String(), final, solutions)
	}
	if solutions != nil {
		final = result{Status: final.Status}
	}
	text := appendDetails(r.formatChangedBounds(final), final)
	return r.printText(appendModel(fmt.Appendln(text, "s", final.Status.Line()), final))
}

// printUnsupported prints reason and "s UNSUPPORTED", as the Pseudo-Boolean Competition specifies.
func (r *reporter) printUnsupported(reason error) error {
	fmt.Fprintln(os.Stderr, reason)
	if r.json {
		return r.printJSONAnswer(strings.ToLower(instance.Unsupported), result{}, nil)
	}
	return r.printText(fmt.Appendln(nil, "s", instance.Unsupported))
}

// printSolution prints one solution of an enumeration.
func (r *reporter) printSolution(solution result) error {
	var text []byte
	if solution.Cost != nil {
		text = fmt.Appendln(text, "o", *solution.Cost)
	}
	return r.printText(appendModel(appendDetails(text, solution), solution))
}

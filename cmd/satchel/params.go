package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/solvers/params"
)

func newParamsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "params [PREFIX]",
		Short: "List the tunable parameters",
		Long: `List the parameters that --param sets, or those whose names start with PREFIX.
Every value in a parameter's range gives correct answers. Names and defaults may
change in any release.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return printParams(strings.Join(args, ""), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func printParams(prefix string, asJSON bool) error {
	definitions := slices.DeleteFunc(params.List(), func(d params.Definition) bool {
		return !strings.HasPrefix(d.Name, prefix)
	})
	if len(definitions) == 0 {
		return fmt.Errorf("no parameter's name starts with %q", prefix)
	}
	if asJSON {
		return printJSON(definitions)
	}
	var text strings.Builder
	for _, d := range definitions {
		fmt.Fprintf(&text, "%s = %g  (%s; range %g to %g)\n", d.Name, d.Default, d.Unit, d.Min, d.Max)
		text.WriteString(wrapIndented(d.Description) + wrapIndented("source: "+d.Source))
	}
	_, err := fmt.Print(text.String())
	return err
}

// wrapIndented breaks text into indented lines of at most 80 columns.
func wrapIndented(text string) (wrapped string) {
	const indent, maxColumns = "   ", 80
	line := indent
	for word := range strings.FieldsSeq(text) {
		if len(line)+1+len(word) > maxColumns {
			wrapped, line = wrapped+line+"\n", indent
		}
		line += " " + word
	}
	return wrapped + line + "\n"
}

// paramFlag is the repeatable flag --param NAME=VALUE.
type paramFlag map[string]float64

func (p *paramFlag) Set(text string) error {
	name, valueText, _ := strings.Cut(text, "=")
	value, err := strconv.ParseFloat(valueText, 64)
	if err != nil {
		return errors.New("expected NAME=NUMBER")
	}
	if *p == nil {
		*p = paramFlag{}
	}
	(*p)[name] = value
	return nil
}

func (*paramFlag) String() string { return "" }
func (*paramFlag) Type() string   { return "NAME=VALUE" }

func registerParamFlag(cmd *cobra.Command, overrides *map[string]float64) {
	cmd.Flags().Var((*paramFlag)(overrides), "param", `set a parameter that "satchel params" lists; may be repeated`)
}

package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio"
)

// dialectFlag is the WCNF format of each outside solver.
type dialectFlag []string

func (f *dialectFlag) registerFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "external-format", nil,
		"NAME=wcnf or NAME=wcnf-old: the format that an outside solver reads; may be repeated")
}

// assignDialects stores each format in the element of dialects for its solver's name.
func (f *dialectFlag) assignDialects(dialects map[string]*wcnf.Dialect) error {
	for _, spec := range *f {
		name, dialect, _ := strings.Cut(spec, "=")
		if dialect == "" || dialects[name] == nil {
			return fmt.Errorf("--external-format %q: expected NAME=FORMAT with the name of an outside solver", spec)
		}
		*dialects[name] = wcnf.Dialect(dialect)
		if err := dialects[name].Validate(); err != nil {
			return fmt.Errorf("--external-format %q: %w", spec, err)
		}
	}
	return nil
}

// selectorFlags name a selection model and the commands of its outside solvers.
type selectorFlags struct {
	modelPath string
	externals []string
	dialects  dialectFlag
}

func (f *selectorFlags) registerFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.modelPath, "model", "", `selection model from "satchel selector train"`)
	cmd.Flags().StringArrayVar(&f.externals, "external", nil,
		"NAME=COMMAND of an outside solver of --model, with {} for the file; may be repeated")
	f.dialects.registerFlag(cmd)
}

// applyFlags loads the model, and sets the options that select among solvers.
func (f *selectorFlags) applyFlags(options *portfolio.Options) (err error) {
	options.Externals = make([]portfolio.ExternalSolver, len(f.externals))
	dialects := map[string]*wcnf.Dialect{}
	for i, spec := range f.externals {
		if options.Externals[i], err = portfolio.ParseExternalSolver(spec); err != nil {
			return err
		}
		dialects[options.Externals[i].Name] = &options.Externals[i].Dialect
	}
	options.ExternalFailed = func(name string, err error) { fmt.Fprintf(os.Stderr, "warning: solver %q: %v\n", name, err) }
	if err = f.dialects.assignDialects(dialects); err == nil && f.modelPath != "" {
		options.Selector, err = portfolio.LoadSelector(f.modelPath)
	}
	return err
}

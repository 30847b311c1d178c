package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/external/gophersat/server"
)

func newGophersatCommand() *cobra.Command {
	return &cobra.Command{
		Use:    portfolio.GophersatSubcommand,
		Short:  "Serve as the child process of --solver gophersat",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE:   func(*cobra.Command, []string) error { return server.Serve(os.Stdin, os.Stdout) },
	}
}

package main

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

// duration is a flag value such as 10s or 2m. A number without a unit is in seconds.
type duration time.Duration

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if seconds, floatErr := strconv.ParseFloat(text, 64); floatErr == nil && seconds >= 0 {
		parsed, err = time.Duration(min(seconds*1e9, math.MaxInt64/4)), nil
	}
	if err != nil || parsed < 0 {
		return errors.New("expected a duration such as 10s or 2m, or seconds")
	}
	*d = duration(parsed)
	return nil
}

// String returns "0" for the zero value, which the help text then omits as a default.
func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (*duration) Type() string { return "duration" }

// byteSize is a flag value such as 512MiB or 4G.
type byteSize uint64

func (s *byteSize) Set(text string) error {
	const minBytes = 16 << 20 // also rejects "--memory 4096" meant as megabytes
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < minBytes {
		return errors.New("expected a size of at least 16MiB, such as 512MiB or 4G")
	}
	*s = byteSize(bytes)
	return nil
}

func (s *byteSize) String() string { return strconv.FormatUint(uint64(*s), 10) }
func (*byteSize) Type() string     { return "size" }

func registerWhyFlag(cmd *cobra.Command, why *bool) {
	cmd.Flags().BoolVar(why, "why", false, "if unsatisfiable, print the line numbers of a minimal unsatisfiable subset")
}

package slurm

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// option is one option among the user's arguments for sbatch.
type option struct {
	name  string // with its dashes, as typed: -M, --clusters, or an abbreviation
	value string
}

// parseOptions follows getopt_long: --name=VALUE, --name VALUE, -xVALUE, -x VALUE, and bundles such as -vM VALUE.
func parseOptions(args []string) (options []option) {
	const shortOptionsWithoutValue = "hHOQsvVW"
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "--"):
			name, value, _ := strings.Cut(arg, "=")
			options = append(options, option{name, value})
		case strings.HasPrefix(arg, "-"):
			for i := 1; i < len(arg); i++ {
				if !strings.Contains(shortOptionsWithoutValue, arg[i:i+1]) {
					options = append(options, option{"-" + arg[i:i+1], strings.TrimSpace(arg[i+1:])})
					break
				}
				options = append(options, option{name: "-" + arg[i:i+1]})
			}
		case len(options) > 0 && options[len(options)-1].value == "":
			options[len(options)-1].value = arg
		default:
			options = append(options, option{value: arg})
		}
	}
	return options
}

// isAbbreviationOf reports whether the option is fullName, or a prefix of it that is at least as long as minPrefix.
func (o option) isAbbreviationOf(fullName, minPrefix string) bool {
	return strings.HasPrefix(fullName, o.name) && strings.HasPrefix(o.name, minPrefix)
}

func (o option) isClusters() bool {
	return o.name == "-M" || o.isAbbreviationOf("--clusters", "--cluster")
}

func (o option) isMemory() bool {
	return o.name == "--mem" || strings.HasPrefix(o.name, "--mem-per-")
}

func (o option) isCPUsPerGPU() bool { return o.isAbbreviationOf("--cpus-per-gpu", "--cpus-per-g") }

// CheckFlags returns an error for an argument of sbatch that would prevent the tasks of an Array from running.
func CheckFlags(flags []string) error {
	for _, o := range parseOptions(flags) {
		switch {
		case o.name == "" || o.name == "--":
			return fmt.Errorf("the sbatch argument %q is not an option", o.name+o.value)
		case o.name == "-a" || o.isAbbreviationOf("--array", "--ar"):
			return fmt.Errorf("the sbatch option %s is set by Satchel: use --pack and --jobs to shape the array", o.name)
		case o.name == "-W" || o.name == "--wait":
			return fmt.Errorf("the sbatch option %s is not supported: Satchel waits unless --detach is given", o.name)
		case o.isAbbreviationOf("--wrap", "--wr"), o.isAbbreviationOf("--test-only", "--te"),
			slices.Contains([]string{"-h", "--help", "--usage", "-V", "--version"}, o.name):
			return fmt.Errorf("the sbatch option %s is not supported: the campaign's job would not run", o.name)
		}
	}
	return nil
}

// GetDefaultClusters returns the clusters that the environment selects for sbatch, or "" for the local cluster.
func GetDefaultClusters() string {
	return cmp.Or(os.Getenv("SBATCH_CLUSTERS"), os.Getenv("SLURM_CLUSTERS"))
}

// SelectClusters returns the comma-separated clusters that the sbatch arguments flags select, or defaultClusters.
func SelectClusters(flags []string, defaultClusters string) string {
	for _, o := range slices.Backward(parseOptions(flags)) {
		if o.isClusters() {
			return o.value
		}
	}
	return defaultClusters
}

package process

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Placeholder is replaced by the input file's path in the arguments of a command.
const Placeholder = "{}"

// ParseNamedCommand parses NAME=COMMAND. The command is split into arguments with a shell's quoting rules. A final
// "< {}" is removed, so that the arguments have no Placeholder. Without any {}, one is appended as the last argument.
func ParseNamedCommand(spec string) (name string, args []string, err error) {
	name, command, _ := strings.Cut(spec, "=")
	args, err = shellquote.Split(command)
	if err != nil {
		return "", nil, fmt.Errorf("solver %q: %w", name, err)
	}
	if name == "" || len(args) == 0 {
		return "", nil, fmt.Errorf("solver %q: expected NAME=COMMAND", spec)
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		return "", nil, fmt.Errorf("solver %q: %w", name, err)
	}
	if !strings.Contains(command, Placeholder) {
		args = append(args, Placeholder)
	}
	if n := len(args); n > 2 && args[n-2] == "<" && args[n-1] == Placeholder {
		args = args[:n-2]
	}
	return name, args, nil
}

// expandPlaceholders returns args with each Placeholder replaced by path, and reports whether there was one.
func expandPlaceholders(args []string, path string) (expanded []string, hasPlaceholder bool) {
	for _, arg := range args {
		expanded = append(expanded, strings.ReplaceAll(arg, Placeholder, path))
		hasPlaceholder = hasPlaceholder || strings.Contains(arg, Placeholder)
	}
	return expanded, hasPlaceholder
}

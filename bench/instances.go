package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/internal/input"
)

// Instance is one input file.
type Instance struct {
	Name  string     `json:"name"` // its path relative to the directory or list that it came from
	Path  string     `json:"path"` // absolute, so that no solver parses it as a flag
	Known *KnownCost `json:"known,omitempty"`
	// Format, if not empty, overrides the format of the file's extension.
	Format format.Format `json:"input_format,omitempty"`
}

// getFormat returns "" if the instance has neither a Format nor a known extension.
func (in Instance) getFormat() format.Format {
	byExtension, _ := format.ByExtension(cmp.Or(in.Path, in.Name))
	return cmp.Or(in.Format, byExtension)
}

// IsGraph reports whether the instance is a graph, by its Format or else its extension.
func (in Instance) IsGraph() bool { return in.getFormat().Kind() == format.Graph }

// FindInstances is InstanceFinder.Find with the default options.
func FindInstances(source string) ([]Instance, error) { return InstanceFinder{}.Find(source) }

// InstanceFinder has the options of a search for instances.
type InstanceFinder struct {
	// Format, if not empty, is the format of all instances. Every file under a directory is then an instance,
	// unless it is hidden or in a campaign's directory.
	Format format.Format
	// OnSkippedLink, if set, is called for each unresolvable symbolic link that is not named like an instance.
	OnSkippedLink func(error)
}

// Find returns the instances under a directory, or those that a list names, or the instance source itself. A list
// has one path on each line, relative to the list's directory; lines that start with # are comments. Find follows
// symbolic links, and returns each file once, even if several paths lead to it.
func (f InstanceFinder) Find(source string) ([]Instance, error) {
	path, err := resolvePath(".", source)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, input.StripPathError(err))
	}
	s := instanceSearch{InstanceFinder: f, visited: fileIndex[struct{}]{}}
	switch {
	case info.IsDir():
		err = s.addDirectoryTree(path)
	case f.isList(path):
		err = s.addList(source)
	default:
		err = s.addFile(filepath.Base(source), path, info)
	}
	if err == nil && len(s.instances) == 0 {
		err = fmt.Errorf("%s: no instances found; --input-format selects files with an unknown extension", source)
	}
	if err != nil {
		return nil, err
	}
	return s.instances, nil
}

// isList reports whether a file is a list of instances: its extension is not an instance format's and, if
// f.Format is set, it has no entries, has the extension .list, or its first entry is an existing path.
func (f InstanceFinder) isList(path string) bool {
	if _, isInstance := format.ByExtension(path); isInstance || f.Format == "" {
		return !isInstance
	}
	entries, _ := readList(path)
	if len(entries) == 0 || filepath.Ext(path) == ".list" {
		return true
	}
	_, _, err := statRelative(path, entries[0].path)
	return err == nil
}

func (f InstanceFinder) isInstanceName(name string) bool {
	if f.Format != "" {
		return !strings.HasPrefix(name, ".")
	}
	_, hasExtension := format.ByExtension(name)
	isMetadata := strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#") // AppleDouble or Emacs lock file
	return hasExtension && !isMetadata
}

// instanceSearch is the state of one call of Find.
type instanceSearch struct {
	InstanceFinder
	instances []Instance
	visited   fileIndex[struct{}] // files and directories
	root      string
	links     []string // names of symbolic links under root, in the order of discovery
}

func (s *instanceSearch) addFile(name, path string, info os.FileInfo) error {
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: an instance must be a regular file", path)
	}
	if !s.visited.add(info, struct{}{}) {
		return nil
	}
	in := Instance{Name: filepath.ToSlash(name), Path: path, Format: s.Format}
	if in.getFormat() == "" {
		source, err := format.Open(path, "", format.Any)
		if err != nil {
			return err
		}
		defer source.Close()
		in.Format = source.Format
	}
	s.instances = append(s.instances, in)
	return nil
}

// addDirectoryTree follows symbolic links last, so that a file is named by its path with the fewest links.
func (s *instanceSearch) addDirectoryTree(root string) error {
	s.root = root
	if err := s.addEntry("."); err != nil {
		return err
	}
	for i := 0; i < len(s.links); i++ {
		if err := s.followLink(s.links[i]); err != nil {
			return err
		}
	}
	slices.SortFunc(s.instances, func(a, b Instance) int {
		return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/"))
	})
	return nil
}

// addEntry adds the file or directory at name, relative to s.root.
func (s *instanceSearch) addEntry(name string) error {
	path := filepath.Join(s.root, name)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.IsDir() && s.isInstanceName(filepath.Base(name)):
		return s.addFile(name, path, info)
	case !info.IsDir() || !s.visited.add(info, struct{}{}):
		return nil
	}
	if _, err := os.Stat(filepath.Join(path, manifestFile)); err == nil && s.Format != "" && name != "." {
		return nil // the files of a campaign are not instances
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		child := filepath.Join(name, entry.Name())
		switch {
		case s.Format != "" && !s.isInstanceName(entry.Name()): // skip hidden files and directories
		case entry.Type()&os.ModeSymlink != 0:
			s.links = append(s.links, child)
		case entry.IsDir() || s.isInstanceName(entry.Name()):
			if err := s.addEntry(child); err != nil {
				return err
			}
		}
	}
	return nil
}

// followLink skips a link to one of its own ancestors, which is a cycle even if the ancestor is outside s.root.
func (s *instanceSearch) followLink(name string) error {
	path := filepath.Join(s.root, name)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		linkText, _ := os.Readlink(path)
		err = fmt.Errorf("%s: cannot follow the symbolic link to %s: %w", path, linkText, input.StripPathError(err))
		if s.isInstanceName(filepath.Base(name)) {
			return err
		}
		if s.OnSkippedLink != nil {
			s.OnSkippedLink(err)
		}
		return nil
	}
	for _, dir := range []string{s.root, filepath.Dir(path)} {
		if relative, err := filepath.Rel(target, canonicalizePath(dir)); err == nil && filepath.IsLocal(relative) {
			return nil
		}
	}
	return s.addEntry(name)
}

type listEntry struct {
	path string
	line int
}

func readList(list string) (entries []listEntry, err error) {
	text, err := csvutil.ReadText(list)
	for i, line := range strings.Split(text, "\n") {
		if path := strings.TrimSpace(line); path != "" && path[0] != '#' {
			entries = append(entries, listEntry{path, i + 1})
		}
	}
	return entries, err
}

func (s *instanceSearch) addList(list string) error {
	entries, err := readList(list)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.path
		if !strings.Contains(name, "..") { // after a symbolic link, removing ".." can change the target
			name = filepath.Clean(name)
		}
		path, info, err := statRelative(list, entry.path)
		if err != nil {
			err = fmt.Errorf("%s: %w", input.Quote([]byte(entry.path)), input.StripPathError(err))
		} else {
			err = s.addFile(name, path, info)
		}
		if err != nil {
			return &input.Error{File: list, Line: entry.line, Err: err}
		}
	}
	return nil
}

// statRelative resolves name relative to the directory of referrer, a list or CSV file, and calls os.Stat.
func statRelative(referrer, name string) (path string, info os.FileInfo, err error) {
	dir, _ := filepath.Split(referrer)
	if path, err = resolvePath(dir+".", name); err != nil {
		return "", nil, err
	}
	info, err = os.Stat(path)
	return path, info, err
}

// resolvePath returns the clean absolute path of name relative to dir. It resolves ".." as the operating system
// does, after symbolic links, and keeps all later links, whose names determine the format.
func resolvePath(dir, name string) (string, error) {
	const separator = string(filepath.Separator)
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = dir + separator + path
	}
	if !filepath.IsAbs(path) {
		workDir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = workDir + separator + path
	}
	index := strings.LastIndex(path+separator, separator+".."+separator)
	if index < 0 {
		return filepath.Clean(path), nil
	}
	end := index + len(separator+"..")
	parent, err := filepath.EvalSymlinks(path[:end])
	if errors.Is(err, os.ErrNotExist) {
		return path, nil // the caller's os.Stat reports it
	}
	return filepath.Join(parent, path[end:]), err
}

// canonicalizePath returns the absolute path of dir, without symbolic links if it exists.
func canonicalizePath(dir string) string {
	path, _ := resolvePath(".", dir) // fails only without a working directory, as would every use of the result
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

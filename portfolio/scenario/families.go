package scenario

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Miscellaneous is the family into which MergeSmallFamilies merges small families.
const Miscellaneous = "miscellaneous"

// DefaultMinFamilySize is the threshold of Hummel's thesis, which merges families of five instances or fewer.
const DefaultMinFamilySize = 6

// NormalizePath returns an instance name as a clean path with forward slashes.
func NormalizePath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// isOutsideRoot reports whether a normalized path is absolute, on Unix or Windows, or starts with "..".
func isOutsideRoot(name string) bool {
	return path.IsAbs(name) || strings.HasPrefix(name, "../") || len(name) > 2 && name[1:3] == ":/"
}

// getDirectories returns each instance's directory. It removes the common prefix of the paths that satisfy
// isOutsideRoot, so that family names do not depend on where the files are stored.
func (s *Scenario) getDirectories() []string {
	directories := make([]string, len(s.Instances))
	var outside []int
	var prefix []string
	maxDepth := 0
	for i, in := range s.Instances {
		name := NormalizePath(in.Name)
		directories[i] = path.Dir(name)
		if !isOutsideRoot(name) {
			continue
		}
		components := strings.Split(directories[i], "/")
		if outside == nil {
			prefix = components
		}
		for len(prefix) > len(components) || !slices.Equal(prefix, components[:len(prefix)]) {
			prefix = prefix[:len(prefix)-1]
		}
		outside, maxDepth = append(outside, i), max(maxDepth, len(components))
	}
	for _, i := range outside {
		components := strings.Split(directories[i], "/")
		components = components[min(len(prefix), maxDepth-1):] // a single directory keeps its base name
		directories[i] = path.Join(".", path.Join(slices.DeleteFunc(components, func(component string) bool {
			return component == ".." || strings.HasSuffix(component, ":")
		})...))
	}
	return directories
}

// LabelFamilies sets each instance's family to its directory, or if all are in one directory, to its file name up
// to the first '-', '_' or '.'. It adds the years in the directory's name.
func (s *Scenario) LabelFamilies() {
	directories := s.getDirectories()
	hasSeveral := slices.ContainsFunc(directories, func(directory string) bool { return directory != directories[0] })
	for i, in := range s.Instances {
		in.Family = directories[i]
		in.AddYears(directories[i])
		if !hasSeveral || in.Family == "." {
			name := path.Base(NormalizePath(in.Name))
			in.Family = name[:1+strings.IndexAny(name[1:]+".", "-_.")]
		}
	}
}

// SplitByFamily returns a scenario for each family, sorted by name. They share their instances with s.
func (s *Scenario) SplitByFamily() (families []*Scenario) {
	members := map[string][]*Instance{}
	for _, in := range s.Instances {
		members[in.Family] = append(members[in.Family], in)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		family := *s
		family.Name, family.Instances = name, members[name]
		families = append(families, &family)
	}
	return families
}

// MergeSmallFamilies returns a copy of s in which families with fewer than minSize instances are Miscellaneous. A
// minSize of 0 means DefaultMinFamilySize.
func (s *Scenario) MergeSmallFamilies(minSize int) *Scenario {
	sizes := map[string]int{}
	for _, in := range s.Instances {
		sizes[in.Family]++
	}
	merged := *s
	merged.Instances = slices.Clone(s.Instances)
	for i, in := range s.Instances {
		if sizes[in.Family] < cmp.Or(minSize, DefaultMinFamilySize) {
			relabeled := *in
			relabeled.Family, merged.Instances[i] = Miscellaneous, &relabeled
		}
	}
	return &merged
}

// AddYears adds each number from 1990 to 2099 in text, such as "mse2023,mse2024", to in.Years.
func (in *Instance) AddYears(text string) {
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if year, _ := strconv.Atoi(digits); year >= 1990 && year <= 2099 && !slices.Contains(in.Years, year) {
			in.Years = append(in.Years, year)
		}
	}
}

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// assignNames renames instances so that, together with those stored from earlier invocations, each file has one
// name and each name one file. An instance takes the name of the stored instance that it matches. Otherwise it keeps
// its name, or is prefixed with its parent directories if a different file has that name.
func assignNames(instances, stored []storedInstance) {
	storedByName, storedByFile := map[string]storedInstance{}, fileIndex[string]{}
	storedInfo, movedByDigest := map[string]os.FileInfo{}, map[string][]string{}
	for _, old := range stored {
		storedByName[old.Name] = old
		if info, err := os.Stat(old.Path); err == nil {
			storedInfo[old.Name] = info
			storedByFile.add(info, old.Name)
		} else {
			movedByDigest[old.SHA256] = append(movedByDigest[old.SHA256], old.Name)
		}
	}
	isTaken, isAssigned := map[string]bool{}, make([]bool, len(instances))
	// Each rule proposes a name, or "". It is applied to all instances before the next one.
	for _, proposeName := range []func(storedInstance) string{
		func(in storedInstance) string { // the same file
			if old, exists := storedInfo[in.Name]; exists && os.SameFile(old, in.info) {
				return in.Name
			}
			name, _ := storedByFile.get(in.info)
			return name
		},
		func(in storedInstance) string { // moved or copied with its directory
			if storedByName[in.Name].SHA256 == in.SHA256 {
				return in.Name
			}
			return ""
		},
		func(in storedInstance) string { // moved to another name
			names := movedByDigest[in.SHA256]
			if index := slices.IndexFunc(names, func(name string) bool { return !isTaken[name] }); index >= 0 {
				return names[index]
			}
			return ""
		},
		func(in storedInstance) string { // a new name, or a changed version of a deleted file
			if _, exists := storedInfo[in.Name]; exists {
				return ""
			}
			return in.Name
		},
		func(in storedInstance) string {
			return extendName(in.Path, func(name string) bool {
				_, isStored := storedByName[name]
				return len(name) > len(in.Name) && !isStored && !isTaken[name]
			})
		},
	} {
		for i, in := range instances {
			if isAssigned[i] {
				continue
			}
			if name := proposeName(in); name != "" && !isTaken[name] {
				instances[i].Name, isAssigned[i], isTaken[name] = name, true, true
			}
		}
	}
}

// extendName returns the shortest available suffix of path, or else path with a number in front.
func extendName(path string, isAvailable func(string) bool) string {
	elements := strings.Split(filepath.ToSlash(path), "/")
	for i := range slices.Backward(elements) {
		if name := strings.Join(elements[i:], "/"); isAvailable(name) {
			return name
		}
	}
	for number := 2; ; number++ {
		if name := fmt.Sprintf("%d:%s", number, filepath.ToSlash(path)); isAvailable(name) {
			return name
		}
	}
}

package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/satchel/satchel/internal/input"
)

// destination is an output path with its symbolic links resolved.
type destination struct {
	path     string
	info     fs.FileInfo // nil if the file does not exist
	isStream bool        // a FIFO, a device or an open file descriptor
}

func resolveDestination(path string) (destination, error) {
	info, err := os.Stat(path) // also reports cycles of symbolic links
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return destination{}, err
	case path == "" || os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir():
		return destination{}, errors.New("expected the path of a file, found a directory")
	case err == nil && !info.Mode().IsRegular():
		return destination{path, info, true}, nil
	case err == nil && info.Mode().Perm()&0o222 == 0:
		return destination{}, errors.New("the file is read-only")
	}
	const maxLinkCount = 255
	for range maxLinkCount {
		// Split does not clean the path: ".." after a symbolic link is not lexical.
		directory, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(directory + "."); err == nil {
			directory, path = resolved+string(filepath.Separator), filepath.Join(resolved, name)
			if isDescriptor, _ := filepath.Match("/proc/*/fd", resolved); isDescriptor || resolved == "/dev/fd" {
				return destination{path, info, true}, nil
			}
		}
		target, err := os.Readlink(path)
		if err != nil {
			return destination{path, info, false}, nil //nolint:nilerr // path is not a symbolic link
		}
		path = target
		if !filepath.IsAbs(target) {
			path = directory + target
		}
	}
	return destination{}, errors.New("too many levels of symbolic links")
}

const maxPrefixSize = 1 << 20

// Kind identifies the files that a writer may replace.
type Kind struct {
	Name    string                   // with its article, for error messages
	Matches func(prefix []byte) bool // receives up to 1 MiB of the file's text
}

// KindContaining matches the files whose first 1 KiB contains marker.
func KindContaining(name, marker string) Kind {
	return Kind{name, func(prefix []byte) bool { return bytes.Contains(prefix[:min(len(prefix), 1024)], []byte(marker)) }}
}

// KindEqualTo matches the files whose text equals content, comparing at most the first 1 MiB.
func KindEqualTo(name string, content []byte) Kind {
	return Kind{name, func(prefix []byte) bool { return bytes.Equal(prefix, content[:min(len(content), maxPrefixSize)]) }}
}

// CheckDestination returns an error if Write would fail on path, or would replace a non-empty file that does not
// match kind. It leaves the file system unchanged, so commands call it before they compute their output.
func CheckDestination(path string, kind Kind) error {
	d, err := resolveDestination(path)
	if err != nil || d.isStream {
		return addPathToError(path, err)
	}
	if err := checkKind(path, kind); err != nil {
		return err
	}
	directory := filepath.Dir(d.path)
	probe, err := createTemporary(directory)
	for errors.Is(err, fs.ErrNotExist) && directory != filepath.Dir(directory) {
		if _, err := os.Lstat(directory); err == nil {
			break
		}
		directory = filepath.Dir(directory)
		probe, err = createTemporary(directory)
	}
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()))
	}
	return addPathToError(path, err)
}

func checkKind(path string, kind Kind) error {
	d, err := resolveDestination(path)
	if err != nil || d.isStream || d.info == nil || d.info.Size() == 0 {
		return addPathToError(path, err)
	}
	if path == "-" {
		path = "./-" // input.ReadFile would read standard input
	}
	return input.ReadFile(path, func(text io.Reader) error {
		prefix, err := io.ReadAll(io.LimitReader(text, maxPrefixSize))
		if err == nil && !kind.Matches(prefix) {
			return fmt.Errorf("the file exists and is not %s; choose another output path, or remove it", kind.Name)
		}
		return err
	})
}

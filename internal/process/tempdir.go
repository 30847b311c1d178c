package process

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// TempDir is a temporary directory that, on Unix, is also removed if the current process is killed.
type TempDir struct {
	Path     string // absolute
	watchdog *watchdog
}

// NewTempDir creates a directory whose name starts with prefix in os.TempDir. The caller must Remove it.
func NewTempDir(prefix string) (*TempDir, error) {
	path, err := filepath.Abs(filepath.Join(os.TempDir(), prefix+rand.Text()))
	if err != nil {
		return nil, err
	}
	// The watchdog starts first, so that the directory never exists without it.
	w, err := startDirectoryWatchdog(path)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, errors.Join(err, w.stop())
	}
	return &TempDir{path, w}, nil
}

// Remove deletes the directory and its contents.
func (d *TempDir) Remove() error {
	err := os.RemoveAll(d.Path)
	_ = d.watchdog.stop() // its error is irrelevant after RemoveAll
	return err
}

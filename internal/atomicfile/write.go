// Package atomicfile writes files atomically, and checks that a destination holds no unrelated data.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/satchel/satchel/internal/input"
)

// Write atomically creates or replaces the regular file at path, keeping its permissions and creating missing
// directories. It follows symbolic links, including dangling ones, and writes directly to a FIFO, a device or an
// open file descriptor such as /dev/stdout.
func Write(path string, write func(io.Writer) error) error {
	d, err := resolveDestination(path)
	if err == nil && d.isStream {
		err = d.writeStream(write)
	} else if err == nil {
		err = d.replaceFile(write)
	}
	return addPathToError(path, err)
}

// WriteBytes is Write for content in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func addPathToError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, input.StripPathError(err))
}

func writeBuffered(file *os.File, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

func (d destination) writeStream(write func(io.Writer) error) error {
	// Reopening a redirected standard stream would give it a second, independent file offset.
	for _, standard := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := standard.Stat(); err == nil && os.SameFile(info, d.info) {
			return writeBuffered(standard, write)
		}
	}
	file, err := os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(writeBuffered(file, write), file.Close())
}

func createTemporary(directory string) (*os.File, error) {
	name := filepath.Join(directory, "."+rand.Text()[:10]+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666) // unlike os.CreateTemp, this honours the umask
}

func (d destination) replaceFile(write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return err
	}
	file, err := createTemporary(filepath.Dir(d.path))
	if err != nil {
		return err
	}
	if d.info != nil {
		_ = file.Chmod(d.info.Mode().Perm()) // fails on file systems without permissions, such as FAT
	}
	if err = writeBuffered(file, write); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), d.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func requireNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func assertContent(t *testing.T, path, expected string) {
	t.Helper()
	if actual, err := os.ReadFile(path); err != nil || string(actual) != expected {
		t.Errorf("%s: got content %q and error %v, expected %q", path, actual, err, expected)
	}
}

func TestWriteFollowsSymbolicLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "alias"), os.Symlink("../target", "a/b/link"),
		os.Symlink("alias/link", "chain"), os.Symlink("cycle", "cycle"))
	for _, content := range []string{"dangling", "existing"} {
		requireNoError(t, WriteBytes("chain", []byte(content)))
		assertContent(t, "a/target", content)
	}
	if target, err := os.Readlink("chain"); target != "alias/link" || WriteBytes("cycle", nil) == nil {
		t.Errorf("got link target %q, error %v; expected alias/link, and an error for the cycle", target, err)
	}
}

func TestWritePreservesFIFO(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, syscall.Mkfifo("fifo", 0o600), CheckDestination("fifo", Kind{}))
	done := make(chan error)
	go func() { done <- WriteBytes("fifo", []byte("text")) }()
	assertContent(t, "fifo", "text")
	requireNoError(t, <-done)
	if info, err := os.Lstat("fifo"); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		t.Errorf("got file %v and error %v, expected a FIFO", info, err)
	}
}

func TestWriteAppendsToFileDescriptor(t *testing.T) {
	t.Chdir(t.TempDir())
	file, err := os.Create("log")
	requireNoError(t, err)
	_, err = file.WriteString("first ")
	requireNoError(t, err, WriteBytes(fmt.Sprint("/dev/fd/", file.Fd()), []byte("second")), file.Close())
	assertContent(t, "log", "first second")
}

func TestWriteKeepsPermissionsAndIsAtomic(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.WriteFile("file", nil, 0o600), WriteBytes("file", []byte("new")))
	if info, err := os.Stat("file"); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, error %v; expected mode 0600", info, err)
	}
	if err := Write("file", func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got error %v, expected io.ErrShortWrite", err)
	}
	requireNoError(t, os.Chmod("file", 0o400), CheckDestination("missing/directory/file", Kind{}))
	if WriteBytes("file", nil) == nil || CheckDestination("file/child", Kind{}) == nil ||
		CheckDestination(".", Kind{}) == nil {
		t.Error("got no error for an unwritable destination, expected one")
	}
	assertContent(t, "file", "new")
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("got directory entries %v, expected 1", entries)
	}
}

func TestWriteJSONReplacesOnlyItsKind(t *testing.T) {
	t.Chdir(t.TempDir())
	for content, replaceable := range map[string]bool{
		"":                                    true,
		`{"kind":"model","format":1,"trunc`:   true,
		`{"a":[1],"format":1,"kind":"model"}`: true,
		`{"kind":"model","format":2}`:         false,
		`{"kind":"pool","format":1}`:          false,
		`{"nested":{"kind":"model"}}`:         false,
		"instance,solver\n":                   false,
	} {
		requireNoError(t, os.WriteFile("file", []byte(content), 0o600))
		if err := WriteJSON("file", &struct{ Header }{Header{"model", 1}}); (err == nil) != replaceable {
			t.Errorf("%q: got error %v, expected success %t", content, err, replaceable)
		}
		if !replaceable {
			assertContent(t, "file", content)
		}
	}
}

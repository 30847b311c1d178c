// Package input opens and tokenises input files, plain or compressed, by path or from standard input.
package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// GetDisplayName returns the name of the file at path for use in messages.
func GetDisplayName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// TrimCompressionExtension returns the base name of path without the extension of a compression format.
func TrimCompressionExtension(path string) string {
	name := filepath.Base(path)
	if ext := filepath.Ext(name); isCompressionExtension(ext) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// GetExtension returns the extension of path in lower case, ignoring that of a compression format.
func GetExtension(path string) string {
	return strings.ToLower(filepath.Ext(TrimCompressionExtension(path)))
}

// Open returns the raw bytes of the file at path, or of standard input for "-".
func Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, StripPathError(err))
	}
	return file, nil
}

// StripPathError removes the operation and path from a file error, for messages that already include the file name.
func StripPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// Decoded marks a reader whose text is already decompressed and decoded, so that Decode passes it through.
type Decoded struct{ io.Reader }

// Decode returns the text in r, decompressed and without a byte order mark.
// Closing it does not close r.
func Decode(r io.Reader) (io.ReadCloser, error) {
	if decoded, ok := r.(Decoded); ok {
		return io.NopCloser(decoded.Reader), nil
	}
	plain, err := Decompress(r)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(bufio.NewReaderSize(plain, bufferSize), unicode.BOMOverride(transform.Nop)), plain}, nil
}

// maxStreamBytes limits what ReadAll reads from a compressed file, a pipe or a device, whose size is not known.
const maxStreamBytes = 256 << 20

// ReadAll returns the whole text of the file at path, decoded as by Decode.
func ReadAll(path string) (content []byte, err error) {
	limit := int64(maxStreamBytes)
	if info, err := os.Stat(path); err == nil {
		limit = max(limit, 2*info.Size()) // UTF-16 may grow by half as it is decoded
	}
	err = ReadFile(path, func(text io.Reader) (err error) {
		content, err = io.ReadAll(io.LimitReader(text, limit+1))
		if int64(len(content)) > limit {
			return fmt.Errorf("compressed or piped input exceeds %d MiB; decompress it to a regular file", limit>>20)
		}
		return err
	})
	return content, err
}

// ReadFile calls read with the decoded text of the file at path, and adds the file name to any error.
func ReadFile(path string, read func(text io.Reader) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := Decode(file)
	if err == nil {
		defer text.Close()
		err = read(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", GetDisplayName(path), StripPathError(err))
	}
	return nil
}

const bufferSize = 1 << 16

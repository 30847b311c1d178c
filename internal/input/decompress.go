package input

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"github.com/ulikunitz/xz/lzma"
)

const (
	maxLZMADictionary = 3 << 29 // the largest that the xz program writes
	maxZstdWindow     = 1 << 31 // zstd --long=31
	maxMagicLength    = 6
)

func isCompressionExtension(extension string) bool {
	return slices.Contains([]string{".gz", ".xz", ".lzma", ".bz2", ".zst", ".zstd"}, strings.ToLower(extension))
}

// Decompress decodes gzip, xz, lzma, bzip2 or zstd data, and passes other data through. It identifies the format by its
// magic number, so it works on pipes. Closing the result does not close r.
func Decompress(r io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReaderSize(r, bufferSize)
	head, err := buffered.Peek(maxMagicLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, StripPathError(err)
	}
	switch magic := string(head); {
	case strings.HasPrefix(magic, "\x1f\x8b"):
		decoder, err := gzip.NewReader(buffered)
		return newDecompressor("gzip", decoder, err)
	case strings.HasPrefix(magic, "\xfd7zXZ\x00"):
		decoder, err := xz.NewReader(buffered, maxLZMADictionary)
		return newDecompressor("xz", io.NopCloser(decoder), err)
	case strings.HasPrefix(magic, "\x5d\x00"): // the default properties, and the low byte of the dictionary size
		decoder, err := lzma.ReaderConfig{DictCap: maxLZMADictionary}.NewReader(buffered)
		return newDecompressor("lzma", io.NopCloser(decoder), err)
	case strings.HasPrefix(magic, "BZh"):
		return newDecompressor("bzip2", io.NopCloser(bzip2.NewReader(buffered)), nil)
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd") || isSkippableZstdFrame(magic):
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return newDecompressor("zstd", decoder.IOReadCloser(), nil)
	}
	return io.NopCloser(buffered), nil
}

// isSkippableZstdFrame matches the magic numbers 0x184D2A50 to 0x184D2A5F, with which pzstd starts a file.
func isSkippableZstdFrame(magic string) bool {
	return len(magic) >= 4 && magic[0]&0xf0 == 0x50 && magic[1:4] == "\x2a\x4d\x18"
}

// decompressor names the compression format in its read errors.
type decompressor struct {
	io.ReadCloser
	format string
}

func newDecompressor(format string, decoder io.ReadCloser, headerErr error) (io.ReadCloser, error) {
	d := decompressor{decoder, format}
	if headerErr != nil {
		return nil, d.describeError(headerErr)
	}
	return d, nil
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = d.describeError(err)
	}
	return n, err
}

// describeError adds the format to the text of err. It does not wrap err, so the result never matches io.EOF.
func (d decompressor) describeError(err error) error {
	return fmt.Errorf("the %s data is corrupt or truncated (%s)", d.format, err.Error())
}

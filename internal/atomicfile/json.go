package atomicfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/satchel/satchel/internal/input"
)

// WriteJSON writes value as JSON with Write. If value embeds a Header, an existing file must be of the same kind.
func WriteJSON(path string, value any) error {
	if versioned, ok := value.(Versioned); ok {
		if err := checkKind(path, versioned.getHeader().FileKind()); err != nil {
			return err
		}
	}
	return Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(value)
	})
}

// FileKind matches the JSON files with h.Kind, including truncated ones, unless their format is newer than h.Format.
func (h Header) FileKind() Kind {
	return Kind{Name: fmt.Sprintf("a %s of format %d", h.Kind, h.Format), Matches: func(prefix []byte) bool {
		existing := decodeHeader(prefix)
		return existing.Kind == h.Kind && existing.Format <= h.Format
	}}
}

// decodeHeader returns the header fields that occur in the prefix of a JSON object.
func decodeHeader(prefix []byte) (h Header) {
	decoder := json.NewDecoder(bytes.NewReader(prefix))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return h
	}
	for {
		key, err := decoder.Token()
		var target any = new(json.RawMessage)
		switch key {
		case "kind":
			target = &h.Kind
		case "format":
			target = &h.Format
		}
		if err != nil || key == json.Delim('}') || decoder.Decode(target) != nil {
			return h
		}
	}
}

// Header starts every stored JSON object.
type Header struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
}

func (h Header) getHeader() Header { return h }

// Versioned is a pointer to a struct that embeds a Header.
type Versioned interface{ getHeader() Header }

// ReadJSON decodes the file at path, which must have the expected header. It calls value's Validate method, if any.
func ReadJSON(path string, expected Header, value Versioned) error {
	return input.ReadFile(path, func(text io.Reader) error {
		// Decode as a stream, so that a large non-JSON file fails at its first byte.
		decoder := json.NewDecoder(text)
		err := decoder.Decode(value)
		if _, tokenErr := decoder.Token(); err == nil && !errors.Is(tokenErr, io.EOF) {
			err = cmp.Or(tokenErr, errors.New("unexpected data after the JSON value"))
		}
		return validateDecoded(expected, value, err)
	})
}

// DecodeJSON is ReadJSON for text in memory.
func DecodeJSON(text []byte, expected Header, value Versioned) error {
	return validateDecoded(expected, value, json.Unmarshal(text, value))
}

// validateDecoded checks the header and content of value; err is the error from decoding it.
func validateDecoded(expected Header, value Versioned, err error) error {
	switch actual := value.getHeader(); {
	case actual.Kind == expected.Kind && actual.Format != expected.Format:
		return fmt.Errorf("has format %d, and this version of Satchel reads format %d", actual.Format, expected.Format)
	case err != nil:
		return fmt.Errorf("damaged, or not a %s file: %w", expected.Kind, err)
	case actual.Kind != expected.Kind:
		return fmt.Errorf("not a %s file", expected.Kind)
	}
	if checked, ok := value.(interface{ Validate() error }); ok {
		if err := checked.Validate(); err != nil {
			return fmt.Errorf("the %s is damaged: %w", expected.Kind, err)
		}
	}
	return nil
}

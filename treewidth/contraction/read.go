package contraction

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
)

// IsPath reports whether text starts like the input of ReadPath.
func IsPath(text []byte) bool {
	return regexp.MustCompile(`^\s*(\[\s*[][]|\{\s*"(?s:.*)"path"|\{\s*"path")`).Match(text)
}

// ReadPath parses a JSON list of pairs, or an object with that list under "path". It also returns the object's "cost",
// or nil.
func ReadPath(r io.Reader, name string) (path Path, claimedTime *float64, err error) {
	var text json.RawMessage
	var answer struct {
		Path [][]int32 `json:"path"`
		Cost *float64  `json:"cost"`
	}
	if err = json.NewDecoder(r).Decode(&text); err == nil && text[0] == '[' {
		err = json.Unmarshal(text, &answer.Path)
	} else if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: invalid contraction path: %w", name, err)
	} else if answer.Path == nil {
		return nil, nil, fmt.Errorf(`%s: expected a contraction path under the key "path"`, name)
	}
	for step, positions := range answer.Path {
		if len(positions) != 2 {
			return nil, nil, fmt.Errorf("%s: contraction %d has %d operands, expected 2", name, step+1, len(positions))
		}
		path = append(path, [2]int32(positions))
	}
	return path, answer.Cost, nil
}

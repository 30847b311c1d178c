package ml

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// The types in this file marshal to base64, since long JSON arrays of numbers are slow to parse.

var errInvalidEncoding = errors.New("invalid base64-encoded tree or float32 array")

// Floats is a slice of finite numbers, stored as little-endian float32.
type Floats []float32

func toFloat32(x float64) float32 { return float32(max(-math.MaxFloat32, min(x, math.MaxFloat32))) }

// ToFloats rounds values to float32, clamping them to the finite range.
func ToFloats(values []float64) Floats {
	f := make(Floats, len(values))
	for i, value := range values {
		f[i] = toFloat32(value)
	}
	return f
}

// MarshalText implements encoding.TextMarshaler.
func (f Floats) MarshalText() ([]byte, error) {
	packed, err := binary.Append(nil, binary.LittleEndian, []float32(f))
	return base64.StdEncoding.AppendEncode(nil, packed), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Floats) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	*f = make(Floats, len(packed)/4)
	_, decodeErr := binary.Decode(packed, binary.LittleEndian, []float32(*f))
	isNonFinite := func(x float32) bool { return x-x != 0 }
	if err != nil || decodeErr != nil || len(packed)%4 != 0 || slices.ContainsFunc(*f, isNonFinite) {
		return errInvalidEncoding
	}
	return nil
}

// MarshalText encodes the nodes in preorder, with unsigned varints. A split is feature+1 followed by the threshold as
// four bytes. A leaf is 0, the sample count and the samples.
func (t Tree) MarshalText() ([]byte, error) {
	var packed []byte
	var writeNode func(index, lo, hi int32)
	writeNode = func(index, lo, hi int32) {
		n := t.nodes[index]
		packed = binary.AppendUvarint(packed, uint64(n.feature+1))
		if n.feature >= 0 {
			packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(n.threshold))
			writeNode(index+1, lo, n.rightStart)
			writeNode(n.right, n.rightStart, hi)
			return
		}
		packed = binary.AppendUvarint(packed, uint64(hi-lo))
		for _, i := range t.samples[lo:hi] {
			packed = binary.AppendUvarint(packed, uint64(i))
		}
	}
	writeNode(0, 0, int32(len(t.samples)))
	return base64.StdEncoding.AppendEncode(nil, packed), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Tree) UnmarshalText(text []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, text)
	ok := err == nil
	readVarint := func() int32 {
		value, n := binary.Uvarint(packed)
		ok, packed = ok && n > 0 && value < math.MaxInt32, packed[max(n, 0):]
		return int32(value)
	}
	*t = Tree{nodes: make([]node, 0, len(packed)/5), samples: make([]int32, 0, len(packed)/3)}
	for pending := []int{}; ok; { // stack of the splits whose right child has not been read
		n := node{feature: readVarint() - 1}
		if n.feature >= 0 && len(packed) >= 4 {
			n.threshold, packed = math.Float32frombits(binary.LittleEndian.Uint32(packed)), packed[4:]
			t.nodes, pending = append(t.nodes, n), append(pending, len(t.nodes))
			continue
		}
		count := readVarint()
		for ok = ok && count > 0 && n.feature < 0; ok && count > 0; count-- {
			t.samples = append(t.samples, readVarint())
		}
		t.nodes = append(t.nodes, n)
		if len(pending) == 0 {
			break
		}
		parent := &t.nodes[pending[len(pending)-1]]
		parent.right, parent.rightStart, pending = int32(len(t.nodes)), int32(len(t.samples)), pending[:len(pending)-1]
	}
	if !ok || len(packed) > 0 {
		return errInvalidEncoding
	}
	return nil
}

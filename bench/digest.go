package bench

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/satchel/satchel/internal/input"
)

// digestCache caches file hashes, and rehashes a file only if its identity, size or modification time has changed.
type digestCache struct{ byPath sync.Map }

type digest struct {
	info   os.FileInfo
	sha256 string
}

func (c *digestCache) hashFile(path string) (digest, error) {
	info, err := os.Stat(path)
	if err != nil {
		return digest{}, fmt.Errorf("%s: %w", path, input.StripPathError(err))
	}
	if entry, exists := c.byPath.Load(path); exists {
		old := entry.(digest)
		if os.SameFile(info, old.info) && info.Size() == old.info.Size() && info.ModTime().Equal(old.info.ModTime()) {
			return old, nil
		}
	}
	file, err := input.Open(path)
	if err != nil {
		return digest{}, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return digest{}, fmt.Errorf("%s: %w", path, input.StripPathError(err))
	}
	d := digest{info, hex.EncodeToString(hash.Sum(nil))}
	c.byPath.Store(path, d)
	return d, nil
}

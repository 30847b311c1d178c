package bench

import "os"

// fileIndex maps files to values by file identity, so that all paths and links to a file have one entry.
type fileIndex[V any] map[fileIndexKey][]fileIndexEntry[V]

// fileIndexKey is the bucket key of a file. os.SameFile distinguishes the files within a bucket.
type fileIndexKey struct{ size, modTime int64 }

type fileIndexEntry[V any] struct {
	info  os.FileInfo
	value V
}

func newFileIndexKey(info os.FileInfo) fileIndexKey {
	if info.IsDir() { // its size and time change with its entries
		return fileIndexKey{}
	}
	return fileIndexKey{info.Size(), info.ModTime().UnixNano()}
}

func (index fileIndex[V]) get(info os.FileInfo) (value V, exists bool) {
	for _, entry := range index[newFileIndexKey(info)] {
		if os.SameFile(entry.info, info) {
			return entry.value, true
		}
	}
	return value, false
}

// add stores value and returns true, unless the file has an entry already.
func (index fileIndex[V]) add(info os.FileInfo, value V) bool {
	if _, exists := index.get(info); exists {
		return false
	}
	key := newFileIndexKey(info)
	index[key] = append(index[key], fileIndexEntry[V]{info, value})
	return true
}

package proof

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// chunkSize is the number of bytes from which a Log moves its records to the spool.
const chunkSize = 1 << 20

// Spool is the temporary file that holds the older records of all logs of a search. The zero value is ready to use. It
// is safe for concurrent use.
type Spool struct {
	mutex sync.Mutex
	file  *os.File
	size  int64
}

// chunk is a range of the spool's file, or the error that prevented writing it.
type chunk struct {
	offset int64
	length int
	err    error
}

func (s *Spool) appendChunk(records []byte) chunk {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := chunk{offset: s.size, length: len(records)}
	if s.file == nil {
		s.file, c.err = os.CreateTemp("", "satchel-proof-")
		if c.err != nil {
			return c
		}
		_ = os.Remove(s.file.Name()) // where an open file can be removed, a killed process leaves none
	}
	_, c.err = s.file.WriteAt(records, s.size)
	if c.err == nil {
		s.size += int64(len(records))
	}
	return c
}

// readChunk returns the records of c, in buffer if that is large enough.
func (s *Spool) readChunk(c chunk, buffer []byte) ([]byte, error) {
	err := c.err
	buffer = append(buffer[:0], make([]byte, c.length)...)
	if err == nil {
		_, err = s.file.ReadAt(buffer, c.offset)
	}
	if err != nil {
		return nil, fmt.Errorf("the temporary file of the proof failed: %w", err)
	}
	return buffer, nil
}

// Close deletes the file. No certificate of its logs can be written afterwards.
func (s *Spool) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.file == nil {
		return nil
	}
	closeErr, removeErr := s.file.Close(), os.Remove(s.file.Name())
	if errors.Is(removeErr, os.ErrNotExist) {
		removeErr = nil
	}
	return errors.Join(closeErr, removeErr)
}

package proof

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// certifyLongLog returns a certificate of clauseCount unit clauses, whose log has further steps.
func certifyLongLog(t *testing.T, clauseCount int) *Certificate {
	spool := new(Spool)
	t.Cleanup(func() {
		if err := spool.Close(); err != nil {
			t.Error(err)
		}
	})
	log := NewInputScope(spool).Derive(&wcnf.Formula{NumVars: 2}, 0, nil, nil).NewLog()
	for range clauseCount {
		log.AddClause(cnf.FromDimacs(1))
	}
	certificate := log.Certify(1)
	for range clauseCount {
		log.AddClause(cnf.FromDimacs(2))
	}
	return certificate
}

func TestLongLogIsReadBackFromTheSpool(t *testing.T) {
	const clauseCount = chunkSize / 2
	t.Setenv("TMPDIR", t.TempDir())
	certificate := certifyLongLog(t, clauseCount)
	var text bytes.Buffer
	err := WriteDRAT(t.Context(), &text, 2, certificate)
	if expected := strings.Repeat("1 0\n", clauseCount) + "0\n"; err != nil || text.String() != expected {
		t.Errorf("got %d bytes and the error %v, expected %d bytes", text.Len(), err, len(expected))
	}
	if size := len(certificate.log.buffer); size > 2*chunkSize {
		t.Errorf("the log has %d bytes in memory, expected at most about %d", size, chunkSize)
	}
}

func TestFailedSpoolFailsOnlyTheProof(t *testing.T) {
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	err := WriteDRAT(t.Context(), io.Discard, 2, certifyLongLog(t, chunkSize))
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got the error %v, expected that of the temporary file", err)
	}
}

package gophersat_test

import (
	"os"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/external/gophersat"
	"github.com/satchel/satchel/solvers/external/gophersat/server"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "child" {
		if server.Serve(os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

func newSubject() enginetest.Subject {
	engine := gophersat.Engine([]string{os.Args[0], "child"})
	return enginetest.Subject{Engine: engine, MaxWeight: 1 << 20, NeedsClauses: true}
}

// The next two tests run in parallel, which would corrupt gophersat's global state if they shared a process.

func TestAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	newSubject().CheckAgainstBruteForce(t, 300)
}

func TestAgreesWithOLL(t *testing.T) {
	t.Parallel()
	enginetest.Subject{Engine: coreguided.CGSS}.CheckAgainst(t, newSubject(), 60, 22)
}

func TestLongClauseAndLargestWeights(t *testing.T) {
	f := new(wcnf.Formula)
	var long []cnf.Lit
	for range 20_000 { // exceeds the 64 KiB line limit of gophersat's parser
		long = append(long, f.NewVar().Pos())
	}
	f.AddClause(long...)
	f.AddClause(long[0].Not(), long[1].Not())
	f.AddSoft(1<<29, long[0])
	f.AddSoft(1<<29-1, long[1])
	if got := newSubject().ComputeOptimum(t, f, 0); got != 1<<29-1 {
		t.Errorf("got optimum %d, expected %d", got, 1<<29-1)
	}
}

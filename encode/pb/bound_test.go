package pb_test

import (
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
)

// stoppingSink reports that it has stopped once it has maxClauses clauses.
type stoppingSink struct {
	wcnf.Formula
	maxClauses int
}

func (s *stoppingSink) IsStopped() bool { return s.Hard.Len() >= s.maxClauses }

func newRandomTerms(f *wcnf.Formula, count int, maxWeight uint64) (terms []pb.Term, total uint64) {
	rng := testutil.NewRand(1)
	for _, l := range newInputs(f, count) {
		weight := 1 + rng.Uint64N(maxWeight)
		terms, total = append(terms, pb.Term{Lit: l, Weight: weight}), total+weight
	}
	return terms, total
}

func TestEncodingEndsAfterAStop(t *testing.T) {
	for name, encodeBound := range map[string]func(*pb.Encoder, []pb.Term, uint64){
		"counters": func(e *pb.Encoder, terms []pb.Term, bound uint64) { e.EncodeWatchdog(terms).AtMost(bound) },
		"adders":   func(e *pb.Encoder, terms []pb.Term, bound uint64) { e.EncodeAtMost(terms, bound) },
	} {
		for _, method := range []pb.Method{pb.Totalizer, pb.Sorter} {
			sink := &stoppingSink{maxClauses: 5000}
			terms, total := newRandomTerms(&sink.Formula, 5000, 1<<20)
			encodeBound(pb.NewEncoder(sink, method), terms, total/2)
			if extra := sink.Hard.Len() - sink.maxClauses; extra < 0 || extra > 1024 || sink.Validate() != nil {
				t.Errorf("%s, method %d: got %d clauses after the stop and error %v, expected 0 to 1024 and nil",
					name, method, extra, sink.Validate())
			}
		}
	}
}

func TestCounterIsCompletedAfterAStop(t *testing.T) {
	const inputCount, bound = 200, 100
	sink := &stoppingSink{maxClauses: 1}
	lits := newInputs(&sink.Formula, inputCount)
	counter := pb.NewEncoder(sink, pb.Totalizer).EncodeCardinality(lits)
	counter.AtLeast(bound)
	sink.maxClauses = 1 << 30
	output := counter.AtLeast(bound)
	for _, trueCount := range []int{bound - 1, bound} {
		for _, first := range []int{0, 37, inputCount - bound} {
			holds, _ := propagate(&sink.Formula, lits[first:first+trueCount])
			if holds[output] != (trueCount == bound) {
				t.Errorf("%d true inputs from %d: got %v, expected %v", trueCount, first, holds[output], !holds[output])
			}
		}
	}
}

func TestOneDirectionalAddersMatchSumForEveryInputAndBound(t *testing.T) {
	for seed := range uint64(18) {
		lits, terms, totals := generateSum(new(wcnf.Formula), seed)
		for _, bound := range totals {
			f := &wcnf.Formula{NumVars: len(lits)}
			pb.EncodeAdderAtMost(f, terms, bound, false)
			for set, total := range totals {
				if allowed := testutil.IsSatisfiable(f, assignInputs(lits, uint(set))); allowed != (total <= bound) {
					t.Fatalf("seed %d: sum %d, bound %d: got satisfiable=%v, expected %v", seed, total, bound, allowed, !allowed)
				}
			}
		}
	}
}

func TestLargeBoundOnMixedWeightsIsCompact(t *testing.T) {
	f := new(wcnf.Formula)
	terms, total := newRandomTerms(f, 4000, 1<<16)
	terms[0].Weight = 1 << 40 // the bound is below this weight, and far above the others
	pb.NewEncoder(f, pb.Sorter).EncodeAtMost(terms, total/2)
	if f.Hard.Len() > 500_000 {
		t.Errorf("the bound has %d clauses, expected at most 500,000", f.Hard.Len())
	}
}

func TestManyKnapsackRowsAreCompact(t *testing.T) {
	m, rng := new(encode.Model), testutil.NewRand(1)
	for range 120 {
		row := new(encode.Linear)
		for i := range 500 {
			row.Add(1+rng.Int64N(1000), m.Varf("x%d", i))
		}
		m.Hard(row.AtMost(120_000))
	}
	e, err := m.Encoding()
	if err != nil {
		t.Fatal(err)
	}
	if f, err := encode.Clausify(t.Context(), &e.Hard); err != nil || f.Hard.Len() > 5_500_000 {
		t.Errorf("got %d clauses and the error %v, expected at most 5,500,000", f.Hard.Len(), err)
	}
}

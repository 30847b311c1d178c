package encode

import (
	"context"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Clausify returns a valid formula with its at-most constraints encoded as clauses, over further variables. It returns
// the context's error if ctx ends first. It may change in any release.
func Clausify(ctx context.Context, f *wcnf.Formula) (*wcnf.Formula, error) {
	if len(f.AtMosts) == 0 {
		return f, nil
	}
	clausal := *f
	clausal.Hard, clausal.AtMosts = f.Hard.Share(), nil
	sink := stoppableSink{&clausal, ctx}
	for _, c := range f.AtMosts {
		if normal, isNeeded := c.Normalize(clausal.AddClause); isNeeded {
			encoder, priorClauses := pb.NewEncoder(sink, pb.Sorter), clausal.Hard.Len()-f.Hard.Len()
			for _, clause := range encoder.EncodeAtMostAfter(normal.ListTerms(), uint64(normal.Bound), priorClauses) {
				clausal.AddClause(clause...)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return &clausal, clausal.Validate()
}

// stoppableSink is a cnf.Sink that ends an encoding when its context ends.
type stoppableSink struct {
	cnf.Sink
	ctx context.Context
}

// IsStopped implements pb.Stopper.
func (s stoppableSink) IsStopped() bool { return s.ctx.Err() != nil }

// LabelHardConstraints returns the hard clauses and the at-most constraints of a valid formula. The label of each is
// its index, counting the clauses first. It may change in any release.
func LabelHardConstraints(f *wcnf.Formula) Encoding {
	m := &Model{clauses: wcnf.Formula{NumVars: f.NumVars}}
	for i, clause := range f.Hard.All() {
		m.addClause(&Constraint{label: strconv.Itoa(i)}, nil, clause...)
	}
	for i, c := range f.AtMosts {
		m.addAtMost(&Constraint{label: strconv.Itoa(f.Hard.Len() + i)}, nil, c)
	}
	return Encoding{Hard: m.clauses, ListLabels: m.listLabels}
}

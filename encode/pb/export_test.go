package pb

import "github.com/satchel/satchel/encode/cnf"

// NewComparatorEncoder returns a sorter that uses comparators at every size.
func NewComparatorEncoder(sink cnf.Sink) *Encoder { return &Encoder{sink: sink, maxDirectClauses: 1} }

// EncodeAdderAtMost encodes a bound on a sum with an adder network, regardless of its size.
func EncodeAdderAtMost(sink cnf.Sink, terms []Term, bound uint64, exact bool) {
	for _, clause := range encodeBinaryAtMost(NewEncoder(sink, Sorter).encodeBinarySum(terms, 1, exact), bound) {
		sink.AddClause(clause...)
	}
}

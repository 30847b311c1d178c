package pb

import (
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
)

// Watchdog is a weighted sum of literals, encoded as a dynamic polynomial watchdog (Paxian, Reimer and Becker, SAT
// 2018): one counter for each bit of the weights, which carries half its value into the next.
type Watchdog struct {
	gcd   uint64      // the weights' greatest common divisor
	tares []cnf.Lit   // tares[i] adds 2^i * gcd, which aligns any bound with an output of top
	top   Cardinality // the sum including the tares, in multiples of 2^len(tares) * gcd
}

// EncodeWatchdog returns the sum of terms. It writes no clause before AtMost is called. If the sink has stopped, the
// result is incomplete and must be discarded.
func (e *Encoder) EncodeWatchdog(terms []Term) *Watchdog {
	var gcd, maxWeight uint64
	for _, t := range terms {
		gcd, maxWeight = GCD(gcd, t.Weight), max(maxWeight, t.Weight)
	}
	w := &Watchdog{gcd: max(gcd, 1)}
	width := bits.Len64(maxWeight / w.gcd)
	for bit := 0; bit < width && !e.checkStopped(); bit++ {
		var lits []cnf.Lit
		for _, t := range terms {
			if t.Weight/w.gcd>>bit&1 == 1 {
				lits = append(lits, t.Lit)
			}
		}
		if bit < width-1 {
			tare := e.sink.NewVar().Pos()
			w.tares, lits = append(w.tares, tare), append(lits, tare)
		}
		w.top = e.mergePair(e.EncodeCardinality(lits), w.top.halveDown())
	}
	return w
}

// AtMost returns assumption literals that limit the sum to bound. It can be called with any number of bounds, but only
// one result can be assumed at a time. The first literal also holds for all lower bounds.
func (w *Watchdog) AtMost(bound uint64) []cnf.Lit {
	bound /= w.gcd
	coarse := bound >> len(w.tares)
	if coarse >= uint64(w.top.Size()) {
		return nil
	}
	lits := []cnf.Lit{w.top.AtLeast(int(coarse) + 1).Not()}
	for bit, tare := range w.tares {
		lits = append(lits, tare.Var().Lit(bound>>bit&1 == 0))
	}
	return lits
}

// GCD returns the greatest common divisor of two weights. GCD(0, b) is b.
func GCD(a, b uint64) uint64 {
	for a != 0 {
		a, b = b%a, a
	}
	return b
}

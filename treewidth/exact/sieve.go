package exact

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
)

// sieve is the block sieve (after Tamaki): an index that finds the O-blocks that contain a given vertex and whose
// separator's union with a given one fits in a bag. The margin of a block is the maximum bag size minus the size of
// its separator. The layout is bit-sliced, with one bitset over the blocks per vertex, so one instruction tests 64
// blocks.
type sieve struct {
	n         int
	buckets   []marginBucket // by the bit length of the margin, minus one
	frequency []int32        // by vertex: the number of separators that contain it
	separator []vertex
}

// marginBucket holds the blocks whose margins have the same bit length.
type marginBucket struct {
	ids         []int32
	inside      [][]uint64 // by vertex
	inSeparator [][]uint64
	margin      [][]uint64 // by bit of the margin
}

func (s *sieve) add(id int32, inside, separator bitset.Set, margin int) {
	for len(s.buckets) < bits.Len(uint(margin)) {
		s.buckets = append(s.buckets, marginBucket{
			inside: make([][]uint64, s.n), inSeparator: make([][]uint64, s.n),
			margin: make([][]uint64, len(s.buckets)+1),
		})
	}
	bucket := &s.buckets[bits.Len(uint(margin))-1]
	word, bit := len(bucket.ids)/64, uint64(1)<<(len(bucket.ids)%64)
	bucket.ids = append(bucket.ids, id)
	if bit == 1 {
		for v := range s.n {
			bucket.inside[v] = append(bucket.inside[v], ^uint64(0))
			bucket.inSeparator[v] = append(bucket.inSeparator[v], 0)
		}
		for i := range bucket.margin {
			bucket.margin[i] = append(bucket.margin[i], 0)
		}
	}
	// O-blocks contain most vertices, so it is faster to start with all bits set and clear those outside.
	for i, w := range inside {
		for w = ^w; w != 0; w &= w - 1 {
			if v := i<<6 + bits.TrailingZeros64(w); v < s.n {
				bucket.inside[v][word] &^= bit
			}
		}
	}
	for v := range separator.All() {
		bucket.inSeparator[v][word] |= bit
		s.frequency[v]++
	}
	for i := range bucket.margin {
		bucket.margin[i][word] |= bit * uint64(margin>>i&1)
	}
}

const tileWords = 256

// tile is the working set of a query for tileWords*64 blocks, sized to fit in the L1 cache.
type tile struct {
	words  [tileWords]int32 // the indices of the words in which alive is not zero
	alive  [tileWords]uint64
	margin [16][tileWords]uint64
}

// findBlocks appends to ids the blocks that contain v and whose margin suffices to add separator.
func (s *sieve) findBlocks(ids []int32, v vertex, separator bitset.Set, t *tile) ([]int32, work.Ticks) {
	// Test the least frequent vertices first, since they exclude the most blocks.
	s.separator = separator.AppendTo(s.separator[:0])
	slices.SortFunc(s.separator, func(a, b vertex) int { return cmp.Compare(s.frequency[a], s.frequency[b]) })
	ticks := 4 * len(s.separator)
	for i := range s.buckets {
		bucket := &s.buckets[i]
		for start, end := 0, len(bucket.margin[0]); start < end; start += tileWords {
			wordCount := t.loadBucket(bucket, v, start, min(end, start+tileWords))
			ticks += min(end-start, tileWords) / 2
			for _, u := range s.separator {
				if wordCount == 0 {
					break
				}
				ticks += wordCount * (i + 2) / 6
				wordCount = t.decrementMargins(wordCount, bucket.inSeparator[u], len(bucket.margin))
			}
			for k, word := range t.words[:wordCount] {
				for w := t.alive[k]; w != 0; w &= w - 1 {
					if index := int(word)<<6 + bits.TrailingZeros64(w); index < len(bucket.ids) {
						ids = append(ids, bucket.ids[index])
					}
				}
			}
		}
	}
	return ids, work.Ticks(ticks)
}

func (t *tile) loadBucket(bucket *marginBucket, v vertex, start, end int) int {
	for k := range end - start {
		t.words[k] = int32(start + k)
	}
	for i, margin := range bucket.margin {
		copy(t.margin[i][:], margin[start:end])
	}
	return copy(t.alive[:], bucket.inside[v][start:end])
}

// decrementMargins decrements the margin of each block whose bit in inSeparator is clear, and drops the blocks whose
// margin underflows. It compacts the tile and returns the number of words that remain.
func (t *tile) decrementMargins(wordCount int, inSeparator []uint64, marginBits int) int {
	kept := 0
	for k := range min(wordCount, tileWords) {
		word, to := t.words[k], kept&(tileWords-1)
		borrow := ^inSeparator[word]
		for i := range min(marginBits, len(t.margin)) {
			margin := t.margin[i][k]
			t.margin[i][to], borrow = margin^borrow, borrow&^margin
		}
		alive := t.alive[k] &^ borrow
		t.words[to], t.alive[to] = word, alive
		kept += int((alive | -alive) >> 63)
	}
	return kept
}

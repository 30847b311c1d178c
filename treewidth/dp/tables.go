package dp

import (
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// message holds the minimum cost of a subtree for each assignment to scope. Bit k of an index is the value of scope[k].
type message[C entryCost] struct {
	scope []int32
	costs []C
	// source is set instead of costs if the message is streamed. A message over its receiver's entire scope is read
	// once and sequentially, so source computes each block on demand.
	source *table[C]

	// Totals over this message and all messages below it on the stack:
	end   int    // the number of stored costs
	bound uint64 // a lower bound on the sum of their costs
}

// blockBits is log2 of the entries per block. Tables are computed one block at a time, which fits in the L1 cache.
const blockBits = 11

// isStreamed reports whether a message is computed on demand, given the sizes of its scope and its receiver's scope.
func isStreamed(size, receiverSize int) bool { return size == receiverSize && size > blockBits }

// table is the saturating sum of a bucket's incoming messages and clauses.
type table[C entryCost] struct {
	*bucket
	incoming    []message[C] // the stored messages; the streamed ones are in sources
	sources     []*table[C]
	cubes       []cube   // the clauses whose cost differs between blocks
	commonCosts []C      // the summed cost of the other clauses; empty if there are none
	masks       []uint32 // by message: its scope, as a mask over the bucket's scope
	offsets     []uint16 // by message, then by block entry: the offset of the matching message entry
	block       []C
	addend      []C // scratch for the block of each source after the first
	start       int // the index of the first entry of the next block
}

// extractBits packs the bits of x that mask selects into the low bits of the result, like the PEXT instruction.
func extractBits(x, mask uint32) (packed int) {
	for bit := 0; mask != 0; bit, mask = bit+1, mask&(mask-1) {
		if x&mask&-mask != 0 {
			packed |= 1 << bit
		}
	}
	return packed
}

// reset initializes t for b, reusing its buffers. It returns the number of entries updated.
func (t *table[C]) reset(b *bucket, incoming []message[C], cubes []cube) (updateCount int) {
	size := min(1<<len(b.scope), 1<<blockBits)
	*t = table[C]{
		bucket: b, incoming: t.incoming[:0], sources: t.sources[:0], cubes: cubes[:0], commonCosts: t.commonCosts[:0],
		masks: t.masks[:0], offsets: t.offsets[:0], addend: t.addend,
		block: sliceutil.Reserve(t.block[:0], size)[:size],
	}
	for _, c := range cubes {
		if int(c.mask) >= size {
			t.cubes = append(t.cubes, c)
			continue
		}
		t.commonCosts = sliceutil.Extend(t.commonCosts, size)
		updateCount += addCube(t.commonCosts, c)
	}
	for _, m := range incoming {
		if m.source != nil {
			t.sources = append(t.sources, m.source)
			continue
		}
		var mask uint32
		for _, v := range m.scope {
			bit, _ := slices.BinarySearch(b.scope, v)
			mask |= 1 << bit
		}
		t.incoming, t.masks = append(t.incoming, m), append(t.masks, mask)
		t.appendOffsets(mask, size)
	}
	if len(t.sources) > 1 {
		t.addend = sliceutil.Extend(t.addend, size)
	}
	return updateCount
}

func (t *table[C]) appendOffsets(mask uint32, size int) {
	first, step := len(t.offsets), uint16(1)
	t.offsets = append(t.offsets, 0)
	for bit := 1; bit < size; bit *= 2 {
		t.offsets = append(t.offsets, t.offsets[first:]...)
		if mask&uint32(bit) != 0 {
			for j := first + bit; j < len(t.offsets); j++ {
				t.offsets[j] += step
			}
			step *= 2
		}
	}
}

// computeMessage fills out with the next entries of the outgoing message: the minimum over the bucket's variable.
func (t *table[C]) computeMessage(out []C, clock *work.Clock) {
	for half := len(t.block) / 2; len(out) > 0; out, t.start = out[half:], t.start+2*half {
		t.addMessages(clock)
		unary, updateCount := t.addClauses()
		if t.choices == nil {
			minimizePairs(t.block, unary[0], unary[1], out[:half])
		} else {
			for offset := 0; offset < half; offset += 64 {
				pairs, minCosts := t.block[2*offset:], out[offset:min(offset+64, half)]
				t.choices[(t.start/2+offset)/64] = minimizeWithChoices(pairs, unary[0], unary[1], minCosts)
			}
		}
		updateCount += len(t.block) * (1 + len(t.incoming))
		if !clock.AddTicks(work.Ticks(updateCount/6 + len(t.cubes))) {
			return
		}
	}
}

// addMessages initializes t.block with the sum of the incoming messages and t.commonCosts.
func (t *table[C]) addMessages(clock *work.Clock) {
	block := t.block
	if len(t.sources) == 0 {
		clear(block[copy(block, t.commonCosts):])
	} else {
		t.sources[0].computeMessage(block, clock)
		addBlock(block, t.commonCosts)
		for _, source := range t.sources[1:] {
			source.computeMessage(t.addend, clock)
			addBlock(block, t.addend)
		}
	}
	for i, m := range t.incoming {
		addGathered(block, m.costs[extractBits(uint32(t.start), t.masks[i]):], t.offsets[i*len(block):])
	}
}

// addClauses adds t.cubes to t.block. Clauses that within the block depend only on the bucket's variable are instead
// summed in the first result, indexed by that variable's value.
func (t *table[C]) addClauses() (unary [2]C, updateCount int) {
	low := uint32(len(t.block) - 1)
	for _, c := range t.cubes {
		switch {
		case (uint32(t.start)^c.values)&c.mask&^low != 0:
		case c.mask&low == 1:
			unary[c.values&1] = addSaturating(unary[c.values&1], C(c.weight))
		default:
			updateCount += addCube(t.block, c)
		}
	}
	return unary, updateCount
}

package gen

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// This file has the families of covering and packing problems.

func encodeSetCover(b *builder, n int) {
	sets := b.newLits(n * 3 / 2)
	for range n {
		b.AddClause(selectLits(sets, b.sampleIndices(0, len(sets), len(sets), 7))...)
	}
	b.addUnitCosts(sets, 20, 60)
}

func encodeAuction(b *builder, goods int) {
	bidsByGood := make([][]cnf.Lit, goods)
	for _, accepted := range b.newLits(3 * goods) {
		bundle := b.sampleIndices(b.IntN(goods), 15, goods, 2+b.IntN(4))
		for _, good := range bundle {
			bidsByGood[good] = append(bidsByGood[good], accepted)
		}
		b.AddSoft(uint64(len(bundle))*(500+b.drawWeight(500)), accepted)
	}
	for _, bids := range bidsByGood {
		b.addAtMostOne(bids)
	}
}

// encodeFacility ranks the sites for each customer. Each closed site before the first open one adds a cost.
func encodeFacility(b *builder, customers int) {
	open := b.newLits(customers/3 + 1)
	for c := range customers {
		sites := selectLits(open, b.sampleIndices(c/3, 30, len(open), 8))
		b.AddClause(sites...)
		for rank := 1; rank < len(sites); rank++ {
			b.AddSoft(b.drawWeight(30), sites[:rank]...)
		}
	}
	b.addUnitCosts(open, 100, 200)
}

// encodeKnapsack limits the packed weight in each window of 15 items to 2/5 of the window's total weight.
func encodeKnapsack(b *builder, items int) {
	packed := b.newLits(items)
	sizes := make([]pb.Term, items)
	for i, l := range packed {
		sizes[i] = pb.Term{Lit: l, Weight: 5 + b.drawWeight(25)}
		b.AddSoft(sizes[i].Weight+b.drawWeight(15), l)
	}
	for start := 0; start < items; start += 10 {
		terms := sizes[start:min(items, start+15)]
		var total uint64
		for _, t := range terms {
			total += t.Weight
		}
		for _, l := range pb.NewEncoder(b, pb.Totalizer).EncodeWatchdog(terms).AtMost(total * 2 / 5) {
			b.AddClause(l)
		}
	}
}

package gen

import "github.com/satchel/satchel/encode/cnf"

// This file has the families of scheduling, configuration and diagnosis problems.

// encodeRoster encodes nurse rostering with eight nurses, three shifts a day, and at least two nurses on each shift.
func encodeRoster(b *builder, days int) {
	const nurses, shifts, perShift, perWeek = 8, 3, 2, 6
	isOnShift := make([][]cnf.Lit, nurses)
	for nurse := range isOnShift {
		slots := b.newLits(days * shifts)
		for slot, l := range slots {
			for _, recent := range slots[max(0, slot-2):slot] { // two shifts of rest
				b.AddClause(recent.Not(), l.Not())
			}
			if b.IntN(6) > 0 {
				b.addUnitCosts([]cnf.Lit{l}, 1, 5)
			}
			if slot%(7*shifts) == 0 {
				b.addAtMost(perWeek, slots[slot:min(len(slots), slot+7*shifts)])
			}
		}
		isOnShift[nurse] = slots
	}
	for slot := range days * shifts {
		var absent []cnf.Lit
		for _, slots := range isOnShift {
			absent = append(absent, slots[slot].Not())
		}
		b.addAtMost(nurses-perShift, absent)
	}
}

// operation uses the order encoding: started[t] is true if it starts at or before time release+t.
type operation struct {
	release, duration int
	started           []cnf.Lit
}

// addPrecedence requires second to start after first has ended, unless one of the literals in unless is true.
func (b *builder) addPrecedence(first, second operation, unless ...cnf.Lit) {
	for i, l := range second.started {
		clause := append([]cnf.Lit{l.Not()}, unless...)
		firstIndex := second.release + i - first.duration - first.release
		if firstIndex >= 0 && firstIndex < len(first.started) {
			clause = append(clause, first.started[firstIndex])
		}
		if firstIndex < len(first.started) {
			b.AddClause(clause...)
		}
	}
}

// encodeJobShop releases a job every two time steps. A dropped job has a higher cost than any tardy job.
func encodeJobShop(b *builder, jobs int) {
	const machines, window, gap = 3, 30, 2
	type scheduledOperation struct {
		operation
		dropped cnf.Lit
	}
	operationsByMachine := make([][]scheduledOperation, machines)
	for job := range jobs {
		dropped, tardinessWeight := b.NewVar().Pos(), b.drawWeight(4)
		var last operation
		for step, machine := range b.Perm(machines) {
			op := operation{gap * job, 1 + b.IntN(4), b.newLits(window)}
			for t := 1; t < window; t++ {
				b.AddClause(op.started[t-1].Not(), op.started[t])
			}
			b.AddClause(op.started[window-1], dropped)
			if step > 0 {
				b.addPrecedence(last, op)
			}
			for _, other := range operationsByMachine[machine][max(0, job-window/gap-2):] {
				earlier := b.NewVar().Pos()
				b.addPrecedence(other.operation, op, earlier.Not(), dropped, other.dropped)
				b.addPrecedence(op, other.operation, earlier, dropped, other.dropped)
			}
			operationsByMachine[machine] = append(operationsByMachine[machine], scheduledOperation{op, dropped})
			last = op
		}
		for _, onTime := range last.started[6:] {
			b.AddSoft(tardinessWeight, onTime)
		}
		b.AddSoft(tardinessWeight*window, dropped.Not())
	}
}

// encodePackages gives each package four versions, each of which depends on version ranges of earlier packages.
func encodePackages(b *builder, n int) {
	const versions = 4
	installed := make([][]cnf.Lit, n)
	for p := range installed {
		installed[p] = b.newLits(versions)
		b.addAtMostOne(installed[p])
		dependencies := b.sampleIndices(p/2, p/2, p, 3)
		for age, l := range installed[p] {
			b.AddSoft(uint64(1+2*age), l.Not())
			for _, q := range dependencies {
				if from := b.IntN(versions - 1); b.IntN(4) > 0 {
					compatible := installed[q][from:min(versions, from+2+b.IntN(2))]
					b.AddClause(append([]cnf.Lit{l.Not()}, compatible...)...)
				}
			}
		}
		if b.IntN(12) == 0 {
			b.AddSoft(1000, installed[p]...)
		}
	}
}

// encodeDiagnosis encodes six observations of a circuit of NAND and XOR gates, of which 1 in 30 is stuck at 0.
func encodeDiagnosis(b *builder, gates int) {
	const observations = 6
	inputs := gates/10 + 2
	faulty, wires, used := b.newLits(gates), make([][]int, gates), make([]bool, inputs+gates)
	xor, stuck := make([]bool, gates), make([]bool, gates)
	for g := range gates {
		wires[g], xor[g], stuck[g] = b.sampleIndices(inputs+g-1, 80, inputs+g, 2), b.IntN(4) == 0, b.IntN(30) == 0
		used[wires[g][0]], used[wires[g][1]] = true, true
	}
	for range observations {
		signal, value := b.newLits(inputs+gates), make([]bool, inputs+gates)
		for s, l := range signal {
			value[s] = b.IntN(2) == 0
			if g := s - inputs; g >= 0 {
				evalGate := func(x, y bool) bool { return xor[g] && x != y || !xor[g] && (!x || !y) }
				for row := range 4 {
					x, y := row&1 == 0, row&2 == 0
					b.AddClause(faulty[g], signal[wires[g][0]].Var().Lit(!x), signal[wires[g][1]].Var().Lit(!y),
						l.Var().Lit(evalGate(x, y)))
				}
				value[s] = !stuck[g] && evalGate(value[wires[g][0]], value[wires[g][1]])
			}
			if s < inputs || !used[s] {
				b.AddClause(l.Var().Lit(value[s]))
			}
		}
	}
	b.addUnitCosts(faulty, 1, 1)
}

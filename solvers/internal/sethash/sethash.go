// Package sethash hashes sets of literals. The hash of a set is the sum of its elements' hashes, so it does not depend
// on their order and can be updated in constant time.
package sethash

import "github.com/satchel/satchel/encode/cnf"

// HashLit returns the hash of the set {l}. It is the finaliser of SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
func HashLit(l cnf.Lit) uint64 {
	x := (uint64(l) + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// HashLits returns the hash of a set of literals.
func HashLits(lits []cnf.Lit) (hash uint64) {
	for _, l := range lits {
		hash += HashLit(l)
	}
	return hash
}

// HashVars returns the hash of the set of the variables of lits.
func HashVars(lits []cnf.Lit) (hash uint64) {
	for _, l := range lits {
		hash += HashLit(l.Var().Pos())
	}
	return hash
}

// Upgrade generates a package repository, and plans an upgrade by five ranked criteria.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

// The criteria, by descending priority. Each is the rank of an objective.
const (
	removed = iota
	outdated
	unmetRecommendations
	added
	downloadSize
)

var criterionNames = [...]string{"removed", "outdated", "unmet recommendations", "added", "download size"}

// release is one version of a package. It refers to other packages by their index.
type release struct {
	size         int64
	dependencies [][]int // each is a list of alternatives
	conflicts    []int
	recommended  []int
}

// softwarePackage has an old and a new release. Only the old one can be installed before the upgrade.
type softwarePackage struct {
	releases    [2]release
	isInstalled bool
}

func generateRepository(packageCount int, seed uint64) []softwarePackage {
	rng, packages := rand.New(rand.NewPCG(seed, 0)), make([]softwarePackage, packageCount)
	for i := range packages {
		packages[i].isInstalled = rng.IntN(5) == 0
		for version := range packages[i].releases {
			r := &packages[i].releases[version]
			r.size = 1 + rng.Int64N(1000)
			for range min(i, rng.IntN(4)) {
				r.dependencies = append(r.dependencies, []int{rng.IntN(i), rng.IntN(i)}[:1+rng.IntN(2)])
			}
			if i > 0 && rng.IntN(10) == 0 {
				r.conflicts = []int{rng.IntN(i)}
			}
			if rng.IntN(4) == 0 {
				r.recommended = []int{rng.IntN(packageCount)}
			}
		}
	}
	return packages
}

func buildModel(packages []softwarePackage) *encode.Model {
	m := new(encode.Model)
	for rank := range criterionNames {
		m.Objective(rank) // so that a criterion without terms has a result too
	}
	selected, present := make([][2]encode.Expr, len(packages)), make([]encode.Expr, len(packages))
	for i := range packages {
		selected[i] = [2]encode.Expr{m.Varf("package %d old", i), m.Varf("package %d new", i)}
		present[i] = encode.Or(selected[i][:]...)
		m.Hard(encode.AtMost(1, selected[i][:]...))
	}
	for i, p := range packages {
		if p.isInstalled {
			m.Objective(removed).Soft(1, present[i])
		} else {
			m.Objective(added).Soft(1, encode.Not(present[i]))
		}
		m.Objective(outdated).Soft(1, encode.Not(selected[i][0]))
		for version, r := range p.releases {
			addRelease(m, r, selected[i][version], present)
			if version == 1 || !p.isInstalled {
				m.Objective(downloadSize).Soft(r.size, encode.Not(selected[i][version]))
			}
		}
	}
	return m
}

func addRelease(m *encode.Model, r release, isSelected encode.Expr, present []encode.Expr) {
	for _, alternatives := range r.dependencies {
		clause := []encode.Expr{encode.Not(isSelected)}
		for _, other := range alternatives {
			clause = append(clause, present[other])
		}
		m.Hard(encode.Or(clause...))
	}
	for _, other := range r.conflicts {
		m.Hard(encode.Implies(isSelected, encode.Not(present[other])))
	}
	for _, other := range r.recommended {
		m.Objective(unmetRecommendations).Soft(1, encode.Implies(isSelected, present[other]))
	}
}

func main() {
	packageCount, seed := flag.Int("packages", 1000, "number of packages"), flag.Uint64("seed", 1, "seed of the generator")
	flag.Parse()
	m := buildModel(generateRepository(*packageCount, *seed))
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	s, err := portfolio.Solve(ctx, m, portfolio.Options{})
	cancel()
	if err != nil {
		log.Fatal(err)
	}
	for rank, result := range s.Results {
		fmt.Printf("%s: %d, at least %d (%v)\n", criterionNames[rank], result.Value, result.Bound, result.Status)
	}
}

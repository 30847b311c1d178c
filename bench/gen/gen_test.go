package gen_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

func TestFilesAreDeterministicAndReadable(t *testing.T) {
	for _, family := range gen.Families() {
		generateFile := func(seed uint64) []byte {
			path, err := family.Save(t.TempDir(), family.DefaultSize, seed)
			if err == nil {
				_, _, err = treewidth.ReadFile(t.Context(), path)
			}
			if err != nil {
				t.Fatal(err)
			}
			text, _ := os.ReadFile(path)
			return text[bytes.IndexByte(text, '\n'):]
		}
		if first := generateFile(1); !bytes.Equal(first, generateFile(1)) || bytes.Equal(first, generateFile(2)) {
			t.Errorf("%s: expected equal files for equal seeds, and different files for different seeds", family.Name)
		}
	}
}

func TestEnginesAgreeOnSmallFormulas(t *testing.T) {
	for _, family := range gen.Families() {
		for size := gen.MinSize; size < gen.MinSize+2 && !family.IsGraph(); size++ {
			f := family.GenerateFormula(max(size, min(family.DefaultSize/6, 40)), uint64(size))
			a, errA := portfolio.Solve(t.Context(), f, portfolio.Options{Solver: "cashw"})
			b, errB := portfolio.Solve(t.Context(), f, portfolio.Options{Solver: "maxcdcl"})
			if errA != nil || errB != nil || a.Status != wcnf.Optimum || a.Cost != b.Cost {
				t.Errorf("%s: got status %v and cost %d from cashw, cost %d from maxcdcl; errors %v, %v",
					family.Name, a.Status, a.Cost, b.Cost, errA, errB)
			}
		}
	}
}

func TestInstanceLengthIsLinearInSize(t *testing.T) {
	for _, family := range gen.Families() {
		measureLength := func(size int) int {
			if family.IsGraph() {
				return family.GenerateGraph(size, 1).NumEdges()
			}
			return family.GenerateFormula(size, 1).NumLiterals()
		}
		smallest, small, large := measureLength(gen.MinSize), measureLength(300), measureLength(3000)
		if smallest == 0 || large < 8*small || large > 13*small {
			t.Errorf("%s: got lengths %d, %d and %d for sizes MinSize, 300 and 3000, expected linear growth",
				family.Name, smallest, small, large)
		}
	}
}

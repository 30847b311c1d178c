// Satsuite writes the structured CNFs on which the SAT core is compared with
// other SAT solvers. Each is written as NAME.wcnf, with hard clauses only, and
// as NAME.wcnf.dimacs.
//
//	satsuite OUT_DIR [CORPUS_DIR]
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
)

func main() {
	if len(os.Args) < 2 || len(os.Args) > 3 {
		log.Fatal("usage: satsuite OUT_DIR [CORPUS_DIR]")
	}
	suite := generateSuite()
	if len(os.Args) == 3 {
		for path, bounds := range listCostBounds() {
			f, _, err := wcnf.ReadFile(context.Background(), filepath.Join(os.Args[2], path+".wcnf.xz"))
			if err != nil {
				log.Fatal(err)
			}
			for _, bound := range bounds {
				suite[fmt.Sprintf("bound-%s-%d", filepath.Base(path), bound)] = encodeCostBound(f, bound)
			}
		}
	}
	for name, f := range suite {
		if err := writeFormula(filepath.Join(os.Args[1], name+".wcnf"), f); err != nil {
			log.Fatal(err)
		}
	}
}

func generateSuite() map[string]*wcnf.Formula {
	suite := map[string]*wcnf.Formula{}
	for _, width := range []int{6, 7} {
		suite[fmt.Sprintf("miter-commute-%d", width)] = encodeCommutativityMiter(width)
		suite[fmt.Sprintf("miter-order-%d", width+1)] = encodeRowOrderMiter(width + 1)
	}
	for _, c := range [][3]int{ // vertices, edges, colors
		{70, 850, 7}, {120, 900, 5}, {200, 900, 4}, {500, 1220, 3},
	} {
		name := fmt.Sprintf("colour-%d-%d-%d", c[0], c[1], c[2])
		suite[name] = encodeColoring(generateRandomGraph(c[0], c[1]), c[2])
	}
	for _, c := range [][3]int{{5, 6, 4}, {6, 6, 4}, {7, 7, 7}} { // rows, columns, width
		name := fmt.Sprintf("treewidth-grid-%dx%d-%d", c[0], c[1], c[2])
		suite[name] = encodeTreewidthBound(generateGridGraph(int32(c[0]), int32(c[1])), c[2])
	}
	for _, c := range [][3]int{{24, 70, 7}, {40, 90, 10}} { // vertices, edges, width
		name := fmt.Sprintf("treewidth-random-%d-%d-%d", c[0], c[1], c[2])
		suite[name] = encodeTreewidthBound(generateRandomGraph(c[0], c[1]), c[2])
	}
	return suite
}

// listCostBounds maps MaxSAT instances of the corpus to cost bounds at or just below their optimum.
func listCostBounds() map[string][]uint64 {
	return map[string][]uint64{
		"aes/sbox_4":                                        {22},
		"bcp-msp/normalized_g9x9":                           {19},
		"classifiers/tree-heart-cleveland-n80-d3":           {3},
		"classifiers/tree-lymph-n80-d3":                     {2},
		"diagnosis/c1908-f10-obs20":                         {4},
		"diagnosis/b14-f100-obs2":                           {13},
		"maxcut-spinglass/t4pm3-6666.spn":                   {38},
		"mpe/bn-munin1":                                     {19966734},
		"qec-distance/problem":                              {3},
		"quantum-circuit/portfoliovqe_4_18_rigetti-agave_8": {32},
		"ramsey/ram_k3_n10.ra1":                             {231},
		"seating-assignment/s492-p28-tgs6-mt4-tabs5-4-6":    {18},
		"seating-models/seat_tag_7_28_7_6_3_7":              {23},
		"steiner/pace18-t1-009":                             {925},
		"treewidth-fillin/tw-1bx7":                          {10},

		"atpg-explicit/s00641_nan_explicit_2_0":               {59, 60},
		"conference-scheduling/roadef_2021_7_sessions":        {0},
		"conference-scheduling/roadef_2024_11_sessions_sansZ": {3, 4},
		"drmx-atmostk/am20-outof-50-seqcounter":               {29},
		"drmx-atmostk/am28-outof-60-mtotalizer":               {31},
		"misc-larger/bcp-mtg-c3540":                           {5},
		"misc-larger/circuit-debugging-d10":                   {1},
		"misc-larger/WCNF_pathways_p18":                       {227, 228},
		"phylogenetic-trees/ms_exp2_100_4_4.000000_3":         {45, 46},
		"strip-packing/ins-20":                                {0},
		"strip-packing/ins-27":                                {0},
		"strip-packing/ins-33":                                {0},
		"strip-packing/ins-38":                                {0},
	}
}

func encodeCostBound(f *wcnf.Formula, bound uint64) *wcnf.Formula {
	out := &wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard.Share()}
	var terms []pb.Term
	for i, clause := range f.Soft.All() {
		violated := out.NewVar().Pos()
		out.AddClause(append([]cnf.Lit{violated}, clause...)...)
		terms = append(terms, pb.Term{Lit: violated, Weight: f.Weights[i]})
	}
	for _, l := range pb.NewEncoder(out, pb.Sorter).EncodeWatchdog(terms).AtMost(bound) {
		out.AddClause(l)
	}
	return out
}

func writeFormula(path string, f *wcnf.Formula) error {
	var text bytes.Buffer
	if err := f.Write(&text); err != nil {
		return err
	}
	dimacs := fmt.Sprintf("p cnf %d %d\n%s", f.NumVars, f.Hard.Len(), strings.ReplaceAll(text.String(), "h ", ""))
	return errors.Join(writeFile(path, text.Bytes()), writeFile(path+".dimacs", []byte(dimacs)))
}

func writeFile(path string, content []byte) error {
	err := atomicfile.CheckDestination(path, atomicfile.KindEqualTo("this formula of the suite", content))
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

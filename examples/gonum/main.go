// Gonum finds an optimal tree decomposition of a gonum graph: the Petersen graph.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"gonum.org/v1/gonum/graph/simple"

	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

func decompose(w io.Writer) error {
	petersen := simple.NewUndirectedGraph()
	for i := range int64(5) {
		for _, e := range [][2]int64{{100 + i, 100 + (i+1)%5}, {100 + i, 200 + i}, {200 + i, 200 + (i+2)%5}} {
			petersen.SetEdge(simple.Edge{F: simple.Node(e[0]), T: simple.Node(e[1])})
		}
	}
	g, ids, err := treewidth.FromGonum(petersen)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	d, err := portfolio.Decompose(ctx, g, portfolio.DecomposeOptions{Exact: true})
	if err != nil {
		return err
	}
	text := fmt.Sprintf("width %d, lower bound %d\n", d.Width(), d.LowerBound)
	for i, bag := range d.Bags {
		var nodes []int64
		for _, v := range bag {
			nodes = append(nodes, ids[v])
		}
		text += fmt.Sprintln("bag", i, nodes)
	}
	_, err = fmt.Fprintln(w, text+"tree", d.Edges)
	return err
}

func main() {
	if err := decompose(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

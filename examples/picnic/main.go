// Picnic solves a small knapsack problem with labelled hard and soft constraints.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

func main() {
	m := new(encode.Model)
	wine, glasses, cake := m.Var("wine"), m.Var("glasses"), m.Var("cake")
	m.Hard(encode.Implies(wine, glasses)).Label("wine needs glasses")
	m.Hard(new(encode.Linear).Add(3, wine).Add(1, glasses).Add(2, cake).AtMost(4)).Label("at most 4 kg")
	m.Soft(5, wine).Label("wine would be nice")
	m.Soft(3, cake).Label("so would cake")

	s, err := portfolio.Solve(context.Background(), m, portfolio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Status, s.Cost, s.True(), s.GivenUp) // optimum 3 [wine glasses] [{so would cake 3}]
}

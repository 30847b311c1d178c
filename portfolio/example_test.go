package portfolio_test

import (
	"context"
	"fmt"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

func ExampleSolve_objectives() {
	m := new(encode.Model)
	a, b, c := m.Var("a"), m.Var("b"), m.Var("c")
	m.Hard(encode.AtMost(2, a, b, c))
	m.Objective(0).Maximize(new(encode.Linear).Add(4, a).Add(4, b).Add(4, c))
	m.Objective(1).Minimize(new(encode.Linear).Add(-2, a).Add(5, b).Add(1, c))

	s, _ := portfolio.Solve(context.Background(), m, portfolio.Options{})
	fmt.Println(s.Objectives, s.True())
	// Output: [8 -1] [a c]
}

func ExampleSolve_conflict() {
	m := new(encode.Model)
	rain, wet, hat := m.Var("rain"), m.Var("wet"), m.Var("hat")
	m.Hard(encode.Implies(rain, wet)).Label("rain makes wet")
	m.Hard(hat).Label("wear a hat")
	m.Hard(rain).Label("it rains")
	m.Hard(encode.Not(wet)).Label("stay dry")

	s, _ := portfolio.Solve(context.Background(), m, portfolio.Options{})
	fmt.Printf("%v %q\n", s.Status, s.Conflict)
	// Output: unsatisfiable ["rain makes wet" "it rains" "stay dry"]
}

func ExampleSession() {
	ctx, m := context.Background(), new(encode.Model)
	tea, coffee := m.Var("tea"), m.Var("coffee")
	m.Hard(encode.Xor(tea, coffee))
	m.Soft(2, tea)
	preference := m.Soft(1, coffee)
	session := portfolio.NewSession(m, portfolio.Options{})

	first, _ := session.Solve(ctx)
	preference.SetWeight(5)
	second, _ := session.Solve(ctx)
	third, _ := session.Solve(ctx, encode.Not(coffee))
	fmt.Println(first.True(), second.True(), third.True(), third.Cost)
	// Output: [tea] [coffee] [tea] 5
}

func ExampleSession_Ranked() {
	m := new(encode.Model)
	m.Hard(encode.Or(m.Var("a"), m.Var("b")))
	m.Minimize(new(encode.Linear).Add(2, m.Var("a")).Add(3, m.Var("b")))

	for s, err := range portfolio.NewSession(m, portfolio.Options{}).Ranked(context.Background()) {
		if err != nil {
			panic(err)
		}
		fmt.Println(s.Cost, s.True())
	}
	// Output:
	// 2 [a]
	// 3 [b]
	// 5 [a b]
}

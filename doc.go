// Package satchel is the root of a pure-Go suite for weighted MaxSAT and tree decomposition. It exports nothing.
//
// To solve an optimisation problem, build an encode.Model and pass it to portfolio.Solve:
//
//	m := new(encode.Model)
//	wine, glasses := m.Var("wine"), m.Var("glasses")
//	m.Hard(encode.Implies(wine, glasses))
//	m.Soft(5, wine)
//	solution, err := portfolio.Solve(ctx, m, portfolio.Options{})
//
// To solve a file, read it with wcnf.ReadFile or opb.Read, and pass the result to the same function.
// To decompose a graph, build a treewidth.Graph and pass it to portfolio.Decompose.
// Package bench runs and compares solvers. The command is in cmd/satchel.
//
// docs/library.md lists the packages whose API is stable.
package satchel

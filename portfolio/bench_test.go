package portfolio_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

// buildRepository returns a model of packageCount packages with four versions and a request variable each. A version
// depends on version ranges of up to three earlier packages, biased to low indices. Older versions have a higher cost.
func buildRepository(packageCount int, seed uint64) (m *encode.Model, requestVars []encode.Expr) {
	const versions = 4
	m, rng := new(encode.Model), testutil.NewRand(seed)
	installed := make([][]encode.Expr, packageCount)
	for p := range installed {
		var dependencies []int
		for range min(p, rng.IntN(4)) {
			dependencies = append(dependencies, rng.IntN(1+rng.IntN(p)))
		}
		for age := range versions {
			x := m.Varf("p%d@%d", p, age)
			installed[p] = append(installed[p], x)
			m.Soft(int64(1+2*age), encode.Not(x))
			for _, q := range dependencies {
				from := max(0, min(age, 2)-rng.IntN(3)+rng.IntN(8)/7)
				compatible := installed[q][from:min(versions, from+2+rng.IntN(3))]
				m.Hard(encode.Implies(x, encode.Or(compatible...))).Label(fmt.Sprint(x, " needs p", q))
			}
		}
		m.Hard(encode.AtMost(1, installed[p]...)).Label(fmt.Sprint("one version of p", p))
		requestVars = append(requestVars, m.Varf("request p%d", p))
		m.Hard(encode.Implies(requestVars[p], encode.Or(installed[p]...)))
	}
	return m, requestVars
}

// generateRequests returns 100 sets of size request variables. Each replaces two members of the previous set.
func generateRequests(requestVars []encode.Expr, size int) (requests [][]encode.Expr) {
	rng, current := testutil.NewRand(2), make([]encode.Expr, size)
	for i := range size + 2*99 {
		current[i%size] = requestVars[rng.IntN(len(requestVars))]
		if i >= size-1 && (i-size+1)%2 == 0 {
			requests = append(requests, slices.Clone(current))
		}
	}
	return requests
}

// solveFromScratch solves m under request without a session. It reuses only the encoding of m.
func solveFromScratch(
	ctx context.Context, m *encode.Model, request []encode.Expr, opts portfolio.Options,
) (wcnf.Answer, error) {
	e, err := m.Encoding(request...)
	if err != nil {
		return wcnf.Answer{}, err
	}
	return portfolio.Solve(ctx, e.Formula(e.Objectives[0]), opts)
}

func TestSessionAgreesWithSolvingFromScratch(t *testing.T) {
	m, requestVars := buildRepository(150, 1)
	session := portfolio.NewSession(m, portfolio.Options{})
	for i, request := range generateRequests(requestVars, 8) {
		s, err := session.Solve(t.Context(), request...)
		a, _ := solveFromScratch(t.Context(), m, request, portfolio.Options{})
		if err != nil || a.Status != s.Status || int64(a.Cost) != s.Cost {
			t.Fatalf("request %d: got %v with cost %d, expected %v with cost %d; error %v",
				i, s.Status, s.Cost, a.Status, a.Cost, err)
		}
	}
}

// BenchmarkResolver measures 100 related requests, with a session and from scratch. Each solve from scratch has a
// timeout of 1 s, and the metric "timeouts" counts those that reach it.
func BenchmarkResolver(b *testing.B) {
	for _, size := range [][2]int{{100, 3}, {2000, 20}} {
		m, requestVars := buildRepository(size[0], 1)
		requests := generateRequests(requestVars, size[1])
		b.Run(fmt.Sprint(size[0], "-packages/session"), func(b *testing.B) {
			for b.Loop() {
				session := portfolio.NewSession(m, portfolio.Options{Threads: 1})
				for _, request := range requests {
					if _, err := session.Solve(b.Context(), request...); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
		for _, solver := range []string{"auto", "gophersat"} {
			b.Run(fmt.Sprint(size[0], "-packages/", solver), func(b *testing.B) {
				options := portfolio.Options{Solver: solver, Threads: 1}
				options.GophersatCommand = []string{os.Args[0], portfolio.GophersatSubcommand}
				timeoutCount := 0
				for b.Loop() {
					for _, request := range requests {
						ctx, cancel := context.WithTimeout(b.Context(), time.Second)
						a, err := solveFromScratch(ctx, m, request, options)
						cancel()
						if err != nil {
							b.Fatal(err)
						} else if a.Status != wcnf.Optimum && a.Status != wcnf.Unsatisfiable {
							timeoutCount++
						}
					}
				}
				b.ReportMetric(float64(timeoutCount)/float64(b.N), "timeouts")
			})
		}
	}
}

// BenchmarkFiftyVariables builds and solves a repository of ten packages.
func BenchmarkFiftyVariables(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		m, requestVars := buildRepository(10, seed)
		m.Hard(encode.And(requestVars[7:]...))
		if _, err := portfolio.Solve(b.Context(), m, portfolio.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCancel reports the maximum latency from a random deadline to the return of Solve.
func BenchmarkCancel(b *testing.B) {
	rng, maxLatency := testutil.NewRand(1), time.Duration(0)
	families := slices.DeleteFunc(gen.Families(), gen.Family.IsGraph)
	for i := 0; b.Loop(); i++ {
		family := families[i%len(families)]
		f := family.GenerateFormula(family.ScaleSize([]float64{2, 10, 50}[i%3]), 1)
		deadline := time.Now().Add(time.Duration(rng.Int64N(int64(300 * time.Millisecond))))
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		_, err := portfolio.Solve(ctx, f, portfolio.Options{})
		cancel()
		if err != nil {
			b.Fatal(err)
		}
		maxLatency = max(maxLatency, time.Since(deadline))
	}
	b.ReportMetric(maxLatency.Seconds()*1000, "max-latency-ms")
}

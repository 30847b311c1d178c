// Resolver selects package versions for several requests in one session, and prints the conflict of an infeasible one.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

// release is one version of a package. Each dependency is a space-separated list of alternative releases.
type release struct {
	name, version string
	dependencies  []string
}

// index has each package's newest version first.
var index = []release{
	{"web", "2.0", []string{"tls@3.0", "log@2.1 log@1.4"}},
	{"web", "1.8", []string{"tls@3.0 tls@1.1", "log@1.4"}},
	{"database", "5.2", []string{"tls@1.1"}},
	{"metrics", "0.9", []string{"log@2.1"}},
	{"tls", "3.0", nil},
	{"tls", "1.1", nil},
	{"log", "2.1", nil},
	{"log", "1.4", nil},
}

func buildModel() *encode.Model {
	m := new(encode.Model)
	versionAge, packageCount := m.Objective(0), m.Objective(1) // prefer new versions, and then few packages
	versions := map[string][]encode.Expr{}
	var names []string
	for _, r := range index {
		installed := m.Varf("%s@%s", r.name, r.version)
		versionAge.Soft(int64(len(versions[r.name])), encode.Not(installed))
		packageCount.Soft(1, encode.Not(installed))
		for _, dependency := range r.dependencies {
			var choices []encode.Expr
			for id := range strings.FieldsSeq(dependency) {
				choices = append(choices, m.Var(id))
			}
			anyChoice := encode.Or(choices...)
			m.Hard(encode.Implies(installed, anyChoice)).Label(fmt.Sprintf("%v needs %v", installed, anyChoice))
		}
		versions[r.name], names = append(versions[r.name], installed), append(names, r.name)
	}
	for _, name := range slices.Compact(names) {
		m.Hard(encode.AtMost(1, versions[name]...)).Label("only one version of " + name + " can be installed")
		m.Hard(encode.Implies(m.Var("want "+name), encode.Or(versions[name]...)))
	}
	return m
}

func main() {
	m := buildModel()
	session := portfolio.NewSession(m, portfolio.Options{})
	for _, request := range [][]string{{"web"}, {"web", "database"}, {"web", "database", "metrics"}} {
		var assumptions []encode.Expr
		for _, name := range request {
			assumptions = append(assumptions, m.Var("want "+name))
		}
		s, err := session.Solve(context.Background(), assumptions...)
		if err != nil {
			log.Fatal(err)
		}
		if s.Status == encode.Infeasible {
			fmt.Printf("%v cannot be installed:\n  %s\n", request, strings.Join(s.Conflict, "\n  "))
			continue
		}
		installed := slices.DeleteFunc(s.True(), func(name string) bool { return !strings.Contains(name, "@") })
		fmt.Println(request, "installs", slices.Sorted(slices.Values(installed)))
	}
}

// Roster schedules a week of shifts with two objectives: first the weight of violated preferences, then overtime pay.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

var (
	staff  = []string{"A", "B", "C", "D"}
	days   = strings.Fields("Mon Tue Wed Thu Fri Sat Sun")
	shifts = []string{"early", "late"}
)

func buildModel() *encode.Model {
	m := new(encode.Model)
	works := func(person, day, shift string) encode.Expr { return m.Varf("%s %s %s", person, day, shift) }
	for _, day := range days {
		for _, shift := range shifts {
			var present []encode.Expr
			for _, person := range staff {
				present = append(present, works(person, day, shift))
			}
			m.Hard(encode.Exactly(1, present...)).Label("one person on " + day + " " + shift)
		}
	}
	var overtime encode.Linear
	for i, person := range staff {
		var week []encode.Expr
		for _, day := range days {
			week = append(week, works(person, day, "early"), works(person, day, "late"))
		}
		for slot := 1; slot < len(week); slot++ {
			m.Hard(encode.AtMost(1, week[slot-1], week[slot])).Label(person + " rests between shifts")
		}
		m.Hard(encode.AtMost(4, week...)).Label(person + " works at most four shifts")
		overtime.Add(int64(100+10*i), encode.AtLeast(4, week...))
		m.Soft(int64(1+i), encode.Not(encode.Or(week[10:]...))).Label(person + " has the weekend off")
	}
	m.Objective(1).Minimize(&overtime)
	return m
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	s, err := portfolio.Solve(ctx, buildModel(), portfolio.Options{})
	cancel()
	if err != nil || !s.Status.HasModel() {
		log.Fatal(s.Status, s.Conflict, err)
	}
	fmt.Printf("%v: preferences cost %d, overtime %d\n", s.Status, s.Objectives[0], s.Objectives[1])
	for _, violation := range s.GivenUp {
		fmt.Println("violated:", violation.Label)
	}
	for _, day := range days {
		fmt.Print(day)
		for _, shift := range shifts {
			for _, person := range staff {
				if s.Value(person + " " + day + " " + shift) {
					fmt.Printf("  %s: %s", shift, person)
				}
			}
		}
		fmt.Println()
	}
}

// Jobshop generates a job shop, and minimises its makespan with integer variables.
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

type operation struct {
	machine  int
	duration int64
}

// generateJobs returns jobs that each use every machine once, in a random order.
func generateJobs(jobCount, machineCount int, seed uint64) [][]operation {
	rng, jobs := rand.New(rand.NewPCG(seed, 0)), make([][]operation, jobCount)
	for i := range jobs {
		for _, machine := range rng.Perm(machineCount) {
			jobs[i] = append(jobs[i], operation{machine, 1 + rng.Int64N(10)})
		}
	}
	return jobs
}

// buildModel returns the model, and the tasks of each machine by job.
func buildModel(jobs [][]operation, machineCount int) (*encode.Model, [][]encode.Task) {
	var horizon int64
	for _, job := range jobs {
		for _, o := range job {
			horizon += o.duration
		}
	}
	m, tasksByMachine := new(encode.Model), make([][]encode.Task, machineCount)
	var ends []encode.Int
	for _, job := range jobs {
		previousEnd := encode.Const(0)
		for _, o := range job {
			task := encode.Task{Start: m.NewInt(0, horizon), Duration: encode.Const(o.duration)}
			m.Hard(encode.LessEqual(previousEnd, task.Start))
			previousEnd, tasksByMachine[o.machine] = task.End(), append(tasksByMachine[o.machine], task)
		}
		ends = append(ends, previousEnd)
	}
	for _, tasks := range tasksByMachine {
		m.Hard(encode.NoOverlap(tasks...))
	}
	m.Minimize(encode.Max(ends...))
	return m, tasksByMachine
}

func main() {
	jobCount, machineCount := flag.Int("jobs", 6, "number of jobs"), flag.Int("machines", 6, "number of machines")
	seed := flag.Uint64("seed", 1, "seed of the generator")
	flag.Parse()
	m, tasksByMachine := buildModel(generateJobs(*jobCount, *machineCount, *seed), *machineCount)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	s, err := portfolio.Solve(ctx, m, portfolio.Options{})
	cancel()
	if err != nil || !s.Status.HasModel() {
		log.Fatal(s.Status, err)
	}
	fmt.Printf("%v: makespan %d, lower bound %d\n", s.Status, s.Cost, s.LowerBound)
	for machine, tasks := range tasksByMachine {
		fmt.Printf("machine %d:", machine)
		for job, task := range tasks {
			fmt.Printf("  job %d at %d-%d", job, s.Int(task.Start), s.Int(task.End()))
		}
		fmt.Println()
	}
}

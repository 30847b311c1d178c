// Package coreguided solves MaxSAT with OLL (Morgado, Dodaro and Marques-Silva, CP 2014). It repeatedly extracts an
// unsatisfiable core of soft literals, adds the core's minimum weight to the lower bound, and relaxes the core with a
// soft cardinality constraint.
package coreguided

import (
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// config selects the variant of OLL.
type config struct {
	encoding        pb.Method
	stratify        stratification
	batchThreshold  int // cores are extracted in batches if there are more assumptions than this
	minSharedInputs int // minimum number of common inputs for structure sharing; 0 disables it
	// stallTicks is the initial tick limit of a SAT call of the main loop. A call that reaches it is followed by
	// linear search. 0 means no limit.
	stallTicks     work.Ticks
	knownCores     []solvers.Core
	reweightsCores bool // see coreLP
	keepsOptima    bool // hardening also preserves the models that are as good as the incumbent
}

// CGSS is OLL in the style of CGSS2 (Ihalainen, Berg and Järvisalo, CP 2021), with diversity-based stratification and
// totalizers with structure sharing.
func CGSS(run *solvers.Run) error { return runOLL(run, newCGSSConfig(run.Clock)) }

func newCGSSConfig(clock *work.Clock) config {
	return config{
		encoding: pb.Totalizer, stratify: stratifyByDiversity,
		batchThreshold:  params.OLLCGSSBatchThreshold.Get(clock),
		minSharedInputs: params.OLLMinSharedInputs.Get(clock),
	}
}

// CASHW is OLL in the style of CASHWMaxSAT, with batched core extraction, geometric and multilevel stratification,
// sorting networks, and linear search when core extraction stalls.
func CASHW(run *solvers.Run) error { return CASHWFrom(run, nil) }

// CASHWFrom is CASHW, but first reformulates the objective with knownCores.
func CASHWFrom(run *solvers.Run, knownCores []solvers.Core) error {
	return runOLL(run, config{
		encoding: pb.Sorter, stratify: stratifyGeometrically, knownCores: knownCores,
		batchThreshold: params.OLLCASHWBatchThreshold.Get(run.Clock), stallTicks: params.OLLStallTicks.Get(run.Clock),
		reweightsCores: params.OLLLPEffort.Get(run.Clock) > 0,
	})
}

package params

import "github.com/satchel/satchel/solvers/work"

// The parameters of the reasoning on XOR and cardinality constraints that are encoded as clauses.
var (
	ParityMinFraction = define("parity.min_fraction", 0.75, 0, 2, ratio, chosen,
		"fraction of the literals of non-unit clauses that must encode XORs for the parity engine; 2 disables it")
	ParityCycles = define("parity.cycles", 1, 0, 1, flag, chosen,
		"bound the distance of a code by a shortest odd cycle")
	ParityClusters = define("parity.clusters", 1, 0, 1, flag, chosen,
		"search by branching on violated checks")
	ParityInformationSets = define("parity.information_sets", 16, 0, 64, count, chosen,
		"maximum number of information sets of the Brouwer-Zimmermann enumeration; 0 disables it")
	ParitySamplingShare = define("parity.sampling_share", 0.25, 0, 10, share, chosen,
		"share of information set decoding, where the exact method with the best bound has the share 1")
	ParityTrailingShare = define("parity.trailing_share", 0.2, 0.01, 1, share, chosen,
		"share of an exact method whose lower bound is not the best, where the best method has the share 1")
	ParityPredictionHorizon = define("parity.prediction_horizon", 30.0, 0, 1e6, ratio, chosen,
		"the parity engine reports its predicted ticks once they are below this multiple of its ticks so far")
	ParitySparseMergeSize = define("parity.sparse_merge_size", 512, 0, 1<<20, count, chosen,
		"Gaussian elimination switches to bit vectors when each variable's rows have more entries than this")

	StructureEffort = define[work.Ticks]("preprocess.structure_effort", 40, 0, 1000, ticksPerLiteral, chosen,
		"budget of the structure pass")
	StructureBaseTicks = define[work.Ticks]("preprocess.structure_base_ticks", 10_000_000, 0, 1e12, ticks, chosen,
		"additional budget of the structure pass on a formula that resembles cardinality constraints or XORs")
	CountingMaxLongFraction = define("counting.max_long_fraction", 0.35, 0, 1, ratio, tuned,
		"a formula resembles cardinality constraints if at most this fraction of its literals is in non-binary clauses")
	CountingMinUniformFraction = define("counting.min_uniform_fraction", 0.9, 0, 1, ratio, chosen,
		"minimum fraction of non-binary clauses' literals in same-sign clauses that indicates cardinality constraints")
)

// The parameters of the counting arguments that are interleaved with the clausal engines.
var (
	CountingShare = define("counting.share", 0.04, 0, 100, share, chosen,
		"share of the counting arguments, where the clausal engines have the share 1; 0 disables them")
	CountingModelFactor = define("counting.model_factor", 0.25, 0, 1, ratio, chosen,
		"counting.share is multiplied by this once there is a model")
	CountingDecayTicks = define[work.Ticks]("counting.decay_ticks", 5_000_000, 1, 1e12, ticks, chosen,
		"once there is a model, counting.share is also divided by 1 + (ticks of the counting arguments) / this")
	CountingStartEffort = define[work.Ticks]("counting.start_effort", 20, 0, 1000, ticksPerLiteral, chosen,
		"credit that the counting arguments accumulate before they load the formula")
	CountingDives = define("counting.dives", 3, 0, 100, count, chosen,
		"constraint recovery ends after this many consecutive random assignments without a new constraint")
	CountingMaxFailures = define("counting.max_failures", 16, 1, 1<<20, count, chosen,
		"an assignment's remaining nogoods are skipped after this many consecutive failures to extend one to a constraint")
	CountingProofTicks = define[work.Ticks]("counting.proof_ticks", 5_000_000, 0, 1e11, ticks, chosen,
		"budget for proving one constraint; when the budget is exhausted, the constraint gets no further literals")
)

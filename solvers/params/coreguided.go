package params

import "github.com/satchel/satchel/solvers/work"

const (
	ollSourceCGSS  = "CGSS2"
	ollSourceCASHW = "CASHWMaxSAT-CorePlus"
)

// Stratification and core extraction in OLL.
var (
	OLLDiversityFactor = define[int]("oll.diversity_factor", 2, 0, 1000, ratio, ollSourceCGSS,
		"cgss ends a stratum when this * (literals per distinct lower weight) exceeds the distinct weight count")
	OLLStratumRatio = define[uint64]("oll.stratum_ratio", 2, 1, 1e9, ratio, ollSourceCASHW,
		"maximum ratio of two weights in one stratum of cashw")
	OLLCGSSBatchThreshold = define[int]("oll.cgss_batch_threshold", 1000, 0, 1e9, count, tuned,
		"cgss extracts cores in batches when it has more assumptions than this")
	OLLCASHWBatchThreshold = define[int]("oll.cashw_batch_threshold", 0, 0, 1e9, count, tuned,
		"cashw extracts cores in batches when it has more assumptions than this")
	OLLBatchConflicts = define[int64]("oll.batch_conflicts", 10, 1, 1e6, conflicts, tuned,
		"limit of each SAT call that adds a core to a batch")
	OLLAtMostOneTicks = define[work.Ticks]("oll.at_most_one_ticks", 20_000_000, 0, 1e12, ticks, chosen,
		"base budget of at-most-one detection in each stratum")
	OLLAtMostOneDivisor = define[work.Ticks]("oll.at_most_one_divisor", 10, 1, 1e9, ratio, chosen,
		"the budget of at-most-one detection also includes the elapsed ticks divided by this")
	OLLMinSharedInputs = define[int]("oll.min_shared_inputs", 8, 0, 1e6, count, tuned,
		"minimum number of common inputs for which totalizers of cgss share a subtree; 0 disables sharing")
)

// Core reduction (trimming and minimization) and core exhaustion in OLL.
var (
	OLLBaseEffort = define[work.Ticks]("oll.base_effort", 2_000_000, 0, 1e12, ticks, tuned,
		"initial budget of core reduction and of core exhaustion; 0 disables each one whose effort is also 0")
	OLLReduceEffort = define[work.Ticks]("oll.reduce_effort", 200, 0, 10_000, "percent", tuned,
		"further budget of core reduction, relative to all other ticks of the engine")
	OLLExhaustEffort = define[work.Ticks]("oll.exhaust_effort", 20, 0, 10_000, "percent", tuned,
		"further budget of core exhaustion, relative to all other ticks of the engine")
	OLLMinimizeFailures = define[int]("oll.minimize_failures", 32, 1, 1e9, count, tuned,
		"core minimization ends after this many consecutive literals that it cannot remove")
	OLLMinimizeDivisor = define[work.Ticks]("oll.minimize_divisor", 2, 1, 1e9, ratio, chosen,
		"minimization of one core may use the remaining budget of core reduction divided by this")
	OLLReduceConflicts = define[int64]("oll.reduce_conflicts", 40, 1, 1e6, conflicts, tuned,
		"conflict limit of each SAT call in core reduction")
	OLLReduceDecisions = define[int64]("oll.reduce_decisions", 1000, 1, 1e9, count, tuned,
		"decision limit of the second, long SAT call of a test in core reduction")
	OLLReduceShortDecisions = define[int64]("oll.reduce_short_decisions", 30, 1, 1e9, count, tuned,
		"decision limit of the first SAT call of each test in core reduction")
	OLLReduceReward = define("oll.reduce_reward", 20.0, 1, 1e9, count, tuned,
		"number of unsuccessful long SAT calls in core reduction that each successful one permits")
	OLLTrimRounds = define[int]("oll.trim_rounds", 3, 0, 100, count, chosen,
		"maximum number of SAT calls that trim one core; 0 disables trimming")
	OLLExhaustConflicts = define[int64]("oll.exhaust_conflicts", 1000, 1, 1e6, conflicts, chosen,
		"limit of each SAT call in core exhaustion")
)

// The LP over the cores of OLL.
var (
	OLLLPEffort = define[work.Ticks]("oll.lp_effort", 50, 0, 10_000, "percent", tuned,
		"budget of the LP that reweights the cores of cashw, relative to all other ticks of the engine; 0 disables it")
	OLLLPRowGrowth = define("oll.lp_row_growth", 1.02, 1, 100, ratio, tuned,
		"the LP over the cores is solved again once its row count has grown by this factor")
)

// The implicit hitting set engine.
var (
	IHSOptimizerTicks = define[work.Ticks]("ihs.optimizer_ticks", 1_000_000, 1, 1e12, ticks, chosen,
		"base budget after which a hitting set need not be optimal, only cheaper than the best model")
	IHSOptimizerDivisor = define[work.Ticks]("ihs.optimizer_divisor", 10, 1, 1e9, ratio, chosen,
		"the budget of an optimal hitting set also includes the elapsed ticks divided by this")
)

// Core-boosted linear search and incremental OLL.
var (
	OLLMinChainLength = define[int]("oll.min_chain_length", 8, 1, 1e9, count, chosen,
		"minimum number of violated soft literals in a chain of implications for binary search along it")
	OLLBisectionTicks = define[work.Ticks]("oll.bisection_ticks", 1_000_000, 1, 1e12, ticks, chosen,
		"constant term of the limit of each SAT call in the first binary search")
	OLLBisectionEffort = define[work.Ticks]("oll.bisection_effort", 10, 0, 1e4, ticksPerLiteral, chosen,
		"size-dependent term of the limit of each SAT call in the first binary search")
	OLLStallTicks = define[work.Ticks]("oll.stall_ticks", 100_000_000, 0, 1e13, ticks, tuned,
		"initial limit of a SAT call of cashw, after which linear search gets equal ticks; 0 disables linear search")
	OLLMaxObjectiveInputs = define[int]("oll.max_objective_inputs", 20_000, 0, 1e8, count, chosen,
		"linear search encodes the objective only if its weights have at most this many set bits")
	OLLMaxCoreAge = define[int]("oll.max_core_age", 50, 0, 1e9, count, chosen,
		"incremental OLL deletes a cached core that this many solves have not used; 0 disables the cache")
	OLLActivationRatio = define[uint64]("oll.activation_ratio", 16, 2, 1e9, ratio, tuned,
		"incremental OLL activates violated soft literals within this factor of the maximum violated weight")
)

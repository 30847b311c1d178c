package params

import "github.com/satchel/satchel/solvers/work"

const bnbSourceWMaxCDCL = "WMaxCDCL"

// Branch and bound with clause learning.
var (
	BnBAtMostOneTicks = define[work.Ticks]("bnb.at_most_one_ticks", 20_000_000, 0, 1e12, ticks, chosen,
		"budget of at-most-one detection before each search; 0 disables it")
	BnBMinStepDivisor = define[uint64]("bnb.min_step_divisor", 2, 1, 1e9, ratio, tuned,
		"the cost limit exceeds the lower bound by at least the lower bound's non-constant part divided by this")
	BnBMaxStepDivisor = define[uint64]("bnb.max_step_divisor", 2, 1, 1e18, ratio, tuned,
		"the cost limit is the upper bound once the step reaches the gap divided by this")
	BnBShortSearch = define[work.Ticks]("bnb.short_search", 20, 0, 1e6, ticksPerLiteral, chosen,
		"after a search shorter than this, the step of the cost limit quadruples instead of doubling")
	BnBEncodeInputs = define[int]("bnb.encode_inputs", 500, 0, 1e6, count, bnbSourceWMaxCDCL,
		"the cost bound is also encoded as clauses if the weights have at most this many set bits")
	BnBEncodeMaxInputs = define[int]("bnb.encode_max_inputs", 5000, 0, 1e6, count, bnbSourceWMaxCDCL,
		"up to this many set bits, the cost bound is encoded if bnb.encode_max_product allows it")
	BnBEncodeMaxProduct = define[uint64]("bnb.encode_max_product", 100_000, 0, 1e12, count, bnbSourceWMaxCDCL,
		"upper limit of the set bits times the cost bound, for an encoding with more than bnb.encode_inputs inputs")
	BnBLevelsPerViolation = define[int]("bnb.levels_per_violation", 10, 1, 1e9, count, tuned,
		"no lookahead runs beyond this many decision levels per violation that the cost limit allows")
	BnBMaxReusedCoreSize = define[int]("bnb.max_reused_core_size", 2, 0, 1e6, count, tuned,
		"maximum size of a local core that the next lookahead reuses without propagation; 0 disables reuse")
	BnBUnlockCores = define[uint64]("bnb.unlock_cores", 20, 0, 1e6, count, tuned,
		"unlocking runs if this many further cores of the mean weight would close the gap; 0 disables it")
)

// Selective lookahead, which runs if the gap is at most mean + coefficient*deviation of the sampled successful gaps.
var (
	BnBSampleRate = define("bnb.sample_rate", 0.01, 0, 1, "probability", bnbSourceWMaxCDCL,
		"probability that unconditional lookaheads follow a conflict")
	BnBWarmupSampleRate = define("bnb.warmup_sample_rate", 0.5, 0, 1, "probability", chosen,
		"additional sampling probability while there are fewer than bnb.min_samples samples")
	BnBMinSamples = define[int]("bnb.min_samples", 8, 0, 1e6, count, chosen,
		"number of samples below which bnb.warmup_sample_rate applies")
	BnBMaxSamples = define[int]("bnb.max_samples", 200, 1, 1e9, count, chosen,
		"number of samples at which the weight of the existing samples is halved")
	BnBInitialCoefficient = define("bnb.initial_coefficient", 2.0, -100, 100, ratio, bnbSourceWMaxCDCL,
		"initial coefficient of the standard deviation in the gap threshold of lookaheads")
	BnBMinCoefficient = define("bnb.min_coefficient", -3.0, -100, 0, ratio, chosen,
		"lower limit of the adapted value of bnb.initial_coefficient")
	BnBMaxCoefficient = define("bnb.max_coefficient", 6.0, 0, 100, ratio, chosen,
		"upper limit of the adapted value of bnb.initial_coefficient")
	BnBCoefficientStep = define("bnb.coefficient_step", 0.1, 0, 10, ratio, bnbSourceWMaxCDCL,
		"change of the coefficient in the gap threshold of lookaheads in one adaptation")
	BnBAdaptInterval = define[int]("bnb.adapt_interval", 50, 1, 1e9, count, chosen,
		"weighted number of lookaheads between adaptations of the coefficient")
	BnBFailureWeight = define("bnb.failure_weight", 0.5, 0, 1, ratio, bnbSourceWMaxCDCL,
		"weight of a failed lookahead in the success rate; a successful one has the weight 1")
	BnBMinSuccessRate = define("bnb.min_success_rate", 0.7, 0, 1, ratio, bnbSourceWMaxCDCL,
		"the coefficient decreases if the success rate of lookaheads is below this")
	BnBMaxSuccessRate = define("bnb.max_success_rate", 0.85, 0, 1, ratio, bnbSourceWMaxCDCL,
		"the coefficient increases if the success rate of lookaheads is above this")
)

// Branch and bound with max-resolution (MaxSatz). Each of its nodes has a copy of the formula, and one table has an
// entry for every pair of literals.
var (
	BnBMaxSatzMaxVars = define("bnb.maxsatz_max_vars", 400, 0, 2000, count, tuned,
		"the MaxSatz search runs only on problems with at most this many variables")
	BnBMaxSatzMaxLiterals = define[int]("bnb.maxsatz_max_literals", 400_000, 0, 1e7, count, chosen,
		"the MaxSatz search runs only on problems with at most this many literals")
	BnBMaxSatzShare = define("bnb.maxsatz_share", 8.0, 0, 1000, share, tuned,
		"share of the MaxSatz search, where clause learning has the share 1; 0 disables it")
	BnBMaxSatzHardShare = define("bnb.maxsatz_hard_share", 1.0, 0, 1000, share, tuned,
		"replaces bnb.maxsatz_share if hard clauses outnumber non-unit soft clauses")
	BnBBinaryScore = define("bnb.binary_score", 2.0, 0, 1000, ratio, tuned,
		"factor of a binary clause's weight in the branching score; a unit clause has the factor 1")
	BnBLongScore = define("bnb.long_score", 3.0, 0, 1000, ratio, tuned,
		"factor of a non-binary, non-unit clause's weight in the branching score, before division by its length")
	BnBMinProbeImplications = define("bnb.min_probe_implications", 2, 0, 10_000, count, tuned,
		"failed literal detection tests only literals with at least this many binary implications")
)

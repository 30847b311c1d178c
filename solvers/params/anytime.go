package params

import "github.com/satchel/satchel/solvers/work"

const (
	anytimeSourcePolosat = "Polosat and Mrs Beaver"
	localSearchSourceSPB = "SPB-MaxSAT-c"
)

// Time slices of the improvement methods in the anytime engine.
var (
	AnytimeBaseSlice = define[int]("anytime.base_slice", 200_000, 1000, 2e6, ticks, chosen,
		"constant part of the initial time slice of an improvement method")
	AnytimeSlicePerLiteral = define("anytime.slice_per_literal", 20, 0, 1000, ticksPerLiteral, chosen,
		"part of the initial time slice that is proportional to the size of the formula")
	AnytimeSliceGrowth = define("anytime.slice_growth", 1.05, 1.001, 2, ratio, chosen,
		"the time slice grows by this factor after every round over the methods")
	AnytimeMaxSlice = define("anytime.max_slice", 1e10, 1e6, 1e13, ticks, chosen,
		"upper limit of the time slice")
	AnytimeBeaverScale = define("anytime.beaver_scale", 2.0, 1, 10, ratio, tuned,
		"initial slice multiplier of Mrs Beaver")
	AnytimeScaleGrowth = define("anytime.scale_growth", 2.0, 1, 100, ratio, tuned,
		"after a method improves the model, its slice multiplier m becomes m * this + 1")
	AnytimeScaleDecay = define("anytime.scale_decay", 0.85, 0, 1, ratio, tuned,
		"after a slice without improvement, the method's multiplier decays by this factor, to at least 1")
	AnytimeMaxScale = define("anytime.max_scale", 12.0, 1, 50, ratio, tuned,
		"upper limit of a slice multiplier; 1 disables adaptive slices")
)

// The improvement methods of the anytime engine.
var (
	AnytimeCallConflicts = define[int64]("anytime.call_conflicts", 1000, 1, 1e6, conflicts, anytimeSourcePolosat,
		"limit of each SAT call of Polosat and Mrs Beaver")
	AnytimePolosatNoise = define("anytime.polosat_noise", 1.0, 0, 1000, ratio, chosen,
		"Polosat orders soft clauses by weight times a random factor of at most 1 plus this; 0 disables the noise")
	AnytimeBeaverNoise = define("anytime.beaver_noise", 2.0, 0, 1000, ratio, chosen,
		"increase of the weight noise from one pass of Mrs Beaver to the next; 0 disables the noise")
	AnytimeBeaverNoisePeriod = define("anytime.beaver_noise_period", 4, 1, 1000, count, chosen,
		"number of passes of Mrs Beaver after which the weight noise returns to 0")
	AnytimeLinearDelay = define[work.Ticks]("anytime.linear_delay", 10, 0, 1000, ratio, chosen,
		"linear search starts after this multiple of the estimated ticks for encoding the objective")
	AnytimeLinearScale = define("anytime.linear_scale", 4.0, 1, 100, ratio, tuned,
		"factor on the time slice of linear search, and on its limits")
	AnytimeDescentTicks = define[work.Ticks]("anytime.descent_ticks", 10_000_000, 1, 1e15, ticks, chosen,
		"constant part of the ticks without improvement after which linear search first restarts")
	AnytimeDescentEffort = define[work.Ticks]("anytime.descent_effort", 40, 0, 1e6, ticksPerLiteral, tuned,
		"part of those ticks that is proportional to the size of the formula")
	AnytimeDescentGrowth = define("anytime.descent_growth", 1.5, 1.01, 10, ratio, chosen,
		"those ticks grow by this factor at each restart")
	AnytimeTotalizerClauses = define[uint64]("anytime.totalizer_clauses", 2_000_000, 0, 1e9, count, chosen,
		"linear search encodes the objective with totalizers up to this estimated size, and with sorters above it")
	AnytimeLinearMemoryDivisor = define[uint64]("anytime.linear_memory_divisor", 4, 1, 1000, ratio, chosen,
		"the encoded objective may use the memory budget divided by this")
	AnytimeLNSInitialSize = define[int]("anytime.lns_initial_size", 50, 1, 1e9, count, chosen,
		"number of variables in the first neighborhood")
	AnytimeLNSMinSize = define[int]("anytime.lns_min_size", 8, 1, 1e9, count, chosen,
		"a neighborhood does not shrink below this number of variables")
	AnytimeLNSGrowth = define("anytime.lns_growth", 1.1, 1, 10, ratio, tuned,
		"after a neighborhood is solved to optimality, the size n becomes n * this + 1")
	AnytimeLNSDecay = define("anytime.lns_decay", 0.8, 0, 1, ratio, tuned,
		"the neighborhood size decays by this factor when a subproblem exceeds its budget")
	AnytimeLNSSeedSamples = define[int]("anytime.lns_seed_samples", 1000, 0, 1e5, count, chosen,
		"maximum number of further samples to find a violated soft clause as the seed of a neighborhood")
	AnytimeLNSTicks = define[work.Ticks]("anytime.lns_ticks", 1_000_000, 1000, 1e12, ticks, tuned,
		"base budget of one subproblem")
	AnytimeLNSDivisor = define[work.Ticks]("anytime.lns_divisor", 500, 1, 1e9, ratio, tuned,
		"the budget of a subproblem also includes the elapsed ticks divided by this")
)

// LocalSearchConfig holds the parameters of one configuration of the local search.
type LocalSearchConfig struct {
	SampleCount                      Param[int]
	Noise, WalkProbability, Growth   Param[float64]
	HardIncrement, MaxSoftMultiplier Param[int64]
}

func defineLocalSearchConfig(
	name, source string, samples int, noise, walk float64, hardIncrement int64, growth float64, softMultiplier int64,
) LocalSearchConfig {
	prefix := "localsearch." + name
	return LocalSearchConfig{
		SampleCount: define(prefix+"_samples", samples, 1, 10_000, count, source,
			"number of improving variables that are sampled for a greedy flip"),
		Noise: define(prefix+"_noise", noise, 0, 1, "probability", source,
			"probability of flipping a random improving variable instead of the best sample"),
		WalkProbability: define(prefix+"_walk", walk, 0, 1, "probability", source,
			"probability of flipping a random variable of a violated clause at a local optimum"),
		HardIncrement: define(prefix+"_hard_increment", hardIncrement, 1, 1000, count, source,
			"increase of the weight of each violated hard clause at a local optimum"),
		Growth: define(prefix+"_growth", growth, 0, 2, ratio, source,
			"growth factor of the objective's weight (SPB); 0 increases the weights of single soft clauses (NuWLS)"),
		MaxSoftMultiplier: define(prefix+"_soft_multiplier", softMultiplier, 0, 10_000, ratio, source,
			"if the growth is 0, a soft clause's weight increases up to this multiple of its initial weight"),
	}
}

// The configurations of the local search, and its restarts.
var (
	LocalSearchWeighted   = defineLocalSearchConfig("weighted", localSearchSourceSPB, 11, 0.148, 0.492, 1, 1.00144, 0)
	LocalSearchUnweighted = defineLocalSearchConfig("unweighted", localSearchSourceSPB, 48, 0.089, 0.091, 2, 1.00003, 0)
	LocalSearchLowLimit   = defineLocalSearchConfig("low_limit", tuned, 50, 0.01, 0.02, 1, 0, 4)
	LocalSearchHighLimit  = defineLocalSearchConfig("high_limit", tuned, 25, 0.03, 0.08, 3, 0, 200)

	LocalSearchStagnationTicks = define[work.Ticks]("localsearch.stagnation_ticks", 300_000, 1, 1e12, ticks, tuned,
		"constant part of the stagnation limit: the ticks without improvement after which the search restarts")
	LocalSearchStagnationPerLiteral = define("localsearch.stagnation_per_literal", 30, 0, 10_000, ticksPerLiteral,
		tuned, "part of the initial stagnation limit that is proportional to the size of the formula")
	LocalSearchStagnationDivisor = define[work.Ticks]("localsearch.stagnation_divisor", 4, 1, 1e9, ratio, chosen,
		"after a try that does not improve the incumbent, the stagnation limit n becomes n + n/this")
	LocalSearchMaxObjectiveWeight = define("localsearch.max_objective_weight", 1e9, 1, 1e15, ratio, chosen,
		"the search restarts when the SPB weight of the objective reaches this value")
	LocalSearchPublishInterval = define("localsearch.publish_interval", 10, 0, 10_000, ticks, chosen,
		"minimum interval between updates of the incumbent during a try, per soft clause and variable")
)

package params

import "github.com/satchel/satchel/solvers/work"

const ticksPerGraphSize = "ticks per vertex and edge"

// Reductions, safe separators and initial orders.
var (
	TWReduceTicks = define[work.Ticks]("tw.reduce_ticks", 2_000_000, 0, 1e10, ticks, chosen,
		"base budget of each reduction and splitting step")
	TWReduceTicksPerSize = define[work.Ticks]("tw.reduce_ticks_per_size", 100, 0, 1e5, ticksPerGraphSize, chosen,
		"size-dependent budget of each reduction step, and of the lower bound for a given initial order")
	TWMaxReduceTicks = define[work.Ticks]("tw.max_reduce_ticks", 100_000_000, 0, 1e12, ticks, chosen,
		"maximum budget of each reduction and splitting step; 0 disables both")
	TWMaxInitialBoundTicks = define[work.Ticks]("tw.max_initial_bound_ticks", 20_000_000, 0, 1e12, ticks, chosen,
		"maximum budget of the lower bound for a given initial order")
	TWAMDBudgetFactor = define[work.Ticks]("tw.amd_budget_factor", 50, 0, 1e4, ratio, chosen,
		"budget of the approximate minimum degree order, relative to that of a reduction step")
	TWMaxAMDTicks = define[work.Ticks]("tw.max_amd_ticks", 400_000_000, 0, 1e12, ticks, chosen,
		"maximum budget of the approximate minimum degree order")
	TWAMDDenseFactor = define[int]("tw.amd_dense_factor", 100, 0, 1e6, ratio, chosen,
		"AMD orders a vertex last if its squared degree exceeds this multiple of the vertex count")
	TWSplitRounds = define("tw.split_rounds", 2, 1, 20, count, chosen,
		"recursion depth of reduction and splitting")
	TWExactSplitRounds = define("tw.exact_split_rounds", 5, 1, 20, count, chosen,
		"recursion depth of reduction and splitting with --exact")
	TWResplitVertices = define[int]("tw.resplit_vertices", 5000, 0, 1e8, count, chosen,
		"parts with fewer vertices are reduced and split again")
	TWSplitEntriesPerSize = define[int]("tw.split_entries_per_size", 200, 0, 1e6, ratio, chosen,
		"maximum total bag size per vertex and edge for which a graph is split; 0 disables splitting")
	TWSeparatorMaxMissing = define[int]("tw.separator_max_missing", 100, 0, 1e5, count, chosen,
		"a separator is not tested if its missing edges exceed its size by more than this")
	TWSeparatorAttempts = define("tw.separator_attempts", 3, 0, 100, count, chosen,
		"attempts to find a clique minor on each side of a separator; 0 accepts only clique separators")
	TWSeparatorTicksPerEdge = define[work.Ticks]("tw.separator_ticks_per_edge", 500, 0, 1e6, ticks, chosen,
		"budget of one attempt to find a clique minor, per missing edge of the separator")
)

// Greedy orders and nested dissection.
var (
	TWDenseMaxVertices = define("tw.dense_max_vertices", 16_384, 0, 65_536, count, chosen,
		"maximum number of remaining vertices for an adjacency matrix; 0 always uses lists")
	TWDenseDegreeDivisor = define[int]("tw.dense_degree_divisor", 150, 1, 1e6, ratio, chosen,
		"elimination switches to a matrix at a degree above 4 plus the remaining vertices divided by this")
	TWLowNoise = define("tw.low_noise", 0.05, 0, 10, ratio, chosen,
		"the lower of the two non-zero noise levels of a random greedy rule")
	TWHighNoise = define("tw.high_noise", 0.3, 0, 10, ratio, chosen,
		"the higher of the two non-zero noise levels of a random greedy rule")
	TWMaxDegreeBonus = define("tw.max_degree_bonus", 2.0, 0, 10, ratio, chosen,
		"a random greedy rule may subtract up to this multiple of the degree from the fill")
	TWMinDamping = define("tw.min_damping", 0.5, 0, 4, ratio, chosen,
		"minimum exponent of the degree by which a random greedy rule divides the fill")
	TWDampingRange = define("tw.damping_range", 1.5, 0, 4, ratio, chosen,
		"the degree exponent of a random greedy rule is sampled from tw.min_damping to tw.min_damping plus this")
	TWDampingSigma = define("tw.damping_sigma", 0.15, 0, 2, ratio, chosen,
		"standard deviation of a mutation of a greedy rule's degree exponent")
	TWMaxDamping = define("tw.max_damping", 2.2, 0, 8, ratio, chosen,
		"upper limit of a greedy rule's degree exponent after a mutation")
	TWBFSOrderPeriod = define("tw.bfs_order_period", 12, 1, 1000, count, chosen,
		"one restart in this many eliminates by BFS levels; 4 or less disables BFS orders")
	TWOrderBudgetFactor = define[work.Ticks]("tw.order_budget_factor", 8, 0, 100, ratio, chosen,
		"tick limit of one order, relative to the budget of all restarts")
	TWOrderLimit = define[work.Ticks]("tw.order_ticks_per_size", 1000, 1, 1e6, ticksPerGraphSize, chosen,
		"size-dependent addition to the tick limit of one order")
	TWDissectionRatio = define("tw.dissection_ratio", 0.5, 0, 100, ratio, chosen,
		"target ratio of the ticks of nested dissection to those of greedy orders; 0 disables dissection")
	TWDissectionAttempts = define("tw.dissection_attempts", 3, 1, 100, count, chosen,
		"maximum number of terminal pairs per separator")
	TWDissectionBalanceRange = define("tw.dissection_balance_range", 0.3, 0, 0.4, ratio, chosen,
		"the minimum fraction of vertices on each side of a cut is sampled from 0.05 to 0.05 plus this")
	TWDissectionMinLeaf = define[int]("tw.dissection_min_leaf", 20, 4, 1e6, count, chosen,
		"subgraphs of at most this many vertices are never dissected")
	TWDissectionSmoothing = define("tw.dissection_smoothing", 3, 0, 100, count, chosen,
		"smoothing passes over the linear embedding before each cut")
)

// Scheduling of restarts, local improvement and the exact solver.
var (
	TWSliceTicks = define[work.Ticks]("tw.slice_ticks", 1_000_000, 1000, 1e9, ticks, chosen,
		"time slice of one part of the graph")
	TWMaxTreeEntries = define[int]("tw.max_tree_entries", 30_000_000, 1000, 1e9, count, chosen,
		"maximum total bag size of a decomposition that is split or improved locally")
	TWEpochTicks = define[work.Ticks]("tw.epoch_ticks", 1_000_000, 1000, 1e10, ticks, chosen,
		"base length of the first epoch of restarts and local improvement")
	TWEpochTicksPerSize = define[work.Ticks]("tw.epoch_ticks_per_size", 300, 0, 1e5, ticksPerGraphSize, chosen,
		"size-dependent length of the first epoch")
	TWMaxFirstEpochTicks = define[work.Ticks]("tw.max_first_epoch_ticks", 100_000_000, 1000, 1e12, ticks, chosen,
		"maximum length of the first epoch")
	TWEpochGrowth = define("tw.epoch_growth", 1.25, 1, 10, ratio, chosen,
		"length of an epoch relative to the previous one")
	TWRestartShare = define("tw.restart_share", 0.5, 0.01, 0.99, ratio, chosen,
		"initial fraction of an epoch for heuristic restarts")
	TWRestartShareStep = define("tw.restart_share_step", 0.15, 0, 1, ratio, chosen,
		"change, after an epoch, of the fraction of an epoch for heuristic restarts")
	TWMinRestartShare = define("tw.min_restart_share", 0.2, 0.01, 0.99, ratio, chosen,
		"lower limit of the fraction of an epoch for heuristic restarts")
	TWMaxRestartShare = define("tw.max_restart_share", 0.85, 0.01, 0.99, ratio, chosen,
		"upper limit of the fraction of an epoch for heuristic restarts")
	TWRestartSlackDivisor = define("tw.restart_slack_divisor", 3, 1, 1000, ratio, chosen,
		"a restart may exceed the best width by 2 plus that width divided by this")
	TWExactShare = define("tw.exact_share", 6.0, 0.01, 100, share, chosen,
		"share of the exact solver with --exact, where the heuristics have the share 1")
	TWExactDelay = define[work.Ticks]("tw.exact_delay", 10_000, 0, 1e5, ticksPerGraphSize, chosen,
		"delay before the exact solver starts, with --exact")
	TWExactMaxDelay = define[work.Ticks]("tw.exact_max_delay", 30_000_000, 0, 1e10, ticks, chosen,
		"maximum of tw.exact_delay for a part")
	TWProofShare = define("tw.proof_share", 0.15, 0.01, 100, share, chosen,
		"share of the exact solver without --exact, where the heuristics have the share 1")
	TWProofDelay = define[work.Ticks]("tw.proof_delay", 500, 0, 1e5, ticksPerGraphSize, chosen,
		"delay before the exact solver starts, without --exact")
	TWProofMaxDelay = define[work.Ticks]("tw.proof_max_delay", 1_000_000, 0, 1e10, ticks, chosen,
		"maximum of tw.proof_delay for a part")
	TWProofSliceTicks = define[work.Ticks]("tw.proof_slice_ticks", 100_000, 1000, 1e9, ticks, chosen,
		"interval at which the exact solver checks for a new upper bound")
	TWBoundAttempts = define("tw.bound_attempts", 3, 0, 100, count, chosen,
		"number of randomized contraction lower bounds that are computed before PID; 0 disables them")
	TWBoundTicks = define[work.Ticks]("tw.bound_ticks", 2_000_000, 0, 1e10, ticks, chosen,
		"base budget of each randomized contraction lower bound")
	TWBoundTicksPerSize = define[work.Ticks]("tw.bound_ticks_per_size", 300, 0, 1e5, ticksPerGraphSize, chosen,
		"size-dependent budget of each randomized contraction lower bound")
	TWPIDMaxBytes = define[uint64]("tw.pid_max_bytes", 2<<30, 1<<20, 16<<30, bytes, chosen,
		"maximum size of the tables of PID")
)

// TW-SLIM.
var (
	SLIMRootCandidates = define("slim.root_candidates", 8, 1, 1000, count, chosen,
		"the root of a local instance's initial order is sampled from its first bags, at most this many")
	SLIMInitialExtra = define("slim.initial_extra", 10, 1, 1000, count, chosen,
		"with --local, the initial size of a local instance minus the width")
	SLIMPIDInitialExtra = define("slim.pid_initial_extra", 20, 1, 1000, count, chosen,
		"the PID arm's initial scale for the size of a local instance minus the width")
	SLIMShrinkFactor = define("slim.shrink_factor", 0.8, 0.1, 1, ratio, chosen,
		"multiplies a local instance's size minus the width after the local solver exceeds its limit")
	SLIMGrowthFactor = define("slim.growth_factor", 1.05, 1, 4, ratio, chosen,
		"multiplies a local instance's size minus the width after the local solver finishes within its limit")
	SLIMCallTicks = define[work.Ticks]("slim.call_ticks", 2_000_000, 1000, 1e10, ticks, chosen,
		"with --local, the base budget of one solver call")
	SLIMCallDivisor = define[work.Ticks]("slim.call_divisor", 50, 1, 1e6, ratio, chosen,
		"with --local, the budget of a solver call also includes the elapsed ticks divided by this")
	SLIMSlicesPerEpoch = define[work.Ticks]("slim.slices_per_epoch", 3, 1, 100, count, chosen,
		"an arm's time slice is the epoch's budget for local improvement divided by this")
	SLIMPoolSlices = define[work.Ticks]("slim.pool_slices", 3, 1, 100, count, chosen,
		"run length, in time slices, to which the time limits lt and st of a pool configuration refer")
	SLIMPIDDivisor = define[work.Ticks]("slim.pid_divisor", 10, 1, 1000, ratio, chosen,
		"the PID arm's budget is the time slice divided by this")
	SLIMRestartsDivisor = define[work.Ticks]("slim.restarts_divisor", 20, 1, 1000, ratio, chosen,
		"the restart arm's budget is the time slice divided by this")
	SLIMRestartsSizeRange = define("slim.restarts_size_range", 4.0, 0, 10, ratio, chosen,
		"log2 of the ratio between the restart arm's largest and smallest local instance")
	SLIMWidthOffset = define("slim.width_offset", 10, 0, 1000, count, chosen,
		"added to the width before the annealing and restart arms scale it to an instance size")
	SLIMExploration = define("slim.exploration", 0.125, 0, 10, ratio, chosen,
		"fraction of the best arm's gain rate that is added to the share of every arm")
	SLIMArmDecay = define("slim.arm_decay", 0.7, 0, 1, ratio, chosen,
		"factor on the gain and tick totals of each arm after an epoch")
	SLIMRunDivisor = define("slim.run_divisor", 4, 1, 1000, ratio, chosen,
		"the length of a round of a pool-based policy is about the elapsed ticks divided by this")
	SLIMMaxNonImprovingSteps = define[int]("slim.max_non_improving_steps", 100, 1, 1e6, count, chosen,
		"number of consecutive non-improving steps that end a run of a pool-based policy (ni)")
)

// Simulated annealing.
var (
	AnnealStages = define("anneal.stages", 100, 1, 1000, count, chosen,
		"number of temperature levels")
	AnnealFinalBeta = define("anneal.final_inverse_temperature", 1.5, 0.01, 100, ratio, chosen,
		"inverse temperature of the last level")
	AnnealCoolingRange = define("anneal.cooling_range", 8.0, 1, 1000, ratio, chosen,
		"ratio of the initial to the final temperature with --heat 1")
	AnnealMaxMoveLength = define[uint64]("anneal.max_move_length", 64, 1, 4096, count, chosen,
		"maximum number of rotations in one move")
	AnnealEnergySlope = define("anneal.energy_slope", 0.08, 0, 10, ratio, chosen,
		"linear term of the energy, per unit of degree")
	AnnealEnergyScale = define("anneal.energy_scale", 3.0, 0.1, 100, ratio, chosen,
		"at width 30, the degree difference over which the exponential energy term changes by a factor of e")
	AnnealAdditiveBeta = define("anneal.additive_beta", 1.0, 0.01, 100, ratio, tuned,
		"factor on the inverse temperature for table sizes")
	AnnealAdditiveSlope = define("anneal.additive_slope", 0.4, 0, 10, ratio, tuned,
		"initial linear term of the energy for table sizes, per bit")
	AnnealQuenchRange = define("anneal.quench_range", 30.0, 1, 1e6, ratio, tuned,
		"for table sizes, further factor on the inverse temperature of the last level")
	AnnealQuenchExponent = define("anneal.quench_exponent", 6.0, 0.1, 100, ratio, tuned,
		"the used fraction of the budget to this power is the fraction of that factor's logarithm that applies")
	AnnealCoverBeta = define("anneal.cover_beta", 3.0, 0.01, 100, ratio, tuned,
		"factor on the inverse temperature for covers")
	AnnealCoverDegreeSlope = define("anneal.cover_degree_slope", 0.05, 0, 10, ratio, tuned,
		"linear term of the energy for covers, per vertex of a bag")
	AnnealSmallSize = define("anneal.small_size", 3.0, 1, 1000, ratio, chosen,
		"size of a local instance of the small arm, relative to the width plus slim.width_offset")
	AnnealSmallTemperature = define("anneal.small_temperature", 0.3, 0.01, 100, ratio, chosen,
		"relative initial temperature of the small arm")
	AnnealSmallEffort = define("anneal.small_effort", 0.1, 0, 10, ratio, chosen,
		"budget of the small arm, in time slices")
	AnnealMediumSize = define("anneal.medium_size", 8.0, 1, 1000, ratio, chosen,
		"size of a local instance of the medium arm, relative to the width plus slim.width_offset")
	AnnealMediumTemperature = define("anneal.medium_temperature", 0.5, 0.01, 100, ratio, chosen,
		"relative initial temperature of the medium arm")
	AnnealMediumEffort = define("anneal.medium_effort", 0.3, 0, 10, ratio, chosen,
		"budget of the medium arm, in time slices")
	AnnealLargeSize = define("anneal.large_size", 30.0, 1, 1000, ratio, chosen,
		"size of a local instance of the large arm, relative to the width plus slim.width_offset")
	AnnealLargeTemperature = define("anneal.large_temperature", 1.0, 0.01, 100, ratio, chosen,
		"relative initial temperature of the large arm")
	AnnealLargeEffort = define("anneal.large_effort", 1.0, 0, 10, ratio, chosen,
		"budget of the large arm, in time slices")
)

// The SAT encoding of treewidth.
var (
	TWSATMaxFreeVertices = define("tw.sat_max_free_vertices", 300, 0, 2000, count, chosen,
		"maximum number of vertices outside the clique that is eliminated last")
	TWSATSeeds       = define("tw.sat_seeds", 1, 0, 1, flag, tuned, "the solver's phases start from the incumbent order")
	TWSATClauseTicks = define[work.Ticks]("tw.sat_clause_ticks", 12, 0, 1000, ticks, chosen,
		"charge for adding one clause")
)

// Exact treewidth by recursion on minors.
var (
	MinorShare = define("minor.share", 4.0, 0, 100, share, tuned,
		"share of the search over minors on one thread, where PID on the whole part has the share 1; 0 disables it")
	MinorMinVerticesPerWidth = define("minor.min_vertices_per_width", 4, 0, 1000, ratio, chosen,
		"a part with fewer vertices per unit of width is dense, and has no much smaller minor of its width")
	MinorDenseShare = define("minor.dense_share", 0.05, 0.001, 100, share, chosen, "minor.share for a dense part")
	MinorEffort     = define("minor.effort", 6000.0, 1, 1e9, "ticks per vertex", tuned,
		"unit of the budgets for one minor")
	MinorTestEffort      = define("minor.test_effort", 0.1, 0, 100, ratio, tuned, "budget of annealing on a new minor")
	MinorTestTemperature = define("minor.test_temperature", 0.2, 0.01, 100, ratio, tuned,
		"relative initial temperature of that")
	MinorLiftEffort      = define("minor.lift_effort", 0.1, 0, 100, ratio, tuned, "budget of annealing a lifted order")
	MinorLiftTemperature = define("minor.lift_temperature", 0.07, 0.01, 100, ratio, tuned,
		"relative initial temperature of that")
	MinorPIDEffort     = define("minor.pid_effort", 0.3, 0, 100, ratio, tuned, "budget of PID on a new minor")
	MinorLiftPIDEffort = define("minor.lift_pid_effort", 1.0, 0, 100, ratio, tuned, "budget of PID on a lifted order")
	MinorEffortRate    = define("minor.effort_rate", 1e-5, 0, 1, ratio, tuned,
		"the unit grows by this fraction of the ticks so far")
	MinorFinalEffort = define[work.Ticks]("minor.final_effort", 4, 1, 1e6, ratio, tuned,
		"budget of PID on a minimal minor, relative to the ticks so far")
	MinorMaxInheritedBags = define[int32]("minor.max_inherited_bags", 4000, 0, 1e6, count, tuned,
		"maximum number of bags that a minor receives from its parent, for PID to combine")
	MinorMaxSampleBags = define("minor.max_sample_bags", 12, 0, 1000, count, tuned,
		"a decomposition with more bags that are too large does not change the risks of the edges")
	MinorRiskDecay = define("minor.risk_decay", 0.4, 0, 1, ratio, tuned,
		"factor on an edge's risk for each such bag that its contraction does not shrink")
	MinorRiskWeight = define("minor.risk_weight", 4.0, 0, 1000, ratio, tuned,
		"weight of the logarithm of an edge's risk in its priority")
	MinorRiskFloor       = define("minor.risk_floor", 0.01, 1e-9, 1000, ratio, tuned, "added to each risk before that")
	MinorRiskInheritance = define("minor.risk_inheritance", 0.5, 0.01, 1, ratio, tuned,
		"factor on the risks at each contraction")
	MinorBatchDivisor = define("minor.batch_divisor", 6, 1, 1<<20, ratio, tuned,
		"one step contracts at most 1 plus the number of vertices divided by this")
	MinorSharedWeight = define("minor.shared_weight", 3.0, 0, 100, ratio, tuned,
		"weight of an edge's common neighbors in its priority, where its lower degree has the weight 1")
	MinorMaxDegreeWeight = define("minor.max_degree_weight", 1.0, -1, 100, ratio, tuned, "weight of its higher degree")
)

// Objectives other than the width.
var (
	CoverEstimateTicks = define[work.Ticks]("cover.estimate_ticks", 300, 0, 1e9, ticks, tuned,
		"budget of the search for a bag's cover during annealing, after the greedy cover")
	CoverMeasureTicks = define[work.Ticks]("cover.measure_ticks", 10_000, 0, 1e9, ticks, tuned,
		"budget of the search for a bag's cover elsewhere")
	SLIMMinCostDecrease = define("slim.min_cost_decrease", 0.01, 0, 1, "bits", chosen,
		"a smaller decrease of the table size is recorded only at the end of an epoch")
	ContractionShare = define("contraction.share", 0.3, 0.01, 100, share, tuned,
		"share of subtree reconfiguration, where the search for elimination orders has the share 1")
	ContractionSubtreeSize = define("contraction.subtree_size", 8, 3, 14, count, "cotengra",
		"number of operands of a subtree that is reconfigured optimally")
	ContractionExactSize = define("contraction.exact_size", 14, 2, 16, count, chosen,
		"a network of at most this many tensors is ordered optimally")
	ContractionStallTicks = define[work.Ticks]("contraction.stall_ticks", 3_000_000, 1000, 1e12, ticks, tuned,
		"a tree is replaced by that of a new elimination order once it has not improved for this long")
)

// Bucket elimination for MaxSAT.
var (
	DPMaxBytes = define[uint64]("dp.max_bytes", 1<<30, 1<<10, 16<<30, bytes, chosen,
		"maximum size of the tables with --solver treedp")
	DPPlanTicks = define[work.Ticks]("dp.plan_ticks", 4_000_000, 1000, 1e10, ticks, chosen,
		"planning budget with --solver treedp")
	DPPrimalBudgetFactor = define[work.Ticks]("dp.primal_budget_factor", 20, 1, 1000, ratio, chosen,
		"maximum number of literal pairs in the clauses, relative to the planning budget")
	DPOrderBudget = define[work.Ticks]("dp.order_ticks_per_size", 40, 0, 1e5, ticksPerGraphSize, chosen,
		"size-dependent addition to the planning budget")
	DPWidthFactor = define("dp.width_factor", 2, 1, 10, ratio, chosen,
		"planning fails if the AMD order is wider than this multiple of the width that fits in memory")
	DPWidthSlack = define("dp.width_slack", 2, 0, 30, count, chosen,
		"dp.restart_ticks_per_entry applies once the width is at most this far above the one that fits in memory")
	DPRestartTicksPerEntry = define("dp.restart_ticks_per_entry", 0.0625, 0, 10, ticks, chosen,
		"budget of restarts per table entry, once the width is within dp.width_slack")
	DPRestartLimitFactor = define[work.Ticks]("dp.restart_limit_factor", 50, 1, 1000, ratio, chosen,
		"tick limit of all restarts, relative to the planning budget")
	DPMinEntriesPerTick = define("dp.min_entries_per_tick", 1.25, 0, 1e6, ratio, chosen,
		"restarts end once the tables have at most this many entries per tick of the planning budget")
	DPSmallTableBytes = define[uint64]("dp.small_table_bytes", 4<<20, 1<<20, 1<<40, bytes, chosen,
		"no variable is added to the cutset if the tables are at most this large")
	DPSlowdownPerHalving = define("dp.slowdown_per_halving", 1.4, 1, 2, ratio, chosen,
		"maximum factor by which a cutset may increase the estimated ticks per halving of the memory")
)

package params

import "github.com/satchel/satchel/solvers/work"

// The parameters of the scheduler.
var (
	MinSlice = define[work.Ticks]("scheduler.min_slice", 100_000, 20, 1e9, ticks, tuned,
		"minimum length of a time slice; the first rounds are three times as long")
	MaxRoundTicks = define[work.Ticks]("scheduler.max_round_ticks", 20_000_000, 0, 1e11, ticks, tuned,
		"upper limit of the ticks by which a round of the engines exceeds its initial length")
	RoundGrowthDivisor = define[work.Ticks]("scheduler.round_growth_divisor", 24, 1, 1000, ratio, tuned,
		"a round grows by the elapsed ticks divided by this")
	ParallelRoundSlices = define[work.Ticks]("scheduler.parallel_round_slices", 10, 0, 1000, count, tuned,
		"a parallel round is longer by this many minimum slices, to amortise its barrier")
	ProgressDecay = define("scheduler.progress_decay", 1.7, 0, 100, ratio, tuned,
		"an arm's progress decays as the elapsed ticks to the power of minus this; 0 disables the decay")
	DominantShare = define("scheduler.dominant_share", 0.6, 0, 1, ratio, tuned,
		"the other arms get shorter parallel slices if one arm has more than this fraction of the shares")
	SecondsPerTick = define("scheduler.seconds_per_tick", 4e-9, 1e-10, 1e-6, "seconds", tuned,
		"converts the selector's times to scaled ticks")
	ExportInterval = define[work.Ticks]("scheduler.export_interval", 10, 0, 1000, ticksPerLiteral, tuned,
		"minimum interval between two reconstructions of a model of the input formula")
	UnitScanInterval = define[work.Ticks]("scheduler.unit_scan_interval", 200, 0, 1e5, "ticks per variable", tuned,
		"minimum interval between two scans of a SAT solver for unit clauses to share")
)

// The parameters of the solver auto.
var (
	PresolveTicks = define[work.Ticks]("auto.presolve_ticks", 6_000_000, 0, 1e11, ticks, tuned,
		"constant term of the length of the presolving schedule, which runs before any features are computed")
	PresolveEffort = define[work.Ticks]("auto.presolve_effort", 20, 0, 1000, ticksPerLiteral, tuned,
		"term of the length of the presolving schedule that is proportional to the formula size")
	EngineStartEffort = define[work.Ticks]("auto.engine_start_effort", 50, 0, 1000, ticksPerLiteral, tuned,
		"credit that an engine outside the presolving schedule accumulates before it loads the formula")
	LocalSearchStartEffort = define[work.Ticks]("auto.local_search_start_effort", 5, 0, 1000, ticksPerLiteral, tuned,
		"credit that local search accumulates before it loads the formula, which takes about as long")
	EngineMemory = define[uint64]("auto.engine_memory", 1_600_000_000, 0, 1<<50, bytes, tuned,
		"upper limit of the sum of the engines' memory estimates; the presolving engines always run")
	ParallelPresolveShare = define("auto.parallel_presolve_share", 0.2, 0, 10, share, tuned,
		"presolving share of branch and bound and of branch and cut on several threads")
	ReplicaDiscount = define("auto.replica_discount", 1.0, 0, 100, ratio, chosen,
		"the priority of an engine for an idle thread is its share / (1 + this * the idle threads that it already has)")
	MaxReplicas = define("auto.max_replicas", 1024, 0, 1024, count, chosen,
		"maximum number of further instances of the engines for idle threads; 0 disables them")
	MemoryCheckDivisor = define[work.Ticks]("auto.memory_check_divisor", 64, 1, 1e6, ratio, chosen,
		"the interval between two decisions on eviction is the elapsed ticks divided by this")
	ParallelSelectionStart = define("auto.parallel_selection_start", 0.3, 0, 1, ratio, tuned,
		"fraction of the presolving schedule after which idle threads compute features and treedp's order")
	PlanningShare = define("auto.planning_share", 0.25, 0.01, 10, share, tuned,
		"share of treedp and of parity on one thread, until they can predict their ticks")
	ExclusivePlanningEnd = define("auto.exclusive_planning_end", 1.5, 1, 10, ratio, tuned,
		"treedp's search for an order runs exclusively until this multiple of the presolving schedule's length")
	PlannedShare = define("auto.planned_share", 8.0, 0.01, 100, share, tuned,
		"share of treedp once the other engines have used the ticks that are predicted for its tables")
	PlanningTicks = define[work.Ticks]("auto.planning_ticks", 300_000, 1, 1e8, ticks, tuned,
		"base budget of treedp's search for an elimination order")
	TableBytes = define[uint64]("auto.table_bytes", 256<<20, 1<<10, 1<<34, bytes, chosen,
		"maximum size of treedp's tables, which are also limited to a quarter of the memory limit")

	FullProgress = define("auto.full_progress", 0.2, 0.001, 10, ratio, tuned,
		"decayed relative gap reduction at which an engine's progress score reaches its maximum of 1")
	StallSeconds = define("auto.stall_seconds", 2.0, 0.001, 1e4, "seconds", tuned,
		"elapsed time from which a lack of progress has its maximum effect on the shares")
	DistantGapSteps = define("auto.distant_gap_steps", 2.0, 0, 1e6, count, tuned,
		"the gap counts as large if it exceeds this multiple of the mean weight of the violated soft clauses")
	DistantProofPenalty = define("auto.distant_proof_penalty", 0.4, 0, 0.9, ratio, tuned,
		"relative share reduction of stalled core-guided search if the gap exceeds auto.distant_gap_steps")
	LongRunFraction = define("auto.long_run_fraction", 0.6, 0, 0.9, ratio, tuned,
		"fraction of the share of stalled core-guided search that moves to anytime in a long run with a large gap")
	LongRunSeconds = define("auto.long_run_seconds", 5.0, 0.001, 1e6, "seconds", tuned,
		"elapsed time from which auto.long_run_fraction applies in full")
	LongRunGapSteps = define("auto.long_run_gap_steps", 15.0, 1, 1e6, count, tuned,
		"gap, in mean weights of the violated soft clauses, from which auto.long_run_fraction applies in full")
	ImprovementBonus = define("auto.improvement_bonus", 0.1, 0, 10, share, tuned,
		"added to a model-improving engine's share for its progress, and again for a stall with a large gap")
	RelaxationTrialTicks = define[work.Ticks]("auto.relaxation_trial_ticks", 60_000_000, 1, 1e12, ticks, tuned,
		"ticks after which the share of branch and cut depends only on the quality of its bound")
	RelaxationMinFactor = define("auto.relaxation_min_factor", 0.15, 0, 1, ratio, tuned,
		"fraction of its share that branch and cut keeps with a weak bound")
	RelaxationLeadingShare = define("auto.relaxation_leading_share", 0.3, 0, 10, share, tuned,
		"minimum share of branch and cut while its bound exceeds that of core-guided search")
)

// The parameters of repeated selection.
var (
	FirstReselection = define("auto.first_reselection", 0.5, 0.001, 1e9, "seconds", chosen,
		"elapsed time at which selection is first repeated; the maximum disables that")
	ReselectionFactor = define("auto.reselection_factor", 2.0, 1.1, 1e6, ratio, chosen,
		"selection is repeated whenever the elapsed time has grown by this factor")
	MinHorizon = define("auto.min_horizon", 5.0, 0.01, 1e6, "seconds", chosen,
		"minimum time limit for which a selection optimises the shares")
	HorizonFactor = define("auto.horizon_factor", 8.0, 0, 1e6, ratio, chosen,
		"that limit is at least this multiple of the elapsed time")
)

// The parameters of a cascade with outside solvers.
var (
	ExternalRoundTicks = define[work.Ticks]("external.round_ticks", 10_000_000, 1000, 1e11, ticks, chosen,
		"initial length of a round")
	ExternalMinSlice = define[work.Ticks]("external.min_slice", 2_000_000, 1, 1e11, ticks, chosen,
		"minimum length of a slice, which amortises the signals that pause and resume a solver")
	NativeMinShare = define("external.native_min_share", 0.05, 0.001, 10, share, chosen,
		"minimum share of the native engines together")
)

// The parameters of the engine registry. A tick scale is an engine's median time per tick on the corpus, in units of
// scheduler.seconds_per_tick. The scale of planning also applies to feature extraction.
var (
	LeadPresolveShare = define("engine.lead_presolve_share", 0.9, 0.01, 10, share, tuned,
		"presolving share of cashw, and of the search for a first model")
	LocalSearchPresolveShare = define("engine.local_search_presolve_share", 0.1, 0, 10, share, tuned,
		"presolving share of local search")
	CASHWMinShare       = define("engine.cashw_min_share", 0.08, 0.01, 1, share, tuned, "minimum share of cashw")
	BranchBoundMinShare = define("engine.maxcdcl_min_share", 0.05, 0, 1, share, tuned, "minimum share of maxcdcl")
	ILPMinShare         = define("engine.ilp_min_share", 0.04, 0, 1, share, tuned, "minimum share of ilp")
	AnytimeMinShare     = define("engine.anytime_min_share", 0.01, 0, 1, share, tuned, "minimum share of anytime")
	LocalSearchMinShare = define("engine.local_search_min_share", 0.03, 0, 1, share, tuned,
		"minimum share of local search")
	ParityShare = define("engine.parity_share", 3.0, 0.01, 100, share, tuned,
		"share of parity while it has the best lower bound, where the other engines have a total share of about 1")
	CDCLTickScale     = define("engine.cdcl_tick_scale", 2.0, 1, 10, ratio, tuned, "tick scale of the CDCL engines")
	ILPTickScale      = define("engine.ilp_tick_scale", 1.4, 1, 10, ratio, tuned, "tick scale of ilp")
	AnytimeTickScale  = define("engine.anytime_tick_scale", 2.5, 1, 10, ratio, tuned, "tick scale of anytime")
	TableTickScale    = define("engine.table_tick_scale", 1.1, 1, 10, ratio, tuned, "tick scale of treedp's tables")
	PlanningTickScale = define("engine.planning_tick_scale", 2.5, 1, 10, ratio, tuned, "tick scale of planning")
	CASHWILPFraction  = define("engine.cashw_ilp_fraction", 0.1, 0, 0.9, ratio, tuned,
		"fraction of the ticks of --solver cashw for branch and cut, which replaces SCIP in CASHWMaxSAT")
	AnytimeLocalSearchFraction = define("engine.anytime_local_search_fraction", 0.33, 0, 0.9, ratio, tuned,
		"fraction of the ticks of --solver anytime for local search")
	UpperBoundShare = define("engine.upper_bound_share", 0.05, 0, 10, share, tuned,
		"share of the local search that provides upper bounds to a single exact solver")
	UpperBoundInitialCredit = define[work.Ticks]("engine.upper_bound_initial_credit", 400_000, 0, 1e10, ticks, tuned,
		"ticks of local search before branch and bound or branch and cut starts as the single exact solver")

	DualsTicks = define[work.Ticks]("cashw.duals_ticks", 10_000_000, 0, 1e11, ticks, tuned,
		"ticks for which the LP whose duals give cores has priority over OLL")
	DualsMinEffort = define[work.Ticks]("cashw.duals_min_effort", 30, 1, 1e4, ticksPerLiteral, tuned,
		"that LP has no priority, and waits for this much credit, if cashw.duals_ticks per literal is lower")
	DualsMinDensity = define("cashw.duals_min_density", 0.3, 0, 1e9, ratio, tuned,
		"that LP runs only if the soft clauses per variable exceed this")
	DualsLateShare = define("cashw.duals_late_share", 0.1, 0, 10, share, chosen,
		"share of that LP after cashw.duals_ticks, where OLL has the share 1")
	DualsOLLShare = define("cashw.plain_oll_share", 2.0, 0, 100, share, tuned,
		"share of OLL on the original objective, where the LP for the first cores has the share 1")
	DualsOLLTicks = define[work.Ticks]("cashw.plain_oll_ticks", 3_000_000, 0, 1e11, ticks, tuned,
		"ticks after which OLL on the original objective pauses until the LP for the first cores ends")
)

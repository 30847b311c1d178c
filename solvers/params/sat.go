package params

import "github.com/satchel/satchel/solvers/work"

const kissat = "Kissat"

// Search modes, decisions and restarts of the CDCL solver.
var (
	SATModeInterval = define[int64]("sat.mode_interval", 1000, 1, 1e15, conflicts, kissat,
		"length of the first focused phase of a SAT call; the maximum disables stable mode")
	SATStableTickRatio = define[work.Ticks]("sat.stable_tick_ratio", 1, 0, 100, ratio, kissat,
		"length of a stable phase relative to the preceding focused phase")
	SATScoreDecay = define("sat.score_decay", 0.95, 0.5, 1, ratio, kissat,
		"VSIDS score decay per conflict; 1 disables decay")
	SATRestartMargin = define("sat.restart_margin", 1.1, 1, 10, ratio, kissat,
		"focused mode restarts when the fast LBD average exceeds the slow one by this factor")
	SATRestartInterval = define[int64]("sat.restart_interval", 2, 1, 1e15, conflicts, chosen,
		"minimum interval between restarts in focused mode; the maximum disables them")
	SATFastWindow = define("sat.fast_window", 33.0, 1, 1e9, conflicts, kissat,
		"window of the fast moving average of the LBD")
	SATSlowWindow = define("sat.slow_window", 1e5, 1, 1e9, conflicts, kissat,
		"window of the slow moving average of the LBD")
	SATLubyUnit = define[int64]("sat.luby_unit", 1024, 1, 1e9, conflicts, kissat,
		"unit of the Luby restart sequence in stable mode")
	SATRephaseInterval = define[int64]("sat.rephase_interval", 1000, 1, 1e15, conflicts, kissat,
		"the nth rephasing interval is n times this value; the maximum disables rephasing")
	SATMaxJump = define[int32]("sat.max_jump", 100, 0, 1e9, "levels", kissat,
		"a backjump over more decision levels unassigns only the conflict level; the maximum disables this")
	SATMaxChronoConflicts = define[int64]("sat.max_chrono_conflicts", 1, 0, 1e9, conflicts, tuned,
		"sat.max_jump applies to at most this many consecutive conflicts without a decision")
	SATRestartLits = define[int64]("sat.restart_lits", 300, 1, 1e9, count, chosen,
		"maximum number of literals that a restart may unassign per conflict since the last one; the maximum is no limit")
	SATFocusedTarget = define("sat.focused_target", 1, 0, 1, flag, tuned,
		"focused mode uses target phases too, as in Kissat's configuration for satisfiable formulas")
	SATLucky = define("sat.lucky", 1, 0, 1, flag, kissat,
		"the search for a first model tries lucky phases when it ignores the soft clauses or there are none")
	SATMaxAssumptionJump = define[int32]("sat.max_assumption_jump", 100, 0, 1e9, "levels", chosen,
		"maximum number of assumption levels that a backjump may unassign")
)

// Conflict analysis and the learnt clause database.
var (
	SATMinimizeDepth = define("sat.minimize_depth", 200, 0, 10_000, count, chosen,
		"maximum recursion depth of learnt clause minimization")
	SATShrinkScanLimit = define[int32]("sat.shrink_scan_limit", 128, 0, 1000, count, chosen,
		"trail entries scanned per literal in the search for a block UIP; 0 disables shrinking")
	SATReasonSideLimit = define("sat.reason_side_limit", 10, 0, 1000, ratio, chosen,
		"maximum factor by which reason-side bumping may increase the bumped variables; 0 disables it")
	SATReduceInterval = define[int64]("sat.reduce_interval", 1000, 1, 1e15, conflicts, chosen,
		"the nth clause reduction interval is sqrt(n) times this value; the maximum disables reduction")
	SATReduceFraction = define("sat.reduce_fraction", 0.75, 0, 1, ratio, kissat,
		"fraction of the candidate clauses that a reduction deletes")
	SATTier1LBD = define[int32]("sat.tier1_lbd", 2, 0, 1000, "LBD", kissat,
		"maximum LBD of a tier-1 clause")
	SATTier2LBD = define[int32]("sat.tier2_lbd", 6, 0, 1000, "LBD", kissat,
		"maximum LBD of a tier-2 clause and of an exported clause")
	SATTier1MaxAge = define("sat.tier1_max_age", 31, 0, 31, count, kissat,
		"number of reductions for which an unused tier-1 clause is kept")
)

// Settings of a solver with an external propagator, as in branch and bound.
var (
	SATLookaheadReduceInterval = define[int64]("sat.lookahead_reduce_interval", 400, 1, 1e15, conflicts, tuned,
		"upper limit of sat.reduce_interval with an external propagator")
	SATLookaheadLubyUnit = define[int64]("sat.lookahead_luby_unit", 32, 1, 1e9, conflicts, tuned,
		"replaces sat.luby_unit with an external propagator")
	SATLookaheadTier1MaxAge = define("sat.lookahead_tier1_max_age", 6, 0, 31, count, tuned,
		"replaces sat.tier1_max_age with an external propagator")
	SATLookaheadStableTickRatio = define[work.Ticks]("sat.lookahead_stable_tick_ratio", 4, 0, 100, ratio, tuned,
		"replaces sat.stable_tick_ratio with an external propagator")
	SATMaxExplanationLits = define("sat.max_explanation_lits", 1<<21, 1000, 1<<28, count, chosen,
		"number of literals in propagator explanations that triggers a garbage collection")
)

// Inprocessing. An effort is relative to the search ticks since the previous run of the technique.
var (
	SATInprocessInterval = define[int64]("sat.inprocess_interval", 1500, 1, 1e9, conflicts, chosen,
		"the nth inprocessing interval is n times this value")
	SATInprocessSpacing = define[work.Ticks]("sat.inprocess_spacing", 30, 0, 10_000, ratio, chosen,
		"minimum search ticks between inprocessing rounds, relative to the formula size")
	SATEarlyInprocessTicks = define[work.Ticks]("sat.early_inprocess_ticks", 1<<18, 1000, 1e9, ticks, chosen,
		"added to the minimum search ticks before an inprocessing round that precedes sat.inprocess_interval")
	SATEarlyInprocessFactor = define[work.Ticks]("sat.early_inprocess_factor", 8, 1, 1000, ratio, chosen,
		"a round that precedes sat.inprocess_interval needs (this * round number) times the minimum search ticks")
	SATCollectVarsPerUnit = define[int]("sat.collect_vars_per_unit", 100, 1, 1e9, count, chosen,
		"garbage collection during search needs more than one new root literal per this many variables")
	SATCollectSpacingDivisor = define[work.Ticks]("sat.collect_spacing_divisor", 4, 1, 1000, ratio, chosen,
		"sat.inprocess_spacing divided by this value is the spacing of garbage collections during search")
	SATSubstituteVarsPerUnit = define[int]("sat.substitute_vars_per_unit", 1000, 1, 1e9, count, chosen,
		"replaces sat.collect_vars_per_unit after a substitution round that found no equivalence")
	SATCongruenceBudget = define[work.Ticks]("sat.congruence_budget", 8, 0, 10_000, ratio, chosen,
		"ticks of gate extraction for congruence closure, relative to the formula size; 0 disables it")
	SATBackoff = define[int64]("sat.backoff", 8, 1, 1000, ratio, chosen,
		"if congruence closure or variable addition changes nothing in round n, it next runs in round n times this")
	SATProbeEffort = define[work.Ticks]("sat.probe_effort", 2, 0, 10_000, "percent", chosen,
		"effort of failed literal probing; 0 disables it")
	SATVivifyEffort = define[work.Ticks]("sat.vivify_effort", 15, 0, 10_000, "percent", chosen,
		"effort of vivification; 0 disables it")
	SATVivifyIrredundantFraction = define("sat.vivify_irredundant_fraction", 0.2, 0, 1, ratio, chosen,
		"fraction of the vivification budget for irredundant clauses")
	SATVivifyTier1Fraction = define("sat.vivify_tier1_fraction", 0.5, 0, 1, ratio, chosen,
		"fraction of the vivification budget for learnt clauses that tier 1 uses; tier 2 uses the rest")
	SATVivifyMaxSize = define[int]("sat.vivify_max_size", 200, 0, 1e6, count, chosen,
		"maximum size of a clause to vivify")
	SATVivifyLitTicks = define[int]("sat.vivify_lit_ticks", 32, 1, 1e6, ticksPerLiteral, chosen,
		"estimated ticks of vivification, which limit the number of candidates")
	SATEliminateEffort = define[work.Ticks]("sat.eliminate_effort", 15, 0, 10_000, "percent", chosen,
		"effort of bounded variable elimination")
	SATEliminateBaseBudget = define[work.Ticks]("sat.eliminate_base_budget", 10, 0, 10_000, ratio, chosen,
		"additional elimination budget, relative to the formula size; 0 with an effort of 0 disables elimination")
	SATEliminatePeriod = define[int64]("sat.eliminate_period", 2, 1, 1e9, count, chosen,
		"elimination runs in one of this many inprocessing rounds, starting with the first")
	SATSubsumeFraction = define("sat.subsume_fraction", 0.5, 0, 1, ratio, chosen,
		"fraction of the elimination budget for the initial subsumption pass")
	SATMaxOccurrences = define("sat.max_occurrences", 1000, 0, 50_000, count, kissat,
		"maximum occurrence count of a variable in elimination and subsumption")
	SATMaxResolventSize = define("sat.max_resolvent_size", 100, 0, 10_000, count, kissat,
		"maximum size of a resolvent and of a subsuming clause")
	SATMaxClauseGrowth = define("sat.max_clause_growth", 16, 0, 1024, count, kissat,
		"maximum increase of the clause count per eliminated variable")
	SATMaxGateOccurrences = define("sat.max_gate_occurrences", 24, 0, 200, count, chosen,
		"maximum occurrence count of a literal in if-then-else gate extraction, which is cubic; 0 disables it")
	SATMinRestoredLits = define[int]("sat.min_restored_lits", 1<<17, 0, 1e9, count, chosen,
		"minimum number of restored literals at which the extension stack is compacted")
)

// probSAT local search.
var (
	SATWalkEffort = define[work.Ticks]("sat.walk_effort", 3, 0, 10_000, "percent", chosen,
		"effort of local search during rephasing; 0 disables it")
	SATFactorBudget = define[work.Ticks]("sat.factor_budget", 20, 0, 1000, ratio, tuned,
		"budget of bounded variable addition, in passes over the formula; 0 disables it")
	SATFactorMaxSize = define[int]("sat.factor_max_size", 5, 2, 100, count, "CaDiCaL",
		"maximum size of a clause that bounded variable addition replaces")
	SATFactorMinSaving = define[int]("sat.factor_min_saving", 8, 1, 1e6, count, tuned,
		"an added variable must save this many more clauses than eliminating a variable may add")
	SATWalkProgressChecks = define[work.Ticks]("sat.walk_progress_checks", 100, 1, 1e6, count, chosen,
		"number of times within its budget that probSAT on a large formula extrapolates its progress")
	SATWalkWindow = define[int]("sat.walk_window", 1024, 1, 1e9, count, chosen,
		"each flip selects among this many most recently violated clauses, for cache locality")
	SATWalkMinBase = define("sat.walk_min_base", 2.0, 1, 10, ratio, chosen,
		"base of the exponential break distribution at a mean clause size of 2")
	SATWalkBaseSlope = define("sat.walk_base_slope", 0.5, 0, 5, ratio, chosen,
		"increase of the base of the exponential break distribution per literal of mean clause size")
	SATWalkMaxBase = define("sat.walk_max_base", 7.0, 1, 20, ratio, chosen,
		"maximum base of the exponential break distribution")
	SATWalkPolynomialThreshold = define("sat.walk_polynomial_threshold", 2.6, 0, 20, ratio, chosen,
		"the polynomial break distribution is used if the base is below this value; 0 disables it")
	SATWalkEpsilon = define("sat.walk_epsilon", 0.9, 0.1, 10, ratio, chosen,
		"added to the break count in the polynomial distribution")
	SATWalkExponent = define("sat.walk_exponent", 2.06, 0, 10, ratio, chosen,
		"negated exponent of the polynomial break distribution")
)

// Parallel search and clause sharing.
var (
	SATMaxWorkers = define[work.Ticks]("sat.max_workers", 63, 0, 63, count, chosen,
		"maximum number of solver clones in one SAT call; 0 disables parallel search")
	SATMaxCloneSize = define[uint64]("sat.max_clone_size", 10_000_000, 0, 1e12, count, chosen,
		"maximum total formula size of the clones")
	SATCloneBudgetBytes = define[uint64]("sat.clone_budget_bytes", 256, 1, 1e6, bytes, chosen,
		"memory budget required per unit of the total formula size of the clones")
	SATWorkerDelay = define[work.Ticks]("sat.worker_delay", 2, 0, 1000, ratio, chosen,
		"ticks of a SAT call before workers start, relative to the exchange interval plus the formula size")
	SATWorkerSliceReduction = define[work.Ticks]("sat.worker_slice_reduction", 10, 0, 50, "percent", chosen,
		"amount by which the time slice of a worker is shorter than that of the main solver")
	SATMaxExportSize = define("sat.max_export_size", 50, 0, 10_000, count, chosen,
		"maximum size of an exported clause; 0 disables clause sharing")
)

// AMOMaxEdges bounds the memory of at-most-one detection.
var AMOMaxEdges = define("amo.max_edges", 4_000_000, 0, 500_000_000, count, chosen,
	"edge count of the conflict graph at which probing stops; 0 disables at-most-one detection")

// Linear constraints in the CDCL solver.
var (
	SATEncodingFactor = define[int64]("sat.encoding_factor", 100, 0, 1e6, ratio, tuned,
		"a linear constraint is also encoded once its explanations have this many literals per clause; 0 is never")
	SATLinearLearntTerms = define[int]("sat.linear_learnt_terms", 100_000, 1, 1e9, count, tuned,
		"the learnt linear constraints are first reduced when they have this many terms")
	SATLinearLearntGrowth = define[int]("sat.linear_learnt_growth", 2000, 1, 1e9, count, tuned,
		"increase of that limit in each reduction")
)

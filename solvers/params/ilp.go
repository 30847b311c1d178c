package params

import "github.com/satchel/satchel/solvers/work"

// Branching and primal heuristics of the ILP engine.
var (
	ILPReliability = define[float64]("ilp.reliability", 1, 0, 1000, count, tuned,
		"strong branching evaluates a column until both pseudocosts have this many observations; 0 disables it")
	ILPStrongBranchIterations = define("ilp.strong_branch_iterations", 20, 1, 100_000, count, chosen,
		"simplex iteration limit of one strong branching LP")
	ILPStrongBranchLookahead = define("ilp.strong_branch_lookahead", 4, 1, 100_000, count, tuned,
		"branching selects its column after this many consecutive candidates without a better score")
	ILPUpBranchThreshold = define("ilp.up_branch_threshold", 0.3, 0, 1, ratio, chosen,
		"the up branch is searched first if the column's LP value exceeds this")
	ILPHeuristicEffort = define("ilp.heuristic_effort", 0.1, 0, 1, ratio, chosen,
		"maximum fraction of the ticks for rounding and diving at fractional nodes; 0 disables diving")
	ILPNeighborhoodEffort = define("ilp.neighborhood_effort", 0.1, 0, 1, ratio, chosen,
		"maximum fraction of the ticks for neighborhood search; 0 disables it")
	ILPMaxFailurePenalty = define("ilp.max_failure_penalty", 4.0, 0, 1000, ratio, chosen,
		"after n consecutive failures, the effort of a heuristic is divided by 1 + min(n, this)")
	ILPProofMaxFixingClauses = define[int]("ilp.proof_max_fixing_clauses", 30, 0, 1e9, count, tuned,
		"a proof has one inequality for a node with more fixings than this, and otherwise clauses, which are faster to check")
	ILPRestoreBasis = define("ilp.restore_basis", 1, 0, 1, flag, chosen, "start the LP of a node from its parent's basis")
	ILPPlungeMaxGap = define("ilp.plunge_max_gap", 0.25, 0, 1, ratio, "SCIP",
		"a plunge ends at a node whose bound exceeds the lower bound by this fraction of the gap")
	ILPJumpEffort = define("ilp.jump_effort", 0.1, 0, 1, ratio, chosen,
		"maximum fraction of the ticks for moving to the node of best bound; 0 gives depth-first search")
	ILPQueueBasisBytes = define[int]("ilp.queue_basis_bytes", 8<<20, 0, 1<<30, bytes, chosen,
		"a node that joins the queue drops its basis if the queued bases take this many bytes")
	ILPRestartMinFixed = define[int]("ilp.restart_min_fixed", 10, 1, 1e9, count, chosen,
		"the search restarts when the number of fixed columns exceeds this + ilp.restart_fixed_fraction * columns")
	ILPRestartFixedFraction = define("ilp.restart_fixed_fraction", 0.25, 0, 1, ratio, chosen,
		"fraction of the columns that is added to ilp.restart_min_fixed; 1 disables restarts")
	ILPDualCoreMinFraction = define("ilp.dual_core_min_fraction", 0.9, 0, 1, ratio, chosen,
		"cores from the LP duals are used only if they give this fraction of the LP objective")
)

// Row management of the ILP engine.
var (
	ILPMaxIterations = define[int]("ilp.max_iterations", 1000, 100, 1e9, count, chosen,
		"simplex iteration limit of one LP solve, in addition to ilp.max_iterations_per_var")
	ILPMaxIterationsPerVar = define("ilp.max_iterations_per_var", 20, 1, 1000, count, chosen,
		"additional simplex iterations of one LP solve for each row and column")
	ILPRootRowMaxAge = define[int]("ilp.root_row_max_age", 1, 0, 1e9, count, chosen,
		"a root row can be removed after more than this many cut rounds in which it is not binding")
	ILPTreeRowMaxAge = define[int]("ilp.tree_row_max_age", 10, 0, 1e9, count, tuned,
		"a row can be removed after more than this many nodes at which it is not binding")
	ILPRowDropFraction = define("ilp.row_drop_fraction", 0.25, 0, 1, ratio, chosen,
		"aged rows are removed when they exceed this fraction of the rows; 1 disables removal")
	ILPClauseSeparationThreshold = define("ilp.clause_separation_threshold", 0.05, 0, 1, ratio, chosen,
		"clauses are separated only if the number of clique cuts just added is at most this fraction of the rows")
	ILPClauseMaxOverlap = define[int]("ilp.clause_max_overlap", 2, 0, 1e6, count, chosen,
		"a violated clause is skipped if its columns occur on average in more than this many rows of the same round")
)

// Cutting planes of the ILP engine.
var (
	ILPConflictGraphTicks = define[work.Ticks]("ilp.conflict_graph_ticks", 2_000_000, 0, 1e13, ticks, chosen,
		"base budget for building the conflict graph of the clique cuts")
	ILPConflictGraphTicksPerLiteral = define[work.Ticks](
		"ilp.conflict_graph_ticks_per_literal", 10, 0, 1e4, ticksPerLiteral, chosen,
		"additional budget for building the conflict graph")
	ILPCliqueMinActivity = define("ilp.clique_min_activity", 1.01, 1.001, 1e9, ratio, chosen,
		"minimum sum of the LP values of a clique cut's literals; the maximum disables clique cuts")
	ILPCutMaxRounds = define("ilp.cut_max_rounds", 50, 0, 10_000, count, chosen,
		"maximum number of rounds of cuts at the root")
	ILPCutMinProgress = define("ilp.cut_min_progress", 0.03, 0, 1, ratio, tuned,
		"a cut round stalls if it closes less than this fraction of the gap")
	ILPCutMaxStalls = define("ilp.cut_max_stalls", 3, 1, 10_000, count, chosen,
		"cut separation ends after this many stalled rounds")
	ILPCutMinEfficacy = define("ilp.cut_min_efficacy", 0.01, 1e-6, 1, ratio, chosen,
		"minimum Euclidean distance from the LP solution to a cut")
	ILPCoverMinFractionality = define("ilp.cover_min_fractionality", 0.01, 0, 0.5, ratio, chosen,
		"a knapsack is separated only if one of its columns is further than this from an integer")
	ILPCoverMaxBound = define("ilp.cover_max_bound", 300, 0, 10_000, count, chosen,
		"maximum right-hand side of a lifted cover cut, which bounds the time of a lifting step; 0 disables them")
	ILPZeroHalfMaxCuts = define("ilp.zero_half_max_cuts", 500, 0, 100_000, count, chosen,
		"maximum number of candidate zero-half cuts in a round; 0 disables them")
	ILPZeroHalfMaxSize = define("ilp.zero_half_max_size", 100, 1, 100_000, count, chosen,
		"elimination modulo 2 deletes a sum of rows if its row count plus its fractional column count exceeds this")
	ILPInheritCuts   = define("ilp.inherit_cuts", 1, 0, 1, flag, chosen, "keep the binding cuts at a restart")
	ILPGomoryMaxCuts = define("ilp.gomory_max_cuts", 200, 0, 100_000, count, chosen,
		"maximum number of candidate Gomory cuts in a round; 0 disables them")
	ILPGomoryMaxFailures = define("ilp.gomory_max_failures", 10, 1, 100_000, count, chosen,
		"a round of Gomory cuts ends after this many consecutive dense or weak cuts")
	ILPMIRMaxDivisors = define("ilp.mir_max_divisors", 6, 0, 1000, count, chosen,
		"maximum number of divisors that are tried for the MIR cut of a row; 0 disables them")
	ILPGomoryMinFractionality = define("ilp.gomory_min_fractionality", 0.05, 0, 0.5, ratio, chosen,
		"a Gomory cut is derived only for a column that is further than this from an integer")
	ILPCutMaxTerms = define[int]("ilp.cut_max_terms", 20, 0, 1e9, count, tuned,
		"maximum number of terms of a Gomory or zero-half cut, in addition to ilp.cut_max_density")
	ILPCutMaxDensity = define("ilp.cut_max_density", 0.005, 0, 1, ratio, tuned,
		"fraction of the columns that is added to ilp.cut_max_terms")
	ILPCutRowLengthFactor = define("ilp.cut_row_length_factor", 8.0, 0, 1000, ratio, tuned,
		"multiple of the mean length of the linear constraints that is added to ilp.cut_max_terms")
	ILPCutMinResidual = define("ilp.cut_min_residual", 0.3, 0, 1, ratio, chosen,
		"a cut must keep this fraction of its efficacy after projection onto the cuts selected before it")
)

// The dual simplex.
var (
	SimplexSortAfterGroups = define[int]("simplex.sort_after_groups", 32, 0, 1e6, count, chosen,
		"the ratio test sorts the remaining breakpoints after passing this many groups")
	SimplexPivotThreshold = define("simplex.pivot_threshold", 0.1, 0.01, 1, ratio, chosen,
		"minimum magnitude of an LU pivot, relative to the maximum in its column")
	SimplexSingletonMinProgress = define("simplex.singleton_min_progress", 0.005, 0, 1, ratio, chosen,
		"singleton elimination repeats while a pass eliminates more than this fraction of the rows")
	SimplexMarkowitzSearchLimit = define[int]("simplex.markowitz_search_limit", 64, 0, 1e9, count, chosen,
		"after this many columns, the pivot search ends at the first column with two entries")
	SimplexMaxUpdates = define("simplex.max_updates", 500, 1, 10_000, count, chosen,
		"the basis is refactored after this many updates")
	SimplexUpdateEffort = define("simplex.update_effort", 1.0, 0, 1000, ratio, chosen,
		"the basis is refactored when the updates have cost this many times the ticks of a factorization")
	SimplexDenseAfter = define("simplex.dense_after", 1.0, 0, 1e6, ratio, chosen,
		"a triangular solve becomes dense after this many operations for each row; 0 disables hypersparse solves")
	SimplexMinPricingScan = define[int]("simplex.min_pricing_scan", 200, 1, 1e9, count, chosen,
		"minimum number of infeasible rows that pricing compares; the maximum disables partial pricing")
)

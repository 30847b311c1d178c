package params

import "github.com/satchel/satchel/solvers/work"

// The parameters of preprocessing, of the search for a first model, and of component splitting.
var (
	PreprocessModelConflicts = define[int64]("preprocess.model_conflicts", 100, 1, 1e6, conflicts, chosen,
		"limit of the SAT call for a first model before the passes")
	PreprocessModelTicks = define[work.Ticks]("preprocess.model_ticks", 5_000_000, 1, 1e10, ticks, tuned,
		"constant added to the budget of the SAT call for a first model before the passes")
	PreprocessModelEffort = define[work.Ticks]("preprocess.model_effort", 3, 0, 1000, ticksPerLiteral, tuned,
		"budget of the SAT call for a first model before the passes")
	HardeningConflicts = define[int64]("preprocess.hardening_conflicts", 1000, 1, 1e6, conflicts, chosen,
		"limit of the SAT call that justifies hardening the top weight")
	PassBaseTicks = define[work.Ticks]("preprocess.base_ticks", 500_000, 0, 1e10, ticks, tuned,
		"constant term of each pass's budget")
	ImmediateTicks = define[work.Ticks]("preprocess.immediate_ticks", 25_000_000, 0, 1e12, ticks, tuned,
		"a longer elimination is deferred, a longer structure pass is cut off, and a longer split has a minimum gain")
	MinSplitGain = define("preprocess.min_split_gain", 0.1, 0, 1, ratio, tuned,
		"a large formula is split only if this fraction of the variables is outside its largest component")
	ImmediateGain = define("preprocess.immediate_gain", 0.2, 0, 2, ratio, tuned,
		"the passes are not deferred if subsumption is predicted to remove this fraction of the literals")
	MinUnitGain = define("preprocess.min_unit_gain", 0.3, 0, 2, ratio, tuned,
		"while the passes are deferred, the formula is copied only if fixed literals satisfy this fraction of it")
	DeferralEffort = define[work.Ticks]("preprocess.deferral_effort", 300, 0, 1e5, ticksPerLiteral, tuned,
		"budget of the search that precedes deferred passes; 0 disables deferral")
	MinSubsumptionGain = define("preprocess.min_subsumption_gain", 0.03, 0, 1, ratio, tuned,
		"subsumption is skipped if it is predicted to remove less than this fraction of the literals")
	MinEliminationGain = define("preprocess.min_elimination_gain", 0.25, 0, 2, ratio, tuned,
		"elimination is skipped if its predicted fractions of removed literals and variables add up to less than this")
	SampleFraction = define("preprocess.sample_fraction", 0.01, 0, 1, ratio, chosen,
		"fraction of the formula on which the gains of subsumption and elimination are estimated")
	ProbingEffort = define[work.Ticks]("preprocess.probing_effort", 2, 0, 1000, ticksPerLiteral, tuned,
		"budget of the passes units, equivalences and merging")
	SubsumptionPassEffort = define[work.Ticks]("preprocess.subsumption_effort", 8, 0, 1000, ticksPerLiteral, tuned,
		"budget of the pass subsumption")
	EliminationPassEffort = define[work.Ticks]("preprocess.elimination_effort", 20, 0, 1000, ticksPerLiteral, tuned,
		"budget of the pass elimination")
	DominationEffort = define[work.Ticks]("preprocess.domination_effort", 10, 0, 1000, ticksPerLiteral, tuned,
		"budget of the pass domination")
	AtMostOnePassEffort = define[work.Ticks]("preprocess.at_most_one_effort", 10, 0, 1000, ticksPerLiteral, tuned,
		"budget of the pass at-most-ones")

	HintTicks = define[work.Ticks]("feasibility.hint_ticks", 5_000_000, 1, 1e11, ticks, chosen,
		"constant term of the budget for completing a hint")
	FeasibilityTicks = define[work.Ticks]("feasibility.base_ticks", 1_000_000, 1, 1e11, ticks, tuned,
		"constant term of the first budget of the search for a first model; budgets double")
	FeasibilityEffort = define[work.Ticks]("feasibility.effort", 20, 0, 1000, ticksPerLiteral, tuned,
		"size-dependent term of the first budget for finding a model, and of the budget for completing a hint")
	FeasibilitySoftPhaseTicks = define[work.Ticks]("feasibility.soft_phase_ticks", 20_000_000, 0, 1e11, ticks, tuned,
		"additional budget of the first SAT solver, whose initial phases satisfy the soft clauses")
	FeasibilityWalkLiterals = define("feasibility.walk_literals", 2_000_000, 0, 1<<30, count, tuned,
		"with more literals than this, probSAT runs before the first long SAT call or, without locality, preprocessing")
	FeasibilityCoreEffort = define[work.Ticks]("feasibility.core_effort", 4, 0, 1000, ticksPerLiteral, tuned,
		"budget of the search under soft assumptions, which precedes probSAT on a large formula")
	FeasibilityMaxCores = define("feasibility.max_cores", 64, 0, 1<<20, count, tuned,
		"that search ends after this many cores")
	FeasibilityMaxLocality = define("feasibility.max_locality", 0.25, 0, 2, ratio, chosen,
		"probSAT precedes preprocessing only if a lower fraction of consecutive clauses shares a variable")
	FeasibilityWalkEffort = define[work.Ticks]("feasibility.walk_effort", 40, 0, 1000, ticksPerLiteral, tuned,
		"budget of probSAT before preprocessing")
	FeasibilityMaxWalkTicks = define[work.Ticks]("feasibility.max_walk_ticks", 1<<34, 0, 1e13, ticks, chosen,
		"constant term of the tick limit of one probSAT call")
	InheritedLiterals = define("feasibility.inherited_literals", 1<<17, 0, 1<<17, count, chosen,
		"the engines import the last learnt clauses of the first-model search, up to twice this many literals")

	RussianDollMaxClauses = define("components.russian_doll_clauses", 512, 0, 1<<16, count, tuned,
		"maximum clause count of a component for Russian doll search; 0 disables it")
	RussianDollTicks = define[work.Ticks]("components.russian_doll_ticks", 20_000, 1, 1e7, ticks, tuned,
		"budget of Russian doll search on one component, which approximates the ticks of constructing an engine")
)

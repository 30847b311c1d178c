package params

import "github.com/satchel/satchel/solvers/work"

// The parameters of the solver auto on a problem with linear constraints.
var (
	ILPLinearShare           = define("linear.ilp_share", 0.4, 0, 10, share, tuned, "share of ilp")
	CuttingPlanesLinearShare = define("linear.cuttingplanes_share", 0.2, 0, 10, share, tuned, "share of cuttingplanes")
	CASHWLinearShare         = define("linear.cashw_share", 0.25, 0.01, 10, share, tuned, "share of cashw")
	BranchBoundLinearShare   = define("linear.maxcdcl_share", 0.04, 0, 10, share, tuned, "share of maxcdcl")
	AnytimeLinearShare       = define("linear.anytime_share", 0.04, 0, 10, share, tuned, "share of anytime")
	LocalSearchLinearShare   = define("linear.local_search_share", 0.07, 0, 10, share, tuned, "share of local search")
	FeasibilityLinearShare   = define("linear.first_model_share", 0.5, 0.01, 10, share, tuned,
		"share of clause learning in the search for a first model")
	LinearMinTermFraction = define("linear.min_term_fraction", 0.01, 0, 1, ratio, chosen,
		"these shares apply only if the linear constraints have more than this fraction of the literals")
	LinearSmallGap      = define("linear.small_gap", 0.1, 0, 1, ratio, tuned, "threshold of a small relative gap")
	LinearClosingFactor = define("linear.closing_factor", 4.0, 0.01, 100, ratio, tuned,
		"factor of the share of ilp while it has the best lower bound and the gap is within linear.small_gap")
	LinearStartEffort = define[work.Ticks]("linear.start_effort", 100, 0, 1e5, ticksPerLiteral, chosen,
		"credit that an engine other than ilp accumulates before it loads the problem")
	ILPGreedyMinTerms = define("linear.greedy_min_terms", 50_000, 0, 1<<30, count, chosen,
		"minimum number of terms for which ilp computes a greedy model before the root LP")
)

// The parameters of the engine cuttingplanes.
var (
	CuttingPlanesTickScale = define("cuttingplanes.tick_scale", 1.5, 0.1, 10, ratio, tuned, "tick scale of cuttingplanes")
	SeparatorEffort        = define("cuttingplanes.lp_effort", 0.5, 0, 1, ratio, tuned,
		"maximum fraction of the ticks for the LP, which decreases while the LP derives nothing; 0 disables it")
	SeparatorIterations = define[int]("cuttingplanes.lp_iterations", 100, 1, 1e9, count, chosen,
		"first limit of the simplex iterations of one LP call, which doubles whenever a call reaches it")
)

// The parameters of the search on difference constraints, which has the share 1.
var (
	DifferenceGeneralShare = define("difference.general_share", 0.1, 0, 100, share, chosen,
		"share of all other engines if the objective has only integer variables")
	DifferenceSoftGeneralShare = define("difference.soft_general_share", 0.5, 0, 100, share, chosen,
		"share of all other engines if the objective has Boolean terms")
)

// The limit of a SAT call in cuttingplanes and in the search on difference constraints.
var (
	DescentCallTicks = define[work.Ticks]("descent.call_ticks", 1_000_000, 1, 1e11, ticks, chosen,
		"constant term of the first limit of a SAT call, after which the search exchanges bounds")
	DescentCallEffort = define[work.Ticks]("descent.call_effort", 10, 0, 1e5, ticksPerLiteral, chosen,
		"the term of that limit that is proportional to the problem's size")
	DescentCallDivisor = define[work.Ticks]("descent.call_divisor", 4, 1, 100, ratio, chosen,
		"that limit grows by itself divided by this whenever a call reaches it")
)

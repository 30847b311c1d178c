package params

import "github.com/satchel/satchel/solvers/work"

// Incremental solving in sessions and enumeration.
var (
	SessionTicks = define[work.Ticks]("session.ticks", 20_000_000, 0, 1e13, ticks, chosen,
		"base budget of incremental OLL, after which the full portfolio solves the problem")
	SessionMaxTicksPerLiteral = define[work.Ticks]("session.max_ticks_per_literal", 5000, 0, 1e6, ticksPerLiteral, chosen,
		"upper limit of that base budget, since the portfolio solves a small problem quickly")
	SessionTicksPerLiteral = define[work.Ticks]("session.ticks_per_literal", 50, 0, 1e6, ticksPerLiteral, chosen,
		"additional budget of incremental OLL")
	OptimalityEffort = define[work.Ticks]("session.optimality_effort", 1000, 0, 1e6, ticksPerLiteral, chosen,
		"budget, beyond session.ticks, of the OLL run that fixes the optimum of solved objectives by its cores")
	SessionMaxHalvings = define("session.max_halvings", 4, 0, 62, count, chosen,
		"each consecutive timeout of incremental OLL halves its budget, at most this many times")
	SessionHintConflicts = define[int64]("session.hint_conflicts", 1000, 1, 1e9, conflicts, chosen,
		"limit of the SAT call that extends a hint to a model")
	SessionMaxVarsFactor = define("session.max_vars_factor", 4, 0, 1000, ratio, chosen,
		"the SAT solver is rebuilt when it has this many times the formula's variables, plus session.max_extra_vars")
	SessionMaxExtraVars = define[int]("session.max_extra_vars", 50_000, 0, 1e9, count, chosen,
		"number of variables that is added to the limit of session.max_vars_factor")
)

// MUS extraction.
var (
	MUSTimeSlice = define[work.Ticks]("mus.time_slice", 20_000, 1, 1e10, ticks, chosen,
		"first time slice per share in a check with linear constraints, in addition to one tick per literal")
	MUSLeaderShare = define[work.Ticks]("mus.leader_share", 16, 1, 1000, share, chosen,
		"share of the SAT solver or of branch and cut, whichever decided the previous check")
	MUSILPShare = define[work.Ticks]("mus.ilp_share", 2, 1, 1000, share, chosen,
		"share of branch and cut while the SAT solver has mus.leader_share")
	MUSSATShare = define[work.Ticks]("mus.sat_share", 1, 1, 1000, share, chosen,
		"share of the SAT solver while branch and cut has mus.leader_share")
	MUSStrideDivisor = define("mus.stride_divisor", 4, 2, 1000, ratio, chosen,
		"a satisfiable check divides the number of candidates that the next check removes by this")
	MUSRotationMaxFlips = define("mus.rotation_max_flips", 32, 1, 10_000, count, chosen,
		"maximum flips between two MUS members in model rotation; 1 disables the repair of other clauses")
	MUSRotationStepsPerMember = define[int]("mus.rotation_steps_per_member", 3200, 0, 1e8, count, chosen,
		"number of steps that each new MUS member adds to the budget of model rotation")
)

package selection

// The hyperparameters of the "default" model, tuned on ASlib's five MaxSAT scenarios. They are constants and not in
// package params, because they define what a stored model predicts and what "selector eval" reports for it.

// The regression forest.
const (
	defaultTreeCount     = 250
	splitFeatureFraction = 0.35
	logTimeOffset        = 0.003 // a fraction of the cutoff; the logarithmic targets compress shorter times
	linearTargetScale    = 3     // the linear target of a runtime equal to the cutoff
	hardnessDiscount     = 0.7   // the fraction of an instance's smallest target that is subtracted from all of them
)

// The weights of the training instances in a prediction.
const (
	leafShrinkage      = 2
	flatteningExponent = 0.85  // correlated trees overweight the nearest instances
	minPriorWeight     = 0.006 // the weight of the whole training set for a training instance
	noveltyPriorWeight = 0.045 // what is added to it far from all training instances
)

// The samples of runtimes.
const (
	samplesPerUnitWeight = 1000
	minSampleWeight      = 3e-4
	maxLogScale          = 2    // the range of the factor that is common to all solvers
	solverNoise          = 0.25 // the standard deviation of each solver's log-normal factor
	tailCutoffFraction   = 0.1  // the Pareto tail is fitted to the runtimes above this fraction of the cutoff
)

// The schedules.
const (
	firstStageEnd, secondStageEnd = 0.01, 0.15 // fractions of the horizon
	exclusiveCostFraction         = 0.1        // presolving runs alone for this fraction of the mean feature cost
	featureShare                  = 0.5        // the share of the features afterwards
)

package params

import "github.com/satchel/satchel/solvers/work"

// Instance features. A selector was trained on the default values, so other values shift its inputs.
var (
	FeaturesProbeMaxLiterals = define("features.probe_max_literals", 60_000, 0, 1_000_000_000, count, chosen,
		"the probe features are missing if literals + clauses/4 exceeds this; 0 disables probing")
	FeaturesProbeTicks = define[work.Ticks]("features.probe_ticks", 400_000, 1, 1e12, ticks, chosen,
		"budget of each probe, in addition to features.probe_ticks_per_literal")
	FeaturesProbeTicksPerLiteral = define[work.Ticks]("features.probe_ticks_per_literal", 4, 0, 1000,
		ticksPerLiteral, chosen, "budget of each probe for loading the formula")
	FeaturesProbeCores = define("features.probe_cores", 20, 0, 1_000_000, count, chosen,
		"maximum number of disjoint cores whose sizes are measured; 0 disables that probe")
	FeaturesWidthMaxEdges = define("features.width_max_edges", 400_000, 0, 10_000_000, count, chosen,
		"the width features are missing if the primal multigraph has more edges and vertices; 0 disables them")
	FeaturesWidthTicks = define[work.Ticks]("features.width_ticks", 2_000_000, 1, 1e12, ticks, chosen,
		"budget of the minimum-degree order for the width features")
)

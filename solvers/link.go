package solvers

import "github.com/satchel/satchel/encode/cnf"

// Mapping translates between a problem and a derived problem with the same optimum. Neither direction may
// increase the cost of a model.
type Mapping interface {
	ProjectModel(outer cnf.Model) cnf.Model
	LiftModel(inner cnf.Model) cnf.Model
	// ProjectLit and LiftLit return false if the other problem lacks the variable.
	ProjectLit(outer cnf.Lit) (cnf.Lit, bool)
	LiftLit(inner cnf.Lit) (cnf.Lit, bool)
}

// Link passes models, lower bounds and fixed literals in both directions between the incumbents of a problem and
// of a derived problem.
type Link struct {
	Outer, Inner *Incumbent
	Mapping      Mapping

	importedLitCount, exportedLitCount int
}

// Import updates Inner from Outer. It reports whether it translated a model, which takes linear time.
func (l *Link) Import() bool {
	return transferResults(l.Outer, l.Inner, l.Mapping.ProjectModel, l.Mapping.ProjectLit, &l.importedLitCount)
}

// Export updates Outer from Inner. It reports whether it translated a model.
func (l *Link) Export() bool {
	return transferResults(l.Inner, l.Outer, l.Mapping.LiftModel, l.Mapping.LiftLit, &l.exportedLitCount)
}

func transferResults(
	from, to *Incumbent, mapModel func(cnf.Model) cnf.Model, mapLit func(cnf.Lit) (cnf.Lit, bool), litCount *int,
) (translatedModel bool) {
	// Copy the model first: a fixed literal holds only in models that cost less than from.upperBound.
	translatedModel = from.upperBound < to.upperBound
	if translatedModel {
		to.UpdateModel(mapModel(from.model))
	}
	to.AddCertifiedBound(from.lowerBound, from.certificate)
	for _, l := range from.fixed[*litCount:] {
		if mapped, ok := mapLit(l); ok {
			to.FixLiteral(mapped)
		}
	}
	*litCount = len(from.fixed)
	return translatedModel
}

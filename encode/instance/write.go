package instance

import (
	"context"
	"fmt"
	"io"

	"github.com/satchel/satchel/encode/mip"
	"github.com/satchel/satchel/encode/wcnf"
)

// BuildProgram returns the instance as an integer program with the same objective. If onlyBinary is set, it replaces
// integer variables by their bits.
func (in *Instance) BuildProgram(ctx context.Context, onlyBinary bool) (*mip.Program, error) {
	if in.Integers != nil && !onlyBinary {
		return in.Integers.Program, nil
	} else if in.OPB != nil {
		if f, _, err := in.OPB.Translate(); err == nil {
			return mip.FromFormula(f, in.OPB.Names, in.Units())
		}
	}
	f, err := in.BuildLinearFormula(ctx)
	if err != nil {
		return nil, err
	}
	return mip.FromFormula(f, nil, in.Units())
}

// DescribeCostConversion says how the objective follows from the cost of BuildFormula, or returns "" if they are equal.
func (in *Instance) DescribeCostConversion() string {
	switch units := in.Units(); {
	case units.Negated:
		return fmt.Sprintf("the objective is %s minus the cost", units.Format(0))
	case units.Offset != 0:
		return fmt.Sprintf("the objective is %s plus the cost", units.Format(0))
	}
	return ""
}

// WriteWCNF writes the result of BuildFormula, with the weights in the file's units. A comment has the result of
// DescribeCostConversion.
func (in *Instance) WriteWCNF(ctx context.Context, w io.Writer, dialect wcnf.Dialect) error {
	f, err := in.BuildFormula(ctx)
	if err != nil {
		return err
	}
	if conversion := in.DescribeCostConversion(); conversion != "" {
		if _, err := fmt.Fprintln(w, "c", conversion); err != nil {
			return err
		}
	}
	scaled := *f
	scaled.Decimals = in.Units().Decimals
	return scaled.WriteDialect(w, dialect)
}

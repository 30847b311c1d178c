package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/treewidth"
)

// preparedInstance is a parsed instance with an uncompressed file for the solvers, since few solvers support every
// compression format and decompression must not count as solving time. Exactly one of problem and graph is set.
type preparedInstance struct {
	Instance
	solverPath string // Path, or that of a temporary copy
	problem    *instance.Instance
	graph      *treewidth.Graph
	units      wcnf.Units
	exact      bool // as in Campaign
}

// invalidInstanceError is an error in an instance's content or known cost. It does not affect other instances.
type invalidInstanceError struct{ error }

// prepareInstance parses an instance, and creates copyDir if the solvers need a copy. An empty dialect keeps the
// format.
func prepareInstance(
	ctx context.Context, in Instance, dialect wcnf.Dialect, exact bool, copyDir string,
) (*preparedInstance, error) {
	copyDir = filepath.Join(copyDir, string(dialect))
	p := &preparedInstance{Instance: in, solverPath: in.Path, exact: exact}
	err := p.parseFile(ctx)
	if err == nil {
		_, err = in.convertKnownCost(p.units)
	}
	if err != nil {
		return nil, invalidInstanceError{err}
	}
	switch name := input.TrimCompressionExtension(in.Path); {
	case dialect != "" && p.problem != nil && p.problem.WCNF != nil:
		p.solverPath = filepath.Join(copyDir, strings.TrimSuffix(name, filepath.Ext(name))+".wcnf")
		p.Format = ""
		err = p.convertFormula(ctx, dialect)
	case name != filepath.Base(in.Path):
		p.solverPath = filepath.Join(copyDir, name)
		err = createFile(p.solverPath, func(w io.Writer) error { return decompressFile(w, in.Path) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Path, err)
	}
	return p, nil
}

// convertFormula writes the formula to solverPath, and parses that copy. Answers are checked against the copy, since
// the 2022 format cannot declare unused variables, and the older one needs auxiliary variables for at-most constraints.
func (p *preparedInstance) convertFormula(ctx context.Context, dialect wcnf.Dialect) (err error) {
	formula := p.problem.WCNF
	if dialect == wcnf.DialectOld {
		formula, err = p.problem.BuildFormula(ctx)
	}
	if err == nil {
		err = createFile(p.solverPath, func(w io.Writer) error { return formula.WriteDialect(w, dialect) })
	}
	if err != nil {
		return err
	}
	return p.parseFile(ctx)
}

func (p *preparedInstance) parseFile(ctx context.Context) error {
	kind := format.Formula
	if p.IsGraph() {
		kind = format.Graph
	}
	source, err := format.Open(p.solverPath, string(p.Format), kind)
	if err != nil {
		return err
	}
	defer source.Close()
	if kind == format.Graph {
		p.graph, _, err = treewidth.ReadSource(ctx, source)
		return err
	}
	if p.problem, err = instance.Read(ctx, source); err == nil {
		p.units = p.problem.Units()
	}
	return err
}

func createFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func decompressFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decompressed, err := input.Decompress(file)
	if err != nil {
		return err
	}
	defer decompressed.Close()
	_, err = io.Copy(w, decompressed)
	return err
}

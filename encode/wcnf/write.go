package wcnf

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
)

// Dialect is a syntax of WCNF files. The zero value means Dialect2022.
type Dialect string

// The dialects that WriteDialect writes.
const (
	Dialect2022 Dialect = "wcnf"     // no header, and "h" before each hard clause
	DialectOld  Dialect = "wcnf-old" // the header "p wcnf", whose top weight marks the hard clauses
)

// Validate returns an error unless d is empty or one of the constants.
func (d Dialect) Validate() error {
	if d != "" && d != Dialect2022 && d != DialectOld {
		return fmt.Errorf("unknown format %q: choose from %s, %s", string(d), Dialect2022, DialectOld)
	}
	return nil
}

// Write writes the formula in the 2022 format, hard clauses first. At-most constraints use PySAT's syntax.
func (f *Formula) Write(w io.Writer) error { return f.WriteDialect(w, Dialect2022) }

// WriteDialect is Write in the dialect d. DialectOld has no at-most constraints.
func (f *Formula) WriteDialect(w io.Writer, d Dialect) error {
	if err := errors.Join(d.Validate(), f.Validate()); err != nil {
		return err
	}
	out, hardPrefix := bufio.NewWriterSize(w, 1<<16), "h" // Flush reports the first write error
	if d == DialectOld {
		if len(f.AtMosts) > 0 {
			return fmt.Errorf("the format %s cannot hold the formula's %d at-most constraints", d, len(f.AtMosts))
		}
		top := uint64(1)
		for _, weight := range f.Weights {
			top += weight
		}
		hardPrefix = f.Units().Format(top)
		_, _ = fmt.Fprintln(out, "p wcnf", f.NumVars, f.Hard.Len()+f.Soft.Len(), hardPrefix)
	}
	for _, clause := range f.Hard.All() {
		_, _ = out.Write(appendClause(append(out.AvailableBuffer(), hardPrefix...), clause))
	}
	for _, c := range f.AtMosts {
		_, _ = out.Write(c.appendText(append(out.AvailableBuffer(), hardPrefix...)))
	}
	for i, clause := range f.Soft.All() {
		_, _ = out.Write(appendClause(append(out.AvailableBuffer(), f.Units().Format(f.Weights[i])...), clause))
	}
	return out.Flush()
}

func appendClause(line []byte, clause []cnf.Lit) []byte {
	for _, l := range clause {
		line = strconv.AppendInt(append(line, ' '), int64(l.Dimacs()), 10)
	}
	return append(line, " 0\n"...)
}

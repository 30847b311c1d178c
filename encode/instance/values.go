package instance

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/internal/solveroutput"
)

// incompleteModelError reports a model that lacks values, as when its solver was stopped while printing.
type incompleteModelError struct{ error }

func (incompleteModelError) Is(target error) bool { return target == solveroutput.ErrTruncated }

// parseBits returns the values of a 0/1 string, or false if the words are not one. There is no ambiguity: a literal
// list for two or more variables contains a 2, and for one variable the two notations agree.
func (in *Instance) parseBits(words []byte) (cnf.Model, bool) {
	if in.WCNF == nil || len(bytes.Trim(words, "01 \n")) > 0 {
		return nil, false
	}
	model := make(cnf.Model, 0, len(words))
	for _, b := range words {
		if b == '0' || b == '1' {
			model = append(model, b == '1')
		}
	}
	return model, true
}

// appendLiterals appends the literals of a word: none for the terminator 0, and the bits for the value of an integer
// variable. known is false for a variable that the file lacks.
func (in *Instance) appendLiterals(lits []cnf.Lit, word []byte) (_ []cnf.Lit, known bool, err error) {
	var l cnf.Lit
	switch {
	case string(word) == "0":
		return lits, true, nil
	case in.Integers != nil:
		bits, known, err := in.Integers.ParseValue(string(word))
		return append(lits, bits...), known, err
	case in.OPB != nil:
		name := bytes.TrimLeft(word, "-~")
		v, isName := in.OPB.FindVar(string(name))
		l, known = v.Lit(len(name) == len(word)), isName
	default:
		n, err := strconv.ParseInt(string(word), 10, 32)
		if err != nil || n == 0 || word[0] == '0' {
			return lits, false, fmt.Errorf("%s is neither a literal nor a 0/1 string for all %d variables",
				input.Quote(word), in.NumVars())
		}
		l, known = cnf.FromDimacs(int(n)), max(n, -n) <= int64(in.NumVars())
	}
	if known {
		lits = append(lits, l)
	}
	return lits, known, nil
}

// FormatModel returns the text of a v line: a 0/1 string, the literals by name for OPB, or NAME=VALUE for LP and MPS.
func (in *Instance) FormatModel(model cnf.Model) string {
	var words []string
	switch {
	case in.Integers != nil:
		for i, v := range in.Integers.Variables {
			words = append(words, v.Name+"="+strconv.FormatInt(in.Integers.GetValue(i, model), 10))
		}
	case in.OPB != nil:
		for v, name := range in.OPB.Names {
			if !model[v] {
				name = "-" + name
			}
			words = append(words, name)
		}
	default:
		return string(wcnf.AppendBits(nil, model))
	}
	return strings.Join(words, " ")
}

func (in *Instance) getVarName(v cnf.Var) string {
	if in.OPB != nil {
		return in.OPB.Names[v]
	}
	return v.Pos().String()
}

// parseModel ignores variables that the file lacks, since solvers print their auxiliary variables too.
func (in *Instance) parseModel(output *solveroutput.Output, values *solveroutput.Model) (cnf.Model, error) {
	if model, ok := in.parseBits(values.Words); ok {
		if len(model) < in.NumVars() {
			return nil, incompleteModelError{fmt.Errorf("the model has %d values for %d variables", len(model), in.NumVars())}
		}
		return model[:in.NumVars()], nil
	}
	model, assigned := make(cnf.Model, in.NumVars()), make([]bool, in.NumVars())
	var lits []cnf.Lit
	err := output.ForEachWord(values, func(word []byte) (err error) {
		lits, _, err = in.appendLiterals(lits[:0], word)
		for _, l := range lits {
			if assigned[l.Var()] && !model.Holds(l) {
				return fmt.Errorf("the model has both values for variable %s", in.getVarName(l.Var()))
			}
			model[l.Var()], assigned[l.Var()] = l.IsPos(), true
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if in.OPB != nil {
		assigned = assigned[:in.OPB.UsedVarCount]
	}
	if v := slices.Index(assigned, false); v >= 0 {
		err := fmt.Errorf("the model has no value for variable %s", in.getVarName(cnf.Var(v)))
		return nil, output.ErrorAt(values.Line, incompleteModelError{err})
	}
	return model, nil
}

// ReadHint parses values for some of the variables: the last model of a solver's output, a 0/1 string for
// all variables of a WCNF formula, or a list of literals.
func (in *Instance) ReadHint(ctx context.Context, r io.Reader, name string) (hint []cnf.Lit, err error) {
	options := in.OutputOptions()
	options.BareValues = true
	output, err := readOutput(ctx, r, name, options)
	if err != nil || output.Last == nil {
		return nil, err
	}
	if model, ok := in.parseBits(output.Last.Words); ok && len(model) >= in.NumVars() {
		return model[:in.NumVars()].Lits(), nil
	}
	err = output.ForEachWord(output.Last, func(word []byte) (err error) {
		var known bool
		hint, known, err = in.appendLiterals(hint, word)
		if err == nil && !known {
			return fmt.Errorf("%s is not a literal of the problem's %d variables", input.Quote(word), in.NumVars())
		}
		return err
	})
	return hint, err
}

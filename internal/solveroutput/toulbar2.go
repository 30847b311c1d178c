package solveroutput

// parseToulbar2Line interprets a line that starts with firstWord as the output of "toulbar2 -s", which has no s, o or
// v lines. It reports whether the line is part of the answer.
func (r *reader) parseToulbar2Line(firstWord []byte) (relevant bool, err error) {
	switch word := string(firstWord); {
	case word == "New" && r.readWord() == "solution:":
		r.parseCost()
		r.solutionLine = r.Line + 1
	case (word == "0" || word == "1") && r.Line == r.solutionLine:
		return true, r.parseValues(firstWord)
	case word == "Optimum:" && r.solutionLine > 0:
		r.addStatus("OPTIMUM FOUND")
	case word == "No" && r.readWord() == "solution" && r.readProofOfUnsatisfiability():
		r.addStatus("UNSATISFIABLE")
	default:
		return false, nil
	}
	return true, nil
}

// readProofOfUnsatisfiability reports whether the words after "No solution" describe a complete search.
func (r *reader) readProofOfUnsatisfiability() bool {
	word := r.readWord()
	return word == "in" || word == "found" && r.readWord() == "by" && r.readWord() == "initial"
}

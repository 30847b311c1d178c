//go:build oracle

package portfolio_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

// runProofTool writes input and proof to files, and runs a program on them. It returns the program's output and the
// content of the proof file. It skips the test if the environment variable, which names the program, is not set.
func runProofTool(t *testing.T, variable, input string, proof []byte, flags ...string) (output, proofAfter []byte) {
	t.Helper()
	program := os.Getenv(variable)
	if program == "" {
		t.Skipf("%s is not set", variable)
	}
	directory := t.TempDir()
	inputPath, proofPath := filepath.Join(directory, "input"), filepath.Join(directory, "proof")
	err := errors.Join(os.WriteFile(inputPath, []byte(input), 0o600), os.WriteFile(proofPath, proof, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	output, _ = exec.CommandContext(t.Context(), program, append(flags, inputPath, proofPath)...).CombinedOutput()
	proofAfter, err = os.ReadFile(proofPath)
	if err != nil {
		t.Fatal(err)
	}
	return output, proofAfter
}

func formatDIMACS(f *wcnf.Formula) string {
	text := fmt.Sprintln("p cnf", f.NumVars, f.Hard.Len())
	for _, clause := range f.Hard.All() {
		text += strings.Trim(fmt.Sprint(clause), "[]") + " 0\n"
	}
	return text
}

func TestDratTrimAcceptsDRAT(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		f, proof := refuteWithDRAT(t.Context(), t, seed)
		output, _ := runProofTool(t, "SATCHEL_DRAT_TRIM", formatDIMACS(f), proof)
		if !bytes.Contains(output, []byte("s VERIFIED")) {
			t.Errorf("seed %d: drat-trim prints %s", seed, output)
		}
	}
}

func TestCheckerAcceptsForeignProofs(t *testing.T) {
	for seed := range testutil.GetSeedCount(200) {
		f, _ := refuteWithDRAT(t.Context(), t, seed)
		flags := []string{"--no-binary", "--factor=1", "--veripb=" + strconv.FormatUint(1+seed/3%4, 10)}
		_, proof := runProofTool(t, "SATCHEL_CADICAL", formatDIMACS(f), nil, flags...)
		answer, origin := wcnf.Answer{Status: wcnf.Unsatisfiable}, wcnf.Origin{IsDecision: true}
		if err := portfolio.CheckProof(t.Context(), f, origin, answer, bytes.NewReader(proof)); err != nil {
			t.Errorf("seed %d, %s: %v", seed, flags, err)
		}
	}
}

// formatSum returns the terms of a linear expression over distinct variables, and its constant. The coefficients are
// positive, since VeriPB 1.2 truncates large negative ones to 32 bits.
func formatSum(lits []string, weights []int64) (text string, constant int64) {
	coefficients, names := map[string]int64{}, []string(nil)
	for i, l := range lits {
		name, isNegated := strings.CutPrefix(l, "~")
		if _, exists := coefficients[name]; !exists {
			names = append(names, name)
		}
		if isNegated {
			coefficients[name], constant = coefficients[name]-weights[i], constant+weights[i]
		} else {
			coefficients[name] += weights[i]
		}
	}
	for _, name := range names {
		if coefficient := coefficients[name]; coefficient > 0 {
			text += fmt.Sprintf("%d %s ", coefficient, name)
		} else if coefficient < 0 {
			text, constant = text+fmt.Sprintf("%d ~%s ", -coefficient, name), constant+coefficient
		}
	}
	return text, constant
}

// formatOPB returns f with the variables and constraint numbers that VeriPB 3 gives it, since version 1.2 numbers soft
// clauses differently. It also returns the objective's terms, and the constant that they lack.
func formatOPB(f *wcnf.Formula) (text, sum string, offset int64) {
	nameLits := func(lits []cnf.Lit) (names []string) {
		for _, l := range lits {
			names = append(names, strings.Replace("x"+l.String(), "x-", "~x", 1))
		}
		return names
	}
	var constraints, objective []string
	addConstraint := func(lits []string, weights []int64, degree int64) {
		sum, constant := formatSum(lits, weights)
		constraints = append(constraints, fmt.Sprintf("%s>= %d ;\n", sum, max(degree-constant, 0)))
	}
	addClause := func(lits []string) {
		slices.Sort(lits)
		lits = slices.Compact(lits)
		addConstraint(lits, slices.Repeat([]int64{1}, len(lits)), 1)
	}
	for _, clause := range f.Hard.All() {
		addClause(nameLits(clause))
	}
	for _, c := range f.AtMosts {
		addConstraint(nameLits(cnf.Negate(c.Lits)), c.Weights, c.ComputeExcess())
	}
	var weights []int64
	for i, clause := range f.Soft.All() {
		violated := "~_b" + strconv.Itoa(f.Hard.Len()+len(f.AtMosts)+i+1)
		if len(clause) == 1 {
			violated = nameLits(cnf.Negate(clause))[0]
		} else {
			addClause(append(nameLits(clause), violated))
		}
		objective, weights = append(objective, violated), append(weights, int64(f.Weights[i]))
	}
	sum, offset = formatSum(objective, weights)
	header := fmt.Sprintf("* #variable= %d #constraint= %d\nmin: %s;\n", f.NumVars+f.Soft.Len(), len(constraints), sum)
	return header + strings.Join(constraints, ""), sum, offset
}

// translateToVersion1 rewrites a proof for VeriPB 1.2, which has no conclusion: the last step states lowerBound, or the
// contradiction. It admits only the rules that Satchel writes, and a model only as the first step, since version 1.2
// accepts assertions, and models of a formula from which clauses were deleted.
func translateToVersion1(t *testing.T, proof []byte, lowerBound string) []byte {
	replacements := map[*regexp.Regexp]string{
		regexp.MustCompile(`^pseudo-Boolean proof version 3\.0$`):         "pseudo-Boolean proof version 1.2",
		regexp.MustCompile(`^((f|pol|del id) .*) ;$`):                     "$1",
		regexp.MustCompile(`^rup .* ;$`):                                  "$0",
		regexp.MustCompile(`^red (.*) : (.*) ;$`):                         "red $1 ; $2",
		regexp.MustCompile(`^ia (.*) : (\d+) ;$`):                         "j $2 $1 ;",
		regexp.MustCompile(`^(output NONE|end pseudo-Boolean proof) ;$`):  "*",
		regexp.MustCompile(`^conclusion BOUNDS INF : (\d+) INF ;$`):       "c $1",
		regexp.MustCompile(`^conclusion BOUNDS \d+ : (\d+) (\d+|INF) ;$`): "j $1 " + lowerBound + " ;",
	}
	var translated []byte
nextLine:
	for i, line := range strings.Split(strings.TrimSpace(string(proof)), "\n") {
		if literals, isModel := strings.CutPrefix(line, "soli"); isModel && i == 2 {
			names := strings.Fields(strings.ReplaceAll(literals, "~", ""))
			if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
				t.Fatalf("the model repeats a variable: %s", line)
			}
			translated = fmt.Appendln(translated, "o"+strings.TrimSuffix(literals, ";"))
			continue
		}
		for pattern, replacement := range replacements {
			if pattern.MatchString(line) {
				translated = fmt.Appendln(translated, pattern.ReplaceAllString(line, replacement))
				continue nextLine
			}
		}
		t.Fatalf("line %d has no translation: %s", i+1, line)
	}
	return translated
}

func TestVeriPBAcceptsTranslatedProofs(t *testing.T) {
	for seed := range testutil.GetSeedCount(1000) {
		c := generateProvedCase(t.Context(), t, seed, 12+int(seed%3)*3)
		formula, objective, offset := formatOPB(c.formula)
		lowerBound := fmt.Sprintf("%s>= %d", objective, max(int64(c.answer.LowerBound)-offset, 0))
		proof := translateToVersion1(t, c.text, lowerBound)
		output, _ := runProofTool(t, "SATCHEL_VERIPB", formula, proof)
		if !bytes.Contains(output, []byte("Verification succeeded")) {
			t.Errorf("seed %d: VeriPB prints %s", seed, output)
		}
	}
}

package wcnf_test

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
)

const clean = "h 1 2 0\nh -1 3 0\n5 -2 0\n3 -3 0\n4 1 -3 0\n"

func formatFormula(t testing.TB, f *wcnf.Formula) string {
	t.Helper()
	var b strings.Builder
	if err := f.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func parseFormula(t testing.TB, content string) *wcnf.Formula {
	t.Helper()
	f, _, err := wcnf.Read(t.Context(), strings.NewReader(content), "f")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// padding lets the fast path parse a sample: it leaves the last bytes of a buffer to the general parser.
const padding = "\nc ..............................\n"

func encodeUTF16(s string) string {
	b := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestReadAcceptsEveryDialect(t *testing.T) {
	old := "13 1 2 0\n13 -1 3 0\n5 -2 0\n3 -3 0\n4 1 -3 0\n"
	for name, c := range map[string]struct{ in, expected string }{
		"2022":            {clean, clean},
		"old":             {"p wcnf 3 5 13\n" + old, clean},
		"above top":       {"p wcnf 3 5 9\n" + old, clean},
		"upper case":      {"C title\nP WCNF 3 5 13\nH 1 2 0\n" + old[9:], clean},
		"header comment":  {"p wcnf 3 5 13 c the top\n" + old, clean},
		"without top":     {"p wcnf 1 2\n10 1 0\n20 -1 0\n", "10 1 0\n20 -1 0\n"},
		"top of 64 bits":  {"p wcnf 1 2 18446744073709551615\n18446744073709551615 1 0\n7 -1 0\n", "h 1 0\n7 -1 0\n"},
		"plain CNF":       {"p cnf 2 3\n1 2 0\n-1 0\n0\n", "1 1 2 0\n1 -1 0\n1 0\n"},
		"SATLIB":          {"p cnf 1 1\n 1 0\n%\n0\n\n", "1 1 0\n"},
		"Windows":         {"\ufeffc réseau\r\n" + strings.ReplaceAll(clean, "\n", "\r\n"), clean},
		"old Mac":         {"c title\r" + strings.ReplaceAll(clean, "\n", "\r"), clean},
		"tabs and blanks": {"\n " + strings.NewReplacer(" ", "\t ", "\n", " \n\n").Replace(clean), clean},
		"across lines":    {"h 1\n2 0 h -1 3 0\nc-between\n5 -2 0 3\n-3 0\n4 1\nc inside\n-3\n0", clean},
		"signs and zeros": {"h +1 002 0 c why\nh -01 3 00\n+5 -2 0\n03 -3 -0\n4 1 -3 0\n", clean},
		"empty clauses":   {"h 0\n7 0\n0 0\n", "h 0\n7 0\n0 0\n"},
		"long numbers":    {"123456789012 268435456 -12345678 0\n", "123456789012 268435456 -12345678 0\n"},
		"integral floats": {"h 1 0\n3.0 -1 0\n1e+06 2 0\n2.50E1 3 0\n", "h 1 0\n3 -1 0\n1000000 2 0\n25 3 0\n"},
		"decimal weights": {"3 1 0\n0.5 2 0\n7 3 0\n1e-05 4 0\n2 5 0\n", "3 1 0\n0.5 2 0\n7 3 0\n0.00001 4 0\n2 5 0\n"},
		"decimal top":     {"p wcnf 1 4 8.75\n8.75 1 0\n8.7 1 0\n8 1 0\n9 -1 0\n", "h 1 0\nh -1 0\n8.7 1 0\n8 1 0\n"},
		"top past 2^64":   {"p wcnf 1 2 1e+30\n1e+30 1 0\n7 -1 0\n", "h 1 0\n7 -1 0\n"},
		"infinite top":    {"p wcnf 1 2 inf\ninf 1 0\n7 -1 0\n", "h 1 0\n7 -1 0\n"},
		"at most":         {"h 1 2 3 <= 2\n4 1 0\nh -1 2 >= 2 0\n", "h 1 2 3 <= 2\nh 1 -2 <= 0\n4 1 0\n"},
		"WCNF+":           {"p wcnf+ 2 2 9\n4 1 0\n9 w 2*1 3*-2 <= 4\n", "h w 2*1 3*-2 <= 4\n4 1 0\n"},
		"CNF+":            {"p cnf+ 2 2\n1 2 0\n1 2 <= 1\n", "h 1 2 <= 1\n1 1 2 0\n"},
		"nothing":         {"", ""},
	} {
		for _, in := range []string{c.in, c.in + padding} {
			if got := formatFormula(t, parseFormula(t, in)); got != c.expected {
				t.Errorf("%s: got %q, expected %q", name, got, c.expected)
			}
		}
	}
	if got := formatFormula(t, parseFormula(t, encodeUTF16(clean))); got != clean {
		t.Errorf("UTF-16: got %q, expected %q", got, clean)
	}
}

func TestSyntaxErrorsNameLineAndCause(t *testing.T) {
	for in, expected := range map[string]string{
		"h 1 0\n-3 2 0\n":                          `f:2: weight "-3" is negative`,
		"h 1 0\r\n\r\n0,5 2 0\r\n":                 `f:3: expected a weight or h, found "0,5"`,
		"h 1 0\rnan 2 0\r":                         `f:2: expected a weight or h, found "nan"`,
		"1e-17 1 0\n5 1 0\n200 2 0\n":              "f:3: the weight on line 1 has 17 decimal places",
		"200 2 0\n1e-17 1 0\n":                     "f:2: the weight on line 2 has 17 decimal places",
		"0.123456789012345678901 1 0\n":            `f:1: weight "0.123456789012345678901" has more significant digits`,
		"3 1 2 <= 1\n":                             "f:1: a cardinality constraint must be hard",
		"h 1 2 <= 1 3 -1 0\n":                      "f:1: expected the end of the line after the bound",
		"h 1 2 <=\n":                               "f:1: the line ends before the constraint's bound",
		"h w 2*1 3 <= 1\n":                         `f:1: expected a term WEIGHT*LITERAL, found "3"`,
		"18446744073709551616 1 0\n":               `f:1: weight "18446744073709551616" does not fit`,
		"18446744073709551614 1 0\n1 2 0\n":        "f:2: the soft weights add up to more than 2^64-2",
		"h 1 2 0\n3 -2 -1":                         "f:2: the last clause does not end with 0",
		"h 1 2\nh 3 0\n":                           `f:2: expected a literal, found "h": the clause from line 1`,
		"h 1 2 0\n4 x1 0\n":                        `f:2: expected a literal, found "x1"`,
		"4 1-2 0\n":                                `f:1: expected a literal, found "1-2"`,
		"4 - 2 0\n":                                `f:1: expected a literal, found "-"`,
		"hard 1 0\n":                               `f:1: expected a weight or h, found "hard"`,
		"h 268435457 0\n":                          `f:1: literal "268435457" exceeds the limit of 2^28`,
		"h -99999999999999999999999 0\n":           "f:1: literal",
		"p wcnf 268435457 1 2\n":                   "f:1: the header declares 268435457 variables",
		"p wcnf 1\n":                               "f:1: the header must be",
		"p tw 3 2\n":                               "f:1: the header must be",
		"p wcnf 1 1.5 1\n":                         `f:1: "1.5" in the header`,
		"p wcnf 1 1 -2\n":                          `f:1: the top weight "-2"`,
		"p cnf 1 1\np cnf 1 1\n":                   "f:2: a second header",
		"1 1 0\np wcnf 1 1 1\n":                    "f:2: the header comes after the first clause",
		"p cnf 1 1\nh 1 0\n":                       `f:2: expected a literal, found "h"`,
		"h 1 0\n% note\nh -1 0\n":                  `f:2: "note" follows the end mark`,
		"\x00\x01\x02":                             `f:1: expected a weight or h, found "\x00\x01\x02`,
		"h 1 2\nc that clause was never ended\n\n": "f:1: the last clause does not end with 0",
	} {
		for _, in := range []string{in, in + padding} {
			_, _, err := wcnf.Read(t.Context(), strings.NewReader(in), "f")
			if _, ok := errors.AsType[*wcnf.SyntaxError](err); !ok || !strings.HasPrefix(err.Error(), expected) {
				t.Errorf("%q: got %v, expected %s", in, err, expected)
			}
		}
	}
}

func TestHeaderCountsAddVariablesOrWarn(t *testing.T) {
	for _, c := range []struct {
		header         string
		vars, warnings int
	}{{"p wcnf 3 1 9", 3, 0}, {"p wcnf 7 1 9", 7, 0}, {"p wcnf 3 99999999999 9", 3, 1}, {"p wcnf 2 0 9", 3, 2}} {
		f, warnings, err := wcnf.Read(t.Context(), strings.NewReader(c.header+"\n9 1 3 0\n"), "f")
		if err != nil || f.NumVars != c.vars || len(warnings) != c.warnings {
			t.Errorf("got formula %+v, warnings %q and error %v, expected %+v", f, warnings, err, c)
		}
	}
}

func TestReadAcceptsLinesLongerThanBuffer(t *testing.T) {
	clause := "h " + strings.Repeat("1 -23456 ", 50_000) + "0\n"
	if got := formatFormula(t, parseFormula(t, "c "+strings.Repeat("x", 300_000)+"\n"+clause)); got != clause {
		t.Errorf("got %d bytes, expected %d", len(got), len(clause))
	}
}

func TestWriteAndReadRoundTrip(t *testing.T) {
	for seed := range uint64(300) {
		expected := formatFormula(t, testutil.RandomFormula(seed, 3000, 1<<62))
		if formatFormula(t, parseFormula(t, expected)) != expected {
			t.Fatalf("seed %d: got a different formula after Write and Read, expected the original", seed)
		}
	}
}

//go:embed testdata/clean.wcnf.xz
var cleanXZ string

//go:embed testdata/clean.wcnf.bz2
var cleanBzip2 string

//go:embed testdata/clean.wcnf.lzma
var cleanLZMA string

//go:embed testdata/long-window.wcnf.zst
var cleanLongZstd string

func TestReadAcceptsZstdVariants(t *testing.T) {
	const skippableFrame = "\x53\x2a\x4d\x18\x02\x00\x00\x00ab"
	frame := string(zstd.EncodeTo(nil, []byte(clean)))
	for _, data := range []string{cleanLongZstd, skippableFrame + frame, frame + skippableFrame} {
		if got := formatFormula(t, parseFormula(t, data)); got != clean {
			t.Errorf("%q: got %q, expected %q", data, got, clean)
		}
	}
}

func TestDecimalWeightsAreScaledExactly(t *testing.T) {
	f := parseFormula(t, "3 1 0\n0.1 2 0\n0.25 3 0\n4 4 0\n"+padding)
	if !reflect.DeepEqual(f.Weights, []uint64{300, 10, 25, 400}) || f.Decimals != 2 {
		t.Errorf("got weights %v with %d decimals, expected [300 10 25 400] with 2", f.Weights, f.Decimals)
	}
}

func TestReadDecompressesAndDetectsTruncation(t *testing.T) {
	var gz bytes.Buffer
	w := gzip.NewWriter(&gz)
	if _, err := io.WriteString(w, clean); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	for format, data := range map[string]string{
		"gzip":  gz.String(),
		"zstd":  string(zstd.EncodeTo(nil, []byte(clean))),
		"xz":    cleanXZ,
		"bzip2": cleanBzip2,
		"lzma":  cleanLZMA,
	} {
		if got := formatFormula(t, parseFormula(t, data)); got != clean {
			t.Errorf("%s: got %q, expected %q", format, got, clean)
		}
		// Truncation must be detected even at a clause boundary.
		for n := 6; n < len(data); n++ {
			_, _, err := wcnf.Read(t.Context(), strings.NewReader(data[:n]), "f")
			if err == nil || !strings.Contains(err.Error(), format+" data is corrupt or truncated") {
				t.Errorf("%s truncated to %d bytes: got %v, expected a truncation error", format, n, err)
			}
		}
	}
}

func TestReadStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := wcnf.Read(ctx, strings.NewReader(clean), "f"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected context.Canceled", err)
	}
}

// FuzzRead compares the fast path with the general parser, which a one-byte reader forces.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{clean,
		"p wcnf 3 2 9\r\n9 1 -12345678 0 \r\n3 2 0\r\n", "p cnf 2 1\n-1 2 0\n0 -2\n0\n%\n0",
		"p wcnf+ 3 4 8.5\n2.25 1 0\n3 2 0\n8.5 1 2 <= 1\n9 w 2*1 3*-2 >= 4\n"} {
		f.Add(seed + padding)
	}
	f.Fuzz(func(t *testing.T, in string) {
		fast, fastWarnings, fastErr := wcnf.Read(t.Context(), strings.NewReader(in), "f")
		slow, slowWarnings, slowErr := wcnf.Read(t.Context(), iotest.OneByteReader(strings.NewReader(in)), "f")
		if (fastErr == nil) != (slowErr == nil) || strings.HasPrefix(in, "h") && fmt.Sprint(fastErr) != fmt.Sprint(slowErr) {
			t.Fatalf("got error %v from the fast path and %v from the general parser", fastErr, slowErr)
		}
		if fastErr != nil {
			return
		}
		written := formatFormula(t, fast)
		if written != formatFormula(t, slow) || !reflect.DeepEqual(fastWarnings, slowWarnings) ||
			formatFormula(t, parseFormula(t, written)) != written {
			t.Fatalf("got %q from the fast path and %q from the general parser", written, formatFormula(t, slow))
		}
	})
}

func BenchmarkRead(b *testing.B) {
	rng, f := testutil.NewRand(1), new(wcnf.Formula)
	for i := range 2_000_000 {
		if clause := testutil.RandomClause(rng, 300_000, 1+rng.IntN(5)); i%10 == 0 {
			f.AddSoft(rng.Uint64N(1000), clause...)
		} else {
			f.AddClause(clause...)
		}
	}
	content := formatFormula(b, f)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		parseFormula(b, content)
	}
}

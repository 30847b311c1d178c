package format_test

import (
	"io"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/format"
)

func TestNewSourceDetectsFormat(t *testing.T) {
	const cycle = "0 1\n1 2\n2 0\n"
	longComment := strings.Repeat("c variable\n", 50_000)
	for _, c := range []struct {
		name, flag, text string
		accepted         format.Kind
		expected         string // the format, or part of the error
	}{
		{"a.wcnf", "edges", cycle, format.Any, "edges"},
		{"a.gr", "WBO", "", format.Formula, "opb"},
		{"a", "gr", "", format.Formula, `unknown input format "gr": choose from wcnf, cnf, opb`},
		{"a.WCNF.xz", "", "* comment", format.Any, "wcnf"},
		{"a.wbo.lzma", "", "", format.Any, "opb"},
		{"a.edges", "", "1 0\n", format.Any, "edges"},
		{"a.gr", "", "", format.Formula, "a.gr: is a PACE or DIMACS graph"},
		{"a.cnf", "", "p cnf 1 1\n1 0\n", format.Any, "wcnf"},
		{"a.cnf", "", "3 1 0\nh 1 0\n", format.Any, "wcnf"},
		{"a.cnf", "", "1 2 0\n", format.Any, `has no "p cnf" header`},
		{"a.txt", "", "c title\nP WCNF 1 1 2\n", format.Any, "wcnf"},
		{"a.txt", "", "p cnf+ 1 1\n", format.Any, "cnf"},
		{"a.txt", "", longComment + "p tw 1 0\n", format.Any, "gr"},
		{"a.txt", "", "p sp 1 0\n", format.Any, `unknown header "p sp"`},
		{"a.txt", "", "\ufeff\n* comment\n", format.Any, "opb"},
		{"a.txt", "", "+1 x1 >= 1;\n", format.Any, "opb"},
		{"a.txt", "", "2.5 1 0\nh 1 2 <= 1\n", format.Any, "wcnf"},
		{"a.txt", "", "h" + strings.Repeat(" 1", 50_000) + " 0\n", format.Any, "wcnf"},
		{"a.txt", "", "3 1 0\n4 -2 0\n", format.Any, "wcnf"},
		{"a.txt", "", "3 1\n2 -1 0\n", format.Formula, "wcnf"},
		{"a.txt", "", "", format.Formula, "wcnf"},
		{"a.txt", "", "", format.Any, "is empty"},
		{"a.txt", "", cycle, format.Any, "edges"},
		{"a.txt", "", cycle, format.Formula, "a.txt: is an edge list"},
		{"a.txt", "", "# SNAP\r\n1\t2\r\n2\t0\r\n", format.Any, "edges"},
		{"a.txt", "", "0 1 {}\n1 2 {'weight': 3}\n", format.Any, "edges"},
		{"a.txt", "", "1 2 0\n1 0 2.5\n", format.Any, "edges"},
		{"a.csv", "", "Source,Target\n0,1\n", format.Any, "edges"},
		{"a.txt", "", "1 0\n2 0\n", format.Any, "valid both as an edge list and as a WCNF formula; set --input-format"},
		{"a.txt", "", "0 1 2 3\n1 0\n2 0\n", format.Any, "neither a known extension nor a known header; set --input-format"},
		{"a.txt", "", "1 2 0 3\n2 0 1\n", format.Any, "neither a known extension"},
		{"a.txt", "", "alice bob\n", format.Any, "neither a known extension"},
	} {
		source, err := format.NewSource(strings.NewReader(c.text), c.name, c.flag, c.accepted)
		if err != nil {
			if !strings.Contains(err.Error(), c.expected) || !strings.Contains(c.expected, " ") {
				t.Errorf("%s, %.40q: got error %v, expected %s", c.name, c.text, err, c.expected)
			}
			continue
		}
		text, err := io.ReadAll(source.Text)
		if string(source.Format) != c.expected || string(text) != strings.TrimPrefix(c.text, "\ufeff") || err != nil {
			t.Errorf("%s, %.40q: got format %s, %d bytes and error %v; expected %s",
				c.name, c.text, source.Format, len(text), err, c.expected)
		}
	}
}

// Detection returns a format of an accepted kind, and consumes no text.
func FuzzNewSource(f *testing.F) {
	for _, seed := range []string{"0 1\n1 2", "p tw 1 0", "3 1 0\nh", "min: 1 x;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source, err := format.NewSource(strings.NewReader(" "+text), "f", "", format.Formula)
		if err != nil {
			return
		}
		if read, _ := io.ReadAll(source.Text); string(read) != " "+text || source.Format.Kind() != format.Formula {
			t.Errorf("got text %q and format %s, expected the input and a formula format", read, source.Format)
		}
	})
}

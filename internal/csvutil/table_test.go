package csvutil

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestParseTableAcceptsSpreadsheetLayouts(t *testing.T) {
	for _, text := range []string{
		"name,a,b\nx,1.5,\ny,1200.25,3\n",
		"name;a;b\nx;1,5;\ny;1.200,25;3\n",
		"name\ta\tb\nx\t1.5\t\ny\t1,200.25\t3\n",
		"sep=;\nname;a;b\nx;1.5;\ny;1 200.25;3\n",
		"Times, in seconds\n\nname;a;b\nx;1,5;\ny;1200,25;3\n",
		"Times,,\nDate:,2024,\n,,\nname,a,b\nx,1.5,\nname,a,b\ny,\"1,200.25\",3e0\n",
		",name , a,b,,\n,x,1.5,,,\n,y,+1200.25,3,,\n",
	} {
		parsed, err := parseTable("f", text)
		if err != nil {
			t.Errorf("%q: got error %v, expected none", text, err)
			continue
		}
		actual := strings.Join(parsed.Header, " ")
		for _, row := range parsed.Rows {
			a, _ := parsed.ParseFloat(row.Cells[1])
			b, _ := parsed.ParseFloat(row.Cells[2])
			actual += fmt.Sprint("|", row.Cells[0], " ", a, b)
		}
		if actual != "name a b|x 1.5 0|y 1200.25 3" {
			t.Errorf("%q: got %s, expected name a b|x 1.5 0|y 1200.25 3", text, actual)
		}
	}
}

func TestDecimalSeparatorIsInferredFromCells(t *testing.T) {
	for text, expected := range map[string]string{
		"n,a\nx,1.234":                 "1.234",
		"n;a\nx;1,234":                 "1.234",
		"n;a\nx;1.234\ny;0,5":          "1234",
		"n;a\nx;1.234\ny;0.5":          "1.234",
		"n,a\nx,\"1,234\"\ny,0.5":      "1234",
		"n,a\nx,\"1,234\"":             "",
		"n\ta\nx\t1,234":               "",
		"n;a\nx;1.234":                 "",
		"n;a\nx;1,234\ny;0.5\nz;0,5\n": "",
	} {
		parsed, err := parseTable("f", text)
		if err != nil {
			t.Fatal(err)
		}
		actual, err := parsed.NormalizeNumber(parsed.Rows[0].Cells[1])
		if actual != expected || errors.Is(err, ErrAmbiguousNumber) != (expected == "") {
			t.Errorf("%q: got %q and error %v, expected %q", text, actual, err, expected)
		}
	}
}

func TestFindColumnNormalizesNames(t *testing.T) {
	header := []string{"Path", "Best Cost"}
	if FindColumn(header, "width", "best_cost") != 1 || FindColumn(header, "path") != 0 ||
		FindColumn(header, "cost") != -1 {
		t.Errorf("header %q: expected index 1 for best_cost, 0 for path and -1 for cost", header)
	}
}

func FuzzTable(f *testing.F) {
	f.Add("sep=;\ntitle\nn;a\nx;1.234,5\n")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseTable("f", text)
		if err != nil {
			return
		}
		for _, row := range parsed.Rows {
			if len(row.Cells) != len(parsed.Header) {
				t.Errorf("got row %q, expected the length of header %q", row.Cells, parsed.Header)
			}
			for _, cell := range row.Cells {
				if _, err := parsed.ParseFloat(cell); errors.Is(err, strconv.ErrSyntax) {
					t.Errorf("cell %q: got error %v, expected no syntax error", cell, err)
				}
			}
		}
	})
}

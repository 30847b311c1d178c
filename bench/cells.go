package bench

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/satchel/satchel/encode/wcnf"
)

func formatSeconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 6, 64) }

func toDuration(s float64) time.Duration { return time.Duration(math.Round(s*1e6)) * time.Microsecond }

func formatOptionalCost(units wcnf.Units, cost uint64, isPresent bool) string {
	if !isPresent {
		return ""
	}
	return units.Format(cost)
}

func getUnitsColumns() []string { return []string{"cost_offset", "cost_decimals", "cost_negated"} }

func formatUnits(u wcnf.Units) []string {
	return []string{strconv.FormatInt(u.Offset, 10), strconv.Itoa(u.Decimals), strconv.FormatBool(u.Negated)}
}

// cellParser parses the cells of one row, and keeps the first error.
type cellParser struct {
	units wcnf.Units // units of the row's costs
	err   error
}

func (p *cellParser) expect(ok bool, expected, cell string) {
	if !ok && p.err == nil {
		p.err = fmt.Errorf("expected %s, found %q", expected, cell)
	}
}

// parseUnits sets p.units from the cells of getUnitsColumns.
func (p *cellParser) parseUnits(cells []string) {
	const maxDecimals = 1000 // more than any instance has; it bounds the size of a converted cost
	offset, err := strconv.ParseInt(cells[0], 10, 64)
	p.expect(err == nil, "an integer", cells[0])
	decimals := p.parseUint(cells[1])
	p.expect(decimals <= maxDecimals, "a number of decimal places", cells[1])
	negated, err := strconv.ParseBool(cells[2])
	p.expect(err == nil, "true or false", cells[2])
	if p.err == nil {
		p.units = wcnf.Units{Offset: offset, Decimals: int(decimals), Negated: negated}
	}
}

func (p *cellParser) parseUint(cell string) uint64 {
	n, err := strconv.ParseUint(cell, 10, 64)
	p.expect(err == nil, "a non-negative integer", cell)
	return n
}

func (p *cellParser) parseCost(cell string) uint64 {
	if p.units == (wcnf.Units{}) {
		return p.parseUint(cell)
	}
	cost, err := p.units.Parse(cell)
	p.expect(err == nil, "a cost in the row's units", cell)
	return cost
}

func (p *cellParser) parseOptionalCost(cell string) (cost uint64, isPresent bool) {
	if cell == "" {
		return 0, false
	}
	return p.parseCost(cell), true
}

func (p *cellParser) parseSeconds(cell string) time.Duration {
	x, err := strconv.ParseFloat(cell, 64)
	p.expect(err == nil && x >= 0 && x < 9e9, "seconds", cell)
	return toDuration(x)
}

// parseReportedCost is units.Parse for a number from another program, which may have floating-point error.
func parseReportedCost(units wcnf.Units, text string) (uint64, error) {
	cost, err := units.Parse(text)
	if err == nil {
		return cost, nil
	}
	floor, _ := units.ParseBound(text)
	for _, cost := range []uint64{floor, floor + 1} {
		if units.Matches(text, cost) {
			return cost, nil
		}
	}
	return 0, err
}

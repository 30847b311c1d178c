package wcnf

import (
	"encoding/binary"
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
)

// scanPlainClauses is the fast path of the parser. It consumes buffered tokens that are "h", or up to eight digits with
// an optional minus sign, followed by one space or a line end. It stops before any other token and before any error,
// and leaves those to the general parser.
func (p *parser) scanPlainClauses() {
	const lookahead = 16 // a sign, one 8-byte load, and a line end
	buf, pos := p.Buf, p.Pos
	for pos+lookahead <= len(buf) {
		first := buf[pos]
		if !p.inClause {
			switch {
			case first == '\n':
				p.Line++
				pos++
				continue
			case p.header.plain && (first == '-' || first-'0' < 10):
				p.hard, p.weight = false, 1
			case first == 'h' && buf[pos+1] == ' ' && !p.header.plain:
				p.hard = true
				pos += 2
			default:
				weight, n := parseDigits(buf[pos:])
				if n == 0 || buf[pos+n] != ' ' {
					p.Pos = pos
					return
				}
				p.hard, p.weight = weight >= p.header.integerTop, weight
				pos += n + 1
			}
			p.inClause, p.startLine = true, p.Line
		}
		var ended bool
		p.lits, pos, ended = scanLiterals(p.lits, buf, pos, len(buf)-lookahead)
		if !ended || p.endClause() != nil { // a failed endClause changes nothing
			break
		}
		pos++
		if buf[pos] == ' ' || buf[pos] == '\r' && buf[pos+1] == '\n' {
			pos++
		}
	}
	p.Pos = pos
}

// scanLiterals appends the literals that start in buf[pos:last+1]. It returns the new position, and true if that
// position is at the clause's terminating 0.
func scanLiterals(lits []cnf.Lit, buf []byte, pos, last int) ([]cnf.Lit, int, bool) {
	for pos <= last && len(lits) < MaxLiterals {
		sign := 0
		if buf[pos] == '-' {
			sign = 1
		}
		value, n := parseDigits(buf[pos+sign:])
		after := buf[pos+sign+n]
		if value == 0 {
			return lits, pos, n == 1 && sign == 0 && (after == '\n' || after == ' ' || after == '\r')
		}
		if after != ' ' {
			break
		}
		lits = append(lits, cnf.Lit(2*value-2)|cnf.Lit(sign))
		pos += sign + n + 1
	}
	return lits, pos, false
}

// parseDigits returns the value and length of the decimal prefix of b, up to eight digits, using SWAR arithmetic.
func parseDigits(b []byte) (value uint64, n int) {
	x := binary.LittleEndian.Uint64(b) ^ 0x3030303030303030
	n = bits.TrailingZeros64((x|(x+0x0606060606060606))&0xf0f0f0f0f0f0f0f0) >> 3
	x <<= 64 - 8*uint(n)
	x = (x * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	x = (x * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return x * (10000<<32 + 1) >> 32, n
}

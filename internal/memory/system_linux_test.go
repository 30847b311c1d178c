package memory

import "testing"

const exampleMaps = `00400000-00b00000 r-xp 00000000 fe:00 12 /usr/bin/satchel
c000000000-c001000000 ---p 00000000 00:00 0
c001000000-c002800000 rw-p 00000000 00:00 0
c002800000-c004000000 ---p 00000000 00:00 0
7f0000000000-7f0002000000 ---p 00000000 00:00 0
`

func TestParseArenaRemainderFollowsAdjacentMappings(t *testing.T) {
	for address, expected := range map[uint64]uint64{0xc001000040: 24 * mebibyte, 0x400000: 0, 0x1000: 0} {
		if remainder := parseArenaRemainder(exampleMaps, address); remainder != expected {
			t.Errorf("address %#x: got remainder %d, expected %d", address, remainder, expected)
		}
	}
}

func FuzzParseArenaRemainder(f *testing.F) {
	f.Add(exampleMaps, uint64(0xc001000040))
	f.Fuzz(func(t *testing.T, maps string, address uint64) {
		if remainder := parseArenaRemainder(maps, address); remainder > arenaSize {
			t.Errorf("got remainder %d, expected at most one arena", remainder)
		}
	})
}

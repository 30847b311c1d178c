//go:build !purego

package sat

import (
	"unsafe"

	"github.com/satchel/satchel/encode/cnf"
)

// The assembly code depends on these sizes and offsets. An index other than 0 is a compile error.
var _ = [...]struct{}{
	[1]struct{}{}[unsafe.Sizeof(watchList{})-16],
	[1]struct{}{}[unsafe.Sizeof(varInfo{})-16],
	[1]struct{}{}[unsafe.Offsetof(varInfo{}.reason)-unsafe.Offsetof(varInfo{}.level)-4],
	[1]struct{}{}[unsafe.Offsetof(varInfo{}.marks)-unsafe.Offsetof(varInfo{}.pos)-4],
}

// propagateWatches is propagatePortable in assembly.
func propagateWatches(s *Solver, litLimit cnf.Lit) bool

// growWatchList increases the capacity for long watches of l.
//
//nolint:unused // called from propagateWatches
func growWatchList(s *Solver, l cnf.Lit) { s.watches.growLongWatches(l) }

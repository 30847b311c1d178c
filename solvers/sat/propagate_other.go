//go:build !amd64 || purego

package sat

import "github.com/satchel/satchel/encode/cnf"

func propagateWatches(s *Solver, litLimit cnf.Lit) bool { return s.propagatePortable(litLimit) }

package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// minGrowthBytes is the growth of a small heap between two collections, each of which has a fixed overhead.
	minGrowthBytes = 8 << 20
	// runtimeMinHeapBytes is the heap size that the Go runtime multiplies by the target percentage on a smaller heap.
	runtimeMinHeapBytes = 4 << 20
)

// TuneGC adapts the garbage collector's target percentage after each collection, unless GOGC is set. A large heap gets
// a low percentage: solver data has few pointers, so a collection is fast, and reallocated slices would otherwise
// double the peak memory. The percentage rises with the scannable fraction of the heap, which is high for a model with
// many constraints. It is at least 100 until the live heap has exceeded thresholdBytes.
func TuneGC(thresholdBytes uint64) {
	if os.Getenv("GOGC") == "" {
		updateGCPercent(thresholdBytes)
	}
}

func updateGCPercent(thresholdBytes uint64) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, scanned, percent := heap[0].Value.Uint64(), heap[1].Value.Uint64(), 100.0
	if live > thresholdBytes {
		scannableFraction := float64(scanned) / float64(live+minGrowthBytes)
		percent, thresholdBytes = min(max(400*scannableFraction-60, 3), 100), 0
	}
	debug.SetGCPercent(int(max(percent, 100*minGrowthBytes/float64(max(live, runtimeMinHeapBytes)))))
	runtime.AddCleanup(new([64]byte), updateGCPercent, thresholdBytes)
}

package memory

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
)

func readMappingLimits() mappings {
	read := func(resource int) uint64 {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil {
			return Unlimited
		}
		return min(limit.Cur, Unlimited)
	}
	return mappings{read(syscall.RLIMIT_AS), read(syscall.RLIMIT_DATA)}
}

// readStatm returns the mapped sizes that the kernel compares with the limits, and the resident anonymous
// memory. Without /proc it estimates them.
func readStatm() (mapped mappings, touched uint64) {
	text, _ := os.ReadFile("/proc/self/statm") // Sscan fails on empty text
	var total, resident, shared, data, skipped uint64
	if _, err := fmt.Sscan(string(text), &total, &resident, &shared, &skipped, &skipped, &data); err != nil {
		current := readUsage()
		heap := current.resident + current.released
		return mappings{runtimeAddressSpace + heap, runtimeData + heap}, current.resident
	}
	pageSize := uint64(os.Getpagesize())
	return mappings{total * pageSize, data * pageSize}, (resident - shared) * pageSize
}

func readMappings() mappings {
	mapped, _ := readStatm()
	return mapped
}

func readTouchedBytes() uint64 {
	_, touched := readStatm()
	return touched
}

// getHeapObject returns an object whose address locates the heap.
var getHeapObject = sync.OnceValue(func() *[64]byte { return new([64]byte) })

func readArenaRemainder() uint64 {
	text, _ := os.ReadFile("/proc/self/maps") // empty text gives 0
	return parseArenaRemainder(string(text), uint64(reflect.ValueOf(getHeapObject()).Pointer()))
}

// parseArenaRemainder follows the adjacent mappings of /proc/self/maps from the one that contains heapAddress. It
// returns the size of the last one if that is reserved, inaccessible and at most one arena, and otherwise 0.
func parseArenaRemainder(maps string, heapAddress uint64) (remainder uint64) {
	for line := range strings.Lines(maps) {
		var start, end uint64
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &permissions); err != nil || start > heapAddress {
			break
		}
		if heapAddress < end {
			heapAddress, remainder = end, 0
			if permissions == "---p" && end-start <= arenaSize {
				remainder = end - start
			}
		}
	}
	return remainder
}

func readAvailableBytes() uint64 {
	text, _ := os.ReadFile("/proc/meminfo") // Sscan fails on empty text
	_, remainder, _ := bytes.Cut(text, []byte("MemAvailable:"))
	var kibibytes uint64
	if _, err := fmt.Fscan(bytes.NewReader(remainder), &kibibytes); err != nil {
		return Unlimited
	}
	return kibibytes << 10
}

// RestartWithOneMallocArena executes the program again with MALLOC_ARENA_MAX=1, if it is a cgo build under an
// address-space limit. Otherwise glibc reserves 64 MiB for each thread, which can leave nothing for the Go
// heap. glibc reads the variable only at startup. Call it before any input is read.
func RestartWithOneMallocArena() {
	const variable = "MALLOC_ARENA_MAX"
	if readMappingLimits().addressSpace == Unlimited || os.Getenv(variable) != "" {
		return
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || !slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		return
	}
	if path, err := os.Executable(); err == nil {
		// The first definition takes precedence. After a failure the process continues with a smaller heap.
		_ = syscall.Exec(path, os.Args, append([]string{variable + "=1"}, os.Environ()...))
	}
}

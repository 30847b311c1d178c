package memory

import (
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// usage is the Go runtime's memory, in bytes.
type usage struct {
	resident  uint64 // mapped and not released; it includes pages that are allocated and not yet touched
	free      uint64 // the part of resident that holds no object
	released  uint64 // returned to the system, but still part of the address space
	allocated uint64 // cumulative
}

func readUsage() usage {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples)
	total, released := samples[0].Value.Uint64(), samples[2].Value.Uint64()
	return usage{total - released, samples[1].Value.Uint64(), released, samples[3].Value.Uint64()}
}

// mappings is a size, or a limit, for each of RLIMIT_AS and RLIMIT_DATA.
type mappings struct{ addressSpace, data uint64 }

// systemLimits are the limits that the operating system imposes on the process. Unset ones are Unlimited.
type systemLimits struct {
	resident uint64 // the minimum of the cgroup limit and physical memory
	mapped   mappings

	readMappings       func() mappings
	readArenaRemainder func() uint64 // the reserved and unused remainder of the heap's last arena
	readTouchedBytes   func() uint64 // the resident anonymous memory; nil unless a goroutine polls it
	readAvailableBytes func() uint64 // the physical memory that no process uses
}

// getResidentLimit reads the cgroup limit (v1 or v2, with its ancestors) and physical memory once.
var getResidentLimit = sync.OnceValue(func() uint64 {
	limit := Unlimited
	for _, read := range []func() (uint64, error){memlimit.FromCgroup, memlimit.FromSystem} {
		if size, err := read(); err == nil && size > 0 {
			limit = min(limit, size)
		}
	}
	return limit
})

func readSystemLimits() *systemLimits {
	return &systemLimits{
		resident: getResidentLimit(), mapped: readMappingLimits(),
		readMappings: readMappings, readArenaRemainder: readArenaRemainder, readAvailableBytes: readAvailableBytes,
	}
}

const (
	// arenaSize is the unit in which the Go runtime reserves address space for its heap on 64-bit systems.
	arenaSize = 64 << 20
	// threadReserve is for the stacks of new threads, which take 8 MiB each in a cgo build, and runtime metadata.
	threadReserve = 16 << 20
	// runtimeAddressSpace is the approximate address space that a Go process reserves before main starts.
	runtimeAddressSpace = 1200 << 20
	// runtimeData is the approximate writable part of runtimeAddressSpace.
	runtimeData = 64 << 20
	// startupBytes is the usage up to which only the resident limit applies, so that the process can start.
	startupBytes = 16 << 20
)

// margins are the parts of the limits that stay unused.
type margins struct {
	// residentPercent is the percentage of a resident limit left for allocations until the search has stopped.
	residentPercent uint64
	// mappedPercent is the percentage of the memory in use left for unchecked allocations under RLIMIT_AS or
	// RLIMIT_DATA. Their size is proportional to the existing data, and a failed mapping is fatal.
	mappedPercent int64
	// reserved is the bytes that are reserved for building the answer.
	reserved uint64
}

// computeBudget estimates how much memory a search can use under these limits, without a measurement.
func (s *systemLimits) computeBudget() uint64 {
	budget := s.resident
	if limit := s.mapped.addressSpace; limit < Unlimited {
		budget = min(budget, max(limit/8, (limit-min(limit, runtimeAddressSpace))/3*2))
	}
	if limit := s.mapped.data; limit < Unlimited {
		budget = min(budget, max(limit/8, (limit-min(limit, runtimeData))/3*2))
	}
	return budget
}

// computeHeadroom returns how many bytes the process may still allocate after an allocation of size bytes.
// It is negative if the allocation exceeds a limit minus its margin. limit is an additional limit on resident memory.
func (s *systemLimits) computeHeadroom(current usage, limit, size uint64, margin margins) int64 {
	required := int64(size + margin.reserved)
	headroom := int64(min(limit, s.resident)/100*(100-margin.residentPercent)) - int64(current.resident) - required
	if headroom < 0 && s.readTouchedBytes != nil {
		// Unused capacity needs no physical memory, and polling detects when it is filled, so a quarter of it is a
		// sufficient margin. A slice that doubles immediately touches half of its new size.
		untouched := current.resident - min(current.resident, s.readTouchedBytes()) + size/2
		headroom += int64(untouched / 4 * 3)
	}
	if current.resident+size > arenaSize { // other processes may use most of the physical memory
		headroom = min(headroom, int64(s.readAvailableBytes())-int64(current.resident/10)-required)
	}
	if min(s.mapped.addressSpace, s.mapped.data) == Unlimited {
		return headroom
	}
	mapped := s.readMappings()
	// The runtime's metadata grow with the heap, by under 1/64 of it.
	computeRemaining := func(limit, used uint64) int64 { return max(0, int64(limit)-int64(used)-threadReserve) / 64 * 63 }
	unmapped := computeRemaining(s.mapped.addressSpace, mapped.addressSpace) / arenaSize * arenaSize
	// An allocation that exceeds the remainder of the last arena reserves its whole size again.
	largest := unmapped
	if unmapped < int64(current.resident)+arenaSize {
		rest := int64(s.readArenaRemainder())
		unmapped, largest = unmapped+rest, max(largest, rest)
	}
	unmapped = min(unmapped, computeRemaining(s.mapped.data, mapped.data))
	// The heap is never unmapped. Its unused part is fragmented, so only half of that counts, and no
	// large allocation can rely on it.
	unused, inUse := int64(current.free+current.released), int64(current.resident-current.free)
	if int64(size) > min(unmapped, largest) && int64(size) > unused/8 {
		return -1
	}
	mappedHeadroom := unmapped + unused/2 - inUse*margin.mappedPercent/100 - required
	return min(headroom, max(mappedHeadroom, startupBytes-inUse-int64(size)))
}

package memory

import "syscall"

const hugePageSize = 2 << 20

// RequestHugePages asks the kernel to back a large allocation with transparent huge pages, which the Go runtime does
// not request. Random access to large slices then causes fewer page faults and TLB misses.
func RequestHugePages(address, size uintptr) {
	const minSize = 512 << 10
	if size >= minSize {
		start, end := address&^(hugePageSize-1), (address+size+hugePageSize-1)&^(hugePageSize-1)
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE) // only a hint
	}
}

// ReleasePages returns the huge pages that lie wholly inside a range to the kernel. They then read as zeros.
func ReleasePages(address, size uintptr) {
	if start, end := (address+hugePageSize-1)&^(hugePageSize-1), (address+size)&^(hugePageSize-1); start < end {
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_DONTNEED) // only a hint
	}
}

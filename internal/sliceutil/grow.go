// Package sliceutil allocates, grows and sorts large slices.
package sliceutil

import (
	"runtime"
	"unsafe"

	"github.com/satchel/satchel/internal/memory"
)

// Make is make([]T, length, capacity) with memory.GuardAllocation and memory.RequestHugePages.
func Make[T any](length, capacity int) []T {
	var element T
	size := uintptr(capacity) * unsafe.Sizeof(element)
	memory.GuardAllocation(uint64(size))
	s := make([]T, length, capacity)
	memory.RequestHugePages(uintptr(unsafe.Pointer(unsafe.SliceData(s))), size)
	return s
}

// Reserve returns s with capacity for n more elements. It doubles the capacity where append would add 25%, so a large
// slice is copied less often, and it does not touch the new pages.
func Reserve[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return growCapacity(s, n)
}

func growCapacity[T any](s []T, n int) []T {
	t := Make[T](len(s), max(len(s)+n, 2*cap(s)))
	// A single large copy cannot be preempted, and would block the garbage collector and cancellation.
	const chunkLength = 1 << 18
	for i := 0; i < len(s); i += chunkLength {
		copyChunk(t[i:], s[i:min(i+chunkLength, len(s))])
	}
	return t
}

// copyChunk is not inlined, so that each call is a preemption point.
//
//go:noinline
func copyChunk[T any](to, from []T) { copy(to, from) }

// ReleaseUnused returns the pages of the unused capacity of s to the system. Their elements become undefined.
func ReleaseUnused[T ~uint32](s []T) {
	unused := s[len(s):cap(s)]
	memory.ReleasePages(uintptr(unsafe.Pointer(unsafe.SliceData(unused))), 4*uintptr(len(unused)))
	runtime.KeepAlive(s)
}

// Extend returns s with length at least n. New elements are zero, and newly allocated pages stay untouched.
func Extend[T any](s []T, n int) []T {
	oldLength := len(s)
	switch {
	case n <= oldLength:
		return s
	case n > cap(s): // the extra capacity avoids a copy when a few elements follow
		return growCapacity(s, n-oldLength+n/8)[:n]
	}
	clear(s[oldLength:n])
	return s[:n]
}

// Resize is Extend with new elements that equal fill.
func Resize[T any](s []T, n int, fill T) []T {
	oldLength := len(s)
	s = Extend(s, n)
	for i := oldLength; i < n; i++ {
		s[i] = fill
	}
	return s
}

//go:build !linux

package memory

// RequestHugePages does nothing on this system.
func RequestHugePages(_, _ uintptr) {}

// ReleasePages does nothing on this system.
func ReleasePages(_, _ uintptr) {}

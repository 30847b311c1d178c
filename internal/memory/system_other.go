//go:build !linux

package memory

func readMappingLimits() mappings { return mappings{Unlimited, Unlimited} }

func readMappings() mappings { return mappings{} }

func readTouchedBytes() uint64 { return Unlimited }

func readArenaRemainder() uint64 { return 0 }

func readAvailableBytes() uint64 { return Unlimited }

// RestartWithOneMallocArena does nothing on this system.
func RestartWithOneMallocArena() {}

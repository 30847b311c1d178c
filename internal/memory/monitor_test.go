package memory

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"testing"
)

const mebibyte = 1 << 20

func newFakeLimits(resident uint64, limits, mapped mappings, available uint64) *systemLimits {
	return &systemLimits{
		resident: resident, mapped: limits,
		readMappings:       func() mappings { return mapped },
		readArenaRemainder: func() uint64 { return 0 },
		readAvailableBytes: func() uint64 { return available },
	}
}

func TestHeadroomUnderEachLimit(t *testing.T) {
	none, mapped := mappings{Unlimited, Unlimited}, mappings{1600 * mebibyte, 400 * mebibyte}
	withMappingLimits := func(addressSpace, data uint64) *systemLimits {
		return newFakeLimits(Unlimited, mappings{addressSpace, data}, mapped, Unlimited)
	}
	for _, c := range []struct {
		name        string
		system      *systemLimits
		limit, size uint64
		expectedFit bool
	}{
		{"no limit", withMappingLimits(Unlimited, Unlimited), Unlimited, 1 << 40, true},
		{"below the option", withMappingLimits(Unlimited, Unlimited), 340 * mebibyte, 0, true},
		{"near the option", withMappingLimits(Unlimited, Unlimited), 330 * mebibyte, 0, false},
		{"option above the cgroup limit", newFakeLimits(330*mebibyte, none, mapped, Unlimited), 1 << 40, 0, false},
		{"little available memory", newFakeLimits(Unlimited, none, mapped, 20*mebibyte), Unlimited, 0, false},
		{"below RLIMIT_AS", withMappingLimits(1900*mebibyte, Unlimited), Unlimited, 0, true},
		{"near RLIMIT_AS", withMappingLimits(1700*mebibyte, Unlimited), Unlimited, 0, false},
		{"allocation past RLIMIT_AS", withMappingLimits(1900*mebibyte, Unlimited), Unlimited, 290 * mebibyte, false},
		{"below RLIMIT_DATA", withMappingLimits(Unlimited, 600*mebibyte), Unlimited, 0, true},
		{"near RLIMIT_DATA", withMappingLimits(Unlimited, 480*mebibyte), Unlimited, 0, false},
	} {
		headroom := c.system.computeHeadroom(usage{resident: 300 * mebibyte}, c.limit, c.size, margins{10, 33, 0})
		if (headroom >= 0) != c.expectedFit {
			t.Errorf("%s: got headroom %d, expected fit: %v", c.name, headroom, c.expectedFit)
		}
	}
}

func TestGarbageDoesNotExceedTheLimit(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ctx, release := WithLimit(t.Context(), 128*mebibyte)
	defer release()
	data := make([]byte, 100*mebibyte)
	runtime.KeepAlive(data)
	GetMonitor(ctx).RequireBytes(50 * mebibyte)
	if ctx.Err() != nil {
		t.Fatalf("garbage cancelled the context: %v", context.Cause(ctx))
	}
	data = make([]byte, 100*mebibyte)
	GetMonitor(ctx).RequireBytes(50 * mebibyte)
	runtime.KeepAlive(data)
	if !errors.Is(context.Cause(ctx), ErrLimit) {
		t.Errorf("got cause %v, expected ErrLimit", context.Cause(ctx))
	}
}

func TestNestedLimitsOnlyLowerTheBudget(t *testing.T) {
	outer, release := WithLimit(t.Context(), 1<<30)
	defer release()
	for limit, expected := range map[uint64]uint64{0: 1 << 30, 1 << 31: 1 << 30, 1 << 29: 1 << 29} {
		inner, release := WithLimit(outer, limit)
		if budget := GetBudget(inner); budget != expected {
			t.Errorf("limit %d: got budget %d, expected %d", limit, budget, expected)
		}
		release()
	}
	if outer.Err() != nil {
		t.Error("releasing an inner limit cancelled the outer context")
	}
}

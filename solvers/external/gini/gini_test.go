package gini_test

import (
	"context"
	"testing"

	"go.uber.org/goleak"

	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEncodingStopsWithTheClock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	sink := sat.FreezingSink{Interface: gini.New(work.NewClock(ctx), 0)}
	cancel()
	if !sink.IsStopped() {
		t.Error("got IsStopped false after cancellation, expected true")
	}
}

func TestConformance(t *testing.T) { sattest.Run(t, gini.New) }

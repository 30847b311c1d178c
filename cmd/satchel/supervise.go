package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/memory"
)

const (
	reportInterval = 50 * time.Millisecond
	// stopGracePeriod is the timeout for a cancelled search to return. After it, the latest progress report is
	// the answer, since a blocking read or a large copy cannot be interrupted.
	stopGracePeriod = 50 * time.Millisecond
)

// superviseSearch runs search on a new goroutine, and calls show with its latest progress every reportInterval. If
// search does not return within stopGracePeriod + extraGrace of the cancellation of ctx, resultFromProgress builds the
// answer.
func superviseSearch[Progress, Answer any](
	ctx context.Context, extraGrace time.Duration, search func(onProgress func(Progress)) (Answer, error),
	show func(Progress) error, resultFromProgress func(Progress) (Answer, error),
) (none Answer, err error) {
	var latest atomic.Pointer[Progress]
	latest.Store(new(Progress))
	var answer Answer
	finished := make(chan error, 1)
	go func() {
		disableGuard := memory.EnableGuard()
		var err error
		answer, err = search(func(p Progress) { latest.Store(&p) })
		disableGuard()
		finished <- err
	}()

	ticker := time.NewTicker(reportInterval)
	defer ticker.Stop()
	var graceExpired <-chan time.Time
	for stopped := ctx.Done(); ; {
		select {
		case err := <-finished:
			return answer, err
		case <-stopped:
			if errors.Is(context.Cause(ctx), memory.ErrLimit) { // waiting would let resident memory grow
				return resultFromProgress(*latest.Load())
			}
			stopped, graceExpired = nil, time.After(stopGracePeriod+extraGrace)
		case <-graceExpired:
			return resultFromProgress(*latest.Load())
		case <-ticker.C:
			if err := show(*latest.Load()); err != nil {
				return none, err
			}
		}
	}
}

// runUntilCancelled returns the result of step, or the cause of ctx if step exceeds stopGracePeriod.
func runUntilCancelled[T any](ctx context.Context, step func() (T, error)) (T, error) {
	return superviseSearch(ctx, 0,
		func(func(struct{})) (T, error) { return step() },
		func(struct{}) error { return nil },
		func(struct{}) (none T, err error) { return none, context.Cause(ctx) })
}

// action is the type of cobra.Command.RunE.
type action = func(*cobra.Command, []string) error

// makeInterruptible returns an action that returns on a stop signal even if run is blocked. run must need no cleanup.
func makeInterruptible(run action) action {
	return func(cmd *cobra.Command, args []string) error {
		_, err := runUntilCancelled(cmd.Context(), func() (any, error) { return nil, run(cmd, args) })
		if errors.Is(err, context.Canceled) {
			return context.Cause(cmd.Context())
		}
		return err
	}
}

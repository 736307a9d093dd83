// Package parallel runs numbered tasks on a fixed set of workers.
package parallel

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each runs tasks 0 to n-1, started in that order, on at most workers
// goroutines. The first error, which it returns, cancels the tasks' context.
func Each(ctx context.Context, workers, n int, run func(ctx context.Context, worker, task int) error) error {
	if n == 1 {
		return run(ctx, 0, 0)
	}
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(workers, n) {
		group.Go(func() error {
			for ctx.Err() == nil {
				task := int(next.Add(1)) - 1
				if task >= n {
					return nil
				}
				if err := run(ctx, worker, task); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

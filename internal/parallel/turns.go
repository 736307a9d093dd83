package parallel

import (
	"context"
	"sync"
)

// Turns lets workers write their pieces of a sequence only in its order.
type Turns struct {
	changed *sync.Cond
	written int
}

// NewTurns returns turns that start at 0.
func NewTurns() *Turns { return &Turns{changed: sync.NewCond(new(sync.Mutex))} }

// Take waits until all items before start are written, and then writes so many more.
func (t *Turns) Take(ctx context.Context, start, items int, write func() error) error {
	defer context.AfterFunc(ctx, func() { t.advance(0) })()
	t.changed.L.Lock()
	for t.written != start && ctx.Err() == nil {
		t.changed.Wait()
	}
	t.changed.L.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	t.advance(items)
	return nil
}

func (t *Turns) advance(items int) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	t.written += items
	t.changed.Broadcast()
}

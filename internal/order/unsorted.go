package order

import (
	"context"
	"sync"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Unsorted is a Sorter's stand-in that writes rows as they come.
type Unsorted struct {
	limit   int
	newSink func() Sink
	sinks   []Sink

	counting, flushing sync.Mutex
	rows               int
}

// NewUnsorted uses the Limit and Workers of config.
func NewUnsorted(config Config, newSink func() Sink) *Unsorted {
	return &Unsorted{limit: config.Limit, newSink: newSink, sinks: make([]Sink, config.Workers)}
}

// Add writes the rows of flat columns.
func (u *Unsorted) Add(worker int, columns []*vector.Vector) error {
	n := u.admit(columns[0].Len())
	if n == 0 {
		return nil
	}
	if n < columns[0].Len() {
		columns = vector.TakeAll(nil, columns, vector.Span(nil, 0, n))
	}
	if u.sinks[worker] == nil {
		u.sinks[worker] = u.newSink()
	}
	if err := u.sinks[worker].Encode(columns); err != nil {
		return err
	}
	u.flushing.Lock()
	defer u.flushing.Unlock()
	return u.sinks[worker].Flush()
}

// admit returns how many of n more rows are within the limit.
func (u *Unsorted) admit(n int) int {
	u.counting.Lock()
	defer u.counting.Unlock()
	if u.limit >= 0 {
		n = min(n, u.limit-u.rows)
	}
	u.rows += n
	return n
}

// Finish returns how many rows were written.
func (u *Unsorted) Finish(context.Context) (int, error) { return u.rows, nil }

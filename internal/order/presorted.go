package order

import (
	"context"

	"github.com/groupby-dev/groupby/internal/vector"
)

// Presorted is a Sorter's stand-in for rows that are in order already. A worker
// adds the rows of one piece, encodes them, and flushes them in its turn.
type Presorted struct {
	newSink func() Sink
	pieces  []piece
	written int
}

type piece struct {
	held rows
	sink Sink
}

// NewPresorted returns a stand-in that will write to a Sink for each worker.
func NewPresorted(workers int, newSink func() Sink) *Presorted {
	return &Presorted{newSink: newSink, pieces: make([]piece, workers)}
}

// Add copies the rows of flat columns to the end of the worker's piece.
func (p *Presorted) Add(worker int, columns []*vector.Vector) error {
	p.pieces[worker].held.append(columns)
	return nil
}

// Encode formats the worker's piece.
func (p *Presorted) Encode(worker int) error {
	own := &p.pieces[worker]
	if own.sink == nil {
		own.sink = p.newSink()
	}
	return own.sink.Encode(own.held)
}

// Flush writes the worker's piece. Calls must not overlap.
func (p *Presorted) Flush(worker int) error {
	own := &p.pieces[worker]
	defer own.held.clear()
	p.written += own.held.len()
	return own.sink.Flush()
}

// Finish returns how many rows were written.
func (p *Presorted) Finish(context.Context) (int, error) { return p.written, nil }

package strategy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/parallel"
)

// A piece of an ascent is folded, finalized and formatted in cache.
const ascentRows, ascentBytes = 1 << 12, 256 << 10

// InOrder implements Sequencer.
func (a *ascent) InOrder() bool {
	if a.pieces == nil && !a.ended.Load() {
		a.pieces = a.cut()
		a.ended.Store(true)
	}
	return a.pieces != nil
}

// cut puts the stretches in order and divides them into pieces that share no
// key. It returns none if the workers' keys interleave, or if a piece would not
// fit in memory.
func (a *ascent) cut() (pieces [][]stretch) {
	var all []stretch
	var model *climber
	for _, c := range a.climbers {
		if c == nil || len(c.stretches) == 0 {
			continue
		}
		if model = cmp.Or(model, c); !slices.Equal(c.terms, model.terms) {
			return nil
		}
		all = append(all, c.stretches...)
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Or(bytes.Compare(a.first, b.first), bytes.Compare(a.last, b.last)) })
	start, rows, size := 0, 0, 0
	for i, s := range all {
		rows, size = rows+s.rows, size+int(s.end-s.start)
		order := -1
		if i+1 < len(all) {
			order = bytes.Compare(s.last, all[i+1].first)
		}
		if order > 0 || size > a.config.WorkerBytes/16 {
			return nil
		}
		if full := rows >= cmp.Or(a.config.TableGroups, ascentRows) || size >= ascentBytes; order < 0 && full || i+1 == len(all) {
			pieces, start, rows, size = append(pieces, all[start:i+1]), i+1, 0, 0
		}
	}
	return pieces
}

// FinishInOrder implements Sequencer. With no commit, nobody waits for a turn.
func (a *ascent) FinishInOrder(ctx context.Context, emit Emit, commit func(worker int) error) error {
	defer a.release()
	turns := parallel.NewTurns()
	return parallel.Each(ctx, len(a.climbers), len(a.pieces), func(ctx context.Context, worker, piece int) error {
		c := a.climber(worker)
		c.table.Reset()
		for _, s := range a.pieces[piece] {
			if err := c.read(s, c.table.Fold); err != nil {
				return err
			}
		}
		if err := emit(worker, c.table); err != nil || commit == nil {
			return err
		}
		return turns.Take(ctx, piece, 1, func() error { return commit(worker) })
	})
}

// replay hands add all that was kept.
func (a *ascent) replay(ctx context.Context, add func(worker int, batch *Batch) error) error {
	if !slices.ContainsFunc(a.climbers, func(c *climber) bool { return c != nil && len(c.stretches) > 0 }) {
		return nil
	}
	defer a.release()
	return parallel.Each(ctx, len(a.climbers), len(a.climbers), func(ctx context.Context, _, worker int) error {
		c := a.climber(worker)
		for _, s := range c.stretches {
			if err := c.read(s, func(batch *Batch) error { return errors.Join(ctx.Err(), add(worker, batch)) }); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *climber) read(s stretch, visit func(*Batch) error) error {
	return c.reader.Between(s.queue, s.start, s.end, func(packed []byte) error {
		feed, columns := c.decoder.Decode(packed)
		c.batch.SetRows(s.rows, columns[:s.keys], aggregate.Feed(feed), columns[s.keys:])
		return visit(&c.batch)
	})
}

func (a *ascent) release() {
	for _, c := range a.climbers {
		if c != nil {
			c.queue.Release()
			c.stretches, c.batches, c.groups, c.listed = c.stretches[:0], 0, 0, 0
		}
	}
}

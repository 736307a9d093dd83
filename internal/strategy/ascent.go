package strategy

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// ascent keeps the batches of an input that is sorted by key, as exports by
// identifier or by time often are. Each run of equal keys is folded and packed,
// and the blocks are later read back in order, with no hash table and no sort.
// The first batch that does not fit ends the ascent, and what was kept is then
// replayed like any other input.
type ascent struct {
	config   *Config
	climbers []*climber
	ended    atomic.Bool
	// pieces is nil until InOrder has found the stretches to be in order.
	pieces [][]stretch
}

// stretch is one block in a climber's queue.
type stretch struct {
	queue       *spill.Queue
	start, end  int64
	rows, keys  int    // keys is how many of the columns
	first, last []byte // sort keys
}

// stretchBytes is about what a stretch takes in its two lists.
const stretchBytes = 256

// After firstBatches, an ascent needs so many groups a batch. Fewer are as well
// off in a table, whose memory does not grow with the rows.
const firstBatches, leastGroups = 8, 32

// climber is one worker's part of an ascent. Its keys never go down.
type climber struct {
	terms           []collate.Term
	queue           *spill.Queue
	stretches       []stretch
	batches, groups int
	listed          int // bytes that the stretches take outside the queue

	runs                key.Runs
	keys                collate.Sorter
	taken, flat, firsts []*vector.Vector
	one, state          []*vector.Vector
	rows                []uint32
	encoder             block.Encoder

	table   *Table
	reader  spill.Reader
	decoder block.Decoder
	batch   Batch
}

func newAscent(config *Config) *ascent {
	a := &ascent{config: config, climbers: make([]*climber, config.Workers)}
	a.reset()
	return a
}

func (a *ascent) reset() {
	a.ended.Store(a.config.Exporting) // states are stored by bucket
	a.pieces = nil
	a.release()
}

func (a *ascent) climber(worker int) *climber {
	if a.climbers[worker] == nil {
		a.climbers[worker] = &climber{queue: a.config.Pool.NewQueue(), table: NewTable(a.config, new(index.Runs))}
	}
	return a.climbers[worker]
}

// keep takes a batch and reports true, unless the ascent has ended or now does.
func (a *ascent) keep(worker int, batch *Batch) (bool, error) {
	if a.ended.Load() {
		return false, nil
	}
	c := a.climber(worker)
	few := c.batches > firstBatches && c.groups < leastGroups*c.batches && a.config.TableGroups == 0
	if few || c.listed > a.config.WorkerBytes/4 || batch.Keys != nil || len(batch.KeyColumns) == 0 || batch.Rows == 0 || !c.continues(batch) {
		a.ended.Store(true)
		return false, nil
	}
	return true, c.store(batch)
}

// continues sets firsts to the batch's keys, or to one of each run, and reports
// whether they go on upwards from the last that was stored.
func (c *climber) continues(batch *Batch) bool {
	columns := batch.KeyColumns
	if c.runs.Find(columns, batch.Rows) {
		c.taken = vector.TakeAll(c.taken, columns, c.runs.Starts)
		columns = c.taken
	}
	c.flat, c.firsts = vector.Resized(c.flat, len(columns)), c.firsts[:0]
	for i, column := range columns {
		c.firsts = append(c.firsts, column.Flat(c.flat[i]))
		if len(c.terms) == i {
			c.terms = append(c.terms, collate.Term{Column: i, Type: c.firsts[i].Type})
		}
		// A float's sort key depends on its layout.
		if kind := c.terms[i].Type; kind != c.firsts[i].Type || kind.IsFloat() {
			return false
		}
	}
	if len(c.stretches) > 0 && bytes.Compare(c.stretches[len(c.stretches)-1].last, c.sortKey(0)) > 0 {
		return false
	}
	return c.keys.Ascending(c.terms, c.firsts)
}

func (c *climber) sortKey(row int) []byte {
	c.one = vector.TakeAll(c.one, c.firsts, []uint32{uint32(row)})
	c.keys.Encode(c.terms, c.one, 1)
	return slices.Clone(c.keys.Key(0))
}

// store packs the first key by itself: it may go on from another worker's
// batch, and a piece can end only where a stretch does.
func (c *climber) store(batch *Batch) error {
	groups, feed, values := c.firsts[0].Len(), batch.Feed, batch.Columns
	if groups < batch.Rows {
		c.table.Reset()
		c.table.Set.Resize(groups)
		if err := c.table.Set.Fold(feed, c.runs.Of, values); err != nil {
			return err
		}
		c.rows = vector.Span(c.rows, 0, groups)
		c.state = c.table.Set.Export(c.rows, c.state)
		feed, values = aggregate.States, c.state
	}
	c.batches, c.groups = c.batches+1, c.groups+groups
	columns := slices.Concat(c.firsts, values)
	for start, end := 0, 1; start < groups; start, end = end, groups {
		kept := stretch{queue: c.queue, start: c.queue.Size(), rows: end - start, keys: len(c.firsts), first: c.sortKey(start), last: c.sortKey(end - 1)}
		c.rows = vector.Span(c.rows, start, end)
		if _, err := c.queue.Add(c.encoder.Encode(int(feed), columns, c.rows)); err != nil {
			return err
		}
		kept.end = c.queue.Size()
		c.stretches, c.listed = append(c.stretches, kept), c.listed+stretchBytes+len(kept.first)+len(kept.last)
	}
	return nil
}

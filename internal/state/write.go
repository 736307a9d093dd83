package state

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/vector"
)

const (
	// A frame is written once its columns have so many bytes. Larger ones would
	// cost an ordered merge memory; smaller ones, with many buckets, save memory
	// here but let the schema and the head show.
	largestFrame, smallestFrame = 256 << 10, 4 << 10
	// sliceRows is the most groups exported at once.
	sliceRows = 4096
	// worthCompressing is where the bytes saved repay setting up the compressor.
	worthCompressing = 4 << 10
)

var errHugeGroup = errors.New("one group's unfinished aggregates are over the 2 GiB that a state can hold for it; " +
	"use approx_median and approx_pNN rather than the exact ones")

// Contents is what a state is written from.
type Contents struct {
	Query Query
	Runs  []Run
	Job   *engine.Job
	// Grouping was made for exporting. Write ends it.
	Grouping *engine.Grouping
}

// Write saves the groups as one state for each output, with no key in two of them.
func (c Contents) Write(ctx context.Context, outputs []io.Writer) error {
	states, err := c.writeHeaders(outputs)
	if err != nil {
		return err
	}
	sections := sectionsOf(c.Job, c.Grouping)
	framers := make([]framer, sections[0].Workers)
	for i := range framers {
		framers[i].states = states
	}
	err = c.Grouping.Export(ctx, func(worker, section int, table *strategy.Table) error {
		return framers[worker].add(sections[section], table)
	})
	if err != nil {
		return err
	}
	err = parallel.Each(ctx, len(framers), len(framers), func(_ context.Context, _, i int) error { return framers[i].flushAll() })
	for i := 0; i < len(states) && err == nil; i++ {
		err = states[i].write(head{kind: trailerFrame}, nil)
	}
	return err
}

func (c Contents) writeHeaders(outputs []io.Writer) (states []*frameWriter, err error) {
	h := newHeader(c.Query, c.Job, c.Grouping.Observed())
	h.Runs = slices.Clone(c.Runs)
	if len(outputs) > 1 && slices.ContainsFunc(c.Runs, func(r Run) bool { return !r.Buckets.isAll() }) {
		return nil, errors.New("--buckets cannot divide states that hold only some buckets already")
	}
	for bucket, output := range outputs {
		for i := 0; i < len(h.Runs) && len(outputs) > 1; i++ {
			h.Runs[i].Buckets = Buckets{Held: []int{bucket}, Of: len(outputs)}
		}
		payload, err := json.Marshal(h)
		if err != nil {
			return nil, err
		}
		states = append(states, newFrameWriter(output))
		if err := states[bucket].write(head{kind: headerFrame}, payload); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// framer makes one worker's tables into frames.
type framer struct {
	states []*frameWriter
	drafts []draft // one for each state

	positions vector.Vector
	sorter    collate.Sorter
	owners    key.Batch
	selected  strategy.Selection
	columns   []*vector.Vector
	writer    columnWriter
	packed    []byte
}

// draft is a frame that is not full yet. It may span several tables, or a
// table divided among many states would make frames of a few groups each.
type draft struct {
	*section
	columns     []*vector.Vector
	first, last uint32
	size        int
	ids         []uint32 // of the table at hand
}

func (f *framer) add(s *section, table *strategy.Table) error {
	if f.drafts == nil {
		f.drafts = make([]draft, len(f.states))
	}
	if err := f.divide(s, table); err != nil {
		return err
	}
	step := min(max(table.Len()/(table.Size()/largestFrame+1), 1), sliceRows)
	for bucket := range f.drafts {
		for ids := range slices.Chunk(f.drafts[bucket].ids, step) {
			batch := f.selected.Export(table, ids)
			table.Set.Save(ids, batch.Columns)
			if err := f.extend(bucket, s, batch); err != nil {
				return err
			}
		}
		f.drafts[bucket].ids = f.drafts[bucket].ids[:0]
	}
	return nil
}

// divide hands each draft the numbers of its groups, in order. Groups whose
// rows have all been subtracted are left out.
func (f *framer) divide(s *section, table *strategy.Table) error {
	hashes, rows := table.Keys().Hashes, table.Set.Rows()
	f.positions.Make(vector.Integer, vector.Ints, 0, len(hashes))
	for id, hash := range hashes {
		if rows[id] < 0 {
			return aggregate.ErrNegativeCount
		}
		f.positions.Ints[id] = int64(position(hash))
	}
	if s.number > 0 && len(f.states) > 1 {
		f.owners.SetLeadingParts(table.Keys())
		hashes = f.owners.Hashes
	}
	for _, id := range f.sorter.Order([]collate.Term{{Type: vector.Integer}}, []*vector.Vector{&f.positions}) {
		if rows[id] > 0 {
			d := &f.drafts[key.Owner(hashes[id], len(f.drafts))]
			d.ids = append(d.ids, id)
		}
	}
	return nil
}

// extend adds sorted groups to a bucket's draft.
func (f *framer) extend(bucket int, s *section, batch *strategy.Batch) error {
	if err := s.Plan.CheckCounts(batch.Columns); err != nil {
		return err
	}
	f.columns = append(f.columns[:0], &batch.Keys.Vector)
	size := 16 * batch.Rows
	for _, view := range batch.Keys.Views { // their Data is the whole table's
		size += view.Len()
	}
	for _, accumulator := range s.saved {
		f.columns, size = append(f.columns, batch.Columns[accumulator]), size+batch.Columns[accumulator].Size()
	}
	if size > maxPayload-maxInflated {
		return errHugeGroup
	}
	d, first := &f.drafts[bucket], position(batch.Keys.Hashes[0])
	if d.size > 0 && (d.section != s || first < d.last || !slices.EqualFunc(d.columns, f.columns, (*vector.Vector).SameShape)) {
		if err := f.flush(bucket); err != nil {
			return err
		}
	}
	if d.size == 0 {
		d.section, d.first = s, first
	}
	d.columns = vector.AppendAll(d.columns, f.columns)
	d.last, d.size = position(batch.Keys.Hashes[batch.Rows-1]), d.size+size
	if d.size < min(max(s.WorkerBytes/8/len(f.drafts), smallestFrame), largestFrame) {
		return nil
	}
	return f.flush(bucket)
}

func (f *framer) flush(bucket int) error {
	d := &f.drafts[bucket]
	payload, err := f.writer.encode(d.names, d.columns)
	if err != nil {
		return err
	}
	d.size = 0
	for _, column := range d.columns {
		column.Reset(vector.Text, vector.Views, 0)
	}
	h := head{kind: groupsFrame, section: uint16(d.number), first: d.first, last: d.last}
	if len(payload) >= worthCompressing && len(payload) <= maxInflated {
		if f.packed = compressor().EncodeAll(payload, f.packed[:0]); len(f.packed) < len(payload) {
			h.codec, payload = zstandard, f.packed
		}
	}
	return f.states[bucket].write(h, payload)
}

func (f *framer) flushAll() error {
	for bucket := range f.drafts {
		if f.drafts[bucket].size == 0 {
			continue
		}
		if err := f.flush(bucket); err != nil {
			return err
		}
	}
	return nil
}

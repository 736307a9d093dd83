package join

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/dustin/go-humanize"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// memoryShare is the part of the run's memory that tables may take while there
// is another way, and also the part in which partitions may wait. The rest is
// the grouping's, and room for a table to grow.
const memoryShare = 5

// A run is one Scan of a Join.
type run struct {
	*Join
	*layout
	request scan.Request
	pool    *spill.Pool

	// The joined file goes to one of these two.
	whole   *table
	shuffle *shuffle
	// blanks has the shape of each payload column, for tables with no rows.
	blanks []*vector.Vector
	// repeated is the least key that the joined file has twice, or nil.
	repeated []byte
}

func (j *Join) newRun(request scan.Request) (*run, error) {
	l, err := j.newLayout(request)
	if err != nil {
		return nil, err
	}
	r := &run{Join: j, layout: l, request: request, pool: spill.NewPool(j.options.Memory/memoryShare, j.options.TempDir)}
	for _, column := range l.payload {
		r.blanks = append(r.blanks, newBlank(column))
	}
	j.stats = Stats{Plan: j.options.Plan}
	if partitioned := r.stats.Plan == Shuffle || r.stats.Plan == Salted; partitioned && !request.InOrder {
		r.shuffle = newShuffle(r)
		return r, nil
	} else if partitioned {
		j.options.Note("--sorted needs the rows in their order, so the join plan is broadcast")
	}
	r.stats.Plan, r.whole = Broadcast, new(table)
	r.whole.reset(r.payload, r.blanks)
	return r, nil
}

// readFile takes the joined file in order, which first and last depend on.
func (r *run) readFile(ctx context.Context) error {
	var reader fileReader
	return r.file.Scan(ctx, scan.Request{
		Columns: slices.Concat(r.fileKeys, r.payload), Workers: r.request.Workers, InOrder: true,
		Consume: func(_ int, batch arrow.RecordBatch) error {
			keys, columns := reader.keyedRows(batch, len(r.fileKeys))
			if keys.Len() == 0 {
				return nil
			}
			return r.addFileRows(keys, columns)
		},
	})
}

// fileReader is the scratch space for batches of the joined file.
type fileReader struct {
	unwrapper            vector.Unwrapper
	encoder              key.Encoder
	flat, scratch, taken []*vector.Vector
	rows                 []uint32
}

// keyedRows returns the hashed keys and the other columns, flat, of the rows
// whose keys are whole. Leaving out the rest is why a missing key matches nothing.
func (f *fileReader) keyedRows(batch arrow.RecordBatch, keyColumns int) (*key.Batch, []*vector.Vector) {
	columns, rows := f.unwrapper.Unwrap(batch), int(batch.NumRows())
	f.flat, f.scratch = flatten(f.flat[:0], f.scratch, columns)
	columns = f.flat
	if parts := columns[:keyColumns]; slices.ContainsFunc(parts, (*vector.Vector).HasMissing) {
		f.rows = slices.DeleteFunc(vector.Span(f.rows, 0, rows), func(row uint32) bool {
			return slices.ContainsFunc(parts, func(part *vector.Vector) bool { return part.IsMissing(int(row)) })
		})
		f.taken = vector.TakeAll(f.taken, columns, f.rows)
		columns, rows = f.taken, len(f.rows)
	}
	return hashedKeys(&f.encoder, columns[:keyColumns], rows), columns[keyColumns:]
}

func hashedKeys(encoder *key.Encoder, parts []*vector.Vector, rows int) *key.Batch {
	keys := encoder.Encode(parts, rows)
	keys.Hash()
	return keys
}

// flatten appends the columns to flat, with the values of those that are Codes in scratch.
func flatten(flat, scratch, columns []*vector.Vector) (extended, used []*vector.Vector) {
	scratch = vector.Resized(scratch, len(columns))
	for i, column := range columns {
		flat = append(flat, column.Flat(scratch[i]))
	}
	return flat, scratch
}

func (r *run) addFileRows(keys *key.Batch, columns []*vector.Vector) error {
	r.stats.FileRows += int64(keys.Len())
	if r.study != nil {
		r.study.AddFileKeys(keys)
	}
	for i, column := range columns {
		if column.Type != vector.Marker && !column.AllMissing() {
			r.blanks[i].Reset(column.Type, column.Layout, column.Scale)
		}
	}
	if r.shuffle != nil {
		return r.shuffle.addFileRows(keys, columns)
	}
	if err := r.whole.add(keys, columns); err != nil {
		return err
	}
	limit := r.options.Memory / memoryShare
	fits := !r.whole.exceeds(limit)
	if fits && r.whole.rows() == keys.Len() {
		// The first batch tells how large the table will be, which spares filling one in vain.
		rows := r.file.EstimateRows()
		if fits = r.whole.project(rows) <= int64(limit) && !r.prefersShuffle(rows); fits {
			r.whole.reserve(rows)
		}
	}
	if fits {
		return nil
	}
	if r.options.Plan == Broadcast || r.request.InOrder {
		return r.checkLimit()
	}
	whole := r.whole
	r.whole, r.stats.Plan = nil, Shuffle
	r.shuffle = newShuffle(r)
	return whole.each(r.shuffle.addFileRows)
}

// prefersShuffle reports whether one table, which one thread builds far outside
// the cache, would cost more than dividing the input too.
func (r *run) prefersShuffle(fileRows int64) bool {
	// The two plans take about as long with 4 million rows against an input of 10 million.
	const largeFile, inputPerFileRow = 4_000_000, 2
	inputRows := r.input.EstimateRows()
	return r.options.Plan == Auto && !r.request.InOrder && fileRows >= largeFile && inputRows > 0 && inputRows/inputPerFileRow <= fileRows
}

// checkLimit stops a table that cannot be partitioned at the run's whole memory.
func (r *run) checkLimit() error {
	if !r.whole.exceeds(r.options.Memory) {
		return nil
	}
	remedy := "use --join-plan auto"
	if r.request.InOrder {
		remedy = "leave out --sorted"
	}
	return fmt.Errorf("%s does not fit in one table of %s; raise --memory, or %s",
		usage.Quote(r.options.Path), humanize.Bytes(uint64(r.options.Memory)), remedy)
}

func (r *run) noteRepeats() {
	if r.repeated == nil {
		return
	}
	var parts []string
	for _, part := range key.Parts(r.repeated) {
		parts = append(parts, usage.Quote(string(part)))
	}
	r.options.Note(fmt.Sprintf("a join key repeats in %s, such as %s; an input row counts once for each row that it matches",
		usage.Quote(r.options.Path), strings.Join(parts, ", ")))
}

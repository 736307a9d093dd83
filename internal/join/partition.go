package join

import (
	"context"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A partitionJoiner is one thread, which joins the partitions of one owner after another.
//
// A partition whose rows of the joined file do not fit one table, as when one key
// has most of them, is joined a tableful at a time. Its input rows are then read
// again for each, and a bit for each says whether any tableful has matched it.
type partitionJoiner struct {
	prober
	shuffle       *shuffle
	owner         int
	files, inputs blockReader

	matched   []uint64
	rows      []uint32
	unmatched []*vector.Vector

	// blamed has faults with their rows' positions for a Row. Those that end the run are
	// collected too, so that the first in the input is the one to be told.
	blamed   []scan.Fault
	repeated []byte
}

func (j *partitionJoiner) joinAll(ctx context.Context, owner int) error {
	s := j.shuffle
	j.owner = owner
	for _, p := range s.partitions[owner*s.perOwner:][:s.perOwner] {
		if err := j.joinPartition(ctx, p); err != nil {
			return err
		}
	}
	if s.salted == nil {
		return nil
	}
	return j.joinPartition(ctx, s.salted[owner])
}

func (j *partitionJoiner) joinPartition(ctx context.Context, p partition) error {
	defer p.release()
	j.table.reset(j.payload, j.blanks)
	j.tableStart, j.isPart, j.matched = 0, false, j.matched[:0]
	err := j.files.each(ctx, p.file, func(keys *key.Batch, columns []*vector.Vector) error {
		if j.table.rows() > 0 && j.table.exceeds(j.options.Memory/memoryShare/j.request.Workers) {
			if err := j.joinPart(ctx, p); err != nil {
				return err
			}
		}
		return j.table.add(keys, columns)
	})
	if err != nil {
		return err
	}
	if j.isPart {
		if err := j.joinPart(ctx, p); err != nil {
			return err
		}
		return j.joinUnmatched(ctx, p)
	}
	j.seal()
	return j.inputs.each(ctx, p.input, func(keys *key.Batch, columns []*vector.Vector) error {
		j.stats.WorkerRows[j.owner] += int64(keys.Len())
		return j.joinBlock(columns, j.find(keys), j.options.Inner)
	})
}

func (j *partitionJoiner) seal() {
	j.table.seal()
	j.repeated = least(j.repeated, j.table.repeated)
}

// joinPart hands on the matches in the table, and empties it for the next rows.
func (j *partitionJoiner) joinPart(ctx context.Context, p partition) error {
	j.isPart = true
	j.seal()
	row := 0
	err := j.inputs.each(ctx, p.input, func(keys *key.Batch, columns []*vector.Vector) error {
		found := j.find(keys)
		for len(j.matched)*64 < row+len(found) {
			j.matched = append(j.matched, 0)
		}
		for i, id := range found {
			if id != 0 && j.isMatched(row) {
				j.repeated = least(j.repeated, keys.Bytes(i))
			}
			j.matched[row/64] |= uint64(min(id, 1)) << (row % 64)
			row++
		}
		return j.joinBlock(columns, found, true)
	})
	j.tableStart += j.table.rows()
	j.table.reset(j.payload, j.blanks)
	return err
}

func (j *partitionJoiner) isMatched(row int) bool { return j.matched[row/64]>>(row%64)&1 != 0 }

// joinUnmatched hands on, with the empty table, the rows that no part has matched.
func (j *partitionJoiner) joinUnmatched(ctx context.Context, p partition) error {
	first := 0
	return j.inputs.each(ctx, p.input, func(keys *key.Batch, columns []*vector.Vector) error {
		j.stats.WorkerRows[j.owner] += int64(keys.Len())
		j.rows = j.rows[:0]
		for i := range keys.Len() {
			if !j.isMatched(first + i) {
				j.rows = append(j.rows, uint32(i))
			}
		}
		first += keys.Len()
		j.unmatched = vector.TakeAll(j.unmatched, columns, j.rows)
		return j.joinBlock(j.unmatched, j.find(keys)[:len(j.rows)], j.options.Inner)
	})
}

// joinBlock is join, with its faults kept for the end.
func (j *partitionJoiner) joinBlock(columns []*vector.Vector, found []uint32, inner bool) error {
	err := j.join(columns, found, inner)
	positions := columns[min(j.shuffle.position, j.carried)].Ints
	for _, fault := range j.faults {
		fault.Row = int(positions[fault.Row])
		if j.options.SkipBadRows || len(j.blamed) == 0 {
			j.blamed = append(j.blamed, fault)
		} else if fault.Row < j.blamed[0].Row {
			j.blamed[0] = fault
		}
	}
	return err
}

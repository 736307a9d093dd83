package reader

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/reader/source"
)

// Blame treats faults that were found after the Scan of a request had returned
// as Scan would have. Each has its row's scan.Position for a Row, ascending.
//
// Keeping every row's line and text against so rare a need would slow all runs,
// so it reads the files again to find them. A pipe it can only name.
func (in *Input) Blame(ctx context.Context, request scan.Request, faults []scan.Fault) error {
	if at := slices.IndexFunc(in.entries, func(entry source.Entry) bool { return entry.Size < 0 }); at >= 0 {
		return in.blamePipe(in.entries[at], faults)
	}
	first, err := in.open(ctx, in.first.index, in.opts.Wanted, nil)
	if err != nil {
		return err
	}
	again := &Input{opts: in.opts, dialect: in.dialect, source: in.source, entries: in.entries, first: first, late: faults}
	again.source.Streamed = &again.bytes
	defer func() { _ = again.Close() }() // it was only read
	return again.Scan(ctx, request)
}

func (in *Input) blamePipe(pipe source.Entry, faults []scan.Fault) error {
	ends := slices.IndexFunc(faults, func(fault scan.Fault) bool { return fault.Fatal || !in.opts.SkipBadRows || in.opts.Rejects != nil })
	if ends >= 0 {
		return fmt.Errorf("%s\n%s cannot be read again to find that row; give a file, or use --join-plan broadcast", &faults[ends], pipe.Name())
	}
	if in.opts.Note != nil {
		in.opts.Note(fmt.Sprintf("skipped %s after the join; the first: %s", counted(int64(len(faults)), "bad row"), &faults[0]))
	}
	return nil
}

// recall is process for a Scan by Blame: it only finds the batch's late faults.
func (st *stage) recall() {
	first, _ := slices.BinarySearchFunc(st.late, st.batch.position, func(fault scan.Fault, position int64) int {
		return cmp.Compare(int64(fault.Row), position)
	})
	for _, fault := range st.late[first:] {
		row := int64(fault.Row) - st.batch.position
		if row >= int64(st.batch.rows) {
			return
		}
		st.blame(fault, uint32(row))
	}
}

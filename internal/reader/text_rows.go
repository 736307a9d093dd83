package reader

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// readBlock puts the rows of a stitched block, of a stretch that begins at the
// given offset, through the stage. After them comes the error after, if any.
func (w *worker) readBlock(r *report, block *csv.Block, offset int64, after error) error {
	p := &w.parser
	p.Reset(r.dialect, r.binding.fields, block)
	lastKept := -1 // where the last row starts, if the query took it
	for w.parse(scan.BatchRows) {
		if r.binding.seeksHeader {
			w.batch.headers = p.Repeats()
		}
		last, err := w.deliver(r, offset+block.Offset+r.rows, w.rowsBeforeFault())
		if err != nil || !w.rejectRows(r) {
			return err
		}
		if len(p.Starts) > 0 {
			if lastKept = -1; last == len(p.Starts)-1 {
				lastKept = int(p.Starts[last])
			}
		}
	}
	r.lines, r.empty = p.Lines(), p.Empty
	if lastKept >= 0 {
		if row := p.Text()[lastKept:p.RowEnd(lastKept)]; p.LooksLikeTotal(row) {
			r.total = &spot{r.lines - csv.CountLines(p.Text()[lastKept:]), scan.Fault{Text: string(bytes.TrimSpace(row))}}
		}
	}
	if long, ok := errors.AsType[*csv.LongRowError](after); ok {
		r.fault = &spot{r.lines, long.Fault}
	}
	return after
}

// parse makes the parser's next batch the worker's.
func (w *worker) parse(limit int) bool {
	if !w.parser.Next(limit) {
		return false
	}
	w.vectorsOfText, w.faultsOfText = w.vectorsOfText[:0], w.faultsOfText[:0]
	for i := range w.parser.Columns {
		column := &w.parser.Columns[i]
		w.vectorsOfText, w.faultsOfText = append(w.vectorsOfText, &column.Vector), append(w.faultsOfText, column.Faults)
	}
	w.batch = rawBatch{rows: len(w.parser.Starts), vectors: w.vectorsOfText, faults: w.faultsOfText}
	return true
}

// rowsBeforeFault returns how many of the batch's rows lie before a malformed
// one that ends the scan.
func (w *worker) rowsBeforeFault() int {
	for _, bad := range w.parser.Bad {
		if bad.Fault.Fatal || !w.opts.SkipBadRows {
			rows, _ := slices.BinarySearch(w.parser.Starts, uint32(bad.Start))
			return rows
		}
	}
	return len(w.parser.Starts)
}

// rejectRows records the rows that the parser or the stage found bad, and
// reports whether the scan can go on.
func (w *worker) rejectRows(r *report) bool {
	p := &w.parser
	if w.late != nil {
		p.Bad = p.Bad[:0] // the first Scan has dealt with them
	}
	for _, fault := range w.faults {
		bad := csv.BadRow{Start: int(p.Starts[fault.Row]), Fault: fault}
		if bad.End = p.RowEnd(bad.Start); !fault.Fatal && r.skipped == 0 && len(p.Bad) == 0 {
			bad.Fault = p.Explain(bad) // only the first is ever shown
		}
		p.Bad = append(p.Bad, bad)
	}
	slices.SortStableFunc(p.Bad, func(a, b csv.BadRow) int { return cmp.Compare(a.Start, b.Start) })
	for _, bad := range p.Bad {
		if !r.reject(&w.opts, bad.Fault, func() int64 { return csv.CountLines(p.Text()[:bad.Start]) }) {
			return false
		}
		row := p.Text()[bad.Start:bad.End]
		if r.skippedLines += csv.CountLines(row); w.opts.Rejects != nil {
			r.rejects = append(r.rejects, row...)
		}
	}
	return true
}

// parseTop makes one batch of the given fields of all rows in a file's top.
func (w *worker) parseTop(f *file, fields []int) {
	body := f.top[f.dialect.Body:]
	copy(w.block.Room(len(body)), body)
	w.block.Survey(f.dialect, len(body), f.whole)
	_ = new(csv.Stitcher).Stitch(f.dialect, &w.block) // a long row is reported when its piece is read
	w.parser.Reset(f.dialect, fields, &w.block)
	if !w.parse(math.MaxInt32) {
		w.batch = rawBatch{vectors: slices.Repeat([]*vector.Vector{new(vector.Vector)}, len(fields))}
	}
}

// settle fixes the style of each column of a CSV file from its top, and returns
// about how many bytes a row has.
func (w *worker) settle(r *reading) (rowSize int, err error) {
	b := r.binding
	body := r.top[r.dialect.Body:]
	sample := body[:min(len(body), 64<<10)]
	rowSize = 1 + len(sample)/int(1+csv.CountLines(sample))
	needsTop := func(c boundColumn) bool { return c.raw >= 0 && c.Form != vector.AsWritten }
	if !slices.ContainsFunc(b.columns, needsTop) {
		return rowSize, nil
	}
	w.parseTop(r.file, b.fields)
	var kept []uint32
	for i := range b.columns {
		column := &b.columns[i]
		if i == w.filtered() && w.Filter != nil && slices.ContainsFunc(b.columns[i:], needsTop) {
			if kept, err = w.keptAtTop(b); err != nil {
				return 0, err
			}
		}
		if !needsTop(*column) || column.same < i {
			continue
		}
		if fault := w.settleColumn(column, r.dialect, kept); fault != nil {
			line := csv.CountLines(r.top[:r.dialect.Body]) + csv.CountLines(w.parser.Text()[:w.parser.Starts[fault.Row]])
			return 0, &csv.LineError{Line: line + 1, Fault: *fault}
		}
	}
	return rowSize, nil
}

// settleColumn goes by the rows that the filter keeps, if kept is not nil, so
// that a row of totals can be left out. The other rows are heard only where the
// kept ones leave the style open.
func (w *worker) settleColumn(column *boundColumn, dialect *csv.Dialect, kept []uint32) *scan.Fault {
	settle := func(top *vector.Vector) (fault *scan.Fault) {
		column.style, fault = convert.Settle(column.Name, column.Form, top, dialect.Semicolons(), w.opts.Convert)
		return fault
	}
	all := w.batch.vectors[column.raw]
	if kept == nil {
		return settle(all)
	}
	var chosen vector.Vector
	chosen.Take(all, kept)
	if len(kept) == 0 && column.Form.Strict() != vector.AsOrdered && settle(all) == nil {
		return nil
	}
	fault := settle(&chosen)
	if fault == nil || settle(all) == nil {
		return nil
	}
	fault.Row = int(kept[fault.Row])
	return fault
}

// keptAtTop returns the rows of the top that pass the filter. Faults wait until
// their pieces are read.
func (w *worker) keptAtTop(b *binding) ([]uint32, error) {
	w.use(b)
	defer func() { w.binding = nil }()
	w.stage.batch, w.skip = &w.batch, true
	kept := []uint32{}
	for from := 0; from < w.batch.rows; from += scan.BatchRows {
		w.faults, w.end = w.faults[:0], w.batch.rows
		rows, err := w.choose(w.span(w.batch.rows)[from:min(from+scan.BatchRows, w.batch.rows)])
		if err != nil {
			return nil, err
		}
		kept = append(kept, rows...)
	}
	return kept, nil
}

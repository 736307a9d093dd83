package reader

import (
	"errors"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/reader/csv"
	"github.com/groupby-dev/groupby/internal/reader/parquet"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// parquetPieces is a Parquet file, with a piece for each part.
type parquetPieces struct {
	parts  []parquet.Part
	wants  []parquet.Want
	bounds []scan.Bounds // from the path; nil if the filter has no use for any
	taken  atomic.Int64
}

func (s *scanner) parquetPieces(r *reading, share share, bounds []scan.Bounds) (pieces, error) {
	p := &parquetPieces{bounds: bounds}
	for _, field := range r.binding.fields {
		if _, err := r.parquet.Field(field); err != nil {
			return nil, err
		}
		p.wants = append(p.wants, parquet.Want{Column: field, KeepCodes: true})
	}
	for _, column := range r.binding.columns {
		if column.raw >= 0 && column.Form != vector.AsWritten && column.Form != vector.AsTime {
			p.wants[column.raw].KeepCodes = false
		}
	}
	// A row group goes to the shard that has its first row, were all rows of one size.
	group, start := -1, int64(0)
	for _, part := range r.parquet.Parts(s.Workers) {
		if part.RowGroup != group && r.Split && part.FirstRow < r.parquet.Rows() {
			group, start = part.RowGroup, scaled(r.At.Size(), part.FirstRow, r.parquet.Rows())
		}
		if share.from <= start && start < share.to {
			p.parts = append(p.parts, part)
		}
	}
	if len(p.parts) == 0 {
		return nil, nil
	}
	return p, nil
}

func (p *parquetPieces) above() int64 { return p.parts[0].FirstRow }

func (p *parquetPieces) take(*worker) (int, bool) {
	piece := int(p.taken.Add(1)) - 1
	return piece, piece < len(p.parts)
}

// errStopped ends the decoding of a part whose report already says why.
var errStopped = errors.New("stopped")

func (p *parquetPieces) read(w *worker, r *report) error {
	part := p.parts[r.piece]
	r.last, r.lines = r.piece == len(p.parts)-1, part.Rows
	if r.Split {
		defer w.bytes.Add(part.Bytes)
	}
	if p.bounds != nil && !w.Filter.MayMatch(p.partBounds(w, r, part)) {
		return nil
	}
	var stopped error
	err := w.decoder.Read(r.parquet, part, p.wants, func(columns []*vector.Vector, rows int) error {
		before := r.rows
		w.batch = rawBatch{rows: rows, vectors: columns}
		if _, stopped = w.deliver(r, part.FirstRow+before, rows); stopped != nil {
			return errStopped
		}
		for _, fault := range w.faults {
			if !r.reject(&w.opts, fault, func() int64 { return before + int64(fault.Row) }) {
				return errStopped
			}
			if r.skippedLines++; w.opts.Rejects != nil {
				r.rejects = appendRow(r.rejects, columns, fault.Row)
			}
		}
		return nil
	})
	if err == nil || errors.Is(err, errStopped) {
		return stopped
	}
	return r.blame(err)
}

// partBounds returns the bounds of the filter's columns, each in its form.
func (p *parquetPieces) partBounds(w *worker, r *report, part parquet.Part) []scan.Bounds {
	all := make([]scan.Bounds, len(p.bounds))
	for i := range all {
		column := &r.binding.columns[i]
		if column.raw < 0 {
			all[i] = p.bounds[i]
			continue
		}
		stored := r.parquet.Bounds(part, r.binding.fields[column.raw])
		all[i].AllMissing = stored.AllMissing
		if stored.Range == nil {
			all[i].NoneMissing = stored.NoneMissing && column.Form == vector.AsWritten && len(w.opts.Convert.Nulls) == 0
			continue
		}
		// Text keeps neither its order nor its rows when it is read as something else.
		isText := stored.Range.Type == vector.Text
		if isText && (column.Form != vector.AsWritten && column.Form.Strict() != vector.AsOrdered || len(w.opts.Convert.Nulls) > 0) {
			continue
		}
		if converted, faults := column.style.NewConverter().Convert(stored.Range); len(faults) == 0 && !converted.IsMissing(0) && !converted.IsMissing(1) {
			all[i].Range, all[i].NoneMissing = converted, stored.NoneMissing && !stored.Range.Type.IsFloat()
		}
	}
	return all
}

// appendRow writes a row as CSV, for the file of rejects.
func appendRow(dst []byte, columns []*vector.Vector, row int) []byte {
	for i, v := range columns {
		if i > 0 {
			dst = append(dst, ',')
		}
		at := row
		if v.Layout == vector.Codes {
			v, at = v.Dict, int(v.Codes[row])
		}
		if !v.IsMissing(at) {
			dst = csv.AppendField(dst, v.AppendPrinted(nil, at))
		}
	}
	return append(dst, '\n')
}

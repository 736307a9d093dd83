package parquet

import "math/bits"

// minPartRows is the smallest piece that a row group is cut into. Each piece
// may decode the dictionaries and one page again, so smaller ones would waste
// more than they balance; larger ones would leave workers idle at the end.
const minPartRows = 1 << 16

// Part is a unit of parallel work: consecutive rows of one row group.
type Part struct {
	RowGroup int
	FirstRow int64 // counted from 0 at the start of the file
	Rows     int64
	Bytes    int64 // its share of the file's size
}

// Parts cuts the file into parts, in row order, for workers that each take the
// next one when they are free. A part is a whole row group, unless that is so
// much of what remains that one worker would still be at it when the rest ended.
func (f *File) Parts(workers int) []Part {
	parts := make([]Part, 0, len(f.footer.RowGroups))
	for group := range f.footer.RowGroups {
		for row, end := f.starts[group], f.starts[group+1]; row < end; {
			rows := end - row
			share := max((f.Rows()-row)/int64(2*max(workers, 1)), minPartRows)
			if workers > 1 && rows > share+share/2 {
				rows = share
			}
			parts = append(parts, Part{RowGroup: group, FirstRow: row, Rows: rows, Bytes: f.bytesBefore(row+rows) - f.bytesBefore(row)})
			row += rows
		}
	}
	return parts
}

func (f *File) bytesBefore(row int64) int64 {
	hi, lo := bits.Mul64(uint64(f.size), uint64(row))
	share, _ := bits.Div64(hi, lo, uint64(f.Rows()))
	return int64(share)
}

package reader

import "github.com/groupby-dev/groupby/internal/reader/csv"

// EstimateRows returns about how many rows the first file has, or 0 if that is not known.
func (in *Input) EstimateRows() int64 {
	f := in.first
	switch {
	case f.parquet != nil:
		return f.parquet.Rows()
	case f.At == nil || len(f.top) == 0:
		return 0
	}
	return scaled(f.At.Size(), csv.CountLines(f.top), int64(len(f.top)))
}

package reader

import "github.com/groupby-dev/groupby/internal/reader/csv"

// EstimateRows returns about how many rows a Scan will read, if the other files
// are like the first; or 0 if that is not known.
func (in *Input) EstimateRows() int64 {
	f := in.first
	var rows, bytes int64
	switch {
	case f.parquet != nil && !f.Split:
		return f.parquet.Rows()
	case f.parquet != nil:
		rows, bytes = f.parquet.Rows(), f.At.Size()
	case f.At == nil || len(f.top) == 0:
		return 0
	default:
		rows, bytes = csv.CountLines(f.top), int64(len(f.top))
	}
	const most = 1 << 60 // a damaged footer may claim anything
	return int64(min(float64(rows)/float64(bytes)*float64(max(in.Size(), 0)), most))
}

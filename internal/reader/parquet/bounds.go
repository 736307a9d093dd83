package parquet

import (
	"bytes"
	"strings"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Bounds returns what the statistics of a part's row group say of a column, in
// the column's own type. Whatever is in doubt is left unknown.
func (f *File) Bounds(part Part, column int) scan.Bounds {
	c := &f.columns[column]
	if c.check() != nil {
		return scan.Bounds{}
	}
	chunk, err := f.chunk(part.RowGroup, c)
	if err != nil {
		return scan.Bounds{} // reading the column reports it
	}
	stats := &chunk.Statistics
	// Writers disagree on whether the nulls of a struct count as its fields'.
	bounds := scan.Bounds{AllMissing: c.present > 0 && !c.inStruct && stats.Nulls == chunk.Values && stats.Min == nil && stats.SignedMin == nil}
	// A NaN is in neither the range nor the null count.
	if c.Type.IsFloat() && stats.NaNs != 0 {
		return bounds
	}
	bounds.NoneMissing = c.present == 0 || !c.inStruct && stats.Nulls == 0
	if low, high := f.trustedRange(c, stats); low != nil && high != nil {
		bounds.Range = decodeRange(c, low, high)
	}
	return bounds
}

// trustedRange returns the pair of statistics that is in the order of the
// column's values, if there is one. Text that was cut short is still a bound.
func (f *File) trustedRange(c *column, stats *meta.Statistics) (low, high []byte) {
	isBytes := c.physical == meta.ByteArray || c.physical == meta.FixedByteArray
	ordersAsSigned := !isBytes && c.Logical != meta.Unsigned
	switch {
	case c.physical == meta.Int96:
	case isBytes && c.Logical == meta.None: // printing in hex changes the order
	case isBytes && c.Logical == meta.Decimal && misordersDecimals(f.footer.CreatedBy):
	case ordersAsSigned && stats.Min == nil:
		return stats.SignedMin, stats.SignedMax
	case ordersAsSigned, c.leaf < len(f.footer.TypeOrdered) && f.footer.TypeOrdered[c.leaf]:
		return stats.Min, stats.Max
	}
	return nil, nil
}

// misordersDecimals reports whether the writer is Arrow's before version 4,
// which compared the bytes of decimals as signed.
func misordersDecimals(createdBy string) bool {
	version, isArrow := strings.CutPrefix(createdBy, "parquet-cpp-arrow version ")
	major, _, _ := strings.Cut(version, ".")
	return strings.HasPrefix(createdBy, "parquet-cpp version") || isArrow && len(major) == 1 && major < "4"
}

// decodeRange returns the two values, or nil if they make no sense.
func decodeRange(c *column, low, high []byte) *vector.Vector {
	bounds, convert := new(vector.Vector), converter{column: c}
	for _, stored := range [][]byte{low, high} {
		value := convert.statistic(stored)
		if value == nil {
			return nil
		}
		bounds.Append(value)
	}
	if bounds.Layout == vector.Views {
		if bytes.Compare(bounds.Bytes(0), bounds.Bytes(1)) > 0 {
			return nil
		}
	} else if exact.Compare(bounds.Number(0), bounds.Number(1)) > 0 {
		return nil
	}
	return bounds
}

func (c *converter) statistic(stored []byte) (value *vector.Vector) {
	plain := append(encoding.Buffer(nil, len(stored))[:0], stored...)
	if c.column.physical == meta.Boolean && len(stored) == 1 {
		plain = plain[:c.column.width]
	}
	var err error
	if c.column.physical == meta.ByteArray {
		value, err = c.fromArrays([]vector.View{vector.PaddedView(plain, 0, len(plain))}, plain)
	} else if len(plain) == c.column.width {
		value, err = c.fromFixed(plain)
	}
	if err != nil {
		return nil
	}
	return value
}

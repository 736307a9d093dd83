package parquet

import (
	"fmt"

	"github.com/groupby-dev/groupby/internal/reader/parquet/encoding"
	"github.com/groupby-dev/groupby/internal/reader/parquet/meta"
	"github.com/groupby-dev/groupby/internal/vector"
)

// values decodes the values of a page that has no dictionary. Every encoding
// is brought to one of two forms, plain values of a fixed width or views of
// byte arrays, so that the converter need know of no other.
type values struct {
	converter
	encoding meta.Encoding
	data     []byte
	next     int // the number of the next value, under ByteStreamSplit
	booleans encoding.Runs
	deltas   encoding.Delta
	arrays   encoding.DeltaArrays
	alp      encoding.ALP

	decoded []byte
	views   []vector.View
}

func unsupported(e meta.Encoding) error {
	return fmt.Errorf("a page has encoding %d, which is not supported for its type", e)
}

func (v *values) start(e meta.Encoding, data []byte) error {
	v.encoding, v.data, v.next = e, data, 0
	switch physical := v.column.physical; {
	case physical == meta.Boolean && e == meta.Plain:
		v.booleans.ResetBits(data)
	case physical == meta.Boolean && e == meta.RLE:
		runs, _, _ := cutPrefixed(data) // without any, only nulls can be read
		v.booleans.Reset(runs, 1)
	case e == meta.Plain:
	case e == meta.ByteStreamSplit && physical != meta.Boolean && physical != meta.ByteArray:
		if len(data)%v.column.width != 0 {
			return damaged("a page's byte streams differ in length")
		}
	case e == meta.DeltaBinaryPacked && (physical == meta.Int32 || physical == meta.Int64):
		v.deltas.Reset(data)
	case e == meta.DeltaLengthByteArray && physical == meta.ByteArray,
		e == meta.DeltaByteArray && (physical == meta.ByteArray || physical == meta.FixedByteArray):
		if err := v.arrays.Reset(data, e == meta.DeltaByteArray); err != nil {
			return damaged("%w", err)
		}
	case e == meta.ALP && (physical == meta.Float || physical == meta.Double):
		return v.alp.Reset(data, v.column.width)
	default:
		return unsupported(e)
	}
	return nil
}

// maxPlainValues returns the most values that a plain page can still hold.
func (v *values) maxPlainValues() int {
	switch v.column.physical {
	case meta.Boolean:
		return 8 * len(v.data)
	case meta.ByteArray:
		return len(v.data) / 4
	}
	return len(v.data) / v.column.width
}

// read returns the next n values, none of them missing.
func (v *values) read(n int) (*vector.Vector, error) {
	if v.column.physical == meta.ByteArray {
		data, err := v.readArrays(n)
		if err != nil {
			return nil, damaged("%w", err)
		}
		return v.fromArrays(v.views, data)
	}
	plain, err := v.readFixed(n)
	if err != nil {
		return nil, damaged("%w", err)
	}
	return v.fromFixed(plain)
}

// readArrays sets v.views, and returns the bytes that they lie in.
func (v *values) readArrays(n int) ([]byte, error) {
	v.views = vector.Sized(v.views, n)
	if v.encoding != meta.Plain {
		return v.arrays.Read(v.views)
	}
	size, err := encoding.PlainViews(v.views, v.data)
	return v.take(size), err
}

func (v *values) take(size int) (taken []byte) {
	taken, v.data = v.data[:size], v.data[size:]
	return taken
}

func (v *values) readFixed(n int) ([]byte, error) {
	width := v.column.width
	switch {
	case v.column.physical == meta.Boolean:
		decoded := v.buffer(n)
		largest, err := v.booleans.Read(vector.Cast[uint32](decoded))
		if largest > 1 {
			err = fmt.Errorf("a page has the boolean %d", largest)
		}
		return decoded, err
	case v.encoding == meta.DeltaBinaryPacked && width == 4:
		decoded := v.buffer(n)
		return decoded, encoding.ReadDeltas(&v.deltas, vector.Cast[int32](decoded))
	case v.encoding == meta.DeltaBinaryPacked:
		decoded := v.buffer(n)
		return decoded, encoding.ReadDeltas(&v.deltas, vector.Cast[int64](decoded))
	case v.encoding == meta.ALP:
		decoded := v.buffer(n)
		return decoded, v.alp.Read(decoded)
	case v.encoding == meta.DeltaByteArray:
		return v.readFixedArrays(n)
	case (v.next+n)*width > len(v.data):
		return nil, encoding.ErrShort
	case v.encoding == meta.ByteStreamSplit:
		encoding.JoinStreams(v.buffer(n), v.data, v.next, width)
		v.next += n
		return v.decoded, nil
	}
	return v.take(n * width), nil
}

func (v *values) buffer(n int) []byte {
	v.decoded = encoding.Buffer(v.decoded, n*v.column.width)
	return v.decoded
}

func (v *values) readFixedArrays(n int) ([]byte, error) {
	data, err := v.readArrays(n)
	if err != nil {
		return nil, err
	}
	for _, view := range v.views {
		if view.Len() != v.column.width {
			return nil, fmt.Errorf("a value has %d bytes in place of %d", view.Len(), v.column.width)
		}
	}
	return data, nil
}

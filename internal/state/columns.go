package state

import (
	"bytes"
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// numberSize is the bytes of an exact.Number.
const numberSize = 24

// columnWriter turns one worker's vectors into IPC streams. Text is written as
// offsets and bytes: a view would take 16 bytes for the shortest key.
type columnWriter struct {
	texts  []packedText
	stream bytes.Buffer
}

type packedText struct {
	offsets []int32
	data    []byte
}

// encode returns a stream of one record batch, which lasts until the next call.
func (c *columnWriter) encode(names []string, columns []*vector.Vector) ([]byte, error) {
	c.texts = slices.Grow(c.texts[:0], len(columns))[:len(columns)]
	fields, arrays := make([]arrow.Field, len(columns)), make([]arrow.Array, len(columns))
	for i, v := range columns {
		buffers, missing := []*memory.Buffer{nil, memory.NewBufferBytes(v.Memory())}, 0
		if v.HasMissing() {
			v.FillValid()
			buffers[0], missing = memory.NewBufferBytes(v.Valid), array.UnknownNullCount
		}
		if v.Layout == vector.Views {
			buffers = append(buffers[:1], c.texts[i].pack(v)...)
		}
		fields[i] = arrow.Field{Name: names[i], Type: arrowType(v), Nullable: true}
		arrays[i] = array.MakeFromData(array.NewData(fields[i].Type, v.Len(), buffers, nil, missing, 0))
	}
	c.stream.Reset()
	writer := ipc.NewWriter(&c.stream)
	err := writer.Write(array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, int64(columns[0].Len())))
	err = errors.Join(err, writer.Close())
	return c.stream.Bytes(), err
}

func (t *packedText) pack(v *vector.Vector) []*memory.Buffer {
	t.offsets, t.data = append(t.offsets[:0], 0), t.data[:0]
	for i := range v.Views {
		t.data = append(t.data, v.Bytes(i)...)
		t.offsets = append(t.offsets, int32(len(t.data)))
	}
	return []*memory.Buffer{memory.NewBufferBytes(vector.Cast[byte](t.offsets)), memory.NewBufferBytes(t.data)}
}

func arrowType(v *vector.Vector) arrow.DataType {
	switch {
	case v.Layout == vector.Views:
		return arrow.BinaryTypes.Binary
	case v.Layout == vector.Floats:
		return arrow.PrimitiveTypes.Float64
	case v.Layout == vector.Numbers:
		return &arrow.FixedSizeBinaryType{ByteWidth: numberSize}
	case v.Scale == 0:
		return arrow.PrimitiveTypes.Int64
	}
	return &arrow.Decimal64Type{Precision: 18, Scale: int32(v.Scale)}
}

// decodeColumns sets the vectors to the columns of a stream, borrowing its text.
func decodeColumns(stream []byte, columns []*vector.Vector) error {
	batch, err := readBatch(stream, len(columns))
	if err != nil {
		return malformed(err.Error())
	}
	rows := batch.NumRows()
	if rows < 1 || rows > maxRows {
		return malformed("a frame has too many rows, or none")
	}
	for i, column := range batch.Columns() {
		if column.Len() != int(rows) || !decodeValues(column.Data(), columns[i]) || !decodeMissing(column.Data(), columns[i]) {
			return malformed("a column is not valid")
		}
	}
	return nil
}

func bufferOf(data arrow.ArrayData, i int) []byte {
	if buffer := data.Buffers()[i]; buffer != nil {
		return buffer.Bytes()
	}
	return nil
}

func decodeValues(data arrow.ArrayData, v *vector.Vector) bool {
	switch t := data.DataType().(type) {
	case *arrow.BinaryType:
		v.Make(vector.Text, vector.Views, 0, data.Len())
		return decodeText(vector.Cast[int32](bufferOf(data, 1)), bufferOf(data, 2), v)
	case *arrow.Int64Type:
		v.Make(vector.Decimal, vector.Ints, 0, data.Len())
	case *arrow.Float64Type:
		v.Make(vector.Decimal, vector.Floats, 0, data.Len())
	case *arrow.Decimal64Type:
		if v.Make(vector.Decimal, vector.Ints, int(t.Scale), data.Len()); v.Scale < 0 || v.Scale >= len(exact.Pow10) {
			return false
		}
	case *arrow.FixedSizeBinaryType:
		if v.Make(vector.Decimal, vector.Numbers, 0, data.Len()); t.ByteWidth != numberSize {
			return false
		}
	default:
		return false
	}
	return copy(v.Memory(), bufferOf(data, 1)) == len(v.Memory()) &&
		!slices.ContainsFunc(v.Numbers, func(n exact.Number) bool { return !n.IsValid() })
}

func decodeText(offsets []int32, text []byte, v *vector.Vector) bool {
	if len(offsets) <= len(v.Views) {
		return false
	}
	v.Data = text
	for i := range v.Views {
		start, end := int(offsets[i]), int(offsets[i+1])
		if start < 0 || end < start || end > len(text) {
			return false
		}
		v.Views[i] = vector.ViewOf(text, start, end-start)
	}
	return true
}

// decodeMissing also zeroes the missing rows, as accumulators expect.
func decodeMissing(data arrow.ArrayData, v *vector.Vector) bool {
	if data.NullN() == 0 {
		return true
	}
	given := vector.Vector{Valid: bufferOf(data, 0)}
	if 8*len(given.Valid) < v.Len() {
		return false
	}
	given.EachMissing(func(row int) {
		if row < v.Len() {
			v.SetMissing(row)
		}
	})
	return true
}

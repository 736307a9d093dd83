package output

import (
	"cmp"
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// arrowFile is Arrow's IPC file format, also known as Feather.
type arrowFile struct {
	sink   *stickyWriter
	schema *arrow.Schema
	writer *ipc.FileWriter
}

func (f *arrowFile) begin(columns []declared) (err error) {
	fields := make([]arrow.Field, len(columns))
	for i := range columns {
		fields[i] = arrow.Field{Name: columns[i].Name, Type: arrowType(&columns[i]), Nullable: true}
	}
	f.schema = arrow.NewSchema(fields, nil)
	f.writer, err = ipc.NewFileWriter(f.sink, ipc.WithSchema(f.schema))
	return err
}

func (f *arrowFile) end() error {
	err := f.writer.Close()
	return cmp.Or(f.sink.err, err)
}

func arrowType(column *declared) arrow.DataType {
	unit := arrow.Microsecond
	if column.scale == nanoseconds {
		unit = arrow.Nanosecond
	}
	switch column.storage {
	case asBool:
		return arrow.FixedWidthTypes.Boolean
	case asInt64:
		return arrow.PrimitiveTypes.Int64
	case asDecimal:
		return &arrow.Decimal128Type{Precision: exact.MaxDigits, Scale: int32(column.scale)}
	case asFloat32:
		return arrow.PrimitiveTypes.Float32
	case asFloat64:
		return arrow.PrimitiveTypes.Float64
	case asDate:
		return arrow.PrimitiveTypes.Date32
	case asTime:
		return &arrow.Time64Type{Unit: unit}
	case asTimestamp:
		if column.Type == vector.Instant {
			return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
		}
		return &arrow.TimestampType{Unit: unit}
	}
	return arrow.BinaryTypes.String
}

// arrowBatch encodes a row group as a record batch.
type arrowBatch struct {
	file    *arrowFile
	buffers []arrowBuffers
	arrays  []arrow.Array
}

type arrowBuffers struct {
	valid, values []byte
	offsets       []int32
}

func (f *arrowFile) newGroupEncoder() groupEncoder { return &arrowBatch{file: f} }

func (b *arrowBatch) encodeColumn(i int, values *stored) error {
	if i == len(b.arrays) {
		b.buffers, b.arrays = append(b.buffers, arrowBuffers{}), append(b.arrays, nil)
	}
	own, rows, buffers := &b.buffers[i], values.rows, []*memory.Buffer{nil}
	missing := countMissing(rows, 0, rows.Len())
	if missing > 0 {
		rows.FillValid()
		own.valid = append(own.valid[:0], rows.Valid...)
		buffers[0] = memory.NewBufferBytes(own.valid)
	}
	switch values.column.storage {
	case asText:
		if own.setText(rows); len(own.values) > math.MaxInt32 {
			return textTooLong(values.column)
		}
		buffers = append(buffers, memory.NewBufferBytes(vector.Cast[byte](own.offsets)))
	case asDecimal:
		own.values = append(own.values[:0], vector.Cast[byte](values.bits)...)
	default:
		own.values = appendFixed(own.values[:0], values.bits, values.column)
	}
	buffers = append(buffers, memory.NewBufferBytes(own.values))
	b.arrays[i] = array.MakeFromData(array.NewData(b.file.schema.Field(i).Type, rows.Len(), buffers, nil, missing, 0))
	return nil
}

func (b *arrowBuffers) setText(v *vector.Vector) {
	values, offsets := b.values[:0], append(b.offsets[:0], 0)
	for _, view := range v.Views {
		values = appendText(values, view, v.Data)
		offsets = append(offsets, int32(len(values)))
	}
	b.values, b.offsets = values, offsets
}

func textTooLong(column *declared) error {
	return fmt.Errorf("column %s holds a text of about 2 GiB or more; --format csv holds any value", usage.Quote(column.Name))
}

func (b *arrowBatch) write(rows int) error {
	err := b.file.writer.Write(array.NewRecordBatch(b.file.schema, b.arrays, int64(rows)))
	return cmp.Or(b.file.sink.err, err)
}

package vector

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/groupby-dev/groupby/internal/exact"
)

// typeKey is the field metadata that carries a Vector's Type; the Arrow type
// carries its Layout and Scale.
const typeKey = "groupby.type"

var numbersType = &arrow.FixedSizeBinaryType{ByteWidth: 24}

// A Wrapper presents one worker's vectors as Arrow record batches.
type Wrapper struct {
	schema  *arrow.Schema
	columns []wrapped
	arrays  []arrow.Array
}

// wrapped is what a column keeps from one batch to the next.
type wrapped struct {
	shape    Vector // no rows
	field    arrow.Field
	dictData *array.Data
}

// Wrap returns a record batch that shares the columns' memory.
func (w *Wrapper) Wrap(columns []*Vector, rows int) arrow.RecordBatch {
	if w.schema == nil || len(w.columns) != len(columns) {
		w.schema, w.columns, w.arrays = nil, make([]wrapped, len(columns)), make([]arrow.Array, len(columns))
	}
	for i, v := range columns {
		column := &w.columns[i]
		if column.field.Type == nil || !column.shape.SameShape(v) || column.shape.Dict != v.Dict {
			*column, w.schema = describe(v, i), nil
		}
		data := arrayData(v, column.field.Type)
		if v.Layout == Codes {
			data.SetDictionary(column.dictData)
		}
		w.arrays[i] = array.MakeFromData(data)
	}
	if w.schema == nil {
		fields := make([]arrow.Field, len(columns))
		for i := range fields {
			fields[i] = w.columns[i].field
		}
		w.schema = arrow.NewSchema(fields, nil)
	}
	return array.NewRecordBatch(w.schema, w.arrays, int64(rows))
}

func describe(v *Vector, position int) wrapped {
	column := wrapped{
		shape: Vector{Type: v.Type, Layout: v.Layout, Scale: v.Scale, Dict: v.Dict},
		field: arrow.Field{
			Name: strconv.Itoa(position), Type: arrowType(v), Nullable: true,
			Metadata: arrow.NewMetadata([]string{typeKey}, []string{strconv.Itoa(int(v.Type))}),
		},
	}
	if v.Layout == Codes {
		column.dictData = arrayData(v.Dict, arrowType(v.Dict))
	}
	return column
}

func arrowType(v *Vector) arrow.DataType {
	switch {
	case v.Layout == Views:
		return arrow.BinaryTypes.StringView
	case v.Layout == Floats:
		return arrow.PrimitiveTypes.Float64
	case v.Layout == Numbers:
		return numbersType
	case v.Layout == Codes:
		return &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint32, ValueType: arrowType(v.Dict)}
	case v.Scale == 0:
		return arrow.PrimitiveTypes.Int64
	}
	return &arrow.Decimal64Type{Precision: 18, Scale: int32(v.Scale)}
}

func arrayData(v *Vector, dataType arrow.DataType) *array.Data {
	buffers := make([]*memory.Buffer, 2, 3)
	missing := 0
	if v.HasMissing() {
		v.FillValid()
		buffers[0], missing = memory.NewBufferBytes(v.Valid), array.UnknownNullCount
	}
	buffers[1] = memory.NewBufferBytes(v.Memory())
	if v.Layout == Views {
		buffers = append(buffers, memory.NewBufferBytes(v.Data))
	}
	return array.NewData(dataType, v.Len(), buffers, nil, missing, 0)
}

// An Unwrapper sees one worker's record batches, made by a Wrapper, as vectors.
type Unwrapper struct {
	columns  []*Vector
	dictData []arrow.ArrayData
}

// Unwrap returns vectors that share the batch's memory.
func (u *Unwrapper) Unwrap(batch arrow.RecordBatch) []*Vector {
	for len(u.columns) < int(batch.NumCols()) {
		u.columns, u.dictData = append(u.columns, new(Vector)), append(u.dictData, nil)
	}
	for i, column := range batch.Columns() {
		number, _ := strconv.Atoi(batch.Schema().Field(i).Metadata.Values()[0])
		v, data := u.columns[i], column.Data()
		dict := v.Dict
		*v = fromData(Type(number), data)
		if v.Layout != Codes {
			u.dictData[i] = nil
			continue
		}
		if u.dictData[i] != data.Dictionary() {
			entries := fromData(v.Type, data.Dictionary())
			u.dictData[i], dict = data.Dictionary(), &entries
		}
		v.Dict = dict
	}
	return u.columns[:batch.NumCols()]
}

func fromData(t Type, data arrow.ArrayData) Vector {
	v, buffers := Vector{Type: t}, data.Buffers()
	if buffers[0] != nil {
		v.Valid = buffers[0].Bytes()
	}
	values := buffers[1].Bytes()
	switch dataType := data.DataType().(type) {
	case *arrow.StringViewType:
		v.Layout, v.Views, v.Data = Views, Cast[View](values), buffers[2].Bytes()
	case *arrow.Int64Type:
		v.Layout, v.Ints = Ints, Cast[int64](values)
	case *arrow.Decimal64Type:
		v.Layout, v.Ints, v.Scale = Ints, Cast[int64](values), int(dataType.Scale)
	case *arrow.Float64Type:
		v.Layout, v.Floats = Floats, Cast[float64](values)
	case *arrow.FixedSizeBinaryType:
		v.Layout, v.Numbers = Numbers, Cast[exact.Number](values)
	case *arrow.DictionaryType:
		v.Layout, v.Codes = Codes, Cast[uint32](values)
	}
	return v
}

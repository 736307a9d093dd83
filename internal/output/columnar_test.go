package output

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/groupby-dev/groupby/internal/vector"
)

// readBack is a column as arrow-go reads it.
type readBack struct {
	kind   string
	values []string
}

func readArrow(t *testing.T, data string) (columns []readBack) {
	reader, err := ipc.NewFileReader(strings.NewReader(data))
	must(t, err)
	for _, field := range reader.Schema().Fields() {
		columns = append(columns, readBack{kind: field.Type.String()})
	}
	for n := range reader.NumRecords() {
		batch, err := reader.RecordBatch(n)
		must(t, err)
		for i, column := range batch.Columns() {
			for row := range column.Len() {
				columns[i].values = append(columns[i].values, strings.Replace(column.ValueStr(row), "(null)", missing, 1))
			}
		}
	}
	return columns
}

func readParquet(t *testing.T, data string) (columns []readBack) {
	reader, err := file.NewParquetReader(strings.NewReader(data))
	must(t, err)
	for i := range reader.MetaData().Schema.NumColumns() {
		about := reader.MetaData().Schema.Column(i)
		column := readBack{kind: fmt.Sprint(about.PhysicalType(), " ", about.LogicalType())}
		for n := range reader.NumRowGroups() {
			chunk, err := reader.RowGroup(n).Column(i)
			must(t, err)
			column.values = append(column.values, readChunk(t, chunk, reader.RowGroup(n).NumRows())...)
		}
		columns = append(columns, column)
	}
	return columns
}

func readChunk(t *testing.T, chunk file.ColumnChunkReader, rows int64) []string {
	switch chunk := chunk.(type) {
	case *file.BooleanColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	case *file.Int32ColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	case *file.Int64ColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	case *file.Float32ColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	case *file.Float64ColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	case *file.FixedLenByteArrayColumnChunkReader:
		return readValues(t, chunk.ReadBatch, rows)
	}
	return readValues(t, chunk.(*file.ByteArrayColumnChunkReader).ReadBatch, rows)
}

func readValues[T any](t *testing.T, read func(int64, []T, []int16, []int16) (int64, int, error), rows int64) (printed []string) {
	values, levels := make([]T, rows), make([]int16, rows)
	n, _, err := read(rows, values, levels, nil)
	must(t, err)
	for _, level := range levels[:n] {
		if level == 0 {
			printed = append(printed, missing)
			continue
		}
		text := fmt.Sprint(values[0])
		if decimal, ok := any(values[0]).(parquet.FixedLenByteArray); ok {
			coef := new(big.Int).SetBytes(decimal)
			text = coef.Sub(coef, new(big.Int).Lsh(big.NewInt(int64(coef.Bit(127))), 128)).String()
		}
		printed, values = append(printed, text), values[1:]
	}
	return printed
}

func TestEachTypeIsStoredAsItself(t *testing.T) {
	for _, c := range []struct {
		t                                         vector.Type
		scale                                     int
		printed, arrowType, parquetType, physical string
	}{
		{vector.Text, 0, "a rather long text", "utf8", "BYTE_ARRAY String", "a rather long text"},
		{vector.Bool, 0, "true", "bool", "BOOLEAN None", "true"},
		{vector.Integer, 0, "-9223372036854775808", "int64", "INT64 None", "-9223372036854775808"},
		{vector.Integer, 0, "18446744073709551615", "decimal(38, 0)", "Decimal(precision=38, scale=0)", "18446744073709551615"},
		{vector.Decimal, 3, "-1.5", "decimal(38, 3)", "Decimal(precision=38, scale=3)", "-1500"},
		{vector.Decimal, 1, "1e+300", "float64", "DOUBLE None", "1e+300"},
		{vector.Float32, 0, "0.1", "float32", "FLOAT None", "0.1"},
		{vector.Float64, 0, "-Inf", "float64", "DOUBLE None", "-Inf"},
		{vector.Date, 0, "1969-12-30", "date32", "INT32 Date", "-2"},
		{vector.Time, 9, "00:00:01.000000001", "time64[ns]", "timeUnit=nanoseconds", "1000000001"},
		{vector.Timestamp, 0, "1970-01-01T00:01:00", "timestamp[us]", "isAdjustedToUTC=false, timeUnit=microseconds", "60000000"},
		{vector.Instant, 9, "9999-12-31T00:00:00Z", "timestamp[us, tz=UTC]", "isAdjustedToUTC=true", "253402214400000000"},
	} {
		// One value is stored plain, and several in a dictionary.
		for _, times := range []int{1, 9} {
			r := result{}.with("x", c.t, c.scale, append(slices.Repeat([]string{c.printed}, times), missing)...)
			got := readParquet(t, r.written(t, as("parquet")))[0]
			if want := append(slices.Repeat([]string{c.physical}, times), missing); !strings.Contains(got.kind, c.parquetType) || !slices.Equal(got.values, want) {
				t.Errorf("%s in Parquet: got %v", c.printed, got)
			}
			got = readArrow(t, r.written(t, as("arrow")))[0]
			if got.kind != c.arrowType || strings.TrimSuffix(got.values[0], "Z") != strings.TrimSuffix(c.printed, "Z") || got.values[times] != missing {
				t.Errorf("%s in Arrow: got %v", c.printed, got)
			}
		}
	}
}

func TestManyRowGroupsReadBack(t *testing.T) {
	for _, rows := range []int{0, maxGroupRows + pageRows + 3} {
		sparse := make([]string, rows)
		for i := range sparse {
			if sparse[i] = missing; i%7 == 0 && i > pageRows {
				sparse[i] = fmt.Sprint(i % 1000)
			}
		}
		r := result{}.with("repeats", vector.Text, 0, randomTexts(rows)...).
			with("unique", vector.Text, 0, counting(rows, "number %d")...).with("sparse", vector.Integer, 0, sparse...)
		for _, columns := range [][]readBack{readParquet(t, r.written(t, as("parquet"))), readArrow(t, r.written(t, as("arrow")))} {
			for i, want := range r.printed {
				if !slices.Equal(columns[i].values, want) {
					t.Errorf("%d rows: %s %s differs", rows, columns[i].kind, r.columns[i].Name)
				}
			}
		}
	}
}

func TestLongTextEndsARowGroupEarly(t *testing.T) {
	r := result{}.with("k", vector.Text, 0, slices.Repeat([]string{strings.Repeat("a", maxGroupText/8)}, 10)...)
	reader, err := file.NewParquetReader(strings.NewReader(r.written(t, as("parquet"))))
	must(t, err)
	if reader.NumRowGroups() != 2 || reader.RowGroup(0).NumRows() != 8 {
		t.Errorf("got %d row groups, the first of %d rows", reader.NumRowGroups(), reader.RowGroup(0).NumRows())
	}
}

func TestDecimalsRoundStoredValues(t *testing.T) {
	r := result{}.with("key", vector.Decimal, 3, "1.005").with("sum", vector.Decimal, 3, "1.005").with("avg", vector.Float64, 0, "2.675")
	got := fmt.Sprint(readArrow(t, r.written(t, Options{Format: "arrow", Decimals: 2})))
	if want := "[{decimal(38, 3) [1.005]} {decimal(38, 2) [1.01]} {float64 [2.68]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAValueThatNoTypeHoldsIsText(t *testing.T) {
	for _, r := range []result{
		result{}.with("x", vector.Decimal, 0, strings.Repeat("9", 40)),
		result{}.with("x", vector.Decimal, 2, strings.Repeat("9", 38)),
		result{}.with("x", vector.Float64, 0, "9007199254740993"),
		result{}.with("x", vector.Timestamp, 9, "9999-01-01T00:00:00.000000001"),
	} {
		if got := readArrow(t, r.written(t, as("arrow")))[0]; got.kind != "utf8" || !slices.Equal(got.values, r.printed[0]) {
			t.Errorf("%s: got %v", r.printed[0], got)
		}
	}
}

func TestWithoutASurveyALateValueThatWouldChangeIsAnError(t *testing.T) {
	late := strings.Repeat("9", 40)
	r := result{}.with("x", vector.Decimal, 0, append(slices.Repeat([]string{"1"}, maxGroupRows), late)...)
	if err := r.writeTo(io.Discard, as("parquet"), 1<<30); err == nil || !strings.Contains(err.Error(), late) {
		t.Errorf("got %v", err)
	}
}

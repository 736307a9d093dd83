package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/groupby-dev/groupby/internal/vector"
)

var (
	allCodecs = []compress.Compression{
		compress.Codecs.Uncompressed, compress.Codecs.Snappy, compress.Codecs.Gzip,
		compress.Codecs.Brotli, compress.Codecs.Zstd, compress.Codecs.Lz4Raw,
	}
	pageVersions = []pq.DataPageVersion{pq.DataPageV1, pq.DataPageV2}
)

func sampleNamed(name string) sample {
	samples := allSamples()
	return samples[slices.IndexFunc(samples, func(s sample) bool { return s.name == name })]
}

func (x fixture) check(t *testing.T, d *Decoder) {
	t.Run(fmt.Sprint(x.name, x.encoding, x.codec, x.version, x.optionals), func(t *testing.T) {
		data, want := x.write(t)
		for _, keepCodes := range []bool{false, true} {
			got, err := readFile(d, data, keepCodes)
			must(t, err)
			checkRows(t, got, want)
		}
		f, err := open(data)
		must(t, err)
		if field, err := f.Field(0); err != nil || field.Type != x.want {
			t.Errorf("the field is %v, %v; want %v", field, err, x.want)
		}
	})
}

func TestEveryTypeInEveryEncoding(t *testing.T) {
	var d Decoder // shared, so that whatever one file leaves behind meets the next
	for _, s := range allSamples() {
		for i, encoding := range s.encodings() {
			for optionals := range 3 {
				fixture{sample: s, encoding: encoding, version: pageVersions[(i+optionals)%2], optionals: optionals, groups: []int{900, 1}, pageSize: 1500}.check(t, &d)
			}
		}
	}
}

func TestPagesLongerThanABatch(t *testing.T) {
	for _, name := range []string{"bool", "int64", "double", "text", "long codes"} {
		for _, encoding := range sampleNamed(name).encodings() {
			fixture{sample: sampleNamed(name), encoding: encoding, optionals: 1, groups: []int{15000}, pageSize: 1 << 20}.check(t, new(Decoder))
		}
	}
}

func TestEveryCodec(t *testing.T) {
	var d Decoder
	for _, codec := range allCodecs {
		for _, version := range pageVersions {
			for _, encoding := range []pq.Encoding{pq.Encodings.Plain, pq.Encodings.PlainDict} {
				fixture{sample: sampleNamed("text"), encoding: encoding, codec: codec, version: version, optionals: 1, groups: []int{2000, 0, 3}, pageSize: 8000}.check(t, &d)
			}
		}
	}
}

// overflowing is a column that starts with a dictionary and goes over to plain pages.
func overflowing() fixture {
	return fixture{
		sample: sampleNamed("long codes"), encoding: pq.Encodings.PlainDict, codec: compress.Codecs.Snappy, optionals: 1,
		groups: []int{9000, 5000}, pageSize: 200, extra: []pq.WriterProperty{pq.WithDictionaryPageSizeLimit(8000)},
	}
}

func TestAnyRowsInAnyOrder(t *testing.T) {
	x := overflowing()
	data, want := x.write(t)
	f, err := open(data)
	must(t, err)
	var d Decoder
	r := rand.New(rand.NewPCG(2, 2))
	for i := range 400 {
		group := i / 50 % 2
		first := r.IntN(x.groups[group])
		part := Part{RowGroup: group, FirstRow: int64(group*x.groups[0] + first), Rows: 1 + r.Int64N(int64(min(x.groups[group]-first, 500)))}
		got, err := printRows(&d, f, []Part{part}, Want{KeepCodes: i%7 == 0})
		must(t, err)
		checkRows(t, got, want[part.FirstRow:][:part.Rows])
	}
}

func TestAnotherDictionaryIsAnotherPointer(t *testing.T) {
	data, _ := overflowing().write(t)
	f, err := open(data)
	must(t, err)
	entries := func(dict *vector.Vector) (printed []string) {
		for i := range dict.Len() {
			printed = append(printed, printRow(dict, i))
		}
		return printed
	}
	var d Decoder
	seen, plainBatches := map[*vector.Vector][]string{}, 0
	for _, part := range f.Parts(1) {
		must(t, d.Read(f, part, []Want{{KeepCodes: true}}, func(columns []*vector.Vector, _ int) error {
			if dict := columns[0].Dict; dict == nil {
				plainBatches++
			} else if seen[dict] == nil {
				seen[dict] = entries(dict)
			} else {
				checkRows(t, entries(dict), seen[dict])
			}
			return nil
		}))
	}
	if len(seen) < 2 || plainBatches == 0 {
		t.Fatalf("got %d dictionaries and %d plain batches", len(seen), plainBatches)
	}
}

func TestPartsCoverTheRowsAndShrink(t *testing.T) {
	for _, groups := range [][]int64{{}, {0, 7, 0}, {50_000_000}, {1 << 20, 1 << 20, 1 << 20, 500_000}} {
		for _, workers := range []int{1, 2, 64} {
			f, err := open(handmade{groups: groups}.bytes())
			must(t, err)
			var row, size int64
			for _, part := range f.Parts(workers) {
				if part.FirstRow != row || part.Rows <= 0 || row < f.starts[part.RowGroup] || row+part.Rows > f.starts[part.RowGroup+1] {
					t.Fatalf("%v: part %+v at row %d", groups, part, row)
				}
				if part.Rows > max((f.Rows()-row)/int64(workers), 2*minPartRows) {
					t.Errorf("%v: part %+v is too long for %d workers", groups, part, workers)
				}
				row, size = row+part.Rows, size+part.Bytes
			}
			if row != f.Rows() || row > 0 && size != f.size {
				t.Errorf("%v: the parts have %d rows and %d bytes", groups, row, size)
			}
		}
	}
}

// nestedFile has the columns list, geo.id and geo.twice, with pages of different lengths.
func nestedFile(t *testing.T, rows int) *File {
	required := pq.Repetitions.Required
	root := groupNode("schema", required,
		groupNode("list", pq.Repetitions.Repeated, schema.NewInt32Node("a", required, -1), schema.NewInt32Node("b", required, -1)),
		groupNode("geo", required, schema.NewInt32Node("id", required, -1), schema.NewInt32Node("twice", required, -1)))
	var out bytes.Buffer
	writer := file.NewParquetWriter(&out, root, file.WithWriterProps(pq.NewWriterProperties(
		pq.WithDataPageSize(1000), pq.WithBatchSize(33), pq.WithDictionaryFor("geo.id", false))))
	group, err := writer.AppendRowGroupChecked()
	must(t, err)
	for _, factor := range []int32{0, 0, 1, 2} {
		values := make([]int32, rows)
		for i := range values {
			values[i] = factor * int32(i)
		}
		column, err := group.NextColumn()
		must(t, err)
		_, err = column.(*file.Int32ColumnChunkWriter).WriteBatch(values, slices.Repeat([]int16{1}, rows), make([]int16, rows))
		must(t, err)
	}
	must(t, writer.Close())
	f, err := open(out.Bytes())
	must(t, err)
	return f
}

func TestColumnsBesideAList(t *testing.T) {
	f := nestedFile(t, 5000)
	checkRows(t, f.Columns(), []string{"list", "geo.id", "geo.twice"})
	var d Decoder
	if _, err := printRows(&d, f, f.Parts(1), Want{Column: 0}); err == nil || !strings.Contains(err.Error(), `"list" is a list`) {
		t.Errorf("reading a list gives %v", err)
	}
	var row int64
	must(t, d.Read(f, f.Parts(1)[0], []Want{{Column: 2}, {Column: 1}}, func(columns []*vector.Vector, rows int) error {
		for i := range rows {
			if columns[0].Ints[i] != 2*row || columns[1].Ints[i] != row {
				t.Fatalf("row %d is %d, %d", row, columns[0].Ints[i], columns[1].Ints[i])
			}
			row++
		}
		return nil
	}))
	must(t, d.Read(f, f.Parts(1)[0], nil, func(_ []*vector.Vector, rows int) error { row += int64(rows); return nil }))
	if row != 2*5000 {
		t.Errorf("two passes gave %d rows", row)
	}
	stop := errors.New("stop")
	if err := d.Read(f, f.Parts(1)[0], nil, func([]*vector.Vector, int) error { return stop }); !errors.Is(err, stop) {
		t.Errorf("got %v, want emit's error", err)
	}
}

func TestInvalidTextIsAnError(t *testing.T) {
	for _, texts := range [][]string{
		{"\xff", "b"},
		{"a long text that is cut in the middle of \xc3", "\xa9"},
		{"a\xc3", strings.Repeat("the length completes it ", 8)[:0xa9]},
	} {
		next := 0
		s := textSample("invalid", func(*rand.Rand) string { next++; return texts[(next-1)%2] })
		for _, encoding := range s.encodings() {
			data, _ := fixture{sample: s, encoding: encoding, groups: []int{2}, pageSize: 1000}.write(t)
			if _, err := readFile(new(Decoder), data, true); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("%q is not UTF-8", texts[0])) {
				t.Errorf("%v: got %v", encoding, err)
			}
		}
	}
}

package parquet

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

const null = "<null>"

// fixture describes a file of one column, written by arrow-go.
type fixture struct {
	sample
	encoding  pq.Encoding
	codec     compress.Compression
	version   pq.DataPageVersion
	optionals int // 0: required; 1: optional; 2: optional in an optional struct
	groups    []int
	pageSize  int64
	extra     []pq.WriterProperty
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func groupNode(name string, repetition pq.Repetition, fields ...schema.Node) *schema.GroupNode {
	return schema.MustGroup(schema.NewGroupNode(name, repetition, fields, -1))
}

func (x fixture) root() *schema.GroupNode {
	repetition := []pq.Repetition{pq.Repetitions.Required, pq.Repetitions.Optional}[min(x.optionals, 1)]
	node := schema.Must(schema.NewPrimitiveNodeLogical("v", repetition, x.logical, x.physical, x.length, -1))
	if x.optionals == 2 {
		node = groupNode("s", repetition, node)
	}
	return groupNode("schema", pq.Repetitions.Required, node)
}

func (x fixture) properties() *pq.WriterProperties {
	properties := []pq.WriterProperty{
		pq.WithCompression(x.codec), pq.WithCompressionLevel(1), pq.WithDataPageVersion(x.version),
		pq.WithDataPageSize(x.pageSize), pq.WithBatchSize(97), pq.WithALPEncoding(true),
		pq.WithDictionaryDefault(x.encoding == pq.Encodings.PlainDict), pq.WithDictionaryCostFallbackFor("v", false),
	}
	if x.encoding != pq.Encodings.PlainDict {
		properties = append(properties, pq.WithEncoding(x.encoding))
	}
	return pq.NewWriterProperties(append(properties, x.extra...)...)
}

// write returns the file, and how each of its rows should print.
func (x fixture) write(t testing.TB) (data []byte, rows []string) {
	t.Helper()
	var out bytes.Buffer
	r := rand.New(rand.NewPCG(1, uint64(x.encoding)))
	writer := file.NewParquetWriter(&out, x.root(), file.WithWriterProps(x.properties()))
	for _, n := range x.groups {
		group, err := writer.AppendRowGroupChecked()
		must(t, err)
		column, err := group.NextColumn()
		must(t, err)
		seeds, levels := drawRows(r, n, x.optionals)
		printed, err := x.sample.write(column, seeds, levels)
		must(t, errors.Join(err, group.Close()))
		for _, level := range levels {
			if int(level) < x.optionals {
				rows = append(rows, null)
			} else {
				rows, printed = append(rows, printed[0]), printed[1:]
			}
		}
	}
	must(t, writer.Close())
	return out.Bytes(), rows
}

// drawRows makes stretches with no, some and only nulls, and of one value or many.
func drawRows(r *rand.Rand, n, present int) (seeds []uint64, levels []int16) {
	for len(levels) < n {
		nullShare, distinct := []float64{0, 0, 0.3, 1}[r.IntN(4)], []uint64{1, 5, 600}[r.IntN(3)]
		for range min(1+r.IntN(min(n/4+1, 300)), n-len(levels)) {
			if present > 0 && r.Float64() < nullShare {
				levels = append(levels, int16(r.IntN(present)))
			} else {
				seeds, levels = append(seeds, r.Uint64N(distinct)), append(levels, int16(present))
			}
		}
	}
	return seeds, levels
}

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

// printRows returns the printed rows of one column in the given parts.
func printRows(d *Decoder, f *File, parts []Part, want Want) (rows []string, err error) {
	var scratch vector.Vector
	for _, part := range parts {
		err := d.Read(f, part, []Want{want}, func(columns []*vector.Vector, n int) error {
			v := columns[0].Flat(&scratch)
			if v.Len() != n || n > scan.BatchRows || v.Type != f.columns[want.Column].Type || len(v.Valid) > (n+7)/8 {
				panic("a batch breaks the contract")
			}
			for i := range n {
				rows = append(rows, printRow(v, i))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func printRow(v *vector.Vector, i int) string {
	switch {
	case !v.IsMissing(i):
		return string(v.AppendPrinted(nil, i))
	case v.Layout == vector.Views && v.Views[i] != vector.View{}, v.Layout != vector.Views && v.Number(i).Float64() != 0:
		return "a missing row that is not zero"
	}
	return null
}

// readFile returns the printed rows of a file's first column.
func readFile(d *Decoder, data []byte, keepCodes bool) ([]string, error) {
	f, err := open(data)
	if err != nil {
		return nil, err
	}
	if len(f.Columns()) == 0 {
		return nil, errors.New("no columns")
	}
	for _, part := range f.Parts(1) {
		f.Bounds(part, 0)
	}
	return printRows(d, f, f.Parts(1), Want{KeepCodes: keepCodes})
}

func checkRows(t *testing.T, got, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("row %d is %q, want %q", i, got[i], want[i])
		}
	}
}

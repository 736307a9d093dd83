package parquet

import (
	"bytes"
	"fmt"
	"testing"

	pq "github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/groupby-dev/groupby/internal/vector"
)

const benchRows = 200_000

func benchFile(b *testing.B, name string, encoding pq.Encoding) []byte {
	x := fixture{sample: sampleNamed(name), encoding: encoding, codec: compress.Codecs.Snappy, groups: []int{benchRows}, pageSize: 128 << 10}
	data, _ := x.write(b)
	return data
}

func reportRows(b *testing.B) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*benchRows), "ns/row")
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"int64", "double", "text"} {
		for _, encoding := range sampleNamed(name).encodings() {
			b.Run(fmt.Sprint(name, "/", encoding), func(b *testing.B) {
				data := benchFile(b, name, encoding)
				var d Decoder
				for b.Loop() {
					f, err := open(data)
					must(b, err)
					must(b, d.Read(f, f.Parts(1)[0], []Want{{KeepCodes: name == "text"}}, func([]*vector.Vector, int) error { return nil }))
				}
				reportRows(b)
			})
		}
	}
}

// BenchmarkLibraryPages is what arrow-go takes only to fetch and decompress the same pages.
func BenchmarkLibraryPages(b *testing.B) {
	for _, encoding := range []pq.Encoding{pq.Encodings.Plain, pq.Encodings.PlainDict} {
		b.Run(fmt.Sprint("int64/", encoding), func(b *testing.B) {
			data := benchFile(b, "int64", encoding)
			for b.Loop() {
				reader, err := file.NewParquetReader(bytes.NewReader(data))
				must(b, err)
				pages, err := reader.RowGroup(0).GetColumnPageReader(0)
				must(b, err)
				for pages.Next() {
					must(b, pages.Err())
				}
			}
			reportRows(b)
		})
	}
}

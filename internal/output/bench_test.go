package output

import (
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/vector"
)

// wideKeys is a piece of a result with six keys, a sum and a count.
func wideKeys(rows int) ([]Column, []*vector.Vector) {
	random, r := rand.New(rand.NewPCG(5, 6)), result{}
	add := func(t vector.Type, scale int, value func() string) {
		printed := make([]string, rows)
		for i := range printed {
			printed[i] = value()
		}
		r = r.with(fmt.Sprint("c", len(r.columns)), t, scale, printed...)
	}
	for i, format := range []string{"id%03d", "id%03d", "id%010d", "%d", "%d", "%d"} {
		add([]vector.Type{vector.Text, vector.Integer}[i/3], 0, func() string { return fmt.Sprintf(format, 1+random.IntN([]int{100, 100, 1e5}[i%3])) })
	}
	add(vector.Decimal, 6, func() string { return string(exact.AppendDecimal(nil, random.Int64N(1e8), 6)) })
	add(vector.Integer, 0, func() string { return "1" })
	return r.columns, append(r.piece(0, rows, false)[:6], r.piece(0, rows, true)[6:]...)
}

func BenchmarkFormats(b *testing.B) {
	const rows = 40000
	columns, vectors := wideKeys(rows)
	for _, format := range Formats() {
		b.Run(format, func(b *testing.B) {
			writer, err := NewWriter(io.Discard, columns, as(format))
			must(b, err)
			encoder := writer.NewEncoder()
			for range b.N {
				must(b, encoder.Encode(vectors))
				must(b, encoder.Flush())
			}
			must(b, writer.Close())
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}

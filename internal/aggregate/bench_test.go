package aggregate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/groupby-dev/groupby/internal/vector"
)

// BenchmarkUpdate reports the time for each row of a batch of prices.
func BenchmarkUpdate(b *testing.B) {
	const rows, batches = 4096, 64
	r := rand.New(rand.NewPCG(1, 1))
	for _, groups := range []int{50, 100_000} {
		ids, columns := make([][]uint32, batches), map[string][]*vector.Vector{}
		for i := range ids {
			ints, floats := &vector.Vector{Type: vector.Decimal, Layout: vector.Ints, Scale: 2}, floatColumn()
			for range rows {
				cents := int64(math.Exp(8 + r.NormFloat64()))
				ids[i] = append(ids[i], uint32(r.IntN(1+r.IntN(groups))))
				ints.Ints, floats.Floats = append(ints.Ints, cents), append(floats.Floats, float64(cents)/100)
			}
			columns["ints"], columns["floats"] = append(columns["ints"], ints), append(columns["floats"], floats)
			columns["text"] = append(columns["text"], ints.Printed(new(vector.Vector)))
		}
		for _, test := range [][2]string{
			{"count", "ints"}, {"sum", "ints"}, {"sum", "floats"}, {"variance", "ints"}, {"variance", "floats"},
			{"range", "ints"}, {"range", "floats"}, {"approx_distinct", "floats"}, {"approx_distinct", "text"},
		} {
			b.Run(fmt.Sprintf("%s/%s/%d", test[0], test[1], groups), func(b *testing.B) {
				set := planOf(test[0]).NewSet()
				set.Resize(groups)
				for i := 0; b.Loop(); i = (i + 1) % batches {
					if err := set.Fold(Rows, ids[i], columns[test[1]][i:]); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}

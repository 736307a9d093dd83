package strategy

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/vector"
)

// BenchmarkCatalog sums by a uniform integer key, with no reader and no writer.
func BenchmarkCatalog(b *testing.B) {
	const batches, batchRows = 512, 4096
	plan := aggregate.NewPlan()
	sum, _ := aggregate.Lookup("sum", false)
	plan.Add(aggregate.Call{Function: sum, Args: []int{0}})
	for _, keys := range []int64{1e1, 1e5, 1e7} {
		columns, random := make([][]*vector.Vector, batches), rand.New(rand.NewPCG(1, 2))
		for i := range columns {
			column := &vector.Vector{Type: vector.Integer, Layout: vector.Ints}
			for range batchRows {
				column.Ints = append(column.Ints, random.Int64N(keys))
			}
			columns[i] = []*vector.Vector{column}
		}
		for _, recipe := range Catalog() {
			b.Run(fmt.Sprintf("%d/%s", keys, recipe.Name), func(b *testing.B) {
				for b.Loop() {
					config := testConfig(b, runtime.GOMAXPROCS(0), 1<<30)
					config.Plan, config.WorkerBytes = plan, 1<<30
					s, own := recipe.New(config), make([]Batch, config.Workers)
					err := parallel.Each(b.Context(), config.Workers, batches, func(_ context.Context, worker, i int) error {
						own[worker].SetRows(batchRows, columns[i], aggregate.Rows, columns[i])
						return s.Add(worker, &own[worker])
					})
					if err == nil {
						err = s.Finish(b.Context(), func(int, *Table) error { return nil })
					}
					if err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*batches*batchRows), "ns/row")
			})
		}
	}
}

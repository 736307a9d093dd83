package order

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/vector"
)

type collector struct {
	all   *[]string
	piece []string
}

func (c *collector) Encode(columns []*vector.Vector) error {
	c.piece = c.piece[:0]
	for i := range columns[0].Len() {
		c.piece = append(c.piece, string(columns[0].Bytes(i)))
	}
	return nil
}

func (c *collector) Flush() error {
	*c.all = append(*c.all, c.piece...)
	return nil
}

func TestRowsComeOutInOrder(t *testing.T) {
	want := make([]string, 60_000)
	for i := range want {
		want[i] = fmt.Sprintf("key-%d-shared-middle-%05d", i/20_000, i)
	}
	shuffled := slices.Clone(want)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(want), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for name, test := range map[string]struct {
		rows          []string
		limit, memory int
	}{
		"in memory": {shuffled, -1, 1 << 30}, "spilled": {shuffled, -1, 1 << 18}, "unfair sample": {want, -1, 1 << 19},
		"top ten": {shuffled, 10, 1 << 30}, "none": {shuffled, 0, 1 << 30}, "large limit": {shuffled, 40_000, 1 << 20},
	} {
		pool := spill.NewPool(test.memory, t.TempDir())
		var got []string
		sorter := New(
			Config{Terms: []collate.Term{{}}, Limit: test.limit, Workers: 3, WorkerBytes: test.memory, Pool: pool},
			func() Sink { return &collector{all: &got} })
		batches := slices.Collect(slices.Chunk(test.rows, 700))
		err := parallel.Each(t.Context(), 3, len(batches), func(_ context.Context, worker, i int) error {
			var column vector.Vector
			for _, row := range batches[i] {
				column.AppendBytes([]byte(row))
			}
			return sorter.Add(worker, []*vector.Vector{&column})
		})
		if err != nil {
			t.Fatal(err)
		}
		expected := want
		if test.limit >= 0 {
			expected = want[:test.limit]
		}
		if n, err := sorter.Finish(t.Context()); err != nil || n != len(expected) || !slices.Equal(got, expected) {
			t.Errorf("%s: %d rows, %d reported, error %v; or out of order", name, len(got), n, err)
		}
		if spilled := pool.Spilled() > 0; spilled != (test.memory < 1<<30) {
			t.Errorf("%s: spilled is %v", name, spilled)
		}
		pool.Close()
	}
}

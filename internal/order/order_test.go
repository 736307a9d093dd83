package order

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/oracle"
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
	texts, numbers := make([]string, 60_000), make([]string, 60_000)
	for i := range texts {
		texts[i], numbers[i] = fmt.Sprintf("key-%d-shared-middle-%05d", i/20_000, i), fmt.Sprint((i-9000)*i*i/7000+i)
		if i%5000 == 4999 { // sends some batches down the general path
			numbers[i] += ".5"
		}
	}
	slices.SortFunc(numbers, oracle.CompareKeys)
	t.Run("texts", func(t *testing.T) { testOrder(t, texts) })
	t.Run("numbers", func(t *testing.T) { testOrder(t, slices.Compact(numbers)) })
}

func testOrder(t *testing.T, want []string) {
	shuffled := slices.Clone(want)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(want), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for name, test := range map[string]struct {
		rows          []string
		limit, memory int
	}{
		"in memory": {shuffled, -1, 1 << 30}, "spilled": {shuffled, -1, 1 << 18}, "unfair sample": {want, -1, 1 << 18},
		"top ten": {shuffled, 10, 1 << 30}, "none": {shuffled, 0, 1 << 30}, "large limit": {shuffled, 40_000, 1 << 19},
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

func TestAFenceCountsThePostsBelow(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		base, spread := r.Uint64(), r.IntN(64)
		near := func() uint64 { return base + r.Uint64()>>(spread+r.IntN(2)*r.IntN(64-spread)) }
		posts, words := make([]uint64, 1+r.IntN(maxRanges-1)), []uint64{0, 1<<64 - 1}
		for i := range posts {
			posts[i] = near()
			words = append(words, near(), posts[i]-1, posts[i], posts[i]+1)
		}
		slices.Sort(posts)
		var f fence
		f.set(posts)
		places := make([]uint8, len(words))
		f.search(words, places)
		for i, word := range words {
			if want, _ := slices.BinarySearch(posts, word); int(places[i]) != want {
				t.Fatalf("%d is after %d posts, want %d", word, places[i], want)
			}
		}
	}
}

func TestALimitKeepsTheStartOfTheFullOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for round := range 24 {
		kind, spread := []vector.Type{vector.Decimal, vector.Float64}[round%2], int64(1)<<r.IntN(60)
		batches := make([][]*vector.Vector, 12)
		for b := range batches {
			names, values := new(vector.Vector), &vector.Vector{Type: kind, Layout: vector.Ints, Scale: r.IntN(3)}
			if kind == vector.Float64 {
				values.Layout, values.Scale = vector.Floats, 0
			}
			for range 500 {
				names.AppendBytes(fmt.Append(nil, "k", r.Uint64()))
				switch n := r.Int64N(2*spread) - spread; {
				case r.IntN(50) == 0:
					values.AppendMissing()
				case kind == vector.Float64:
					values.Floats = append(values.Floats, float64(n*r.Int64N(2))/float64(r.IntN(2000)))
				default:
					values.Ints = append(values.Ints, n)
				}
			}
			batches[b] = []*vector.Vector{names, values}
		}
		terms := []collate.Term{{Column: 1, Type: kind, ByValue: true, Descending: round/2%2 == 0}, {}}
		first := func(limit int) (got []string) {
			config := Config{Terms: terms, Limit: limit, Workers: 1, WorkerBytes: 1 << 30}
			sorter := New(config, func() Sink { return &collector{all: &got} })
			var err error
			for _, batch := range batches {
				err = errors.Join(err, sorter.Add(0, batch))
			}
			if _, failed := sorter.Finish(t.Context()); errors.Join(err, failed) != nil {
				t.Fatal(err, failed)
			}
			return got
		}
		if got, want := first(40), first(-1)[:40]; !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

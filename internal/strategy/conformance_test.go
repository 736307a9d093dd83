package strategy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/exact"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/oracle"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/strategy/index"
	"github.com/groupby-dev/groupby/internal/vector"
)

// workload is batches of a key k and a value v, and what the oracle makes of them.
type workload struct {
	name    string
	integer bool // the keys suit lookup-table
	batches []sampleBatch
	want    map[string]string
	whole   aggregate.Whole
}

type sampleBatch struct {
	keys, values vector.Vector
	asState      bool
}

var testedFunctions = []string{"count", "sum", "variance", "max"}

func testedPlan() *aggregate.Plan {
	plan := aggregate.NewPlan()
	for _, name := range testedFunctions {
		function, _ := aggregate.Lookup(name, false)
		plan.Add(aggregate.Call{Function: function, Args: []int{0}})
	}
	return plan
}

// newWorkload varies the batches' lengths, feeds, layouts and scales. An empty key is missing.
func newWorkload(name string, integer bool, batches int, keyOf func(*rand.Rand) string) *workload {
	w := &workload{name: name, integer: integer, batches: make([]sampleBatch, batches), want: map[string]string{}}
	random, table := rand.New(rand.NewPCG(1, 2)), oracle.Table{Header: []string{"k", "v"}}
	var observed aggregate.Observed
	for i := range w.batches {
		b := &w.batches[i]
		b.asState = random.IntN(5) == 0
		b.values.Reset(vector.Decimal, vector.Ints, random.IntN(3))
		for range 1 + random.IntN(1<<random.IntN(9)) {
			table.Rows = append(table.Rows, b.appendRow(keyOf(random), random.Int64N(2000)-1000))
		}
		if random.IntN(4) == 0 {
			b.values.Widen()
		}
		if random.IntN(3) == 0 {
			b.keys = encoded(b.keys)
		}
		observed.Observe(&b.values)
	}
	query := oracle.Query{Keys: []string{"k"}}
	for _, name := range testedFunctions {
		query.Aggs, w.whole.Args = append(query.Aggs, name+"(v)"), append(w.whole.Args, []aggregate.Observed{observed})
	}
	for _, row := range query.Run(table).Rows {
		w.want[row[0]] = strings.Join(row[1:], ",")
	}
	return w
}

// encoded returns a column as codes of a dictionary, which also has an entry that no row uses.
func encoded(column vector.Vector) vector.Vector {
	codes := vector.Span(nil, 0, column.Len())
	column.AppendBytes([]byte("unused"))
	return vector.Vector{Layout: vector.Codes, Codes: codes, Dict: &column}
}

// appendRow returns the row as the oracle reads it.
func (b *sampleBatch) appendRow(k string, v int64) []string {
	if k == "" {
		b.keys.AppendMissing()
	} else {
		b.keys.AppendBytes([]byte(k))
	}
	if v%10 == 0 {
		b.values.AppendMissing()
		return []string{k, ""}
	}
	b.values.Ints = append(b.values.Ints, v)
	return []string{k, strconv.FormatFloat(float64(v)/float64(exact.Pow10[b.values.Scale]), 'f', -1, 64)}
}

func (b *sampleBatch) addTo(s Strategy, config *Config, worker int) error {
	var batch Batch
	batch.SetRows(b.keys.Len(), []*vector.Vector{&b.keys}, aggregate.Rows, []*vector.Vector{&b.values})
	if !b.asState {
		return s.Add(worker, &batch)
	}
	if err := s.Add(worker, &Batch{Rows: batch.Rows, KeyColumns: batch.KeyColumns, Feed: aggregate.Nothing}); err != nil {
		return err
	}
	table := NewTable(config, new(index.Hash))
	return errors.Join(table.Fold(&batch), table.Export(func(state *Batch) error { return s.Add(worker, state) }))
}

// run gives the last workers fewer batches, as if they had stopped early, or none.
func (w *workload) run(ctx context.Context, recipe Recipe, config *Config) (map[string]string, error) {
	s, owners := recipe.New(config), min(config.Workers, 5)
	err := parallel.Each(ctx, owners, owners, func(_ context.Context, _, worker int) error {
		for i := range w.batches {
			if i%(1+owners*(len(w.batches)-1-i)/len(w.batches)) == worker {
				if err := w.batches[i].addTo(s, config, worker); err != nil {
					return err
				}
				runtime.Gosched()
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	got, emitting, gotLock := map[string]string{}, make([]sync.Mutex, config.Workers), new(sync.Mutex)
	return got, s.Finish(ctx, func(worker int, table *Table) error {
		if !emitting[worker].TryLock() {
			return fmt.Errorf("calls for worker %d overlap", worker)
		}
		defer emitting[worker].Unlock()
		gotLock.Lock()
		defer gotLock.Unlock()
		return w.collect(got, table)
	})
}

func (w *workload) collect(got map[string]string, table *Table) error {
	ids := vector.Span(nil, 0, table.Len())
	cells := make([][]string, len(ids))
	for call := range testedFunctions {
		var results vector.Vector
		if err := table.Set.Finalize(call, ids, &w.whole, &results); err != nil {
			return err
		}
		printed := results.Printed(new(vector.Vector))
		for id := range cells {
			cells[id] = append(cells[id], string(printed.Bytes(id)))
		}
	}
	// Saved state is divided by the hashes of emitted keys.
	fresh := key.Batch{Vector: table.Keys().Vector}
	if table.config.hash(&fresh); !slices.Equal(fresh.Hashes, table.Keys().Hashes) {
		return errors.New("the emitted keys have the wrong hashes")
	}
	for id := range cells {
		k := key.String(table.Keys().Bytes(id))
		if _, ok := got[k]; ok {
			return fmt.Errorf("key %q was emitted twice", k)
		}
		got[k] = strings.Join(cells[id], ",")
	}
	return nil
}

func testConfig(t testing.TB, workers, poolBytes int) *Config {
	pool := spill.NewPool(poolBytes, t.TempDir())
	t.Cleanup(pool.Close)
	return &Config{Plan: testedPlan(), Workers: workers, Pool: pool, WorkerBytes: 32 << 20, TotalBytes: 1 << 30}
}

func (w *workload) check(t *testing.T, got map[string]string, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if len(got) != len(w.want) {
		t.Errorf("%d groups, want %d", len(got), len(w.want))
	}
	for _, k := range slices.Sorted(maps.Keys(w.want)) {
		if got[k] != w.want[k] {
			t.Fatalf("key %q: got %q, want %q", k, got[k], w.want[k])
		}
	}
}

func skewedInteger(random *rand.Rand) string {
	switch random.IntN(8) {
	case 0:
		return ""
	case 1, 2, 3, 4:
		return "7"
	}
	return strconv.Itoa(250*random.IntN(400) - 50_000)
}

func mixedText(random *rand.Rand) string {
	return strings.Repeat("ab", random.IntN(10)) + strconv.Itoa(random.IntN(50))
}

func TestConformance(t *testing.T) {
	workloads := []*workload{
		newWorkload("no rows", true, 0, nil),
		newWorkload("skewed integers", true, 60, skewedInteger),
		newWorkload("text", false, 60, mixedText),
	}
	setups := []struct {
		name                 string
		workers, tableGroups int
		rehash               func(uint64) uint64
	}{
		{"one worker", 1, 0, nil},
		{"three workers", 3, 0, nil},
		{"tiny tables", 2, 16, nil},
		{"idle workers", 7, 100, nil},
		{"constant hash", 4, 64, func(uint64) uint64 { return 1<<64 - 1 }},
	}
	for _, recipe := range Catalog() {
		for _, w := range workloads {
			for _, setup := range setups {
				t.Run(recipe.Name+"/"+w.name+"/"+setup.name, func(t *testing.T) {
					config := testConfig(t, setup.workers, 16<<20)
					config.TableGroups, config.Rehash = setup.tableGroups, setup.rehash
					got, err := w.run(t.Context(), recipe, config)
					if recipe.Name != "lookup-table" || w.integer {
						w.check(t, got, err)
					} else if err == nil || !strings.Contains(err.Error(), "hash-map") {
						t.Errorf("got %v, want an error that names hash-map", err)
					}
				})
			}
		}
	}
}

func TestAtTheMemoryLimitAStrategySpillsOrNamesAuto(t *testing.T) {
	w := newWorkload("many keys", true, 60, func(random *rand.Rand) string { return strconv.Itoa(random.IntN(1 << 16)) })
	for _, recipe := range Catalog() {
		t.Run(recipe.Name, func(t *testing.T) {
			config := testConfig(t, 3, 0)
			config.WorkerBytes, config.TotalBytes = 16<<10, 48<<10
			got, err := w.run(t.Context(), recipe, config)
			if config.Pool.Spilled() > 0 {
				w.check(t, got, err)
			} else if err == nil || !strings.Contains(err.Error(), "--strategy auto") {
				t.Errorf("got %v, want an error that names auto", err)
			}
		})
	}
}

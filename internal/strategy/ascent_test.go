package strategy

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/oracle"
)

// climbing returns a workload whose keys go up by one in about so many rows,
// and start again after so many keys.
func climbing(prefix string, runRows, keys int) *workload {
	n := 0
	w := newWorkload("climbing", false, 80, func(random *rand.Rand) string {
		if random.IntN(runRows) == 0 {
			n++
		}
		return prefix + strconv.Itoa(10_000+n%keys)
	})
	for i := range w.batches {
		w.batches[i].asState = false
	}
	return w
}

func TestSortedBatchesFinishInOrder(t *testing.T) {
	for name, test := range map[string]struct {
		w       *workload
		inOrder bool
	}{
		"unique keys": {climbing("", 1, 1e6), true}, "short runs": {climbing("", 2, 1e6), true},
		"long runs of long keys": {climbing("a prefix of some length ", 90, 1e6), true},
		"keys that start again":  {climbing("", 1, 2000), false},
	} {
		for _, poolBytes := range []int{0, 16 << 20} {
			t.Run(name+"/"+strconv.Itoa(poolBytes), func(t *testing.T) {
				config, random := testConfig(t, 3, poolBytes), rand.New(rand.NewPCG(5, 5))
				config.TableGroups = 7
				s := NewAuto(config)
				for i := range test.w.batches {
					if err := test.w.batches[i].addTo(s, config, random.IntN(3)); err != nil {
						t.Fatal(err)
					}
				}
				if inOrder := s.(Sequencer).InOrder(); inOrder != test.inOrder {
					t.Fatalf("in order: %v", inOrder)
				}
				if test.inOrder {
					test.w.checkOrder(t, s.(Sequencer))
				}
				got, err := test.w.run(t.Context(), Catalog()[0], config)
				test.w.check(t, got, err)
			})
		}
	}
}

func (w *workload) checkOrder(t *testing.T, s Sequencer) {
	var tables [3]*Table
	var keys []string
	got := map[string]string{}
	err := s.FinishInOrder(t.Context(), func(worker int, table *Table) error {
		tables[worker] = table
		return nil
	}, func(worker int) error {
		for id := range tables[worker].Len() {
			keys = append(keys, key.String(tables[worker].Keys().Bytes(id)))
		}
		return w.collect(got, tables[worker])
	})
	if w.check(t, got, err); !slices.IsSortedFunc(keys, oracle.CompareKeys) {
		t.Error("the groups came out of order")
	}
}

package skew

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/groupby-dev/groupby/internal/key"
)

func batchOf(keys []string) *key.Batch {
	batch := new(key.Batch)
	for _, k := range keys {
		batch.AppendBytes([]byte(k))
	}
	batch.Hash()
	return batch
}

// randomKeys has a long tail, and a key that is rare until the last rows.
func randomKeys(random *rand.Rand) []string {
	keys := make([]string, 1+random.IntN(30000))
	zipf := rand.NewZipf(random, 1.01+random.Float64(), 1, 1<<random.IntN(24))
	format, late := []string{"%d", "a long key, number %d"}[random.IntN(2)], len(keys)-random.IntN(len(keys)/3+1)
	for i := range keys {
		if keys[i] = fmt.Sprintf(format, zipf.Uint64()); i%3000 == 0 || i >= late && i%2 == 0 {
			keys[i] = "late"
		}
	}
	return keys
}

// profileOf deals the keys to three summaries at random.
func profileOf(random *rand.Rand, keys []string, workers int) *Profile {
	summaries := []*Summary{NewSummary(workers, 0), NewSummary(workers, 0), NewSummary(workers, 0)}
	for batch := range slices.Chunk(keys, 1+random.IntN(500)) {
		summaries[random.IntN(3)].Add(batchOf(batch))
	}
	summaries[0].Merge(summaries[1])
	summaries[0].Merge(summaries[2])
	return summaries[0].Profile()
}

func eachCase(t *testing.T, check func(t *testing.T, random *rand.Rand, keys []string, workers int)) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			check(t, random, randomKeys(random), 1+random.IntN(24))
		})
	}
}

func countEach(keys []string) map[string]int64 {
	counts := map[string]int64{}
	for _, k := range keys {
		counts[k]++
	}
	return counts
}

func TestHeavyKeysKeepTheirBounds(t *testing.T) {
	eachCase(t, func(t *testing.T, random *rand.Rand, keys []string, workers int) {
		p, rows := profileOf(random, keys, workers), int64(len(keys))
		for ; workers <= p.maxWorkers(); workers *= 2 {
			counts, w := countEach(keys), int64(workers)
			for _, k := range p.heavy(workers) {
				truth, most := counts[string(k.Key)], k.Rows+p.CountError
				if k.Rows < 0 || k.Rows > truth || truth > most || 2*w*(truth+p.CountError) <= rows {
					t.Errorf("%q has %d rows, and is listed with %d to %d", k.Key, truth, k.Rows, most)
				}
				if fanout := int64(k.Fanout); truth*w > rows*fanout || most*w <= rows*(fanout-1) {
					t.Errorf("%q has a fan-out of %d for %d of %d rows and %d workers", k.Key, fanout, most, rows, w)
				}
				delete(counts, string(k.Key))
			}
			for k, truth := range counts {
				if 2*w*truth > rows {
					t.Errorf("%q, with %d of %d rows, was missed for %d workers", k, truth, rows, w)
				}
			}
		}
		if got, want := float64(p.distinctKeys()), float64(len(countEach(keys))); math.Abs(got-want) > 0.03*want {
			t.Errorf("%v distinct keys, want %v", got, want)
		}
	})
}

func TestAProfileDoesNotDependOnTheOrderOrTheSplit(t *testing.T) {
	eachCase(t, func(t *testing.T, random *rand.Rand, keys []string, workers int) {
		a := profileOf(random, keys, workers)
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		b := profileOf(random, keys, workers)
		if !reflect.DeepEqual(a.frequent, b.frequent) || !reflect.DeepEqual(a.tally, b.tally) || !slices.Equal(a.combinedLoads(), b.combinedLoads()) {
			t.Errorf("the profiles differ:\n%v\n%v", a.frequent, b.frequent)
		}
	})
}

func TestPlannedLoadsAreThoseOfRoutedRows(t *testing.T) {
	eachCase(t, func(t *testing.T, random *rand.Rand, keys []string, workers int) {
		p, hashes := profileOf(random, keys, workers), batchOf(keys).Hashes
		salting, owners := p.Salting(), make([]uint32, len(keys))
		salting.Route(hashes, 0, owners)
		hashed, salted, partials := make([]int64, workers), make([]int64, workers), map[[2]uint64]bool{}
		for i, hash := range hashes {
			hashed[key.Owner(hash, workers)]++
			salted[owners[i]]++
			partials[[2]uint64{hash, random.Uint64N(uint64(workers))}] = true
		}
		if !slices.Equal(p.Loads(), hashed) || sum(salting.Loads) != p.Rows {
			t.Errorf("got %v and %v, want %v", p.Loads(), salting.Loads, hashed)
		}
		for i, want := range salted {
			slack := float64(p.CountError)*float64(len(p.Heavy())) + 5*math.Sqrt(float64(p.Rows))
			if math.Abs(float64(salting.Loads[i]-want)) > slack {
				t.Errorf("worker %d: planned %d rows, routed %d", i, salting.Loads[i], want)
			}
		}
		if got, want := float64(sum(p.combinedLoads())), float64(len(partials)); math.Abs(got-want) > 0.1*want+10 {
			t.Errorf("%v partial rows, want %v", got, want)
		}
	})
}

func TestSaltingChoosesTheLeastLoadedWorkers(t *testing.T) {
	s := NewSalting([]Heavy{{Hash: 0, Rows: 91, Fanout: 2}, {Hash: 1, Rows: 30, Fanout: 1}}, []int64{141, 5, 40, 10})
	if !slices.Equal(s.Loads, []int64{50, 51, 40, 55}) || !slices.Equal(s.Workers(0), []uint32{1, 3}) || s.Workers(2) != nil {
		t.Errorf("got %+v", s)
	}
}

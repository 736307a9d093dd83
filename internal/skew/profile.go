package skew

import (
	"math"

	"github.com/groupby-dev/groupby/internal/key"
)

// Profile is how the rows of a Summary fall among their keys.
type Profile struct {
	Rows int64
	// CountError is the most by which the Rows of a heavy key is too low.
	CountError int64

	workers, counters int
	tally             *tally
	frequent          []Heavy   // the keys that are heavy for maxWorkers, heaviest first
	exact             []counted // every key, if there are few
}

type counted struct {
	hash uint64
	rows int64
}

// Heavy is a key with over half an even share of the rows.
type Heavy struct {
	Key  []byte
	Hash uint64
	Rows int64 // never above the true count
	// Fanout is the fewest workers over which it surely holds at most an even share each.
	Fanout int
}

// heavyLine returns the most rows that a key can have without being heavy.
func heavyLine(rows int64, workers int) int64 { return rows / int64(2*workers) }

// heavyAmong returns the heavy ones of some keys, which are sorted, with their fan-outs.
func heavyAmong(keys []Heavy, countError, rows int64, workers int) (heavy []Heavy) {
	for _, k := range keys {
		most := k.Rows + countError
		if most <= heavyLine(rows, workers) {
			break
		}
		k.Fanout = min(workers, int((most*int64(workers)+rows-1)/rows))
		heavy = append(heavy, k)
	}
	return heavy
}

// Heavy returns every heavy key, heaviest first, and perhaps some that are
// within CountError of being so.
func (p *Profile) Heavy() []Heavy { return p.heavy(p.workers) }

// Loads returns the rows that key.Owner gives each worker.
func (p *Profile) Loads() []int64 { return p.loads(p.workers) }

// Salting returns the plan that spreads the heavy keys.
func (p *Profile) Salting() *Salting { return p.salting(p.workers) }

// maxWorkers is the most workers for whom the counters are enough. The methods
// below take p.workers times any power of two up to that.
func (p *Profile) maxWorkers() int {
	workers := maxGrowth * p.workers
	for 8*workers > p.counters {
		workers /= 2
	}
	return workers
}

func (p *Profile) heavy(workers int) []Heavy {
	return heavyAmong(p.frequent, p.CountError, p.Rows, workers)
}

func (p *Profile) loads(workers int) []int64 {
	loads, run := make([]int64, workers), len(p.tally.loads)/workers
	for i, rows := range p.tally.loads {
		loads[i/run] += rows
	}
	return loads
}

func (p *Profile) salting(workers int) *Salting {
	return NewSalting(p.heavy(workers), p.loads(workers))
}

func (p *Profile) isExact() bool { return p.CountError == 0 }

func (p *Profile) distinctKeys() int64 {
	if p.isExact() {
		return int64(len(p.exact))
	}
	return min(p.tally.distinct.Estimate(), p.Rows)
}

// partialUnit is the fixed point of sums of partial rows; floats would add up differently in another order.
const partialUnit = 1 << 16

// combinedLoads estimates the rows that each worker receives when all first
// aggregate a random, even share of the input. Many keys spread evenly.
func (p *Profile) combinedLoads() []int64 {
	loads := make([]int64, p.workers)
	for _, k := range p.exact {
		loads[key.Owner(k.hash, p.workers)] += p.partialRows(k.rows)
	}
	for i, load := range loads {
		loads[i] = (load + partialUnit/2) / partialUnit
	}
	if p.isExact() {
		return loads
	}
	var sampled int64
	for _, rows := range p.tally.sample {
		sampled += p.partialRows(rows)
	}
	total := min(p.Rows, sampled/int64(max(1, len(p.tally.sample)))*p.distinctKeys()/partialUnit)
	return evenLoads(total, p.workers)
}

// partialRows returns how many workers can be expected to see a key of so many rows.
func (p *Profile) partialRows(rows int64) int64 {
	// By squaring, since math.Pow need not round alike on every machine.
	unseen := 1.0
	for power := 1 - 1/float64(p.workers); rows > 0; rows, power = rows/2, power*power {
		if rows%2 == 1 {
			unseen = float64(unseen * power)
		}
	}
	return int64(math.Round((1 - unseen) * float64(p.workers*partialUnit)))
}

func evenLoads(rows int64, workers int) []int64 {
	loads := make([]int64, workers)
	for i := range loads {
		loads[i] = (rows + int64(workers-1-i)) / int64(workers)
	}
	return loads
}

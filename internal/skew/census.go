package skew

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/key"
)

// Census finds the exact skew of a run from its finished groups.
type Census struct {
	workers int
	threads []*censusThread
}

type censusThread struct {
	rows, groups int64
	loads        []int64
	// candidates were heavy among the rows that this thread had seen, which
	// every key must be that is heavy among all.
	candidates []Heavy
}

// NewCensus returns a census of the load on some workers, taken by some threads.
func NewCensus(workers, threads int) *Census {
	c := &Census{workers: workers}
	for range threads {
		c.threads = append(c.threads, &censusThread{loads: make([]int64, workers)})
	}
	return c
}

// Observe takes groups, each once, with the rows of each. Threads call it at once.
func (c *Census) Observe(thread int, keys *key.Batch, rows []int64) {
	t := c.threads[thread]
	rows = rows[:keys.Len()]
	t.rows, t.groups = t.rows+sum(rows), t.groups+int64(len(rows))
	line := heavyLine(t.rows, c.workers)
	t.candidates = slices.DeleteFunc(t.candidates, func(k Heavy) bool { return k.Rows <= line })
	for i, hash := range keys.Hashes[:len(rows)] {
		t.loads[key.Owner(hash, len(t.loads))] += rows[i]
		if rows[i] > line {
			t.candidates = append(t.candidates, Heavy{Key: slices.Clone(keys.Bytes(i)), Hash: hash, Rows: rows[i]})
		}
	}
}

// Explain completes an explanation with what the census found.
func (c *Census) Explain(e *Explanation) {
	loads := make([]int64, c.workers)
	var candidates []Heavy
	for _, t := range c.threads {
		e.Rows, e.Groups, candidates = e.Rows+t.rows, e.Groups+t.groups, append(candidates, t.candidates...)
		addEach(loads, t.loads)
	}
	if len(e.Key) == 0 {
		candidates = nil // the one group has no key to name
	}
	sortHeavy(candidates)
	e.Workers, e.EvenShare, e.BusiestPartitionRows = c.workers, evenShare(e.Rows, c.workers), slices.Max(loads)
	e.HeavyKeys = describe(heavyAmong(candidates, 0, e.Rows, c.workers), e.Rows)
}

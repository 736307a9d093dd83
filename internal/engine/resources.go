package engine

import (
	"runtime"

	"github.com/groupby-dev/groupby/internal/spill"
	"github.com/groupby-dev/groupby/internal/strategy"
)

// Resources is what one run may use.
type Resources struct {
	Workers  int
	Memory   int
	Pool     *spill.Pool
	Strategy strategy.Recipe
}

const (
	// minWorkerMemory is a reader's buffers and a table worth having.
	minWorkerMemory = 32 << 20
	// workersPerCPU allows for a few that wait; more would only evict one
	// another's tables from the cache.
	workersPerCPU = 4
	// The pool and the workers' tables each get this share of the memory, in
	// percent. The rest is for readers, writers and garbage.
	poolShare, tableShare = 40, 40
)

// NewResources shares out memory. It may settle on fewer workers than asked.
// The caller closes the Pool.
func NewResources(workers, memory int, tempDir string, recipe strategy.Recipe) *Resources {
	workers = max(min(workers, workersPerCPU*runtime.GOMAXPROCS(0), memory/minWorkerMemory), 1)
	return &Resources{Workers: workers, Memory: memory, Pool: spill.NewPool(memory/100*poolShare, tempDir), Strategy: recipe}
}

// workerBytes is one worker's memory for each of so many uses at once.
func (r *Resources) workerBytes(uses int) int {
	const floor = 2 << 20
	return max(r.Memory/100*tableShare/r.Workers/uses, floor)
}

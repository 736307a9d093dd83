package main

import (
	"errors"
	"math"
	"runtime"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/strategy"
	"github.com/groupby-dev/groupby/internal/usage"
)

// minMemory is about what the program needs before it holds any group.
const minMemory = 16_000_000

// resourceFlags say what a run may use.
type resourceFlags struct {
	workers int
	memory  byteSize
	tempDir string
}

func (r *resourceFlags) register(flags *pflag.FlagSet) {
	flags.IntVar(&r.workers, "workers", runtime.GOMAXPROCS(0), "use up to `N` threads")
	flags.Var(&r.memory, "memory", "spill to disk above this `SIZE` (default: half of the machine's or container's)")
	flags.StringVar(&r.tempDir, "temp-dir", "", "spill to `DIR` (default: the system's)")
}

// resources checks the flags, and holds the garbage collector to the limit.
// The caller closes the Pool.
func (r *resourceFlags) resources(recipe strategy.Recipe) (*engine.Resources, error) {
	memory := int(r.memory)
	switch {
	case r.workers < 1:
		return nil, usage.Errorf("--workers must be 1 or more")
	case memory == 0:
		memory = defaultMemory()
	case memory < minMemory:
		return nil, usage.Errorf("--memory must be at least %s", humanize.Bytes(minMemory))
	}
	tuneCollector(max(memory, 2*minMemory))
	return engine.NewResources(r.workers, memory, r.tempDir, recipe), nil
}

func defaultMemory() int {
	const unknown = 4 << 30
	allowed, err := memlimit.FromSystem()
	if err != nil {
		allowed = unknown
	}
	if container, err := memlimit.FromCgroup(); err == nil {
		allowed = min(allowed, container)
	}
	return int(allowed / 2)
}

// byteSize is a flag such as 512MB or 2GiB.
type byteSize int64

func (b *byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	if *b == 0 {
		return ""
	}
	return strings.ReplaceAll(humanize.IBytes(uint64(*b)), " ", "")
}

func (b *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64/2 {
		return errors.New("write a size such as 512MB or 2GiB")
	}
	*b = byteSize(size)
	return nil
}

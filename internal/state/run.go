package state

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/groupby-dev/groupby/internal/usage"
)

const (
	// MaxBuckets bounds the files that one run holds open.
	MaxBuckets = 4096
	// MaxShards is far more than the tasks of any one job.
	MaxShards = 1 << 20
)

// Run is one run of partial, whose rows a state holds.
type Run struct {
	ID      string   `json:"id"`
	Release string   `json:"release"`
	Inputs  []string `json:"inputs"`
	Joined  string   `json:"joined,omitempty"`
	Shard   Shard    `json:"shard,omitzero"`
	Buckets Buckets  `json:"buckets,omitzero"`
	// Subtracted rows were taken out. A run that was added and then taken out is listed twice.
	Subtracted bool `json:"subtracted,omitempty"`
}

// Shard is the part of its inputs that a run read. The zero Shard is all of them.
type Shard struct {
	Number int `json:"number"` // from 1
	Of     int `json:"of"`
	// Fingerprint is the same for all shards of the same inputs.
	Fingerprint string `json:"fingerprint"`
}

// Buckets is the part of a run's keys that a state holds. The zero Buckets is all of them.
type Buckets struct {
	Held []int `json:"held"` // ascending, from 0
	Of   int   `json:"of"`
}

func (r *Run) isValid() bool {
	shard, buckets := r.Shard, r.Buckets
	for i, bucket := range buckets.Held {
		if bucket < 0 || bucket >= buckets.Of || i > 0 && bucket <= buckets.Held[i-1] {
			return false
		}
	}
	return r.ID != "" &&
		(shard == Shard{} || shard.Number >= 1 && shard.Number <= shard.Of && shard.Of <= MaxShards) &&
		(buckets.Of == 0 || len(buckets.Held) > 0 && len(buckets.Held) < buckets.Of && buckets.Of <= MaxBuckets)
}

func (r *Run) inputs() string {
	return abridge(r.Inputs, usage.Quote)
}

// abridge lists the first few items.
func abridge[T any](items []T, word func(T) string) string {
	const few = 8
	var words []string
	for _, item := range items[:min(len(items), few)] {
		words = append(words, word(item))
	}
	if len(items) > few {
		words = append(words, fmt.Sprintf("and %d more", len(items)-few))
	}
	return strings.Join(words, ", ")
}

func (b Buckets) isAll() bool { return b.Of == 0 }

func (b Buckets) equal(other Buckets) bool {
	return b.Of == other.Of && slices.Equal(b.Held, other.Held)
}

// union reports false if some key may be in both.
func (b Buckets) union(other Buckets) (Buckets, bool) {
	held := slices.Concat(b.Held, other.Held)
	slices.Sort(held)
	switch n := len(held); {
	case b.isAll() || b.Of != other.Of || len(slices.Compact(held)) < n:
		return b, false
	case n == b.Of:
		return Buckets{}, true
	}
	return Buckets{held, b.Of}, true
}

// Fingerprint tells inputs apart by their sizes and some of their bytes, but not
// by their names, which may differ from one machine to the next. A pipe adds
// nothing to it.
func Fingerprint(files []string) (string, error) {
	const sampledFiles = 16
	sum := xxh3.New()
	for i, path := range files {
		info, err := os.Stat(path)
		if path == "-" || err == nil && !info.Mode().IsRegular() {
			continue
		}
		if err == nil {
			err = binary.Write(sum, binary.LittleEndian, info.Size())
		}
		if err == nil && i%(len(files)/sampledFiles+1) == 0 {
			err = sample(sum, path, info.Size())
		}
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64()), nil
}

// sample copies the start, the middle and the end of a file.
func sample(dst io.Writer, path string, size int64) error {
	const piece = 16 << 10
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read from
	for _, offset := range []int64{0, size / 2, max(size-piece, 0)} {
		if _, err := io.Copy(dst, io.NewSectionReader(file, offset, piece)); err != nil {
			return err
		}
	}
	return nil
}

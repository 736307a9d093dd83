package spill

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestQueuesKeepTheirBlocksWithinTheLimit(t *testing.T) {
	const limit = 10 * pageSize
	dir := t.TempDir()
	pool, r := NewPool(limit, dir), rand.New(rand.NewPCG(1, 1))
	defer pool.Close()
	queues, want := []*Queue{pool.NewQueue(), pool.NewQueue(), pool.NewQueue()}, make([][][]byte, 3)
	sizes := [][]int64{{0}, {0}, {0}}
	for i := range 300 {
		q, block := r.IntN(3), bytes.Repeat([]byte{byte(i)}, r.IntN(1<<r.IntN(19)))
		if _, err := queues[q].Add(block); err != nil {
			t.Fatal(err)
		}
		want[q], sizes[q] = append(want[q], block), append(sizes[q], queues[q].Size())
	}
	var reader Reader
	for q, queue := range queues {
		var got [][]byte
		collect := func(block []byte) error {
			got = append(got, bytes.Clone(block))
			return nil
		}
		if err := reader.Each(queue, collect); err != nil || !slices.EqualFunc(got, want[q], bytes.Equal) {
			t.Errorf("queue %d read back differently: %v", q, err)
		}
		for start := range want[q] {
			end := min(start+r.IntN(4), len(want[q]))
			got = nil
			if err := reader.Between(queue, sizes[q][start], sizes[q][end], collect); err != nil || !slices.EqualFunc(got, want[q][start:end], bytes.Equal) {
				t.Errorf("blocks %d to %d of queue %d read back differently: %v", start, end, q, err)
			}
		}
	}
	if pool.allocated > limit || pool.Spilled() == 0 {
		t.Errorf("held %d bytes and spilled %d", pool.allocated, pool.Spilled())
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && runtime.GOOS != "windows" {
		t.Errorf("the spill file has a name: %v", entries)
	}
}

func TestFailedSpillNamesTheRemedy(t *testing.T) {
	_, err := NewPool(0, filepath.Join(t.TempDir(), "absent")).NewQueue().Add([]byte("x"))
	if err == nil || !strings.Contains(err.Error(), "--temp-dir") {
		t.Errorf("got %v", err)
	}
}

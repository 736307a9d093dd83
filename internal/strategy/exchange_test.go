package strategy

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestAnAbsentOwnersInboxIsBounded(t *testing.T) {
	config := testConfig(t, 2, 0)
	config.WorkerBytes = 64 << 10
	s := partitioned(config)
	w := newWorkload("text", false, 100, mixedText)
	for i := range w.batches {
		if err := w.batches[i].addTo(s, config, 0); err != nil {
			t.Fatal(err)
		}
		if waiting := s.owners[1].waiting; waiting > config.WorkerBytes/8 {
			t.Fatalf("%d bytes wait for a worker that never comes", waiting)
		}
	}
}

func TestSaltingSharesOutAHeavyKey(t *testing.T) {
	config := testConfig(t, 4, 0)
	s := newSalted(config).(*salted)
	w := newWorkload("heavy", true, 300, func(random *rand.Rand) string { return strconv.Itoa(max(0, random.IntN(1000)-900)) })
	for i := range w.batches {
		w.batches[i].asState = false
		if err := w.batches[i].addTo(s, config, 0); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.eachOwner(t.Context(), s.drain); err != nil {
		t.Fatal(err)
	}
	loads, total := make([]int64, config.Workers), int64(0)
	for i := range loads {
		for _, rows := range slices.Concat(s.owners[i].table.Set.Rows(), s.owners[i].spread.Set.Rows()) {
			loads[i], total = loads[i]+rows, total+rows
		}
	}
	if slices.Max(loads) > total/2 {
		t.Errorf("the workers folded %v rows, of which one key had nine in ten", loads)
	}
}

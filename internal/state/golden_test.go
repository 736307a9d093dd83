package state

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/aggregate"
	"github.com/groupby-dev/groupby/internal/engine"
)

var writeGolden = flag.Bool("golden", false, "write the golden states of a version that has not been released")

// If this test fails, the change has broken the states that users keep: undo
// it, or add a version.
func TestGoldenStates(t *testing.T) {
	golden := fmt.Sprint("../../testdata/state/version-", version)
	whole, bucket, result := golden+".state", golden+"-bucket.state", golden+".csv"
	b := newBench(t, "k,j", strings.Replace(everything, "list(day)", "list(j)", 1)) // a shorter result
	b.format = "csv"
	// The heaviest groups have enough distinct values for a sketch.
	lines := table(9000, 5)
	if *writeGolden {
		b.must(os.WriteFile(whole, b.content(b.partial(lines)), 0o644))
		b.must(os.WriteFile(bucket, b.content(b.buckets(lines[:90], Shard{1, 2, "f"}, 2)[1]), 0o644))
		b.must(os.WriteFile(result, []byte(b.run(lines)), 0o644))
	}
	b.expect(string(b.content(result)), adding(whole))

	// Its hashes, bins and buckets must also meet those of a state made today.
	*b.files = 100 // for other run ids
	b.expect(b.run(slices.Concat(lines, lines[:7000])), adding(whole, b.partial(lines[:7000])))
	today := b.buckets(lines[:90], Shard{1, 2, "f"}, 2)[1]
	if got, want := b.keysIn(today), b.keysIn(bucket); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("a bucket holds the keys %q, and held %q", got, want)
	}

	for _, name := range aggregate.Names() {
		if !strings.Contains(everything, name+"(") && !slices.Contains([]string{"first", "last"}, name) {
			t.Errorf("no golden state has %s; add one beside the others", name)
		}
	}
}

// keysIn returns the keys of all sections of a state.
func (b bench) keysIn(path string) (keys []string) {
	b.must(b.open(adding(path), func(m *Merge, _ Way) error {
		sections := sectionsOf(m.Job, engine.NewGrouping(m.Job, b.resources(), false))
		for _, f := range m.states[0].frames {
			batch, err := (&decoder{section: sections[f.section]}).decode(&f)
			b.must(err)
			for i := range batch.Rows {
				keys = append(keys, string(batch.Keys.Bytes(i)))
			}
		}
		return nil
	}))
	slices.Sort(keys)
	return keys
}

package order

import (
	"bytes"

	"github.com/groupby-dev/groupby/internal/collate"
	"github.com/groupby-dev/groupby/internal/vector"
)

// maxLeaders is the largest limit for which each worker keeps only its best rows.
const maxLeaders = 1 << 16

// leaders keeps the rows that may yet be within the limit, so that a top ten
// needs no full sort.
type leaders struct {
	kept, spare rows
	// cutoff is the sort key of a row already known to be beyond the limit.
	cutoff []byte
	chosen []uint32
	taken  []*vector.Vector
}

func (l *leaders) offer(config *Config, keys *collate.Sorter, columns []*vector.Vector) {
	n := columns[0].Len()
	keys.Encode(config.Terms, columns, n)
	l.chosen = l.chosen[:0]
	for row := range n {
		if l.cutoff == nil || bytes.Compare(keys.Key(row), l.cutoff) < 0 {
			l.chosen = append(l.chosen, uint32(row))
		}
	}
	if len(l.chosen) == 0 {
		return
	}
	l.taken = vector.TakeAll(l.taken, columns, l.chosen)
	if l.kept.append(l.taken); l.kept.len() > 2*config.Limit+1024 {
		l.prune(config, keys)
	}
}

func (l *leaders) prune(config *Config, keys *collate.Sorter) {
	if l.kept.len() <= config.Limit {
		return
	}
	keys.Encode(config.Terms, l.kept, l.kept.len())
	sorted := keys.Sort()
	l.cutoff = append(l.cutoff[:0], keys.Key(int(sorted[config.Limit]))...)
	l.taken = vector.TakeAll(l.taken, l.kept, sorted[:config.Limit])
	l.spare.clear()
	l.spare.append(l.taken)
	l.kept, l.spare = l.spare, l.kept
}

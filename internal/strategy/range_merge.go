package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// mergeRanges brings hash tables to one size, so that a key has the same home
// slot in all of them, and merges each range of slots by itself.
func mergeRanges(ctx context.Context, config *Config, tables []*Table, emit Emit) error {
	sets, hashes := partsOf[*index.Hash](tables)
	slots := 0
	for _, hash := range hashes {
		slots = max(slots, hash.Slots())
	}
	err := parallel.Each(ctx, config.Workers, len(tables), func(_ context.Context, _, i int) error {
		hashes[i].Widen(slots)
		return tables[i].account.hold(tables[i].Size())
	})
	if err != nil {
		return err
	}
	// The keys of a range are alike in the bits by which a Hash places them; a RobinHood uses others.
	newIndex := func() *index.RobinHood { return new(index.RobinHood) }
	number := func(p *piece[*index.RobinHood], part, parts int) error {
		for s, hash := range hashes {
			p.from[s] = hash.InRange(p.from[s], part, parts)
			if err := p.assign(s, hash.Keys()); err != nil {
				return err
			}
		}
		return nil
	}
	return pieceMerge[*index.RobinHood]{sets, newIndex, number}.run(ctx, config, emit)
}

package strategy

import (
	"context"

	"github.com/groupby-dev/groupby/internal/block"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// mergeByBucket lists each table's groups by bucket, and merges a few buckets at
// a time straight from the tables.
func mergeByBucket(ctx context.Context, config *Config, tables []*Table, emit Emit) error {
	type listing struct {
		keys *key.Batch
		ids  []uint32
		// The ids of bucket b are from borders[b] up to borders[b+1].
		borders [1 + key.Buckets]uint32
	}
	sets, _ := partsOf[index.Index](tables)
	listings := make([]listing, len(tables))
	err := parallel.Each(ctx, config.Workers, len(tables), func(_ context.Context, _, i int) error {
		l := &listings[i]
		l.keys = tables[i].Keys()
		l.ids = block.SortByRoute(nil, l.keys.Routes(nil), (*[block.Ways]uint32)(l.borders[1:]))
		return nil
	})
	if err != nil {
		return err
	}
	number := func(p *piece[*index.Hash], part, parts int) error {
		for s := range listings {
			l := &listings[s]
			p.from[s] = append(p.from[s], l.ids[l.borders[part*key.Buckets/parts]:l.borders[(part+1)*key.Buckets/parts]]...)
			if err := p.assign(s, l.keys); err != nil {
				return err
			}
		}
		return nil
	}
	return pieceMerge[*index.Hash]{sets, func() *index.Hash { return new(index.Hash) }, number}.run(ctx, config, emit)
}

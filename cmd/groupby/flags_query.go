package main

import (
	"github.com/spf13/pflag"

	"github.com/groupby-dev/groupby/internal/query"
)

// queryFlags say what to group and aggregate.
type queryFlags struct{ query.Flags }

// registerKeys adds the flags that choose rows, keys and values.
func (q *queryFlags) registerKeys(flags *pflag.FlagSet) {
	flags.StringArrayVarP(&q.Keys, "key", "k", nil, "group by these `COLUMNS` or expressions; none gives one row")
	flags.StringArrayVarP(&q.Values, "value", "v", nil, "`COLUMNS` for the bare names in --agg")
	flags.Var(condition{&q.Where}, "where", "keep only the rows for which `EXPR` is true")
	flags.StringVar(&q.Zone, "tz", "UTC", "time `ZONE` in which to bucket times that have an offset")
}

func (q *queryFlags) register(flags *pflag.FlagSet) {
	q.registerKeys(flags)
	flags.StringArrayVarP(&q.Aggregates, "agg", "a", nil, "`LIST` of aggregates: sum, p95(ms), total=sum(price*qty)")
}

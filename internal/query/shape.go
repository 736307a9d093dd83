package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/expr"
	"github.com/groupby-dev/groupby/internal/usage"
)

// ShapeFlags says what to make of the groups, as the user wrote it.
type ShapeFlags struct {
	Having string
	Sort   []string
	Limit  int // negative: none
	Rollup bool
	Pivot  string
}

// Shape is ShapeFlags, bound to a query.
type Shape struct {
	// Names are the columns before any pivot: keys, aggregates, and the level of a rollup.
	Names    []string
	Having   *expr.Predicate // nil keeps every group
	Unsorted bool
	Limit    int
	Rollup   bool
	Pivot    int // a key, or -1

	sort  []string
	query *Query
}

// SortTerm is one column to sort by.
type SortTerm struct {
	Column     int
	Descending bool
}

// Shape binds the flags to the query's output columns.
func (q *Query) Shape(flags ShapeFlags) (*Shape, error) {
	s := &Shape{Limit: flags.Limit, Rollup: flags.Rollup, Pivot: -1, sort: flags.Sort, query: q}
	taken := Names{}
	for _, output := range q.Outputs() {
		s.Names = append(s.Names, taken.Claim(output.Name))
	}
	if flags.Rollup {
		s.Names = append(s.Names, taken.Claim("level"))
	}
	if (flags.Rollup || flags.Pivot != "") && len(q.Keys) == 0 {
		return nil, usage.Errorf("--rollup and --pivot need a --key")
	}
	if s.Unsorted = slices.Equal(flags.Sort, []string{"none"}); s.Unsorted {
		s.sort = nil
	}
	if flags.Having != "" {
		node, err := expr.ParseWith(flags.Having, s.Names, s.computedBy)
		if err == nil {
			s.Having, err = expr.NewPredicate(node, q.Zone, convert.Options{})
		}
		if err != nil {
			return nil, fmt.Errorf("--having, which sees the output columns: %w", err)
		}
	}
	var err error
	if flags.Pivot == "" {
		_, err = s.Sort(s.Names)
	} else if s.Pivot, err = s.Find(s.Names[:len(q.Keys)], flags.Pivot); err != nil {
		err = fmt.Errorf("--pivot, which takes one of the keys: %w", err)
	}
	return s, err
}

// Find is usage.FindColumn, but also knows a column by how it is computed.
func (s *Shape) Find(names []string, asked string) (int, error) {
	at, err := usage.FindColumn(names, asked)
	if err == nil {
		return at, nil
	}
	column, unknown := s.computedBy(asked)
	if column >= 0 && slices.Contains(names, s.Names[column]) {
		return slices.Index(names, s.Names[column]), nil
	}
	return 0, cmp.Or(unknown, err)
}

// computedBy returns the output column that text, an aggregate or an expression
// over the input, computes; or -1. Text that makes sense over the output means that.
func (s *Shape) computedBy(text string) (int, error) {
	if _, err := expr.Parse(text, s.Names); err == nil {
		return -1, nil
	}
	q := s.query
	if node, err := expr.Parse(text, q.columns); err == nil {
		return slices.IndexFunc(q.Keys, func(key Key) bool { return key.Node.String() == node.String() }), nil
	}
	if asked, _ := parseAggregate(text, q.values, q.columns); len(asked) == 1 {
		if at := slices.IndexFunc(q.Aggregates, func(a Aggregate) bool { return a.canonical() == asked[0].canonical() }); at >= 0 {
			return len(q.Keys) + at, nil
		}
		return -1, usage.Errorf("%s is not among the aggregates; add it to --agg", usage.Quote(text))
	}
	return -1, nil
}

// Sort returns what the user asked to sort by, among the final columns.
func (s *Shape) Sort(names []string) (terms []SortTerm, err error) {
	for _, item := range splitAll(s.sort, names) {
		var term SortTerm
		if i := strings.LastIndexAny(item, ": "); i >= 0 && !isColumn(item, names) {
			if direction := strings.ToLower(item[i+1:]); direction == "asc" || direction == "desc" {
				item, term.Descending = item[:i], direction == "desc"
			}
		}
		if term.Column, err = s.Find(names, item); err != nil {
			return nil, fmt.Errorf("--sort, which takes output columns as COL or COL:desc: %w", err)
		}
		terms = append(terms, term)
	}
	return terms, nil
}

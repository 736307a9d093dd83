package query

import (
	"fmt"
	"slices"
	"strings"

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

	sort    []string
	sources []string
}

// SortTerm is one column to sort by.
type SortTerm struct {
	Column     int
	Descending bool
}

// Shape binds the flags to the query's output columns.
func (q *Query) Shape(flags ShapeFlags) (*Shape, error) {
	s := &Shape{Limit: flags.Limit, Rollup: flags.Rollup, Pivot: -1, sort: flags.Sort}
	taken := Names{}
	for _, output := range q.Outputs() {
		s.Names, s.sources = append(s.Names, taken.Claim(output.Name)), append(s.sources, output.Source)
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
		node, err := expr.Parse(flags.Having, s.Names)
		if err == nil {
			s.Having, err = expr.NewPredicate(node, q.Zone)
		}
		if err != nil {
			return nil, fmt.Errorf("--having, which sees the output columns: %w", err)
		}
	}
	var err error
	if flags.Pivot == "" {
		_, err = s.Sort(s.Names)
	} else if s.Pivot, err = s.find(s.Names[:len(q.Keys)], flags.Pivot); err != nil {
		err = fmt.Errorf("--pivot, which takes one of the keys: %w", err)
	}
	return s, err
}

// find is usage.FindColumn, but also knows a column by how it was written.
func (s *Shape) find(names []string, asked string) (int, error) {
	if written := usage.Named(s.sources, asked); len(written) > 0 && !isColumn(asked, names) {
		if i := slices.Index(names, s.Names[written[0]]); i >= 0 {
			return i, nil
		}
	}
	return usage.FindColumn(names, asked)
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
		if term.Column, err = s.find(names, item); err != nil {
			return nil, fmt.Errorf("--sort, which takes output columns as COL or COL:desc: %w", err)
		}
		terms = append(terms, term)
	}
	return terms, nil
}

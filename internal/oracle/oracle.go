// Package oracle says what a query must print, for tests to compare with. It is slow and plain on purpose: rows are
// strings, numbers are math/big fractions, every group is a list of its rows, and it imports nothing of groupby.
//
// It knows clean input only, and panics on a query or a cell that groupby would refuse.
package oracle

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Query groups by Keys and computes Aggs, each worded as for --agg: "count", "sum(amt)", "arg_max(status,ts)".
// Keys and arguments are column names; Table.With computes other columns.
type Query struct {
	Keys, Aggs []string
}

// Args are the query's flags.
func (q Query) Args() []string {
	args := []string{"--agg", strings.Join(q.Aggs, ",")}
	if len(q.Keys) > 0 {
		args = append(args, "--key", strings.Join(q.Keys, ","))
	}
	return args
}

// Run gives the query's result in the default order. Its CSV method gives the bytes that groupby must print.
func (q Query) Run(t Table) Table {
	result := Table{Header: slices.Clone(q.Keys)}
	var computations []func(Table) string
	for _, text := range q.Aggs {
		name, compute := parseAggregate(text, t)
		result.Header = append(result.Header, name)
		computations = append(computations, compute)
	}
	for _, group := range t.groups(q.Keys) {
		row := group.key
		for _, compute := range computations {
			row = append(row, compute(group.rows))
		}
		result.Rows = append(result.Rows, row)
	}
	return result
}

type group struct {
	key  []string
	rows Table
}

func (t Table) groups(keys []string) []group {
	if len(keys) == 0 {
		return []group{{rows: t}}
	}
	found := map[string]group{}
	for _, cells := range t.Rows {
		var key []string
		for _, name := range keys {
			key = append(key, norm.NFC.String(cells[t.position(name)]))
		}
		id := csvLine(key)
		found[id] = group{key, Table{t.Header, append(found[id].rows.Rows, cells), t.Floats}}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b group) int { return slices.CompareFunc(a.key, b.key, CompareKeys) })
}

var plainDecimal = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// CompareKeys is the default order: plain decimal numbers by value, then text by bytes, then the missing key.
func CompareKeys(a, b string) int {
	const number, text, missing = 0, 1, 2
	class := func(key string) int {
		switch {
		case key == "":
			return missing
		case plainDecimal.MatchString(key):
			return number
		}
		return text
	}
	classA, classB := class(a), class(b)
	if classA != classB {
		return classA - classB
	}
	if classA == number {
		if order := fraction(a).Cmp(fraction(b)); order != 0 {
			return order
		}
	}
	return strings.Compare(a, b)
}
